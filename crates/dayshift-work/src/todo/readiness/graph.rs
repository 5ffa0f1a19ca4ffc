//! A workspace's TODOs as a graph of what waits for what, read only as far as it is walked.

use std::collections::{BTreeMap, HashMap, HashSet};

use dayshift_api::{Error, Result, TodoId};
use dayshift_store::{Tx, lookup, params};

use crate::todo::record::{Derived, Record, columns_for_readiness};

/// After so many queries, it is cheaper to read the whole workspace.
const MAX_QUERIES: usize = 2000;

/// Something that can be waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Vertex {
    /// That a TODO is finished.
    Todo(i64),
    /// That a TODO lets its subtasks start.
    Gate(i64),
}

impl Vertex {
    pub(super) fn both(number: i64) -> [Self; 2] {
        [Self::Todo(number), Self::Gate(number)]
    }

    pub(super) fn number(self) -> i64 {
        match self {
            Self::Todo(number) | Self::Gate(number) => number,
        }
    }
}

/// Why one vertex waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// A TODO, for one that it depends on.
    Dependency,
    /// A TODO or its gate, for its parent's gate.
    Parent,
    /// A TODO, for one of its subtasks.
    Subtask,
    /// A gate, for what its TODO depends on.
    Inherited,
}

/// That `from` waits for `to`, for as long as both are unfinished.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: Vertex,
    pub(super) to: Vertex,
    pub(super) kind: Kind,
}

/// Which edges are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    All,
    /// Those to what is finished may be left out, which often spares a query.
    ToUnfinished,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    /// `None` if it is whole, and only imagined.
    tx: Option<&'a Tx>,
    workspace: i64,
    /// Boxed, since a map keeps room for up to twice as many.
    todos: HashMap<i64, Box<Record>>,
    /// What is stored for each TODO that was edited.
    stored: BTreeMap<i64, Derived>,
    dependencies: HashMap<i64, Vec<i64>>,
    dependents: HashMap<i64, Vec<i64>>,
    subtasks: HashMap<i64, Vec<i64>>,
    /// The dependencies that subtasks do not inherit, each as a TODO and its target.
    loops: HashSet<(i64, i64)>,
    queries: usize,
    is_whole: bool,
}

/// Each TODO that was edited, by number, after what is stored for it.
pub(in crate::todo) struct Edits {
    stored: BTreeMap<i64, Derived>,
    todos: HashMap<i64, Box<Record>>,
}

impl Iterator for Edits {
    type Item = (Derived, Record);

    fn next(&mut self) -> Option<Self::Item> {
        let (number, stored) = self.stored.pop_first()?;
        let mut todo = *self.todos.remove(&number)?;
        todo.update_aside();
        Some((stored, todo))
    }
}

impl<'a> Graph<'a> {
    pub(super) fn new(tx: &'a Tx, workspace: i64) -> Self {
        Self { tx: Some(tx), workspace, ..Self::default() }
    }

    /// All of the workspace as it would be with these TODOs and links. Nothing is stored from now on.
    pub(super) fn imagine(
        &mut self,
        todos: impl Iterator<Item = Record>,
        parents: &[(i64, i64)],
        dependencies: &[(i64, i64)],
    ) -> Result<()> {
        self.load_whole()?;
        self.tx = None;
        self.todos.extend(todos.map(|todo| (todo.number, Box::new(todo))));
        for &(todo, parent) in parents {
            self.edit(todo)?.parent = Some(parent);
            self.subtasks.entry(parent).or_default().push(todo);
        }
        for &(todo, target) in dependencies {
            self.add_dependency(todo, target);
        }
        Ok(())
    }

    /// The TODOs that it has read, and that are ready.
    pub(super) fn ready(&self) -> HashSet<i64> {
        self.todos.values().filter(|todo| todo.is_ready()).map(|todo| todo.number).collect()
    }

    /// Spares it reading `todo`, which is stored as it is.
    pub(super) fn learn(&mut self, todo: &Record) {
        self.todos.insert(todo.number, Box::new(todo.clone()));
    }

    /// The same for one that nothing depends on yet.
    pub(super) fn learn_new(&mut self, todo: &Record) {
        self.dependents.insert(todo.number, Vec::new());
        self.learn(todo);
    }

    pub(super) fn get(&mut self, number: i64) -> Result<&Record> {
        if !self.todos.contains_key(&number)
            && let Some(tx) = self.must_query()?
        {
            let columns = columns_for_readiness();
            let sql = format!(
                "SELECT {columns} FROM todos AS found WHERE workspace = ?1 AND number = ?2"
            );
            let found = tx.pipeline(&sql, &params![self.workspace, number])?.all()?;
            self.keep(found);
        }
        self.todos.get(&number).map(Box::as_ref).ok_or_else(|| missing(number))
    }

    /// A TODO whose derived state is to be changed, and stored.
    pub(super) fn edit(&mut self, number: i64) -> Result<&mut Record> {
        self.get(number)?;
        let todo = self.todos.get_mut(&number).ok_or_else(|| missing(number))?;
        self.stored.entry(number).or_insert_with(|| todo.derived.clone());
        Ok(todo)
    }

    pub(super) fn into_edited(self) -> Edits {
        Edits { stored: self.stored, todos: self.todos }
    }

    pub(super) fn dependencies(&mut self, number: i64) -> Result<Vec<i64>> {
        if !self.dependencies.contains_key(&number)
            && let Some(tx) = self.must_query()?
        {
            let targets = self.load_links(tx, "", "todo", "target", number)?;
            self.dependencies.insert(number, targets);
        }
        Ok(self.dependencies.get(&number).cloned().unwrap_or_default())
    }

    pub(super) fn dependents(&mut self, number: i64) -> Result<Vec<i64>> {
        if !self.dependents.contains_key(&number)
            && let Some(tx) = self.must_query()?
        {
            let index = "/*sqlite INDEXED BY todo_links_by_target*/";
            let dependents = self.load_links(tx, index, "target", "todo", number)?;
            self.dependents.insert(number, dependents);
        }
        Ok(self.dependents.get(&number).cloned().unwrap_or_default())
    }

    pub(super) fn subtasks(&mut self, number: i64) -> Result<Vec<i64>> {
        if self.get(number)?.derived.subtasks == 0 {
            return Ok(Vec::new());
        }
        if !self.subtasks.contains_key(&number)
            && let Some(tx) = self.must_query()?
        {
            let sql = format!(
                "SELECT {} FROM todos AS found /*sqlite INDEXED BY todos_by_parent*/
                 WHERE parent = ?2 AND workspace = ?1",
                columns_for_readiness()
            );
            let found = tx.pipeline(&sql, &params![self.workspace, number])?.all()?;
            let numbers = self.keep(found);
            self.subtasks.insert(number, numbers);
        }
        Ok(self.subtasks.get(&number).cloned().unwrap_or_default())
    }

    /// Whether the subtasks of `todo` do not wait for its dependency `target`. That link must have
    /// been walked.
    pub(super) fn loops(&self, todo: i64, target: i64) -> bool {
        self.loops.contains(&(todo, target))
    }

    pub(super) fn set_loops(&mut self, todo: i64, target: i64, loops: bool) -> Result<()> {
        if loops {
            self.loops.insert((todo, target));
        } else {
            self.loops.remove(&(todo, target));
        }
        let sql = "UPDATE todo_links SET loops = ?4
                   WHERE workspace = ?1 AND todo = ?2 AND kind = 'depends_on' AND target = ?3";
        self.tx.map_or(Ok(()), |tx| tx.defer(sql, &params![self.workspace, todo, target, loops]))
    }

    /// Whether `edge` is ignored, since it would close a loop.
    pub(super) fn is_cut(&mut self, edge: Edge) -> Result<bool> {
        Ok(match edge.kind {
            Kind::Dependency | Kind::Parent => false,
            Kind::Subtask => self.get(edge.to.number())?.derived.follows_parent,
            Kind::Inherited => self.loops(edge.from.number(), edge.to.number()),
        })
    }

    /// The edges to what `from` waits for.
    pub(super) fn edges_from(&mut self, from: Vertex, wanted: Wanted) -> Result<Vec<Edge>> {
        let number = from.number();
        let todo = self.get(number)?;
        let has_dependencies = wanted == Wanted::All || todo.derived.blockers > 0;
        let has_subtasks = wanted == Wanted::All || todo.derived.open_subtasks > 0;
        let gate = todo.parent.map(Vertex::Gate);
        let mut edges = Vec::from_iter(gate.map(|to| Edge { from, to, kind: Kind::Parent }));
        let mut add = |numbers: Vec<i64>, kind| {
            edges.extend(numbers.into_iter().map(|to| Edge { from, to: Vertex::Todo(to), kind }));
        };
        let is_gate = from == Vertex::Gate(number);
        if has_dependencies {
            let kind = if is_gate { Kind::Inherited } else { Kind::Dependency };
            add(self.dependencies(number)?, kind);
        }
        if has_subtasks && !is_gate {
            add(self.subtasks(number)?, Kind::Subtask);
        }
        Ok(edges)
    }

    /// The edges from what waits for `to`.
    pub(super) fn edges_to(&mut self, to: Vertex) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut add = |from, kind| edges.push(Edge { from, to, kind });
        match to {
            Vertex::Todo(number) => {
                if let Some(parent) = self.get(number)?.parent {
                    add(Vertex::Todo(parent), Kind::Subtask);
                }
                for dependent in self.dependents(number)? {
                    add(Vertex::Todo(dependent), Kind::Dependency);
                    add(Vertex::Gate(dependent), Kind::Inherited);
                }
            }
            Vertex::Gate(number) => {
                for from in self.subtasks(number)?.into_iter().flat_map(Vertex::both) {
                    add(from, Kind::Parent);
                }
            }
        }
        Ok(edges)
    }

    /// Reads all of the workspace, and gives its TODOs' numbers.
    pub(super) fn load_whole(&mut self) -> Result<Vec<i64>> {
        self.is_whole = true;
        let Some(tx) = self.tx else { return Ok(Vec::new()) };
        self.subtasks.clear();
        self.dependencies.clear();
        self.dependents.clear();
        let sql = format!(
            "SELECT {} FROM todos AS found WHERE workspace = ?1 AND number > ?2
             ORDER BY number LIMIT 5000",
            columns_for_readiness()
        );
        let mut numbers = Vec::new();
        loop {
            let after = numbers.last().copied().unwrap_or(i64::MIN);
            let page: Vec<Record> = tx.all(&sql, &params![self.workspace, after])?;
            if page.is_empty() {
                break;
            }
            for todo in &page {
                if let Some(parent) = todo.parent {
                    self.subtasks.entry(parent).or_default().push(todo.number);
                }
            }
            numbers.extend(self.keep(page));
        }
        let sql = "SELECT todo, target, loops FROM todo_links
                   WHERE workspace = ?1 AND kind = 'depends_on'";
        let links: Vec<(i64, i64, bool)> = tx.all(sql, &params![self.workspace])?;
        for (todo, target, loops) in links {
            self.add_dependency(todo, target);
            self.loops.extend(loops.then_some((todo, target)));
        }
        Ok(numbers)
    }

    fn add_dependency(&mut self, todo: i64, target: i64) {
        self.dependencies.entry(todo).or_default().push(target);
        self.dependents.entry(target).or_default().push(todo);
    }

    /// Reads the dependencies whose column `near` is `number`, and gives their `far` ends.
    fn load_links(
        &mut self,
        tx: &Tx,
        index: &str,
        near: &str,
        far: &str,
        number: i64,
    ) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT link.todo, link.target, link.loops, {} FROM todo_links AS link {index} {}
             AND link.workspace = ?1 AND link.{near} = ?2 AND link.kind = 'depends_on'",
            columns_for_readiness(),
            lookup("todos", &format!("found.number = link.{far}")),
        );
        let rows: Vec<((i64, i64), bool, Record)> =
            tx.pipeline(&sql, &params![self.workspace, number])?.all()?;
        self.loops.extend(rows.iter().filter(|(_, loops, _)| *loops).map(|(link, ..)| *link));
        Ok(self.keep(rows.into_iter().map(|(.., todo)| todo).collect()))
    }

    /// Gives their numbers. One that is known stays as it is, since it may have been edited.
    fn keep(&mut self, found: Vec<Record>) -> Vec<i64> {
        let keep = |todo: Record| self.todos.entry(todo.number).or_insert(Box::new(todo)).number;
        found.into_iter().map(keep).collect()
    }

    /// Where to ask, if what is not known yet has to be asked for.
    fn must_query(&mut self) -> Result<Option<&'a Tx>> {
        self.queries += 1;
        if self.queries > MAX_QUERIES && !self.is_whole {
            self.load_whole()?;
        }
        Ok(self.tx.filter(|_| !self.is_whole))
    }
}

fn missing(number: i64) -> Error {
    TodoId::not_found(&TodoId::new(number).to_string(), "parent")
}
