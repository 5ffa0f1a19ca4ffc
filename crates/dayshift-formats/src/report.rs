//! What an import left out or assumed.

use std::collections::BTreeSet;

use serde::Serialize;

const MAX_EXAMPLES: usize = 10;
/// The most distinct reasons or field names that are told apart.
const MAX_KINDS: usize = 200;

/// What an import left out or assumed. Its size is bounded, whatever the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    /// Items, links and values that were not taken.
    pub left_out: Vec<Note>,
    /// Fields or columns that held something for which a TODO has no place.
    pub unused_fields: BTreeSet<String>,
    /// Choices that were made on the way.
    #[serde(rename = "warnings")]
    pub assumed: Vec<Note>,
}

/// One thing that happened, however often.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// What happened, and why.
    pub reason: String,
    /// How often.
    pub count: usize,
    /// The first ten places.
    pub examples: Vec<String>,
}

impl Report {
    /// Records that `what` was not taken.
    pub fn leave_out(&mut self, reason: &str, what: &str) {
        count(&mut self.left_out, reason, what);
    }

    /// Records a choice that was made for `what`.
    pub fn assume(&mut self, reason: &str, what: &str) {
        count(&mut self.assumed, reason, what);
    }

    pub(crate) fn unused(&mut self, field: &str) {
        if self.unused_fields.len() < MAX_KINDS && !self.unused_fields.contains(field) {
            self.unused_fields.insert(field.chars().take(100).collect());
        }
    }
}

fn count(notes: &mut Vec<Note>, reason: &str, what: &str) {
    let find = |reason: &str| notes.iter().position(|note| note.reason == reason);
    let reason = if notes.len() < MAX_KINDS || find(reason).is_some() { reason } else { "Others" };
    let index = find(reason).unwrap_or_else(|| {
        notes.push(Note { reason: reason.to_owned(), count: 0, examples: Vec::new() });
        notes.len() - 1
    });
    let note = &mut notes[index];
    note.count += 1;
    if note.examples.len() < MAX_EXAMPLES {
        note.examples.push(what.chars().take(200).collect());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_small_and_still_counts_everything() {
        let mut report = Report::default();
        for number in 0..1000 {
            report.leave_out("Same", "here");
            report.leave_out(&number.to_string(), "there");
            report.unused(&number.to_string());
        }
        assert_eq!((report.left_out.len(), report.unused_fields.len()), (201, 200));
        assert_eq!((report.left_out[0].count, report.left_out[0].examples.len()), (1000, 10));
        assert_eq!(report.left_out.iter().map(|note| note.count).sum::<usize>(), 2000);
    }
}
