//! Making many linked TODOs at once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dayshift_api::work::{EventKind, NewTodo, Planned, PlannedTodo, TodoPlan};
use dayshift_api::{Error, Result, TodoId, suggest};
use dayshift_time::text::quoted;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;

use super::{bulk, create, fields, links, readiness, store};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoPlan {
    fn run(self, call: &mut Call<'_>) -> Result<Planned> {
        let keys = keys(&self.todos)?;
        call.write(self.workspace.as_deref(), |work, call| {
            let key = self.idempotency_key.as_deref();
            let first = work.once(&self, key, |work| make(work, call, &self.todos, &keys))?;
            let ids = keys.iter().cloned().zip((first..).map(TodoId::new)).collect();
            Ok(Planned { ids, warnings: call.take_warnings() })
        })
    }
}

fn keys(todos: &[PlannedTodo]) -> Result<Vec<String>> {
    if todos.is_empty() {
        return Err(Error::invalid("todos", "The plan has no TODO"));
    }
    let mut keys = Vec::new();
    for (index, planned) in todos.iter().enumerate() {
        let key = fields::text_in(planned.key.as_deref()).unwrap_or((index + 1).to_string());
        if keys.contains(&key) {
            let message = format!("Two TODOs have the key {}", quoted(&key));
            return Err(Error::invalid(format!("todos[{index}].key"), message));
        }
        keys.push(key);
    }
    Ok(keys)
}

/// Stores the plan, and gives its first number.
fn make(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    todos: &[PlannedTodo],
    keys: &[String],
) -> Result<i64> {
    let first = work.take_numbers(store::NUMBER, todos.len() as i64)?;
    let numbers = keys.iter().map(String::as_str).zip(first..).collect();
    let names = Names { keys, first, numbers };
    let mut records = Vec::new();
    let mut dependencies = Vec::new();
    let mut related = Vec::new();
    for (PlannedTodo { todo, .. }, number) in todos.iter().zip(first..) {
        let mut add = |todo: &NewTodo| -> Result<()> {
            let mut record = create::record(work, call, todo, number)?;
            record.parent = names.resolve(work, todo.parent.as_slice(), "parent")?.pop_first();
            records.push(record);
            let from_it = |target| (number, target);
            let targets = names.resolve(work, &todo.depends_on, "depends_on")?;
            dependencies.extend(targets.into_iter().map(from_it));
            let others = names.resolve(work, &todo.related, "related")?;
            related.extend(others.into_iter().filter(|other| *other != number).map(from_it));
            Ok(())
        };
        add(todo).map_err(|error| names.locate(error, number))?;
    }
    let parents =
        BTreeMap::from_iter(records.iter().filter_map(|it| Some((it.number, it.parent?))));
    names.refuse_cycle(dependencies.iter().copied(), "depends_on")?;
    names.refuse_cycle(parents.iter().map(|(todo, parent)| (*todo, *parent)), "parent")?;
    check_depths(work, &names, &parents)?;

    bulk::insert(work, &mut records)?;
    for record in &records {
        let created = EventKind::TodoCreated { source: None, repeats: None };
        work.emit(created, record.id(), &record.title);
    }
    let dependents = dependencies.iter().map(|(todo, _)| *todo).collect();
    links::add(work, links::DEPENDS_ON, dependencies)?;
    links::add(work, links::RELATED, related)?;
    readiness::after_bulk_insert(work, &parents.into_keys().collect(), &dependents)?;
    Ok(first)
}

fn check_depths(work: &Work<'_>, names: &Names<'_>, parents: &BTreeMap<i64, i64>) -> Result<()> {
    let mut levels = BTreeMap::new();
    for parent in BTreeSet::from_iter(parents.values().filter(|it| **it < names.first)) {
        levels.insert(*parent, links::ancestry(work, *parent)?.len());
    }
    for number in parents.keys() {
        let line = std::iter::successors(Some(number), |number| parents.get(number));
        let level = line.map(|number| levels.get(number).unwrap_or(&1)).sum();
        links::check_level(level).map_err(|error| names.locate(error, *number))?;
    }
    Ok(())
}

/// A plan's keys, and the number of the first.
struct Names<'a> {
    keys: &'a [String],
    first: i64,
    numbers: HashMap<&'a str, i64>,
}

impl Names<'_> {
    /// The numbers of the TODOs that `given` names: by their keys, or by their ids if they exist.
    fn resolve(&self, work: &Work<'_>, given: &[String], field: &str) -> Result<BTreeSet<i64>> {
        let mut numbers = BTreeSet::new();
        let mut ids = Vec::new();
        for name in given.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
            // A bare number is an id elsewhere, but here more likely a mistaken key.
            let is_id = name.starts_with(['T', 't'])
                && name.contains('-')
                && TodoId::from_argument(name, field).is_ok();
            match self.numbers.get(name) {
                Some(number) => numbers.extend([number]),
                None if is_id => ids.push(name.to_owned()),
                None => return Err(self.unknown(name, field)),
            }
        }
        numbers.extend(links::resolve(work, &ids, field)?);
        Ok(numbers)
    }

    fn unknown(&self, name: &str, field: &str) -> Error {
        let hint = match suggest::nearest(name, self.keys.iter().map(String::as_str)) {
            Some(key) => format!("Did you mean {}?", quoted(key)),
            None => "Give a key of this plan, or an id such as T-42".to_owned(),
        };
        Error::invalid(field, format!("No TODO of the plan has the key {}", quoted(name)))
            .with_hint(hint)
    }

    fn key(&self, number: i64) -> &str {
        &self.keys[(number - self.first) as usize]
    }

    /// Says which TODO of the plan `error` is about.
    fn locate(&self, mut error: Error, number: i64) -> Error {
        let field = error.field.take().map(|field| format!(".{field}")).unwrap_or_default();
        error.message = format!("In {}: {}", quoted(self.key(number)), error.message);
        error.with_field(format!("todos[{}]{field}", number - self.first))
    }

    /// Nothing that exists links to the plan, so a cycle lies wholly within it.
    fn refuse_cycle(&self, links: impl Iterator<Item = (i64, i64)>, field: &str) -> Result<()> {
        let graph = DiGraphMap::<i64, ()>::from_edges(links);
        let way_back = |component: &Vec<i64>| {
            let todo = *component.iter().min()?;
            let target = graph.neighbors(todo).find(|target| component.contains(target))?;
            let (_, path) = astar(&graph, target, |at| at == todo, |_| 1, |_| 0)?;
            Some((todo, path))
        };
        let Some((todo, path)) = kosaraju_scc(&graph).iter().find_map(way_back) else {
            return Ok(());
        };
        let names = [todo].into_iter().chain(path).map(|number| self.key(number).to_owned());
        let error = links::cycle(names.collect(), field);
        Err(self.locate(error, todo))
    }
}
