//! Services that share one database and one stopped clock, as processes would.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use dayshift_api::triage::Run;
use dayshift_api::{Client, Result};
use dayshift_runner::{Runner, TriageCommand, TriageCommands, TriageOptions};
use dayshift_testing::{Schema, assert_has, eventually, until_process_ends};
use dayshift_work::{
    Caller, Clock, JobRunner, LocalClient, Service, Settings, Slot, Storage, TriageJob, TriageRuns,
};
use jiff::SignedDuration;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Makes each `fn name(store: &Store)` of this module into a test on each database.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {
        mod on_sqlite {
            $(#[test] fn $name() { super::$name(&$crate::support::Store::sqlite()) })+
        }
        mod on_postgres {
            $(#[test] fn $name() { super::$name(&$crate::support::Store::postgres()) })+
        }
    };
}
pub(crate) use on_both_databases;

/// One service, called as a client would call it.
pub struct Process {
    pub service: Arc<Service>,
}

impl Process {
    pub fn client(&self) -> LocalClient {
        LocalClient::new(self.service.clone(), Caller::local())
    }

    #[track_caller]
    pub fn ok(&self, name: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.client().call(name, arguments).unwrap().json).unwrap()
    }

    /// Files a report whose fingerprint is `bug`, with any other `fields`.
    #[track_caller]
    pub fn report_with(&self, bug: &str, mut fields: Value) -> Value {
        fields["fingerprint"] = bug.into();
        fields.as_object_mut().unwrap().entry("title").or_insert(bug.into());
        self.ok("triage_report", fields)
    }

    /// Files a report for each word, and gives their groups.
    #[track_caller]
    pub fn reports(&self, bugs: &str) -> String {
        column(&bugs.split(' ').map(|bug| self.report_with(bug, json!({}))).collect(), "group")
    }

    #[track_caller]
    pub fn detail(&self, id: &str) -> Value {
        self.ok("triage_get", json!({"id": id}))
    }

    #[track_caller]
    pub fn group_has(&self, id: &str, expected: Value) {
        assert_has(&self.detail(id)["group"], &expected);
    }

    #[track_caller]
    pub fn run_all(&self) -> Value {
        self.ok("triage_run", json!({}))
    }

    /// Does once what a worker does every second.
    #[track_caller]
    pub fn start_due(&self) {
        TriageRuns::new(&self.service).start_due(Duration::from_millis(40)).unwrap();
    }
}

/// An empty database, and a process on it that has no runner.
pub struct Store {
    process: Process,
    pub settings: Settings,
    location: Location,
}

enum Location {
    Folder(TempDir),
    Schema(Schema),
}

impl Store {
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self::at(Storage::in_folder(folder.path()), Location::Folder(folder))
    }

    pub fn postgres() -> Self {
        let schema = Schema::create();
        Self::at(Storage::at_url(&schema.url()), Location::Schema(schema))
    }

    fn at(storage: Storage, location: Location) -> Self {
        let settings = Settings {
            clock: Clock::stopped_at("2026-03-04T15:30:45.123Z".parse().unwrap()),
            storage: Some(storage),
            ..Settings::default()
        };
        let process = Process { service: Arc::new(Service::new(settings.clone())) };
        Self { process, settings, location }
    }

    pub fn advance(&self, seconds: i64) {
        self.settings.clock.advance(SignedDuration::from_secs(seconds));
    }

    /// Runs `act` while another connection has every workspace locked.
    pub fn while_locked(&self, act: impl FnOnce()) {
        match &self.location {
            Location::Folder(folder) => {
                let file = rusqlite::Connection::open(folder.path().join("dayshift.db")).unwrap();
                file.execute_batch("BEGIN IMMEDIATE").unwrap();
                act();
            }
            Location::Schema(schema) => {
                let mut connection = schema.connect();
                connection.batch_execute("BEGIN; SELECT id FROM workspaces FOR UPDATE").unwrap();
                act();
            }
        }
    }

    /// Begins a run of G-1 in a process that is never heard from again.
    pub fn begin_and_vanish(&self) -> TriageJob {
        let runner = Arc::new(Vanishing::default());
        let settings = Settings { runner: Some(runner.clone()), ..self.settings.clone() };
        let process = Process { service: Arc::new(Service::new(settings)) };
        process.ok("triage_run", json!({"group": "G-1"}));
        runner.0.lock().unwrap().pop().unwrap()
    }
}

impl Deref for Store {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

/// Takes jobs, and starts none.
#[derive(Debug, Default)]
struct Vanishing(Mutex<Vec<TriageJob>>);

impl JobRunner for Vanishing {
    fn wake(&self) {}

    fn has_worker(&self) -> bool {
        true
    }

    fn triage_lease(&self, _: &str) -> Result<Option<Duration>> {
        Ok(Some(TriageJob::MAX_LEASE))
    }

    fn reserve(&self) -> Option<Slot> {
        Some(Box::new(()))
    }

    fn run(&self, jobs: Vec<(TriageJob, Slot)>) -> Result<Vec<Run>> {
        self.0.lock().unwrap().extend(jobs.iter().map(|(job, _)| *job));
        Ok(Vec::new())
    }
}

/// The same answer for every workspace.
#[derive(Debug)]
struct Fixed(Result<Option<TriageCommand>>);

impl TriageCommands for Fixed {
    fn for_workspace(&self, _: &str) -> Result<Option<TriageCommand>> {
        self.0.clone()
    }
}

/// Options that start no copy of the program, which here is the test.
pub fn in_process(command: Result<Option<TriageCommand>>) -> TriageOptions {
    TriageOptions { commands: Arc::new(Fixed(command)), detach: None, guardian: None }
}

/// What a test may change of a [`Scripted`].
pub struct Setup {
    pub command: TriageCommand,
    pub options: TriageOptions,
    pub settings: Settings,
}

/// A process whose runs go to a script.
pub struct Scripted {
    pub runner: Runner,
    pub process: Process,
    folder: TempDir,
}

impl Scripted {
    pub fn new(store: &Store, script: &str) -> Self {
        Self::with(store, script, |_| {})
    }

    pub fn with(store: &Store, script: &str, change: impl FnOnce(&mut Setup)) -> Self {
        let folder = TempDir::new().unwrap();
        let arguments = vec!["-c".to_owned(), script.to_owned()];
        let mut command = TriageCommand::new("/bin/sh".into(), arguments, folder.path().into());
        command.environment.extend(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        assert!(!format!("{command:?}").contains("PATH"));
        let mut setup =
            Setup { command, options: in_process(Ok(None)), settings: store.settings.clone() };
        change(&mut setup);
        setup.options.commands = Arc::new(Fixed(Ok(Some(setup.command))));
        let runner = Runner::new(setup.settings, setup.options);
        let process = Process { service: runner.service() };
        Self { runner, process, folder }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn go(&self) {
        std::fs::write(self.file("go"), "").unwrap();
    }

    pub fn wait_for_start(&self, run: &str) {
        eventually(|| self.file(run).exists());
    }

    pub fn wait_for_grandchild_to_end(&self, run: &str) {
        until_process_ends(&self.file(run));
    }
}

/// One text field of each object in a list, with spaces between.
#[track_caller]
pub fn column(rows: &Value, field: &str) -> String {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_says(text: &Value, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in {text}");
}
