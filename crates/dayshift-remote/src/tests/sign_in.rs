use super::*;
use crate::metadata::{Document, ResourceMetadata};

fn started(changes: Value) -> Step {
    let mut all = json!({
        "device_code": "secret-device",
        "user_code": "AB-CD",
        "verification_uri": "https://login.example/device",
    });
    all.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    ok(all)
}

/// Runs the flow without sleeping, and gives its pauses in seconds.
fn flow(start: Step, polls: Vec<Step>) -> Result<(String, Vec<u64>)> {
    let world = World::new();
    let http = HttpClient::default();
    world.issuer.on("/device", [start]);
    world.issuer.on("/token", polls);
    let metadata =
        ResourceMetadata::fetch(&http, &world.server.url.parse().unwrap()).unwrap().unwrap();
    let mut shown = String::new();
    let mut pauses = Vec::new();
    let pause = |pause: Duration| {
        pauses.push(pause.as_secs());
        false
    };
    device::sign_in(&http, &metadata, |code| shown = code.to_string(), pause)?.unwrap();
    assert_eq!(
        world.issuer.seen("/device")[0].body,
        format!("client_id=app&scope=a%20b&resource={}", address::encoded(&world.server.url))
    );
    Ok((shown, pauses))
}

#[test]
fn polling_slows_when_it_is_told_to_and_outlasts_an_outage() {
    let pending = || oauth_error("authorization_pending");
    let polls = vec![pending(), oauth_error("slow_down"), pending(), Step::HangUp, issued(1)];
    let (shown, pauses) = flow(started(json!({})), polls).unwrap();
    assert_eq!(shown, "To sign in, open https://login.example/device and enter the code AB-CD");
    assert_eq!(pauses, [5, 5, 10, 10, 20]);

    let start =
        started(json!({"interval": 0, "verification_uri_complete": "https://login.example/AB"}));
    let (shown, pauses) = flow(start, vec![issued(1)]).unwrap();
    assert!(shown.contains("https://login.example/AB and check") && pauses == [1]);
}

#[test]
fn each_end_of_the_flow_is_named() {
    let usual = || started(json!({}));
    let over = || started(json!({"expires_in": 0}));
    let echo =
        status(400, json!({"error": "invalid_grant", "error_description": "Bad secret-device"}));
    for (start, poll, code, words) in [
        (usual(), oauth_error("access_denied"), Code::Unauthorized, "was denied"),
        (usual(), oauth_error("expired_token"), Code::Unauthorized, "code expired"),
        (usual(), echo, Code::Unauthorized, "refused: invalid_grant Bad (hidden)"),
        (over(), oauth_error("authorization_pending"), Code::Unauthorized, "code expired"),
        (
            usual(),
            ok(json!({"access_token": "secret-1", "token_type": "DPoP"})),
            Code::Unauthorized,
            "no bearer tokens",
        ),
        (over(), Step::HangUp, Code::Unavailable, "No answer"),
        (
            oauth_error("unauthorized_client"),
            issued(1),
            Code::Unauthorized,
            "allow the device flow",
        ),
        (Step::HangUp, issued(1), Code::Unavailable, "No answer"),
        (started(json!({"user_code": "\u{1b}[2J"})), issued(1), Code::Unavailable, "no usable"),
        (
            started(json!({"verification_uri": "file:///x"})),
            issued(1),
            Code::Unavailable,
            "no usable",
        ),
    ] {
        assert_says(&flow(start, vec![poll]).unwrap_err(), code, words);
    }
}

#[test]
fn a_sign_in_is_saved_for_the_others_and_made_only_when_needed() {
    let world = World::new();
    let never = Cancellation::default();
    world.issuer.on("/device", [started(json!({"interval": 1}))]);
    world.issuer.on("/token", [issued(1)]);
    let running = world.remote("shop");
    assert_eq!(world.sent_by(&running).unwrap(), "");
    assert_eq!(world.remote("shop").sign_in(false, |_| (), &never), Ok(true));
    assert_eq!(world.sent_by(&running).unwrap(), "1");
    assert_eq!(running.sign_in(false, |_| panic!(), &never), Ok(false));

    let cancelled = Cancellation::default();
    let outcome = running.sign_in(true, |_| cancelled.cancel(), &cancelled);
    assert_says(&outcome.unwrap_err(), Code::Unauthorized, "cancelled");
    assert_eq!(world.cached("shop"), "1/1");

    let elsewhere = |_: &SignInCode| world.save("blog", [60, 60], true);
    assert_eq!(world.remote("blog").sign_in(false, elsewhere, &never), Ok(true));
    assert_eq!((&*world.cached("blog"), world.issuer.seen("/token").len()), ("0/0", 1));

    let fixed = client(&world.server, Credential::token("secret-1"));
    assert_eq!(fixed.sign_in(true, |_| panic!(), &never), Ok(false));
    assert!(fixed.sign_out(true).unwrap().is_empty());
    world.server.on(METADATA, []);
    assert_eq!(world.remote("wiki").sign_in(true, |_| panic!(), &never), Ok(false));
}

#[test]
fn a_server_may_ask_only_for_its_own_tokens_or_else_the_person_is_told() {
    let work = "https://work.example";
    let local = "localhost:7";
    let login = "https://login.example";
    for (server, issuers, scope, parameters, expected) in [
        (work, json!([login, "x"]), "a", json!({"resource": "https://WORK.example/mcp"}), Ok(None)),
        (work, json!([login]), "a", json!({"audience": "https://work.example/mcp"}), Ok(None)),
        (
            work,
            json!([login]),
            "a",
            json!({"audience": "api://default"}),
            Ok(Some("api://default")),
        ),
        (
            work,
            json!([login]),
            "a api://b/c api://b/d",
            json!({"resource": work}),
            Ok(Some("api://b")),
        ),
        (work, json!([login]), "a", json!({}), Ok(Some("app"))),
        (work, json!([login]), "a", json!({"resource": local}), Err("meant for")),
        (work, json!(["http://localhost:8"]), "a", json!({}), Err("names this machine")),
        (work, json!([]), "a", json!({}), Err("not a Dayshift server")),
        (local, json!([login]), "a", json!({"resource": "http://127.0.0.1:7"}), Ok(None)),
        (local, json!([login]), "a", json!({"resource": "http://localhost:8"}), Err("meant for")),
    ] {
        let client = json!({"client_id": "app", "scope": scope, "parameters": parameters});
        let document = json!({"resource": server, "authorization_servers": issuers, "dayshift_client": client});
        let document: Document = serde_json::from_value(document).unwrap();
        match (document.check(&server.parse().unwrap()), expected) {
            (Ok(found), Ok(audience)) => assert_eq!(found.other_audience.as_deref(), audience),
            (Err(failure), Err(words)) => assert!(failure.error.message.contains(words)),
            (found, _) => panic!("{client}: {found:?}"),
        }
    }
}

#[test]
fn a_sign_in_asks_for_what_was_shown_and_so_does_each_refresh() {
    let world = World::new();
    let asks_for = |scope: &str, parameters: Value| {
        let mut metadata = world.metadata();
        metadata["dayshift_client"] =
            json!({"client_id": "app", "scope": scope, "parameters": parameters});
        world.server.on(METADATA, [ok(metadata)]);
    };
    asks_for("a", json!({"audience": "shop", "client_id": "other", "prompt": "none"}));
    world.issuer.on("/device", [started(json!({"interval": 1}))]);
    let spent = json!({"access_token": "secret-1", "refresh_token": "r", "expires_in": 0});
    world.issuer.on("/token", [ok(spent), issued(2)]);
    let mut shown = String::new();
    let show = |code: &SignInCode| shown = code.to_string();
    world.remote("shop").sign_in(false, show, &Cancellation::default()).unwrap();
    assert!(shown.starts_with("The server will get your token for \"shop\""), "{shown}");
    assert_eq!(world.issuer.seen("/device")[0].body, "client_id=app&scope=a&audience=shop");

    asks_for("api://payroll/all", json!({}));
    assert_eq!(world.sent_by(&world.remote("shop")).unwrap(), "2");
    let form = world.issuer.seen("/token").remove(1).body;
    assert_eq!(form, "grant_type=refresh_token&refresh_token=r&client_id=app");
}
