//! Time zones, English date phrases, holidays, working time and recurrence.
//!
//! The crate is pure: it never reads the clock, a file or the environment. The caller hands it
//! `now` and the zone database. Whenever a function has to choose for the caller (which 01:30,
//! which Friday, which Springfield), it says so in the [`Warnings`] that it is given.
//!
//! Moments are [`jiff`]'s. This reads one, adds a deadline of 16 working hours in Bavaria, and
//! writes the result for someone in New York:
//!
//! ```
//! use dayshift_time::arithmetic::Amount;
//! use dayshift_time::business::WorkingCalendar;
//! use dayshift_time::jiff::Timestamp;
//! use dayshift_time::{Warnings, holiday, pattern, phrase::Reader, zone::Zones};
//!
//! let zones = Zones::bundled();
//! let mut warnings = Warnings::new();
//! let now: Timestamp = "2027-01-04T08:00Z".parse()?; // or Timestamp::now()
//!
//! let munich = zones.resolve("Munich", &mut warnings)?;
//! let reader = Reader::new(now.to_zoned_datetime(munich.rules().clone()), &zones);
//! let opened = reader.read("tomorrow at 3", &mut warnings)?.moment;
//!
//! let bavaria = holiday::find("DE-BY", &mut warnings)?.calendar();
//! let office = WorkingCalendar::default().holidays(bavaria);
//! let allowed = Amount::parse("16 business hours", &mut warnings)?;
//! let due = allowed.add_to(&opened, &office, &mut warnings)?.moment;
//!
//! let there = due.with_time_zone(zones.resolve("NYC", &mut warnings)?.rules().clone());
//! assert_eq!(pattern::format(&there, "EEEE h:mm a zzz", &mut warnings)?, "Friday 9:00 AM EST");
//! assert_eq!(warnings.as_slice(), ["No am or pm was given: took 15:00, not 03:00"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start with |
//! | --- | --- |
//! | find a zone by its name, city or offset | [`zone::Zones`] |
//! | read a date, from ISO 8601 to English | [`phrase::Reader`] |
//! | place a wall time across a clock change | [`wall::resolve`] |
//! | add and measure | [`arithmetic::Amount`], [`arithmetic::Difference`] |
//! | list holidays | [`holiday::find`] |
//! | count working days and hours | [`business::WorkingCalendar`] |
//! | expand an RRULE or a cron line | [`recurrence::Recurrence`] |
//! | split, fold or escape iCalendar lines | [`icalendar`] |
//! | find a time to meet | [`meeting::Meeting`] |
//! | write a moment | [`pattern::format`], [`text`] |
//!
//! Places and holidays are built in, and unpacked on first use. Every refusal is an [`Error`] with
//! an [`ErrorKind`] to match on, a message for people, and often a hint.

pub mod arithmetic;
pub mod business;
mod error;
pub mod holiday;
pub mod icalendar;
pub mod meeting;
pub mod pattern;
pub mod phrase;
pub mod recurrence;
pub mod text;
mod unit;
pub mod wall;
mod warnings;
pub mod zone;

pub use error::{Error, ErrorKind, Result};
pub use jiff;
pub use warnings::Warnings;
