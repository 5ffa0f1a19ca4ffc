//! Rows in aligned columns.

use dayshift_api::work::Page;
use unicode_width::UnicodeWidthStr;

/// Aligns `rows`, two spaces apart. A cell's line breaks and tabs become spaces.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let one_line = |cell: String| cell.replace(['\n', '\t'], " ");
    let rows: Vec<Vec<String>> =
        rows.into_iter().map(|row| row.into_iter().map(one_line).collect()).collect();
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width() + 2));
        padded.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A table under `headings`, which spaces set apart.
pub(super) fn headed(headings: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    table([headings.split(' ').map(str::to_owned).collect()].into_iter().chain(rows))
}

/// A page's `rows`, and how to get the next page.
pub(super) fn paged<T>(page: &Page<T>, rows: String, when_empty: &str) -> String {
    match &page.next_cursor {
        _ if page.items.is_empty() => when_empty.to_owned(),
        Some(cursor) => {
            format!(
                "{rows}\n{} of {}. For more, add --cursor {cursor}",
                page.items.len(),
                page.total
            )
        }
        None => rows,
    }
}

/// The parts that are not empty, with a blank line between them.
pub(super) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n")
}
