use std::os::unix::fs::PermissionsExt;

use jiff::Timestamp;

use super::*;

#[test]
fn with_no_queue_it_tells_the_date_and_makes_nothing() {
    let shop = Shop::of(Sandbox::new().with("DEFAULT_TIMEZONE", "Asia/Kolkata"));
    let today = || {
        let now = Timestamp::now() + jiff::SignedDuration::from_mins(330);
        now.strftime("It is %A %Y-%m-%d, ").to_string()
    };
    let agent = shop.session("a");
    let before = today();
    let text = agent.start("startup");
    assert!(text.starts_with(&before) || text.starts_with(&today()), "{text}");
    assert!(text.ends_with(", in Asia/Kolkata (UTC+05:30)."), "{text}");
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": "a.rs"}});
    assert_eq!(agent.context("PreToolUse", edit) + &agent.work() + &agent.objection(), "");
    assert!(!shop.0.home().join("data").exists());
}

#[test]
fn the_date_is_told_again_once_it_has_changed() {
    let shop = Shop::new();
    shop.todo("create Fix");
    let agent = shop.session("a");
    assert!(agent.start("startup").ends_with("in UTC (UTC+00:00)."));
    agent.shift("/day_ends", 600);
    assert_eq!(agent.context("UserPromptSubmit", json!({})), "");
    agent.shift("/day_ends", -600 - 86_400);
    assert!(agent.context("UserPromptSubmit", json!({})).starts_with("It is "));
}

#[test]
fn after_compaction_each_agent_in_a_folder_gets_its_own_lease_and_briefing() {
    let shop = Shop::new();
    shop.todo("create Schema");
    shop.todo("complete T-1 --summary Added-a-column");
    shop.todo("create Form --depends-on T-1");
    shop.todo("create Docs");
    let one = shop.session("a");
    let other = shop.session("b");
    let lease = one.claim("T-2");
    let others_lease = other.claim("T-3");

    let text = one.start("compact");
    assert_says(&text, &["It is ", "you hold T-2", &lease, "# T-2 Form", "Added-a-column"]);
    assert!(!text.contains("T-3") && !text.contains(&others_lease));
    assert_says(&other.start("resume"), &["you hold T-3", &others_lease]);
    assert_eq!(fs::metadata(one.file()).unwrap().permissions().mode() & 0o777, 0o600);

    let newcomer = shop.session("c");
    let text = newcomer.start("startup");
    assert_says(&text, &["T-2 \"Form\" was claimed by another session", "leave that TODO alone"]);
    assert!(!text.contains("L-"));
    assert_eq!(newcomer.objection(), "");
}

#[test]
fn a_new_session_is_told_to_resume_what_its_worktree_holds() {
    let shop = Shop::new();
    shop.todo("create Form");
    shop.todo("create Docs");
    let old = shop.session("a");
    let old_lease = old.claim("T-1");
    shop.todo("claim T-2 --agent elsewhere");
    assert_eq!(old.send("SessionEnd", json!({"reason": "clear"})), json!({}));

    let new = shop.session("b");
    let text = new.start("clear");
    let call = r#"todo_claim with {"id":"T-1","resume":true}"#;
    assert_says(&text, &["under your name, \"shop\"", call, "# T-1 Form"]);
    assert!(!text.contains(&old_lease) && !text.contains("T-2"));
    assert_says(&new.objection(), &["If you have worked on it", call]);
    assert_eq!(new.objection(), "");

    new.claim("T-1 --resume");
    // Resuming again ends a lease too, but loses nothing.
    let lease = new.claim("T-1 --resume");
    assert_says(&new.objection(), &["you still hold T-1", &lease]);
    assert_says(&old.start("resume"), &["you no longer hold T-1"]);
}

#[test]
fn a_new_session_is_told_of_a_name_that_the_one_before_it_chose() {
    let shop = Shop::new();
    shop.todo("create Form");
    let old = shop.session("a");
    old.claim("T-1 --agent scout");
    old.send("SessionEnd", json!({"reason": "clear"}));
    let new = shop.session("b");
    let call = r#"todo_claim with {"id":"T-1","resume":true,"agent":"scout"}"#;
    assert_says(&new.start("clear"), &[call, "# T-1 Form"]);
    assert_says(&new.objection(), &[call]);
}

#[test]
fn a_lease_is_renewed_now_and_then_for_as_long_as_was_asked() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    agent.claim("--lease-seconds 36000");
    agent.age_lease(5000);
    agent.work();
    assert_eq!(shop.renewals(), 0);
    agent.age_lease(1000);
    assert_eq!(agent.work() + &agent.work(), "");
    assert_eq!(shop.renewals(), 1);
    assert_eq!(shop.todo("claims")["items"][0]["lease_seconds"], 36_000);

    // The clock was set back.
    agent.age_lease(-90_000);
    agent.work();
    assert_eq!(shop.renewals(), 2);
}

#[test]
fn a_lost_lease_is_told_once_and_not_renewed() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    agent.claim("T-1");
    shop.todo("revoke T-1");
    shop.todo("claim --agent bob");
    agent.age_lease(600);
    assert_says(&agent.work(), &["you no longer hold T-1, so stop work on it", "\"bob\" holds it"]);
    assert_eq!(agent.work() + &agent.objection(), "");
    assert!(!agent.start("compact").contains("T-1"));
    assert_eq!(shop.renewals(), 0);
}

#[test]
fn a_subagent_renews_its_parents_lease_and_is_not_told_of_the_loss() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    agent.claim("T-1");
    let helper = || agent.context("PostToolUse", json!({"agent_id": "x", "tool_name": "Read"}));
    agent.age_lease(600);
    helper();
    assert_eq!(shop.renewals(), 1);
    shop.todo("revoke T-1");
    agent.age_lease(600);
    assert_eq!(helper(), "");
    assert_says(&agent.work(), &["you no longer hold T-1"]);
}

#[test]
fn stopping_is_objected_to_once_for_each_open_claim() {
    let shop = Shop::new();
    shop.todo("create Form");
    shop.todo("create Docs");
    let agent = shop.session("a");
    let lease = agent.claim("T-1");
    for excuse in [json!({"stop_hook_active": true}), json!({"background_tasks": [{"id": "1"}]})] {
        assert_eq!(agent.send("Stop", excuse), json!({}));
    }
    // A refused completion leaves the claim open.
    agent.see("todo_complete", json!({"id": "T-9", "lease": lease}), &json!({"code": "NOT_FOUND"}));
    assert_says(&agent.objection(), &["T-1 \"Form\"", &lease, "todo_complete", "todo_release"]);
    assert_eq!(agent.objection(), "");

    let done = shop.todo(&format!("complete T-1 --lease {lease}"));
    assert_eq!(agent.see("todo_complete", json!({"id": "T-1", "lease": lease}), &done), "");
    assert_eq!(agent.objection() + &agent.work(), "");
    agent.claim("T-2");
    assert_says(&agent.objection(), &["T-2"]);
}

#[test]
fn a_claim_on_the_command_line_is_seen_too() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    let response = json!({"stdout": shop.printed(&["todo", "claim"])});
    let input = json!({"command": "dayshift todo claim"});
    let call = json!({"tool_name": "Bash", "tool_input": input, "tool_response": response});
    agent.context("PostToolUse", call);
    assert_says(&agent.objection(), &["you still hold T-1"]);
}

#[test]
fn a_claim_in_a_queue_that_the_hook_does_not_reach_is_not_called_lost() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    let claim = json!({"todo": {"id": "T-1", "workspace": "shop"}, "lease": "L-0123456789abcdef"});
    assert_eq!(agent.see("todo_claim", json!({}), &claim) + &agent.work() + &agent.objection(), "");
}

#[test]
fn under_a_runner_it_only_briefs() {
    let shop = Shop::new();
    shop.todo("create Form --paths src");
    let claim = shop.todo("claim --lease-seconds 600");
    let lease = claim["lease"].as_str().unwrap();
    let variables = vec![("DAYSHIFT_TODO", "T-1".to_owned()), ("DAYSHIFT_LEASE", lease.to_owned())];
    let agent = Session { variables, ..shop.session("a") };
    assert_says(&agent.start("startup"), &["you hold T-1", lease, "# T-1 Form"]);
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": "src/a.rs"}});
    assert_eq!(agent.see("todo_claim", json!({}), &claim) + &agent.context("PreToolUse", edit), "");
    assert_eq!(agent.objection(), "");
    assert!(!fs::read_to_string(agent.file()).unwrap().contains(lease));
}

#[test]
fn installed_twice_it_does_each_thing_once() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    agent.claim("T-1");
    agent.age_lease(600);
    let twice = |act: &(dyn Fn() -> String + Sync)| {
        std::thread::scope(|scope| {
            let twin = scope.spawn(act);
            act() + &twin.join().unwrap()
        })
    };
    twice(&|| agent.work());
    assert_eq!(shop.renewals(), 1);
    assert_eq!(twice(&|| agent.objection()).matches("you still hold").count(), 1);
    assert_eq!(twice(&|| agent.start("compact")).matches("you hold").count(), 1);
    agent.shift("/briefed/1", -10);
    assert_says(&agent.start("compact"), &["you hold"]);
}

#[test]
fn it_works_through_a_server() {
    let token = "0123456789abcdef0123456789abcdef";
    let host = Sandbox::new().with("DAYSHIFT_TOKEN", token);
    let server = host.serve();
    let url = format!("http://{}", server.address);
    let shop = Shop::of(Sandbox::new().with("DAYSHIFT_TOKEN", token).with("DAYSHIFT_SERVER", &url));
    shop.todo("create Form");
    shop.todo("create Api --paths src");
    shop.todo("claim T-2 --agent bob");
    let agent = shop.session("a");
    let lease = agent.claim("T-1");
    agent.age_lease(600);
    assert_says(&agent.start("compact"), &[&lease, "# T-1 Form"]);
    assert_eq!(shop.renewals(), 1);
    let edit = json!({"tool_name": "Edit", "tool_input": {"file_path": "src/a.rs"}});
    assert_says(&agent.context("PreToolUse", edit), &["T-2"]);
    assert_says(&agent.objection(), &["T-1"]);
    assert!(!shop.0.home().join("data/dayshift.db").exists());
}
