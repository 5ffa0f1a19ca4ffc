//! Writing moments: date-fns and strftime patterns, and wording relative to now.
//!
//! ```
//! use dayshift_time::{Warnings, pattern};
//!
//! let moment = "2026-03-04T15:05[America/New_York]".parse()?;
//! let mut warnings = Warnings::new();
//! assert_eq!(pattern::format(&moment, "EEEE do, h:mm a zzz", &mut warnings)?, "Wednesday 4th, 3:05 PM EST");
//! assert_eq!(pattern::format(&moment, "%Y-%m-%d", &mut warnings)?, "2026-03-04");
//!
//! let now = "2026-03-04T23:05Z".parse()?;
//! assert_eq!(pattern::calendar(&moment, now), "today at 3:05 PM");
//! assert_eq!(pattern::distance(moment.timestamp(), now), "3 hours ago");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod field;
mod mistakes;
mod strftime;
#[cfg(test)]
mod tests;
mod token;
mod wording;

use jiff::ZonedDateTime;

pub use wording::{calendar, distance};

use crate::{Result, Warnings};
use token::Token;

/// Writes `moment` in American English, by a date-fns pattern or, if it has a directive such as
/// `%Y`, a strftime one. A pattern has at most 200 characters. A name such as `ISO 8601` or `unix`
/// stands for its pattern.
///
/// What date-fns refuses (`YYYY-MM-DD`) is refused with the pattern that was probably meant. What
/// it accepts but is probably a mistake (`yyyy-mm-dd`) is followed, with a warning.
pub fn format(moment: &ZonedDateTime, pattern: &str, warnings: &mut Warnings) -> Result<String> {
    mistakes::check_length(pattern)?;
    if let Some(pattern) = named(pattern) {
        return Ok(written(moment, pattern));
    }
    if strftime::is_pattern(pattern) {
        return strftime::format(moment, pattern);
    }
    mistakes::check(pattern, warnings)?;
    Ok(written(moment, pattern))
}

/// The pattern that a name stands for. As tokens, `iso` would give "51st".
fn named(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().replace([' ', '-', '_'], "").as_str() {
        "iso" | "iso8601" | "rfc3339" => "uuuu-MM-dd'T'HH:mm:ss.SSSXXX",
        "rfc2822" | "rfc822" => "EEE, dd MMM yyyy HH:mm:ss xx",
        "unix" | "epoch" | "timestamp" => "t",
        "date" => "uuuu-MM-dd",
        "datetime" => "uuuu-MM-dd HH:mm:ss",
        "time" => "HH:mm:ss",
        "24h" | "24hour" => "HH:mm",
        "12h" | "12hour" => "h:mm a",
        _ => return None,
    })
}

/// Writes `moment` by a date-fns pattern that is known to be sound.
fn written(moment: &ZonedDateTime, pattern: &str) -> String {
    let mut out = String::with_capacity(2 * pattern.len());
    for token in token::split(pattern) {
        match token {
            Token::Plain(text) => out.push_str(text),
            Token::Quoted(text) => out.push_str(&text.replace("''", "'")),
            Token::Preset { date, time } => out.push_str(&written(moment, &preset(date, time))),
            Token::Field(field) => field::write(&mut out, moment, field),
        }
    }
    out
}

/// The pattern that `date` times `P` followed by `time` times `p` stands for.
fn preset(date: usize, time: usize) -> String {
    const DATES: [&str; 5] = ["", "MM/dd/yyyy", "MMM d, y", "MMMM do, y", "EEEE, MMMM do, y"];
    const TIMES: [&str; 5] = ["", "h:mm a", "h:mm:ss a", "h:mm:ss a O", "h:mm:ss a OOOO"];
    let between = match (date, time) {
        (0, _) | (_, 0) => "",
        (1 | 2, _) => ", ",
        _ => " 'at' ",
    };
    [DATES[date.min(4)], between, TIMES[time.min(4)]].concat()
}
