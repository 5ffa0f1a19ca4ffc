//! The client against scripted servers. tests/team has it against the real ones.

mod cache;
mod calls;
mod mock;
mod sign_in;

use std::path::PathBuf;
use std::time::Duration;

use dayshift_api::{Cancellation, Client, Code, Error, Result};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::mock::{Mock, Step, ok, status};
use crate::cache::{CacheFolder, Entry};
use crate::retry::Timeouts;
use crate::*;

const READ: &str = "/api/v1/todo_list";
const METADATA: &str = "/.well-known/oauth-protected-resource";
const DISCOVERY: &str = "/.well-known/openid-configuration";

/// A client that tries for as long as a test may need it to.
fn client(server: &Mock, credential: Credential) -> Remote {
    let mut remote = Remote::new(Options::new(server.url.parse().unwrap(), credential)).unwrap();
    let long = Duration::from_secs(60);
    remote.timeouts = Timeouts { outage: long, doubt: long, rate_limit: long };
    remote
}

fn impatient(mut remote: Remote) -> Remote {
    let none = Duration::ZERO;
    remote.timeouts = Timeouts { outage: none, doubt: none, rate_limit: none };
    remote
}

fn refusal(status: u16, code: &str) -> Step {
    mock::status(status, json!({"code": code, "message": "No", "field": null, "hint": null}))
}

fn oauth_error(error: &str) -> Step {
    status(400, json!({"error": error}))
}

fn issued(number: u32) -> Step {
    ok(json!({
        "access_token": format!("secret-access-{number}"),
        "refresh_token": format!("secret-refresh-{number}"),
        "expires_in": "3600",
        "token_type": "bearer",
    }))
}

#[track_caller]
fn assert_says(error: &Error, code: Code, words: &str) {
    let text = format!("{error} {error:?}");
    assert!(error.code == code && text.contains(words), "expected {code} {words:?}: {error}");
    assert!(!text.contains("secret-"), "{text}");
}

/// A server, its identity server and a cache.
struct World {
    server: Mock,
    issuer: Mock,
    home: TempDir,
}

impl World {
    fn new() -> Self {
        let world =
            Self { server: Mock::new(), issuer: Mock::new(), home: TempDir::new().unwrap() };
        world.server.on(READ, [ok(json!({}))]);
        world.server.on(METADATA, [ok(world.metadata())]);
        world.issuer.on(DISCOVERY, [ok(world.discovery())]);
        world
    }

    fn metadata(&self) -> Value {
        json!({
            "resource": self.server.url,
            "authorization_servers": [format!("{}/", self.issuer.url)],
            "dayshift_client": {"client_id": "app", "scope": "a b", "parameters": {"resource": self.server.url}},
        })
    }

    fn discovery(&self) -> Value {
        let at = |path| format!("{}/{path}", self.issuer.url);
        json!({
            "issuer": at(""),
            "token_endpoint": at("token"),
            "device_authorization_endpoint": at("device"),
            "revocation_endpoint": at("revoke"),
        })
    }

    fn root(&self) -> PathBuf {
        self.home.path().join("auth")
    }

    fn remote(&self, workspace: &str) -> Remote {
        client(&self.server, Credential::cached(Some(self.root()), workspace.into(), None))
    }

    fn folder(&self, workspace: &str) -> CacheFolder {
        CacheFolder::new(&self.root(), &self.server.url, workspace)
    }

    /// Saves tokens numbered 0. `renew` and `expires` are seconds from now.
    fn save(&self, workspace: &str, [renew, expires]: [i64; 2], with_refresh: bool) {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
        let at = |seconds: i64| json!({"secs_since_epoch": now + seconds, "nanos_since_epoch": 0});
        let entry: Entry = serde_json::from_value(json!({
            "server": self.server.url,
            "workspace": workspace,
            "issuer": self.issuer.url,
            "client_id": "app",
            "tokens": {
                "access": {"token": "secret-access-0", "expires": at(expires), "renew": at(renew)},
                "refresh": with_refresh.then_some("secret-refresh-0"),
            },
        }))
        .unwrap();
        self.folder(workspace).lock(Duration::ZERO).unwrap().write(&entry).unwrap();
    }

    /// The numbers of the cached access and refresh tokens, as `1/1` or `-/0`.
    fn cached(&self, workspace: &str) -> String {
        let Some(Entry { tokens, .. }) = self.folder(workspace).read(&self.issuer.url) else {
            return "nothing".to_owned();
        };
        let both = [tokens.access.map(|access| access.token), tokens.refresh];
        both.map(|it| {
            it.map_or("-".to_owned(), |it| it.reveal().replace(|c: char| !c.is_numeric(), ""))
        })
        .join("/")
    }

    /// The token that a call in `workspace` carries.
    fn sent_by(&self, remote: &Remote) -> Result<String> {
        remote.call("todo_list", json!({}))?;
        let last = self.server.seen(READ).pop().unwrap();
        Ok(last.header("authorization").replace("Bearer secret-access-", ""))
    }
}

#[test]
fn a_url_has_one_spelling() {
    for (text, expected) in [
        (" HTTPS://Work.Example:443/ ", "https://work.example"),
        ("work.example:8443/team/mcp/", "https://work.example:8443/team"),
        ("localhost:7420", "http://localhost:7420"),
        ("work.example//mcp", "https://work.example"),
        ("[::1]:80", "http://[::1]"),
        ("xn--bcher-kva.example", "https://xn--bcher-kva.example"),
        ("http://team_server:7420", "http://team_server:7420"),
        ("http://work.example:443", "http://work.example:443"),
    ] {
        assert_eq!(text.parse::<ServerUrl>().unwrap().to_string(), expected);
    }
    for (text, words) in [
        ("https://ada:secret-1@work.example", "no user"),
        ("https://work.example?token=secret-1", "query"),
        ("ftp://work.example", "must start"),
        ("https:/work.example", "must start"),
        ("http://localhost\\.work.example", "no host"),
        ("http://local\thost", "no host"),
        ("https://", "no host"),
        ("work[::]:3", "no host"),
        ("https://:80", "no host"),
        ("work example", "no host"),
        ("work.example:99999", "port"),
    ] {
        assert_says(&text.parse::<ServerUrl>().unwrap_err(), Code::InvalidArgument, words);
    }
    assert_eq!(
        address::redacted("https://a:secret@work.example/x?secret"),
        "https://work.example/x"
    );
}

#[test]
fn a_token_crosses_a_network_in_the_clear_only_if_that_is_allowed() {
    for (url, allow_http, is_made) in [
        ("https://work.example", false, true),
        ("http://127.0.0.2", false, true),
        ("http://[::ffff:127.0.0.1]", false, true),
        ("http://localhost.example", false, false),
        ("http://192.0.2.1", false, false),
        ("http://work.example", true, true),
    ] {
        let mut options = Options::new(url.parse().unwrap(), Credential::token("secret-1"));
        options.allow_http = allow_http;
        let made = Remote::new(options);
        assert_eq!(made.is_ok(), is_made, "{url}");
        assert!(!format!("{made:?}").contains("secret-"));
    }
    for token in ["", "secret-1\nsecret-2"] {
        let options = Options::new("localhost".parse().unwrap(), Credential::token(token));
        assert_says(&Remote::new(options).unwrap_err(), Code::InvalidArgument, "one line");
    }
}

#[test]
fn discovery_believes_only_the_issuer_that_was_asked_and_only_private_endpoints() {
    let world = World::new();
    let http = HttpClient::default();
    let with = |name: &str, value: &str| {
        let mut document = world.discovery();
        document[name] = value.into();
        ok(document)
    };
    for (step, words) in [
        (with("issuer", "https://other.example"), "calls itself https://other.example"),
        (with("jwks_uri", "http://keys.example/k"), "http://keys.example/k, which is not HTTPS"),
        (ok(json!([])), "not the JSON"),
        (status(500, world.discovery()), "status 500"),
        (Step::Reply(200, Vec::new(), " ".repeat(1 << 20) + "{}"), "larger than 1 MB"),
        (Step::HangUp, "No answer"),
    ] {
        world.issuer.on(DISCOVERY, [step]);
        let error = ProviderMetadata::discover(&http, &world.issuer.url).unwrap_err();
        assert_says(&error, Code::Unavailable, words);
    }
    let error = ProviderMetadata::discover(&http, "file:///issuer").unwrap_err();
    assert_says(&error, Code::Unavailable, "does not use HTTPS");
    for url in ["no url", "/path"] {
        assert_says(&http.get_json::<Value>(url).unwrap_err(), Code::Unavailable, "No answer");
    }
}

#[test]
fn a_form_and_its_clients_secret_are_encoded() {
    let server = Mock::new();
    server.on("/", [status(418, json!("secret-1"))]);
    let basic = Some(("a:b", "c d"));
    let reply =
        HttpClient::default().post_form(&server.url, &[("x", "1&2"), ("y", "é")], basic).unwrap();
    assert_eq!(format!("{reply:?}"), "Reply { status: 418, .. }");
    let seen = &server.seen("/")[0];
    assert_eq!(seen.body, "x=1%262&y=%C3%A9");
    assert_eq!(seen.header("authorization"), "Basic YSUzQWI6YyUyMGQ=");
}
