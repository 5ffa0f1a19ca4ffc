//! The format of the generated data: tab-separated lines, sorted by their first column.

use std::borrow::Cow;

pub(super) struct Table {
    text: Cow<'static, str>,
    /// Where each line starts, and where the last one ends.
    starts: Vec<u32>,
}

impl Table {
    pub(super) fn new(text: impl Into<Cow<'static, str>>) -> Self {
        let text = text.into();
        let ends = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let starts = std::iter::once(0).chain(ends).collect();
        Self { text, starts }
    }

    /// Every line.
    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines_from(0)
    }

    /// The lines whose first column is `key`.
    pub(super) fn get(&self, key: &str) -> impl Iterator<Item = &str> {
        // A tab sorts before every character of a key, so whole lines sort as their keys do.
        let lines = &self.starts[..self.starts.len() - 1];
        let text = self.text.as_bytes();
        let first = lines.partition_point(|&start| &text[start as usize..] < key.as_bytes());
        self.lines_from(first)
            .take_while(move |line| line.strip_prefix(key).is_some_and(|r| r.starts_with('\t')))
    }

    fn lines_from(&self, first: usize) -> impl Iterator<Item = &str> {
        self.starts[first..].windows(2).map(|at| &self.text[at[0] as usize..at[1] as usize - 1])
    }
}

/// The first `N` columns of a line.
pub(super) fn columns<const N: usize>(line: &str) -> [&str; N] {
    // An array of characters is matched in a plain loop, which beats `memchr` on short fields.
    let mut columns = line.split(['\t']);
    std::array::from_fn(|_| columns.next().unwrap_or_default())
}
