//! Gives each item a key of its own, and turns each reference into such a key.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::Hasher;

use dayshift_api::Result;
use dayshift_api::work::Status;
use dayshift_time::text::quoted;
use fnv::{FnvHashMap, FnvHasher};
use unicode_normalization::UnicodeNormalization;

use super::budget::{Budget, LINK, STORING, list_weight, weight};
use super::draft::{Draft, steps_weight};
use super::field::Field;
use super::fingerprint::Fingerprint;
use super::text::cut;
use super::words;
use crate::{Comment, Format, Item, Report};

const MAX_KEY: usize = 100;

/// An item whose links are still as its file spelt them.
struct Unlinked {
    item: Item,
    /// Its ids, the foremost first.
    ids: Vec<String>,
    /// Most items have none of these.
    extras: Option<Box<Extras>>,
}

#[derive(Default, PartialEq)]
struct Extras {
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
    fn new(mut item: Item, draft: &mut Draft) -> Self {
        let subtasks = std::mem::take(&mut draft.subtasks);
        let required = std::mem::take(&mut draft.required);
        item.parent = draft.word(Field::Parent).map(String::from);
        item.depends_on = draft.list(Field::DependsOn);
        item.related = draft.list(Field::Related);
        let ids = draft.texts(Field::Id).map(|(_, id)| id).filter(|id| !words::is_nothing(id));
        let url = draft.word(Field::Url).unwrap_or_default();
        let number = split_issue(&url).map(|(_, number)| number.into());
        let issue = issue_name(&url);
        let full_name = issue.as_ref().map(|(repository, number)| format!("{repository}#{number}"));
        let mut ids =
            Vec::from_iter(ids.chain(number).chain(full_name.map(Into::into)).map(|id| key(&id)));
        let awaited = draft.cell(Field::DependsOn).filter(|cell| item.depends_on != [&**cell]);
        let extras = Extras {
            repository: issue.map(|(repository, _)| repository),
            aliases: draft.texts(Field::Alias).map(|(_, alias)| key(&alias)).collect(),
            blocks: draft.list(Field::Blocks),
            subtasks,
            required,
            awaited: awaited.map(String::from),
        };
        ids.shrink_to_fit();
        item.shrink();
        Self { item, ids, extras: (extras != Extras::default()).then(|| Box::new(extras)) }
    }

    fn is_archived(&self) -> bool {
        self.item.status.is_finished() && self.item.labels.iter().any(|label| label == "archived")
    }

    /// Whether it was archived before it was finished.
    fn is_shelved(&self) -> bool {
        self.is_archived() && self.item.status == Status::Cancelled
    }

    fn has_links(&self) -> bool {
        let Item { parent, depends_on, related, .. } = &self.item;
        parent.is_some() || !depends_on.is_empty() || !related.is_empty() || self.extras.is_some()
    }

    /// The memory that its parts take, once its links are keys.
    fn weight(&self) -> usize {
        let extras = self.extras.as_deref().map_or(0, |extras| {
            let texts = extras.repository.iter().chain(&extras.awaited);
            size_of::<Extras>()
                + texts.map(|text| weight(text)).sum::<usize>()
                + list_weight(&extras.aliases)
                + list_weight(&extras.required)
                + links_weight(extras.blocks.iter().chain(&extras.subtasks))
        });
        self.item.weight() + list_weight(&self.ids) + extras
    }
}

/// An entry may be several ids with spaces between them.
fn links_weight<'a>(entries: impl Iterator<Item = &'a String>) -> usize {
    let count = |entry: &str| entry.split(' ').filter(|word| is_like_an_id(word)).count().max(1);
    entries.map(|entry| entry.len() + LINK * count(entry)).sum()
}

fn is_like_an_id(word: &str) -> bool {
    word.contains(char::is_numeric)
}

/// Collects the items of one import, and then links them.
pub(super) struct Linker {
    format: Format,
    entries: Vec<Unlinked>,
    /// Each entry's index, by its id and title.
    versions: FnvHashMap<Fingerprint, usize>,
    /// How often each key was asked for.
    uses: FnvHashMap<Fingerprint, usize>,
    budget: Budget,
}

impl Linker {
    pub(super) fn new(format: Format, count: usize, budget: &Budget) -> Self {
        Self {
            format,
            entries: Vec::with_capacity(count),
            versions: FnvHashMap::with_capacity_and_hasher(count, Default::default()),
            uses: FnvHashMap::with_capacity_and_hasher(count, Default::default()),
            budget: budget.part(),
        }
    }

    /// Sets the item's key. Of two versions of one item the live or later stays; two items with one
    /// id both do.
    pub(super) fn push(&mut self, item: Item, mut draft: Draft, report: &mut Report) -> Result<()> {
        let mut entry = Unlinked::new(item, &mut draft);
        self.budget.spend(entry.weight())?;
        let mut id = entry.ids.first().cloned();
        if let Some(id) = &mut id {
            let same = Fingerprint::of(id).with(&entry.item.title);
            let at = *self.versions.entry(same).or_insert(self.entries.len());
            if at < self.entries.len() && words::is_rounded(id) {
                // Stores hold the others with this id under keys that count without this one.
                id.push_str("~alike");
            } else if let Some(earlier) = self.entries.get_mut(at) {
                report.leave_out("Older copies of an item", id);
                let rank = |copy: &Unlinked| (!copy.is_archived(), copy.item.updated_at);
                if rank(&entry) >= rank(earlier) {
                    entry.item.key = std::mem::take(&mut earlier.item.key);
                    *earlier = entry;
                }
                return Ok(());
            }
        }
        let has_id = id.is_some();
        let mut key = id.unwrap_or_else(|| digest(&entry.item.title));
        let length = key.len();
        while let count @ 2.. = self.count_use(&key) {
            key = format!("{key}~{count}");
        }
        if has_id && key.len() != length {
            let reason =
                "Different items share an id: each is kept, and links lead to the first live one";
            report.assume(reason, &format!("{}: {}", draft.location, &key[..length]));
        }
        // Most items have no other id, and Backlog.md's answer to several spellings of theirs.
        if entry.ids == [&*key] && self.format != Format::Backlog {
            self.budget.refund(list_weight(&std::mem::take(&mut entry.ids)));
        }
        self.budget.spend(STORING + weight(&key))?;
        entry.item.key = key;
        self.entries.push(entry);
        Ok(())
    }

    fn count_use(&mut self, key: &str) -> usize {
        let count = self.uses.entry(Fingerprint::of(key)).or_default();
        *count += 1;
        *count
    }

    /// The items, with each reference turned into a key.
    pub(super) fn resolve(self, report: &mut Report) -> Result<Vec<Item>> {
        let Self { format, mut entries, versions, uses, mut budget } = self;
        drop((versions, uses));
        if entries.iter().any(Unlinked::has_links) {
            link(format, &mut entries, &mut budget, report)?;
        }
        // Collected straight from the list, the items stay in its memory.
        Ok(entries.into_iter().map(|entry| entry.item).collect())
    }
}

fn link(
    format: Format,
    entries: &mut [Unlinked],
    budget: &mut Budget,
    report: &mut Report,
) -> Result<()> {
    let index = Index::new(format, entries);
    // Links that their targets are to hold: each target, with the item that named it.
    let mut blocked = Vec::new();
    let mut subtasks = Vec::new();
    for at in 0..entries.len() {
        let extras = entries[at].extras.take().map(|extras| *extras).unwrap_or_default();
        let item = &mut entries[at].item;
        if let Some(whole) = extras.awaited.filter(|whole| index.find(whole).is_some()) {
            item.depends_on = vec![whole];
        }
        let parent = item.parent.take();
        let depends_on = std::mem::take(&mut item.depends_on);
        let related = std::mem::take(&mut item.related);
        let mut key_of = |reference: &str| {
            let key = index.key(reference, extras.repository.as_deref(), entries);
            budget.spend(key.len().saturating_sub(reference.len())).map(|()| key)
        };
        let parent = parent.as_deref().map(&mut key_of).transpose()?;
        let depends_on = index.split(&depends_on).map(&mut key_of).collect::<Result<_>>()?;
        let related = index.split(&related).map(&mut key_of).collect::<Result<_>>()?;
        let is_missing = |it: &&String| index.find(it).is_none_or(|at| entries[at].is_shelved());
        let missing = extras.required.iter().find(is_missing);
        let item = &mut entries[at].item;
        (item.parent, item.depends_on, item.related) = (parent, depends_on, related);
        if let Some(missing) = missing {
            park_stranded(item, missing, report);
        }
        for (verb, targets, links) in [
            ("blocks", &extras.blocks, &mut blocked),
            ("has the subtask", &extras.subtasks, &mut subtasks),
        ] {
            for target in index.split(targets) {
                budget.spend(item.key.len())?;
                match index.find(target) {
                    Some(target) => links.push((target, at)),
                    None => {
                        let link = format!("{} {verb} {target}", item.key);
                        report.leave_out("Links to items that are not there", &link);
                    }
                }
            }
        }
    }
    for (at, blocker) in blocked {
        let key = entries[blocker].item.key.clone();
        entries[at].item.depends_on.push(key);
    }
    for (at, parent) in subtasks {
        let key = entries[parent].item.key.clone();
        entries[at].item.parent.get_or_insert(key);
    }
    for item in entries.iter_mut().map(|entry| &mut entry.item) {
        drop_repeats(&mut item.depends_on);
        drop_repeats(&mut item.related);
    }
    Ok(())
}

fn drop_repeats(keys: &mut Vec<String>) {
    if keys.len() > 1 {
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
    }
    keys.shrink_to_fit();
}

/// Parks an item whose tracker has it wait for something that no TODO here will finish.
fn park_stranded(item: &mut Item, missing: &str, report: &mut Report) {
    if item.status.is_finished() || item.parked.is_some() {
        return;
    }
    let missing = cut(missing, MAX_KEY).0;
    let example = format!("{} depends on {missing}", item.key);
    report.assume("Parked. It depends on an item that is missing, archived or elsewhere", &example);
    item.parked = Some(format!("It depends on {missing}, which is missing, archived or elsewhere"));
}

/// Finds items by key, by another id, or by a title that only one has.
struct Index {
    format: Format,
    /// The limit on items keeps these within 32 bits.
    indices: FnvHashMap<Fingerprint, Option<u32>>,
}

impl Index {
    fn new(format: Format, entries: &[Unlinked]) -> Self {
        let mut indices =
            FnvHashMap::with_capacity_and_hasher(2 * entries.len(), Default::default());
        for (entry, at) in entries.iter().zip(0..) {
            let title = indices.entry(Fingerprint::of(&key(&entry.item.title)));
            title.and_modify(|index| *index = None).or_insert(Some(at));
        }
        // What comes later here wins. An archived item's id may have been given out again.
        for is_archived in [true, false] {
            let all = entries.iter().enumerate().map(|(at, entry)| (Some(at as u32), entry));
            let group = all.filter(|(_, it)| it.is_archived() == is_archived);
            for (at, entry) in group.clone().rev() {
                let aliases = entry.extras.iter().flat_map(|extras| &extras.aliases);
                for id in entry.ids.iter().chain(aliases).filter(|id| **id != entry.item.key) {
                    indices.insert(Fingerprint::of(id), at);
                }
                for number in entry.ids.iter().flat_map(|id| backlog_names(format, id)) {
                    indices.insert(Fingerprint::of(&number), at);
                }
            }
            for (at, entry) in group {
                indices.insert(Fingerprint::of(&entry.item.key), at);
            }
        }
        Self { format, indices }
    }

    fn find(&self, reference: &str) -> Option<usize> {
        let name = match issue_name(reference) {
            Some((repository, number)) => key(&format!("{repository}#{number}")),
            None => key(reference),
        };
        let get = |name: &str| self.indices.get(&Fingerprint::of(name));
        let by_number = || get(backlog_names(self.format, reference).first()?);
        get(&name).or_else(by_number)?.map(|at| at as usize)
    }

    /// The key that a reference means to an item of the repository `home`.
    fn key(&self, reference: &str, home: Option<&str>, entries: &[Unlinked]) -> String {
        match (self.find(reference), issue_name(reference)) {
            (Some(at), _) => entries[at].item.key.clone(),
            (None, Some((repository, number))) if home == Some(&repository) => key(number),
            (None, _) => key(reference),
        }
    }

    /// The references in a list, whose entries may be several ids with spaces between them.
    fn split<'a>(&self, entries: &'a [String]) -> impl Iterator<Item = &'a str> {
        entries.iter().flat_map(|entry| {
            let is_several = entry.contains(' ')
                && entry.split(' ').all(is_like_an_id)
                && self.find(entry).is_none();
            entry.splitn(if is_several { usize::MAX } else { 1 }, ' ')
        })
    }
}

/// The `owner/repository` and the number in the address of a GitHub issue, on the web or in the API.
fn issue_name(url: &str) -> Option<(String, &str)> {
    let (start, number) = split_issue(url)?;
    let mut segments = start.rsplit('/');
    let name = segments.next()?;
    let owner = segments.next()?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_one = is_number && !start.contains(' ');
    is_one.then(|| (format!("{owner}/{name}").to_lowercase(), number))
}

/// What stands before and after `/issues/`. Searching for a word is slow to set up.
fn split_issue(url: &str) -> Option<(&str, &str)> {
    url.contains('/').then(|| url.split_once("/issues/"))?
}

/// An id as it is kept: `#12` and `12.0` are `12`, and a very long one is a digest.
pub(super) fn key(id: &str) -> String {
    let id: Cow<str> = if id.is_ascii() { id.into() } else { id.nfkc().collect() };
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

    /// Gives back what its parts reserved as they grew.
    fn shrink(&mut self) {
        self.body.shrink_to_fit();
        self.comments.shrink_to_fit();
        for list in [
            &mut self.labels,
            &mut self.paths,
            &mut self.requirements,
            &mut self.depends_on,
            &mut self.related,
        ] {
            list.shrink_to_fit();
        }
    }

    /// The memory that its parts take.
    fn weight(&self) -> usize {
        let question = self.question.iter().flat_map(|it| it.options.iter().chain([&it.text]));
        let optional =
            [&self.assignee, &self.parked, &self.repeat, &self.summary, &self.created_by];
        let comments = self.comments.iter().flat_map(|it| it.author.iter().chain([&it.text]));
        let texts = optional.into_iter().flatten().chain([&self.title, &self.body]);
        let lists = [&self.labels, &self.paths, &self.requirements];
        texts.chain(question).chain(comments).map(|text| weight(text)).sum::<usize>()
            + lists.into_iter().map(|list| list_weight(list)).sum::<usize>()
            + self.comments.len() * size_of::<Comment>()
            + steps_weight(&self.checklist)
            + links_weight(self.parent.iter().chain(&self.depends_on).chain(&self.related))
    }
}

/// FNV-1a. Stores keep these, so it must never change.
pub(super) fn digest(text: &str) -> String {
    let mut hasher = FnvHasher::default();
    hasher.write(text.to_lowercase().as_bytes());
    format!("{:016x}", hasher.finish())
}
