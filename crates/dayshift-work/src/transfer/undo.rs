//! Taking an import back, but for what has changed since.

use std::collections::{BTreeSet, HashSet};

use dayshift_api::work::event_type::{
    REQUIREMENT_CREATED, REQUIREMENT_RESTORED, TODO_CREATED, TODO_OVERDUE, TODO_UNBLOCKED,
};
use dayshift_api::work::{EventKind, ImportNote, UndoneImport, WorkspaceUndoImport};
use dayshift_api::{Result, TodoId};
use dayshift_store::params;

use super::ledger::{self, Entry};
use super::links::{self, BY_IMPORT, Link};
use crate::call::{Call, Run};
use crate::requirement;
use crate::todo::links::live;
use crate::todo::{bulk, rederive};
use crate::transaction::Work;

const CHANGED: &str = "Changed since the import";
const LINKED: &str = "Linked to since the import";
const SERVED: &str = "Served by a TODO that stays";

impl Run for WorkspaceUndoImport {
    fn run(self, call: &mut Call<'_>) -> Result<UndoneImport> {
        let workspace = self.workspace.as_deref();
        let wanted = self.import.as_deref();
        let undone = if self.dry_run == Some(true) {
            call.read(workspace, |work, _| {
                Ok(Undo::plan(work, ledger::find(work, wanted)?)?.outcome(true))
            })?
        } else {
            call.change(workspace, |work, call| {
                let import = ledger::find(work, wanted)?;
                // Every event since it began is read.
                call.expect_rows(work, (work.workspace.last_event - import.start) as usize)?;
                let undo = Undo::plan(work, import)?;
                undo.carry_out(work, call)?;
                Ok(undo.outcome(false))
            })?
        };
        undone.ok_or_else(|| ledger::not_found(wanted))
    }
}

/// What taking one import back comes to.
struct Undo {
    import: Entry,
    /// The TODOs to delete.
    todos: BTreeSet<i64>,
    /// The ids of the requirements to delete.
    requirements: Vec<String>,
    /// The links to take from TODOs that stay.
    unlinked: Vec<Link>,
    kept: Vec<ImportNote>,
}

impl Undo {
    fn plan(work: &Work<'_>, import: Entry) -> Result<Self> {
        let changed = changed_since(work, import.end)?;
        let made = made_by(work, &import, TODO_CREATED)?;
        let made = made.iter().filter_map(|id| id.parse().ok()).map(TodoId::number);
        let made = live(work, &Vec::from_iter(made))?;

        let (given, later) = links_added(work, &import)?;
        let touched = given.iter().map(|link| link.todo).chain(made.iter().copied());
        let present = links::touching(work, &touched.collect())?;
        let live = live(work, &Vec::from_iter(present.iter().map(|link| link.todo)))?;
        // A TODO that the import made has had its links from the start, but for those added later.
        let is_own = |link: &Link| {
            !later.contains(link) && (made.contains(&link.todo) || given.contains(link))
        };
        let of_live = || present.iter().filter(|link| live.contains(&link.todo));
        let needed = of_live().filter(|link| !is_own(link)).map(|link| link.target);
        let needed = HashSet::<i64>::from_iter(needed);

        let mut kept = Vec::new();
        let mut todos = BTreeSet::new();
        for number in &made {
            let id = TodoId::new(*number).to_string();
            if changed.contains(&id) {
                ImportNote::add(&mut kept, CHANGED, &id);
            } else if needed.contains(number) {
                ImportNote::add(&mut kept, LINKED, &id);
            } else {
                todos.insert(*number);
            }
        }
        // A link to a TODO of the import stays for as long as that TODO does.
        let goes = |link: &&Link| match made.contains(&link.target) {
            true => todos.contains(&link.target),
            false => given.contains(link) && is_own(link),
        };
        let staying = of_live().filter(|link| !todos.contains(&link.todo));
        let unlinked = Vec::from_iter(staying.filter(goes).copied());

        let requirements = requirements_to_delete(work, &import, &changed, &todos, &mut kept)?;
        Ok(Self { import, todos, requirements, unlinked, kept })
    }

    fn carry_out(&self, work: &mut Work<'_>, call: &Call<'_>) -> Result<()> {
        let mut touched = self.todos.clone();
        touched.extend(self.unlinked.iter().flat_map(|link| [link.todo, link.target]));
        rederive::after(work, call, &touched, |work| {
            links::flip(work, &self.unlinked)?;
            bulk::withdraw(work, &Vec::from_iter(self.todos.iter().copied()))
        })?;
        requirement::withdraw(work, &self.requirements)?;
        work.emit(EventKind::ImportUndone, self.import.row.id, &self.import.row.name);
        Ok(())
    }

    fn outcome(self, dry_run: bool) -> UndoneImport {
        UndoneImport {
            import: self.import.row,
            dry_run,
            todos: self.todos.len() as u64,
            requirements: self.requirements.len() as u64,
            links: self.unlinked.len() as u64,
            kept: self.kept,
        }
    }
}

/// The ids of an import's requirements that can go with `todos`. The others are noted in `kept`.
fn requirements_to_delete(
    work: &Work<'_>,
    import: &Entry,
    changed: &HashSet<String>,
    todos: &BTreeSet<i64>,
    kept: &mut Vec<ImportNote>,
) -> Result<Vec<String>> {
    let mut made = made_by(work, import, REQUIREMENT_CREATED)?;
    made.extend(made_by(work, import, REQUIREMENT_RESTORED)?);
    let mut requirements = Vec::new();
    if made.is_empty() {
        return Ok(requirements);
    }
    let served = served_by_others(work, todos)?;
    let known = requirement::todos::known(work)?;
    for id in made {
        let key = id.to_ascii_uppercase();
        if !known.contains(&key) {
            continue;
        } else if changed.contains(&id) {
            ImportNote::add(kept, CHANGED, &id);
        } else if served.contains(&key) {
            ImportNote::add(kept, SERVED, &id);
        } else {
            requirements.push(id);
        }
    }
    Ok(requirements)
}

/// The subjects of an import's events of one type.
fn made_by(work: &Work<'_>, import: &Entry, kind: &str) -> Result<Vec<String>> {
    let sql = "SELECT subject FROM events
               WHERE workspace = ?1 AND number > ?2 AND number < ?3 AND type = ?4 ORDER BY number";
    work.tx.all(sql, &params![work.id(), import.start, import.end, kind])
}

/// The ids of all that someone has touched after the event `after`. Time and imports do not count.
fn changed_since(work: &Work<'_>, after: i64) -> Result<HashSet<String>> {
    let sql = format!(
        r#"SELECT DISTINCT subject FROM events
           WHERE workspace = ?1 AND number > ?2 AND type NOT IN (?3, ?4)
           AND details NOT LIKE '%"linked_by":"{BY_IMPORT}"%'"#
    );
    work.tx
        .all(&sql, &params![work.id(), after, TODO_UNBLOCKED, TODO_OVERDUE])
        .map(HashSet::from_iter)
}

/// The links that an import gave to TODOs that were here before it, and all that were added since.
fn links_added(work: &Work<'_>, import: &Entry) -> Result<(HashSet<Link>, HashSet<Link>)> {
    let mut given = HashSet::new();
    let mut later = HashSet::new();
    for change in links::history(work, import.start)?.iter().filter(|change| change.is_added) {
        let links = if change.event < import.end { &mut given } else { &mut later };
        links.insert(change.link);
    }
    Ok((given, later))
}

/// The keys of the requirements that any TODO serves, other than `todos` and the deleted.
fn served_by_others(work: &Work<'_>, todos: &BTreeSet<i64>) -> Result<HashSet<String>> {
    let sql = "SELECT number, requirements FROM todos
               WHERE workspace = ?1 AND deleted_at IS NULL AND requirements <> '[]'";
    let rows: Vec<(i64, String)> = work.tx.all(sql, &params![work.id()])?;
    let lists = rows.iter().filter(|(todo, _)| !todos.contains(todo));
    let ids =
        lists.flat_map(|(_, ids)| serde_json::from_str::<Vec<String>>(ids).unwrap_or_default());
    Ok(ids.map(|id| id.to_ascii_uppercase()).collect())
}
