//! The part of a long list that is on show.

use dayshift_api::Result;
use dayshift_api::work::Page;

/// Which rows of a list to load.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowRange {
    /// The [`Listing::next`] to start from, or else the top.
    pub from: Option<String>,
    /// How many, up to [`Self::MAX_ROWS`].
    pub rows: u32,
}

impl RowRange {
    /// The most rows that are loaded at once. Past them, a host moves `from`.
    pub const MAX_ROWS: u32 = 1000;

    /// The first `rows`.
    pub const fn first(rows: u32) -> Self {
        Self { from: None, rows }
    }
}

impl Default for RowRange {
    fn default() -> Self {
        Self::first(50)
    }
}

/// Some rows of a list.
#[derive(Clone, Debug)]
pub struct Listing<T> {
    /// The rows in the window.
    pub rows: Vec<T>,
    /// How many the whole list has.
    pub total: u64,
    /// Where the rows after these start.
    pub next: Option<String>,
    /// What was assumed or left out.
    pub warnings: Vec<String>,
}

impl<T> Listing<T> {
    /// Fills `range` by calling `page` with a limit and a cursor, as often as it takes.
    pub(crate) fn load<R>(
        range: &RowRange,
        page: impl Fn(Option<u32>, Option<String>) -> Result<Page<R>>,
        row: impl Fn(R) -> T,
    ) -> Result<Self> {
        let wanted = range.rows.clamp(1, RowRange::MAX_ROWS);
        let mut rows = Vec::new();
        let mut cursor = range.from.clone();
        loop {
            let Page { items, total, next_cursor, warnings } =
                page(Some(wanted - rows.len() as u32), cursor)?;
            let is_last = next_cursor.is_none() || items.is_empty();
            rows.extend(items.into_iter().map(&row));
            if is_last || rows.len() >= wanted as usize {
                // A list with nothing in it has a better message of its own.
                let warnings = if total == 0 { Vec::new() } else { warnings };
                return Ok(Self { rows, total, next: next_cursor, warnings });
            }
            cursor = next_cursor;
        }
    }
}
