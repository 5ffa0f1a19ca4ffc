//! What needs a person, in all of the caller's workspaces. No cost here grows with a queue.

mod list;
mod tally;
#[cfg(test)]
mod tests;
mod todos;

use dayshift_api::work::{InboxCount, InboxGet, InboxItem, InboxSize};
use dayshift_api::{Result, Role, TodoId};

use crate::call::{Call, Run};
use crate::digest::sha256;
use crate::transaction::Work;
use crate::triage::failed;

impl Run for InboxCount {
    fn run(self, call: &mut Call<'_>) -> Result<InboxSize> {
        let tallies = tally::read(call)?.map(|(_, tallies)| tallies).unwrap_or_default();
        let states = tallies.iter().map(|tally| tally.state());
        Ok(InboxSize {
            total: tally::total(&tallies),
            digest: sha256(&String::from_iter(states), 8),
        })
    }
}

impl Run for InboxGet {
    fn run(self, call: &mut Call<'_>) -> Result<InboxItem> {
        let is_group = self.id.trim_start().starts_with(['G', 'g']);
        let found = call.read(self.workspace.as_deref(), |work, call| {
            let get = if is_group { failed::get } else { todos::get };
            Ok(InboxItem { read_only: is_read_only(work, call)?, ..get(work, &self.id)? })
        })?;
        found.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

fn is_read_only(work: &Work<'_>, call: &Call<'_>) -> Result<bool> {
    Ok(call.role_in(work)? < Some(Role::Member))
}
