//! The service under the tests of the views, the pages and Director, which all include this file.

use std::sync::Arc;

use dayshift_work::{Caller, Clock, LocalClient, Service, Settings, Storage};
use tempfile::TempDir;

/// A Wednesday.
pub const NOW: &str = "2026-03-04T15:30:00Z";

/// A new SQLite file whose workspace is `shop`, with no rate limit and a clock stopped at [`NOW`].
#[derive(Clone)]
pub struct Shop {
    pub clock: Clock,
    pub service: Arc<Service>,
    pub settings: Settings,
    _folder: Arc<TempDir>,
}

impl Shop {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let clock = Clock::stopped_at(NOW.parse().unwrap());
        let settings = Settings {
            clock: clock.clone(),
            storage: Some(Storage::in_folder(folder.path())),
            workspace: "shop".into(),
            ..Settings::default()
        };
        let service = Service::new(settings.clone()).into();
        Self { clock, service, settings, _folder: folder.into() }
    }

    pub fn client(&self, caller: Caller) -> LocalClient {
        LocalClient::new(self.service.clone(), caller)
    }
}
