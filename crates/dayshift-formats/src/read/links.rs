//! Gives each item a key of its own, and turns each reference into such a key.

use std::collections::{HashMap, HashSet};
use std::hash::Hasher;

use fnv::FnvHasher;
use unicode_normalization::UnicodeNormalization;

use super::draft::Draft;
use super::field::Field;
use super::text::cut;
use super::words;
use crate::{Format, Item, Report};

const MAX_KEY: usize = 100;

/// An item whose links are still as its file spelt them.
pub(super) struct Unlinked {
    item: Item,
    location: String,
    /// Its ids, the foremost first.
    ids: Vec<String>,
    /// Other names that links may use.
    aliases: Vec<String>,
    blocks: Vec<String>,
    /// The whole `depends_on` cell, which may be one title with a comma in it.
    awaited: Option<String>,
}

impl Unlinked {
    pub(super) fn new(mut item: Item, draft: &Draft) -> Self {
        item.parent = draft.word(Field::Parent);
        item.depends_on = draft.list(Field::DependsOn);
        item.related = draft.list(Field::Related);
        let ids = draft.texts(Field::Id).map(|(_, id)| id).filter(|id| !words::is_nothing(id));
        let issue =
            draft.word(Field::Url).and_then(|url| Some(url.split_once("/issues/")?.1.to_owned()));
        Self {
            item,
            location: draft.location.clone(),
            ids: ids.chain(issue).map(|id| key(&id)).collect(),
            aliases: draft.texts(Field::Alias).map(|(_, alias)| key(&alias)).collect(),
            blocks: draft.list(Field::Blocks),
            awaited: draft
                .word(Field::DependsOn)
                .filter(|_| draft.texts(Field::DependsOn).count() == 1),
        }
    }
}

pub(super) fn resolve(format: Format, entries: Vec<Unlinked>, report: &mut Report) -> Vec<Item> {
    let mut entries = distinct(entries, report);
    let index = Index::new(format, &entries);
    let mut reversed = Vec::new();
    for Unlinked { item, blocks, awaited, .. } in &mut entries {
        if let Some(whole) = awaited.take().filter(|whole| index.find(whole).is_some()) {
            item.depends_on = vec![whole];
        }
        item.parent = item.parent.as_deref().map(|parent| index.key(parent));
        item.depends_on = index.keys(&item.depends_on);
        item.related = index.keys(&item.related);
        for blocked in index.keys(blocks) {
            match index.find(&blocked) {
                Some(at) => reversed.push((at, item.key.clone())),
                None => report.leave_out(
                    "Links to items that are not there",
                    &format!("{} blocks {blocked}", item.key),
                ),
            }
        }
    }
    let mut items: Vec<Item> = entries.into_iter().map(|entry| entry.item).collect();
    for (at, blocker) in reversed {
        items[at].depends_on.push(blocker);
    }
    for list in items.iter_mut().flat_map(|item| [&mut item.depends_on, &mut item.related]) {
        let mut seen = HashSet::new();
        list.retain(|key| seen.insert(key.clone()));
    }
    items
}

/// Sets the keys. Of two versions of one item the later stays; two items with one id both do.
fn distinct(entries: Vec<Unlinked>, report: &mut Report) -> Vec<Unlinked> {
    let mut kept: Vec<Unlinked> = Vec::with_capacity(entries.len());
    let mut versions: HashMap<(String, String), usize> = HashMap::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for mut entry in entries {
        let id = entry.ids.first().cloned();
        if let Some(id) = &id {
            let same = (id.to_lowercase(), entry.item.title.clone());
            let at = *versions.entry(same).or_insert(kept.len());
            if let Some(earlier) = kept.get_mut(at) {
                report.leave_out("Older copies of an item", id);
                if entry.item.updated_at >= earlier.item.updated_at {
                    entry.item.key = std::mem::take(&mut earlier.item.key);
                    *earlier = entry;
                }
                continue;
            }
        }
        let base = id.clone().unwrap_or_else(|| digest(&entry.item.title));
        entry.item.key = base.clone();
        while let Some(count) = uses.get_mut(&entry.item.key.to_lowercase()) {
            *count += 1;
            entry.item.key = format!("{}~{count}", entry.item.key);
        }
        uses.insert(entry.item.key.to_lowercase(), 1);
        if id.is_some() && entry.item.key != base {
            let reason = "Different items share an id: each is kept, and links lead to the first";
            report.assume(reason, &format!("{}: {base}", entry.location));
        }
        kept.push(entry);
    }
    kept
}

/// Finds items by key, by another id, or by a title that only one has.
struct Index {
    format: Format,
    keys: Vec<String>,
    indices: HashMap<String, Option<usize>>,
}

impl Index {
    fn new(format: Format, entries: &[Unlinked]) -> Self {
        let mut indices = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            let title = indices.entry(key(&entry.item.title).to_lowercase());
            title.and_modify(|index| *index = None).or_insert(Some(at));
        }
        for (at, entry) in entries.iter().enumerate().rev() {
            let numbers = entry.ids.iter().filter_map(|id| backlog_number(format, id));
            let ids = entry.ids.iter().chain(&entry.aliases).map(|id| id.to_lowercase());
            indices.extend(ids.chain(numbers).map(|id| (id, Some(at))));
        }
        let keys: Vec<String> = entries.iter().map(|entry| entry.item.key.clone()).collect();
        indices.extend(keys.iter().enumerate().map(|(at, key)| (key.to_lowercase(), Some(at))));
        Self { format, keys, indices }
    }

    fn find(&self, reference: &str) -> Option<usize> {
        let by_number = || self.indices.get(&backlog_number(self.format, reference)?);
        *self.indices.get(&key(reference).to_lowercase()).or_else(by_number)?
    }

    fn key(&self, reference: &str) -> String {
        self.find(reference).map_or_else(|| key(reference), |at| self.keys[at].clone())
    }

    /// The keys in a list, whose entries may be several ids with spaces between them.
    fn keys(&self, references: &[String]) -> Vec<String> {
        let mut keys = Vec::new();
        for reference in references {
            let is_id = |word: &str| word.contains(char::is_numeric);
            if self.find(reference).is_none() && reference.split(' ').all(is_id) {
                keys.extend(reference.split(' ').map(|word| self.key(word)));
            } else {
                keys.push(self.key(reference));
            }
        }
        keys
    }
}

/// An id as it is kept: `#12` and `12.0` are `12`, and a very long one is a digest.
fn key(id: &str) -> String {
    let id: String = if id.is_ascii() { id.into() } else { id.nfkc().collect() };
    let id = words::whole(id.strip_prefix('#').unwrap_or(&id));
    if cut(id, MAX_KEY).1.is_empty() && !id.contains('\n') { id.to_owned() } else { digest(id) }
}

/// Backlog.md's prefix can be renamed and its numbers padded: `task-07.01` is `BACK-7.1`.
fn backlog_number(format: Format, id: &str) -> Option<String> {
    if format != Format::Backlog || id.to_lowercase().starts_with("draft") {
        return None;
    }
    let parts = id.rsplit('-').next()?.split('.').map(|part| part.parse::<u64>().ok());
    Some(parts.collect::<Option<Vec<_>>>()?.iter().map(|part| format!("\0{part}")).collect())
}

/// FNV-1a. Stores keep these, so it must never change.
pub(super) fn digest(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.to_lowercase().as_bytes());
    format!("{:016x}", hasher.finish())
}
