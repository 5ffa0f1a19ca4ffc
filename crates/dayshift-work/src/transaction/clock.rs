//! Due dates, and showing times in a workspace's zone.

use dayshift_api::{Due, Error, Moment, Result};
use dayshift_time::phrase::Reading;
use dayshift_time::text;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::Work;

/// A due date as it is stored. A [`Due`] is how it shows in whichever zone the workspace has then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoredDue {
    /// A whole second.
    pub(crate) at: Timestamp,
    /// Whether it was given as a day, of which `at` is the last second.
    pub(crate) all_day: bool,
}

impl StoredDue {
    /// A day with no time is due at its end.
    pub(crate) fn of(reading: &Reading, field: &str) -> Result<Self> {
        if reading.has_time {
            Self::at(&reading.moment, field)
        } else {
            Self::end_of_day(&reading.moment, field)
        }
    }

    /// The end of the day that `moment` is in.
    pub(crate) fn end_of_day(moment: &ZonedDateTime, field: &str) -> Result<Self> {
        let end = moment.end_of_day().map_err(|_| out_of_range(field))?;
        Ok(Self { all_day: true, ..Self::at(&end, field)? })
    }

    /// That very moment.
    pub(crate) fn at(moment: &ZonedDateTime, field: &str) -> Result<Self> {
        let at = Timestamp::from_second(text::unix_seconds(moment)).ok();
        let at = at.filter(|_| moment.year() >= 1).ok_or_else(|| out_of_range(field))?;
        Ok(Self { at, all_day: false })
    }
}

fn out_of_range(field: &str) -> Error {
    Error::invalid(field, "The date must lie between the years 1 and 9999")
}

/// Drops what the database would not keep.
pub(super) fn whole_milliseconds(moment: Timestamp) -> Timestamp {
    moment - SignedDuration::from_nanos(i64::from(moment.subsec_nanosecond() % 1_000_000))
}

impl Work<'_> {
    pub(crate) fn zoned(&self, moment: Timestamp) -> ZonedDateTime {
        moment.to_zoned_datetime(self.workspace.zone.rules().clone())
    }

    /// A moment as answers show it.
    pub(crate) fn moment(&self, moment: Timestamp) -> Moment {
        Moment::new(&self.zoned(moment))
    }

    /// A due date as answers show it.
    pub(crate) fn due(&self, moment: Timestamp) -> Due {
        Due::new(&self.zoned(moment))
    }
}
