//! A server with no token is for the account that started it. The other account here is `nobody`.

use std::io::Write;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use crate::support::Sandbox;

const NOBODY: u32 = 65_534;
const TITLE: &str = "Buy the rival firm";

const DOORS: &[(&str, &str)] = &[
    ("POST", "/api/v1/todo_list"),
    ("POST", "/view/todo_list"),
    ("POST", "/mcp"),
    ("POST", "/transfer/export"),
    ("POST", "/transfer/import"),
    ("POST", "/todos?workspace=shop"),
    ("GET", "/todos?workspace=shop"),
    ("GET", "/events?after=0"),
    ("GET", "/live?workspace=shop"),
    ("GET", "/metrics"),
    ("GET", "/openapi.json"),
    ("GET", "/nothing"),
];

fn shop() -> Sandbox {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["todo", "create", TITLE]);
    sandbox
}

/// It takes root, or sudo with no password.
fn as_nobody(program: &str) -> Command {
    let is_root = rustix::process::geteuid().is_root();
    let mut command = Command::new(if is_root { program } else { "sudo" });
    if is_root {
        command.uid(NOBODY).gid(NOBODY);
    } else {
        command.args(["-n", "-u", "nobody", program]);
    }
    command.current_dir("/");
    command
}

/// The body that `nobody` gets, and then the status.
fn curl(method: &str, url: &str, more: &[&str]) -> String {
    let mut curl = as_nobody("curl");
    curl.args(["-qsSg", "--noproxy", "*", "-m", "60", "-w", " %{http_code}", "-X", method, url]);
    let output = curl.args(more).output().unwrap();
    assert!(output.status.success(), "curl as nobody: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn another_account_gets_only_the_probes() {
    let sandbox = shop();
    for listen in ["127.0.0.1:0", "[::1]:0"] {
        let server = sandbox.serve_at(listen);
        let url = |path| format!("http://{}{path}", server.address);
        for (method, path) in
            DOORS.iter().chain(&[("GET", "/auth/login"), ("POST", "/auth/logout")])
        {
            let said = curl(method, &url(*path), &["-H", "Sec-Fetch-Site: same-origin"]);
            assert!(said.ends_with(" 403"), "{path}: {said}");
            assert!(said.contains("only for the account that started it"), "{path}: {said}");
        }
        for probe in ["/healthz", "/readyz"] {
            assert!(curl("GET", &url(probe), &[]).ends_with(" 200"));
        }
        assert!(server.post("/api/v1/todo_list", &[], &json!({})).body.contains(TITLE));
        assert!(sandbox.ok(&["--server", &url(""), "todo", "list"]).contains(TITLE));
    }
}

/// A closed socket may show uid 0, which is the owner's when this runs as root.
#[test]
fn another_account_gains_nothing_by_hanging_up_before_it_is_accepted() {
    let sandbox = shop();
    let mut server = sandbox.serve();
    let body = r#"{"title":"Planted"}"#;
    let request = format!(
        "POST /api/v1/todo_create HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let socket = format!("/dev/tcp/{}", server.address.replace(':', "/"));
    // With a second request behind it, the first is run although its sender has left.
    let script = r#"for _ in {1..20}; do printf %s "$1$1" > "$0"; done; sleep 0.3"#;
    server.signal("STOP");
    let sent = as_nobody("bash").args(["-c", script, &socket, &request]).status();
    server.signal("CONT");
    assert!(sent.unwrap().success());
    assert_eq!(server.get("/healthz").status, 200);
    server.signal("TERM");
    server.wait();
    assert!(!sandbox.ok(&["todo", "list"]).contains("Planted"));
}

#[test]
fn the_owners_proxy_lets_nobody_in() {
    let sandbox = shop().with("DAYSHIFT_ALLOWED_HOSTS", "work.example");
    let server = sandbox.serve();
    for header in [
        ("X-Forwarded-For", "192.0.2.1"),
        ("X-Forwarded-Host", "work.example"),
        ("Forwarded", "for=192.0.2.1"),
        ("Via", "1.1 proxy"),
        ("X-Real-IP", "192.0.2.1"),
        ("Host", "work.example"),
    ] {
        let reply = server.post("/api/v1/todo_list", &[header], &json!({}));
        assert!(reply.status == 403 && reply.body.contains("DAYSHIFT_TOKEN"), "{header:?}");
        assert_eq!(server.send("GET", "/readyz", &[header], b"").status, 200);
    }
    let mut nginx = TcpStream::connect(&server.address).unwrap();
    write!(nginx, "GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(nginx).unwrap().contains("403 Forbidden"));

    let said = sandbox.with("DAYSHIFT_BEHIND_PROXY", "on").refused(&["serve", "--listen", "0"]);
    assert!(said.contains("needs authentication"), "{said}");
}

#[test]
fn without_the_kernel_a_launch_secret_lets_the_owner_in_and_not_another_account() {
    let sandbox = shop().with("DAYSHIFT_LAUNCH_SECRET", "on");
    let server = sandbox.serve();
    let address = server.address.clone();
    let name = format!("serve-{}", address.replace(':', "-"));
    let file = sandbox.home().join(".local/share/dayshift/auth").join(name);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let secret = std::fs::read_to_string(&file).unwrap();
    let bearer = format!("Bearer {secret}");

    for (method, path) in DOORS.iter().chain(&[("GET", "/?secret="), ("GET", "/?secret=wrong")]) {
        let said = curl(method, &format!("http://{address}{path}"), &[]);
        assert!(said.ends_with(" 401"), "{path}: {said}");
        assert_eq!(server.send(method, path, &[], b"").status, 401, "{path}");
    }
    let list = |header| server.post("/api/v1/todo_list", &[header], &json!({}));
    assert!(list(("Authorization", &bearer)).body.contains(TITLE));
    let by_name = address.replace("127.0.0.1", "localhost");
    assert!(sandbox.ok(&["--server", &by_name, "todo", "list"]).contains(TITLE));
    assert!(Sandbox::new().refused(&["--server", &by_name, "whoami"]).contains("UNAUTHORIZED"));
    assert_eq!(Sandbox::new().ok(&["health", &address]), "ready\n");

    let launched = curl("GET", &format!("http://{address}/?secret={secret}"), &["-i"]);
    assert!(launched.contains("location: /\r\n") && !launched.contains(&secret), "{launched}");
    let cookie = launched.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    let page = server.send("GET", "/todos?workspace=shop", &[("Cookie", cookie)], b"");
    assert!(page.body.contains(TITLE));

    drop(server);
    assert!(!file.exists());
    let next = sandbox.serve_at(&address);
    for header in [("Authorization", &*bearer), ("Cookie", cookie)] {
        assert_eq!(next.send("GET", "/todos?workspace=shop", &[header], b"").status, 401);
    }
    assert!(sandbox.ok(&["--server", &by_name, "todo", "list"]).contains(TITLE));
}

#[test]
fn a_launch_secret_that_cannot_be_saved_stops_the_server() {
    let sandbox = Sandbox::new().with("WSL_DISTRO_NAME", "Debian").with("DAYSHIFT_HOME", "data");
    std::fs::create_dir(sandbox.home().join("data")).unwrap();
    std::fs::write(sandbox.home().join("data/auth"), "").unwrap();
    assert!(sandbox.refused(&["serve", "--listen", "0"]).contains("secret cannot be saved"));
}
