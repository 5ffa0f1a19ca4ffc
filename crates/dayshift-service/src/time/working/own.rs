//! The calendars that the user keeps in .ics files.
//!
//! A caller gives only a name. Which file that is comes from the settings alone, and no answer or
//! error gives its path away.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use dayshift_api::{Error, Result};
use dayshift_time::Warnings;
use dayshift_time::holiday::Calendar;

use super::ics;
use crate::call::Call;

const MOST_BYTES: u64 = 5 << 20;

/// The files read so far, by their calendars' names.
#[derive(Debug, Default)]
pub(crate) struct OwnCalendars(Mutex<HashMap<String, Loaded>>);

#[derive(Debug)]
struct Loaded {
    /// The file's length and time of change, so that an edit shows without a restart.
    version: (u64, Option<SystemTime>),
    calendar: Result<(Calendar, Warnings), String>,
}

impl Call<'_> {
    /// The names of the user's own calendars.
    pub(super) fn own_calendar_names(&self) -> impl Iterator<Item = &str> {
        self.service.settings.calendars.iter().map(|(name, _)| name.as_str())
    }

    /// The user's own calendar called `name`, if there is one.
    pub(super) fn own_calendar(&mut self, name: &str, field: &str) -> Result<Option<Calendar>> {
        let mut files = self.service.settings.calendars.iter();
        let Some((name, path)) = files.find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
            return Ok(None);
        };
        let unusable = |cause: String| {
            Error::invalid(
                field,
                format!("The file of the calendar {name} cannot be used: {cause}"),
            )
            .with_hint("Check the file that DAYSHIFT_CALENDARS names")
        };
        let metadata = fs::metadata(path).map_err(|error| unusable(error.kind().to_string()))?;
        // Opening a pipe could wait for ever.
        if !metadata.is_file() || metadata.len() > MOST_BYTES {
            return Err(unusable(format!("it is not a file of at most {} MiB", MOST_BYTES >> 20)));
        }
        let version = (metadata.len(), metadata.modified().ok());
        let time = &self.service.time;
        let mut loaded = time.own_calendars.0.lock().unwrap_or_else(PoisonError::into_inner);
        if loaded.get(name).is_none_or(|it| it.version != version) {
            let bytes = read(path).map_err(|error| unusable(error.kind().to_string()))?;
            let calendar = ics::read(name, &bytes, &time.zones);
            loaded.insert(name.clone(), Loaded { version, calendar });
        }
        let (calendar, assumed) = loaded[name].calendar.clone().map_err(unusable)?;
        assumed.into_vec().into_iter().for_each(|warning| self.warnings.add(warning));
        Ok(Some(calendar))
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{Fixture, assert_has};

    fn with_acme(path: &Path) -> Fixture {
        Fixture::with(|settings| settings.calendars = vec![("acme".to_owned(), path.to_owned())])
    }

    fn write(path: &Path, starts: &[&str]) {
        let events =
            starts.iter().map(|start| format!("BEGIN:VEVENT\nDTSTART:{start}\nEND:VEVENT\n"));
        fs::write(path, format!("BEGIN:VCALENDAR\n{}END:VCALENDAR", events.collect::<String>()))
            .unwrap();
    }

    #[test]
    fn joins_a_bundled_calendar_and_follows_edits() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("days.ics");
        let fixture = with_acme(&path);
        let week = json!({"start_date": "2027-01-04", "end_date": "2027-01-10", "timezone": "UTC", "holiday_calendar": "DE-BY+Acme"});
        for (edit, business_days, warnings) in [
            (Some(&["20270107"][..]), 3, 0),
            (None, 3, 0),
            (Some(&["20270107", "20270108", "20270104T100000"]), 2, 1),
        ] {
            edit.into_iter().for_each(|starts| write(&path, starts));
            let answer = fixture.ok("get_business_days", week.clone());
            assert_has(
                &answer,
                &json!({"business_days": business_days, "holiday_calendar": "DE-BY+acme"}),
            );
            assert_eq!(answer["warnings"].as_array().unwrap().len(), warnings);
        }
        assert_eq!(fixture.ok("list_holidays", json!({}))["calendars"][0]["code"], "acme");
    }

    #[test]
    fn a_caller_can_neither_name_a_path_nor_learn_one() {
        let folder = tempfile::tempdir().unwrap();
        let [good, empty, large, missing] =
            ["good.ics", "empty", "large", "missing"].map(|it| folder.path().join(it));
        write(&good, &["20270107"]);
        File::create(&empty).unwrap();
        File::create(&large).unwrap().set_len(MOST_BYTES + 1).unwrap();

        let error = with_acme(&good).err("list_holidays", json!({"calendar": good, "year": 2027}));
        assert!(error.message.starts_with("Unknown holiday calendar"), "{error}");
        assert!(error.hint.unwrap().ends_with("This server also has acme"));
        for (path, cause) in [
            (&*missing, "not found"),
            (folder.path(), "not a file"),
            (&large, "at most 5 MiB"),
            (&empty, "not an iCalendar"),
        ] {
            let error =
                with_acme(path).err("list_holidays", json!({"calendar": "acme"})).to_string();
            assert!(
                error.contains(cause) && !error.contains(folder.path().to_str().unwrap()),
                "{error}"
            );
        }
    }
}
