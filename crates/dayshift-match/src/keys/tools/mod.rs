//! Reads the output of test runners and compilers as what it is: a list of faults.

mod cargo;
mod compiler;
mod go;
mod javascript;
mod pytest;
mod test;

use std::collections::{BTreeMap, HashSet};

use super::key::{Fact, Key, KeyKind, quote};
use super::mask::gist;
use super::stock::without_trailers;
use super::trace::Failure;
use crate::words::parts;

/// No name or path is longer. The rest of a line is values.
const MAX_LINE_BYTES: usize = 1000;
/// A run in which more went wrong is no one bug.
const MAX_FAULTS: usize = 200;
const MAX_WEAK_KEYS: usize = 10;
/// Runs of several faults have their details compared in this many ways at most.
const MAX_FACTS: usize = 16;

/// A failed test, or a compiler's complaint.
#[derive(Clone, Debug)]
struct Fault {
    kind: KeyKind,
    /// What people call it.
    name: String,
    /// Four ways to know it again, for outputs that show more or less. They may be the same.
    identities: [String; 4],
    /// What it shares with faults that may well be the same.
    likeness: String,
    facts: Vec<Fact>,
    /// Whether enough of it is shown to tell it from another of its name.
    is_telling: bool,
}

/// The faults that a report is about.
#[derive(Debug, Default)]
pub(super) struct Run {
    faults: Vec<Fault>,
    /// Whether the signature names them.
    pub(super) is_stated: bool,
    /// Which of several the reporter's own words point at.
    emphasis: String,
}

impl Run {
    pub(super) fn read(title: &str, body: &str, signature: &str) -> Self {
        let found = faults(body);
        let mut stated = faults(signature);
        if stated.is_empty() {
            stated = unless_crashed(compiler::warnings(&lines(signature)), signature);
        }
        let is_stated = !stated.is_empty();
        let mut faults = if is_stated {
            completed(stated, &found)
        } else if found.is_empty() {
            unless_crashed(compiler::lints(&lines(body)), body)
        } else {
            found
        };
        if faults.is_empty() && body.trim().is_empty() {
            faults = self::faults(title);
        }
        faults.truncate(MAX_FAULTS + 1);
        faults.sort_by(|one, other| {
            (&one.likeness, &one.facts).cmp(&(&other.likeness, &other.facts))
        });
        let mut run = Self { faults, is_stated, emphasis: String::new() };
        if (2..=MAX_FAULTS).contains(&run.faults.len()) {
            run.focus(title, if is_stated { "" } else { signature });
        }
        run
    }

    /// Someone who files one report for each failure may paste the whole run into each.
    fn focus(&mut self, title: &str, signature: &str) {
        let is_named = |fault: &Fault| names(title, &fault.name);
        if self.faults.iter().any(is_named) {
            self.faults.retain(is_named);
        }
        if self.faults.len() == 1 {
            return;
        }
        let said = words(title);
        let score = |fault: &Fault| {
            let facts = fault.facts.iter().filter(|fact| matches!(fact.name, "file" | "folder"));
            let mut known = words(&fault.likeness);
            known.extend(facts.flat_map(|fact| words(&fact.value)));
            known.intersection(&said).count()
        };
        let scores: Vec<usize> = self.faults.iter().map(score).collect();
        let best = scores.iter().max();
        let marks = scores.iter().map(|score| if Some(score) == best { '1' } else { '0' });
        self.emphasis = marks.chain(gist(signature).chars()).collect();
    }

    /// Whether the faults are known well enough to merge on.
    pub(super) fn is_telling(&self) -> bool {
        (1..=MAX_FAULTS).contains(&self.faults.len()) && self.faults.iter().all(|it| it.is_telling)
    }

    /// Keys that stand for all the faults together, so that none is buried under another.
    pub(super) fn strong_keys(&self) -> Vec<Key> {
        let Some(first) = self.faults.first().filter(|_| self.is_telling()) else {
            return Vec::new();
        };
        let reason = match self.faults.len() {
            1 => format!("Both reports have the same {}.", first.described()),
            count => format!(
                "Both reports have the same {count} failures, such as the {}.",
                first.described()
            ),
        };
        let facts = self.shared_facts();
        let mut keys: Vec<Key> = Vec::new();
        for way in 0..first.identities.len() {
            let identities = self.faults.iter().map(|fault| fault.identities[way].as_str());
            let evidence: Vec<&str> = identities.chain([self.emphasis.as_str()]).collect();
            let key = Key::new(first.kind, &evidence.join("\n\n"), reason.clone());
            if keys.iter().all(|known| known.hash() != key.hash()) {
                keys.push(key.with(&facts));
            }
        }
        keys
    }

    pub(super) fn weak_keys(&self) -> Vec<Key> {
        let mut keys: Vec<Key> = Vec::new();
        for fault in &self.faults {
            let reason = format!("Both reports have the {}.", fault.described());
            keys.push(Key::new(fault.kind, &format!("weak\n{}", fault.likeness), reason));
        }
        keys.dedup_by(|one, other| one.hash() == other.hash());
        keys.truncate(MAX_WEAK_KEYS);
        keys
    }

    /// What the run adds to a report's other evidence.
    pub(super) fn facts(&self) -> Vec<Fact> {
        if self.faults.is_empty() {
            return Vec::new();
        }
        let names: Vec<&str> = self.faults.iter().map(|fault| fault.likeness.as_str()).collect();
        let facts = [Fact::new("failure", names.join("\n"))].into_iter().chain(self.shared_facts());
        facts.map(|fact| fact.within("run")).collect()
    }

    /// One fact for each that any fault has. It is compared where the same faults have it.
    fn shared_facts(&self) -> Vec<Fact> {
        let mut indices = BTreeMap::new();
        let mut shared: Vec<Fact> = Vec::new();
        for (number, fault) in self.faults.iter().enumerate() {
            for fact in &fault.facts {
                let index = *indices.entry((fact.name, &fact.scope)).or_insert_with(|| {
                    shared.push(Fact { value: String::new(), ..fact.clone() });
                    shared.len() - 1
                });
                shared[index].scope.push_str(&format!(" {number}"));
                shared[index].value.push_str(&format!("{}\n", fact.value));
            }
        }
        shared.truncate(MAX_FACTS);
        shared
    }
}

impl Fault {
    fn described(&self) -> String {
        let what =
            if self.kind == KeyKind::FailedTest { "failed test" } else { "compiler message" };
        format!("{what} \"{}\"", quote(&self.name))
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(|line| line[..line.floor_char_boundary(MAX_LINE_BYTES)].trim_end()).collect()
}

fn faults(text: &str) -> Vec<Fault> {
    let lines = lines(text);
    let readers = [pytest::read, javascript::read, cargo::read, go::read];
    let tests = readers.into_iter().flat_map(|read| read(&lines)).map(test::FailedTest::into_fault);
    tests.chain(compiler::errors(&lines)).take(MAX_FAULTS + 1).collect()
}

/// Warnings that came before a crash are not what the report is about.
fn unless_crashed(mut warnings: Vec<Fault>, text: &str) -> Vec<Fault> {
    if !warnings.is_empty() && !Failure::read(&without_trailers(text)).errors.is_empty() {
        warnings.clear();
    }
    warnings
}

/// The signature's faults, with what else the body shows of each.
fn completed(mut stated: Vec<Fault>, found: &[Fault]) -> Vec<Fault> {
    for fault in stated.iter_mut().take(MAX_FAULTS) {
        let agrees = |other: &&Fault| {
            let differs = |one: &Fact, two: &Fact| {
                one.name == two.name && one.scope == two.scope && one.value != two.value
            };
            other.identities[0] == fault.identities[0]
                && !other.facts.iter().any(|one| fault.facts.iter().any(|two| differs(one, two)))
        };
        if let [fuller] = found.iter().filter(agrees).collect::<Vec<_>>()[..]
            && fuller.facts.len() >= fault.facts.len()
        {
            *fault = fuller.clone();
        }
    }
    stated
}

/// Whether `title` has `name`, or the last part of a path such as `cart::tests::adds_item`.
fn names(title: &str, name: &str) -> bool {
    let last = name.rsplit("::").next().unwrap_or_default();
    let last = last.rsplit(" › ").next().unwrap_or_default();
    let is_inside = |c: char| c.is_alphanumeric() || "_[/".contains(c);
    // One plain word may be there by chance.
    let is_name = |name: &&str| parts(name).len() > 1;
    [name, last].into_iter().filter(is_name).any(|name| {
        title.match_indices(name).any(|(at, _)| {
            !title[..at].ends_with(is_inside) && !title[at + name.len()..].starts_with(is_inside)
        })
    })
}

fn words(text: &str) -> HashSet<String> {
    let words = parts(text).into_iter().filter(|word| super::generic::specific_words(word) > 0);
    words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
}
