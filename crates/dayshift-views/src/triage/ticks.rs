//! Which reports and groups are ticked.

use dayshift_api::triage::Section;

use super::{Seen, Triage, TriageSummary};
use crate::label::counted;

/// Ticked rows, in the order of ticking. They outlast a reload, since they are not positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ticks(Vec<Seen>);

impl Ticks {
    /// The rows, as they were last shown.
    pub fn rows(&self) -> &[Seen] {
        &self.0
    }

    /// Whether `id` is ticked.
    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|ticked| ticked.id == id)
    }

    /// Ticks or unticks a row, if it can be ticked.
    pub fn toggle(&mut self, row: &TriageSummary) {
        if self.has(&row.id) {
            self.0.retain(|ticked| ticked.id != row.id);
        } else if row.tickable {
            self.0.push(row.seen());
        }
    }

    /// Ticks every row from the one ticked last to `rows[to]`.
    pub fn extend_to(&mut self, rows: &[TriageSummary], to: usize) {
        let last = self.0.last().and_then(|last| rows.iter().position(|row| row.id == last.id));
        let from = last.unwrap_or(to);
        for row in rows.iter().take(from.max(to) + 1).skip(from.min(to)) {
            if !self.has(&row.id) {
                self.toggle(row);
            }
        }
    }

    /// Follows lists that were loaded anew: a row that is no longer shown is no longer ticked.
    pub fn keep_shown(&mut self, triage: &Triage) {
        let queues = [Section::Reports, Section::Groups].map(|section| triage.section(section));
        let shown = |ticked: &Seen| {
            let mut rows = queues.iter().flat_map(|queue| &queue.list.rows);
            rows.find(|row| row.id == ticked.id).map(TriageSummary::seen)
        };
        self.0 = self.0.iter().filter_map(shown).collect();
    }

    /// Such as `2 reports and 1 group`. It is empty when nothing is ticked.
    pub fn summary(&self) -> String {
        let count = |(prefix, noun)| {
            let count = self.0.iter().filter(|row| row.id.starts_with(prefix)).count();
            (count > 0).then(|| counted(count as u64, noun))
        };
        let kinds = [("R-", "report"), ("G-", "group")];
        kinds.into_iter().filter_map(count).collect::<Vec<_>>().join(" and ")
    }
}
