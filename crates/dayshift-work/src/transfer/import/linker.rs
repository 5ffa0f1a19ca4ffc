//! Which of a file's links can be added.

use std::collections::{HashMap, HashSet};

use dayshift_api::Result;
use dayshift_formats::{Item, Report};

use super::cycles::{self, Edge};
use super::known::Known;
use crate::todo::links::MAX_LINKS;
use crate::transfer::links::{Kind, Link};

pub(super) struct Linker<'a> {
    /// Every item, after its number.
    all: &'a [(i64, &'a Item)],
    known: &'a Known<'a>,
    /// Gives the number of an item's key.
    find: &'a dyn Fn(&str) -> Option<i64>,
    report: &'a mut Report,
    /// Read only if a TODO that is here lacks a link to another.
    removed: Option<HashSet<Link>>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(
        all: &'a [(i64, &'a Item)],
        known: &'a Known<'a>,
        find: &'a dyn Fn(&str) -> Option<i64>,
        report: &'a mut Report,
    ) -> Self {
        Self { all, known, find, report, removed: None }
    }

    /// The links of one kind that the workspace lacks, and may have. The others are reported.
    pub(super) fn missing(&mut self, kind: Kind) -> Result<Vec<Edge>> {
        let mut counts: HashMap<i64, usize> = HashMap::new();
        for link in self.known.links.iter().filter(|link| link.kind == kind) {
            *counts.entry(link.todo).or_default() += 1;
        }
        let mut added = HashSet::new();
        for (todo, item) in self.all {
            if self.is_deleted(*todo) {
                continue;
            }
            let count = counts.entry(*todo).or_default();
            for key in keys(item, kind) {
                let link = (self.find)(key).map(|target| Link { todo: *todo, kind, target });
                let is_there = |link| self.known.links.contains(&link) || added.contains(&link);
                if link.is_some_and(|link| link.either_way().any(is_there)) {
                    continue;
                }
                let reason = match link.filter(|link| !self.is_deleted(link.target)) {
                    None => "Links to items that are not there",
                    Some(link) if link.mirrored() == Some(link) => "Items related to themselves",
                    Some(link) if self.was_removed(link)? => "Links that were removed here",
                    Some(_) if kind == Kind::Parent && *count > 0 => {
                        "Another parent for a TODO that is already here"
                    }
                    Some(_) if *count >= MAX_LINKS => "Links past an item's 1000th",
                    Some(link) => {
                        added.insert(link);
                        *count += 1;
                        continue;
                    }
                };
                self.report.leave_out(reason, &format!("{} {} {key}", item.name(), verb(kind)));
            }
        }
        let mut edges = Vec::from_iter(added.into_iter().map(|link| (link.todo, link.target)));
        edges.sort_unstable();
        Ok(edges)
    }

    /// `edges` without those that would close a cycle. No link that is here is ever given up.
    pub(super) fn acyclic(&mut self, kind: Kind, mut edges: Vec<Edge>) -> Vec<Edge> {
        let (late, own): (Vec<Edge>, Vec<Edge>) =
            edges.iter().partition(|(todo, _)| self.known.todos.contains_key(todo));
        let mut dropped = HashSet::<Edge>::from_iter(cycles::closing(&own));
        // Any other cycle leaves a TODO that is here by a link that is new.
        let old = self.known.links.iter().filter(|link| link.kind == kind);
        let kept = own.iter().copied().filter(|edge| !dropped.contains(edge));
        let others = old.map(|link| (link.todo, link.target)).chain(kept);
        let on_cycles = cycles::on_cycles(&late, others);
        dropped.extend(on_cycles);
        if dropped.is_empty() {
            return edges;
        }
        let items = HashMap::<i64, &Item>::from_iter(self.all.iter().copied());
        let sources = &self.known.todos;
        let name = |number: &i64| {
            let source = || sources.get(number)?.source.clone();
            items.get(number).map(|item| item.name()).or_else(source).unwrap_or_default()
        };
        for (todo, target) in edges.extract_if(.., |edge| dropped.contains(edge)) {
            let link = format!("{} {} {}", name(&todo), verb(kind), name(&target));
            self.report.leave_out("Links dropped to break a cycle", &link);
        }
        edges
    }

    fn is_deleted(&self, number: i64) -> bool {
        self.known.todos.get(&number).is_some_and(|todo| todo.is_deleted)
    }

    fn was_removed(&mut self, link: Link) -> Result<bool> {
        if ![link.todo, link.target].iter().all(|end| self.known.todos.contains_key(end)) {
            return Ok(false);
        }
        let removed = match &mut self.removed {
            Some(removed) => removed,
            unread => unread.insert(self.known.removed_links()?),
        };
        Ok(link.either_way().any(|link| removed.contains(&link)))
    }
}

fn keys(item: &Item, kind: Kind) -> &[String] {
    match kind {
        Kind::Parent => item.parent.as_slice(),
        Kind::DependsOn => &item.depends_on,
        Kind::Related => &item.related,
    }
}

const fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Parent => "is part of",
        Kind::DependsOn => "depends on",
        Kind::Related => "is related to",
    }
}
