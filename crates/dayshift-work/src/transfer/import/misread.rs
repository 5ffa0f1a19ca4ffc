//! TODOs that an earlier release made of a file's items, under other titles and keys.

use std::collections::HashMap;

use dayshift_api::TodoId;
use dayshift_formats::{Batch, Format, Report};

use super::known::Known;
use crate::transfer::Import;

const REASON: &str = "Misread by an earlier release. Delete these TODOs and import again";

/// The TODO of each such item, by the item's key. `is_here` says which keys an import has brought.
pub(super) fn find<'a>(
    batch: &'a Batch,
    how: &Import,
    known: &Known,
    is_here: impl Fn(&str) -> bool,
    report: &mut Report,
) -> HashMap<&'a str, i64> {
    let name = how.source.as_deref().unwrap_or(Format::Spreadsheet.source());
    let live = known.todos.iter().filter(|(_, todo)| !todo.is_deleted);
    let sources = live.filter_map(|(number, todo)| Some((todo.source.as_deref()?, *number)));
    let sources = HashMap::<&str, i64>::from_iter(sources);
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut found = HashMap::new();
    for item in &batch.items {
        let Some(key) = item.misread_key(batch.format) else { continue };
        let count = uses.entry(key.clone()).or_default();
        *count += 1;
        let source = match count {
            1 => format!("{name}:{key}"),
            _ => format!("{name}:{key}~{count}"),
        };
        if let Some(number) = sources.get(source.as_str()).filter(|_| !is_here(&item.key)) {
            report.leave_out(REASON, &format!("{} is {}", item.name(), TodoId::new(*number)));
            found.insert(item.key.as_str(), *number);
        }
    }
    found
}
