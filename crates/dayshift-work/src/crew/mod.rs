//! The crew: what runs publish of themselves, and how people steer them.
//!
//! The queue is the record of who holds what. A run's report only adds to that, so a report that is
//! stale cannot show an attempt that has ended.

mod control;
mod night;
mod runs;
mod status;
#[cfg(test)]
mod tests;

use dayshift_api::Moment;

use crate::call::Call;

/// The time, for an answer about a workspace that does not exist yet.
fn now(call: &Call<'_>) -> Moment {
    let zone = call.service.time.default_zone().0.rules().clone();
    Moment::new(&call.now.to_zoned_datetime(zone))
}
