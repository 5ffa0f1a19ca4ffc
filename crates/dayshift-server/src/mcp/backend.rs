//! What carries out the calls of one MCP client.

use dayshift_api::{Answer, Cancellation, Client, Entry, Result};
use serde_json::Value;

use super::parts::{self, Budget};

/// A client, behind its transport's rate limit.
#[derive(Clone, Copy)]
pub(crate) struct Backend<'a> {
    pub(crate) client: &'a dyn Client,
    /// Counts a call of an operation against the rate limit, or refuses it.
    pub(crate) count_call: &'a (dyn Fn(&Entry) -> Result<()> + Sync),
}

impl Backend<'_> {
    /// Answers one request, which counts once however many calls it takes.
    pub(super) fn call(
        self,
        entry: &'static Entry,
        arguments: Value,
        budget: Budget,
        until: &Cancellation,
    ) -> Result<Answer> {
        (self.count_call)(entry)?;
        parts::call(self.client, entry, arguments, budget, until)
    }
}
