//! An empty schema on the PostgreSQL test server.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::UNIX_EPOCH;

use crate::services::postgres_setting;

/// A schema that is removed when this is dropped.
#[derive(Debug)]
pub struct Schema {
    name: String,
}

impl Schema {
    /// Makes one whose name no other test has.
    pub fn create() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let seconds = UNIX_EPOCH.elapsed().unwrap().as_secs();
        let name = format!("schema_{seconds}_{}_{count}", std::process::id());
        administer(&format!("CREATE SCHEMA {name}")).unwrap();
        Self { name }
    }

    /// Its name, which is also the `application_name` of its connections.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The URL of a store in it.
    pub fn url(&self) -> String {
        let server = server();
        let joint = if server.contains('?') { '&' } else { '?' };
        let name = &self.name;
        format!("{server}{joint}application_name={name}&options=-csearch_path%3D{name}")
    }

    /// A new connection to it.
    pub fn connect(&self) -> postgres::Client {
        postgres::Client::connect(&self.url(), postgres::NoTls).unwrap()
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        let _ = administer(&format!("DROP SCHEMA {} CASCADE", self.name));
    }
}

fn server() -> String {
    postgres_setting("DAYSHIFT_TEST_POSTGRES_URL")
}

fn administer(sql: &str) -> Result<(), postgres::Error> {
    postgres::Client::connect(&server(), postgres::NoTls)?.batch_execute(sql)
}
