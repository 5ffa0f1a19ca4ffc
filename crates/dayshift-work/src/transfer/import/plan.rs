//! What an import will add, worked out without writing anything.

use std::collections::{HashMap, HashSet};

use dayshift_api::{Result, TodoId};
use dayshift_formats::{Batch, Format, Item, Report};

use super::cycles::Edge;
use super::known::Known;
use super::linker::Linker;
use super::{differences, misread};
use crate::requirement::foreign::Additions;
use crate::todo;
use crate::transfer::Import;
use crate::transfer::links::Kind;

/// The new items, and the links to add.
pub(super) struct Plan<'a> {
    /// The number of the first new item. The others follow it.
    pub(super) first: i64,
    /// The new items, each with its source.
    pub(super) items: Vec<(&'a Item, String)>,
    /// Every item of the file, after the number of its TODO.
    pub(super) all: Vec<(i64, &'a Item)>,
    pub(super) parents: Vec<Edge>,
    pub(super) dependencies: Vec<Edge>,
    pub(super) related: Vec<Edge>,
    pub(super) requirements: Additions<'a>,
}

impl<'a> Plan<'a> {
    /// An item that is here stays as it is, except that it gains the links that it lacks.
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
        let is_here = |key: &str| numbers.contains_key(&source(key).to_lowercase());
        let misread = misread::find(batch, how, known, is_here, report);
        numbers.extend(misread.iter().map(|(key, number)| (source(key).to_lowercase(), *number)));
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
        if let Some(work) = known.work {
            let old = all.iter().copied().filter(|(number, _)| *number < first);
            let old = Vec::from_iter(old.filter(|(_, item)| !misread.contains_key(&*item.key)));
            differences::report(work, &old, how.source.is_none().then_some(name), report)?;
        }
        let requirements = Additions::new(known.work, &batch.requirements, report)?;
        let coming = HashSet::<String>::from_iter(requirements.keys());
        for (item, _) in &items {
            let is_unknown = |id: &&String| {
                let key = id.to_ascii_uppercase();
                !known.requirements.contains(&key) && !coming.contains(&key)
            };
            for id in item.requirements.iter().filter(is_unknown) {
                let reason = "Requirements that are not here yet, and will be linked once they are";
                report.assume(reason, &format!("{} serves {id}", item.key));
            }
        }
        let find = |key: &str| numbers.get(&source(key).to_lowercase()).copied();
        let mut linker = Linker::new(&all, known, &find, report);
        let parents = linker.missing(Kind::Parent)?;
        let dependencies = linker.missing(Kind::DependsOn)?;
        let related = linker.missing(Kind::Related)?;
        let parents = linker.acyclic(Kind::Parent, parents);
        let dependencies = linker.acyclic(Kind::DependsOn, dependencies);
        Ok(Self { first, items, all, parents, dependencies, related, requirements })
    }

    /// The number of each item's TODO.
    pub(super) fn numbers(&self) -> Vec<i64> {
        self.all.iter().map(|(number, _)| *number).collect()
    }

    /// Each new item, between its number and its source.
    pub(super) fn numbered(&self) -> impl Iterator<Item = (i64, &'a Item, &String)> {
        self.items.iter().zip(self.first..).map(|((item, source), number)| (number, *item, source))
    }
}

/// The TODO that an item of Dayshift's own CSV or Markdown was written from.
fn exported_from_here(format: Format, item: &Item, known: &Known) -> Option<i64> {
    let is_ours = matches!(format, Format::DayshiftCsv | Format::DayshiftMarkdown);
    let id = TodoId::from_argument(&item.key, "").ok().filter(|_| is_ours)?;
    let todo = known.todos.get(&id.number())?;
    let is_same = match format {
        // It does not say when a TODO was made.
        Format::DayshiftMarkdown => todo::store::get(known.work?, id).ok()?.title == item.title,
        _ => todo.created_at.as_second() == item.created_at?.as_second(),
    };
    is_same.then_some(id.number())
}
