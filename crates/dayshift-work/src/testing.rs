//! A service with a stopped clock, called as a client would call it.

pub(crate) mod derived;
pub(crate) mod store;

use std::sync::Arc;

use dayshift_api::{Answer, Client, Error, Result};
use dayshift_store::Clock;
use serde_json::Value;

use crate::{Caller, LocalClient, Service, Settings};

/// A Wednesday.
pub(crate) const NOW: &str = "2026-03-04T15:30:45.123Z";

pub(crate) struct Fixture {
    pub(crate) service: Arc<Service>,
}

impl Fixture {
    /// It is [`NOW`], and the host's zone is unknown.
    pub(crate) fn new() -> Self {
        Self::with(|_| {})
    }

    pub(crate) fn with(change: impl FnOnce(&mut Settings)) -> Self {
        let clock = Clock::stopped_at(NOW.parse().unwrap());
        let mut settings =
            Settings { clock, dialogue: Some(dayshift_dialogue::turn), ..Settings::default() };
        // Every test of a write that can be long then tries that way.
        settings.long_write_rows = 0;
        change(&mut settings);
        Self { service: Arc::new(Service::new(settings)) }
    }

    pub(crate) fn call(&self, name: &str, arguments: Value) -> Result<Answer> {
        LocalClient::new(self.service.clone(), Caller::local()).call(name, arguments)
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
