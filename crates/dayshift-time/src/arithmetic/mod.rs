//! Adding amounts of time, and measuring the time between two moments.
//!
//! Days and longer units move the date and keep the wall time. Hours and shorter units are
//! elapsed time. Across a clock change the two differ:
//!
//! ```
//! use dayshift_time::arithmetic::{Amount, Difference};
//! use dayshift_time::{Warnings, business::WorkingCalendar, jiff::ZonedDateTime};
//!
//! let start: ZonedDateTime = "2026-03-28T12:00[Europe/Berlin]".parse()?;
//! let calendar = WorkingCalendar::default();
//! let warnings = &mut Warnings::new();
//! let end = Amount::parse("1 day 30m", warnings)?.add_to(&start, &calendar, warnings)?.moment;
//! assert_eq!(end.to_string(), "2026-03-29T12:30:00+02:00[Europe/Berlin]");
//! assert_eq!(Difference::between(&start, end.timestamp())?.words(), "23 hours 30 minutes");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod amount;
mod difference;
mod reading;
#[cfg(test)]
mod tests;

pub use self::amount::{Amount, Sum};
pub use self::difference::Difference;
pub use crate::unit::Unit;
