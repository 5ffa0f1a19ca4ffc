//! Time zones, English date phrases, holidays, working time and recurrence.
//!
//! The crate is pure: it never reads the clock, a file or the environment. The caller hands it
//! `now` and the zone database. Whenever a function has to choose for the caller (which 01:30,
//! which Friday, which Springfield), it says so in the [`Warnings`] that it is given.

pub mod arithmetic;

pub mod business;

mod error;

pub mod holiday;

pub mod meeting;

pub mod pattern;

pub mod phrase;

pub mod recurrence;

pub mod text;

pub mod wall;

mod warnings;

pub mod zone;

pub use error::{Error, ErrorKind, Result};
pub use jiff;
pub use warnings::Warnings;
