//! One set of rules, held against the limiter in memory and against a real Redis.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use ::redis::Commands;
use dayshift_testing::{eventually, postgres_setting};
use tempfile::TempDir;
use tracing::level_filters::LevelFilter;

use super::*;
use crate::log::{Format, Log};

const PATIENT: Duration = Duration::from_secs(60);

/// What every test has logged.
static LOGGED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

static LOG: LazyLock<Log> = LazyLock::new(|| {
    let log = Log::new(LevelFilter::WARN, Format::Text, ToLogged);
    log.install();
    log
});

struct ToLogged;

impl Write for ToLogged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&LOGGED).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The lines about a replica's Redis.
fn logged(replica: &RateLimiter) -> Vec<String> {
    LOG.flush();
    let name = format!("{} ", replica.redis().unwrap());
    let text = String::from_utf8(lock(&LOGGED).clone()).unwrap();
    text.lines().filter(|line| line.contains(&name)).map(str::to_owned).collect()
}

/// A Redis of the test's own, which it may stop or freeze.
struct Server {
    folder: TempDir,
    child: Child,
}

impl Server {
    fn start(options: &[&str]) -> Self {
        LazyLock::force(&LOG);
        let folder = TempDir::new().unwrap();
        let child = Self::spawn(&folder, options);
        let server = Self { folder, child };
        server.admin();
        server
    }

    fn spawn(folder: &TempDir, options: &[&str]) -> Child {
        let mut command = Command::new("redis-server");
        command.args(["--port", "0", "--save", "", "--unixsocket", "socket", "--dir", "."]);
        command.args(options).current_dir(folder).stdout(Stdio::null());
        command.spawn().expect("redis-server must be installed: `./dev test` does that")
    }

    fn url(&self) -> String {
        format!("unix://{}", self.folder.path().join("socket").display())
    }

    fn admin(&self) -> ::redis::Connection {
        let client = ::redis::Client::open(self.url()).unwrap();
        eventually(|| client.get_connection().is_ok());
        client.get_connection().unwrap()
    }

    fn command(&self, words: &str) {
        let words = words.split(' ').collect::<Vec<_>>();
        ::redis::cmd(words[0]).arg(&words[1..]).exec(&mut self.admin()).unwrap();
    }

    fn stop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

fn per_minute(calls: u64) -> RateLimit {
    RateLimit { calls: calls.try_into().unwrap(), ..RateLimit::default() }
}

/// A replica that takes `calls` a minute.
fn replica_at(url: &str, calls: u64, timeout: Duration) -> RateLimiter {
    let redis = Redis::new(url, redis::WINDOW, timeout).unwrap();
    RateLimiter::new(Some(per_minute(calls)), Some(redis))
}

fn admitted(replica: &RateLimiter, tries: usize) -> usize {
    (0..tries).filter(|_| replica.count("local", Usage::AgentCall).is_ok()).count()
}

fn is_degraded(replica: &RateLimiter) -> bool {
    replica.redis().unwrap().is_away()
}

/// Gives `test` each kind of limiter, as a function from a client and a time in milliseconds to
/// how long that client is told to wait.
fn on_both(calls: u64, test: impl Fn(&mut dyn FnMut(&str, u64) -> Option<u128>)) {
    let limit = per_minute(calls);
    let mut limiter = SlidingWindow::new(limit.window);
    test(&mut |client, at| {
        Some(limiter.admit(client, limit.calls, Duration::from_millis(at)).err()?.as_millis())
    });

    test(&mut with_own_clock(&Server::start(&[]), limit));
}

fn with_own_clock(server: &Server, limit: RateLimit) -> impl FnMut(&str, u64) -> Option<u128> {
    let script = redis::WINDOW.replace("redis.call('TIME')", "redis.call('MGET', 's', 'us')");
    let redis = Redis::new(&server.url(), &script, PATIENT).unwrap();
    let mut admin = server.admin();
    move |client, at| {
        let () = admin.mset(&[("s", 1_800_000_000 + at / 1000), ("us", at % 1000 * 1000)]).unwrap();
        Some(redis.admit(client, limit).unwrap().err()?.as_millis())
    }
}

#[test]
fn the_window_slides_and_each_client_has_its_own() {
    on_both(2, |wait_ms| {
        for (client, at_ms, expected) in [
            ("a", 0, None),
            ("a", 20_000, None),
            ("a", 30_000, Some(30_000)),
            ("b", 30_000, None),
            ("a", 59_999, Some(1)),
            ("a", 60_000, None),
            ("a", 60_001, Some(19_999)),
            // Calls close together expire with the last of them.
            ("a", 200_000, None),
            ("a", 200_599, None),
            ("a", 260_000, Some(599)),
        ] {
            assert_eq!(wait_ms(client, at_ms), expected, "{client} at {at_ms}");
        }
    });
}

#[test]
fn no_minute_holds_more_than_the_limit() {
    on_both(100, |wait_ms| {
        let admitted: Vec<u64> =
            (0..180_000).step_by(210).filter(|at| wait_ms("a", *at).is_none()).collect();
        assert_eq!(admitted.len(), 300);
        assert!(admitted.windows(101).all(|calls| calls[100] - calls[0] >= 60_000));
    });
}

#[test]
fn replicas_share_one_limit_under_a_key_that_expires_and_names_nobody() {
    let server = Server::start(&[]);
    let [first, second] = [(); 2].map(|()| replica_at(&server.url(), 5, PATIENT));
    assert_eq!(admitted(&first, 3), 3);
    server.command("CLIENT KILL TYPE normal");
    assert_eq!((admitted(&second, 3), admitted(&first, 1)), (2, 0));
    assert_eq!((first.redis().unwrap().fallbacks(), logged(&first).len()), (0, 0));
    let keys: Vec<String> = server.admin().keys("*").unwrap();
    assert!(keys.len() == 1 && !keys[0].contains("local"), "{keys:?}");
    assert!((1..=60_000).contains(&server.admin().pttl::<_, i64>(&keys[0]).unwrap()));
}

#[test]
fn without_redis_a_replica_counts_on_alone_and_says_so_once() {
    let mut server = Server::start(&[]);
    let replica = replica_at(&server.url(), 5, PATIENT);
    assert_eq!(admitted(&replica, 2), 2);
    server.stop();
    assert_eq!((admitted(&replica, 9), is_degraded(&replica)), (3, true));
    assert_eq!(replica.redis().unwrap().fallbacks(), 9);
    server.child = Server::spawn(&server.folder, &[]);
    eventually(|| !is_degraded(&replica));
    let reports = logged(&replica);
    assert!(matches!(&*reports, [a, b] if a.contains("is away") && b.contains("is back")));

    server.command("CONFIG SET maxmemory 1");
    assert_eq!((admitted(&replica, 1), is_degraded(&replica)), (0, true));
}

#[test]
fn a_user_with_the_fewest_rights_outlasts_a_flushed_script_and_a_failover() {
    let server = Server::start(&[]);
    server.command(
        "ACL SETUSER dayshift on >secret ~dayshift:rate:* \
         +evalsha +script|load +time +lindex +lpop +lset +rpush +pexpire +del",
    );
    let url = format!("{}?user=dayshift&pass=secret", server.url());
    let replica = replica_at(&url, 1000, PATIENT);
    assert_eq!(admitted(&replica, 2), 2);
    server.command("SCRIPT FLUSH");
    assert_eq!((admitted(&replica, 2), is_degraded(&replica)), (2, false));
    let primary = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.command(&format!("REPLICAOF 127.0.0.1 {}", primary.local_addr().unwrap().port()));
    assert_eq!((admitted(&replica, 1), is_degraded(&replica)), (1, true));
    server.command("REPLICAOF NO ONE");
    eventually(|| !is_degraded(&replica));
}

#[test]
fn a_clock_that_was_set_back_shuts_nobody_out() {
    let server = Server::start(&[]);
    let mut wait_ms = with_own_clock(&server, per_minute(1));
    for (at_ms, expected) in
        [(500_000, None), (450_000, Some(60_000)), (0, None), (1, Some(59_999))]
    {
        assert_eq!(wait_ms("a", at_ms), expected, "{at_ms}");
    }
}

#[test]
fn a_frozen_redis_is_waited_for_only_by_the_calls_under_way() {
    let server = Server::start(&[]);
    let replica = replica_at(&server.url(), 1000, Duration::from_millis(200));
    eventually(|| admitted(&replica, 1) == 1 && !is_degraded(&replica));
    server.signal("STOP");
    std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| assert_eq!(admitted(&replica, 50), 50));
        }
    });
    assert!(is_degraded(&replica) && logged(&replica).last().unwrap().contains("no answer"));
    server.signal("CONT");
    eventually(|| !is_degraded(&replica));
    let stats: String = ::redis::cmd("INFO").arg("stats").query(&mut server.admin()).unwrap();
    let tries = stats.lines().find_map(|line| line.strip_prefix("total_connections_received:"));
    assert!(tries.unwrap().parse::<u32>().unwrap() < 100, "{tries:?}");
}

#[test]
fn no_message_shows_the_password_and_tls_checks_the_certificate() {
    let certificates = postgres_setting("DAYSHIFT_TEST_POSTGRES_DIR");
    let [certificate, key] = ["crt", "key"].map(|kind| format!("{certificates}/server.{kind}"));
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let tls = ["--tls-cert-file", &certificate, "--tls-key-file", &key, "--tls-auth-clients", "no"];
    let listen = ["--bind", "127.0.0.1", "--tls-port", &port.to_string()];
    let server = Server::start(&[&tls[..], &listen].concat());
    server.command("CONFIG SET requirepass other");
    for (url, part) in [
        (format!("{}?pass=hunter2", server.url()), "WRONGPASS"),
        (format!("rediss://:hunter2@127.0.0.1:{port}"), "UnknownIssuer"),
        (format!("rediss://:hunter2@127.0.0.1:{port}/#insecure"), "insecure"),
    ] {
        let replica = replica_at(&url, 5, PATIENT);
        assert_eq!(admitted(&replica, 1), 1);
        let told = format!("{:?} {:?}", logged(&replica).last(), replica);
        assert!(told.contains(part) && !told.contains("hunter2"), "{told}");
    }
    let told = Redis::at_url("http://:hunter2@host").unwrap_err().to_string();
    assert!(told.contains("redis://") && !told.contains("hunter2"), "{told}");
}
