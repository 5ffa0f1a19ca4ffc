//! From the bytes of an iCalendar file to its events' properties.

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
    fn read(line: usize, text: &str) -> Option<Self> {
        let mut in_quotes = false;
        let (head, value) = text.split_once(|c| {
            in_quotes ^= c == '"';
            c == ':' && !in_quotes
        })?;
        let mut parts = head.split(';');
        let name = parts.next()?.trim().to_ascii_uppercase();
        let zone = (parts.filter_map(|part| part.split_once('=')))
            .find(|(key, _)| key.eq_ignore_ascii_case("TZID"))
            .map(|(_, zone)| zone.trim_matches('"').to_owned());
        Some(Self { line, name, zone, value: value.trim().to_owned() })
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
        let mut escaped = false;
        let summary = self.get("SUMMARY").map_or("", |summary| &summary.value);
        let plain = summary.chars().filter_map(|c| {
            let after_backslash = escaped;
            escaped = c == '\\' && !after_backslash;
            let is_break = c.is_control() || (after_backslash && matches!(c, 'n' | 'N'));
            (!escaped).then_some(if is_break { ' ' } else { c })
        });
        let plain: String = plain.take(100).collect();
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
    let mut file = File { events: Vec::new(), zone: None };
    let mut open = Vec::new();
    let mut is_calendar = false;
    for (line, text) in lines(bytes) {
        let Some(property) = Property::read(line, &text) else { continue };
        match (property.name.as_str(), open.last().map(String::as_str)) {
            ("BEGIN", _) => {
                is_calendar |= property.is("VCALENDAR");
                if property.is("VEVENT") {
                    file.events.push(Event { line, properties: Vec::new() });
                }
                open.push(property.value.to_ascii_uppercase());
            }
            ("END", Some(innermost)) if property.is(innermost) => drop(open.pop()),
            ("END", _) => return Err(format!("line {line} ends something that has not begun")),
            ("X-WR-TIMEZONE", _) => file.zone = Some(property.value.chars().take(200).collect()),
            (_, Some("VEVENT")) => {
                file.events.last_mut().expect("an event has begun").properties.push(property);
            }
            _ => {}
        }
    }
    match (is_calendar, open.is_empty()) {
        (false, _) => Err("it is not an iCalendar (.ics) file".to_owned()),
        (true, false) => Err("it is cut short, before END:VCALENDAR".to_owned()),
        (true, true) => Ok(file),
    }
}

/// The unfolded lines, each with its number.
fn lines(bytes: &[u8]) -> Vec<(usize, String)> {
    // Some programs fold in the middle of a character, so UTF-8 is unfolded before it is decoded.
    let decoded = encoding_rs::Encoding::for_bom(bytes)
        .filter(|(encoding, _)| *encoding != encoding_rs::UTF_8)
        .map(|(encoding, _)| encoding.decode(bytes).0);
    let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines: Vec<(usize, Vec<u8>)> = Vec::new();
    for (number, line) in (1..).zip(bytes.split(|byte| *byte == line_end)) {
        let line = line.split(|byte| *byte == b'\r').next().unwrap_or_default();
        match (line, lines.last_mut()) {
            ([], _) => {}
            ([b' ' | b'\t', rest @ ..], Some((_, unfolded))) => unfolded.extend_from_slice(rest),
            _ => lines.push((number, line.to_vec())),
        }
    }
    let decode = |line: &[u8]| encoding_rs::UTF_8.decode_with_bom_removal(line).0.into_owned();
    lines.iter().map(|(number, line)| (*number, decode(line))).collect()
}
