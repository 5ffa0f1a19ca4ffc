//! Lists in pages of bounded size. A cursor is the sort key of the last row, so it stays right
//! while rows come and go.

use dayshift_api::work::Page;
use dayshift_api::{Error, Result};
use dayshift_time::text::quoted;
use serde::Serialize;

const MAX_ROWS: usize = 500;
const MAX_BYTES: usize = 64_000;

/// How many rows a page may have. Query for one more, to learn whether another page follows.
pub(crate) fn size(limit: Option<u32>, default: usize) -> usize {
    limit.map_or(default, |limit| (limit as usize).min(MAX_ROWS))
}

/// Reads a cursor that is a number. With none, it is 0.
pub(crate) fn number(cursor: Option<&str>, field: &str) -> Result<i64> {
    let text = cursor.unwrap_or("0");
    text.trim().parse().ok().filter(|number| *number >= 0).ok_or_else(|| bad_cursor(text, field))
}

/// The numbered rows past a cursor, in either direction.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub(crate) past: i64,
    is_reversed: bool,
}

impl Range {
    /// From the highest number down.
    pub(crate) const LATEST: Self = Self { past: i64::MAX, is_reversed: true };

    pub(crate) fn of(cursor: Option<&str>, is_reversed: bool) -> Result<Self> {
        if is_reversed && cursor.is_none() {
            return Ok(Self::LATEST);
        }
        Ok(Self { past: number(cursor, "cursor")?, is_reversed })
    }

    /// Its condition and order, where `parameter` stands for [`Self::past`].
    pub(crate) fn sql(self, parameter: &str) -> String {
        if self.is_reversed {
            format!("number < {parameter} ORDER BY number DESC")
        } else {
            format!("number > {parameter} ORDER BY number")
        }
    }
}

pub(crate) fn bad_cursor(text: &str, field: &str) -> Error {
    Error::invalid(field, format!("{} is not a cursor of this list", quoted(text)))
        .with_hint("Pass the last answer's cursor with the same filters, or leave it out to start")
}

/// A row whose size in JSON is known to be within a bound, without writing it.
pub(crate) trait Bounded: Serialize {
    fn most_bytes(&self) -> usize;
}

/// The rows that fit on a page, and the last one's key if any are left over.
pub(crate) fn fill<K, T: Serialize>(
    rows: impl IntoIterator<Item = (K, T)>,
    limit: usize,
) -> (Vec<T>, Option<K>) {
    fill_by(rows, limit, json_size)
}

/// The same, but rows are measured only if they may not all fit.
pub(crate) fn fill_bounded<K, T: Bounded>(rows: Vec<(K, T)>, limit: usize) -> (Vec<T>, Option<K>) {
    let most: usize = rows.iter().map(|(_, row)| row.most_bytes() + 1).sum();
    if most <= MAX_BYTES { fill_by(rows, limit, |_| 0) } else { fill(rows, limit) }
}

fn fill_by<K, T>(
    rows: impl IntoIterator<Item = (K, T)>,
    limit: usize,
    size: impl Fn(&T) -> usize,
) -> (Vec<T>, Option<K>) {
    let mut items = Vec::new();
    let mut last = None;
    let mut bytes = 0;
    for (key, row) in rows {
        bytes += size(&row) + 1;
        if items.len() == limit || (bytes > MAX_BYTES && last.is_some()) {
            return (items, last);
        }
        items.push(row);
        last = Some(key);
    }
    (items, None)
}

/// A page of `rows`, each with the cursor that follows it.
pub(crate) fn of<K: ToString, T: Serialize>(
    rows: impl IntoIterator<Item = (K, T)>,
    limit: usize,
    total: u64,
) -> Page<T> {
    let (items, next) = fill(rows, limit);
    Page { items, total, next_cursor: next.map(|key| key.to_string()), warnings: Vec::new() }
}

/// The same, of rows that may fail to be read.
pub(crate) fn try_of<K: ToString, T: Serialize>(
    rows: impl IntoIterator<Item = Result<(K, T)>>,
    limit: usize,
    total: u64,
) -> Result<Page<T>> {
    let mut failure = None;
    let read = rows.into_iter().map_while(|row| row.map_err(|error| failure = Some(error)).ok());
    let page = of(read, limit, total);
    failure.map_or(Ok(page), Err)
}

/// How many bytes `value` takes in JSON.
pub fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

/// How many bytes `letter` takes inside a JSON string.
pub fn escaped_size(letter: char) -> usize {
    match letter {
        '"' | '\\' | '\n' | '\t' | '\r' => 2,
        ..' ' => 6,
        _ => letter.len_utf8(),
    }
}

/// How many bytes `text` takes inside a JSON string.
pub(crate) fn text_size(text: &str) -> usize {
    text.chars().map(escaped_size).sum()
}

/// `text`, cut with `…` if it would take more than `bytes` in JSON.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    let mut used = 0;
    let mut cut = 0;
    for (at, letter) in text.char_indices() {
        if used + '…'.len_utf8() <= bytes {
            cut = at;
        }
        used += escaped_size(letter);
        if used > bytes {
            return format!("{}…", &text[..cut]);
        }
    }
    text.to_owned()
}
