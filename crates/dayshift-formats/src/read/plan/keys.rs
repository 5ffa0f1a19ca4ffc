//! What a plan's task is known by, and how it is found again after the plan was edited.
//!
//! A key is the plan's path, `#`, and the task's id. A task with no id has `=`, a digest of its words,
//! and one of its heading or parent. None of these lasts: tasks are renumbered, moved and reworded.
//! So a second import pairs each task with an earlier one, and gives it that one's key.

use std::collections::{HashMap, HashSet, VecDeque};

use super::document::{id_prefix, qualified, short_digest};
use crate::read::links::digest;
use crate::{Batch, Format};

/// Gives out the keys of one plan.
pub(super) struct Keys {
    scope: String,
    uses: HashMap<String, usize>,
}

impl Keys {
    pub(super) fn new(scope: String) -> Self {
        Self { scope, uses: HashMap::new() }
    }

    pub(super) fn next(&mut self, id: Option<&str>, title: &str, context: &str) -> String {
        let by_words = || format!("={}.{}", words(title), short_digest(context, 6));
        let own = id.filter(|id| id.len() <= 30).map_or_else(by_words, str::to_owned);
        let uses = self.uses.entry(own.to_lowercase()).or_default();
        *uses += 1;
        match uses {
            1 => format!("{}#{own}", self.scope),
            _ => format!("{}#{own}~{uses}", self.scope),
        }
    }
}

fn words(title: &str) -> String {
    digest(title.trim_end_matches('.'))
}

/// A task, of this import or of an earlier one.
struct Entry<'a> {
    key: &'a str,
    title: &'a str,
}

impl Entry<'_> {
    fn scope(&self) -> &str {
        self.key.split('#').next().unwrap_or_default()
    }

    /// Its key without the count that tells equal ones apart.
    fn base(&self) -> &str {
        let count = self.key.rsplit_once('~').filter(|(_, count)| count.parse::<u32>().is_ok());
        count.map_or(self.key, |(base, _)| base)
    }

    /// Its words as its plan had them, where the key tells. A TODO may have been renamed since.
    fn words(&self) -> String {
        let kept = self.key.split_once("#=").and_then(|(_, own)| own.split('.').next());
        format!("{}#{}", self.scope(), kept.map_or_else(|| words(self.title), str::to_owned))
    }

    /// The same, without a remark at the end.
    fn words_before_remark(&self) -> String {
        let signs = [" (", " [", " - ", " — ", " – ", " -- ", " ✅"];
        let end = signs.iter().filter_map(|sign| self.title.rfind(sign)).max();
        end.map_or_else(
            || self.words(),
            |end| format!("{}#{}", self.scope(), words(&self.title[..end])),
        )
    }
}

type Sign = fn(&Entry<'_>) -> String;

/// What must be equal in an old task and a new one, from the surest sign to the weakest.
const SIGNS: [(Sign, Sign); 7] = [
    (|old| format!("{}{}", old.key, old.words()), |new| format!("{}{}", new.key, new.words())),
    (
        |old| format!("{}{}", old.base(), old.words()),
        |new| format!("{}{}", new.base(), new.words()),
    ),
    (|old| old.words(), |new| new.words()),
    (|old| old.words(), |new| new.words_before_remark()),
    (|old| old.words_before_remark(), |new| new.words()),
    (|old| old.key.to_owned(), |new| new.key.to_owned()),
    (|old| old.base().to_owned(), |new| new.base().to_owned()),
];

impl Batch {
    /// Gives each task of a plan the key that an earlier import knew it by, and each new task a key
    /// that is free. `known` has the keys and titles of this source's TODOs, oldest first.
    pub fn match_keys(&mut self, known: &[(&str, &str)]) {
        if self.format != Format::Markdown || known.is_empty() {
            return;
        }
        let old = Vec::from_iter(known.iter().map(|(key, title)| Entry { key, title }));
        let new =
            Vec::from_iter(self.items.iter().map(|it| Entry { key: &it.key, title: &it.title }));
        let pairs = pair(&old, &new);
        let known = HashSet::<String>::from_iter(old.iter().map(|old| old.key.to_lowercase()));
        let mut taken = known.clone();
        taken.extend(new.iter().map(|new| new.key.to_lowercase()));
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let mut renamed = HashMap::new();
        for (entry, pair) in new.iter().zip(pairs) {
            let mut key = pair.map_or(entry.key, |at| old[at].key).to_owned();
            let mut is_free = pair.is_some() || !known.contains(&key.to_lowercase());
            while !is_free {
                let count = counts.entry(entry.base()).or_insert(1);
                *count += 1;
                key = format!("{}~{count}", entry.base());
                is_free = taken.insert(key.to_lowercase());
            }
            renamed.insert(entry.key.to_owned(), key);
        }
        for item in &mut self.items {
            let links = item.depends_on.iter_mut().chain(&mut item.related).chain(&mut item.parent);
            for key in links.chain([&mut item.key]) {
                if let Some(other) = renamed.get(key) {
                    key.clone_from(other);
                }
            }
        }
    }

    /// Puts `name` in front of its requirements' ids, to keep them apart from another document's.
    pub fn qualify_requirements(&mut self, name: &str) {
        let prefix = id_prefix(name);
        let own = HashSet::<String>::from_iter(self.requirements.iter().map(|it| it.id.clone()));
        let of_items = self.items.iter_mut().flat_map(|item| &mut item.requirements);
        let ids =
            self.requirements.iter_mut().flat_map(|it| it.links.iter_mut().chain([&mut it.id]));
        for id in ids.chain(of_items).filter(|id| own.contains(*id)) {
            *id = qualified(&prefix, id);
        }
    }
}

/// For each new task, the old one that it is.
fn pair(old: &[Entry<'_>], new: &[Entry<'_>]) -> Vec<Option<usize>> {
    let mut pairs = vec![None; new.len()];
    let mut is_paired = vec![false; old.len()];
    for (old_sign, new_sign) in SIGNS {
        let mut waiting: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (at, entry) in old.iter().enumerate().filter(|(at, _)| !is_paired[*at]) {
            waiting.entry(old_sign(entry).to_lowercase()).or_default().push_back(at);
        }
        for (entry, pair) in new.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = waiting.get_mut(&new_sign(entry).to_lowercase()).and_then(VecDeque::pop_front);
            if let Some(at) = *pair {
                is_paired[at] = true;
            }
        }
    }
    pairs
}
