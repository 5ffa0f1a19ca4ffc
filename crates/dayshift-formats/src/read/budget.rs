//! Counts the memory that an import holds, and refuses a file before it takes too much.
//!
//! A limit on the file's bytes is not enough: a parsed value costs over 100, however short its text.

use std::cell::Cell;
use std::rc::Rc;

use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

use super::values::Values;

/// It leaves the program, and storing the items, room under 512 MiB.
const MAX_HELD: usize = 416 << 20;

/// The most bytes of a file that make one item.
pub(super) const MAX_RECORD: usize = 8 << 20;

/// Text up to this size cannot grow enough to matter.
const SMALL: usize = 16 << 10;

/// What an item takes besides its text: itself, and its place in the tables that find it.
pub(super) const ITEM: usize = size_of::<crate::Item>() + 120;

/// What storing an item takes later, in plans and tables of keys.
pub(super) const STORING: usize = 200;

/// What a link takes, here and while it is checked for cycles and stored.
pub(super) const LINK: usize = 200;

/// The most bytes of memory that parsing makes of each part of a text.
pub(super) struct Costs {
    byte: usize,
    /// The signs that may start or end a value.
    marks: &'static [u8],
    mark: usize,
    space: usize,
    line: usize,
}

/// A row or a JSON value. Signs inside quotes count, since text may be split into a list later.
const RECORD: Costs = Costs { byte: 4, marks: b",;|:[]{}\\", mark: 160, space: 16, line: 200 };

pub(super) const YAML: Costs = Costs { byte: 4, marks: b",:[]{}-?", mark: 280, space: 0, line: 40 };

pub(super) const MARKDOWN: Costs =
    Costs { byte: 6, marks: b"*_~`[]<>&!|\\-+.),", mark: 110, space: 0, line: 700 };

/// What is left of Markdown once it is cut into lines and tasks.
pub(super) const PLAN: Costs = Costs { byte: 3, marks: b"|", mark: 80, space: 0, line: 300 };

impl Costs {
    pub(super) fn of(&self, text: &[u8]) -> usize {
        if text.len() <= SMALL {
            return 0;
        }
        let mut costs = [0; 256];
        for mark in self.marks {
            costs[usize::from(*mark)] = self.mark;
        }
        costs[usize::from(b' ')] = self.space;
        costs[usize::from(b'\n')] = self.line;
        let each = text.iter().map(|byte| self.byte + costs[usize::from(*byte)]);
        each.fold(0, usize::saturating_add)
    }
}

/// One holder's part of an import's memory. It is given back when this is dropped.
#[derive(Debug, Default)]
pub(super) struct Budget {
    total: Rc<Cell<usize>>,
    own: usize,
}

impl Budget {
    /// Another holder's part of the same memory.
    pub(super) fn part(&self) -> Self {
        Self { total: Rc::clone(&self.total), own: 0 }
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.check_room(bytes)?;
        self.own += bytes;
        self.total.set(self.total.get() + bytes);
        Ok(())
    }

    pub(super) fn refund(&mut self, bytes: usize) {
        let bytes = bytes.min(self.own);
        self.own -= bytes;
        self.total.set(self.total.get() - bytes);
    }

    /// Refuses if `bytes` more would not fit, even for a moment.
    pub(super) fn check_room(&self, bytes: usize) -> Result<()> {
        if self.total.get().saturating_add(bytes) <= MAX_HELD {
            return Ok(());
        }
        let message = format!(
            "The file has too much for one import, which holds at most {} MB in memory",
            MAX_HELD >> 20
        );
        Err(Error::new(Code::LimitExceeded, message)
            .with_hint("Split it, and import the parts in turn"))
    }

    /// Refuses the text of one item, which stands at `place`, unless it can be taken apart.
    pub(super) fn check_record(&self, text: &[u8], place: &str) -> Result<()> {
        if text.len() > MAX_RECORD {
            return Err(record_too_large(place));
        }
        self.check_room(RECORD.of(text))
    }

    /// The same for an item that has been read, and whose lists are yet to be split.
    pub(super) fn check_values(&self, values: &Values, place: &str) -> Result<()> {
        if values.len() <= SMALL {
            return Ok(());
        }
        self.check_record(values.joined().as_bytes(), place)
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.refund(self.own);
    }
}

pub(super) fn record_too_large(place: &str) -> Error {
    let message = format!(
        "The item at {} is larger than {} MB, or has too many values",
        quoted(place),
        MAX_RECORD >> 20
    );
    Error::new(Code::LimitExceeded, message).with_hint("Shorten it, or leave it out")
}

/// What a string takes, with the allocator's own bytes.
pub(super) fn weight(text: &str) -> usize {
    if text.is_empty() { 0 } else { (text.len() + 16).max(32) }
}

/// What a list of strings takes.
pub(super) fn list_weight(list: &[String]) -> usize {
    list.iter().map(|text| size_of::<String>() + 8 + weight(text)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_share_one_limit_until_they_are_dropped() {
        let mut first = Budget::default();
        let mut second = first.part();
        second.spend(MAX_HELD - 10).unwrap();
        assert_eq!(first.spend(11).unwrap_err().code, Code::LimitExceeded);
        second.refund(1);
        first.spend(11).unwrap();
        drop(second);
        first.spend(MAX_HELD - 11).unwrap();
        assert!(first.check_room(1).is_err());
    }
}
