//! What an operation is handed while it runs.

use dayshift_api::{Cancellation, Role};
use dayshift_time::Warnings;
use jiff::Timestamp;

use crate::Service;

/// Who is calling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Caller {
    /// What the rate limit counts calls against.
    pub id: String,
    /// What the caller is allowed.
    pub role: Role,
    /// Whether the rate limit applies, as it does unless this is cleared.
    pub rate_limited: bool,
}

impl Caller {
    /// A caller whom the rate limit knows as `id`.
    pub fn new(id: impl Into<String>, role: Role) -> Self {
        Self { id: id.into(), role, rate_limited: true }
    }

    /// Whoever started this process, and so may do anything with its data.
    pub fn local() -> Self {
        Self::new("local", Role::Admin)
    }
}

/// One call of one operation.
pub(crate) struct Call<'a> {
    pub(crate) service: &'a Service,
    pub(crate) caller: &'a Caller,
    pub(crate) cancellation: &'a Cancellation,
    /// When the call began, so that all of one answer agrees on what "now" is.
    pub(crate) now: Timestamp,
    pub(crate) warnings: Warnings,
}

impl Call<'_> {
    /// The assumptions made so far, for the answer's `warnings`.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings).into_vec()
    }
}
