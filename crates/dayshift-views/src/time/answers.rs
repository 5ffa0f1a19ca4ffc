//! Small questions about time, answered in words.

use dayshift_api::time::{ConvertTimezone, GetBusinessDays, ParseTime, ParsedTime, WorkingTime};
use dayshift_api::{Client, FreeForm, Result, Timezone};
use jiff::Timestamp;

use crate::Scope;
use crate::label::{self, counted};
use crate::scope::{non_blank, zone};

/// An answer to show large, with the facts behind it.
#[derive(Clone, Debug)]
pub struct TimeResult {
    /// The answer.
    pub headline: String,
    /// Names and values.
    pub facts: Vec<(String, String)>,
    /// What was assumed.
    pub warnings: Vec<String>,
    /// The moment, if the answer is one, for [`super::WorldClock::at`].
    pub moment: Option<Timestamp>,
}

fn facts<const N: usize>(pairs: [(&str, String); N]) -> Vec<(String, String)> {
    pairs.map(|(name, value)| (name.to_owned(), value)).into()
}

fn written(iso: &str, timezone: &str, pattern: &str) -> String {
    let moment = label::moment(iso).map(|moment| moment.to_zoned_datetime(zone(timezone)));
    moment.map_or_else(|| iso.to_owned(), |moment| moment.strftime(pattern).to_string())
}

const DAY: &str = "%A %-d %B %Y";
const MOMENT: &str = "%A %-d %B %Y %H:%M";

/// Reads `text` on the clock of `place`, with the workspace's business days and hours.
fn read(client: &dyn Client, scope: &Scope, text: &str, place: &str) -> Result<ParsedTime> {
    let WorkingTime { holiday_calendar, holidays, weekend, business_hours } = working_time(scope);
    client.run(&ParseTime {
        text: text.to_owned(),
        timezone: Some(Timezone(place.to_owned())),
        holiday_calendar,
        holidays,
        weekend,
        business_hours,
        ..ParseTime::default()
    })
}

/// Reads a phrase such as "next Friday 3pm Berlin", in the workspace's zone and calendar.
pub fn read_phrase(client: &dyn Client, scope: &Scope, text: &str) -> Result<TimeResult> {
    let read = read(client, scope, text, &scope.workspace.timezone)?;
    Ok(TimeResult {
        headline: read
            .iso
            .datetime()
            .strftime(if read.has_time { MOMENT } else { DAY })
            .to_string(),
        moment: Some(read.iso.timestamp()),
        facts: facts([
            ("Zone", read.timezone),
            ("ISO 8601", read.iso.to_string()),
            ("Unix", read.unix.to_string()),
        ]),
        warnings: read.warnings,
    })
}

/// Converts a time between two places, with business days as the workspace counts them. A blank
/// time is now, and a blank place the workspace's.
pub fn convert(
    client: &dyn Client,
    scope: &Scope,
    time: &str,
    from: &str,
    to: &str,
) -> Result<TimeResult> {
    let place = |text| non_blank(text).unwrap_or_else(|| scope.workspace.timezone.clone());
    let time = non_blank(time).unwrap_or_else(|| "now".to_owned());
    let from_timezone = place(from);
    let to_timezone = place(to);
    let ParsedTime { iso, mut warnings, .. } = read(client, scope, &time, &from_timezone)?;
    let time = iso.to_string();
    let done = client.run(&ConvertTimezone { time, from_timezone, to_timezone, format: None })?;
    warnings.retain(|warning| !done.warnings.contains(warning));
    warnings.extend(done.warnings);
    let there = |iso, timezone| format!("{} in {timezone}", written(iso, timezone, MOMENT));
    let minutes = done.difference.unsigned_abs();
    let difference = match (done.difference.signum(), minutes / 60, minutes % 60) {
        (0, ..) => "none".to_owned(),
        (sign, hours, rest) => {
            format!("{hours}h{rest:02} {}", if sign > 0 { "ahead" } else { "behind" })
        }
    };
    Ok(TimeResult {
        headline: there(&done.converted, &done.to_timezone),
        moment: label::moment(&done.converted),
        facts: facts([
            ("From", there(&done.original, &done.from_timezone)),
            ("Difference", difference),
            ("ISO 8601", done.converted.clone()),
        ]),
        warnings,
    })
}

/// Counts working days, both ends included. A blank start is today, and a blank calendar means
/// the workspace's working time.
pub fn business_days(
    client: &dyn Client,
    scope: &Scope,
    start: &str,
    end: &str,
    calendar: &str,
) -> Result<TimeResult> {
    let working = match non_blank(calendar) {
        None => working_time(scope),
        holiday_calendar => WorkingTime { holiday_calendar, ..WorkingTime::default() },
    };
    let days = client.run(&GetBusinessDays {
        start_date: non_blank(start).unwrap_or_else(|| "today".to_owned()),
        end_date: end.to_owned(),
        timezone: Some(Timezone(scope.workspace.timezone.clone())),
        working,
        ..GetBusinessDays::default()
    })?;
    let mut facts = facts([
        ("From", days.start_date),
        ("To", days.end_date),
        ("Days in all", days.total_days.to_string()),
        ("Weekend days", days.weekend_days.to_string()),
        ("Holidays", days.holiday_count.to_string()),
    ]);
    facts.extend(days.skipped.skipped_holidays.into_iter().map(|day| (day.date, day.name)));
    let headline = counted(days.business_days.into(), "business day");
    Ok(TimeResult { headline, facts, warnings: days.warnings, moment: None })
}

/// The workspace's working time, as a time tool takes it.
pub(super) fn working_time(scope: &Scope) -> WorkingTime {
    let kept = scope.workspace.working_time.clone();
    WorkingTime {
        holiday_calendar: kept.holiday_calendar,
        holidays: kept.holidays,
        weekend: kept.weekend,
        business_hours: kept.business_hours.as_deref().map(FreeForm::from_text),
    }
}
