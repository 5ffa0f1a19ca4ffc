//! The days off in an iCalendar file, as Outlook, Google and Apple export it.
//!
//! Every day that an event covers whole is off. Days are those of the event's own wall clock, so
//! a zone matters only for times that are written in UTC or in another zone.

mod clock;
mod kind;
mod series;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io::Read;

use dayshift_api::encoding;
use dayshift_time::Warnings;
use dayshift_time::holiday::Calendar;
use dayshift_time::icalendar::{self, Component, Components, Unfolded};
use dayshift_time::recurrence::CalendarZones;
use dayshift_time::text::quoted;
use dayshift_time::zone::Zones;
use jiff::SignedDuration;
use jiff::civil::Date;

use self::clock::Clock;
use self::kind::Kind;
use self::series::{Changes, HORIZON, Repeats};

const MOST_DAYS: usize = 100_000;
const MOST_WARNINGS: usize = 10;
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// An event, and the days that it covers whole.
struct Entry {
    title: String,
    kind: Kind,
    days: Vec<Date>,
    is_partial: bool,
}

/// The calendar in `bytes` and what was assumed in reading it, or else why it cannot be read.
pub(super) fn read(
    name: &str,
    bytes: &[u8],
    zones: &Zones,
) -> Result<(Calendar, Warnings), String> {
    let mut utf8 = Vec::new();
    encoding::reader(bytes).read_to_end(&mut utf8).map_err(|error| error.to_string())?;
    let lines = icalendar::unfold(&utf8);
    let components = components(&lines)?;
    let mut warnings = Warnings::new();
    let mut repeats = Repeats::new(zones);
    let entries = entries(name, &components, zones, &mut repeats, &mut warnings)?;

    let years = entries.iter().flat_map(|entry| &entry.days).map(|day| day.year());
    let Some((first, last)) = years.clone().min().zip(years.max()) else {
        return Err("it has no event that lasts a whole day".to_owned());
    };
    let years = first..=if repeats.is_endless { last.max(HORIZON.year()) } else { last };
    note_assumptions(name, &entries, &mut warnings);
    let days_off = (entries.iter().filter(|it| matches!(it.kind, Kind::DayOff | Kind::Regional)))
        .flat_map(|entry| entry.days.iter().map(|day| (*day, entry.title.as_str())));
    let worked = entries.iter().filter(|it| it.kind == Kind::MakeUp).flat_map(|it| &it.days);
    Ok((Calendar::custom_with_make_up(name, years, days_off, worked.copied()), warnings))
}

fn components(lines: &[Unfolded]) -> Result<Components<'_>, String> {
    let lines = lines.iter().filter(|line| line.text.contains(':'));
    let components = Components::new(lines.map(Unfolded::parse));
    if let Some(line) = components.stray_end {
        return Err(format!("line {line} ends something that has not begun"));
    }
    if components.named("VCALENDAR").next().is_none() {
        return Err("it is not an iCalendar (.ics) file".to_owned());
    }
    if components.is_cut_short {
        return Err("it is cut short, before END:VCALENDAR".to_owned());
    }
    Ok(components)
}

fn entries<'a>(
    name: &str,
    components: &'a Components<'a>,
    zones: &'a Zones,
    repeats: &mut Repeats,
    warnings: &mut Warnings,
) -> Result<Vec<Entry>, String> {
    let events = icalendar::latest_versions(components.named("VEVENT").collect());
    let calendar_zone = components.calendar_zone();
    let mut zones = CalendarZones::new(components, zones);
    let changes = changes(&events, calendar_zone, &mut zones)?;
    let has_marks = events.iter().any(|event| kind::is_marked_off(event));

    let mut entries = Vec::new();
    let mut room = MOST_DAYS;
    for event in events.iter().filter(|event| !event.is_cancelled()) {
        let changes = changes.get(&event.value("UID"));
        if changes.is_some_and(|changes| changes.deleted.contains(&event.line)) {
            continue;
        }
        let mut clock = Clock::of(event, calendar_zone, &mut zones);
        let first = clock.extent(event)?;
        let is_partial = first.is_partial;
        let mut extents = vec![first];
        // Some programs copy the series' rule into each changed occurrence.
        if !extents[0].whole_days.is_empty() && event.get("RECURRENCE-ID").is_none() {
            extents = repeats.of(event, &extents[0], &mut clock)?;
            if let Some(changes) = changes {
                extents = extents.into_iter().filter_map(|it| changes.apply(it)).collect();
            }
        }
        if let Some(zone) = clock.unknown_zone.filter(|_| warnings.as_slice().len() < MOST_WARNINGS)
        {
            warnings.add(format!(
                "{name} has the unknown zone {zone}: its times in UTC were left in UTC"
            ));
        }
        room = (room.checked_sub(extents.iter().map(|extent| extent.whole_days.len()).sum()))
            .ok_or_else(|| format!("it has more than {MOST_DAYS} days off"))?;
        let days = extents.into_iter().flat_map(|extent| {
            extent.whole_days.map(move |offset| extent.start.saturating_add(DAY * offset))
        });
        let kind = kind::of(event, has_marks);
        entries.push(Entry { title: title(event), kind, days: days.collect(), is_partial });
    }
    Ok(entries)
}

/// An event with a `RECURRENCE-ID` takes the place of one occurrence of the series with its UID.
fn changes<'a>(
    events: &[&Component<'a>],
    calendar_zone: Option<&'a str>,
    zones: &mut CalendarZones<'a>,
) -> Result<HashMap<Option<&'a str>, Changes>, String> {
    let is_change = |event: &&&Component| event.get("RECURRENCE-ID").is_some();
    let series = events.iter().filter(|event| !is_change(event));
    let series: HashMap<_, _> = series.map(|event| (event.value("UID"), *event)).collect();
    let mut all = HashMap::<_, Changes>::new();
    let mut excluded = HashMap::new();
    for event in events.iter().filter(is_change) {
        let uid = event.value("UID");
        // The occurrence is named on the series' clock, whatever it became.
        let series = series.get(&uid).unwrap_or(event);
        let mut clock = Clock::of(series, calendar_zone, zones);
        let dates = clock.dates(event, "RECURRENCE-ID")?;
        let excluded = excluded.entry(uid).or_insert_with(|| clock.dates(series, "EXDATE"));
        let changes = all.entry(uid).or_default();
        if excluded.as_ref().is_ok_and(|excluded| dates.is_subset(excluded)) {
            changes.deleted.insert(event.line);
        }
        if event.changes_later_ones() {
            let mut clock = Clock::of(event, calendar_zone, zones);
            let now = (!event.is_cancelled()).then(|| clock.extent(event)).transpose()?;
            changes.onward.extend(dates.iter().map(|date| (*date, now.clone())));
        }
        changes.replaced.extend(dates);
    }
    Ok(all)
}

fn note_assumptions(name: &str, entries: &[Entry], warnings: &mut Warnings) {
    let some = |is_meant: fn(&Entry) -> bool| {
        let mut meant = entries.iter().filter(|entry| is_meant(entry));
        let title = quoted(&meant.next()?.title);
        Some(format!("{} of its events, such as {title}", meant.count() + 1))
    };
    if let Some(some) = some(|entry| entry.is_partial) {
        warnings.add(format!("Only whole days are off in {name}, and {some}, cover part of one"));
    }
    if let Some(some) = some(|entry| entry.kind == Kind::Observance) {
        warnings.add(format!("An observance is no day off in {name}: left out {some}"));
    }
    if let Some(some) = some(|entry| entry.kind == Kind::Regional) {
        warnings.add(format!("Holidays of only some regions are days off in {name}: {some}"));
    }
}

/// The summary as plain text on one line.
fn title(event: &Component) -> String {
    let summary = event.value("SUMMARY").unwrap_or_default();
    let plain = icalendar::unescape(summary).replace(char::is_control, " ");
    let plain: String = plain.chars().take(100).collect();
    let title = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() { "Day off".to_owned() } else { title }
}
