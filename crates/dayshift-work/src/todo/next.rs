//! Choosing the TODO that a claim takes.
//!
//! A ready TODO that is not for every claim is in the lane `aside`, in a group: its assignee's, or
//! that of a path which kept it from a claim. A claim reads only the groups that it could take
//! from, so it does not pass over the same TODOs again and again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dayshift_api::work::{Approved, paths};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Json, format_once, lookup, params};
use dayshift_time::text::quoted;
use jiff::SignedDuration;

use super::record::{BEHIND_PATH, COLUMNS, Record, TO_LAND, reserved_for};
use super::row;
use super::ties::{self, Ties};
use crate::call::Call;
use crate::transaction::Work;

/// How long after a failure a TODO comes after all other ready work.
const COOL_OFF: SignedDuration = SignedDuration::from_mins(5);

/// How a group's name starts if its TODOs all have the path that follows. Any other group behind a
/// path holds TODOs that overlap it.
const SHARING_PATH: &str = "//";

/// The most TODOs that are read at once.
const MAX_PAGE: usize = 256;

/// The most TODOs that one transaction sets aside, so that other writers do not wait long.
pub(super) const MAX_SET_ASIDE: usize = 500;

/// What a claim asks for.
pub(super) struct Wish<'a> {
    pub(super) agent: &'a str,
    /// In lower case.
    pub(super) label: Option<String>,
    pub(super) approved: Option<Approved>,
}

/// What came of looking for a TODO.
#[expect(clippy::large_enum_variant, reason = "a claim has one, and nearly always with a TODO")]
pub(super) enum Found {
    Todo(Record, Ties),
    Nothing,
    /// It has set aside all that one transaction may. Commit that, and look again.
    Unfinished,
}

impl From<Option<(Record, Ties)>> for Found {
    fn from(todo: Option<(Record, Ties)>) -> Self {
        todo.map_or(Self::Nothing, |(record, ties)| Self::Todo(record, ties))
    }
}

/// Whether a claim might get a TODO now.
pub(super) fn may_find(work: &mut Work<'_>, wish: &Wish<'_>) -> Result<bool> {
    Ok(!matches!(choose(work, wish)?, Found::Nothing))
}

/// The TODO that a claim should take.
pub(super) fn choose(work: &mut Work<'_>, wish: &Wish<'_>) -> Result<Found> {
    let now = work.now.as_millisecond();
    let cool_off = COOL_OFF.as_millis() as i64;
    let mut choice = Choice {
        wish,
        cooling: None,
        may_have_groups: true,
        live_paths: None,
        best: None,
        passed_over: BTreeMap::new(),
    };
    if wish.approved.is_some() {
        // Landing edits no file, so other claims' paths are not in its way.
        let approved = choice.page(work, Some(TO_LAND), "", 1)?.pop();
        if approved.is_some() || wish.approved == Some(Approved::Only) {
            return Ok(approved.into());
        }
    }
    // A failure may seem to lie ahead, if the clock was set back.
    choice.cooling = Some(now - cool_off + 1..=now + cool_off);
    choice.consider(work, None)?;
    let mut groups = Vec::new();
    for group in choice.groups(work)? {
        if choice.is_open(work, &group)? {
            choice.consider(work, Some(&group))?;
            groups.push(group);
        }
    }
    if choice.best.is_none() {
        choice.cooling = None;
        choice.consider(work, None)?;
        for group in &groups {
            choice.consider(work, Some(group))?;
        }
    }
    let found = if choice.is_cut_short() { Found::Unfinished } else { choice.best.into() };
    for (before, group) in choice.passed_over.into_values() {
        let mut after = before.clone();
        after.derived.aside = Some(group);
        after.update_aside();
        row::update(work, &before, &after)?;
    }
    Ok(found)
}

/// The agent's own group, and each group behind a path, if they hold anything.
fn groups_aside(work: &Work<'_>, own: &str) -> Result<Vec<String>> {
    const ASIDE: &str =
        "SELECT aside FROM todos /*sqlite INDEXED BY todos_by_aside*/ WHERE workspace = ?1";
    // One step a group, however many TODOs it has. '0' is the sign after '/'.
    const BEHIND_A_PATH: &str = "aside < '0' ORDER BY aside LIMIT 1";
    let sql = format_once!(
        "WITH RECURSIVE groups (name) AS (
             SELECT ({ASIDE} AND aside > '{BEHIND_PATH}' AND {BEHIND_A_PATH})
             UNION ALL SELECT ({ASIDE} AND aside > name AND {BEHIND_A_PATH})
             FROM groups WHERE name IS NOT NULL
         ) SELECT name FROM groups WHERE name IS NOT NULL
         UNION ALL SELECT * FROM ({ASIDE} AND aside = ?2 ORDER BY place LIMIT 1) AS own"
    );
    work.tx.pipeline(sql, &params![work.id(), own])?.all()
}

/// Warns of each live claim with a path that overlaps one of `record`, which is not claimed.
pub(super) fn warn_of_overlap(work: &Work<'_>, call: &mut Call<'_>, record: &Record) -> Result<()> {
    if record.paths.is_empty() {
        return Ok(());
    }
    for (other, taken) in live_claims(work)? {
        if let Some(path) = paths::first_overlap(&record.paths, &taken).map(|it| quoted(it)) {
            let other = TodoId::new(other);
            call.warnings.add(format!("Its paths overlap {path}, which {other} has claimed"));
        }
    }
    Ok(())
}

/// The paths of every live claim, each with its TODO's number.
fn live_claims(work: &Work<'_>) -> Result<Vec<(i64, Vec<String>)>> {
    let sql = "SELECT number, paths FROM todos /*sqlite INDEXED BY todos_by_expiry*/
               WHERE workspace = ?1 AND lease_expires IS NOT NULL AND paths <> '[]'
               ORDER BY lease_expires";
    let rows: Vec<(i64, Json<Vec<String>>)> = work.tx.pipeline(sql, &params![work.id()])?.all()?;
    Ok(rows.into_iter().map(|(number, Json(paths))| (number, paths)).collect())
}

/// The group for a TODO whose path `own` overlaps the claimed path `live`. It is named after the
/// wider of the two, so that it is large, and lasts while narrower claims come and go.
fn group_behind(own: &str, live: &str) -> String {
    let fixed_length = |path: &str| path.find(['*', '?', '[']).unwrap_or(path.len());
    if fixed_length(own) < fixed_length(live) {
        format!("{SHARING_PATH}{own}")
    } else {
        format!("{BEHIND_PATH}{live}")
    }
}

struct Choice<'a> {
    wish: &'a Wish<'a>,
    /// TODOs that last failed within these milliseconds are left out.
    cooling: Option<RangeInclusive<i64>>,
    /// False once a page has shown that no TODO is set aside.
    may_have_groups: bool,
    /// Read when they are first needed.
    live_paths: Option<Vec<String>>,
    best: Option<(Record, Ties)>,
    /// Those that overlap a live claim, by number, each with the group that it belongs in.
    passed_over: BTreeMap<i64, (Record, String)>,
}

impl Choice<'_> {
    /// The groups that the claim's agent might take from.
    fn groups(&self, work: &Work<'_>) -> Result<Vec<String>> {
        if !self.may_have_groups {
            return Ok(Vec::new());
        }
        groups_aside(work, &reserved_for(self.wish.agent))
    }

    fn is_cut_short(&self) -> bool {
        self.passed_over.len() >= MAX_SET_ASIDE
    }

    /// Looks for a better TODO in a group that was set aside, or else in the lane `ready`.
    fn consider(&mut self, work: &Work<'_>, group: Option<&str>) -> Result<()> {
        let place_to_beat = self.best.as_ref().map(|(best, _)| best.sort_key());
        let mut place = String::new();
        // Nearly always the first will do.
        let mut limit = 1;
        while !self.is_cut_short() {
            let page = self.page(work, group, &place, limit)?;
            let is_last = page.len() < limit;
            for (todo, ties) in page {
                place = todo.sort_key();
                if place_to_beat.as_ref().is_some_and(|best| *best < place) {
                    return Ok(());
                }
                let Some(group) = self.conflict(work, &todo)? else {
                    self.best = Some((todo, ties));
                    return Ok(());
                };
                // One that is assigned stays in its assignee's group.
                if todo.assignee.is_none() && !self.is_cut_short() {
                    self.passed_over.insert(todo.number, (todo, group));
                }
            }
            if is_last {
                return Ok(());
            }
            limit = MAX_PAGE.min(limit * 4);
        }
        Ok(())
    }

    /// The next `limit` TODOs after the place `after`.
    fn page(
        &mut self,
        work: &Work<'_>,
        group: Option<&str>,
        after: &str,
        limit: usize,
    ) -> Result<Vec<(Record, Ties)>> {
        const IN_GROUP: &str =
            "todos AS found /*sqlite INDEXED BY todos_by_aside*/ WHERE found.aside = ?5";
        let label = self.wish.label.as_deref();
        // `source` ends in a `WHERE`, and `ordered` names the table whose index gives the order.
        let (source, ordered) = match (group, label) {
            (None, None) => (
                "todos AS found /*sqlite INDEXED BY todos_by_place*/ WHERE found.lane = 'ready'",
                "found",
            ),
            (None, Some(_)) => (
                format_once!(
                    "todo_labels AS labelled /*sqlite INDEXED BY todo_labels_by_place*/ {}
                     AND labelled.lane = 'ready' AND labelled.label = ?5",
                    lookup("todos", "found.number = labelled.number")
                ),
                "labelled",
            ),
            (Some(_), None) => (IN_GROUP, "found"),
            (Some(_), Some(_)) => (
                format_once!(
                    "{IN_GROUP} AND (SELECT 1 FROM todo_labels
                         WHERE workspace = ?1 AND number = found.number AND label = ?6) = 1"
                ),
                "found",
            ),
        };
        let columns = format_once!(
            "{}, {}, (SELECT 1 FROM todos WHERE workspace = ?1 AND aside IS NOT NULL
                      ORDER BY aside LIMIT 1) IS NOT NULL",
            COLUMNS.map(|name| format!("found.{name}")),
            ties::COLUMNS,
        );
        let sql = format!(
            "SELECT {columns} FROM {source} AND {ordered}.workspace = ?1 AND {ordered}.place > ?2
                 AND COALESCE(found.failed_at, 0) NOT BETWEEN ?3 AND ?4
             ORDER BY {ordered}.place LIMIT {limit}"
        );
        let id = work.id();
        let (from, to) = self.cooling.clone().map_or((1, 0), RangeInclusive::into_inner);
        let names = Vec::from_iter(group.into_iter().chain(label));
        let mut values = Vec::from(params![id, after, from, to]);
        values.extend(names.iter().flat_map(|name| params![*name]));
        let rows: Vec<((Record, Ties), bool)> = work.tx.pipeline(&sql, &values)?.all()?;
        if let Some((_, is_any_aside)) = rows.first() {
            self.may_have_groups = *is_any_aside;
        }
        Ok(rows.into_iter().map(|(todo, _)| todo).collect())
    }

    /// The group that `todo` belongs in, if it overlaps a live claim.
    fn conflict(&mut self, work: &Work<'_>, todo: &Record) -> Result<Option<String>> {
        for own in &todo.paths {
            if let Some(live) = self.live_paths(work)?.iter().find(|it| paths::overlap(own, it)) {
                return Ok(Some(group_behind(own, live)));
            }
        }
        Ok(None)
    }

    /// Whether a claim might take from a group.
    fn is_open(&mut self, work: &Work<'_>, group: &str) -> Result<bool> {
        if let Some(shared) = group.strip_prefix(SHARING_PATH) {
            return Ok(!self.live_paths(work)?.iter().any(|live| paths::overlap(shared, live)));
        }
        let Some(path) = group.strip_prefix(BEHIND_PATH) else { return Ok(true) };
        Ok(!self.live_paths(work)?.iter().any(|live| live == path))
    }

    fn live_paths(&mut self, work: &Work<'_>) -> Result<&[String]> {
        if self.live_paths.is_none() {
            let claims = live_claims(work)?;
            self.live_paths = Some(claims.into_iter().flat_map(|(_, paths)| paths).collect());
        }
        Ok(self.live_paths.as_deref().unwrap_or_default())
    }
}
