//! A service with a stopped clock and a throwaway store.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use dayshift_api::{Cancellation, Client, Code, Invocation, Output, Result};
use dayshift_work::{Caller, Clock, Service, Settings, Storage, TimeSettings};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::time::now;

/// Making a store takes far longer than most inputs do, so this many share one.
const INPUTS_PER_STORE: usize = 200;

pub(super) struct Store {
    pub(super) service: Arc<Service>,
    folder: TempDir,
}

impl Store {
    /// An empty one, whose calendar `own` is in [`Self::calendar_file`].
    pub(super) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let settings = Settings {
            clock: Clock::stopped_at(now("").timestamp()),
            storage: Some(Storage::in_folder(folder.path())),
            time: TimeSettings {
                calendars: vec![("own".to_owned(), folder.path().join("own.ics"))],
                ..TimeSettings::default()
            },
            dialogue: Some(dayshift_dialogue::turn),
            ..Settings::default()
        };
        Self { service: Arc::new(Service::new(settings)), folder }
    }

    /// One that has a little work in it and is shared, and a workspace that is this input's own.
    pub(super) fn shared() -> (Rc<Self>, String) {
        thread_local!(static LAST: RefCell<(Option<Rc<Store>>, usize)> = RefCell::default());
        LAST.with_borrow_mut(|(store, uses)| {
            store.take_if(|_| uses.is_multiple_of(INPUTS_PER_STORE));
            *uses += 1;
            (store.get_or_insert_with(|| Rc::new(Self::filled())).clone(), format!("input{uses}"))
        })
    }

    fn filled() -> Self {
        let store = Self::new();
        for (name, arguments) in [
            (
                "todo_create",
                json!({"title": "Fix the login page", "due": "today", "labels": "web"}),
            ),
            ("todo_create", json!({"title": "Buy milk", "depends_on": "T-1", "checklist": "Pay"})),
            ("todo_create", json!({"title": "Water the plants", "repeat": "@weekly"})),
            ("requirement_save", json!({"id": "FR-001", "title": "Log in", "links": "T-1"})),
            ("triage_report", json!({"title": "The cart's total is wrong"})),
            ("triage_report", json!({"title": "Search finds no invoices"})),
        ] {
            store.json(name, arguments).unwrap();
        }
        store
    }

    pub(super) fn calendar_file(&self) -> PathBuf {
        self.folder.path().join("own.ics")
    }

    pub(super) fn json(&self, name: &str, arguments: Value) -> Result<Value> {
        self.call(name, arguments).map(|answer| serde_json::from_str(&answer.json).unwrap())
    }
}

/// No call waits, and none may blame Dayshift or its storage.
impl Client for Store {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let arguments = invocation.into_json()?;
        let at_once = Cancellation::default();
        at_once.cancel();
        let outcome = self.service.invoke(
            &Caller::local(),
            Invocation::named(name, arguments.clone())?,
            &at_once,
        );
        if let Err(error) = &outcome {
            let is_fault = matches!(error.code, Code::InternalError | Code::Unavailable);
            assert!(!is_fault, "{name} {arguments}: {error}");
        }
        outcome
    }
}
