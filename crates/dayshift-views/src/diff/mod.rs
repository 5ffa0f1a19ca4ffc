//! The changes that an attempt made, as files and numbered lines.

mod hidden;
mod parse;
mod path;

use std::ops::Range;

pub use self::hidden::{Piece, pieces};
use crate::label::{counted, number};
use crate::{Label, Tone};

/// What `git diff` printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// In git's order.
    pub files: Vec<FileDiff>,
    /// Whether only its start was kept.
    pub is_cut: bool,
}

/// The changes to one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileDiff {
    /// Its path, or for a deleted file the one that it had.
    pub path: String,
    /// The path that it was renamed or copied from.
    pub old_path: Option<String>,
    /// What the lines do not show, such as that it is new, binary or now executable.
    pub notes: Vec<Label>,
    /// How many lines were added.
    pub added: u64,
    /// How many were removed.
    pub removed: u64,
    /// Its hunks, each after its header.
    pub lines: Vec<DiffLine>,
}

/// One line of a file's changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiffLine {
    /// What it is.
    pub kind: LineKind,
    /// Its number before the change.
    pub old: Option<u32>,
    /// Its number after the change.
    pub new: Option<u32>,
    /// Without its sign. Show it through [`pieces`].
    pub text: String,
    /// The bytes of `text` that differ from the line that it replaces, or that replaces it.
    pub changed: Range<usize>,
}

/// What a line of a diff is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// A hunk's header, or a remark of git's.
    Note,
    /// It is unchanged.
    Context,
    /// It was added.
    Added,
    /// It was removed.
    Removed,
}

impl LineKind {
    /// What stands before the line, so that colour is not needed.
    pub const fn sign(self) -> &'static str {
        match self {
            Self::Note | Self::Context => " ",
            Self::Added => "+",
            Self::Removed => "-",
        }
    }
}

impl Diff {
    /// What to say of one that [`Self::is_cut`].
    pub const CUT: &str = "This diff is too long, and only its start was kept. \
                           More was changed than is shown: read the rest on the branch.";

    /// Reads git's output as far as it goes, since a long one is cut off anywhere.
    pub fn parse(text: &str, is_cut: bool) -> Self {
        Self { files: parse::files(text), is_cut }
    }

    /// How many lines were added in all.
    pub fn added(&self) -> u64 {
        self.files.iter().map(|file| file.added).sum()
    }

    /// How many were removed.
    pub fn removed(&self) -> u64 {
        self.files.iter().map(|file| file.removed).sum()
    }

    /// `2 files, +10 −3`.
    pub fn summary(&self) -> String {
        let added = number(self.added());
        let removed = number(self.removed());
        let at_least = if self.is_cut { "at least " } else { "" };
        format!("{at_least}{}, +{added} −{removed}", counted(self.files.len() as u64, "file"))
    }
}

impl FileDiff {
    /// `+10` and `−3`, less any that is nought.
    pub fn counts(&self) -> Vec<Label> {
        let counts = [("+", self.added, Tone::Good), ("−", self.removed, Tone::Bad)];
        let counts = counts.into_iter().filter(|(_, count, _)| *count > 0);
        counts
            .map(|(sign, count, tone)| Label::new(format!("{sign}{}", number(count)), tone))
            .collect()
    }
}
