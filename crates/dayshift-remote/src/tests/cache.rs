use std::fs;
use std::thread;

use super::*;

const VALID: [i64; 2] = [600, 600];
const ENDING: [i64; 2] = [-1, 600];
const EXPIRED: [i64; 2] = [-1, -1];

fn only_file(world: &World) -> PathBuf {
    let within = |folder: PathBuf, wanted: fn(&PathBuf) -> bool| {
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).find(wanted).unwrap()
    };
    let shelf = within(within(world.root(), |it| it.is_dir()), |it| it.is_dir());
    within(shelf, |it| it.extension().is_some())
}

#[test]
fn a_token_is_reused_renewed_or_deleted() {
    let no_rotation = ok(json!({"access_token": "secret-access-1"}));
    let down = || Some(status(503, json!({"error": "invalid_grant"})));
    for (life, token_endpoint, sent, cached) in [
        (VALID, Some(issued(1)), Some("0"), "0/0"),
        (VALID, None, Some("0"), "0/-"),
        (ENDING, None, Some("0"), "0/-"),
        (ENDING, Some(issued(1)), Some("1"), "1/1"),
        (ENDING, down(), Some("0"), "0/0"),
        (ENDING, Some(oauth_error("invalid_grant")), Some("0"), "0/-"),
        (EXPIRED, None, Some(""), "nothing"),
        (EXPIRED, Some(issued(1)), Some("1"), "1/1"),
        (EXPIRED, Some(no_rotation), Some("1"), "1/0"),
        (EXPIRED, Some(oauth_error("invalid_grant")), Some(""), "nothing"),
        (EXPIRED, down(), None, "-/0"),
        (EXPIRED, Some(Step::HangUp), None, "-/0"),
        (EXPIRED, Some(oauth_error("temporarily_unavailable")), None, "-/0"),
        (EXPIRED, Some(status(429, json!({"error": "slow_down"}))), None, "-/0"),
        (EXPIRED, Some(ok(json!({"access_token": "secret-\n"}))), None, "-/0"),
    ] {
        let world = World::new();
        let case = format!("{life:?} {token_endpoint:?}");
        world.save("shop", life, token_endpoint.is_some());
        world.issuer.on("/token", token_endpoint);
        let outcome = world.sent_by(&world.remote("Shop"));
        assert_eq!((outcome.as_deref().ok(), &*world.cached("shop")), (sent, cached), "{case}");
        if let Err(error) = outcome {
            assert_says(&error, Code::Unavailable, "The sign-in is kept");
            world.issuer.on("/token", [issued(2)]);
            assert_eq!(world.sent_by(&world.remote("shop")).unwrap(), "2");
        }
    }
}

#[test]
fn ten_clients_refresh_once() {
    let world = World::new();
    world.save("shop", EXPIRED, true);
    world.issuer.on("/token", [issued(1), oauth_error("invalid_grant")]);
    thread::scope(|scope| {
        for _ in 0..10 {
            scope.spawn(|| assert_eq!(world.sent_by(&world.remote("shop")).unwrap(), "1"));
        }
    });
    let forms = Vec::from_iter(world.issuer.seen("/token").into_iter().map(|seen| seen.body));
    let form = "grant_type=refresh_token&refresh_token=secret-refresh-0&client_id=app";
    assert_eq!(forms, [format!("{form}&resource={}", address::encoded(&world.server.url))]);
}

#[test]
fn a_refresh_repeats_the_scopes_that_name_an_api() {
    let world = World::new();
    let mut metadata = world.metadata();
    metadata["dayshift_client"]["scope"] = "openid api://app/access".into();
    world.server.on(METADATA, [ok(metadata)]);
    world.save("shop", EXPIRED, true);
    world.issuer.on("/token", [issued(1)]);
    assert_eq!(world.sent_by(&world.remote("shop")).unwrap(), "1");
    let form = world.issuer.seen("/token").remove(0).body;
    assert!(form.ends_with("&scope=openid%20api%3A%2F%2Fapp%2Faccess"), "{form}");
}

#[test]
fn a_token_that_the_server_refuses_is_renewed_once() {
    let unauthorized = || refusal(401, "UNAUTHORIZED");
    for (with_refresh, second, expected) in [
        (true, ok(json!({})), Ok("1")),
        (true, unauthorized(), Err("--workspace 'Ada'\\''s shop' --force")),
        (false, unauthorized(), Err("You are not signed in")),
    ] {
        let world = World::new();
        world.save("Ada's shop", VALID, with_refresh);
        world.issuer.on("/token", [issued(1), issued(2)]);
        world.server.on(READ, [unauthorized(), second]);
        match world.sent_by(&world.remote("Ada's shop")) {
            Ok(sent) => assert_eq!(Ok(&*sent), expected),
            Err(error) => assert_says(&error, Code::Unauthorized, expected.unwrap_err()),
        }
        assert_eq!(world.cached("Ada's shop"), if with_refresh { "1/1" } else { "nothing" });
    }
}

#[test]
fn a_token_stays_with_its_workspace_server_and_issuer() {
    let world = World::new();
    let other = World::new();
    world.save("shop", EXPIRED, true);
    world.issuer.on("/token", [issued(1)]);
    let here = |fallback: &str| {
        Credential::cached(Some(world.root()), "blog".into(), Some(fallback.into()))
    };
    assert_eq!(world.sent_by(&client(&world.server, here("blog"))).unwrap(), "");

    let with_issuer_of = |own: &World, lender: &World| {
        let mut metadata = own.metadata();
        metadata["authorization_servers"] = json!([lender.issuer.url]);
        ok(metadata)
    };
    other.server.on(METADATA, [with_issuer_of(&other, &world)]);
    assert_eq!(other.sent_by(&client(&other.server, here("shop"))).unwrap(), "");
    for changed in [with_issuer_of(&world, &other), status(404, json!({}))] {
        world.server.on(METADATA, [changed]);
        assert_eq!(world.sent_by(&world.remote("shop")).unwrap(), "");
    }
    assert!(other.issuer.seen(DISCOVERY).is_empty() && world.issuer.seen("/token").is_empty());

    world.server.on(METADATA, [ok(world.metadata())]);
    assert_eq!(world.sent_by(&client(&world.server, here("shop"))).unwrap(), "1");
}

#[test]
fn a_server_whose_metadata_cannot_be_used_gets_no_token() {
    let world = World::new();
    world.save("shop", VALID, true);
    let mut borrowed = world.metadata();
    borrowed["resource"] = "https://work.example".into();
    let mut asking = world.metadata();
    asking["dayshift_client"]["parameters"]["resource"] = "https://wiki.example".into();
    for (step, code, words) in [
        (ok(borrowed), Code::Unauthorized, "meant for https://work.example"),
        (ok(asking), Code::Unauthorized, "meant for https://wiki.example"),
        (ok(json!({})), Code::Unavailable, "not a Dayshift server"),
        (status(502, json!({})), Code::Unavailable, "status 502"),
        (Step::HangUp, Code::Unavailable, "No answer"),
    ] {
        world.server.on(METADATA, [step]);
        let error = impatient(world.remote("shop")).call("todo_create", json!({})).unwrap_err();
        assert_says(&error, code, words);
        assert!(
            !error.message.contains("unknown")
                && world.server.seen("/api/v1/todo_create").is_empty()
        );
    }
    world.server.on(READ, [refusal(401, "UNAUTHORIZED")]);
    let refused = || world.sent_by(&impatient(world.remote("blog"))).unwrap_err();
    assert_says(&refused(), Code::Unavailable, "No answer");
    world.server.on(METADATA, []);
    assert_says(&refused(), Code::Unauthorized, "Set DAYSHIFT_TOKEN");
}

#[test]
fn a_damaged_file_is_no_token_and_can_be_replaced() {
    let world = World::new();
    world.save("shop", VALID, true);
    let file = only_file(&world);
    let remote = world.remote("shop");
    let sound = fs::read_to_string(&file).unwrap();
    for damage in [
        "",
        "\0\0",
        &sound[..sound.len() / 2],
        &sound.replace("shop", "blog"),
        &sound.replace("access-0", "\\n"),
        &sound.replace("\"secs_since_epoch\":", "\"secs_since_epoch\":999999999"),
        "a folder",
    ] {
        fs::write(&file, damage).unwrap();
        if damage == "a folder" {
            fs::remove_file(&file).and_then(|()| fs::create_dir_all(file.join("a"))).unwrap();
        }
        assert_eq!(world.sent_by(&remote).unwrap(), "", "{damage}");
        world.save("shop", VALID, true);
        assert_eq!(world.sent_by(&remote).unwrap(), "0");
    }
    assert!(!format!("{remote:?} {:?}", remote.login()).contains("secret-"));
}

#[test]
#[cfg(unix)]
fn only_its_owner_can_read_the_cache_even_after_a_chmod() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::new();
    world.save("shop", VALID, true);
    fs::set_permissions(world.root(), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(world.cached("shop"), "0/0");
    let file = only_file(&world);
    let modes =
        file.ancestors().take(4).map(|path| path.metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(Vec::from_iter(modes), [0o600, 0o700, 0o700, 0o700]);
}

#[test]
fn a_cache_that_cannot_be_used_says_so_before_any_code_is_shown() {
    let world = World::new();
    let shelf = world.folder("shop");
    let held = shelf.lock(Duration::ZERO).unwrap();
    assert_says(
        &shelf.lock(Duration::from_millis(20)).err().unwrap(),
        Code::CacheError,
        "too long",
    );
    assert_says(&held.remove("no issuer").unwrap_err(), Code::CacheError, "cannot be used");

    let file = world.home.path().join("file");
    fs::write(&file, "").unwrap();
    for (folder, words) in [(Some(file), "cannot be used"), (None, "no folder")] {
        let remote = client(&world.server, Credential::cached(folder, "shop".into(), None));
        assert_eq!(world.sent_by(&remote).unwrap(), "");
        let outcome = remote.sign_in(false, |_| panic!(), &Cancellation::default());
        assert_says(&outcome.unwrap_err(), Code::CacheError, words);
    }
}

#[test]
fn signing_out_deletes_whatever_the_issuer_does() {
    for (with_refresh, step, revoked, hint) in [
        (true, ok(json!({})), Some(true), "token=secret-refresh-0&token_type_hint=refresh_token"),
        (false, oauth_error("unsupported_token_type"), Some(false), "token=secret-access-0"),
        (true, oauth_error("invalid_client"), None, "client_id=app"),
        (true, Step::HangUp, None, ""),
    ] {
        let world = World::new();
        for workspace in ["shop", "blog", "wiki"] {
            world.save(workspace, VALID, with_refresh);
        }
        world.issuer.on("/revoke", [step]);
        let sign_out = |everywhere| {
            let ended = world.remote("shop").sign_out(everywhere).unwrap();
            assert!(ended.iter().all(|one| one.revoked.clone().ok() == revoked), "{ended:?}");
            Vec::from_iter(ended.into_iter().map(|one| one.workspace)).join(" ")
        };
        assert_eq!([false, false, true, true].map(sign_out), ["shop", "", "blog wiki", ""]);
        assert!(world.issuer.seen("/revoke")[0].body.contains(hint));
    }
}

#[test]
fn an_issuer_with_no_endpoints_renews_and_revokes_nothing() {
    let world = World::new();
    world.issuer.on(DISCOVERY, [ok(json!({"issuer": world.issuer.url}))]);
    world.save("shop", VALID, true);
    assert_eq!(world.remote("shop").sign_out(false).unwrap()[0].revoked, Ok(false));
    world.save("shop", EXPIRED, true);
    let outcome = world.remote("shop").sign_in(false, |_| panic!(), &Cancellation::default());
    assert_says(&outcome.unwrap_err(), Code::Unauthorized, "does not offer the device flow");
    assert_eq!(world.cached("shop"), "nothing");
}

#[test]
fn a_release_finds_the_files_of_the_last() {
    let shelf = format!("{:?}", CacheFolder::new("".as_ref(), "abc", "ABC"));
    assert_eq!(shelf.matches("ba7816bf8f01cfea414140de5dae2223").count(), 2, "{shelf}");
}
