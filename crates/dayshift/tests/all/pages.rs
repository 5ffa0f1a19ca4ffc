//! The pages over HTTP: as `dayshift serve` has them, and as a window of its own does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use dayshift_server::http::LoopbackPages;
use dayshift_work::{Caller, LocalClient, Service, Settings, Storage};
use serde_json::json;

use crate::support::Sandbox;

const OURS: &[(&str, &str)] = &[("sec-fetch-site", "same-origin")];

fn open(address: &str, request: &str, headers: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let host =
        if headers.starts_with("host") { String::new() } else { format!("host: {address}\r\n") };
    write!(stream, "{request} HTTP/1.1\r\n{host}{headers}connection: close\r\n\r\n").unwrap();
    stream
}

fn whole(mut stream: impl Read) -> String {
    let mut reply = String::new();
    let _ = stream.read_to_string(&mut reply);
    reply
}

fn until(stream: &mut impl BufRead, line: &str) {
    assert!(stream.lines().any(|it| it.unwrap() == line), "the stream ended before {line}");
}

#[test]
fn looking_is_counted_apart_and_a_form_is_one_call() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "3").with("RATE_LIMIT_WINDOW", "3600000");
    let server = sandbox.serve();
    let send = |form: &str| server.send("POST", "/todos?workspace=w", OURS, form.as_bytes());
    assert!(send("do=create&title=One").body.contains("row-T-1"));
    for page in ["overview", "todos", "triage", "requirements", "time", "settings"] {
        assert_eq!(server.get(&format!("/{page}?workspace=w")).status, 200);
    }
    assert_eq!(send("do=complete&item=T-1").status, 200);
    assert_eq!(server.post("/api/v1/echo", &[], &json!({"text": "a"})).status, 200);
    let refused = send("do=create&title=Kept");
    assert!(refused.status == 429 && refused.body.contains("value=\"Kept\""));
    let looks = std::iter::repeat_with(|| server.get("/todos?workspace=w")).take(30);
    let (shown, refused): (Vec<_>, Vec<_>) = looks.partition(|page| page.status == 200);
    assert_eq!((shown.len(), refused[0].status), (20, 429));
    assert!(refused[0].headers.contains_key("retry-after"));
    assert_eq!(send("do=create&title=Late").status, 429);
}

#[test]
fn a_server_with_no_token_still_refuses_a_forged_or_endless_form() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    for headers in
        [&[][..], &[("sec-fetch-site", "cross-site")], &[("origin", "http://127.0.0.1:1")]]
    {
        assert_eq!(
            server.send("POST", "/todos?workspace=w", headers, b"do=create&title=A").status,
            403
        );
    }
    assert_eq!(server.send("POST", "/todos", OURS, &vec![b'a'; 20 << 20]).status, 413);
    assert!(server.get("/todos?workspace=w").body.contains("no TODOs yet"));
    let lost = server.send("GET", "/nowhere", &[("accept", "text/html")], b"");
    assert!(lost.status == 404 && lost.body.contains("no page at this address"));
}

#[test]
fn a_stream_ends_when_the_server_stops() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve();
    let mut stream = BufReader::new(open(&server.address, "GET /live?workspace=w", ""));
    until(&mut stream, "event: changed");
    server.signal("TERM");
    assert!(whole(stream).ends_with("0\r\n\r\n"), "it was cut off");
    assert!(server.wait().success());
}

#[test]
fn a_window_gets_in_by_its_secret_alone() {
    let folder = tempfile::tempdir().unwrap();
    let settings =
        Settings { storage: Some(Storage::in_folder(folder.path())), ..Settings::default() };
    let client = LocalClient::new(Arc::new(Service::new(settings)), Caller::local());
    let pages = LoopbackPages::start(Arc::new(client), "shop").unwrap();
    let address = pages.origin().trim_start_matches("http://").to_owned();
    let ask = |request: &str, headers: &str| whole(open(&address, request, headers));
    assert!(!format!("{pages:?}").contains(pages.secret()));

    let bearer = format!("authorization: Bearer {}\r\n", pages.secret());
    let launched = ask("GET /launch?next=%2Ftriage", &bearer);
    assert!(launched.contains("location: /triage\r\n") && launched.contains("HttpOnly"));
    let cookie = launched.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    let name = cookie.split('=').next().unwrap();
    let cookie = format!("cookie: other=1; {cookie}\r\n");
    for (request, headers, expected) in [
        ("GET /launch?next=//elsewhere", &*bearer, "location: /\r\n"),
        ("GET /", &cookie, "location: /overview?workspace=shop"),
        ("GET /todos?workspace=shop", &cookie, ">Ctrl+W<"),
        ("GET /assets/app.css", "", "200 OK"),
        ("GET /api/v1/todo_list", &cookie, "404 Not Found"),
        ("POST /todos?workspace=shop", &cookie, "403 Forbidden"),
        ("GET /launch", "", "403 Forbidden"),
        ("GET /launch", "authorization: Bearer wrong\r\n", "403 Forbidden"),
        ("GET /launch", &format!("host: other.example\r\n{bearer}"), "403 Forbidden"),
        ("GET /todos", &bearer, "403 Forbidden"),
        ("GET /live", &format!("cookie: {name}=wrong\r\n"), "403 Forbidden"),
        ("GET /todos", &format!("host: other.example\r\n{cookie}"), "403 Forbidden"),
    ] {
        assert!(ask(request, headers).contains(expected), "{request} {headers}");
    }

    // Streams are bounded, and one whose peer has left gives its place back.
    let follow = || {
        let mut stream = BufReader::new(open(&address, "GET /live?workspace=shop", &cookie));
        let mut status = String::new();
        stream.read_line(&mut status).unwrap();
        status.contains("200").then_some(stream)
    };
    let mut streams = Vec::from_iter(std::iter::from_fn(follow).take(100));
    assert_eq!(streams.len(), 32);
    streams.clear();
    let mut stream = std::iter::repeat_with(follow).take(10_000).flatten().next().unwrap();
    until(&mut stream, "event: live");
    pages.stop();
    whole(stream);
    assert!(TcpStream::connect(&address).is_err());
}
