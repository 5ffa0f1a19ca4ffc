//! Working through a real PgBouncer, whose sessions other clients share.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use dayshift_store::Storage;
use dayshift_testing::{eventually, postgres_setting};
use postgres::{Client, NoTls, SimpleQueryMessage};
use serde_json::json;
use tempfile::TempDir;

use super::{SHORT, refuses_to_create};
use crate::Transfer;
use crate::testing::Fixture;
use crate::testing::store::Store;

/// A PgBouncer whose sessions are in a store's schema. It is stopped when this drops.
struct Pooler {
    child: Child,
    url: String,
    _folder: TempDir,
}

impl Pooler {
    fn start(store: &Store, mode: &str, sessions: u32) -> Self {
        let server = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL").parse::<postgres::Config>();
        let server = server.unwrap();
        let password = String::from_utf8_lossy(server.get_password().unwrap());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let folder = TempDir::new().unwrap();
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
        let settings = folder.path().join("pgbouncer.ini");
        let lines = [
            "[databases]".to_owned(),
            format!(
                "work = host=127.0.0.1 port={} dbname=postgres user=dayshift password={password} \
                 connect_query='SET search_path = {}'",
                server.get_ports()[0],
                store.schema()
            ),
            "[pgbouncer]\nlisten_addr = 127.0.0.1\nunix_socket_dir =\nauth_type = any".to_owned(),
            format!("listen_port = {port}\npool_mode = {mode}\ndefault_pool_size = {sessions}"),
            "ignore_startup_parameters = options\nserver_reset_query =\n".to_owned(),
        ];
        fs::write(&settings, lines.join("\n")).unwrap();
        // Debian keeps it off the path of all but root, as whom it refuses to run.
        let packaged = "/usr/sbin/pgbouncer";
        let mut command =
            Command::new(if Path::new(packaged).exists() { packaged } else { "pgbouncer" });
        if rustix::process::geteuid().is_root() {
            command.arg("--user=nobody");
        }
        let child = command.arg(settings).stderr(Stdio::null()).spawn();
        let child = child.expect("PgBouncer is installed, as `./dev test` sees to");
        let url = format!("postgres://dayshift@127.0.0.1:{port}/work");
        let pooler = Self { child, url, _folder: folder };
        eventually(|| Client::connect(&pooler.url, NoTls).is_ok());
        pooler
    }

    fn replica(&self, store: &Store, options: &str) -> Fixture {
        let storage = Storage::at_url(&format!("{}?{options}", self.url));
        store.other_process(|settings| settings.storage = Some(storage))
    }

    /// All that another client finds on a session.
    fn session(&self) -> Vec<String> {
        let sql = "SELECT name || '=' || setting FROM pg_settings WHERE name <> 'application_name'
                   UNION ALL SELECT statement FROM pg_prepared_statements
                   UNION ALL SELECT statement FROM pg_cursors WHERE name <> ''
                   UNION ALL SELECT locktype FROM pg_locks
                             WHERE pid = pg_backend_pid() AND locktype = 'advisory'";
        let answer = Client::connect(&self.url, NoTls).unwrap().simple_query(sql).unwrap();
        let text = |message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        };
        answer.into_iter().filter_map(text).collect()
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn nothing_of_ours_stays_on_a_pooled_session() {
    let store = Store::postgres();
    let pooler = Pooler::start(&store, "transaction", 1);
    let before = pooler.session();
    let replica = pooler.replica(&store, "");
    for _ in 0..3 {
        let id = replica.todo(json!({}));
        replica.ok("todo_complete", json!({"id": id}));
        assert_eq!(replica.service.database.query_without_tx("SELECT 7", &[]), Ok(Some(7_i64)));
    }
    assert_eq!(Transfer::new(&replica.service).export(&mut Vec::new()), Ok(3));
    let mut left = pooler.session();
    left.retain(|line| !before.contains(line));
    assert_eq!(left, [""; 0]);
}

#[test]
fn a_pooled_transaction_has_our_settings() {
    let store = Store::postgres();
    store.todo(json!({}));
    let pooler = Pooler::start(&store, "transaction", 2);
    let hasty = store.other_process(|settings| {
        settings.storage = Some(Storage::at_url(&pooler.url));
        settings.lock_timeout = SHORT;
    });
    let sql = "SELECT current_setting('enable_seqscan'), current_setting('statement_timeout')";
    let found = hasty.service.database.read().unwrap().unwrap().one(sql, &[]);
    assert_eq!(found, Ok(("off".to_owned(), "15s".to_owned())));
    store.write(|_| {
        refuses_to_create(&hasty, "locked");
        Ok(())
    });
}

#[test]
fn agents_that_share_a_few_sessions_each_get_work_of_their_own() {
    let store = Store::postgres();
    let pooler = Pooler::start(&store, "transaction", 2);
    let work = || {
        let agent = pooler.replica(&store, "");
        for _ in 0..10 {
            agent.todo(json!({}));
            let claim = agent.ok("todo_claim", json!({}));
            agent.ok("todo_complete", json!({"id": claim["todo"]["id"], "lease": claim["lease"]}));
        }
    };
    std::thread::scope(|scope| drop([(); 4].map(|()| scope.spawn(work))));
    assert_eq!(store.ok("todo_list", json!({"status": "done"}))["total"], 40);
    super::a_process_lock_is_held_until_it_is_dropped(&pooler.replica(&store, ""));
}

#[test]
fn process_locks_never_keep_the_last_session() {
    let store = Store::postgres();
    store.todo(json!({}));
    for sessions in [1, 2] {
        let pooler = Pooler::start(&store, "transaction", sessions);
        let replica = pooler.replica(&store, "");
        let database = &replica.service.database;
        let mut locks = ["a", "b"].map(|name| database.process_lock(name.to_owned()));
        for _ in 0..2 {
            assert_eq!(locks.each_mut().map(|lock| lock.hold().is_ok()), [sessions > 1, false]);
            replica.todo(json!({}));
        }
    }
}

#[test]
fn a_pooler_that_cannot_serve_is_refused() {
    let store = Store::postgres();
    let pooler = Pooler::start(&store, "transaction", 1);
    let in_schema = |name: &str| pooler.replica(&store, &format!("options=-csearch_path%3D{name}"));
    refuses_to_create(&in_schema("other"), "ignores the search_path");
    assert_eq!(in_schema(store.schema()).todo(json!({})), "T-1");
    let pooler = Pooler::start(&store, "statement", 1);
    refuses_to_create(&pooler.replica(&store, ""), "statement pooling");
}

#[test]
fn a_session_of_our_own_keeps_its_prepared_statements() {
    let store = Store::postgres();
    let prepared = || {
        let tx = store.service.database.write().unwrap();
        tx.one::<i64>("SELECT COUNT(*) FROM pg_prepared_statements", &[]).unwrap()
    };
    prepared();
    assert!(prepared() > 0);
}
