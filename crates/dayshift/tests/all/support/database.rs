//! The two databases that a sandbox can keep its data in.

use std::sync::atomic::{AtomicU32, Ordering};

use super::Sandbox;

/// Makes each `fn name(sandbox: &Sandbox)` of this module into a test on each database.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {
        mod on_sqlite {
            $(#[test] fn $name() { super::$name(&$crate::support::Sandbox::on_sqlite()) })+
        }
        mod on_postgres {
            $(#[test] fn $name() { super::$name(&$crate::support::Sandbox::on_postgres()) })+
        }
    };
}
pub(crate) use on_both_databases;

/// A schema on the test server, which is removed when this is dropped.
pub(super) struct Schema(String);

fn server() -> String {
    std::env::var("DAYSHIFT_TEST_POSTGRES_URL").expect("run `./dev test`, which starts PostgreSQL")
}

fn administer(sql: &str) -> Result<(), postgres::Error> {
    postgres::Client::connect(&server(), postgres::NoTls)?.batch_execute(sql)
}

impl Sandbox {
    /// A sandbox whose SQLite file is in its home.
    pub fn on_sqlite() -> Self {
        Self::new().with("DAYSHIFT_HOME", "~")
    }

    /// A sandbox with an empty schema of its own on the test server.
    pub fn on_postgres() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let now = jiff::Timestamp::now();
        let name = format!("program_{}_{count}_{}", std::process::id(), now.as_second());
        administer(&format!("CREATE SCHEMA {name}")).unwrap();
        let joint = if server().contains('?') { '&' } else { '?' };
        let url = format!("{}{joint}options=-csearch_path%3D{name}", server());
        Self { schema: Some(Schema(name)), ..Self::new().with("DAYSHIFT_DATABASE_URL", &url) }
    }

    /// Runs SQL in this sandbox's PostgreSQL schema.
    pub fn load(&self, sql: &str) {
        let schema = &self.schema.as_ref().unwrap().0;
        administer(&format!("SET search_path = {schema}; {sql}")).unwrap();
    }

    /// Has SQLite check its file. PostgreSQL's files are out of its clients' reach.
    pub fn check_file(&self) {
        if self.schema.is_none() {
            let file = rusqlite::Connection::open(self.home().join("dayshift.db")).unwrap();
            let sql = "SELECT group_concat(integrity_check), (SELECT COUNT(*) FROM todos) > 0,
                              (SELECT COUNT(*) FROM pragma_foreign_key_check)
                       FROM pragma_integrity_check";
            let found = file.query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)));
            assert_eq!(found.unwrap(), ("ok".to_owned(), true, 0));
        }
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        let _ = administer(&format!("DROP SCHEMA {} CASCADE", self.0));
    }
}
