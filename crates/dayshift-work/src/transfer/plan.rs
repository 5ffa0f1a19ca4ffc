//! What an import will add, worked out without writing anything.

use std::collections::{BTreeSet, HashMap, HashSet};

use dayshift_api::work::{Priority, Status};
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_formats::{Batch, Due, Format, Item, Report};
use dayshift_store::{Named, ToRow, params, record};
use dayshift_time::text::quoted;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Import;
use super::cycles::{self, Link};
use crate::requirement;
use crate::todo::links::MAX_LINKS;
use crate::transaction::Work;

/// What a workspace already holds.
pub(super) struct Known {
    pub(super) todos: HashMap<i64, Brief>,
    zone: TimeZone,
    dependencies: Vec<Link>,
    requirements: BTreeSet<String>,
}

record! {
    pub(super) struct Brief {
        title: String,
        status: Status,
        source: Option<String>,
        parent: Option<i64>,
        version: i64,
        created_at: Timestamp,
        #[column(Named("deleted_at IS NOT NULL"))]
        is_deleted: bool,
        /// The body, if the TODO is still as an import made it.
        #[column(Named("CASE WHEN version = 1 AND source IS NOT NULL THEN body END"))]
        imported_body: Option<String>,
        priority: Priority,
        due: Option<Timestamp>,
    }
}

impl Brief {
    pub(super) fn is_pending(&self) -> bool {
        !self.is_deleted && !self.status.is_finished()
    }

    /// Whether `item` says something else than the import that made this TODO did.
    fn has_other_details(&self, item: &Item, zone: &TimeZone) -> bool {
        let is_same_due = match item.due {
            // A rule of repetition may have set the due date.
            _ if item.repeat.is_some() => true,
            Some(Due::At(at)) => self.due.map(|due| due.as_second()) == Some(at.as_second()),
            Some(Due::Day(day)) => self.due.map(|due| zone.to_datetime(due).date()) == Some(day),
            None => self.due.is_none(),
        };
        let is_same = is_same_due && self.priority == item.priority;
        self.imported_body.as_ref().is_some_and(|body| !is_same || *body != item.body)
    }
}

impl Default for Known {
    fn default() -> Self {
        Self {
            todos: HashMap::new(),
            zone: TimeZone::UTC,
            dependencies: Vec::new(),
            requirements: BTreeSet::new(),
        }
    }
}

impl Known {
    pub(super) fn load(work: &Work<'_>) -> Result<Self> {
        let columns = Brief::columns().join(", ");
        let todos = format!("SELECT number, {columns} FROM todos WHERE workspace = ?1");
        let links =
            "SELECT todo, target FROM todo_links WHERE workspace = ?1 AND kind = 'depends_on'";
        Ok(Self {
            todos: work.tx.all(&todos, &params![work.id()])?.into_iter().collect(),
            zone: work.workspace.zone.rules().clone(),
            dependencies: work.tx.all(links, &params![work.id()])?,
            requirements: requirement::todos::known(work)?,
        })
    }
}

/// The new items, and the links to add.
pub(super) struct Plan<'a> {
    /// The number of the first new item. The others follow it.
    pub(super) first: i64,
    /// Each with its source.
    pub(super) items: Vec<(&'a Item, String)>,
    pub(super) parents: Vec<Link>,
    pub(super) dependencies: Vec<Link>,
    pub(super) related: Vec<Link>,
}

impl<'a> Plan<'a> {
    /// An item that is here stays as it is, except that it gains its links to new items.
    pub(super) fn new(
        batch: &'a Batch,
        how: &Import,
        known: &Known,
        first: i64,
        report: &mut Report,
    ) -> Result<Self> {
        let name = how.source.as_deref().unwrap_or(batch.format.source());
        let source = |key: &str| format!("{name}:{key}");
        let sources =
            known.todos.iter().filter_map(|(number, todo)| Some((todo.source.as_ref()?, *number)));
        let mut numbers: HashMap<String, i64> =
            sources.map(|(source, number)| (source.to_lowercase(), number)).collect();
        let mut items = Vec::new();
        let mut all = Vec::new();
        for item in &batch.items {
            let number = *numbers.entry(source(&item.key).to_lowercase()).or_insert_with(|| {
                exported_from_here(batch.format, item, known).unwrap_or_else(|| {
                    items.push((item, source(&item.key)));
                    first + items.len() as i64 - 1
                })
            });
            all.push((number, item));
        }
        compare(&all, known, how.source.is_none().then_some(name), report)?;
        for (item, _) in &items {
            let is_unknown = |id: &&String| !known.requirements.contains(&id.to_ascii_uppercase());
            for id in item.requirements.iter().filter(is_unknown) {
                let reason = "Requirements that are not here yet, and will be linked once they are";
                report.assume(reason, &format!("{} serves {id}", item.key));
            }
        }
        let find = |key: &str| numbers.get(&source(key).to_lowercase()).copied();
        let mut linker = Linker { all: &all, known, find: &find, report };
        let parents = known.todos.iter().filter_map(|(number, todo)| Some((*number, todo.parent?)));
        let mut new_parents = linker.links("is part of", |item| item.parent.as_slice());
        new_parents
            .retain(|(todo, _)| known.todos.get(todo).is_none_or(|old| old.parent.is_none()));
        let dependencies = linker.links("depends on", |item| &item.depends_on);
        let mut related = linker.links("is related to", |item| &item.related);
        let mut seen = HashSet::new();
        related
            .retain(|(one, other)| one != other && seen.insert((*one.min(other), *one.max(other))));
        Ok(Self {
            parents: linker.acyclic("is part of", new_parents, &parents.collect::<Vec<_>>()),
            dependencies: linker.acyclic("depends on", dependencies, &known.dependencies),
            related,
            first,
            items,
        })
    }
}

/// The TODO that a row of Dayshift's own CSV was written from.
fn exported_from_here(format: Format, item: &Item, known: &Known) -> Option<i64> {
    let number = TodoId::from_argument(&item.key, "")
        .map(TodoId::number)
        .ok()
        .filter(|_| format == Format::DayshiftCsv)?;
    let is_same = known.todos.get(&number)?.created_at.as_second() == item.created_at?.as_second();
    is_same.then_some(number)
}

/// Reports items that changed at their source, and refuses a file that only shares their ids.
fn compare(
    all: &[(i64, &Item)],
    known: &Known,
    assumed: Option<&str>,
    report: &mut Report,
) -> Result<()> {
    let mut alike = 0;
    let mut strangers = Vec::new();
    for (number, item) in all {
        let Some(todo) = known.todos.get(number) else { continue };
        if todo.title == item.title {
            alike += 1;
        } else if todo.version == 1 {
            strangers.push((item, todo));
        }
        if todo.title != item.title || (item.status.is_finished() && todo.is_pending()) {
            let reason =
                "Another title or status for a TODO that is already here, and stays as it is";
            report.leave_out(reason, &format!("{} is {}", item.key, TodoId::new(*number)));
        } else if todo.has_other_details(item, &known.zone) {
            let reason = "Another body, priority or due date for a TODO that is already here";
            report
                .leave_out(reason, &format!("{} is {}", quoted(&item.title), TodoId::new(*number)));
        }
    }
    match assumed.filter(|_| strangers.len() > alike) {
        None => Ok(()),
        Some(name) => {
            let (item, todo) = strangers[0];
            let key = quoted(&item.key);
            let there = quoted(&item.title);
            let here = quoted(&todo.title);
            let message = format!(
                "The id {key} is {there} in this file, but was {here} in an earlier import"
            );
            Err(Error::new(Code::InvalidArgument, message).with_hint(format!(
                "If this is another list, name it with --source NAME. If it is the same, add --source {name}"
            )))
        }
    }
}

struct Linker<'a> {
    all: &'a [(i64, &'a Item)],
    known: &'a Known,
    find: &'a dyn Fn(&str) -> Option<i64>,
    report: &'a mut Report,
}

impl Linker<'_> {
    /// The links of one kind that have a new item at one end or both.
    fn links(&mut self, verb: &str, keys: fn(&Item) -> &[String]) -> Vec<Link> {
        let mut links = Vec::new();
        for (number, item) in self.all {
            let todo = self.known.todos.get(number);
            let start = links.len();
            for key in keys(item) {
                let target = (self.find)(key);
                let old = target.and_then(|target| self.known.todos.get(&target));
                if todo.is_some_and(|todo| todo.is_deleted || target.is_none() || old.is_some()) {
                    continue;
                }
                let reason = match target.filter(|_| old.is_none_or(|old| !old.is_deleted)) {
                    None => "Links to items that are not there",
                    Some(_) if links.len() - start == MAX_LINKS => "Links past an item's 1000th",
                    Some(target) => {
                        links.push((*number, target));
                        continue;
                    }
                };
                self.report.leave_out(reason, &format!("{} {verb} {key}", item.key));
            }
        }
        links.sort_unstable();
        links.dedup();
        links
    }

    /// `links` without those that would close a cycle. None of `old` is ever given up.
    fn acyclic(&mut self, verb: &str, mut links: Vec<Link>, old: &[Link]) -> Vec<Link> {
        let is_old = |number: &i64| self.known.todos.contains_key(number);
        let mut dropped: HashSet<Link> =
            cycles::closing(old.iter().chain(&links)).into_iter().collect();
        if dropped.iter().any(|(todo, target)| is_old(todo) && is_old(target)) {
            // With no link from old to new, a cycle can only lie among the new.
            let (late, own): (Vec<Link>, Vec<Link>) =
                links.iter().partition(|link| is_old(&link.0));
            dropped = cycles::closing(&own).into_iter().chain(late).collect();
        }
        let keys: HashMap<i64, &str> =
            self.all.iter().map(|(number, item)| (*number, &*item.key)).collect();
        let name = |number: &i64| {
            keys.get(number).map_or_else(|| TodoId::new(*number).to_string(), |key| (*key).into())
        };
        for (todo, target) in links.extract_if(.., |link| dropped.contains(link)) {
            let link = format!("{} {verb} {}", name(&todo), name(&target));
            self.report.leave_out("Links dropped to break a cycle", &link);
        }
        links
    }
}
