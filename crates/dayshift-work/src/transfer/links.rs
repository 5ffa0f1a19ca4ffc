//! A workspace's links of every kind, and how they came and went.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_api::text::strings_in;
use dayshift_api::work::{Change, EventKind};
use dayshift_api::{Result, TodoId};
use dayshift_store::{number_list, params};
use serde_json::{Map, Value, json};

use crate::todo::bulk;
use crate::transaction::Work;
use crate::transaction::event::{COLUMNS, Stored};

/// The `linked_by` of a change that an import, or its undoing, made.
pub(super) const BY_IMPORT: &str = "import";

/// What one TODO is to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Parent,
    DependsOn,
    Related,
}

impl Kind {
    const ALL: [Self; 3] = [Self::Parent, Self::DependsOn, Self::Related];

    /// Its field in a TODO's history, and its `kind` in `todo_links`, which holds no parents.
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Parent => "parent",
            Self::DependsOn => "depends_on",
            Self::Related => "related",
        }
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// That `todo` is part of `target`, depends on it or is related to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link {
    pub(super) todo: i64,
    pub(super) kind: Kind,
    pub(super) target: i64,
}

impl Link {
    /// The same relation as its target sees it, if it holds both ways.
    pub(super) fn mirrored(self) -> Option<Self> {
        (self.kind == Kind::Related).then_some(Self {
            todo: self.target,
            target: self.todo,
            ..self
        })
    }

    /// Itself, and its mirror if it has one.
    pub(super) fn either_way(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.mirrored())
    }
}

/// Every link, those of deleted TODOs too.
pub(super) fn all(work: &Work<'_>) -> Result<Vec<Link>> {
    let sql = "SELECT todo, kind, target FROM todo_links WHERE workspace = ?1
               UNION ALL SELECT number, 'parent', parent FROM todos
               WHERE workspace = ?1 AND parent IS NOT NULL";
    select(work, sql)
}

/// The links that start or end at any of `todos`.
pub(super) fn touching(work: &Work<'_>, todos: &BTreeSet<i64>) -> Result<BTreeSet<Link>> {
    let mut links = BTreeSet::new();
    for page in Vec::from_iter(todos.iter().copied()).chunks(bulk::PAGE) {
        let list = number_list(page);
        let sql = format!(
            "SELECT todo, kind, target FROM todo_links WHERE workspace = ?1 AND todo IN ({list})
             UNION ALL SELECT todo, kind, target FROM todo_links /*sqlite INDEXED BY todo_links_by_target*/
             WHERE workspace = ?1 AND target IN ({list})
             UNION ALL SELECT number, 'parent', parent FROM todos
             WHERE workspace = ?1 AND number IN ({list}) AND parent IS NOT NULL
             UNION ALL SELECT number, 'parent', parent FROM todos /*sqlite INDEXED BY todos_by_parent*/
             WHERE workspace = ?1 AND parent IN ({list})"
        );
        links.extend(select(work, &sql)?);
    }
    Ok(links)
}

fn select(work: &Work<'_>, sql: &str) -> Result<Vec<Link>> {
    let rows: Vec<(i64, String, i64)> = work.tx.all(sql, &params![work.id()])?;
    let link = |(todo, kind, target): (i64, String, i64)| {
        Some(Link { todo, kind: Kind::named(&kind)?, target })
    };
    Ok(rows.into_iter().filter_map(link).collect())
}

/// A link that was added to a TODO, or removed, after the TODO was made.
pub(super) struct Relinked {
    pub(super) event: i64,
    pub(super) link: Link,
    pub(super) is_added: bool,
    pub(super) is_by_import: bool,
}

/// All of those after the event `after`.
pub(super) fn history(work: &Work<'_>, after: i64) -> Result<Vec<Relinked>> {
    let mentions = Kind::ALL.map(|kind| format!(r#"details LIKE '%"{}":%'"#, kind.name()));
    let sql = format!(
        "SELECT {COLUMNS} FROM events
         WHERE workspace = ?1 AND number > ?2 AND type = 'todo.updated' AND ({})",
        mentions.join(" OR ")
    );
    let mut history = Vec::new();
    for event in work.tx.all::<Stored>(&sql, &params![work.id(), after])? {
        let kind = EventKind::from_parts(&event.kind, &event.details);
        if let EventKind::TodoUpdated { changes, linked_by } = kind
            && let Ok(todo) = event.subject.parse::<TodoId>()
        {
            let is_by_import = linked_by.as_deref() == Some(BY_IMPORT);
            for (link, is_added) in changes.iter().flat_map(|change| links_in(todo, change)) {
                history.push(Relinked { event: event.number, link, is_added, is_by_import });
            }
        }
    }
    Ok(history)
}

/// The links that `change` made or removed, each with whether it made it.
fn links_in(todo: TodoId, change: &Change) -> Vec<(Link, bool)> {
    let Some(kind) = Kind::named(&change.field) else { return Vec::new() };
    let targets = |value: &Value| {
        let ids = strings_in(value).chain(value.as_str());
        BTreeSet::from_iter(ids.filter_map(|id| id.parse().ok()).map(TodoId::number))
    };
    let before = targets(&change.from);
    let after = targets(&change.to);
    let link = |target: &i64| {
        (Link { todo: todo.number(), kind, target: *target }, after.contains(target))
    };
    before.symmetric_difference(&after).map(link).collect()
}

/// Removes those of `flipped` that exist, adds the others, and records each TODO's change. Readiness
/// is left for `rederive`.
pub(super) fn flip(work: &mut Work<'_>, flipped: &[Link]) -> Result<()> {
    let present = touching(work, &flipped.iter().map(|link| link.todo).collect())?;
    let mut before: BTreeMap<i64, BTreeSet<Link>> =
        flipped.iter().map(|link| (link.todo, BTreeSet::new())).collect();
    for link in present.iter().flat_map(|link| link.either_way()) {
        if let Some(links) = before.get_mut(&link.todo) {
            links.insert(link);
        }
    }
    let mut after = before.clone();
    for link in flipped {
        let links = after.entry(link.todo).or_default();
        let is_added = !links.remove(link) && links.insert(*link);
        store(work, *link, is_added)?;
    }
    let todos = Vec::from_iter(before.keys().copied());
    for page in todos.chunks(bulk::PAGE) {
        let sql = format!(
            "UPDATE todos SET version = version + 1, updated_at = ?2
             WHERE workspace = ?1 AND number IN ({}) RETURNING number, title",
            number_list(page)
        );
        let titles: Vec<(i64, String)> = work.tx.all(&sql, &params![work.id(), work.now])?;
        for (todo, title) in BTreeMap::from_iter(titles) {
            let changes = Change::between(&fields(&before[&todo]), &fields(&after[&todo]));
            let linked_by = Some(BY_IMPORT.to_owned());
            work.emit(EventKind::TodoUpdated { changes, linked_by }, TodoId::new(todo), &title);
        }
        work.flush()?;
    }
    Ok(())
}

fn store(work: &Work<'_>, Link { todo, kind, target }: Link, is_added: bool) -> Result<()> {
    if kind == Kind::Parent {
        let sql = "UPDATE todos SET parent = ?3 WHERE workspace = ?1 AND number = ?2";
        return work.tx.defer(sql, &params![work.id(), todo, is_added.then_some(target)]);
    }
    let sql = if is_added {
        "INSERT INTO todo_links (workspace, todo, kind, target) VALUES (?1, ?2, ?3, ?4)"
    } else {
        "DELETE FROM todo_links WHERE workspace = ?1 AND todo = ?2 AND kind = ?3 AND target = ?4"
    };
    work.tx.defer(sql, &params![work.id(), todo, kind.name(), target])
}

/// One TODO's links, as its history shows them.
fn fields(links: &BTreeSet<Link>) -> Value {
    let field = |kind: Kind| {
        let own = links.iter().filter(|link| link.kind == kind);
        let ids = Vec::from_iter(own.map(|link| TodoId::new(link.target)));
        let value = if kind == Kind::Parent { json!(ids.first()) } else { json!(ids) };
        (kind.name().to_owned(), value)
    };
    Map::from_iter(Kind::ALL.map(field)).into()
}
