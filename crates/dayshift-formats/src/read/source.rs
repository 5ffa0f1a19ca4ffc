//! Input that gives its memory back as it is read, so that a file and its items are never both whole.

use std::ops::Range;

use dayshift_api::Result;

use super::budget::Budget;

/// Less than this is not worth moving the rest for.
const LEAST_RELEASE: usize = 4 << 20;

/// A file's bytes. Positions count from its start, whatever has been released.
pub(super) struct Source {
    bytes: Vec<u8>,
    released: usize,
    /// What is before this has been read.
    position: usize,
    line: usize,
    line_start: usize,
    budget: Budget,
}

impl Source {
    pub(super) fn new(bytes: Vec<u8>, budget: &Budget) -> Result<Self> {
        let mut budget = budget.part();
        budget.spend(bytes.len())?;
        Ok(Self { bytes, released: 0, position: 0, line: 1, line_start: 0, budget })
    }

    /// What is yet to be read.
    pub(super) fn rest(&self) -> &[u8] {
        self.after(self.position)
    }

    /// The bytes from a position that is yet to be read.
    pub(super) fn after(&self, position: usize) -> &[u8] {
        &self.bytes[position - self.released..]
    }

    /// The number of the line that the rest starts on.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    /// The number of the line that has `position`, and where it starts.
    pub(super) fn line_at(&self, position: usize) -> (usize, usize) {
        let between = &self.rest()[..position - self.position];
        let count = between.iter().filter(|byte| **byte == b'\n').count();
        if count == 0 {
            return (self.line, self.line_start);
        }
        let length = between.iter().rev().take_while(|byte| **byte != b'\n').count();
        (self.line + count, position - length)
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.advance_to(self.position + length);
    }

    pub(super) fn advance_to(&mut self, position: usize) {
        (self.line, self.line_start) = self.line_at(position);
        self.position = position;
        let read = position - self.released;
        // Waiting for a share of what is left keeps the moves in step with the file's size.
        if read >= LEAST_RELEASE.max(self.bytes.len() / 16) {
            self.bytes.drain(..read);
            self.bytes.shrink_to_fit();
            self.released = position;
            self.budget.refund(read);
        }
    }
}

/// A part of `bytes`, in the memory that they had.
pub(super) fn only(mut bytes: Vec<u8>, part: Range<usize>) -> Vec<u8> {
    bytes.truncate(part.end);
    bytes.drain(..part.start);
    bytes
}

/// The entries of a list in their order. The list shrinks as they are taken.
pub(super) fn draining<T>(mut list: Vec<T>) -> impl Iterator<Item = T> {
    list.reverse();
    std::iter::from_fn(move || {
        if (list.capacity() - list.len()) * size_of::<T>() >= LEAST_RELEASE {
            list.shrink_to_fit();
        }
        list.pop()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_and_lines_outlast_a_release() {
        let text = format!("a\n{}\nbc\nd", "x".repeat(LEAST_RELEASE));
        let mut source = Source::new(text.clone().into_bytes(), &Budget::default()).unwrap();
        source.advance(text.len() - 3);
        assert_eq!((source.bytes.len(), source.rest(), source.line()), (3, &b"c\nd"[..], 3));
        assert_eq!(source.line_at(text.len() - 2), (3, text.len() - 4));
        assert_eq!(source.line_at(text.len()), (4, text.len() - 1));
    }
}
