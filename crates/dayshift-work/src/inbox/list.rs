//! `inbox_list`: the waiting TODOs of all workspaces by urgency, and then the failed runs.

use std::fmt;

use dayshift_api::work::{InboxItem, InboxList, Page};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Pipelined, Tx, number_list, params};

use super::tally::{self, Tally};
use super::{is_read_only, todos};
use crate::call::{Call, Run};
use crate::todo::store;
use crate::transaction::{Work, page};
use crate::triage::failed;
use crate::workspace::{Locator, Workspace};

const DEFAULT_ROWS: usize = 50;
const TITLE_BYTES: usize = 200;
const TEXT_BYTES: usize = 400;

/// Where an item stands in the list. As text, it is a cursor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    /// A TODO's sort key means the same in every workspace.
    Todo {
        place: String,
        workspace: i64,
    },
    Group {
        workspace: i64,
        number: i64,
    },
}

impl Position {
    fn parse(cursor: &str) -> Option<Self> {
        match cursor.split('.').collect::<Vec<_>>()[..] {
            ["t", place, workspace] if place.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                Some(Self::Todo { place: place.to_owned(), workspace: workspace.parse().ok()? })
            }
            ["g", workspace, number] => Some(Self::Group {
                workspace: workspace.parse().ok()?,
                number: number.parse().ok()?,
            }),
            _ => None,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Todo { place, workspace } => write!(f, "t.{place}.{workspace}"),
            Self::Group { workspace, number } => write!(f, "g.{workspace}.{number}"),
        }
    }
}

impl Run for InboxList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<InboxItem>> {
        let limit = page::size(self.limit, DEFAULT_ROWS);
        let after = match self.cursor.as_deref() {
            Some(text) => Position::parse(text).ok_or_else(|| page::bad_cursor(text, "cursor"))?,
            None => Position::Todo { place: String::new(), workspace: 0 },
        };
        let Some((tx, tallies)) = tally::read(call)? else { return Ok(Page::default()) };
        let mut rows = match &after {
            Position::Todo { place, workspace } => {
                let found = most_urgent(&tx, &tallies, (place, *workspace), limit + 1)?;
                load_todos(&tx, call, found)?
            }
            Position::Group { .. } => Vec::new(),
        };
        let room = limit + 1 - rows.len();
        rows.extend(failed_runs(&tx, call, &tallies, &after, room)?);
        let rows = rows.into_iter().map(|(position, item)| (position, in_brief(item)));
        Ok(page::of(rows, limit, tally::total(&tallies)))
    }
}

/// A waiting TODO's place, workspace and number, which sort as the list does.
type Key = (String, i64, i64);

/// The first `limit` waiting TODOs after a place and a workspace.
fn most_urgent(tx: &Tx, tallies: &[Tally], after: (&str, i64), limit: usize) -> Result<Vec<Key>> {
    let first_of_each = |workspaces: Vec<i64>, rows: usize| -> Result<Vec<Key>> {
        let sent = workspaces.into_iter().map(|workspace| select_keys(tx, workspace, after, rows));
        let mut keys = Vec::new();
        for answer in sent.collect::<Result<Vec<_>>>()? {
            keys.extend(answer.all()?);
        }
        keys.sort();
        keys.truncate(limit);
        Ok(keys)
    };
    let mut workspaces = Vec::from_iter(tallies.iter().filter(|it| it.held > 0).map(|it| it.id));
    // A workspace whose most urgent TODO misses the page has none on it.
    if workspaces.len() > limit {
        workspaces = first_of_each(workspaces, 1)?.into_iter().map(|key| key.1).collect();
    }
    first_of_each(workspaces, limit)
}

fn select_keys<'t>(
    tx: &'t Tx,
    workspace: i64,
    (place, last_workspace): (&str, i64),
    limit: usize,
) -> Result<Pipelined<'t, Key>> {
    let follows = if workspace > last_workspace { ">=" } else { ">" };
    let sql = format!(
        "SELECT place, workspace, number FROM todos /*sqlite INDEXED BY todos_by_place*/
         WHERE lane = 'held' AND workspace = ?1 AND place {follows} ?2 ORDER BY place LIMIT {limit}"
    );
    tx.pipeline(&sql, &params![workspace, place])
}

fn load_todos(tx: &Tx, call: &mut Call<'_>, keys: Vec<Key>) -> Result<Vec<(Position, InboxItem)>> {
    let mut rows = Vec::new();
    for work in enter(tx, call, keys.iter().map(|key| key.1).collect())? {
        let read_only = is_read_only(&work, call)?;
        for (place, workspace, number) in keys.iter().filter(|key| key.1 == work.id()).cloned() {
            let todo = store::get(&work, TodoId::new(number))?;
            let item = InboxItem { read_only, ..todos::item(&work, todo)? };
            rows.push((Position::Todo { place, workspace }, item));
        }
    }
    rows.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(rows)
}

fn failed_runs(
    tx: &Tx,
    call: &mut Call<'_>,
    tallies: &[Tally],
    after: &Position,
    limit: usize,
) -> Result<Vec<(Position, InboxItem)>> {
    let (last_workspace, last_number) = match after {
        Position::Todo { .. } => (0, 0),
        Position::Group { workspace, number } => (*workspace, *number),
    };
    let mut rows = Vec::new();
    for tally in tallies.iter().filter(|it| it.failed > 0 && it.id >= last_workspace) {
        if rows.len() == limit {
            break;
        }
        let workspace = tally.id;
        let from = if workspace == last_workspace { last_number } else { 0 };
        for work in enter(tx, call, vec![workspace])? {
            let read_only = is_read_only(&work, call)?;
            for (number, item) in failed::list(&work, from, limit - rows.len())? {
                rows.push((Position::Group { workspace, number }, InboxItem { read_only, ..item }));
            }
        }
    }
    Ok(rows)
}

/// The workspaces `ids`, for reading. The caller is admitted to each as to any other.
fn enter<'t>(tx: &'t Tx, call: &mut Call<'_>, ids: Vec<i64>) -> Result<Vec<Work<'t>>> {
    let condition = format!("id IN ({})", number_list(&ids));
    let mut entered = Vec::new();
    for workspace in Workspace::list(tx, &condition, "", ids.len() as i64, call)? {
        call.admit(tx, workspace.id, &workspace.name, &Locator::Name(workspace.name.clone()))?;
        entered.push(call.view(tx, workspace));
    }
    Ok(entered)
}

fn in_brief(item: InboxItem) -> InboxItem {
    let text = page::shortened(&item.text, TEXT_BYTES);
    let shortened = text != item.text;
    InboxItem { title: page::shortened(&item.title, TITLE_BYTES), text, shortened, ..item }
}
