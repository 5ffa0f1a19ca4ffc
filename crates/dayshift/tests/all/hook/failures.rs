use std::net::TcpListener;
use std::time::{Duration, SystemTime};

use super::*;

#[test]
fn input_that_is_no_event_gets_an_empty_answer() {
    let shop = Shop::new();
    let agent = shop.session("a");
    for (input, reason) in [
        (Vec::new(), "not valid JSON"),
        (b"\xff\x00{".to_vec(), "not valid JSON"),
        (b"[".repeat(100_000), "not valid JSON"),
        (b" ".repeat(17 << 20), "larger than 16 MiB"),
        (b"[1]".to_vec(), ""),
        (br#"{"hook_event_name":"Later"}"#.to_vec(), ""),
        (br#"{"hook_event_name":"PostToolUse","cwd":1,"tool_input":"\ud83d"}"#.to_vec(), ""),
    ] {
        let (reply, said) = answer(agent.hook("120"), &input);
        assert_eq!(reply, json!({}));
        assert!(said.contains(reason) && said.is_empty() == reason.is_empty(), "{said}");
    }
}

#[test]
fn input_that_never_ends_is_not_waited_for() {
    let shop = Shop::new();
    let mut command = shop.0.command(&["--json", "hook", "--timeout", "1"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(0), &b"{}\n"[..]));
}

#[test]
fn a_bad_flag_or_setting_blocks_nothing() {
    let shop = Shop::of(Sandbox::new().with("RATE_LIMIT", "many"));
    assert!(shop.0.refused(&["hook", "--later"]).contains("--later"));
    assert!(shop.0.ok(&["hook", "--help"]).contains("Usage: dayshift hook"));
    let agent = shop.session("a");
    let (reply, said) = answer(agent.hook("120"), &agent.event("SessionStart", json!({})));
    assert_eq!(reply, json!({}));
    assert_says(&said, &["RATE_LIMIT"]);
}

#[test]
fn a_server_that_does_not_answer_is_left_alone_for_a_while() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", silent.local_addr().unwrap());
    let shop = Shop::of(Sandbox::new().with("DAYSHIFT_SERVER", &url).with("DAYSHIFT_TOKEN", "t"));
    let agent = shop.session("a");
    let claim = json!({"todo": {"id": "T-1", "workspace": "shop"}, "lease": "L-1"});
    let claim = json!({"tool_name": "todo_claim", "tool_response": claim});
    let send = |name, more| answer(agent.hook("2"), &agent.event(name, more));
    let (reply, said) = send("PostToolUse", claim);
    assert_eq!(reply, json!({}));
    assert_says(&said, &["The queue took too long"]);

    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": "a.rs"}});
    assert_eq!(send("PreToolUse", edit), (json!({}), String::new()));
    assert_eq!(send("Stop", json!({})), (json!({}), String::new()));
    let (reply, _) = send("SessionStart", json!({"source": "compact"}));
    assert_says(&reply.to_string(), &["It is ", "you hold T-1, with the lease L-1"]);
}

#[test]
fn a_renewal_that_finds_the_store_locked_is_made_later() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    agent.claim("T-1");
    agent.age_lease(600);
    let writer = rusqlite::Connection::open(shop.0.home().join("data/dayshift.db")).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    let (reply, said) = answer(agent.hook("2"), &agent.event("PostToolUse", json!({})));
    assert_eq!(reply, json!({}));
    assert_says(&said, &["The queue took too long"]);
    drop(writer);
    agent.shift("/failed_at", -60);
    agent.work();
    assert_eq!(shop.renewals(), 1);
}

#[test]
fn it_does_without_a_store_a_folder_or_a_memory_that_is_broken() {
    let shop = Shop::new();
    shop.todo("create Form");
    shop.todo("claim");
    let gone = Session { folder: shop.folder().join("gone"), ..shop.session("a") };
    assert!(gone.start("startup").ends_with("(UTC+00:00)."));

    let agent = shop.session("a");
    fs::write(agent.file(), "{\"claims\": 1").unwrap();
    assert_says(&agent.start("clear"), &["resume"]);

    let held = fs::File::open(agent.file()).unwrap();
    held.lock().unwrap();
    let (reply, said) = answer(agent.hook("2"), &agent.event("Stop", json!({})));
    assert_eq!(reply, json!({}));
    assert_says(&said, &["Another hook took too long"]);

    let sessions = shop.0.home().join("data/sessions");
    fs::remove_dir_all(&sessions).unwrap();
    fs::write(&sessions, "").unwrap();
    assert_says(&agent.start("startup"), &["resume"]);
    assert_eq!(agent.objection(), "");

    fs::write(shop.0.home().join("data/dayshift.db"), "not a database".repeat(999)).unwrap();
    assert!(agent.start("startup").starts_with("It is "));
}

#[test]
fn old_sessions_are_forgotten() {
    let shop = Shop::new();
    shop.todo("create Form");
    let [old, recent, new] = ["a", "b", "c"].map(|id| shop.session(id));
    old.start("startup");
    recent.start("startup");
    let long_ago = SystemTime::now() - Duration::from_hours(9 * 24);
    fs::File::open(old.file()).unwrap().set_modified(long_ago).unwrap();
    new.start("startup");
    assert!(!old.file().exists() && recent.file().exists());
}
