//! Gives each item a key of its own, and turns each reference into such a key.

use std::collections::{HashMap, HashSet};
use std::hash::Hasher;

use dayshift_api::work::Status;
use dayshift_time::text::quoted;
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
    /// The repository on GitHub that it is an issue of.
    repository: Option<String>,
    blocks: Vec<String>,
    subtasks: Vec<String>,
    required: Vec<String>,
    /// The whole `depends_on` cell, which may be one title with a comma in it.
    awaited: Option<String>,
}

impl Unlinked {
    pub(super) fn new(mut item: Item, draft: &Draft) -> Self {
        item.parent = draft.word(Field::Parent);
        item.depends_on = draft.list(Field::DependsOn);
        item.related = draft.list(Field::Related);
        let ids = draft.texts(Field::Id).map(|(_, id)| id).filter(|id| !words::is_nothing(id));
        let url = draft.word(Field::Url).unwrap_or_default();
        let number = url.split_once("/issues/").map(|(_, number)| number.to_owned());
        let issue = issue_name(&url);
        let full_name = issue.as_ref().map(|(repository, number)| format!("{repository}#{number}"));
        Self {
            item,
            location: draft.location.clone(),
            ids: ids.chain(number).chain(full_name).map(|id| key(&id)).collect(),
            repository: issue.map(|(repository, _)| repository),
            aliases: draft.texts(Field::Alias).map(|(_, alias)| key(&alias)).collect(),
            blocks: draft.list(Field::Blocks),
            subtasks: draft.subtasks.clone(),
            required: draft.required.clone(),
            awaited: draft.cell(Field::DependsOn),
        }
    }

    fn is_archived(&self) -> bool {
        self.item.status.is_finished() && self.item.labels.iter().any(|label| label == "archived")
    }

    /// Turns its links into keys.
    fn link(&mut self, index: &Index) {
        let item = &mut self.item;
        if let Some(whole) = self.awaited.take().filter(|whole| index.find(whole).is_some()) {
            item.depends_on = vec![whole];
        }
        let home = self.repository.as_deref();
        item.parent = item.parent.as_deref().map(|parent| index.key(parent, home));
        item.depends_on = index.keys(&item.depends_on, home);
        item.related = index.keys(&item.related, home);
    }

    /// Parks it if its tracker has it wait for something that no TODO here will finish.
    fn park_if_stranded(&mut self, index: &Index, report: &mut Report) {
        let is_missing =
            |reference: &&String| index.find(reference).is_none_or(|at| index.is_shelved[at]);
        let is_free = !self.item.status.is_finished() && self.item.parked.is_none();
        let missing = self.required.iter().find(is_missing);
        if let Some(missing) = missing.filter(|_| is_free) {
            let missing = cut(missing, MAX_KEY).0;
            let example = format!("{} depends on {missing}", self.item.key);
            report.assume(
                "Parked. It depends on an item that is missing, archived or elsewhere",
                &example,
            );
            let reason =
                format!("It depends on {missing}, which is missing, archived or elsewhere");
            self.item.parked = Some(reason);
        }
    }
}

pub(super) fn resolve(format: Format, entries: Vec<Unlinked>, report: &mut Report) -> Vec<Item> {
    let mut entries = distinct(entries, report);
    let index = Index::new(format, &entries);
    let mut blocked = Vec::new();
    let mut subtasks = Vec::new();
    for entry in &mut entries {
        entry.link(&index);
        entry.park_if_stranded(&index, report);
        blocked.extend(reversed(entry, "blocks", &entry.blocks, &index, report));
        subtasks.extend(reversed(entry, "has the subtask", &entry.subtasks, &index, report));
    }
    let mut items: Vec<Item> = entries.into_iter().map(|entry| entry.item).collect();
    for (at, blocker) in blocked {
        items[at].depends_on.push(blocker);
    }
    for (at, parent) in subtasks {
        items[at].parent.get_or_insert(parent);
    }
    for list in items.iter_mut().flat_map(|item| [&mut item.depends_on, &mut item.related]) {
        let mut seen = HashSet::new();
        list.retain(|key| seen.insert(key.clone()));
    }
    items
}

/// Links that their targets are to hold: each target's index, with the key of `entry`.
fn reversed(
    entry: &Unlinked,
    verb: &str,
    targets: &[String],
    index: &Index,
    report: &mut Report,
) -> Vec<(usize, String)> {
    let key = &entry.item.key;
    let mut links = Vec::new();
    for target in index.split(targets) {
        match index.find(target) {
            Some(at) => links.push((at, key.clone())),
            None => report
                .leave_out("Links to items that are not there", &format!("{key} {verb} {target}")),
        }
    }
    links
}

/// Sets the keys. Of two versions of one item the live or later stays; two items with one id both do.
fn distinct(entries: Vec<Unlinked>, report: &mut Report) -> Vec<Unlinked> {
    let mut kept: Vec<Unlinked> = Vec::with_capacity(entries.len());
    let mut versions: HashMap<(String, String), usize> = HashMap::new();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for mut entry in entries {
        let mut id = entry.ids.first().cloned();
        if let Some(id) = &mut id {
            let same = (id.to_lowercase(), entry.item.title.clone());
            let at = *versions.entry(same).or_insert(kept.len());
            if at < kept.len() && words::is_rounded(id) {
                // Stores hold the others with this id under keys that count without this one.
                id.push_str("~alike");
            } else if let Some(earlier) = kept.get_mut(at) {
                report.leave_out("Older copies of an item", id);
                let rank = |copy: &Unlinked| (!copy.is_archived(), copy.item.updated_at);
                if rank(&entry) >= rank(earlier) {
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
            let reason =
                "Different items share an id: each is kept, and links lead to the first live one";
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
    /// Which items were archived before they were finished.
    is_shelved: Vec<bool>,
    indices: HashMap<String, Option<usize>>,
}

impl Index {
    fn new(format: Format, entries: &[Unlinked]) -> Self {
        let mut indices = HashMap::new();
        for (at, entry) in entries.iter().enumerate() {
            let title = indices.entry(key(&entry.item.title).to_lowercase());
            title.and_modify(|index| *index = None).or_insert(Some(at));
        }
        // What comes later here wins. An archived item's id may have been given out again.
        for is_archived in [true, false] {
            let group =
                entries.iter().enumerate().filter(|(_, it)| it.is_archived() == is_archived);
            for (at, entry) in group.clone().rev() {
                let numbers = entry.ids.iter().flat_map(|id| backlog_names(format, id));
                let ids = entry.ids.iter().chain(&entry.aliases).map(|id| id.to_lowercase());
                indices.extend(ids.chain(numbers).map(|id| (id, Some(at))));
            }
            indices.extend(group.map(|(at, entry)| (entry.item.key.to_lowercase(), Some(at))));
        }
        let is_shelved = |it: &Unlinked| it.is_archived() && it.item.status == Status::Cancelled;
        Self {
            format,
            keys: entries.iter().map(|entry| entry.item.key.clone()).collect(),
            is_shelved: entries.iter().map(is_shelved).collect(),
            indices,
        }
    }

    fn find(&self, reference: &str) -> Option<usize> {
        let name = match issue_name(reference) {
            Some((repository, number)) => key(&format!("{repository}#{number}")),
            None => key(reference),
        };
        let by_number = || self.indices.get(backlog_names(self.format, reference).first()?);
        *self.indices.get(&name.to_lowercase()).or_else(by_number)?
    }

    /// The key that a reference means to an item of the repository `home`.
    fn key(&self, reference: &str, home: Option<&str>) -> String {
        match (self.find(reference), issue_name(reference)) {
            (Some(at), _) => self.keys[at].clone(),
            (None, Some((repository, number))) if home == Some(&repository) => key(number),
            (None, _) => key(reference),
        }
    }

    fn keys(&self, references: &[String], home: Option<&str>) -> Vec<String> {
        self.split(references).into_iter().map(|reference| self.key(reference, home)).collect()
    }

    /// The references in a list, whose entries may be several ids with spaces between them.
    fn split<'a>(&self, entries: &'a [String]) -> Vec<&'a str> {
        let mut references = Vec::new();
        for entry in entries {
            let is_id = |word: &str| word.contains(char::is_numeric);
            if self.find(entry).is_none() && entry.split(' ').all(is_id) {
                references.extend(entry.split(' '));
            } else {
                references.push(entry.as_str());
            }
        }
        references
    }
}

/// The `owner/repository` and the number in the address of a GitHub issue, on the web or in the API.
fn issue_name(url: &str) -> Option<(String, &str)> {
    let (start, number) = url.split_once("/issues/")?;
    let mut segments = start.rsplit('/');
    let name = segments.next()?;
    let owner = segments.next()?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_one = is_number && !start.contains(' ');
    is_one.then(|| (format!("{owner}/{name}").to_lowercase(), number))
}

/// An id as it is kept: `#12` and `12.0` are `12`, and a very long one is a digest.
pub(super) fn key(id: &str) -> String {
    let id: String = if id.is_ascii() { id.into() } else { id.nfkc().collect() };
    let id = words::whole(id.strip_prefix('#').unwrap_or(&id));
    if cut(id, MAX_KEY).1.is_empty() && !id.contains('\n') { id.to_owned() } else { digest(id) }
}

/// What an id of Backlog.md's answers to, the closest first. Numbers may be padded, and links keep
/// the default prefix when it is renamed: `BACK-7.1` is also `back-07.01`, `task-7.1` and `7.1`.
fn backlog_names(format: Format, id: &str) -> Vec<String> {
    if format != Format::Backlog {
        return Vec::new();
    }
    let id = id.to_lowercase();
    let (prefix, number) = id.rsplit_once('-').unwrap_or(("task", &id));
    let parts = number.split('.').map(|part| Some(format!("\0{}", part.parse::<u64>().ok()?)));
    let Some(number) = parts.collect::<Option<String>>() else { return Vec::new() };
    let mut names = vec![format!("{prefix}{number}")];
    if !matches!(prefix, "task" | "draft") && !prefix.contains('-') {
        names.push(format!("task{number}"));
    }
    names
}

impl Item {
    /// What a report calls it: its key, or its title if the key is a digest that its file lacks.
    pub fn name(&self) -> String {
        let is_digest = self.key == digest(&self.title) || self.key.contains("#=");
        if is_digest { quoted(&self.title).to_string() } else { self.key.clone() }
    }
}

/// FNV-1a. Stores keep these, so it must never change.
pub(super) fn digest(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.to_lowercase().as_bytes());
    format!("{:016x}", hasher.finish())
}
