//! The time tools with a stopped clock, called as a client would call them.

use dayshift_api::{Answer, Error, Invocation, Result};
use serde_json::Value;

use crate::{TimeSettings, TimeTools};

/// A Wednesday.
const NOW: &str = "2026-03-04T15:30:45.123Z";

pub(crate) struct Fixture(TimeTools);

impl Fixture {
    /// It is [`NOW`], and the host's zone is unknown.
    pub(crate) fn new() -> Self {
        Self::with(|_| {})
    }

    pub(crate) fn with(change: impl FnOnce(&mut TimeSettings)) -> Self {
        let mut settings = TimeSettings::default();
        change(&mut settings);
        Self(TimeTools::new(settings))
    }

    pub(crate) fn call(&self, name: &str, arguments: Value) -> Result<Answer> {
        self.0.invoke(Invocation::named(name, arguments)?, NOW.parse().unwrap())?.into_answer()
    }

    #[track_caller]
    pub(crate) fn ok(&self, name: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(name, arguments).unwrap().json).unwrap()
    }

    #[track_caller]
    pub(crate) fn err(&self, name: &str, arguments: Value) -> Error {
        self.call(name, arguments).unwrap_err()
    }
}
