//! The calendars that the user keeps in .ics files.
//!
//! A caller gives only a name. Which file that is comes from the settings alone, and no answer or
//! error gives its path away.

use dayshift_api::{Error, Result};
use dayshift_time::holiday::Calendar;

use crate::context::Call;

impl Call<'_> {
    /// The names of the user's own calendars.
    pub(super) fn own_calendar_names(&self) -> impl Iterator<Item = &str> {
        self.tools.settings.calendars.iter().map(|(name, _)| name.as_str())
    }

    /// The user's own calendar called `name`, if there is one.
    pub(super) fn own_calendar(&mut self, name: &str, field: &str) -> Result<Option<Calendar>> {
        let mut files = self.tools.settings.calendars.iter();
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
        let loaded = self.tools.own_calendars.load(name, path, &self.tools.zones);
        let (calendar, assumed) = loaded.map_err(unusable)?;
        self.warnings.add_all(&assumed);
        Ok(Some(calendar))
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::path::Path;

    use dayshift_testing::assert_has;
    use serde_json::json;

    use crate::calendar_files::MOST_BYTES;
    use crate::testing::Fixture;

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
            if let Some(starts) = edit {
                write(&path, starts);
            }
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
