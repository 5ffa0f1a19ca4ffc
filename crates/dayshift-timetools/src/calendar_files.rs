//! Reading the user's .ics files, once for each version of them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use dayshift_api::semaphore::lock;
use dayshift_time::Warnings;
use dayshift_time::holiday::Calendar;
use dayshift_time::zone::Zones;

use crate::ics;

pub(crate) const MOST_BYTES: u64 = 5 << 20;

/// The files read so far, by their calendars' names.
#[derive(Debug, Default)]
pub(crate) struct OwnCalendars(Mutex<HashMap<String, Loaded>>);

#[derive(Debug)]
struct Loaded {
    /// The file's length and time of change, so that an edit shows without a restart.
    version: (u64, Option<SystemTime>),
    calendar: Result<(Calendar, Warnings), String>,
}

impl OwnCalendars {
    /// The calendar in the file at `path`, or why it cannot be used, without the path.
    pub(crate) fn load(
        &self,
        name: &str,
        path: &Path,
        zones: &Zones,
    ) -> Result<(Calendar, Warnings), String> {
        let metadata = fs::metadata(path).map_err(|error| error.kind().to_string())?;
        // Opening a pipe could wait for ever.
        if !metadata.is_file() || metadata.len() > MOST_BYTES {
            return Err(format!("it is not a file of at most {} MiB", MOST_BYTES >> 20));
        }
        let version = (metadata.len(), metadata.modified().ok());
        let mut loaded = lock(&self.0);
        if loaded.get(name).is_none_or(|it| it.version != version) {
            let bytes = read(path).map_err(|error| error.kind().to_string())?;
            let calendar = ics::read(name, &bytes, zones);
            loaded.insert(name.to_owned(), Loaded { version, calendar });
        }
        loaded[name].calendar.clone()
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
