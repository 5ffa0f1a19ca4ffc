//! The components of a calendar, from `BEGIN` to `END`, and which version of an event counts.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use super::ContentLine;

/// A calendar, an event, a zone or an alarm.
#[derive(Debug, Default)]
pub struct Component<'a> {
    /// In capitals, such as `VEVENT`.
    pub name: String,
    /// The number of its `BEGIN` line.
    pub line: usize,
    /// The index of the component around it.
    pub parent: usize,
    /// Its own lines, without those of the components inside it, in the order of their names.
    pub properties: Vec<ContentLine<'a>>,
}

impl<'a> Component<'a> {
    /// The properties called `name`. Programs write blank ones, which say nothing and are left out.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &ContentLine<'a>> {
        let first = self.properties.partition_point(|line| line.name.as_str() < name);
        let named = self.properties[first..].iter().take_while(move |line| line.name == name);
        named.filter(|line| !line.value.is_empty())
    }

    /// The first property called `name`.
    pub fn get(&self, name: &str) -> Option<&ContentLine<'a>> {
        self.all(name).next()
    }

    /// The value of the first property called `name`.
    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.get(name).map(|line| line.value)
    }

    /// Whether a property called `name` has `value`, in any letter case.
    pub fn has(&self, name: &str, value: &str) -> bool {
        self.all(name).any(|line| line.value.eq_ignore_ascii_case(value))
    }

    /// Whether the event was called off.
    pub fn is_cancelled(&self) -> bool {
        self.has("STATUS", "CANCELLED")
    }

    /// Whether it changes the occurrence that it names and all that follow.
    pub fn changes_later_ones(&self) -> bool {
        let range = self.get("RECURRENCE-ID").and_then(|line| line.parameter("RANGE"));
        range.is_some_and(|range| range.eq_ignore_ascii_case("THISANDFUTURE"))
    }

    /// Whether it changes an occurrence that a later version of `series` no longer reaches.
    fn is_left_behind_by(&self, series: &Self) -> bool {
        let date = |text: &str| text.get(..8)?.parse::<Date>().ok();
        let until = |rule: &ContentLine| date(rule.value.split_once("UNTIL=")?.1)?.tomorrow().ok();
        let Some(original) = self.value("RECURRENCE-ID").and_then(date) else { return false };
        self.sequence() < series.sequence()
            && series.get("RDATE").is_none()
            && series.get("RRULE").is_some()
            && series.all("RRULE").all(|rule| until(rule).is_some_and(|until| until < original))
    }

    fn sequence(&self) -> i64 {
        self.value("SEQUENCE").and_then(|number| number.parse().ok()).unwrap_or(0)
    }
}

/// Every component of a text, in the order in which they begin.
#[derive(Debug)]
pub struct Components<'a> {
    /// The first has no name, and holds the lines that lie outside all others.
    pub all: Vec<Component<'a>>,
    /// The first `END` line that does not close the component that is open.
    pub stray_end: Option<usize>,
    /// Whether a component is never closed.
    pub is_cut_short: bool,
}

impl<'a> Components<'a> {
    /// Sorts `lines` into their components.
    pub fn new(lines: impl IntoIterator<Item = ContentLine<'a>>) -> Self {
        let mut all = vec![Component::default()];
        let mut open = 0;
        let mut stray_end = None;
        for line in lines {
            match line.name.as_str() {
                "BEGIN" => {
                    let name = line.value.to_ascii_uppercase();
                    let properties = Vec::new();
                    all.push(Component { name, line: line.number, parent: open, properties });
                    open = all.len() - 1;
                }
                "END" => {
                    if open == 0 || !line.value.eq_ignore_ascii_case(&all[open].name) {
                        stray_end.get_or_insert(line.number);
                    }
                    open = all[open].parent;
                }
                _ => all[open].properties.push(line),
            }
        }
        for component in &mut all {
            component.properties.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Self { all, stray_end, is_cut_short: open != 0 }
    }

    /// The components called `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Component<'a>> {
        self.all.iter().filter(move |component| component.name == name)
    }

    /// The name of the zone that Google and Apple give a whole calendar.
    pub fn calendar_zone(&self) -> Option<&'a str> {
        self.named("VCALENDAR").find_map(|calendar| calendar.value("X-WR-TIMEZONE"))
    }
}

/// `events` without those that a later version, by its `SEQUENCE`, has overtaken.
pub fn latest_versions<'c, 'a>(mut events: Vec<&'c Component<'a>>) -> Vec<&'c Component<'a>> {
    let key = |event: &Component<'a>| Some((event.value("UID")?, event.value("RECURRENCE-ID")));
    let mut latest = HashMap::new();
    for event in &events {
        let sequence = latest.entry(key(event)).or_insert(i64::MIN);
        *sequence = event.sequence().max(*sequence);
    }
    events.retain(|event| key(event).is_none() || event.sequence() == latest[&key(event)]);
    let series: HashMap<_, _> = events.iter().map(|event| (key(event), *event)).collect();
    events.retain(|event| {
        let series = key(event).and_then(|(uid, _)| series.get(&Some((uid, None))));
        series.is_none_or(|series| !event.is_left_behind_by(series))
    });
    events
}

/// The date that a time in UTC stands for in a whole-day event, whose own zone is not known.
///
/// Outlook writes the local midnight that begins the day, and Apple the day's last second.
pub fn whole_day_of(utc: DateTime) -> Date {
    // Midnight is at most 13 hours ahead of UTC's, and less than 11 behind it.
    let hours = if utc.second() == 59 { -11 } else { 13 };
    utc.saturating_add(SignedDuration::from_secs(hours * 3600 + 1)).date()
}
