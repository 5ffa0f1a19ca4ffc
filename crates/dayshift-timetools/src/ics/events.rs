//! From the bytes of an iCalendar file to its events' properties.

use std::io::Read;

use dayshift_api::encoding;
use dayshift_time::icalendar::{self, ContentLine, Unfolded};

/// A property such as `DTSTART;TZID=Europe/Berlin:20271224T000000`.
pub(super) struct Property {
    /// Where it starts in the file, from 1.
    pub line: usize,
    /// In upper case.
    pub name: String,
    pub zone: Option<String>,
    pub value: String,
}

impl Property {
    fn new(unfolded: &Unfolded) -> Self {
        let parsed = ContentLine::parse(&unfolded.text);
        Self {
            line: unfolded.number,
            zone: parsed.parameter("TZID").map(str::to_owned),
            value: parsed.value.to_owned(),
            name: parsed.name,
        }
    }

    pub fn is(&self, value: &str) -> bool {
        self.value.eq_ignore_ascii_case(value)
    }
}

pub(super) struct Event {
    pub line: usize,
    properties: Vec<Property>,
}

impl Event {
    /// Whether any of the times that decide its days is written in UTC.
    pub fn has_time_in_utc(&self) -> bool {
        let names = ["DTSTART", "DTEND", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"];
        names.iter().flat_map(|name| self.all(name)).any(|it| it.value.contains(['Z', 'z']))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Property> {
        self.properties.iter().filter(move |property| property.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Property> {
        self.all(name).next()
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.all(name).any(|property| property.is(value))
    }

    /// The summary as plain text on one line.
    pub fn title(&self) -> String {
        let summary = self.get("SUMMARY").map_or("", |summary| &summary.value);
        let plain = icalendar::unescape(summary).replace(char::is_control, " ");
        let plain: String = plain.chars().take(100).collect();
        let title = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        if title.is_empty() { "Day off".to_owned() } else { title }
    }
}

pub(super) struct File {
    pub events: Vec<Event>,
    /// The zone that Google and Apple give a whole calendar.
    pub zone: Option<String>,
}

pub(super) fn read(bytes: &[u8]) -> Result<File, String> {
    let mut utf8 = Vec::new();
    encoding::reader(bytes).read_to_end(&mut utf8).map_err(|error| error.to_string())?;
    let mut file = File { events: Vec::new(), zone: None };
    let mut open = Vec::new();
    let mut is_calendar = false;
    for unfolded in icalendar::unfold(&utf8).iter().filter(|line| line.text.contains(':')) {
        let property = Property::new(unfolded);
        let line = property.line;
        match (property.name.as_str(), open.last().map(String::as_str)) {
            ("BEGIN", _) => {
                is_calendar |= property.is("VCALENDAR");
                if property.is("VEVENT") {
                    file.events.push(Event { line, properties: Vec::new() });
                }
                open.push(property.value.to_ascii_uppercase());
            }
            ("END", Some(innermost)) if property.is(innermost) => {
                open.pop();
            }
            ("END", _) => return Err(format!("line {line} ends something that has not begun")),
            ("X-WR-TIMEZONE", _) => file.zone = Some(property.value.chars().take(200).collect()),
            (_, Some("VEVENT")) => {
                file.events.last_mut().expect("an event has begun").properties.push(property);
            }
            _ => {}
        }
    }
    if !is_calendar {
        return Err("it is not an iCalendar (.ics) file".to_owned());
    }
    if !open.is_empty() {
        return Err("it is cut short, before END:VCALENDAR".to_owned());
    }
    Ok(file)
}
