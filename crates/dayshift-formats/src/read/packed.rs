//! Several files as one run of bytes, so that a server reads a folder as this machine would.
//!
//! After [`MARK`], each entry has its role, name and size, each ended by a zero byte, and its content.

use std::ops::Range;
use std::path::Path;

use dayshift_api::Result;

use super::budget::Budget;
use super::draft::check_count;
use super::source::Source;
use super::text::{clean, cut};
use super::{MAX_BYTES, check_size, load_onto, refusal};
use crate::Report;

const MARK: &[u8] = b"\0dayshift folder\0";

/// The role of a file that holds all the items.
pub(super) const LIST: &str = "list";
/// The role of an entry whose content says why the file of its name is not there.
const LEFT_OUT: &str = "left out";
/// The role of an entry whose content warns of the file of its name.
const WARNING: &str = "warning";

const MAX_REASON: usize = 500;
const MAX_NAME: usize = 4096;

/// A folder that is being packed.
pub(super) struct Packer {
    bytes: Vec<u8>,
    entries: usize,
}

impl Packer {
    pub(super) fn new() -> Self {
        Self { bytes: MARK.to_vec(), entries: 0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries == 0
    }

    pub(super) fn add(&mut self, role: &str, name: &Path, content: &[u8]) -> Result<()> {
        self.bytes.extend(content);
        self.name_last(role, name, content.len())
    }

    pub(super) fn add_file(&mut self, role: &str, name: &Path, file: &Path) -> Result<()> {
        let allowance = MAX_BYTES - self.bytes.len() as u64;
        let size = load_onto(&mut self.bytes, file, allowance)?;
        self.name_last(role, name, size)
    }

    /// Makes an entry of the last `size` bytes.
    fn name_last(&mut self, role: &str, name: &Path, size: usize) -> Result<()> {
        self.entries += 1;
        check_count(self.entries)?;
        let start = self.bytes.len() - size;
        self.bytes.splice(start..start, format!("{role}\0{}\0{size}\0", name.display()).bytes());
        check_size(self.bytes.len() as u64)
    }

    pub(super) fn leave_out(&mut self, reason: &str, name: &Path) -> Result<()> {
        self.add(LEFT_OUT, name, reason.as_bytes())
    }

    pub(super) fn warn(&mut self, warning: &str, name: &Path) -> Result<()> {
        self.add(WARNING, name, warning.as_bytes())
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.bytes
    }
}

/// A file of a packed folder.
pub(super) struct Entry<'a> {
    /// What it is to its tracker, such as the folder of Backlog.md's that it was in.
    pub(super) role: &'a str,
    pub(super) name: &'a str,
    pub(super) content: &'a [u8],
    /// Where it ends, in the bytes that it was taken from.
    end: usize,
}

impl Entry<'_> {
    /// Where its content is.
    pub(super) fn range(&self) -> Range<usize> {
        self.end - self.content.len()..self.end
    }
}

pub(super) fn is_like(bytes: &[u8]) -> bool {
    bytes.starts_with(MARK)
}

/// Shows `visit` each file of a packed folder. Its notes go into `report`.
pub(super) fn survey(
    bytes: &[u8],
    report: &mut Report,
    mut visit: impl FnMut(&Entry),
) -> Result<()> {
    let mut start = MARK.len();
    let mut count = 0;
    while start < bytes.len() {
        let entry = entry_at(bytes, start)?;
        let reason = || {
            let start = &entry.content[..entry.content.len().min(4 * MAX_REASON)];
            clean(cut(&String::from_utf8_lossy(start), MAX_REASON).0)
        };
        match entry.role {
            LEFT_OUT => report.leave_out(&reason(), entry.name),
            WARNING => report.assume(&reason(), entry.name),
            _ => visit(&entry),
        }
        count += 1;
        check_count(count)?;
        start = entry.end;
    }
    Ok(())
}

/// Hands `take` each file of a packed folder, and lets go of it afterwards.
pub(super) fn consume(
    bytes: Vec<u8>,
    budget: &Budget,
    mut take: impl FnMut(&Entry) -> Result<()>,
) -> Result<()> {
    let mut source = Source::new(bytes, budget)?;
    source.advance(MARK.len());
    while !source.rest().is_empty() {
        let entry = entry_at(source.rest(), 0)?;
        if ![LEFT_OUT, WARNING].contains(&entry.role) {
            take(&entry)?;
        }
        source.advance(entry.end);
    }
    Ok(())
}

fn entry_at(bytes: &[u8], start: usize) -> Result<Entry<'_>> {
    let entry = || {
        let mut parts = bytes[start..].splitn(4, |byte| *byte == 0);
        let mut word = || str::from_utf8(parts.next()?).ok().filter(|word| word.len() <= MAX_NAME);
        let role = word()?;
        let name = word()?;
        let size = word()?.parse().ok()?;
        let (content, rest) = parts.next()?.split_at_checked(size)?;
        Some(Entry { role, name, content, end: bytes.len() - rest.len() })
    };
    entry().ok_or_else(|| refusal("The packed folder is damaged"))
}
