//! The two databases that a sandbox can keep its data in.

use dayshift_testing::Schema;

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

impl Sandbox {
    /// A sandbox whose SQLite file is in its home.
    pub fn on_sqlite() -> Self {
        Self::new().with("DAYSHIFT_HOME", "~")
    }

    /// A sandbox with an empty schema of its own on the test server.
    pub fn on_postgres() -> Self {
        let schema = Schema::create();
        let sandbox = Self::new().with("DAYSHIFT_DATABASE_URL", &schema.url());
        Self { schema: Some(schema), ..sandbox }
    }

    /// A session in this sandbox's PostgreSQL schema.
    pub fn connect(&self) -> postgres::Client {
        self.schema.as_ref().unwrap().connect()
    }

    /// Runs SQL in this sandbox's PostgreSQL schema.
    pub fn load(&self, sql: &str) {
        self.connect().batch_execute(sql).unwrap();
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
