//! Refuses a file whose parts would fill memory, before any parser has made one of them.
//!
//! A parsed value costs over 100 bytes, however short its text, so a limit on bytes is not enough.

use dayshift_api::{Code, Error, Result};

/// About 64 for each of the most items.
const MAX_VALUES: usize = 16_000_000;

/// What a value weighs, where an empty cell or line weighs one.
const VALUE: usize = 4;

pub(super) fn check_values(bytes: &[u8]) -> Result<()> {
    if weighs_over(bytes, MAX_VALUES * VALUE) { Err(too_many_values()) } else { Ok(()) }
}

/// The same limits for the cells of a workbook, which stores a text once however often it is used.
#[derive(Default)]
pub(super) struct Budget {
    bytes: u64,
    weight: usize,
}

impl Budget {
    pub(super) fn spend(&mut self, cell: &str) -> Result<()> {
        self.bytes += cell.len() as u64;
        super::check_size(self.bytes)?;
        self.weight += weights(cell.as_bytes()).sum::<usize>();
        self.weight += if cell.is_empty() { 1 } else { VALUE };
        if self.weight > MAX_VALUES * VALUE { Err(too_many_values()) } else { Ok(()) }
    }
}

fn too_many_values() -> Error {
    let message = format!(
        "An import holds at most about {MAX_VALUES} values, such as cells, labels and lines"
    );
    Error::new(Code::LimitExceeded, message).with_hint("Split it, and import the parts in turn")
}

fn weighs_over(bytes: &[u8], most: usize) -> bool {
    let mut total = 0;
    weights(bytes).any(|weight| {
        total += weight;
        total > most
    })
}

/// Counts signs inside quotes too, since a cell or a string may be split into a list later.
fn weights(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let mut has_text = false;
    bytes.iter().map(move |byte| match byte {
        b'{' | b'[' => 4 * VALUE,
        // A backslash may start an escaped line end.
        b',' | b';' | b'|' | b'\t' | b'\n' | b'\r' | b'\\' => {
            if std::mem::take(&mut has_text) {
                VALUE
            } else {
                1
            }
        }
        // Half of a sign in UTF-16.
        0 => 0,
        _ => {
            has_text = true;
            0
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_weighs_nothing_and_an_empty_cell_little() {
        for (text, weight) in [
            ("a long text that is never split\n", 4),
            ("a,b;c|d\te\r\n", 21),
            ("a,,,,", 7),
            ("a\0,\0,\0", 5),
            (r#"[{"a":"b\nc"}]"#, 36),
        ] {
            let is_over = |most| weighs_over(text.as_bytes(), most);
            assert!(is_over(weight - 1) && !is_over(weight), "{text:?}");
        }
    }
}
