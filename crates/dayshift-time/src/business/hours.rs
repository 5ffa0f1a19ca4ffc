//! The hours of one working day.

use std::borrow::Cow;
use std::fmt;

use crate::{Error, ErrorKind, Result, Warnings, text};

pub(super) const DAY: i32 = 24 * HOUR;
const HOUR: i32 = 3600;
const MOST_WINDOWS: usize = 12;

/// The hours of one working day: none, one window, or several with breaks between them.
///
/// ```
/// use dayshift_time::{Warnings, business::Hours};
///
/// let hours = Hours::parse("8am-12pm, 13:00 to 17:30", &mut Warnings::new())?;
/// assert_eq!(hours.to_string(), "08:00-12:00, 13:00-17:30");
/// # Ok::<(), dayshift_time::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hours(Cow<'static, [(i32, i32)]>);

impl Default for Hours {
    /// 09:00 to 17:00.
    fn default() -> Self {
        Self(Cow::Borrowed(&[(9 * HOUR, 17 * HOUR)]))
    }
}

impl Hours {
    /// No hours at all.
    pub const CLOSED: Self = Self(Cow::Borrowed(&[]));

    /// Reads `closed`, or windows such as `09:00-17:00` or `9am to 5pm` parted by commas.
    ///
    /// A window that ends before it starts is a night shift, and windows listed after it carry
    /// that shift on. `24:00` ends a day.
    pub fn parse(input: &str, warnings: &mut Warnings) -> Result<Self> {
        let lower = input.trim().to_lowercase();
        if matches!(lower.as_str(), "closed" | "off") {
            return Ok(Self::CLOSED);
        }
        let mut windows: Vec<(i32, i32)> = Vec::new();
        for part in lower.replace(" and ", ",").split([',', ';']) {
            if windows.len() == MOST_WINDOWS {
                let message = format!("A day has at most {MOST_WINDOWS} windows of working hours");
                return Err(Error::new(ErrorKind::LimitExceeded, message));
            }
            let (open, close) = window(part.trim(), warnings)?;
            let after_midnight =
                windows.last().is_some_and(|it| it.1 >= DAY && close <= windows[0].0);
            let shift = if after_midnight { DAY } else { 0 };
            windows.push((open + shift, close + shift));
        }
        windows.sort_unstable();
        windows.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Ok(Self(Cow::Owned(windows)))
    }

    pub(super) fn from_windows(windows: &[(i32, i32)]) -> Self {
        Self(Cow::Owned(windows.to_vec()))
    }

    /// Each window's opening and closing, in seconds on the wall clock since the day's midnight.
    pub(super) fn windows(&self) -> &[(i32, i32)] {
        &self.0
    }
}

impl fmt::Display for Hours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |&(open, close): &(i32, i32)| {
            format!("{}-{}", clock_text(open.rem_euclid(DAY)), clock_text((close - 1) % DAY + 1))
        };
        match self.windows() {
            [] => f.write_str("closed"),
            windows => f.write_str(&windows.iter().map(shown).collect::<Vec<_>>().join(", ")),
        }
    }
}

pub(super) fn clock_text(seconds: i32) -> String {
    let shown = format!("{:02}:{:02}", seconds / HOUR, seconds / 60 % 60);
    if seconds % 60 == 0 { shown } else { format!("{shown}:{:02}", seconds % 60) }
}

fn window(input: &str, warnings: &mut Warnings) -> Result<(i32, i32)> {
    let refuse = |cause: &str, hint: &str| {
        let message = format!("The working hours {} {cause}", text::quoted(input));
        Error::new(ErrorKind::InvalidTime, message).with_hint(hint)
    };
    let (open, close) = (input.split_once(['-', '–', '—']).or_else(|| input.split_once(" to ")))
        .and_then(|(open, close)| Clock::read(open).zip(Clock::read(close)))
        .filter(|(open, _)| open.seconds < DAY)
        .ok_or_else(|| {
            refuse("are not two clock times", "Write them as 09:00-17:00; 24:00 ends a day")
        })?;
    let mut from = open.seconds;
    let mut to = close.seconds;
    if close.may_be_pm && !open.is_pm && (to..13 * HOUR).contains(&from) {
        to += 12 * HOUR;
        let input = text::quoted(input);
        let read = [from, to].map(clock_text).join("-");
        warnings.add(format!("Took {input} as {read}, not as a night shift"));
    } else if open.may_be_pm && close.is_pm && from + 12 * HOUR < to {
        from += 12 * HOUR;
        let input = text::quoted(input);
        let read = [from, to].map(clock_text).join("-");
        warnings.add(format!("Took {input} as {read}"));
    }
    if from == to {
        return Err(refuse("end when they start", "Write 00:00-24:00 for all day, or \"closed\""));
    }
    Ok((from, if to < from { to + DAY } else { to }))
}

struct Clock {
    seconds: i32,
    /// Written as people write an afternoon hour when they leave out "pm": `5` or `5:30`.
    may_be_pm: bool,
    is_pm: bool,
}

impl Clock {
    fn read(input: &str) -> Option<Self> {
        let input = match input.trim() {
            "noon" => "12pm",
            "midnight" => "12am",
            other => other,
        };
        let end = input.find(|c: char| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(input.len());
        let (digits, suffix) = input.split_at(end);
        let parts: Vec<&str> = match digits.len() {
            4 if !digits.contains([':', '.']) => vec![&digits[..2], &digits[2..]],
            _ => digits.split([':', '.']).collect(),
        };
        if parts.len() > 3 || parts[1..].iter().any(|part| part.len() != 2) {
            return None;
        }
        let part = |at: usize| parts.get(at).map_or(Some(0), |it| it.parse::<u8>().ok());
        let hour = i32::from(part(0)?);
        let minute = i32::from(part(1)?);
        let second = i32::from(part(2)?);
        let (hour, may_be_pm, is_pm) = match (suffix.trim(), hour) {
            ("", 1..=11) => (hour, parts[0].len() == 1 || matches!(digits, "10" | "11"), false),
            ("", _) => (hour, false, false),
            ("am" | "a.m.", 1..=12) => (hour % 12, false, false),
            ("pm" | "p.m.", 1..=12) => (hour % 12 + 12, false, true),
            _ => return None,
        };
        let seconds = hour * HOUR + minute * 60 + second;
        (minute.max(second) < 60 && seconds <= DAY).then_some(Self { seconds, may_be_pm, is_pm })
    }
}
