//! The command line and the settings.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn an_operation_answers_alike_as_a_tool_a_command_and_a_route() {
    let sandbox = Sandbox::new();
    let by_command = sandbox.json(&["get_server_info"]);
    assert_eq!(by_command["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(sandbox.stdio(&[]).call("get_server_info", json!({})).unwrap(), by_command);
    assert_eq!(sandbox.serve().post("/api/v1/get_server_info", &[], &json!({})).json(), by_command);
}

#[test]
fn arguments_come_by_position_or_by_flag() {
    let sandbox = Sandbox::new();
    for (arguments, printed) in [
        (&["echo", "hello world"][..], "hello world\n"),
        (&["echo", "--text", "- a"], "- a\n"),
        (&["echo", ""], "\n"),
        (&["echo", "-5"], "-5\n"),
        (&["echo", "--json", "true"], "{\"text\":\"true\"}\n"),
        (&["echo", "a\u{1b}[2J"], "a\\u{1b}[2J\n"),
    ] {
        assert_eq!(sandbox.ok(arguments), printed);
    }
}

#[test]
fn a_phrase_or_a_duration_needs_no_quotes() {
    let sandbox = Sandbox::new();
    for (line, field, expected) in [
        ("add-time 2027-01-04 -2h --timezone UTC", "result", "2027-01-03T22:00:00.000Z"),
        ("add-time 2027-01-04 3 days --timezone UTC", "result", "2027-01-07T00:00:00.000Z"),
        ("add-time 2027-01-04 --amount -1 --unit days", "result", "2027-01-03T00:00:00.000Z"),
        ("parse-time 4 March --timezone UTC 2027", "date", "2027-03-04"),
        ("parse-time 4 March 2027 --timezone UTC", "date", "2027-03-04"),
        ("get-current-time New York", "timezone", "America/New_York"),
    ] {
        assert_eq!(sandbox.json(&line.split(' ').collect::<Vec<_>>())[field], expected);
    }
}

#[test]
fn a_title_needs_no_quotes_but_takes_no_word_from_a_flag() {
    let sandbox = Sandbox::new();
    let run = |line: &'static str| Vec::from_iter(line.split(' '));
    for line in ["todo add Buy oat milk --priority low", "todo_create --body x Buy oat -- milk"] {
        assert_eq!(sandbox.json(&run(line))["title"], "Buy oat milk", "{line}");
    }
    let refusal = sandbox.refused(&run("todo add Buy milk --body the cheap one"));
    assert!(refusal.contains("\"cheap\" belongs to nothing"), "{refusal}");
    assert_eq!(sandbox.run(&run("todo add --prority low")).code, Some(2));
    assert_eq!(sandbox.json(&run("todo-list milk oat"))["total"], 2);
}

#[test]
fn long_text_comes_from_a_pipe() {
    let sandbox = Sandbox::new();
    let piped = |input: &[u8], line: &str| {
        let file = sandbox.home().join("input");
        std::fs::write(&file, input).unwrap();
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ').chain(["--json"])));
        let output = command.stdin(std::fs::File::open(file).unwrap()).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    for (input, line, expected) in [
        (&b"\xef\xbb\xbfa\r\nb\r\n"[..], "todo add A --stdin body", r#""body":"a\nb""#),
        (b"\xff\xfea\0\n\0", "todo add A --stdin body", r#""body":"a""#),
        (b"a", "todo add A --body -", r#""body":"-""#),
        (b"a", "echo -", r#""text":"-""#),
        (b"a\xff", "todo add A --stdin body", "not UTF-8"),
        (b"a", "todo edit 1 --body b --stdin body", "given twice"),
        (&[b'a'; 100_000], "todo edit 1 --stdin comment", "more than 20000 characters"),
    ] {
        let mut printed = piped(input, line);
        // A write does not answer with the body.
        if let Some(id) = serde_json::from_str::<Value>(&printed).unwrap()["id"].as_str() {
            printed = sandbox.ok(&["todo", "get", id, "--json"]);
        }
        assert!(printed.contains(expected), "{line}: {printed}");
    }
}

#[test]
fn an_id_that_a_script_lost_does_not_mean_any() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["todo", "add", "null"])["title"], "null");
    for arguments in [["todo", "claim", ""], ["todo", "claim", "null"], ["triage", "run", "null"]] {
        assert!(sandbox.refused(&arguments).contains("names nothing"), "{arguments:?}");
    }
    assert_eq!(sandbox.json(&["todo", "list", ""])["items"][0]["status"], "open");
}

#[test]
fn help_shows_examples() {
    let help = Sandbox::new().ok(&["next-occurrence", "-h"]);
    assert!(help.contains("Examples:\n  dayshift next-occurrence --cron '30 9 * * "), "{help}");
    assert!(Sandbox::new().ok(&["triage", "group", "-h"]).contains("--reports R-1 --reports R-2"));
}

#[test]
fn people_get_fields_and_their_notes_apart() {
    let ran = Sandbox::new().run(&["get-current-time"]);
    assert!(ran.out.contains("UTC") && !ran.out.contains('{'), "{ran:?}");
    assert_eq!(ran.err, "note: No timezone was given: used the default, UTC\n");
}

#[test]
fn a_refusal_exits_with_1_and_a_malformed_command_with_2() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.refused(&["echo"]), "error: text: text is required [INVALID_ARGUMENT]\n");

    let ran = sandbox.run(&["get-current-time", "Mars/Base", "--json"]);
    assert!(ran.code == Some(1) && ran.out.starts_with(r#"{"code":"INVALID_TIMEZONE""#), "{ran:?}");

    let ran = sandbox.run(&["get-curent-time"]);
    assert!(ran.code == Some(2) && ran.err.contains("get-current-time"), "{ran:?}");
}

#[test]
fn the_default_zone_is_the_flag_then_the_setting_then_the_hosts() {
    for (flag, setting, zone) in [
        ("Europe/Paris", "America/Lima", "Europe/Paris"),
        ("", "America/Lima", "America/Lima"),
        ("", "", "Asia/Tokyo"),
    ] {
        let sandbox = Sandbox::new().with("TZ", "Asia/Tokyo").with("DEFAULT_TIMEZONE", setting);
        assert_eq!(sandbox.json(&["--local-timezone", flag, "get-current-time"])["timezone"], zone);
    }
}

#[test]
fn a_tz_that_names_no_zone_is_not_taken_for_utc() {
    let sandbox = Sandbox::new().with("TZ", "Europe/Berln").with("DEFAULT_TIMEZONE", "");
    for command in [&["get-current-time"][..], &["todo", "create", "a", "--workspace", "new"]] {
        let ran = sandbox.run(command);
        assert!(ran.code != Some(0) && ran.err.contains("The setting TZ"), "{ran:?}");
    }
    assert_eq!(sandbox.json(&["get-current-time", "Lima"])["timezone"], "America/Lima");
}

#[test]
fn the_fallback_to_utc_is_opt_in() {
    let sandbox =
        Sandbox::new().with("DAYSHIFT_TIMEZONE_FALLBACK", "UTC").with("CACHE_SIZE", "100");
    assert_eq!(sandbox.json(&["get-current-time", "Mars/Base"])["timezone"], "UTC");
}

#[test]
fn a_bad_setting_is_named_before_anything_is_served() {
    for (name, value) in [
        ("RATE_LIMIT", "lots"),
        ("RATE_LIMIT", "0"),
        ("RATE_LIMIT_WINDOW", "1m"),
        ("DAYSHIFT_TOOLSETS", "tim"),
        ("DAYSHIFT_TIMEZONE_FALLBACK", "yes"),
    ] {
        let said = Sandbox::new().with(name, value).refused(&[]);
        assert!(said.starts_with(&format!("error: {name}: ")) && said.contains(value), "{said}");
    }
    assert!(
        Sandbox::new().refused(&["--local-timezone", "Mars/Base"]).contains("--local-timezone")
    );
}

#[test]
fn help_lists_the_commands_by_job_with_the_daily_ones_first() {
    let help = Sandbox::new().ok(&["--help"]);
    let jobs = Vec::from_iter(help.split("\n\n").filter(|part| part.contains(" commands:\n")));
    assert!(jobs[0].starts_with("Daily commands:\n  status "), "{help}");
    let job_of = |name: &str| {
        let having = jobs.iter().filter(|job| job.contains(&format!("\n  {name} ")));
        Vec::from_iter(having.map(|job| job.split_once(" commands").unwrap().0))
    };
    assert_eq!(job_of("run"), ["Daily"]);
    assert_eq!(job_of("add-time"), ["Date and time"]);
    assert_eq!(job_of("echo"), ["Other"]);
}

#[test]
fn a_mistyped_command_line_gets_a_tip_that_works() {
    let sandbox = Sandbox::new();
    for (line, tip) in [
        ("add-time today 1d --calendar DE", "'--holiday-calendar'"),
        ("find-meeting-times --duration 45", "'--duration-minutes'"),
        ("next-occurrence @daily", "for example: dayshift next-occurrence --cron"),
        ("todo --limit 3 list", "'list --limit' exists"),
        ("todo show T-5", "`dayshift todo list` shows them"),
    ] {
        let said = sandbox.run(&Vec::from_iter(line.split(' '))).err;
        assert!(said.contains(tip) && !said.contains("'-- --"), "{said}");
    }
}

#[test]
fn the_inbox_and_the_crew_show_themselves_with_no_verb() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "create", "Pay"]);
    sandbox.ok(&["todo", "ask", "T-1", "Which currency?"]);
    assert!(sandbox.ok(&["inbox"]).contains("T-1  question"));
    assert_eq!(sandbox.json(&["inbox"]), sandbox.json(&["inbox", "list"]));
    assert_eq!(sandbox.ok(&["crew", "--"]), sandbox.ok(&["crew", "status"]));
    assert_eq!(sandbox.run(&["todo"]).code, Some(2));
}

#[test]
fn help_and_completions_know_every_command() {
    let sandbox = Sandbox::new();
    for arguments in [
        &["--help"][..],
        &["completions", "bash"],
        &["completions", "zsh"],
        &["completions", "fish"],
    ] {
        let printed = sandbox.ok(arguments);
        assert!(printed.contains("get-current-time") && printed.contains("serve"), "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure_and_a_closed_pipe_is_not() {
    let sandbox = Sandbox::new();
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = sandbox.command(&["echo", "a", "--json"]).stdout(full).output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8(output.stderr).unwrap().contains("No space")
    );

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(sandbox.command(&["echo", "a"]).stdout(writer).status().unwrap().success());
}
