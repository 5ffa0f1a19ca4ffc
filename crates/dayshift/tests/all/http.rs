//! `dayshift serve`.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::{Reply, Sandbox, request, tool_call};

const TOKEN: &str = "a-token-for-these-tests";
const BEARER: &str = "Bearer a-token-for-these-tests";

fn refusal(reply: &Reply) -> (u16, String) {
    (reply.status, reply.json()["code"].as_str().unwrap().to_owned())
}

fn stateless(mut message: Value) -> Value {
    message["params"]["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    message
}

#[test]
fn the_api_refuses_with_a_fitting_status() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let huge = vec![b' '; 3 << 20];
    for (method, path, body, status, code) in [
        ("POST", "/api/v1/echo", &b""[..], 400, "INVALID_ARGUMENT"),
        ("POST", "/api/v1/echo", b"{", 400, "INVALID_ARGUMENT"),
        ("POST", "/api/v1/echo", &huge, 413, "LIMIT_EXCEEDED"),
        ("POST", "/api/v1/get_current_time?timezone=UTC", b"", 400, "INVALID_ARGUMENT"),
        (
            "POST",
            "/api/v1/get_current_time",
            br#"{"timezone":"Mars/Base"}"#,
            400,
            "INVALID_TIMEZONE",
        ),
        ("POST", "/api/v1/nothing", b"{}", 404, "NOT_FOUND"),
        ("GET", "/api/v1/echo", b"", 405, "INVALID_ARGUMENT"),
        ("GET", "/mcp", b"", 405, "INVALID_ARGUMENT"),
        ("GET", "/nothing", b"", 404, "NOT_FOUND"),
    ] {
        assert_eq!(
            refusal(&server.send(method, path, &[], body)),
            (status, code.to_owned()),
            "{path}"
        );
    }
    let metrics = server.get("/metrics").body;
    for line in [
        r#"dayshift_calls_total{operation="get_current_time",code="INVALID_TIMEZONE"} 1"#,
        r#"dayshift_calls_total{operation="unknown",code="NOT_FOUND"} 1"#,
        r#"dayshift_http_responses_total{status="405"} 2"#,
    ] {
        assert!(metrics.contains(line), "{metrics}");
    }
}

#[test]
fn the_api_and_mcp_share_one_rate_limit() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "1");
    let server = sandbox.serve();
    assert_eq!(
        server.post("/mcp", &[], &tool_call(1, "echo", json!({"text": ""}))).json()["result"]["isError"],
        false
    );
    let reply = server.post("/api/v1/echo", &[], &json!({"text": ""}));
    assert_eq!(refusal(&reply), (429, "RATE_LIMIT_EXCEEDED".to_owned()));
    assert!(
        (1..=60).contains(&reply.headers["retry-after"].to_str().unwrap().parse::<u32>().unwrap())
    );
}

#[test]
fn a_spoken_turn_and_an_unknown_operation_each_count_once() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "2").with("RATE_LIMIT_WINDOW", "3600000");
    let server = sandbox.serve();
    let turn = json!({"text": "what's next", "workspace": "w"});
    let statuses = ["voice_turn", "nothing", "voice_turn", "nothing"]
        .map(|name| server.post(&format!("/api/v1/{name}"), &[], &turn).status);
    assert_eq!(statuses, [200, 404, 429, 429]);
    let metrics = server.get("/metrics").body;
    assert!(metrics.contains(r#"{operation="voice_turn",code="RATE_LIMIT_EXCEEDED"} 1"#));
}

#[test]
fn imports_and_exports_share_a_rate_limit_of_their_own() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "2").with("RATE_LIMIT_WINDOW", "3600000");
    let server = sandbox.serve();
    let statuses = ["import", "export", "import", "export"].map(|way| {
        server.send("POST", &format!("/transfer/{way}?workspace=w"), &[], b"Title\nSweep\n").status
    });
    assert_eq!(statuses, [200, 200, 429, 429]);
    assert_eq!(server.post("/api/v1/time", &[], &json!({})).status, 200);
}

#[test]
fn no_header_multiplies_the_rate_limit() {
    let sandbox = Sandbox::new()
        .with("DAYSHIFT_TOKEN", TOKEN)
        .with("DAYSHIFT_BEHIND_PROXY", "on")
        .with("RATE_LIMIT", "5")
        .with("RATE_LIMIT_WINDOW", "3600000");
    let server = sandbox.serve();
    let taken = |method: &str, path: &str, tries: u8| {
        let statuses = (0..tries).map(|number| {
            let from = format!("192.0.2.{number}");
            let mut headers = vec![("Authorization", BEARER), ("X-Forwarded-For", &from)];
            headers.extend((number % 2 == 0).then_some(("Dayshift-Interactive", "1")));
            server.send(method, path, &headers, b"").status
        });
        statuses.filter(|status| *status == 200).count()
    };
    assert_eq!(taken("POST", "/api/v1/todo_list", 20), 5);
    // Screens and pages have one allowance between them, and it does nothing but read work.
    assert_eq!(taken("GET", "/todos?workspace=w", 10), 10);
    assert_eq!(taken("POST", "/view/todo_claim", 1) + taken("POST", "/view/time", 1), 0);
    assert_eq!(taken("POST", "/view/todo_list", 60), 40);
}

#[test]
fn guessing_never_keeps_a_valid_credential_out() {
    for (behind_proxy, for_another) in [("on", 401), ("off", 429)] {
        let sandbox = Sandbox::new()
            .with("DAYSHIFT_TOKEN", TOKEN)
            .with("DAYSHIFT_WORKSPACE", "shop")
            .with("DAYSHIFT_BEHIND_PROXY", behind_proxy)
            .with("RATE_LIMIT_WINDOW", "3600000");
        let server = sandbox.serve();
        let send = |token: &str, from: &str| {
            let headers =
                [("Authorization", &*format!("Bearer {token}")), ("X-Forwarded-For", from)];
            server.post("/api/v1/time", &headers, &json!({})).status
        };
        let form = |token: &str| {
            let mut stream = TcpStream::connect(&server.address).unwrap();
            let body = format!("token={token}");
            let head =
                "POST /auth/token HTTP/1.0\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.1:7";
            write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
            std::io::read_to_string(stream).unwrap()[9..12].parse::<u16>().unwrap()
        };
        for guess in 0..50 {
            let from = format!("198.51.100.{guess}, 192.0.2.1");
            assert_eq!(send(&format!("dsk_{guess:064}"), &from), 401);
            assert_eq!(form(&format!("b{guess}")), 401);
        }
        assert_eq!([send("c", "192.0.2.1"), form("d")], [429; 2]);
        assert_eq!(send("c", "192.0.2.2"), for_another);

        let made = ["one", "two"].map(|name| sandbox.json(&["token", "create", name]));
        let [one, two] = made.each_ref().map(|token| token["secret"].as_str().unwrap());
        assert_eq!([send(TOKEN, "192.0.2.1"), send(one, "192.0.2.1")], [200; 2]);
        assert_eq!([form(TOKEN), form(two)], [303; 2]);

        // Someone whose session has ended is still led to sign in.
        let port = server.address.rsplit(':').next().unwrap();
        let cookie = format!("dayshift-{port}-session=dss_{:064}", 0);
        let ended =
            [("Cookie", &*cookie), ("Accept", "text/html"), ("X-Forwarded-For", "192.0.2.1")];
        assert!(server.send("GET", "/todos", &ended, b"").body.contains("Sign in to Dayshift"));
    }
}

#[test]
fn a_flood_of_bad_tokens_queues_for_the_database_two_at_a_time() {
    let sandbox = Sandbox::new()
        .with("DAYSHIFT_TOKEN", TOKEN)
        .with("DAYSHIFT_WORKSPACE", "shop")
        .with("DAYSHIFT_MAX_CALLS", "16");
    let made = sandbox.json(&["token", "create", "new"]);
    let server = sandbox.serve();
    let begin = |token: &str| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        let head = format!("Host: localhost\r\nAuthorization: Bearer {token}");
        write!(stream, "POST /api/v1/todo_list HTTP/1.0\r\n{head}\r\n\r\n").unwrap();
        stream
    };
    let status = |stream: TcpStream| std::io::read_to_string(stream).unwrap()[9..12].to_owned();
    // Stopped, it finds them all waiting at once.
    server.signal("STOP");
    let flood = Vec::from_iter((0..100).map(|guess| begin(&format!("dsk_{guess:064}"))));
    let valid = begin(made["secret"].as_str().unwrap());
    server.signal("CONT");
    assert_eq!(status(valid), "200");
    assert!(flood.into_iter().map(status).all(|status| status == "401"));
}

#[test]
fn a_short_token_works_and_is_slow_to_guess() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TOKEN", "fifteen-letters");
    let server = sandbox.serve();
    let send = |token: &str| {
        let headers = [("Authorization", &*format!("Bearer {token}"))];
        server.post("/api/v1/time", &headers, &json!({})).status
    };
    let started = std::time::Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..10 {
            scope.spawn(|| assert_eq!(send("wrong"), 401));
            scope.spawn(|| server.send("POST", "/auth/token", &[], b"token=wrong"));
        }
    });
    assert_eq!(send("fifteen-letters"), 200);
    // A busy machine only makes it longer.
    assert!(started.elapsed().as_millis() >= 20 * 50);
}

#[test]
fn mcp_checks_headers_against_the_body() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let echo = tool_call(1, "echo", json!({"text": "a"}));
    let list = request(1, "tools/list", json!({}));
    let hello = request(1, "initialize", json!({"protocolVersion": "2025-06-18"}));
    let new = "2026-07-28";
    let call = "tools/call";
    let nothing = request(1, "nothing", json!({}));
    for (message, version, method, name, status, code) in [
        (hello, "2099-01-01", "", "", 200, None),
        (echo.clone(), "", "", "", 200, None),
        (echo.clone(), "2025-11-25", "", "", 200, None),
        (echo.clone(), "2099-01-01", "", "", 400, Some(-32022)),
        (echo.clone(), new, call, "echo", 400, Some(-32602)),
        (nothing.clone(), "2025-11-25", "", "", 200, Some(-32601)),
        (stateless(nothing), new, "nothing", "", 404, Some(-32601)),
        (stateless(list), new, "tools/list", "", 200, None),
        (stateless(echo.clone()), new, call, "echo", 200, None),
        (stateless(echo.clone()), new, call, "=?base64?ZWNobw==?=", 200, None),
        (stateless(echo.clone()), "", call, "echo", 400, Some(-32020)),
        (stateless(echo.clone()), new, "tools/list", "echo", 400, Some(-32020)),
        (stateless(echo.clone()), new, call, "time", 400, Some(-32020)),
        (json!([echo]), "", "", "", 200, None),
        (json!([echo]), "2025-06-18", "", "", 400, Some(-32600)),
        (json!([echo]), "2099-01-01", "", "", 400, Some(-32022)),
        (json!({"jsonrpc": "2.0", "method": "note"}), "2099-01-01", "", "", 400, Some(-32022)),
        (json!("text"), "", "", "", 400, Some(-32600)),
    ] {
        let mut headers =
            vec![("MCP-Protocol-Version", version), ("Mcp-Method", method), ("Mcp-Name", name)];
        headers.retain(|(_, value)| !value.is_empty());
        let reply = server.post("/mcp", &headers, &message);
        assert_eq!(
            (reply.status, reply.json()["error"]["code"].as_i64()),
            (status, code),
            "{message} {headers:?}"
        );
    }
    let twice = [
        ("MCP-Protocol-Version", new),
        ("Mcp-Method", call),
        ("Mcp-Name", "echo"),
        ("Mcp-Name", "time"),
    ];
    assert_eq!(server.post("/mcp", &twice, &stateless(echo)).json()["error"]["code"], -32020);
}

#[test]
fn mcp_accepts_notifications_and_refuses_what_it_cannot_read() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let noted =
        server.post("/mcp", &[], &json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    assert_eq!((noted.status, &*noted.body), (202, ""));
    assert_eq!(server.send("POST", "/mcp", &[], b"{").json()["error"]["code"], -32700);
    let huge =
        server.post("/mcp", &[], &tool_call(9, "echo", json!({"text": "x".repeat(3 << 20)})));
    assert_eq!((huge.status, &huge.json()["id"]), (413, &json!(9)));
}

#[test]
fn a_foreign_host_or_origin_is_forbidden_on_every_path() {
    let sandbox = Sandbox::new().with("DAYSHIFT_ALLOWED_HOSTS", "a.example, b.example");
    let server = sandbox.serve();
    for path in ["/mcp", "/api/v1/echo", "/healthz", "/nothing"] {
        for header in [("Host", "other.example"), ("Origin", "http://other.example")] {
            assert_eq!(
                refusal(&server.post(path, &[header], &json!({}))),
                (403, "FORBIDDEN".to_owned())
            );
        }
    }
    assert_eq!(server.send("GET", "/healthz", &[("Host", "b.example")], b"").status, 200);
}

#[test]
fn with_a_token_only_the_probes_are_open() {
    let sandbox = Sandbox::new().with("DAYSHIFT_TOKEN", TOKEN);
    let server = sandbox.serve();
    let ping = request(1, "ping", json!({})).to_string();
    for (method, path, body) in [
        ("POST", "/mcp", &*ping),
        ("POST", "/api/v1/get_server_info", ""),
        ("GET", "/metrics", ""),
        ("GET", "/openapi.json", ""),
    ] {
        let with = |token| server.send(method, path, &[("Authorization", token)], body.as_bytes());
        assert_eq!(with(BEARER).status, 200);
        assert!(
            with("Bearer wrong").headers["www-authenticate"]
                .to_str()
                .unwrap()
                .starts_with("Bearer")
        );
        assert_eq!(server.send(method, path, &[], body.as_bytes()).status, 401);
    }
    assert_eq!((server.get("/healthz").status, server.get("/readyz").status), (200, 200));
    let twice = [("Authorization", BEARER), ("Authorization", "Bearer other")];
    assert_eq!(server.send("GET", "/metrics", &twice, b"").status, 400);
    assert_eq!(server.send("GET", "/metrics", &[twice[0]; 2], b"").status, 400);
}

#[test]
fn it_says_why_it_cannot_listen() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    for (address, cause) in
        [("0.0.0.0:0", "DAYSHIFT_TOKEN"), (&*port, "in use"), ("no port", "host and port")]
    {
        let said =
            Sandbox::new().with("DAYSHIFT_TOKEN", " ").refused(&["serve", "--listen", address]);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn the_health_command_follows_the_server() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve();
    assert_eq!(sandbox.ok(&["health", &format!("http://{}/", server.address)]), "ready\n");
    let everywhere =
        Sandbox::new().with("DAYSHIFT_LISTEN", &server.address.replace("127.0.0.1", "0.0.0.0"));
    assert_eq!(everywhere.json(&["health"]), json!({"status": "ok"}));
    server.signal("INT");
    assert!(server.wait().success());
    assert!(sandbox.refused(&["health", &server.address]).contains("No server is ready"));
}

#[test]
fn a_damaged_database_makes_it_unready_while_time_tools_work() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", ".");
    std::fs::write(sandbox.home().join("dayshift.db"), "not a database".repeat(100)).unwrap();
    let server = sandbox.serve();
    assert_eq!(refusal(&server.get("/readyz")), (503, "UNAVAILABLE".to_owned()));
    assert!(sandbox.refused(&["health", &server.address]).contains("503"));
    assert_eq!(
        (server.get("/healthz").status, server.post("/api/v1/time", &[], &json!({})).status),
        (200, 200)
    );
}

fn begin_echo(address: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = "POST /api/v1/echo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 12\r\nExpect: 100-continue\r\n\r\n";
    stream.write_all(head.as_bytes()).unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    stream
}

#[test]
fn a_request_in_flight_is_answered_before_it_stops() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.serve();
    let mut stream = begin_echo(&server.address);
    server.signal("TERM");
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    stream.write_all(br#"{"text":"a"}"#).unwrap();
    assert!(std::io::read_to_string(stream).unwrap().ends_with(r#"{"text":"a"}"#));
    assert!(server.wait().success());
}

#[test]
fn a_body_that_breaks_off_is_not_run() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    let stream = begin_echo(&server.address);
    stream.shutdown(Shutdown::Write).unwrap();
    assert!(!std::io::read_to_string(stream).unwrap().contains("200 OK"));
    assert!(!server.get("/metrics").body.contains("echo"));
}

#[test]
fn openapi_describes_every_operation() {
    let sandbox = Sandbox::new();
    let document = sandbox.serve().get("/openapi.json").json();
    assert_eq!(document["paths"].as_object().unwrap().len(), dayshift_api::OPERATIONS.len());
    let echo = &document["paths"]["/api/v1/echo"]["post"];
    assert_eq!(
        echo["requestBody"]["content"]["application/json"]["schema"]["required"],
        json!(["text"])
    );
}
