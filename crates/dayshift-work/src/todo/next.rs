//! Choosing the TODO that a claim takes, and saying why there is none.
//!
//! A ready TODO that is not for every claim is in the lane `aside`, under its assignee or under the
//! path of the live claim that it was found to overlap. A claim reads only the groups that it could
//! take from, so it does not pass over the same TODOs again and again.

use dayshift_api::Result;
use dayshift_api::work::{Approved, Claim, paths};
use dayshift_store::{Json, lookup, params};
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::lane::Lane;
use super::record::{BEHIND_PATH, COLUMNS, Record, TO_LAND, reserved_for};
use super::row;
use crate::transaction::Work;

/// How long after a failure a TODO comes after all other ready work.
const COOL_OFF: SignedDuration = SignedDuration::from_mins(5);

/// How long an assignee that has been silent is still expected to come for its work.
const STILL_AROUND: SignedDuration = SignedDuration::from_mins(30);

/// What a claim asks for.
pub(super) struct Wish<'a> {
    pub(super) agent: &'a str,
    /// In lower case.
    pub(super) label: Option<String>,
    pub(super) approved: Option<Approved>,
}

/// The TODO that a claim should take.
pub(super) fn choose(work: &mut Work<'_>, wish: &Wish<'_>) -> Result<Option<Record>> {
    let mut choice = Choice { wish, live_paths: None, best: None, overlapping: Vec::new() };
    if wish.approved.is_some() {
        // Landing edits no file, so other claims' paths are not in its way.
        let approved = choice.page(work, Some(TO_LAND), "", 1)?.pop();
        if approved.is_some() || wish.approved == Some(Approved::Only) {
            return Ok(approved);
        }
    }
    let own = reserved_for(wish.agent);
    let groups = groups_aside(work, &own)?;
    choice.consider(work, None)?;
    for group in groups.all()? {
        let path = group.strip_prefix(BEHIND_PATH);
        if !choice.is_live(work, path)? {
            choice.consider(work, Some(&group))?;
        }
    }
    for (before, path) in choice.overlapping {
        let mut after = before.clone();
        after.derived.aside = Some(format!("{BEHIND_PATH}{path}"));
        after.update_aside();
        row::update(work, &before, &after)?;
    }
    Ok(choice.best)
}

/// The agent's own group, and each group behind a path, if they hold anything.
fn groups_aside<'w>(
    work: &'w Work<'_>,
    own: &str,
) -> Result<dayshift_store::Pipelined<'w, String>> {
    const ASIDE: &str =
        "SELECT aside FROM todos /*sqlite INDEXED BY todos_by_aside*/ WHERE workspace = ?1";
    // One step a group, however many TODOs it has. '0' is the sign after '/'.
    let first_after =
        |start| format!("({ASIDE} AND aside > {start} AND aside < '0' ORDER BY aside LIMIT 1)");
    let sql = format!(
        "WITH RECURSIVE groups (name) AS (
             SELECT {} UNION ALL SELECT {} FROM groups WHERE name IS NOT NULL
         ) SELECT name FROM groups WHERE name IS NOT NULL
         UNION ALL SELECT * FROM ({ASIDE} AND aside = ?2 LIMIT 1) AS own",
        first_after(format!("'{BEHIND_PATH}'")),
        first_after("name".to_owned()),
    );
    work.tx.pipeline(&sql, &params![work.id(), own])
}

/// The paths of every live claim, each with its TODO's number.
pub(super) fn live_claims(work: &Work<'_>) -> Result<Vec<(i64, Vec<String>)>> {
    let sql = "SELECT number, paths FROM todos /*sqlite INDEXED BY todos_by_expiry*/
               WHERE workspace = ?1 AND lease_expires IS NOT NULL AND paths <> '[]'";
    let rows: Vec<(i64, Json<Vec<String>>)> = work.tx.pipeline(sql, &params![work.id()])?.all()?;
    Ok(rows.into_iter().map(|(number, Json(paths))| (number, paths)).collect())
}

struct Choice<'a> {
    wish: &'a Wish<'a>,
    /// Read when they are first needed.
    live_paths: Option<Vec<String>>,
    best: Option<Record>,
    /// Those that were passed over, each with the live path that it overlaps.
    overlapping: Vec<(Record, String)>,
}

impl Choice<'_> {
    /// Looks for a better TODO in a group that was set aside, or else in the lane `ready`.
    fn consider(&mut self, work: &Work<'_>, group: Option<&str>) -> Result<()> {
        let rank = |todo: &Record| {
            let is_cooling =
                todo.failed_at.is_some_and(|at| work.now.duration_since(at) < COOL_OFF);
            (is_cooling, todo.sort_key())
        };
        let mut after = String::new();
        // Nearly always the first will do.
        let mut limit = 1;
        loop {
            let page = self.page(work, group, &after, limit)?;
            let is_last = page.len() < limit;
            for todo in page {
                let (is_cooling, place) = rank(&todo);
                let best = self.best.as_ref().map(rank);
                after.clone_from(&place);
                if best.as_ref().is_some_and(|best| *best < (false, after.clone())) {
                    return Ok(());
                }
                if let Some(path) = self.overlap(work, &todo)? {
                    self.overlapping.push((todo, path));
                } else if !is_cooling {
                    self.best = Some(todo);
                    return Ok(());
                } else if best.is_none_or(|best| (true, place) < best) {
                    self.best = Some(todo);
                }
            }
            if is_last {
                return Ok(());
            }
            limit = 32;
        }
    }

    fn page(
        &self,
        work: &Work<'_>,
        group: Option<&str>,
        after: &str,
        limit: usize,
    ) -> Result<Vec<Record>> {
        let label = self.wish.label.as_deref();
        let (from, condition) = match (group, label) {
            (Some(_), _) => (
                "todos AS s /*sqlite INDEXED BY todos_by_aside*/",
                "s.aside = ?4 AND (?3 IS NULL OR EXISTS (
                     SELECT 1 FROM todo_labels WHERE workspace = ?1 AND number = s.number AND label = ?3))",
            ),
            (None, Some(_)) => (
                "todo_labels AS s /*sqlite INDEXED BY todo_labels_by_place*/",
                "s.lane = 'ready' AND s.label = ?3",
            ),
            (None, None) => ("todos AS s /*sqlite INDEXED BY todos_by_place*/", "s.lane = 'ready'"),
        };
        let sql = format!(
            "SELECT {} FROM (SELECT s.number, s.place FROM {from}
                 WHERE s.workspace = ?1 AND s.place > ?2 AND {condition} ORDER BY s.place LIMIT {limit}
             ) AS page {} ORDER BY page.place",
            COLUMNS.map(|name| format!("found.{name}")),
            lookup("todos", "found.number = page.number"),
        );
        let id = work.id();
        let values = params![id, after, label, group];
        let used = if group.is_some() { 4 } else { 2 + usize::from(label.is_some()) };
        work.tx.pipeline(&sql, &values[..used])?.all()
    }

    fn overlap(&mut self, work: &Work<'_>, todo: &Record) -> Result<Option<String>> {
        if todo.paths.is_empty() {
            return Ok(None);
        }
        Ok(paths::first_overlap(&todo.paths, self.live_paths(work)?).cloned())
    }

    fn is_live(&mut self, work: &Work<'_>, path: Option<&str>) -> Result<bool> {
        let Some(path) = path else { return Ok(false) };
        Ok(self.live_paths(work)?.iter().any(|live| live == path))
    }

    fn live_paths(&mut self, work: &Work<'_>) -> Result<&[String]> {
        if self.live_paths.is_none() {
            let claims = live_claims(work)?;
            self.live_paths = Some(claims.into_iter().flat_map(|(_, paths)| paths).collect());
        }
        Ok(self.live_paths.as_deref().unwrap_or_default())
    }
}

/// The answer to a claim that found nothing, which tells an agent whether to wait or stop.
pub(super) fn nothing(work: &mut Work<'_>, wish: &Wish<'_>) -> Result<Claim> {
    work.flush()?;
    let count = |label| -> Result<[u64; 5]> {
        let names = Vec::from_iter(Lane::PENDING.iter().map(|lane| lane.counter(label)));
        Ok(work.counted(&names)?.try_into().unwrap_or_default())
    };
    let [any_ready, any_aside, any_blocked, _, any_claimed] = count(None)?;
    let [ready, aside, blocked, held, claimed] = count(wish.label.as_deref())?;
    let is_in_motion =
        any_claimed + any_ready > 0 || (any_aside > 0 && any_blocked > 0 && will_be_claimed(work)?);
    let is_finished = ready + aside + blocked + claimed == 0 || !is_in_motion;

    let parts = [
        (claimed, "claimed"),
        (blocked, "blocked"),
        (held, "waiting for a person"),
        (aside, "for other agents, in claimed paths or to be landed"),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0);
    let parts = Vec::from_iter(parts.map(|(count, what)| format!("{count} {what}"))).join(", ");
    let mut reason = match (&wish.label, is_finished) {
        (Some(label), _) => format!("No ready TODO has the label {}", quoted(label)),
        (None, _) if parts.is_empty() => "There is no unfinished TODO".to_owned(),
        (None, true) => format!("None is ready: {parts}"),
        (None, false) => format!("None is ready yet: {parts}"),
    };
    if let Some(start) = next_start(work)? {
        reason += &format!(". The next start is at {}", work.moment(start));
    }
    Ok(Claim { finished: Some(is_finished), reason: Some(reason), ..Claim::default() })
}

/// Whether some agent can be expected to take a TODO that is set aside, with no claim live. An
/// assignee that has not been heard from may well be a person.
fn will_be_claimed(work: &Work<'_>) -> Result<bool> {
    let sql = "SELECT DISTINCT agent FROM events
               WHERE workspace = ?1 AND number > ?2 AND at > ?3 AND agent IS NOT NULL";
    let id = work.id();
    let recent = params![id, work.workspace.last_event - 1000, work.now - STILL_AROUND]
        .map(dayshift_store::Param::into_owned);
    for agent in work.tx.all::<String>(sql, &recent)? {
        if !groups_aside(work, &reserved_for(&agent))?.all()?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first `not_before` that is yet to come.
pub(super) fn next_start(work: &Work<'_>) -> Result<Option<Timestamp>> {
    let sql =
        "SELECT wakes FROM todos WHERE workspace = ?1 AND wakes IS NOT NULL ORDER BY wakes LIMIT 1";
    work.tx.pipeline(sql, &params![work.id()])?.first()
}
