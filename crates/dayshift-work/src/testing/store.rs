//! A service with an empty database of either kind.

use std::ops::Deref;

use dayshift_api::{Cancellation, Code, Result};
use dayshift_store::Storage;
use dayshift_testing::{Schema, postgres_setting};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::Fixture;
use crate::call::Call;
use crate::todo::record::Record;
use crate::todo::store;
use crate::transaction::Work;
use crate::{Caller, Settings};

/// Makes each `fn name(store: &Store)` of this module into a test on each database.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {
        mod on_sqlite {
            $(#[test] fn $name() { super::$name(&$crate::testing::store::Store::sqlite()) })+
        }
        mod on_postgres {
            $(#[test] fn $name() { super::$name(&$crate::testing::store::Store::postgres()) })+
        }
    };
}
pub(crate) use on_both_databases;

/// A [`Fixture`] whose data is removed when it drops.
pub(crate) struct Store {
    fixture: Fixture,
    pub(crate) backing: Backing,
}

pub(crate) enum Backing {
    Folder(TempDir),
    Schema(Schema),
}

/// Runs SQL on the test server, on a connection of its own.
pub(crate) fn postgres_admin() -> postgres::Client {
    let url = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL");
    postgres::Client::connect(&url, postgres::NoTls).unwrap()
}

impl Store {
    pub(crate) fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self::at(Storage::in_folder(folder.path().join("data")), Backing::Folder(folder))
    }

    pub(crate) fn postgres() -> Self {
        let schema = Schema::create();
        Self::at(Storage::at_url(&schema.url()), Backing::Schema(schema))
    }

    fn at(storage: Storage, backing: Backing) -> Self {
        Self { fixture: Fixture::with(|settings| settings.storage = Some(storage)), backing }
    }

    /// The schema of a store on PostgreSQL.
    pub(crate) fn schema(&self) -> &str {
        let Backing::Schema(schema) = &self.backing else { panic!("SQLite has no schemas") };
        schema.name()
    }

    /// An empty store of the same kind.
    pub(crate) fn empty_twin(&self) -> Self {
        match self.backing {
            Backing::Folder(_) => Self::sqlite(),
            Backing::Schema(_) => Self::postgres(),
        }
    }

    /// Another service on the same data and clock, with connections of its own.
    pub(crate) fn other_process(&self, change: impl FnOnce(&mut Settings)) -> Fixture {
        Fixture::with(|settings| {
            *settings = self.service.settings.clone();
            change(settings);
        })
    }
}

impl Deref for Store {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.fixture
    }
}

/// Short ways to say what work tests say most.
impl Fixture {
    pub(crate) fn advance(&self, seconds: i64) {
        self.service.settings.clock.advance(SignedDuration::from_secs(seconds));
    }

    /// Runs `change` in a transaction on the default workspace, as an operation would.
    pub(crate) fn write<T>(&self, change: impl FnOnce(&mut Work<'_>) -> Result<T>) -> T {
        let caller = &Caller::local();
        let cancellation = &Cancellation::default();
        let mut call = Call::new(&self.service, caller, cancellation);
        call.write(None, |work, _| change(work)).unwrap()
    }

    /// Runs statements, and commits them.
    pub(crate) fn sql(&self, statements: &str) {
        let tx = self.service.database.write().unwrap();
        tx.batch(statements).and_then(|()| tx.commit()).unwrap();
    }

    /// Stores `count` TODOs at once, each as `shape` leaves it.
    pub(crate) fn fill(&self, count: i64, shape: impl Fn(&Work<'_>, &mut Record)) {
        self.write(|work| {
            let first = work.take_numbers(store::NUMBER, count)?;
            (first..first + count).try_for_each(|number| {
                let mut record = Record::new(work, number, "Task".to_owned());
                shape(work, &mut record);
                store::insert(work, &mut record, &std::collections::BTreeSet::new())
            })?;
            if count >= 500 { work.tx.refresh_statistics() } else { Ok(()) }
        });
    }

    /// Makes a TODO and gives its id. The title is optional.
    #[track_caller]
    pub(crate) fn todo(&self, mut fields: Value) -> String {
        fields.as_object_mut().unwrap().entry("title").or_insert(json!("Task"));
        self.ok("todo_create", fields)["id"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn get(&self, id: &str) -> Value {
        self.ok("todo_get", json!({"id": id}))
    }

    /// Changes a TODO, and gives all that `todo_get` then shows of it.
    #[track_caller]
    pub(crate) fn get_after(&self, name: &str, arguments: Value) -> Value {
        let id = self.ok(name, arguments)["id"].take();
        self.ok("todo_get", json!({"id": id}))
    }

    /// The ids on one page of `todo_list`, with spaces between.
    #[track_caller]
    pub(crate) fn ids(&self, filter: Value) -> String {
        column(&self.ok("todo_list", filter)["items"], "id")
    }

    /// Asserts that a call is refused with `code`, in words that hold `part`.
    #[track_caller]
    pub(crate) fn refuses(&self, name: &str, arguments: Value, code: Code, part: &str) {
        let error = self.err(name, arguments);
        assert!(error.code == code && error.to_string().contains(part), "{error}");
    }
}

/// One text field of each object in a list, with spaces between.
#[track_caller]
pub(crate) fn column(rows: &Value, field: &str) -> String {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}
