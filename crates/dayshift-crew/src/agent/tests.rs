//! Each known agent, on events in the shapes that its makers document.

use std::path::Path;
use std::process::{Command, ExitStatus};

use dayshift_api::{Cancellation, Client, Invocation, Output, Result};
use dayshift_runner::{Ended, Stream};
use dayshift_timetools::{TimeSettings, TimeTools};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::reset::{self, Reset};
use super::{Agent, Ending, KnownAgent, Launch, Report};

struct Clock;

impl Client for Clock {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        TimeTools::new(TimeSettings::default()).invoke(invocation, Timestamp::now())
    }
}

fn exit(code: i32) -> Ended {
    cfg_select! {
        windows => Ended::Exited(<ExitStatus as std::os::windows::process::ExitStatusExt>::from_raw(code as u32)),
        _ => Ended::Exited(<ExitStatus as std::os::unix::process::ExitStatusExt>::from_raw(code << 8)),
    }
}

struct Played {
    arguments: String,
    log: String,
    has_given_up: bool,
    report: Report,
}

/// `choice` is as `--agent` takes it. An event that is text is a line on standard error.
fn play(choice: &str, events: &[Value], ended: Ended) -> Played {
    let mut words = choice.split(' ');
    let name = words.next().unwrap();
    let agent =
        KnownAgent::new(name, words.map(String::from).collect(), |name| Ok(name.into())).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let variables = [("DAYSHIFT_LEASE", "L-secret".to_owned())];
    let launch = Launch {
        folder: Path::new("."),
        scratch: scratch.path(),
        program: Path::new("/bin/dayshift"),
        variables: &variables,
    };
    let mut command = Command::new(agent.program());
    let mut transcript = agent.prepare(&mut command, &launch).unwrap();
    let shown = events.iter().filter_map(|event| match event.as_str() {
        Some(line) => transcript.read(Stream::Err, line),
        None => transcript.read(Stream::Out, &event.to_string()),
    });
    Played {
        log: Vec::from_iter(shown).join("\n"),
        arguments: Vec::from_iter(command.get_args().map(|word| word.to_string_lossy())).join(" "),
        has_given_up: transcript.has_given_up(),
        report: transcript.finish(ended, &Clock),
    }
}

#[test]
fn each_may_edit_and_no_more_unless_the_user_says_and_no_lease_is_an_argument() {
    for (choice, has, lacks) in [
        ("Claude-Code", "--setting-sources user --permission-mode acceptEdits", "dangerously"),
        ("claude --permission-mode=auto", "--strict-mcp-config", "acceptEdits"),
        ("codex -m big", "--sandbox workspace-write -m big", "dangerously"),
        ("codex -s read-only", r#"env_vars=["DAYSHIFT_LEASE"]"#, "workspace-write"),
        ("gemini-cli", "--approval-mode auto_edit", "yolo"),
        ("gemini --yolo", "stream-json", "auto_edit"),
        ("opencode", "run --format json", "--auto"),
    ] {
        let arguments = play(choice, &[], exit(0)).arguments;
        assert!(
            arguments.contains(has)
                && !arguments.contains(lacks)
                && !arguments.contains("L-secret"),
            "{arguments}"
        );
    }
    assert!(
        KnownAgent::new("cursor", Vec::new(), |name| Ok(name.into()))
            .unwrap_err()
            .message
            .contains("cursor")
    );
}

#[test]
fn claude_is_read_to_its_result_and_a_tools_words_are_no_limit() {
    let usage = json!({"input_tokens": 5, "output_tokens": 2, "cache_read_input_tokens": 100});
    let assistant = |block| json!({"type": "assistant", "message": {"id": "m1", "usage": usage, "content": [block]}});
    let events = [
        json!({"type": "system", "subtype": "init", "mcp_servers": [{"name": "dayshift", "status": "failed"}]}),
        assistant(json!({"type": "text", "text": "Looking"})),
        assistant(json!({"type": "tool_use", "name": "Read", "input": {"file_path": "a"}})),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "You've hit your limit"}]}}),
        json!({"type": "rate_limit_event", "rate_limit_info": {"status": "allowed_warning", "resetsAt": 1}}),
        json!({"type": "from_next_week"}),
        json!({
            "type": "result", "subtype": "success", "is_error": false, "result": "Mended", "total_cost_usd": 0.25,
            "usage": usage, "permission_denials": [{"tool_name": "Bash"}],
            "modelUsage": {"big": {"inputTokens": 10, "cacheReadInputTokens": 200}, "small": {"outputTokens": 3}},
        }),
    ];
    let played = play("claude", &events, exit(0));
    let last_message = Some("Mended".to_owned());
    assert_eq!(
        played.report,
        Report { ending: Ending::Finished, last_message, tokens: Some(213), cost: Some(0.25) }
    );
    assert_eq!(
        played.log,
        "Dayshift's tools could not be started\nLooking\n> Read {\"file_path\":\"a\"}\nYou've hit your limit\nIt was not allowed to use: Bash"
    );
    let cut_off = play("claude", &events[..6], Ended::TimedOut).report;
    assert_eq!((cut_off.ending, cut_off.tokens), (Ending::Failed(None), Some(107)));
}

#[test]
fn limits_refusals_and_failures_are_told_apart() {
    let at = Timestamp::from_second(4_000_000_000).ok();
    let claude = |text: &str| json!({"type": "result", "subtype": "success", "is_error": true, "result": text, "usage": {}});
    let rejected = json!({"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 4e9}});
    let codex = |text: &str| json!({"type": "turn.failed", "error": {"message": text}});
    let gemini =
        |text: &str| json!({"type": "result", "status": "error", "error": {"message": text}});
    let opencode = |status: u16| json!({"type": "error", "error": {"name": "APIError", "data": {"message": "No", "statusCode": status}}});
    let failed = |why: &str| Ending::Failed(Some(why.to_owned()));
    let unusable = |why: &str| Ending::Unusable(why.to_owned());
    for (agent, events, code, ending) in [
        (
            "claude",
            vec![rejected.clone(), claude("You've hit your limit · resets 3pm")],
            1,
            Ending::Limited(at),
        ),
        ("claude", vec![rejected], 0, Ending::Finished),
        ("claude", vec![claude("You’re out of extra usage")], 0, Ending::Limited(None)),
        ("claude", vec![claude("Please run /login")], 1, unusable("Please run /login")),
        ("claude", vec![claude("Overloaded")], 0, failed("Overloaded")),
        (
            "claude",
            vec![json!({"type": "result", "subtype": "error_max_turns", "errors": []})],
            1,
            failed("error_max_turns"),
        ),
        (
            "codex",
            vec![codex("You’ve hit your usage limit. Try again later.")],
            1,
            Ending::Limited(None),
        ),
        ("codex", vec![codex("status 401 Unauthorized")], 1, unusable("status 401 Unauthorized")),
        (
            "codex",
            vec![json!("unexpected argument"), json!("")],
            2,
            unusable("unexpected argument"),
        ),
        (
            "codex",
            vec![json!({"type": "error", "message": "usage limit"}), codex("Gone")],
            1,
            failed("Gone"),
        ),
        ("gemini", vec![gemini("You have exhausted your daily quota")], 173, Ending::Limited(None)),
        ("gemini", vec![gemini("Who?")], 145, unusable("Who?")),
        ("gemini", vec![gemini("Too many turns")], 53, failed("Too many turns")),
        ("opencode", vec![opencode(429)], 1, Ending::Limited(None)),
        ("opencode", vec![opencode(401)], 1, unusable("No")),
        ("opencode", vec![opencode(500)], 1, failed("No")),
    ] {
        assert_eq!(play(agent, &events, exit(code)).report.ending, ending, "{agent} {events:?}");
    }
}

#[test]
fn one_that_would_sit_out_its_limit_is_ended() {
    let soon = Timestamp::now().as_millisecond() + 5000;
    for (agent, event, waits) in [
        (
            "claude",
            json!({"type": "system", "subtype": "api_retry", "usage_limit": {"resets_at": 4e9}}),
            true,
        ),
        ("claude", json!({"type": "system", "subtype": "api_retry", "error": "overloaded"}), false),
        ("opencode", json!({"type": "dayshift_retry", "next": 4e12}), true),
        ("opencode", json!({"type": "dayshift_retry", "next": soon}), false),
    ] {
        let played = play(agent, &[event], Ended::Cancelled);
        let is_limited =
            played.report.ending == Ending::Limited(Timestamp::from_second(4_000_000_000).ok());
        assert_eq!((played.has_given_up, is_limited), (waits, waits), "{agent}");
    }
}

#[test]
fn the_others_give_their_words_tools_and_tokens() {
    let item = |stage: &str, item| json!({"type": format!("item.{stage}"), "item": item});
    let codex = vec![
        item("started", json!({"type": "command_execution", "command": "ls"})),
        item("completed", json!({"type": "command_execution", "aggregated_output": "a.rs\n"})),
        item("completed", json!({"type": "agent_message", "text": "Done"})),
        json!({"type": "turn.completed", "usage": {"input_tokens": 90, "cached_input_tokens": 50, "output_tokens": 10}}),
    ];
    let piece = |text: &str| json!({"type": "message", "role": "assistant", "content": text, "delta": true});
    let gemini = vec![
        json!({"type": "tool_use", "tool_name": "ls"}),
        json!({"type": "tool_result", "output": "a.rs"}),
        piece("Do"),
        piece("ne"),
        json!({"type": "result", "status": "success", "stats": {"total_tokens": 100}}),
    ];
    let step = json!({"type": "step_finish", "part": {"cost": 0.5, "tokens": {"input": 20, "output": 5, "cache": {"read": 25}}}});
    let opencode = vec![
        json!({"type": "tool_use", "part": {"tool": "ls", "state": {"output": "a.rs"}}}),
        step.clone(),
        json!({"type": "text", "part": {"text": "Done"}}),
        step,
    ];
    for (agent, events, cost) in
        [("codex", codex, None), ("gemini", gemini, None), ("opencode", opencode, Some(1.0))]
    {
        let played = play(agent, &events, exit(0));
        assert_eq!(played.log.replace(" \n", "\n"), "> ls\na.rs\nDone", "{agent}");
        let last_message = Some("Done".to_owned());
        assert_eq!(
            played.report,
            Report { ending: Ending::Finished, last_message, tokens: Some(100), cost }
        );
    }
}

#[test]
fn a_reset_in_prose_is_never_read_too_early() {
    let read = |message: &str| reset::read(&Reset::Told(message.to_owned()), &Clock);
    let host = jiff::tz::TimeZone::system();
    let warsaw = jiff::tz::TimeZone::get("Europe/Warsaw").unwrap();
    for (minutes, zone, form) in [
        (0, &host, "You’ve hit your usage limit. Upgrade, or try again at %-I:%M %p."),
        (200, &host, "You've hit your limit · resets %-I:%M%P"),
        (4000, &host, "You've hit your weekly limit · resets %a %-I:%M%P"),
        (4000, &host, "Try again at %b %-dth, %Y %-I:%M %p."),
        (200, &warsaw, "You've hit your limit · resets %-I:%M%P (Europe/Warsaw)"),
        (9000, &warsaw, "resets %b %-d, %-I:%M%P (Europe/Warsaw) · /upgrade"),
    ] {
        let reset = Timestamp::now() + SignedDuration::from_mins(minutes);
        let message = reset.to_zoned_datetime(zone.clone()).strftime(form).to_string();
        let late =
            read(&message).unwrap_or_else(|| panic!("{message}")).duration_since(reset).as_secs();
        // In the hour that a clock change repeats, the first reading is taken, and the limit is met again.
        assert!(
            (0..=60).contains(&late.rem_euclid(3600)) && late.abs() < 3700,
            "{message}: {late}"
        );
    }
    for (message, seconds) in [
        ("[API Error: Quota exceeded. Please retry in 7200.5s.]\nPlease wait", 7200),
        ("Your quota will reset after 1h2m3s.", 3723),
        ("Try again in 2 days 3 hours.", 183_600),
    ] {
        let left = read(message).unwrap().duration_since(Timestamp::now()).as_secs();
        assert!((seconds - 30..=seconds).contains(&left), "{message}: {left}");
    }
    assert_eq!(read("It resets whenever"), None);
}
