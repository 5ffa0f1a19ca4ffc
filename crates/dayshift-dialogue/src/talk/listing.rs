//! Reading lists out, a few items at a time.

use dayshift_api::Result;
use dayshift_api::work::{Page, TodoList, TodoRow};

use super::Conversation;
use crate::state::Listing;

/// How many items are read in one reply.
pub(super) const SPOKEN: usize = 3;
/// How many items "more" can reach.
pub(super) const KEPT: usize = 12;

impl Conversation<'_> {
    pub(super) fn list(&self, filter: TodoList) -> Result<Page<TodoRow>> {
        let workspace = self.workspace_argument.clone();
        let limit = filter.limit.or(Some(KEPT as u32));
        self.client.run(&TodoList { workspace, limit, ..filter })
    }

    /// Starts on a list of `total` items, of which these are the first.
    pub(super) fn read_out(&mut self, items: Vec<(Option<String>, String)>, total: u64) -> String {
        self.state.listing = Listing { items, heard: 0..0, total };
        self.read_on()
    }

    fn read_on(&mut self) -> String {
        let Listing { items, heard, total } = &mut self.state.listing;
        let next: Vec<_> = items.iter().skip(heard.end).take(SPOKEN).collect();
        *heard = heard.end..heard.end + next.len();
        self.state.focus = next.first().filter(|_| next.len() == 1).and_then(|it| it.0.clone());
        let mut sentences: Vec<String> = next.iter().map(|(_, text)| format!("{text}.")).collect();
        match total.saturating_sub(heard.end as u64) {
            0 => {}
            left if heard.end < items.len() => {
                sentences.push(format!("Say more for the other {left}."))
            }
            left => sentences.push(format!("The other {left} are best read on a screen.")),
        }
        sentences.join(" ")
    }

    pub(super) fn more(&mut self) -> Result<String> {
        if self.state.listing.heard.end < self.state.listing.items.len() {
            return Ok(self.read_on());
        }
        Ok(match &self.state.focus {
            Some(id) => self.describe(&self.get(id)?),
            None => "There is no more to read.".to_owned(),
        })
    }

    /// "The second one" counts in what was read last, and "the fifth" from the start.
    pub(super) fn listed(&self, position: usize) -> Option<String> {
        let Listing { items, heard, .. } = &self.state.listing;
        let start = if position <= heard.len() { heard.start } else { 0 };
        let index = position.checked_sub(1)?.checked_add(start).filter(|it| *it < heard.end)?;
        items.get(index)?.0.clone()
    }
}
