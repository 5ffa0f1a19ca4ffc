//! The command `dayshift run`: its flags and settings, what it shows, and `dayshift logs`.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A repository with one commit and one TODO.
fn shop() -> Sandbox {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop").with("TZ", "Asia/Tokyo");
    let data = sandbox.home().join(".git/data").display().to_string();
    let sandbox = sandbox.with("DAYSHIFT_HOME", &data);
    sandbox.git("init --quiet");
    sandbox.git("commit --quiet --allow-empty --message Start");
    sandbox.ok(&["todo", "create", "Greet\u{1b}[2J"]);
    sandbox
}

fn data(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".git/data")
}

fn attempts(sandbox: &Sandbox) -> Value {
    sandbox.json(&["todo", "attempts", "T-1"])["items"].take()
}

const WORK: [&str; 4] = ["--", "sh", "-c", "echo hello > greeting"];

#[test]
fn what_cannot_work_is_refused_before_any_claim() {
    let sandbox = shop().with("PATH", "/usr/bin:/bin");
    for (flags, why) in [
        (&[][..], "No agent was named"),
        (&["--agent", "cursor"], "no agent \"cursor\""),
        (&["--agent", "codex 'open"], "as a shell would read"),
        (&["--", "no-such-agent"], "no program no-such-agent"),
        (&["--until", "soonish", "--", "true"], "--until"),
        (&["--hours", "whenever", "--", "true"], "--hours"),
        (&["--into", "a..b", "--", "true"], "--into"),
        (&["--push", "nowhere", "--", "true"], "--push"),
        (&["--workers", "0", "--", "true"], "--workers"),
        (&["--check", "", "--", "true"], "--check"),
    ] {
        let ran = sandbox.run(&[&["run"], flags].concat());
        assert!(ran.code != Some(0) && ran.err.contains(why), "{flags:?}: {ran:?}");
    }
    assert_eq!(attempts(&sandbox), json!([]));
    let elsewhere = Sandbox::new().refused(&["run", "--", "/bin/sh"]);
    assert!(elsewhere.contains("not in a git repository"), "{elsewhere}");
}

#[test]
fn a_flag_comes_before_the_workspaces_settings_and_those_before_the_rest() {
    let sandbox = shop();
    let settings = json!({
        "check": "false", "into": "general", "review": true, "max_tokens": "1M", "agent": ["codex"], "label": null,
        "workspaces": {"SHOP": {"check": "test -s greeting", "into": "own", "command": &WORK[1..]}, "site": {"into": "other"}},
    });
    fs::write(data(&sandbox).join("run.json"), format!("// Mine\n{settings}")).unwrap();
    let ran = sandbox.run(&["run", "--review=false"]);
    assert!(
        ran.out.contains("T-1  Landed on own") && !ran.err.contains("nothing is checked"),
        "{ran:?}"
    );
    assert!(ran.out.contains(r"Greet\u{1b}[2J") && ran.out.ends_with("1 done\n"), "{ran:?}");

    for (settings, why) in [
        (json!({"worker": 2}), "--worker"),
        (json!({"workspaces": {"site": {"workers": "many"}}}), "many"),
        (json!({"check": ["a"]}), "cannot be a list"),
        (json!({"command": "a b"}), "list of arguments"),
        (json!([]), "expected an object"),
    ] {
        fs::write(data(&sandbox).join("run.json"), settings.to_string()).unwrap();
        let error = sandbox.refused(&[&["run"][..], &WORK].concat());
        assert!(error.contains("run.json cannot be used") && error.contains(why), "{error}");
    }
}

#[test]
fn working_hours_are_on_the_users_clock_and_on_every_day() {
    let sandbox = shop();
    let tokyo =
        jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::get("Asia/Tokyo").unwrap());
    let window = |from: i8| {
        format!(
            "{:02}:00-{:02}:00",
            (tokyo.hour() + from + 24) % 24,
            (tokyo.hour() + from + 27) % 24
        )
    };
    let run = |hours: &str| {
        sandbox.run(&[&["run", "--until", "in 1 hour", "--hours", hours][..], &WORK].concat())
    };
    let outside = run(&window(4));
    assert!(
        outside.out.contains("0 done. It ended because the working hours begin"),
        "{outside:?}"
    );
    assert!(outside.err.contains("nothing is checked") && attempts(&sandbox) == json!([]));
    assert!(run(&window(-1)).out.ends_with("1 done\n"));
}

#[test]
fn a_log_is_followed_to_its_end_and_the_diff_is_kept() {
    let sandbox = shop();
    assert!(sandbox.refused(&["logs", "T-1"]).contains("no log"));
    let go = data(&sandbox).join("go");
    let agent = format!(
        "echo first; until [ -e {} ]; do sleep 0.05; done; printf 'last'; echo hello > greeting",
        go.display()
    );
    let mut run = sandbox
        .command(&["run", "--json", "--", "sh", "-c", &agent])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut events = BufReader::new(run.stdout.take().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    events.find(|event| event["type"] == "started").unwrap();
    let mut logs = sandbox.command(&["logs", "1"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(logs.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| line == "first").unwrap();
    assert!(sandbox.ok(&["logs", "T-1", "--no-follow"]).ends_with("first\n"));
    fs::write(go, "").unwrap();
    assert_eq!(lines.next().unwrap(), "last");
    dayshift_testing::assert_has(&events.last().unwrap(), &json!({"type": "summary", "done": 1}));
    assert!(run.wait().unwrap().success() && logs.wait().unwrap().success());
    assert!(sandbox.ok(&["logs", "T-1", "--diff"]).ends_with("+hello\n"));
    assert!(sandbox.refused(&["logs", "T-1", "--attempt", "2"]).contains("no log"));
}

#[test]
fn a_log_is_bounded_and_keeps_its_end_and_old_ones_go() {
    let sandbox = shop();
    sandbox.ok(&["run", "--", "sh", "-c", "seq 1 600000; echo hello > greeting"]);
    let log = sandbox.ok(&["logs", "T-1"]);
    assert!(
        log.len() < 2_200_000 && log.contains("\n1\n2\n") && log.contains("\n600000\n"),
        "{}",
        log.len()
    );
    let folder = fs::read_dir(data(&sandbox).join("logs")).unwrap().next().unwrap().unwrap().path();
    let file = fs::File::options().write(true).open(folder.join("T-1.1.log")).unwrap();
    file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    sandbox.ok(&["run", "--", "true"]);
    assert!(!folder.join("T-1.1.log").exists() && folder.join("T-1.1.diff").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_each_worker_and_what_its_agent_last_printed() {
    let sandbox = shop().with("TERM", "xterm");
    let agent = r"printf 'Thinking\033[2J\n'; sleep 2; echo hello > greeting";
    let line = format!(
        r#"stty cols 120 rows 30; {} run --workers 2 --check 'sleep 1' -- sh -c "{agent}""#,
        env!("CARGO_BIN_EXE_dayshift")
    );
    let shown = sandbox
        .program("script")
        .args(["-qec", &line, "/dev/null"])
        .stdin(Stdio::null())
        .output()
        .unwrap()
        .stdout;
    let shown = String::from_utf8_lossy(&shown);
    for part in [
        r"T-1    sh  Greet\u{1b}[2J",
        r"Thinking\u{1b}[2J",
        " 2  idle",
        "0 done. Checking T-1",
        "T-1  Landed",
        "1 done",
    ] {
        assert!(shown.contains(part), "no {part} in {shown}");
    }
    assert!(!shown.contains("\u{1b}[2J"));
}

#[test]
#[cfg(target_os = "linux")]
fn all_that_an_agent_started_ends_with_it_and_with_a_killed_run() {
    for kills_the_run in [false, true] {
        let sandbox = shop();
        let ids = data(&sandbox).join("ids");
        let stray = format!("sh -c 'echo $$ >> {}; exec sleep 600'", ids.display());
        // One is an orphan in a session of its own, and one has no environment.
        let agent = format!("(setsid {stray} &); setsid env -i /bin/{stray} & sleep 600");
        let mut run = sandbox
            .command(&["run", "--", "sh", "-c", &agent])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let strays = || {
            Vec::from_iter(fs::read_to_string(&ids).unwrap_or_default().lines().map(String::from))
        };
        dayshift_testing::eventually(|| strays().len() == 2);
        if kills_the_run {
            run.kill().unwrap();
        } else {
            sandbox.ok(&["todo", "park", "T-1"]);
        }
        run.wait().unwrap();
        let lives = |id: &String| {
            fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
        };
        dayshift_testing::eventually(|| !strays().iter().any(lives));
    }
}

#[test]
fn claude_codes_documented_events_give_a_limit_and_the_next_agent_takes_over() {
    let sandbox = shop();
    let folder = data(&sandbox).join("bin");
    fs::create_dir(&folder).unwrap();
    let result = json!({"type": "result", "subtype": "success", "is_error": true, "total_cost_usd": 0.5,
        "result": "You’ve hit your limit · resets Mon 12:00am", "usage": {"input_tokens": 1200}});
    fs::write(folder.join("claude"), format!("#!/bin/sh\necho '{result}'\nexit 1\n")).unwrap();
    fs::set_permissions(folder.join("claude"), fs::Permissions::from_mode(0o755)).unwrap();
    let sandbox = sandbox.with("PATH", &format!("{}:/usr/bin:/bin", folder.display()));
    let out = sandbox.ok(&[&["run", "--agent", "claude"][..], &WORK].concat());
    assert!(out.ends_with("1 done, 1,200 tokens, $0.50\n"), "{out}");
    let expected = json!([{"agent": "claude", "outcome": "limited", "failed": false, "tokens": 1200}, {"agent": "sh", "outcome": "done"}]);
    dayshift_testing::assert_has(&attempts(&sandbox), &expected);
}
