//! Several files as one run of bytes, so that a server reads a folder as this machine would.
//!
//! After [`MARK`], each entry has its role, name and size, each ended by a zero byte, and its content.

use std::path::Path;

use dayshift_api::Result;

use super::draft::check_count;
use super::text::{clean, cut};
use super::{MAX_BYTES, check_size, load, refusal};
use crate::Report;

const MARK: &[u8] = b"\0dayshift folder\0";

/// The role of a file that holds all the items.
pub(super) const LIST: &str = "list";
/// The role of an entry whose content says why the file of its name is not there.
const LEFT_OUT: &str = "left out";
/// The role of an entry whose content warns of the file of its name.
const WARNING: &str = "warning";

const MAX_REASON: usize = 500;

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
        self.entries += 1;
        check_count(self.entries)?;
        self.bytes.extend(format!("{role}\0{}\0{}\0", name.display(), content.len()).bytes());
        self.bytes.extend(content);
        check_size(self.bytes.len() as u64)
    }

    pub(super) fn add_file(&mut self, role: &str, name: &Path, file: &Path) -> Result<()> {
        let content = load(file, MAX_BYTES - self.bytes.len() as u64)?;
        self.add(role, name, &content)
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
}

/// The files in `bytes`, if that is a packed folder. Its notes go into `report`.
pub(super) fn unpack<'a>(bytes: &'a [u8], report: &mut Report) -> Result<Option<Vec<Entry<'a>>>> {
    let Some(mut rest) = bytes.strip_prefix(MARK) else { return Ok(None) };
    let mut files = Vec::new();
    while !rest.is_empty() {
        let entry = next(&mut rest).ok_or_else(|| refusal("The packed folder is damaged"))?;
        let reason = || clean(cut(&String::from_utf8_lossy(entry.content), MAX_REASON).0);
        match entry.role {
            LEFT_OUT => report.leave_out(&reason(), entry.name),
            WARNING => report.assume(&reason(), entry.name),
            _ => files.push(entry),
        }
        check_count(files.len())?;
    }
    Ok(Some(files))
}

/// Takes an entry from the front of `bytes`.
fn next<'a>(bytes: &mut &'a [u8]) -> Option<Entry<'a>> {
    let mut parts = bytes.splitn(4, |byte| *byte == 0);
    let mut word = || str::from_utf8(parts.next()?).ok();
    let role = word()?;
    let name = word()?;
    let size = word()?.parse().ok()?;
    let (content, rest) = parts.next()?.split_at_checked(size)?;
    *bytes = rest;
    Some(Entry { role, name, content })
}
