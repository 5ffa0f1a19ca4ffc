//! Keeping a run's leases. It goes by the wall clock, as the queue does, so it sees the machine's sleep.

use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::semaphore::lock;
use jiff::{SignedDuration, Timestamp};

use crate::crew::{Crew, LEASE_SECONDS};
use crate::job::{Job, LeaseState, Said};

const RENEW_AFTER: SignedDuration = SignedDuration::from_secs(LEASE_SECONDS as i64 / 3);
/// How long an agent may go on after its question has ended the lease.
const AFTER_QUESTION: SignedDuration = SignedDuration::from_secs(30);
/// After a sleep or an outage, other runs get so long to renew their leases before this one claims.
const GRACE: Duration = Duration::from_secs(3);

/// Makes its renewal overdue, so that it is tried at once and shows whether the lease still holds.
pub(crate) fn doubt(job: &Job) {
    if let LeaseState::RenewedAt(at) = &mut *job.lease() {
        *at = Timestamp::UNIX_EPOCH;
    }
}

/// Renews those that are due, and ends the agents that have lost theirs.
pub(crate) fn keep(crew: &Crew) -> Result<()> {
    for job in crew.jobs() {
        let now = Timestamp::now();
        if let Some(Said::Asked { at, .. }) = job.progress().said
            && now.duration_since(at) > AFTER_QUESTION
        {
            job.stop.cancel();
        }
        let state = *job.lease();
        if matches!(state, LeaseState::RenewedAt(at) if now.duration_since(at).abs() > RENEW_AFTER)
        {
            crew.renew(&job)?;
        }
    }
    let now = Timestamp::now();
    let last = lock(&crew.state.leases_kept).replace(now);
    if last.is_some_and(|last| now.duration_since(last) > RENEW_AFTER) {
        crew.queue.control.draining.sleep(GRACE);
    }
    Ok(())
}
