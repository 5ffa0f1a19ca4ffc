//! iCalendar's content lines and date values, as files hold them and as people paste them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use crate::recurrence::invalid;
use crate::text::quoted;
use crate::zone::Zones;
use crate::{Result, Warnings};

const PROPERTIES: [&str; 8] =
    ["DTSTART", "RRULE", "EXDATE", "RDATE", "EXRULE", "DTEND", "BEGIN", "END"];

/// One unfolded line, such as `DTSTART;TZID=Asia/Tokyo:20260105T090000`.
pub(super) struct Line<'a> {
    /// In capitals.
    pub name: String,
    parameters: &'a str,
    pub value: &'a str,
}

/// A date or date-time value.
pub(super) struct Stamp {
    pub wall: DateTime,
    pub has_time: bool,
    /// `None` if the value floats.
    pub zone: Option<TimeZone>,
}

/// The text's lines, with folded ones joined.
pub(super) fn unfold(text: &str) -> Vec<String> {
    // A shell hands over `\n` as two characters. In a whole event it is an escape inside a text.
    let text = if text.contains('\n') { text.to_owned() } else { one_per_line(text) };
    let mut lines: Vec<String> = Vec::new();
    for line in text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()) {
        let folded = line.strip_prefix([' ', '\t']).filter(|rest| !starts_property(rest.trim()));
        match (folded, lines.last_mut()) {
            (Some(rest), Some(last)) => last.push_str(rest),
            _ => lines.push(line.trim_start().to_owned()),
        }
    }
    lines
}

fn one_per_line(text: &str) -> String {
    let text = text.replace("\\r", "").replace("\\n", "\n");
    let breaks = |word| [if starts_property(word) { "\n" } else { " " }, word];
    text.split(' ').flat_map(breaks).collect()
}

fn starts_property(text: &str) -> bool {
    let name = text.split_once([':', ';']).map_or("", |(name, _)| name);
    PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

impl<'a> Line<'a> {
    pub fn split(line: &'a str) -> Self {
        let end = line.find([':', ';']).unwrap_or(line.len());
        if line[..end].contains('=') {
            return Self { name: "RRULE".to_owned(), parameters: "", value: line.trim() };
        }
        // A zone's name may hold a colon: "(UTC+01:00) Amsterdam, Berlin".
        let mut is_enclosed = [false; 2];
        let colon = line.find(|c| {
            match c {
                '"' => is_enclosed[0] ^= true,
                '(' | ')' => is_enclosed[1] = c == '(',
                _ => {}
            }
            c == ':' && is_enclosed == [false; 2]
        });
        let (head, value) = line.split_at(colon.unwrap_or(line.len()));
        Self {
            name: line[..end].trim().to_ascii_uppercase(),
            parameters: &head[end..],
            value: value.trim_start_matches(':').trim(),
        }
    }

    pub fn parameter(&self, name: &str) -> Option<&'a str> {
        let mut pairs = self.parameters.split(';').filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim().trim_matches('"'))
    }

    /// The line's dates. A period counts by its start.
    pub fn stamps(&self, zones: &Zones, warnings: &mut Warnings) -> Result<Vec<Stamp>> {
        let zone = self.parameter("TZID").map(|id| zone(id, zones, warnings)).transpose()?;
        let read = |value: &str| {
            let stamp = Stamp::read(&self.name, value.split('/').next().unwrap_or(value))?;
            Ok(Stamp { zone: stamp.zone.or_else(|| zone.clone()), ..stamp })
        };
        self.value.trim_end_matches(',').split(',').map(read).collect()
    }
}

fn zone(id: &str, zones: &Zones, warnings: &mut Warnings) -> Result<TimeZone> {
    // Some programs put their own name first: "/example.org/2005_1/America/New_York".
    let tails = id.match_indices('/').filter(|_| id.starts_with('/')).take(5);
    let found = tails.into_iter().find_map(|(slash, _)| zones.find(&id[slash + 1..], warnings));
    Ok(found.map_or_else(|| zones.resolve(id, warnings), Ok)?.rules().clone())
}

impl Stamp {
    /// Reads `20260105`, `20260105T090000` or `20260105T090000Z`, also with `-` and `:`.
    pub fn read(name: &str, value: &str) -> Result<Self> {
        Self::parse(value.trim()).ok_or_else(|| {
            invalid(format!("{name} has {}, which is not a date", quoted(value))).with_hint(
                "Write 20260105, 20260105T090000, or 20260105T090000Z for UTC; a zone goes \
                 before the colon, as in DTSTART;TZID=Europe/Paris:20260105T090000",
            )
        })
    }

    fn parse(value: &str) -> Option<Self> {
        let bare = value.strip_suffix(['Z', 'z']);
        let zone = bare.map(|_| TimeZone::UTC);
        let value = bare.unwrap_or(value);
        let Some((date, time)) = value.split_once(['T', 't', ' ']) else {
            let wall = value.parse::<Date>().ok()?.to_datetime(Time::MIN);
            return Some(Self { wall, has_time: false, zone });
        };
        // jiff would read past an offset and drop it.
        if !time.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte)) {
            return None;
        }
        let time: Time = format!("T{time}").parse().ok()?;
        let wall = date.parse::<Date>().ok()?.at(time.hour(), time.minute(), time.second(), 0);
        Some(Self { wall, has_time: true, zone })
    }
}
