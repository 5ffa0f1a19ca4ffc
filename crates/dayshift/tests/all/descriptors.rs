//! A server that is short of connections or file descriptors.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use dayshift_testing::eventually;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use serde_json::json;

use crate::support::{HttpServer, Sandbox};

/// Well under the 30 s after which a silent connection is closed anyway.
const PROMPTLY: Duration = Duration::from_secs(15);

fn serve_under(sandbox: &Sandbox, ulimit: &str) -> HttpServer {
    let mut shell = sandbox.program("sh");
    let script = format!("ulimit {ulimit} && exec \"$0\" serve --listen 0");
    HttpServer::start(shell.args(["-c", &script, env!("CARGO_BIN_EXE_dayshift")]))
}

fn connect(server: &HttpServer) -> TcpStream {
    let stream = TcpStream::connect(&server.address).unwrap();
    stream.set_read_timeout(Some(PROMPTLY)).unwrap();
    stream
}

/// The head and the body of the answer, on a connection that stays open.
fn post(stream: &mut TcpStream, operation: &str, body: &str) -> String {
    let head = format!("POST /api/v1/{operation} HTTP/1.1\r\nHost: localhost\r\n");
    let request = format!("{head}Content-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(request.as_bytes()).unwrap();
    let mut answer = Vec::new();
    BufReader::new(stream).read_until(b'}', &mut answer).unwrap();
    String::from_utf8(answer).unwrap()
}

fn create(stream: &mut TcpStream) -> String {
    post(stream, "todo_create", r#"{"title":"Sweep","workspace":"shop"}"#)
}

/// Until there is room, each try must be refused in Dayshift's words.
fn create_once_there_is_room(server: &HttpServer) {
    let deadline = Instant::now() + PROMPTLY;
    loop {
        let answer = create(&mut connect(server));
        if answer.starts_with("HTTP/1.1 200") {
            return;
        }
        assert!(answer.contains("retry-after: 1") && answer.contains("too many"), "{answer}");
        assert!(Instant::now() < deadline, "{answer}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn idle_connections_keep_neither_callers_nor_the_database_out() {
    let sandbox = Sandbox::new();
    let server = serve_under(&sandbox, "-n 64");
    let mut idle = Vec::from_iter((0..100).map(|_| connect(&server)));
    for stream in idle.iter_mut().step_by(2) {
        let _ = stream.write_all(b"GET / HT");
    }
    create_once_there_is_room(&server);
}

#[test]
fn busy_connections_leave_the_database_its_files_and_the_rest_get_503() {
    let sandbox = Sandbox::new();
    let server = serve_under(&sandbox, "-n 64");
    let mut first = connect(&server);
    let body = r#"{"title":"Sweep","workspace":"shop"}"#;
    let head = "POST /api/v1/todo_create HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n";
    let begin = |stream: &mut TcpStream| {
        write!(stream, "{head}Content-Length: {}\r\n\r\n", body.len()).ok();
        status_line(stream)
    };
    assert!(begin(&mut first).contains("100 Continue"));
    let mut others = Vec::new();
    let mut refused = 0;
    while refused < 5 {
        let mut stream = connect(&server);
        refused += usize::from(begin(&mut stream).contains("503"));
        others.push(stream);
    }
    first.write_all(body.as_bytes()).unwrap();
    assert!(status_line(&first).contains("200 OK"));
    drop(others);
    create_once_there_is_room(&server);
    assert!(!server.get("/metrics").body.contains("dayshift_overloads_total 0"));
}

#[test]
fn the_limit_on_connections_is_kept_to_the_last_one() {
    let sandbox = Sandbox::new().with("DAYSHIFT_MAX_CONNECTIONS", "3");
    let server = sandbox.serve();
    let head = "POST /api/v1/echo HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n";
    let mut busy = Vec::from_iter((0..3).map(|_| connect(&server)));
    for stream in &mut busy {
        write!(stream, "{head}Content-Length: 9\r\n\r\n").unwrap();
        assert!(status_line(stream).contains("100 Continue"));
    }
    let refusal = create(&mut connect(&server));
    assert!(refusal.contains("503") && refusal.contains("DAYSHIFT_MAX_CONNECTIONS"), "{refusal}");
    busy.pop();
    create_once_there_is_room(&server);
}

#[test]
fn peers_that_never_read_their_answers_are_cut_off() {
    let sandbox = Sandbox::new().with("DAYSHIFT_MAX_CONNECTIONS", "2").with("RATE_LIMIT", "off");
    let server = sandbox.serve();
    // Its answers fill every buffer between the two.
    let requests = "GET /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(200);
    let mut deaf = connect(&server);
    deaf.write_all(requests.as_bytes()).unwrap();
    let open_files = format!("/proc/{}/fd", server.pid());
    let count = || std::fs::read_dir(&open_files).unwrap().count();
    assert!(status_line(&deaf).contains("200 OK"));
    let while_open = count();
    eventually(|| count() < while_open);
    let mut rest = Vec::new();
    let _ = deaf.read_to_end(&mut rest);
    assert!(String::from_utf8_lossy(&rest).matches("HTTP/1.1 200").count() < 199);
}

fn status_line(stream: &TcpStream) -> String {
    BufReader::new(stream).lines().map(Result::unwrap).find(|line| !line.is_empty()).unwrap()
}

#[test]
fn with_no_descriptor_left_it_says_so_and_recovers() {
    for has_database in [false, true] {
        let sandbox = Sandbox::new();
        if has_database {
            sandbox.ok(&["todo", "create", "First", "--workspace", "shop"]);
        }
        let server = serve_under(&sandbox, "-n 256");
        let mut open = connect(&server);
        assert!(post(&mut open, "echo", r#"{"text":""}"#).contains("200 OK"));
        let pid = server.pid();
        let is_free =
            |number: &u64| std::fs::read_link(format!("/proc/{pid}/fd/{number}")).is_err();
        let limit_to = |current| {
            let limit = Rlimit { current, maximum: Some(256) };
            prlimit(Pid::from_raw(pid as i32), Resource::Nofile, limit).unwrap();
        };
        limit_to((0..256).find(is_free));
        let said = create(&mut open);
        assert!(said.contains("503") && said.contains("too many files are open"), "{said}");
        assert!(said.contains("ulimit -n") && !said.contains("DAYSHIFT_HOME"), "{said}");
        for _ in 0..3 {
            assert!(create(&mut connect(&server)).starts_with("HTTP/1.1 503"));
        }
        limit_to(Some(256));
        create_once_there_is_room(&server);
    }
}

#[test]
fn a_low_soft_limit_is_raised() {
    let sandbox = Sandbox::new();
    let server = serve_under(&sandbox, "-S -n 64");
    let mut streams = Vec::from_iter((0..200).map(|_| connect(&server)));
    assert!(create(streams.last_mut().unwrap()).contains("200 OK"));
    assert_eq!(server.post("/api/v1/time", &[], &json!({})).status, 200);
}
