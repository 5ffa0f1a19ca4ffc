//! How much time there is to fix a bug.

use std::fmt;

use dayshift_api::{Error, Result};
use dayshift_time::text::quoted;
use dayshift_timetools::WithField;
use jiff::{SignedDuration, Span};
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

const MAX_COUNT: u16 = 1000;

/// It is stored as JSON, so the names that `serde` gives stay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Deadline {
    #[serde(rename = "hours")]
    BusinessHours(u16),
    #[serde(rename = "days")]
    BusinessDays(u16),
    #[serde(rename = "clock_hours")]
    Hours(u16),
    #[serde(rename = "calendar_days")]
    Days(u16),
    #[serde(rename = "none")]
    None,
}

impl Deadline {
    pub(super) fn parse(text: &str, field: &str) -> Result<Self> {
        let hint = format!(
            "Give up to {MAX_COUNT} whole hours or days, as in \"24 hours\" or \"2 business days\", or \"none\""
        );
        Self::read(&text.trim().to_lowercase()).ok_or_else(|| {
            Error::invalid(field, format!("{} is no deadline", quoted(text))).with_hint(hint)
        })
    }

    fn read(text: &str) -> Option<Self> {
        if text == "none" {
            return Some(Self::None);
        }
        let text = text.strip_prefix("in ").unwrap_or(text).trim_start();
        let (digits, words) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let count = digits.parse().ok().filter(|count| (1..=MAX_COUNT).contains(count))?;
        let words: Vec<&str> = words.split_whitespace().collect();
        let (is_business, unit) = match words.as_slice() {
            ["business" | "working", unit] => (true, *unit),
            [unit] | ["calendar", unit] => (false, *unit),
            _ => return None,
        };
        match (is_business, unit) {
            (true, "h" | "hour" | "hours") => Some(Self::BusinessHours(count)),
            (true, "d" | "day" | "days") => Some(Self::BusinessDays(count)),
            (false, "h" | "hour" | "hours") => Some(Self::Hours(count)),
            (false, "d" | "day" | "days") => Some(Self::Days(count)),
            (false, "w" | "week" | "weeks") if count * 7 <= MAX_COUNT => {
                Some(Self::Days(count * 7))
            }
            _ => None,
        }
    }

    /// When it ends, if it starts now.
    pub(super) fn end(self, work: &Work<'_>, call: &mut Call<'_>) -> Result<Option<StoredDue>> {
        const FIELD: &str = "due";
        let now = work.zoned(work.now);
        let after = |span: Span| {
            let end = now.checked_add(span).ok();
            end.map(|end| StoredDue::at(&end, FIELD)).transpose()
        };
        match self {
            Self::BusinessHours(hours) => {
                let calendar = work.workspace.calendar(call)?;
                let hours = SignedDuration::from_hours(hours.into());
                let end = calendar.add_hours(&now, hours, &mut call.warnings).with_field(FIELD)?;
                Ok(Some(StoredDue::at(&end, FIELD)?))
            }
            Self::BusinessDays(days) => {
                let calendar = work.workspace.calendar(call)?;
                let day = calendar
                    .add_days(now.date(), days.into(), &mut call.warnings)
                    .with_field(FIELD)?;
                let day = day.to_zoned_datetime(now.time_zone().clone()).ok();
                day.map(|day| StoredDue::end_of_day(&day, FIELD)).transpose()
            }
            Self::Hours(hours) => after(Span::new().hours(i64::from(hours))),
            Self::Days(days) => after(Span::new().days(i64::from(days))),
            Self::None => Ok(None),
        }
    }
}

impl fmt::Display for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, unit) = match self {
            Self::BusinessHours(count) => (count, "business hour"),
            Self::BusinessDays(count) => (count, "business day"),
            Self::Hours(count) => (count, "hour"),
            Self::Days(count) => (count, "day"),
            Self::None => return f.write_str("none"),
        };
        write!(f, "{count} {unit}{}", if *count == 1 { "" } else { "s" })
    }
}
