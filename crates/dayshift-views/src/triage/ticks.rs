//! Which reports and groups are ticked.

use super::TriageSummary;
use crate::label::counted;

/// Ticked ids, in the order of ticking. They outlast a reload, since they are not positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ticks(Vec<String>);

impl Ticks {
    /// The ids.
    pub fn ids(&self) -> &[String] {
        &self.0
    }

    /// Whether `id` is ticked.
    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|ticked| ticked == id)
    }

    /// Ticks or unticks a row, if it can be ticked.
    pub fn toggle(&mut self, row: &TriageSummary) {
        if self.has(&row.id) {
            self.0.retain(|id| *id != row.id);
        } else if row.tickable {
            self.0.push(row.id.clone());
        }
    }

    /// Ticks every row from the one ticked last to `rows[to]`.
    pub fn extend_to(&mut self, rows: &[TriageSummary], to: usize) {
        let last = rows.iter().position(|row| Some(&row.id) == self.0.last());
        let from = last.unwrap_or(to);
        for row in rows.iter().take(from.max(to) + 1).skip(from.min(to)) {
            if !self.has(&row.id) {
                self.toggle(row);
            }
        }
    }

    /// Such as `2 reports and 1 group`. It is empty when nothing is ticked.
    pub fn summary(&self) -> String {
        let count = |(prefix, noun)| {
            let count = self.0.iter().filter(|id| id.starts_with(prefix)).count();
            (count > 0).then(|| counted(count as u64, noun))
        };
        let kinds = [("R-", "report"), ("G-", "group")];
        kinds.into_iter().filter_map(count).collect::<Vec<_>>().join(" and ")
    }
}
