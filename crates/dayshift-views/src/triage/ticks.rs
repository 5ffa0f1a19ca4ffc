//! Which reports and groups are ticked.

use dayshift_api::triage::Section;

use super::{Seen, Triage, TriageSummary};
use crate::Tick;
use crate::label::counted;

/// Ticked reports and groups.
pub type Ticks = crate::Ticks<Seen>;

impl Tick for Seen {
    type Row = TriageSummary;

    fn of_row(row: &TriageSummary) -> Option<Self> {
        row.tickable.then(|| row.seen())
    }

    fn id(&self) -> &str {
        &self.id
    }
}

impl Ticks {
    /// Follows lists that were loaded anew: a row that is no longer shown is no longer ticked.
    pub fn keep_shown(&mut self, triage: &Triage) {
        let queues = [Section::Reports, Section::Groups].map(|section| triage.section(section));
        self.keep_among(queues.iter().flat_map(|queue| &queue.list.rows));
    }

    /// Such as `2 reports and 1 group`. It is empty when nothing is ticked.
    pub fn summary(&self) -> String {
        let count = |(prefix, noun)| {
            let count = self.rows().iter().filter(|row| row.id.starts_with(prefix)).count();
            (count > 0).then(|| counted(count as u64, noun))
        };
        let kinds = [("R-", "report"), ("G-", "group")];
        kinds.into_iter().filter_map(count).collect::<Vec<_>>().join(" and ")
    }
}
