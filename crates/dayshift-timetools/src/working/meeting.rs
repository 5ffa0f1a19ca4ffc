//! Finding a time to meet.

use std::ops::Range;

use dayshift_api::time::{
    self as api, FindMeetingTimes, LocalTime, MeetingTime, MeetingTimes, ParticipantDay,
};
use dayshift_api::{Code, Error, Moment, Result};
use dayshift_time::business::WorkingCalendar;
use dayshift_time::holiday::{self, Calendar};
use dayshift_time::meeting::{Meeting, Outside, Participant};
use dayshift_time::phrase::PeriodKind;
use dayshift_time::zone::Zone;
use dayshift_time::{Warnings, text};
use jiff::tz::TimeZone;
use jiff::{RoundMode, SignedDuration, Span, Timestamp, TimestampRound, Unit};

use super::count::with_range_field;
use super::{codes, skipped_holidays};
use crate::context::{Call, Run};
use crate::error::WithField;

const DEFAULT_MINUTES: i64 = 30;
const MOST_MINUTES: i64 = 7 * 24 * 60;
const MOST_WINDOWS: usize = 100;
const MOST_EXTRA_DATES: usize = 1000;

/// What answers call a participant, and their zone.
struct Label {
    name: String,
    zone: Zone,
}

impl Run for FindMeetingTimes {
    fn run(self, call: &mut Call<'_>) -> Result<MeetingTimes> {
        let zone = call.zone(self.timezone.as_ref())?;
        let minutes = self.duration_minutes.unwrap_or(DEFAULT_MINUTES);
        if !(1..=MOST_MINUTES).contains(&minutes) {
            let message =
                format!("A meeting lasts from 1 to {MOST_MINUTES} minutes, not {minutes}");
            return Err(Error::invalid("duration_minutes", message));
        }
        let range = search_range(&self, &zone, call)?;
        let (labels, people) = participants(&self.participants, &range, call)?;
        let field = if people.is_empty() { "participants" } else { "end_time" };
        let meeting = Meeting::new(&people, range.clone(), SignedDuration::from_mins(minutes));
        let meeting = meeting.with_field(field)?;

        let without =
            labels.iter().zip(&people).filter(|(_, it)| it.calendar().calendars().is_empty());
        let without: Vec<_> = without.map(|(label, _)| label.name.as_str()).collect();
        if !without.is_empty() {
            let names = without.join(", ");
            call.warnings.add(format!(
                "No holiday_calendar was given for {names}: they may be off on a public holiday"
            ));
        }

        let windows = with_range_field(meeting.windows(&mut call.warnings))?;
        let least_bad =
            if windows.is_empty() { with_range_field(meeting.compromises())? } else { vec![] };
        let first = windows.first().or(least_bad.first().map(|it| &it.time)).unwrap_or(&range);
        let day = whole_day(first.start, zone.rules()).unwrap_or_else(|| first.clone());
        let shown = |time, outside: &[_]| meeting_time(time, outside, &zone, &labels);
        Ok(MeetingTimes {
            timezone: zone.name().to_owned(),
            duration_minutes: minutes,
            windows: windows.iter().take(MOST_WINDOWS).map(|time| shown(time, &[])).collect(),
            more_windows: windows.len().checked_sub(MOST_WINDOWS).filter(|more| *more > 0),
            least_bad: least_bad.iter().map(|it| shown(&it.time, &it.outside)).collect(),
            participants: (labels.iter().zip(&people))
                .map(|(label, person)| participant_day(label, person, &day, &range))
                .collect(),
            warnings: call.take_warnings(),
        })
    }
}

fn search_range(
    input: &FindMeetingTimes,
    zone: &Zone,
    call: &mut Call<'_>,
) -> Result<Range<Timestamp>> {
    let next_quarter =
        TimestampRound::new().smallest(Unit::Minute).increment(15).mode(RoundMode::Ceil);
    let soonest = call.now.round(next_quarter).unwrap_or(call.now);
    let days_from = |start: Timestamp, days| {
        let end = start.to_zoned_datetime(zone.rules().clone()).checked_add(Span::new().days(days));
        let end = end.map_err(|_| dayshift_time::Error::overflow()).with_field("start_time")?;
        Ok(start..end.timestamp())
    };
    match (&input.start_time, &input.end_time) {
        (Some(start), Some(end)) => {
            let range = call.read_working_range([start, end], zone, None)?;
            if start != end || !range.is_empty() {
                return Ok(range);
            }
            call.warnings.add(format!("Searched the 24 hours from {}", text::quoted(start)));
            days_from(range.start, 1)
        }
        (Some(start), None) => {
            let start = call.read_period(start, zone, "start_time")?;
            let Some(period) = start.range().or(start.period_of(&[PeriodKind::PartOfDay])) else {
                return days_from(start.moment.timestamp(), 7);
            };
            // Of "this week", only what is left is of use.
            let range = period.start.timestamp()..period.end.timestamp();
            Ok(if range.contains(&soonest) { soonest..range.end } else { range })
        }
        (None, Some(end)) => {
            let end = call.read_period(end, zone, "end_time")?;
            let end = call.stop_at_end(end);
            Ok(soonest..call.end_of_range(&end))
        }
        (None, None) => days_from(soonest, 7),
    }
}

fn participants(
    given: &[api::Participant],
    range: &Range<Timestamp>,
    call: &mut Call<'_>,
) -> Result<(Vec<Label>, Vec<Participant>)> {
    if given.iter().map(|it| it.working.holidays.len()).sum::<usize>() > MOST_EXTRA_DATES {
        let message = format!("The participants have more than {MOST_EXTRA_DATES} holidays in all");
        return Err(Error::new(Code::LimitExceeded, message).with_field("participants"));
    }
    let inside = |index: usize, error: Error| {
        let field = format!("participants[{index}].{}", error.field.as_deref().unwrap_or_default());
        error.with_field(field)
    };
    let mut zones = Vec::new();
    for (at, it) in given.iter().enumerate() {
        zones.push(call.named_zone(&it.timezone, "timezone").map_err(|error| inside(at, error))?);
    }
    call.tools.zones.align(&mut zones, &mut call.warnings);
    let mut read = |(given, zone): (&api::Participant, Zone)| {
        let mut base = WorkingCalendar::default();
        if given.working.holiday_calendar.is_none()
            && let Some(calendar) = place_calendar(&given.timezone, &zone, range, call)
        {
            base = base.holidays(calendar);
        }
        let calendar = call.calendar_from(base, &given.working, &zone)?;
        let person = Participant::new(zone.rules().clone(), calendar);
        let name = given.name.as_ref().unwrap_or(&given.timezone).clone();
        Ok((Label { name, zone }, person))
    };
    given
        .iter()
        .zip(zones)
        .enumerate()
        .map(|(at, it)| read(it).map_err(|error| inside(at, error)))
        .collect()
}

/// The weekend and holidays of `place`, if it is one and they are known for all of `range`.
fn place_calendar(
    place: &str,
    zone: &Zone,
    range: &Range<Timestamp>,
    call: &mut Call<'_>,
) -> Option<Calendar> {
    let [start, end] =
        [range.start, range.end].map(|it| it.to_zoned_datetime(zone.rules().clone()));
    let mut assumed = Warnings::new();
    let calendar = holiday::of_place(place, &start, &call.tools.zones, &mut assumed)?;
    let years = calendar.years();
    if !years.contains(&start.year()) || !years.contains(&end.year()) {
        return None;
    }
    call.warnings.add(format!(
        "Took the weekend and holidays of {} ({}) for {}",
        calendar.name(),
        calendar.code(),
        text::quoted(place)
    ));
    call.warnings.add_all(&assumed);
    Some(calendar)
}

fn whole_day(moment: Timestamp, zone: &TimeZone) -> Option<Range<Timestamp>> {
    let start = moment.to_zoned_datetime(zone.clone()).start_of_day().ok()?;
    Some(start.timestamp()..start.tomorrow().ok()?.start_of_day().ok()?.timestamp())
}

/// The start, end and weekday of `time` on the clocks of `zone`.
fn on_clock(time: &Range<Timestamp>, zone: &Zone) -> (Moment, Moment, String) {
    let start = time.start.to_zoned_datetime(zone.rules().clone());
    let end = time.end.to_zoned_datetime(zone.rules().clone());
    (
        Moment::in_seconds(&start),
        Moment::in_seconds(&end),
        text::weekday(start.weekday()).to_owned(),
    )
}

fn meeting_time(
    time: &Range<Timestamp>,
    outside: &[Option<Outside>],
    zone: &Zone,
    labels: &[Label],
) -> MeetingTime {
    let local = labels.iter().enumerate().map(|(at, label)| {
        let (start, end, weekday) = on_clock(time, &label.zone);
        let outside_hours = outside.get(at).copied().flatten().map(|it| match it {
            Outside::Early(by) => format!("starts {by:#} before their hours"),
            Outside::Late(by) => format!("ends {by:#} after their hours"),
            Outside::DayOff => "on their day off".to_owned(),
        });
        LocalTime { name: label.name.clone(), start, end, weekday, outside_hours }
    });
    let (start, end, weekday) = on_clock(time, zone);
    MeetingTime { start, end, weekday, local: local.collect() }
}

fn participant_day(
    label: &Label,
    person: &Participant,
    day: &Range<Timestamp>,
    searched: &Range<Timestamp>,
) -> ParticipantDay {
    // The day may reach past the years that their calendar covers, where the search did not.
    let stretches = person.stretches(day, &mut Warnings::new()).unwrap_or_default();
    let interval = |stretch| {
        let (start, end, _) = on_clock(stretch, &label.zone);
        format!("{start}/{end}")
    };
    let first = person.zone().to_datetime(searched.start).date();
    let last = person.zone().to_datetime(searched.end - SignedDuration::from_secs(1)).date();
    ParticipantDay {
        name: label.name.clone(),
        timezone: label.zone.name().to_owned(),
        holiday_calendar: codes(person.calendar().calendars()),
        working: stretches.iter().map(interval).collect(),
        skipped: skipped_holidays(person.calendar(), first, last),
    }
}
