//! The zone and working time.

use dayshift_api::time::WorkingTime;
use dayshift_api::work::{Workspace, WorkspaceGet, WorkspaceSetting, WorkspaceUpdate};
use dayshift_api::{Client, Error, FreeForm, Result};
use jiff::civil::Date;
use serde_json::{Map, json};

use crate::label::counted;
use crate::merge::{self, Merge, refuse_conflicts};
use crate::scope::non_blank;
use crate::{Conflict, Edited, Outcome};

/// More new days off than this are counted, not named.
const MOST_NAMED: usize = 5;

/// The zone and working time, as a person types them. What is blank has its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Calendar {
    /// A zone or a city. If it is blank, the zone stays.
    pub timezone: String,
    /// A country, a region or a market.
    pub holiday_calendar: String,
    /// Such as `Mon-Thu 9-17; Fri 9-13`.
    pub business_hours: String,
    /// The days off each week, with 0 for Sunday.
    pub weekend: Vec<i64>,
    /// The other days off that are saved and are to stay, as YYYY-MM-DD.
    pub days_off: Vec<String>,
    /// Dates, phrases or periods to add to them, set apart by semicolons.
    pub new_days_off: String,
}

/// One of [`Calendar::days_off`] in words: `Friday 24 December 2027`.
pub fn day_off(date: &str) -> String {
    let day = date.parse::<Date>();
    day.map_or_else(|_| date.to_owned(), |day| day.strftime("%A %-d %B %Y").to_string())
}

impl Calendar {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let working = workspace.working_time.clone();
        let mut weekend = working.weekend;
        weekend.sort_unstable();
        Self {
            timezone: workspace.timezone.clone(),
            holiday_calendar: working.holiday_calendar.unwrap_or_default(),
            // A box of one line drops line breaks, which would pass for a change.
            business_hours: working.business_hours.unwrap_or_default().replace('\n', "; "),
            weekend,
            days_off: working.holidays,
            new_days_off: String::new(),
        }
    }
}

impl Edited<Calendar> {
    /// The same changes on top of the calendar as it is `now`, and where they meet another's.
    pub fn onto(&self, now: &Calendar) -> (Self, Vec<Conflict>) {
        let all = [&self.base, &self.typed, now];
        let mut merge = Merge::default();
        let typed = Calendar {
            timezone: merge.field(("timezone", "Time zone"), all.map(|it| &it.timezone)),
            holiday_calendar: merge
                .field(("holiday_calendar", "Public holidays"), all.map(|it| &it.holiday_calendar)),
            business_hours: merge
                .field(("business_hours", "Working hours"), all.map(|it| &it.business_hours)),
            weekend: merge::list(all.map(|it| &it.weekend)),
            days_off: merge::list(all.map(|it| &it.days_off)),
            new_days_off: self.typed.new_days_off.clone(),
        };
        (Self { base: now.clone(), typed }, merge.0)
    }

    /// Saves what the person changed, and says how it was read.
    pub(super) fn save(&self, client: &dyn Client, key: &str) -> Result<Outcome> {
        let workspace = Some(key.to_owned());
        let before = client.run(&WorkspaceGet { workspace: workspace.clone() })?;
        let (edit, conflicts) = self.onto(&Calendar::of(&before));
        refuse_conflicts("the calendar", &conflicts)?;
        let saved = client
            .run(&WorkspaceUpdate { workspace, ..edit.update(&before) })
            .map_err(about_new_days)?;
        Ok(Outcome {
            message: message(&before, &saved),
            warnings: saved.warnings,
            ..Outcome::default()
        })
    }

    /// The changed fields, each to be refused if it is no longer as in `before`.
    fn update(&self, before: &Workspace) -> WorkspaceUpdate {
        let Self { base, typed } = self;
        let was = &before.working_time;
        let mut update = WorkspaceUpdate::default();
        let mut working = WorkingTime::default();
        let mut expected = Map::new();
        if typed.timezone != base.timezone {
            update.timezone = non_blank(&typed.timezone);
            expected.insert("timezone".into(), json!(before.timezone));
        }
        // The service clears first, so whatever is given stands.
        if typed.holiday_calendar != base.holiday_calendar {
            update.clear.push(WorkspaceSetting::HolidayCalendar);
            working.holiday_calendar = non_blank(&typed.holiday_calendar);
            expected.insert("holiday_calendar".into(), json!(was.holiday_calendar));
        }
        if typed.business_hours != base.business_hours {
            update.clear.push(WorkspaceSetting::BusinessHours);
            working.business_hours =
                non_blank(&typed.business_hours).as_deref().map(FreeForm::from_text);
            expected.insert("business_hours".into(), json!(was.business_hours));
        }
        if typed.weekend != base.weekend {
            update.clear.push(WorkspaceSetting::Weekend);
            working.weekend.clone_from(&typed.weekend);
            expected.insert("weekend".into(), json!(was.weekend));
        }
        let removed = base.days_off.iter().filter(|day| !typed.days_off.contains(day));
        WorkspaceUpdate {
            working_time: working,
            remove_holidays: removed.cloned().collect(),
            // A comma may be part of a date, so the service decides what it parts.
            add_holidays: typed.new_days_off.split([';', '\n']).filter_map(non_blank).collect(),
            expected: Some(FreeForm(expected.into())),
            ..update
        }
    }
}

/// Points a refusal of a day off at its box.
fn about_new_days(error: Error) -> Error {
    if error.field.as_deref() != Some("holidays") {
        return error;
    }
    error.with_field("add_holidays").with_hint(
        "Name the month, and put a semicolon between days, as in 24 December; 31 December",
    )
}

fn message(before: &Workspace, after: &Workspace) -> String {
    let had = &before.working_time.holidays;
    let added = after.working_time.holidays.iter().filter(|day| !had.contains(day));
    let added = Vec::from_iter(added.map(|day| day_off(day)));
    let mut sentences = vec!["Saved the calendar".to_owned()];
    if after.timezone != before.timezone {
        sentences.push(format!("The zone is {}", after.timezone));
    }
    match added.as_slice() {
        [] => {}
        [first, .., last] if added.len() > MOST_NAMED => {
            let count = counted(added.len() as u64, "day");
            sentences.push(format!("{count} are off, from {first} to {last}"));
        }
        _ => sentences.push(format!("Now off: {}", added.join(", "))),
    }
    sentences.join(". ")
}
