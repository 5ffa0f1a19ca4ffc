use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use dayshift_api::work::EventsWait;
use dayshift_api::{Effect, Invocation, Role, RunsOn, Spec, Wait};

use super::*;

const WRITE: &str = "/api/v1/todo_create";
const WAIT: &str = "/api/v1/events_wait";

fn with_token(server: &Mock) -> Remote {
    client(server, Credential::token("secret-1"))
}

fn page(status: u16, headers: &[(&'static str, &'static str)]) -> Step {
    Step::Reply(status, headers.to_vec(), "<html>Bearer secret-1</html>".to_owned())
}

#[test]
fn an_answer_keeps_its_text_and_only_a_write_has_a_key() {
    let server = Mock::new();
    let kind = vec![("Content-Type", "application/vnd.dayshift.answer")];
    server.on(READ, [Step::Reply(200, kind, "{\"a\":1}\none\ntwo".to_owned())]);
    let answer = with_token(&server).call("todo_list", json!({"b": 2})).unwrap();
    assert_eq!((&*answer.json, answer.text.as_deref()), ("{\"a\":1}", Some("one\ntwo")));
    let seen = &server.seen(READ)[0];
    assert_eq!((&*seen.body, seen.header("authorization")), ("{\"b\":2}", "Bearer secret-1"));
    assert_eq!((seen.header("idempotency-key"), seen.header("dayshift-interactive")), ("", ""));

    with_token(&server).call("todo_create", json!({})).unwrap_err();
    assert_eq!(server.seen("/api/v1/todo_create")[0].header("idempotency-key").len(), 32);
    assert_says(
        &with_token(&server).call("..", json!({})).unwrap_err(),
        Code::NotFound,
        "no operation",
    );
}

#[test]
fn a_write_keeps_one_key_through_its_tries_and_the_next_has_another() {
    let server = Mock::new();
    let steps = [Step::HangUp, page(502, &[]), refusal(429, "RATE_LIMIT_EXCEEDED"), ok(json!({}))];
    server.on(WRITE, steps);
    for _ in 0..2 {
        with_token(&server).call("todo_create", json!({})).unwrap();
    }
    let keys =
        Vec::from_iter(server.seen(WRITE).iter().map(|it| it.header("idempotency-key").to_owned()));
    assert_eq!(Vec::from_iter(keys.chunk_by(|a, b| a == b).map(<[_]>::len)), [4, 1]);
}

#[test]
fn a_callers_own_request_key_is_the_one_that_is_sent() {
    let server = Mock::new();
    server.on(WRITE, [ok(json!({}))]);
    let mut invocation = Invocation::named("todo_create", json!({})).unwrap();
    invocation.request_key = Some("f0".to_owned());
    with_token(&server).invoke(invocation, &Cancellation::default()).unwrap();
    assert_eq!(server.seen(WRITE)[0].header("idempotency-key"), "f0");
}

#[test]
fn each_failure_is_named_and_a_write_in_doubt_says_so() {
    let server = Mock::new();
    let newer = json!({"code": "TOO_NEW", "message": "No", "hint": "Upgrade"});
    let lost =
        json!({"code": "UNAVAILABLE", "message": "Gone", "hint": "It may or may not be saved"});
    let moved = page(307, &[("Location", "https://work.example/x?secret-1")]);
    for (step, code, words, in_doubt) in [
        (refusal(409, "ALREADY_CLAIMED"), Code::AlreadyClaimed, "No", false),
        (refusal(401, "UNAUTHORIZED"), Code::Unauthorized, "Correct DAYSHIFT_TOKEN", false),
        (status(409, newer), Code::InvalidArgument, "No (TOO_NEW). Upgrade", false),
        (moved, Code::Unavailable, "redirects to https://work.example/x", false),
        (page(401, &[]), Code::Unauthorized, "status 401", false),
        (page(403, &[]), Code::Forbidden, "not as Dayshift does", false),
        (page(404, &[]), Code::Unavailable, "status 404", false),
        (page(413, &[]), Code::LimitExceeded, "client_max_body_size", false),
        (page(429, &[("Retry-After", "7")]), Code::RateLimitExceeded, "Some(7000)", false),
        (status(503, lost), Code::Unavailable, "Gone", true),
        (page(502, &[]), Code::Unavailable, "proxy in front of it gave status 502", true),
        (page(200, &[]), Code::Unavailable, "not a Dayshift server", true),
        (Step::Reply(200, Vec::new(), "{\n}".into()), Code::Unavailable, "not a Dayshift", true),
        (Step::Reply(200, Vec::new(), "{".into()), Code::Unavailable, "not a Dayshift", true),
        (Step::HangUp, Code::Unavailable, "No answer from the server", true),
    ] {
        for (name, path) in [("todo_list", READ), ("todo_create", WRITE)] {
            server.on(path, [step.clone()]);
            let error = impatient(with_token(&server)).call(name, json!({})).unwrap_err();
            assert_says(&error, code, words);
            assert_eq!(
                error.message.contains("unknown whether"),
                in_doubt && path == WRITE,
                "{error}"
            );
            assert_eq!(server.seen(path).len(), 1, "{error}");
        }
    }
}

#[test]
fn only_the_operations_own_answer_ends_a_doubt() {
    let server = Mock::new();
    for (last, code, words) in [
        (refusal(404, "NOT_FOUND"), Code::NotFound, "No"),
        (refusal(403, "FORBIDDEN"), Code::Unavailable, "unknown whether"),
        (page(503, &[("Retry-After", "99999999999999999")]), Code::Unavailable, "unknown whether"),
    ] {
        server.on(WRITE, [Step::HangUp, last]);
        assert_says(&with_token(&server).call("todo_create", json!({})).unwrap_err(), code, words);
        assert_eq!(server.seen(WRITE).len(), 2);
    }
}

#[test]
fn a_request_that_cannot_have_arrived_leaves_no_doubt() {
    let plain = Mock::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for url in [closed.to_string(), plain.url.replace("http:", "https:")] {
        let options = Options::new(url.parse().unwrap(), Credential::token("secret-1"));
        let remote = impatient(Remote::new(options).unwrap());
        let error = remote.call("todo_create", json!({})).unwrap_err();
        assert!(error.message.starts_with("No answer from the server"), "{error}");
        assert_says(&remote.check_ready().unwrap_err(), Code::Unavailable, "No answer");
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let server = Mock::new();
    server.on("/", [Step::Hold]);
    let options = RequestOptions { timeout: Duration::from_millis(20), ..Default::default() };
    let error = HttpClient::default().post(&server.url, &[], b"", options, 1).unwrap_err();
    assert_eq!(error.cause, "it took too long");
    assert!(error.may_have_arrived && !error.is_permanent);
}

#[test]
fn a_redirect_is_followed_only_when_that_is_asked_for() {
    let server = Mock::new();
    server.on("/old", [page(302, &[("Location", "/new?secret-1")])]);
    server.on("/new", [ok(json!({}))]);
    for (follow_redirects, status) in [(true, 200), (false, 302)] {
        let options = RequestOptions { follow_redirects, ..Default::default() };
        let response = HttpClient::default().open(&format!("{}/old", server.url), options);
        assert_eq!(response.unwrap().status(), status);
    }

    server.on(READ, [page(302, &[("Location", "/new?secret-1")])]);
    let error = with_token(&server).call("todo_list", json!({})).unwrap_err();
    assert_says(&error, Code::Unavailable, &format!("redirects to {}/new", server.url));
    assert_eq!(server.seen("/new").len(), 1);
}

#[test]
fn the_asked_pause_is_kept_and_only_a_person_waits_out_the_rate_limit() {
    static WAITS: AtomicUsize = AtomicUsize::new(0);
    let server = Mock::new();
    let wait = |status, code| {
        mock::status(status, json!({"code": code, "message": "No", "retry_after_ms": 200}))
    };
    server.on(READ, [wait(503, "UNAVAILABLE"), wait(429, "RATE_LIMIT_EXCEEDED")]);
    let started = Instant::now();
    let error = with_token(&server).call("todo_list", json!({})).unwrap_err();
    assert!(error.code == Code::RateLimitExceeded && started.elapsed().as_millis() >= 200);

    server.on("/view/todo_list", [wait(429, "RATE_LIMIT_EXCEEDED"), ok(json!({}))]);
    let mut options = Options::new(server.url.parse().unwrap(), Credential::token("secret-1"));
    options.interactive = Some(|wait| WAITS.store(wait.as_millis() as usize, Ordering::SeqCst));
    Remote::new(options).unwrap().call("todo_list", json!({})).unwrap();
    assert!((200..=250).contains(&WAITS.load(Ordering::SeqCst)));
    assert_eq!(server.seen("/view/todo_list")[1].header("dayshift-interactive"), "1");
}

#[test]
fn readiness_and_transfers() {
    let server = Mock::new();
    let remote = impatient(with_token(&server));
    server.on("/readyz", [ok(json!({})), page(200, &[]), refusal(503, "UNAVAILABLE")]);
    remote.check_ready().unwrap();
    assert_says(&remote.check_ready().unwrap_err(), Code::Unavailable, "not a Dayshift");
    assert_says(&remote.check_ready().unwrap_err(), Code::Unavailable, ": No");
    assert_eq!(server.seen("/readyz")[0].header("authorization"), "");

    server.on("/transfer/import", [ok(json!({})), refusal(403, "FORBIDDEN"), Step::HangUp]);
    let import = || remote.import(&[("source", "a&b")], b"Title");
    import().unwrap();
    assert_says(&import().unwrap_err(), Code::Forbidden, "No");
    assert_says(&import().unwrap_err(), Code::Unavailable, "Import it again");
    let seen = &server.seen("/transfer/import")[0];
    assert_eq!((&*seen.target, &*seen.body), ("/transfer/import?source=a%26b", "Title"));

    server.on("/transfer/export", [page(200, &[("Dayshift-Todos", "3")]), page(200, &[])]);
    assert_eq!(remote.export(&[]).unwrap().todos, 3);
    assert_says(&remote.export(&[]).unwrap_err(), Code::Unavailable, "not a Dayshift");
}

fn events(cursor: &str, count: usize) -> Step {
    let event = json!({"cursor": cursor, "type": "todo.created", "at": "", "actor": "a"});
    ok(json!({"events": vec![event; count], "cursor": cursor, "more": false}))
}

fn waits_asked(server: &Mock) -> Vec<String> {
    let brief = |seen: &mock::Seen| {
        let body: Value = serde_json::from_str(&seen.body).unwrap();
        format!("{} {}", body["after"], body["timeout_seconds"])
    };
    server.seen(WAIT).iter().map(brief).collect()
}

#[test]
fn a_long_wait_goes_in_slices_from_a_fixed_cursor() {
    let server = Mock::new();
    let wait = |timeout: Value| {
        with_token(&server).call("events_wait", json!({"after": "now", "timeout_seconds": timeout}))
    };
    server.on(WAIT, [events("7", 0), Step::HangUp, events("8", 0), events("9", 1)]);
    assert!(wait(json!(" 3600")).unwrap().json.contains("todo.created"));
    assert_eq!(waits_asked(&server), ["\"now\" 0.0", "\"7\" 25.0", "\"7\" 25.0", "\"8\" 25.0"]);

    server.on(WAIT, [events("7", 0)]);
    assert!(wait(json!(0.01)).unwrap().json.contains("\"7\""));
    server.on(WAIT, [events("7", 0), refusal(403, "FORBIDDEN")]);
    assert_eq!(wait(json!(60)).unwrap_err().code, Code::Forbidden);
    // The server is left to refuse these.
    for timeout in [json!(0), json!(3601), json!("soon"), json!(null)] {
        server.on(WAIT, [events("7", 0)]);
        wait(timeout.clone()).unwrap();
        assert_eq!(waits_asked(&server), [format!("\"now\" {timeout}")]);
    }
}

#[test]
fn a_wait_ends_with_its_cursor_when_the_server_has_frozen() {
    let server = Mock::new();
    server.on(WAIT, [events("7", 0), Step::Hold]);
    let answer = with_token(&server).call("events_wait", json!({"timeout_seconds": 1})).unwrap();
    assert!(answer.json.contains("\"7\""));
}

#[test]
fn a_slice_ends_with_its_token() {
    let world = World::new();
    world.save("shop", [20, 20], false);
    let login = world.remote("shop").login().unwrap();
    let slice = wait::slice(Instant::now() + Duration::from_secs(60), false, login);
    assert!((1..=20).contains(&slice.as_secs()), "{slice:?}");
}

#[test]
fn a_cancelled_wait_answers_with_its_cursor_or_fails_if_it_has_none() {
    let server = Mock::new();
    let arguments = json!({"timeout_seconds": 3600});
    let until = Cancellation::default();
    server.on(WAIT, [events("7", 0), Step::Hold]);
    let answer = thread::scope(|scope| {
        let call = scope
            .spawn(|| with_token(&server).call_until("events_wait", arguments.clone(), &until));
        while server.seen(WAIT).len() < 2 {
            thread::sleep(Duration::from_millis(50));
        }
        until.cancel();
        call.join().unwrap()
    });
    assert_eq!(answer.unwrap().json, r#"{"events":[],"cursor":"7","more":false}"#);
    let error = with_token(&server).call_until("events_wait", arguments, &until).unwrap_err();
    assert_says(&error, Code::Unavailable, "before the server had answered");
}

const CLAIM: &str = "/api/v1/todo_await";

/// Calls an operation that waits and writes, of which the client knows only the declaration.
fn await_todo(server: &Mock, seconds: f64, until: &Cancellation) -> Result<String> {
    let mut entry = dayshift_api::Entry::of::<EventsWait>(RunsOn::Store, |_| None);
    entry.spec = Spec::command("todo_await").changes(Effect::Writes, Role::Member).waits(Wait {
        timeout: "timeout_seconds",
        awaited: "todo",
        finished: None,
    });
    let invocation = Invocation::json(Box::leak(entry.into()), json!({"timeout_seconds": seconds}));
    Ok(with_token(server).invoke(invocation, until)?.into_answer()?.json)
}

#[test]
fn each_slice_of_a_waiting_write_has_its_own_key_and_is_repeated_exactly() {
    let server = Mock::new();
    let nothing = || ok(json!({"todo": null}));
    server.on(CLAIM, [nothing(), nothing(), ok(json!({"todo": {}}))]);
    assert_eq!(await_todo(&server, 3600.0, &Cancellation::default()).unwrap(), r#"{"todo":{}}"#);
    let seen = server.seen(CLAIM);
    assert_eq!(seen[2].body, r#"{"timeout_seconds":5.0}"#);
    assert_ne!(seen[1].header("idempotency-key"), seen[2].header("idempotency-key"));

    // This slice is what is left of the wait, which is less at each try.
    server.on(CLAIM, [nothing(), Step::HangUp, ok(json!({"todo": {}}))]);
    await_todo(&server, 5.0, &Cancellation::default()).unwrap();
    let seen = server.seen(CLAIM);
    assert_eq!(seen[1].body, seen[2].body);
    assert_eq!(seen[1].header("idempotency-key"), seen[2].header("idempotency-key"));
}

#[test]
fn a_waiting_write_ends_when_cancelled_and_never_hides_a_request_in_doubt() {
    let server = Mock::new();
    let cancelled = Cancellation::default();
    cancelled.cancel();
    server.on(CLAIM, [ok(json!({"todo": null}))]);
    assert_eq!(await_todo(&server, 3600.0, &cancelled).unwrap(), r#"{"todo":null}"#);
    assert_eq!(server.seen(CLAIM).len(), 1);

    server.on(CLAIM, [ok(json!({"todo": null})), Step::Hold]);
    let error = await_todo(&server, 2.0, &Cancellation::default()).unwrap_err();
    assert_says(&error, Code::Unavailable, "unknown whether the change was made");
}
