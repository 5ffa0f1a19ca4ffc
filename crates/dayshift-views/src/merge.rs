//! Putting a person's changes on top of what others have saved meanwhile.

use dayshift_api::{Code, Error, Result};

/// A field that someone else changed while the person was changing it too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The field's name, as an error gives it.
    pub field: &'static str,
    /// Its caption.
    pub title: &'static str,
    /// What it holds now.
    pub theirs: String,
}

/// A form's fields when the person began, and as they have typed them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edited<T> {
    /// What they started from.
    pub base: T,
    /// What they want.
    pub typed: T,
}

impl<T: Clone> Edited<T> {
    /// Begins an edit with nothing changed.
    pub fn of(base: T) -> Self {
        Self { typed: base.clone(), base }
    }
}

/// The conflicts that were met while merging field by field.
#[derive(Default)]
pub(crate) struct Merge(pub(crate) Vec<Conflict>);

impl Merge {
    /// The person's value if they changed it, and otherwise the present one.
    pub(crate) fn field<T: Clone + PartialEq + ToString>(
        &mut self,
        (field, title): (&'static str, &'static str),
        [base, mine, theirs]: [&T; 3],
    ) -> T {
        if mine == base {
            return theirs.clone();
        }
        if theirs != base && theirs != mine {
            self.0.push(Conflict { field, title, theirs: theirs.to_string() });
        }
        mine.clone()
    }
}

/// The present list, with the person's additions and without their removals.
pub(crate) fn list<T: Clone + Ord>([base, mine, theirs]: [&Vec<T>; 3]) -> Vec<T> {
    let kept = theirs.iter().filter(|item| mine.contains(item) || !base.contains(item));
    let added = mine.iter().filter(|item| !base.contains(item));
    let mut merged = Vec::from_iter(kept.chain(added).cloned());
    merged.sort();
    merged.dedup();
    merged
}

/// Refuses to save `subject` if there is any conflict.
pub(crate) fn refuse_conflicts(subject: &str, conflicts: &[Conflict]) -> Result<()> {
    let mut titles = Vec::from_iter(conflicts.iter().map(|conflict| conflict.title));
    titles.dedup();
    if titles.is_empty() {
        return Ok(());
    }
    let message = format!("Someone else changed {subject} meanwhile: {}", titles.join(", "));
    Err(Error::new(Code::VersionConflict, message)
        .with_hint("What you typed is kept. Compare it with theirs, and save again"))
}

/// Text as a box of several lines gives it back, so that an untouched one is not taken as changed.
pub fn box_text(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.trim_start_matches('\n').trim_end().to_owned()
}
