//! The stdio server as a process: its start, its end, and clients that misbehave.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer, request, tool_call};

#[cfg(target_os = "linux")]
fn peak_mib(server: &StdioServer) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
}

#[test]
fn no_input_at_all_is_a_quiet_success() {
    let ran = Sandbox::new().run(&[]);
    assert_eq!((ran.code, &*ran.out, &*ran.err), (Some(0), "", ""));
}

#[test]
fn each_unreadable_line_gets_one_error_and_the_next_call_works() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.stdio(&[]);
    let with_text = |text: &[u8]| {
        let call = tool_call(7, "echo", json!({"text": "HERE"})).to_string();
        let (before, after) = call.split_once("\"HERE\"").unwrap();
        [before.as_bytes(), text, after.as_bytes()].concat()
    };
    for (line, id, code) in [
        (b"{\"jsonrpc\": ".to_vec(), json!(null), -32700),
        (with_text(b"\"\xff\xfe\""), json!(7), -32700),
        (with_text(b"1e999"), json!(7), -32700),
        (with_text(("[".repeat(20_000) + &"]".repeat(20_000)).as_bytes()), json!(7), -32700),
        (b"[".repeat(1_000_000), json!(null), -32600),
        (with_text(format!("[{}0]", "0,".repeat(400_000)).as_bytes()), json!(7), -32600),
        (with_text(format!("\"{}\"", "x".repeat(50_000_000)).as_bytes()), json!(7), -32600),
    ] {
        server.send_line(&line);
        let answer = server.receive().unwrap();
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(code)), "{answer}");
        assert_eq!(server.call("echo", json!({"text": "next"})), Ok(json!({"text": "next"})));
    }
    #[cfg(target_os = "linux")]
    assert!(peak_mib(&server) < 48, "{} MiB", peak_mib(&server));
    assert_eq!(server.finish(), [] as [Value; 0]);
}

#[test]
fn every_piped_call_is_answered_in_order_before_the_exit() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "off");
    let mut server = sandbox.stdio(&[]);
    let mut input = server.child.stdin.take().unwrap();
    let calls: Vec<_> =
        (0..5000).map(|id| tool_call(id, "echo", json!({"text": id})).to_string()).collect();
    let writer = std::thread::spawn(move || input.write_all(calls.join("\n").as_bytes()).unwrap());
    let ids: Vec<_> = server.finish().iter().map(|answer| answer["id"].as_u64().unwrap()).collect();
    assert_eq!(ids, (0..5000).collect::<Vec<_>>());
    writer.join().unwrap();
}

#[cfg(unix)]
#[test]
fn a_client_that_does_not_read_soon_cannot_write() {
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;

    let (mut ours, theirs) = UnixStream::pair().unwrap();
    let end = || Stdio::from(OwnedFd::from(theirs.try_clone().unwrap()));
    let sandbox = Sandbox::new().with("RATE_LIMIT", "off");
    let mut child = sandbox.command(&[]).stdin(end()).stdout(end()).spawn().unwrap();
    ours.set_write_timeout(Some(std::time::Duration::from_secs(1))).unwrap();
    let line = format!("{}\n", tool_call(1, "echo", json!({"text": "x".repeat(10_000)})));
    let written = (0..2000).take_while(|_| ours.write_all(line.as_bytes()).is_ok()).count();
    assert!(written < 500, "it went on reading for {written} calls");
    drop(ours);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn it_exits_when_nobody_listens_though_its_input_stays_open() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(&[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    while writeln!(input, "{}", request(1, "ping", json!({}))).is_ok() {}
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn the_rate_limit_follows_its_settings() {
    for (limit, window, taken) in [("", "", 100), ("3", "3600000", 3), ("OFF", "", 150)] {
        let sandbox = Sandbox::new().with("RATE_LIMIT", limit).with("RATE_LIMIT_WINDOW", window);
        let mut server = sandbox.stdio(&[]);
        let refusals: Vec<_> =
            (0..150).filter_map(|_| server.call("echo", json!({"text": ""})).err()).collect();
        assert_eq!(refusals.len(), 150 - taken);
        assert!(refusals.iter().all(|refusal| refusal["code"] == "RATE_LIMIT_EXCEEDED"));
    }
}

#[test]
fn the_flag_chooses_toolsets_ahead_of_the_setting() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TOOLSETS", "clock");
    let offers_echo = |arguments| {
        let listed = sandbox.stdio(arguments).ask(&request(1, "tools/list", json!({})));
        listed["result"]["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "echo")
    };
    assert_eq!((offers_echo(&[]), offers_echo(&["--toolsets", "time"])), (false, true));
}

#[test]
fn time_tools_leave_no_file_behind() {
    let sandbox = Sandbox::new();
    sandbox.stdio(&[]).call("get_current_time", json!({})).unwrap();
    assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_it_says_what_it_is() {
    let program = env!("CARGO_BIN_EXE_dayshift");
    let output =
        Sandbox::new().program("script").args(["-qec", program, "/dev/null"]).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(said.contains("MCP server") && said.contains("dayshift setup"), "{said}");
}
