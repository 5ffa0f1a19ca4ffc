//! Reaching a server, and what it may answer.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use dayshift_api::Code;
use dayshift_store::{Holder, Storage};
use dayshift_testing::postgres_setting;
use serde_json::json;

use super::{at, refuses_to_create};
use crate::testing::Fixture;
use crate::testing::store::{Store, postgres_admin};

/// The test server's host and port.
pub(super) fn server() -> String {
    let url = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL");
    url.rsplit_once('@').unwrap().1.split('/').next().unwrap().to_owned()
}

/// A replica that reaches `store` at `hosts`. Its URL ends with `more`, after the `options`.
fn replica(store: &Store, hosts: &str, more: &str) -> Fixture {
    let url = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL").replace(&server(), hosts);
    let url = format!("{url}?options=-csearch_path%3D{}{more}", store.schema());
    store.other_process(|settings| settings.storage = Some(Storage::at_url(&url)))
}

#[test]
fn lost_connections_are_replaced() {
    let store = Store::postgres();
    let name = store.schema();
    let end =
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = $1";
    let disconnect = || assert!(postgres_admin().execute(end, &[&name]).unwrap() > 0);
    store.todo(json!({}));
    disconnect();
    assert_eq!(store.todo(json!({})), "T-2");
    let tx = store.service.database.write().unwrap();
    disconnect();
    assert!(tx.commit().unwrap_err().hint.unwrap().contains("may or may not be saved"));
    assert_eq!(store.ids(json!({})), "T-1 T-2");
    let read_only = store.service.database.read().unwrap().unwrap();
    assert_eq!(read_only.batch("DELETE FROM events").unwrap_err().code, Code::Unavailable);
    drop(read_only);

    let mut lock = store.service.database.process_lock("ours".to_owned());
    let holder = || store.service.database.write().unwrap().lock_holder("ours").unwrap();
    lock.hold().unwrap();
    disconnect();
    assert_eq!(holder(), Holder::Unknown);
    lock.hold().unwrap();
    assert_eq!(holder(), Holder::Alive);
}

#[test]
fn another_host_is_refused_unless_it_proves_its_name_or_the_url_says_otherwise() {
    let store = Store::postgres();
    let folder = postgres_setting("DAYSHIFT_TEST_POSTGRES_DIR");
    // With `hostaddr`, the name is never looked up.
    let named = |name: &str, server: &str, more: &str| {
        let hosts = server.replace("127.0.0.1", name);
        replica(&store, &hosts, &format!("&hostaddr=127.0.0.1{more}"))
    };
    let trusted = format!("&sslrootcert={folder}/ca.crt");
    for (fixture, part) in [
        (named("db.test", &server(), ""), "UnknownIssuer"),
        (named("other.test", &server(), &trusted), "not valid for name"),
        (named("db.test", &relay_with_broken_tls(), &trusted), "TLS"),
    ] {
        let told = fixture.err("todo_list", json!({})).to_string();
        assert!(told.contains(part) && told.contains("add sslrootcert=FILE"), "{told}");
    }
    for more in [trusted.as_str(), "&sslmode=require", "&sslmode=disable"] {
        named("db.test", &server(), more).todo(json!({}));
    }
}

#[test]
fn no_error_or_setting_shows_the_password() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("{}/postgres", server());
    let silent = silent.local_addr().unwrap();
    for (url, part) in [
        (format!("postgres://dayshift:hunter2@{server}"), "password authentication failed"),
        (format!("postgres://u:hunter2@{silent}?connect_timeout=1"), "Cannot connect"),
        (format!("mysql://u:hunter2@{server}"), "must start with"),
        (format!("postgres://u:hunter2@{server}?hunter2=1"), "not understood"),
        (format!("postgres://u:hunter2@{server}?sslmode=hunter2"), "sslmode must be"),
        (format!("postgres://u:hunter2@{server}?sslmode=verify-ca"), "needs sslrootcert"),
        (format!("postgres://u:hunter2@{server}?sslcert=hunter2"), "sslcert is not supported"),
        (format!("postgres://u:hunter2@{server}?gssencmode=require"), "gssencmode is not"),
        (format!("postgres://u:hunter2@{server}?port=1,2"), "one for each host"),
        (format!("postgres://u:hunter2@{server}?hostaddr=hunter2"), "not understood"),
        (format!("postgres://u:hunter2@{server}?sslmode=require&hunter2"), "not understood"),
        ("postgres://u:hunter2".to_owned(), "not understood"),
        ("postgres://u:hunter2@/work".to_owned(), "no host"),
    ] {
        let fixture = at(Storage::at_url(&url));
        let told = format!("{} {:?}", fixture.err("todo_list", json!({})), fixture.service);
        assert!(told.contains(part) && !told.contains("hunter2"), "{told}");
    }
}

#[test]
fn each_host_is_tried_with_a_time_limit_of_its_own() {
    let store = Store::postgres();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let silent = silent.local_addr().unwrap();
    let twice = replica(&store, &format!("{silent},{silent}"), "&connect_timeout=1");
    refuses_to_create(&twice, "no answer; no answer");
    let hosts = format!("{},{}", relay_with_broken_tls(), server());
    assert_eq!(replica(&store, &hosts, "&sslmode=require").todo(json!({})), "T-1");
}

/// The address of a relay to the server that offers TLS, and then fails at it.
fn relay_with_broken_tls() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let carry = |mut from: TcpStream, mut to: TcpStream| {
        thread::spawn(move || io::copy(&mut from, &mut to).and(to.shutdown(Shutdown::Both)));
    };
    thread::spawn(move || {
        for mut near in listener.incoming().flatten() {
            let mut start = [0; 8];
            near.read_exact(&mut start).unwrap();
            // Only a request for TLS is this short.
            if start[..4] == [0, 0, 0, 8] {
                near.write_all(b"S").unwrap();
                continue;
            }
            let mut far = TcpStream::connect(server()).unwrap();
            far.write_all(&start).unwrap();
            carry(near.try_clone().unwrap(), far.try_clone().unwrap());
            carry(far, near);
        }
    });
    address
}

#[test]
fn only_prefer_does_without_tls_that_fails() {
    let store = Store::postgres();
    let relay = relay_with_broken_tls();
    refuses_to_create(&replica(&store, &relay, "&sslmode=require"), "TLS");
    assert_eq!(replica(&store, &relay, "").todo(json!({})), "T-1");
}

#[test]
fn a_server_that_takes_no_writes_is_read_and_then_left_for_one_that_does() {
    let store = Store::postgres();
    store.todo(json!({}));
    let standby = replica(&store, &server(), "%20-cdefault_transaction_read_only%3Don");
    assert_eq!(standby.ids(json!({})), "T-1");
    refuses_to_create(&standby, "Name the primary");
    store.sql("SET default_transaction_read_only = on");
    assert_eq!(store.todo(json!({})), "T-2");
}

#[test]
fn each_refusal_is_told_for_what_it_is() {
    let store = Store::postgres();
    for (state, part, may_pass, keeps_connection) in [
        ("57014", "gave up: oh. Nothing was changed", true, true),
        ("40001", "locked", true, true),
        ("40P01", "locked", true, true),
        ("55P03", "locked", true, true),
        ("08006", "was lost", true, false),
        ("25006", "primary", true, false),
        ("26000", "session mode", false, false),
        ("42P05", "session mode", false, false),
        ("22P05", "UTF8", false, true),
        ("55000", "server's log", false, true),
        ("XX000", "server's log", false, true),
        ("XX001", "damaged", false, true),
    ] {
        let tx = store.service.database.write().unwrap();
        let raise = format!("DO $$ BEGIN RAISE 'oh' USING ERRCODE = '{state}'; END $$");
        let error = tx.batch(&raise).unwrap_err();
        assert!(error.code == Code::Unavailable && error.to_string().contains(part), "{error}");
        let outcome = (error.retry_after_ms.is_some(), tx.batch("ROLLBACK").is_ok());
        assert_eq!(outcome, (may_pass, keeps_connection), "{state}");
    }
}

#[test]
fn the_server_ends_a_statement_that_nobody_waits_for() {
    let store = Store::postgres();
    let limit = |fixture: &Fixture| {
        let tx = fixture.service.database.write().unwrap();
        let read = || tx.one::<String>("SELECT current_setting('statement_timeout')", &[]).unwrap();
        [read(), tx.allow_long_work().map(|()| read()).unwrap()]
    };
    assert_eq!(limit(&store), ["15s", "1h"]);
    assert_eq!(limit(&replica(&store, &server(), "%20-cstatement_timeout%3D9s")), ["9s", "1h"]);
}

#[test]
fn a_published_schema_can_be_upgraded() {
    let store = Store::postgres();
    let name = store.schema();
    let publish = format!(
        "CREATE TABLE {name}.dayshift_schema (version BIGINT NOT NULL);
         CREATE PUBLICATION {name} FOR TABLE {name}.dayshift_schema"
    );
    postgres_admin().batch_execute(&publish).unwrap();
    let made = store.call("todo_create", json!({"title": "Task"}));
    postgres_admin().batch_execute(&format!("DROP PUBLICATION {name}")).unwrap();
    made.unwrap();
}

#[test]
fn only_a_large_import_renews_the_statistics() {
    let store = Store::postgres();
    let renewals = || {
        let sql = "SELECT pg_stat_get_analyze_count('todos'::regclass)";
        store.service.database.read().unwrap().unwrap().one::<i64>(sql, &[]).unwrap()
    };
    store.ok("requirement_save", json!({"title": "Long", "body": "word ".repeat(1000)}));
    assert_eq!(renewals(), 0);
    let rows = String::from_iter((0..2001).map(|number| format!("Task {number}\n")));
    let file = format!("Title\n{rows}");
    let how = crate::Import::default();
    crate::Transfer::new(&store.service)
        .import_from(file.as_bytes(), &how, &mut |_, _| {})
        .unwrap();
    dayshift_testing::eventually(|| renewals() == 1);
}
