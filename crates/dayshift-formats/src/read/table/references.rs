//! Cuts cells that name other rows into single references, which `links` then looks up.

use dayshift_api::Result;
use fnv::{FnvHashMap, FnvHashSet};

use super::{Record, Table};
use crate::Format;
use crate::read::budget::record_too_large;
use crate::read::field::{Field, Meaning};
use crate::read::fingerprint::Fingerprint;
use crate::read::text::{clean, cut, on_one_line};
use crate::read::words;

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];
/// The most separators that a title in a list is expected to hold.
const MAX_IN_TITLE: usize = 6;
/// The most bytes of references in one row.
const MAX_LINK_BYTES: usize = 256 << 10;
/// The most characters of an id or a sheet's name that are copied into references.
const MAX_COPIED: usize = 100;

const LINKS: [Field; 4] = [Field::Parent, Field::DependsOn, Field::Blocks, Field::Related];

/// What the rows of one table are called.
struct Known {
    ids: FnvHashSet<Fingerprint>,
    titles: FnvHashSet<Fingerprint>,
}

pub(super) fn split(table: &mut Table) -> Result<()> {
    let fields = table.header.fields();
    if table.header.format == Format::DayshiftCsv || !LINKS.iter().any(|it| fields.contains(it)) {
        return Ok(());
    }
    let titles = table.records.iter().filter_map(|record| record.first(Field::Title));
    let known = Known {
        ids: table.records.iter().flat_map(ids).map(normal).collect(),
        titles: titles.map(normal).collect(),
    };
    // A cell that holds JSON is a list already.
    let is_taken =
        |meaning: Meaning, cell: &str| LINKS.contains(&meaning.field) && !is_json_list(cell);
    let mut has_addresses = false;
    table.edit(|record| {
        let cells = record.values.take_if(is_taken);
        if cells.iter().map(|(_, cell)| cell.len()).sum::<usize>() > MAX_LINK_BYTES {
            return Err(record_too_large(&record.location));
        }
        for (meaning, cell) in cells {
            let entries =
                if meaning.field == Field::Parent { vec![&*cell] } else { known.cut(&cell) };
            let links = entries.into_iter().map(|entry| known.bare(entry));
            // As entries of a list, titles with commas are not split again.
            record
                .values
                .push_list(meaning, links.inspect(|link| has_addresses |= link.contains("://")));
        }
        Ok(())
    })?;
    if has_addresses {
        table.edit(|record| {
            if let Some(url) = record.first(Field::Url).map(str::to_owned) {
                record.append(Field::Alias, "url", &url);
            }
            Ok(())
        })?;
    }
    if table.header.format == Format::Asana {
        find_parents_above(table)?;
    }
    Ok(())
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
            if entry.contains(' ') && entry.split(' ').all(|word| self.ids.contains(&normal(word)))
            {
                entries.extend(entry.split(' '));
            } else if !words::is_nothing(entry) {
                entries.push(entry);
            }
            rest = rest.get(end + 1..).unwrap_or_default();
        }
        entries
    }

    /// A reference without what planners add to it: `3FS+2 days`, `Design (1204)`, `Design (URL)`.
    fn bare<'a>(&self, entry: &'a str) -> &'a str {
        if !entry.contains(['(', 'F']) {
            return entry;
        }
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
        candidates.into_iter().flatten().find(is_known).unwrap_or(entry).trim()
    }
}

/// Asana names a parent by its title, which others may share, and lists subtasks under it.
fn find_parents_above(table: &mut Table) -> Result<()> {
    let mut latest: FnvHashMap<Fingerprint, String> = FnvHashMap::default();
    table.edit(|record| {
        record.values.change(Field::Parent, |_, parent| latest.get(&normal(parent)).cloned());
        let id = ids(record).next().filter(|id| !words::is_rounded(id) && id.len() <= MAX_COPIED);
        if let Some((title, id)) = record.first(Field::Title).zip(id) {
            latest.insert(normal(title), id.to_owned());
        }
        Ok(())
    })
}

/// The ids of a workbook's earlier sheets, with their titles.
#[derive(Default)]
pub(super) struct TakenIds(FnvHashMap<Fingerprint, Fingerprint>);

impl TakenIds {
    /// Puts the sheet's name before its ids if they are another's too, as when each counts from 1.
    pub(super) fn keep_apart(&mut self, table: &mut Table, sheet: &str) -> Result<()> {
        let mut own = FnvHashMap::default();
        for record in &table.records {
            let title = normal(record.first(Field::Title).unwrap_or_default());
            own.extend(ids(record).map(|id| (normal(id), title)));
        }
        if own.iter().all(|(id, title)| self.0.get(id).is_none_or(|other| other == title)) {
            self.0.extend(own);
            return Ok(());
        }
        let sheet = clean(cut(sheet, MAX_COPIED).0);
        table.edit(|record| {
            for field in LINKS.into_iter().chain([Field::Id, Field::Alias]) {
                record.values.change(field, |_, id| {
                    let apart = || format!("{sheet}/{}", id.trim_start_matches('#'));
                    own.contains_key(&normal(id)).then(apart)
                });
            }
            Ok(())
        })
    }
}

fn is_json_list(cell: &str) -> bool {
    cell.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(cell).is_ok()
}

fn ids(record: &Record) -> impl Iterator<Item = &str> {
    record.all(Field::Id).chain(record.all(Field::Alias))
}

fn normal(name: &str) -> Fingerprint {
    Fingerprint::of(&on_one_line(name.trim_start_matches([' ', '#']).into()))
}
