//! Cuts cells that name other rows into single references, which `links` then looks up.

use std::collections::{HashMap, HashSet};

use super::{Record, Table};
use crate::Format;
use crate::read::field::Field;
use crate::read::text::one_line;
use crate::read::words;

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];
/// The most separators that a title in a list is expected to hold.
const MAX_IN_TITLE: usize = 6;

/// What the rows of one table are called.
struct Known {
    ids: HashSet<String>,
    titles: HashSet<String>,
}

pub(super) fn split(table: &mut Table) {
    let fields = table.header.fields();
    if table.header.format == Format::DayshiftCsv || !fields.into_iter().any(is_link) {
        return;
    }
    let records = &mut table.records;
    let titles = records.iter().filter_map(|record| record.first(Field::Title));
    let known = Known {
        ids: records.iter().flat_map(ids).map(normal).collect(),
        titles: titles.map(normal).collect(),
    };
    for record in records.iter_mut() {
        // A cell that holds JSON is a list already.
        let is_taken = |field, cell: &str| is_link(field) && !is_json_list(cell);
        let cells = record.values.extract_if(.., |(meaning, cell)| is_taken(meaning.field, cell));
        for (meaning, cell) in cells {
            let entries =
                if meaning.field == Field::Parent { vec![&*cell] } else { known.cut(&cell) };
            record.links.extend(entries.into_iter().map(|entry| (meaning, known.bare(entry))));
        }
    }
    if records.iter().flat_map(|record| &record.links).any(|(_, link)| link.contains("://")) {
        for record in records.iter_mut() {
            if let Some(url) = record.first(Field::Url).map(str::to_owned) {
                record.append(Field::Alias, "url", &url);
            }
        }
    }
    if table.header.format == Format::Asana {
        find_parents_above(records);
    }
}

impl Known {
    /// The entries of a list, in which a title may hold a separator.
    fn cut<'a>(&self, cell: &'a str) -> Vec<&'a str> {
        let mut entries = Vec::new();
        let mut rest = cell;
        while !rest.is_empty() {
            let ends = rest.match_indices(SEPARATORS).map(|(at, _)| at).chain([rest.len()]);
            let ends: Vec<usize> = ends.take(MAX_IN_TITLE + 1).collect();
            let title = ends[1..].iter().rfind(|end| self.titles.contains(&normal(&rest[..**end])));
            let end = *title.unwrap_or(&ends[0]);
            let entry = rest[..end].trim();
            if entry.split(' ').all(|word| self.ids.contains(&normal(word))) {
                entries.extend(entry.split(' '));
            } else if !words::is_nothing(entry) {
                entries.push(entry);
            }
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        entries
    }

    /// A reference without what planners add to it: `3FS+2 days`, `Design (1204)`, `Design (URL)`.
    fn bare(&self, entry: &str) -> String {
        let is_known = |name: &&str| {
            let name = normal(name);
            self.ids.contains(&name) || self.titles.contains(&name)
        };
        let bracketed = entry.strip_suffix(')').and_then(|entry| entry.rsplit_once('('));
        let candidates = [
            Some(entry),
            entry.split_once("FS").map(|(id, _)| id).filter(|id| id.parse::<u32>().is_ok()),
            bracketed.map(|(_, id)| id).filter(|id| id.len() > 3),
            bracketed.filter(|(_, url)| url.contains("://")).map(|(title, _)| title),
        ];
        candidates.into_iter().flatten().find(is_known).unwrap_or(entry).trim().to_owned()
    }
}

/// Asana names a parent by its title, which others may share, and lists subtasks under it.
fn find_parents_above(records: &mut [Record]) {
    let mut latest: HashMap<String, String> = HashMap::new();
    for record in records {
        for (meaning, parent) in &mut record.links {
            if meaning.field == Field::Parent
                && let Some(id) = latest.get(&normal(parent))
            {
                id.clone_into(parent);
            }
        }
        let id = ids(record).next().filter(|id| !words::is_rounded(id));
        if let Some((title, id)) = record.first(Field::Title).zip(id) {
            latest.insert(normal(title), id.to_owned());
        }
    }
}

/// The ids of a workbook's earlier sheets, with their titles.
#[derive(Default)]
pub(super) struct TakenIds(HashMap<String, String>);

impl TakenIds {
    /// Puts the sheet's name before its ids if they are another's too, as when each counts from 1.
    pub(super) fn keep_apart(&mut self, table: &mut Table, sheet: &str) {
        let mut own = HashMap::new();
        for record in &table.records {
            let title = normal(record.first(Field::Title).unwrap_or_default());
            own.extend(ids(record).map(|id| (normal(id), title.clone())));
        }
        if own.iter().all(|(id, title)| self.0.get(id).is_none_or(|other| other == title)) {
            self.0.extend(own);
            return;
        }
        for record in &mut table.records {
            let ids = record.values.iter_mut().filter(|(meaning, _)| is_id(meaning.field));
            for (_, id) in ids.chain(&mut record.links) {
                if own.contains_key(&normal(id)) {
                    *id = format!("{sheet}/{}", id.trim_start_matches('#'));
                }
            }
        }
    }
}

fn is_link(field: Field) -> bool {
    matches!(field, Field::Parent | Field::DependsOn | Field::Blocks | Field::Related)
}

fn is_id(field: Field) -> bool {
    matches!(field, Field::Id | Field::Alias)
}

fn is_json_list(cell: &str) -> bool {
    cell.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(cell).is_ok()
}

fn ids(record: &Record) -> impl Iterator<Item = &str> {
    record.all(Field::Id).chain(record.all(Field::Alias))
}

fn normal(name: &str) -> String {
    one_line(name.trim_start_matches([' ', '#'])).to_lowercase()
}
