//! Lists of short rows.

use dayshift_api::work::{Page, Status, StatusFilter, Subtask, TodoList, TodoRow, Waiting};
use dayshift_api::{Result, TodoId};
use dayshift_store::search;
use dayshift_time::phrase::PeriodKind;
use jiff::{SignedDuration, Timestamp};

use super::lane::Lane;
use super::query::{self, Filter};
use super::record::Record;
use super::sort::Order;
use super::{fields, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;
use crate::transaction::page::{self, Bounded};

/// What a row may take on average, so that a default page stays under 8 KB.
const ROW_BYTES: usize = 340;
const DEFAULT_ROWS: usize = 20;
const SUBTASK_TITLE_BYTES: usize = 100;

/// The cursor after the TODO that a search named by its id.
const AFTER_NAMED: &str = "n";

impl Run for TodoList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<TodoRow>> {
        let page = call.read(self.workspace.as_deref(), |work, call| list(work, call, &self))?;
        if page.is_none()
            && let Some(note) = view::unknown(call, self.workspace.as_deref())
        {
            call.warnings.add(note);
        }
        Ok(Page { warnings: call.take_warnings(), ..page.unwrap_or_default() })
    }
}

fn list(work: &Work<'_>, call: &mut Call<'_>, input: &TodoList) -> Result<Page<TodoRow>> {
    let mut filter = filter(work, call, input)?;
    if filter.words.as_ref().is_some_and(search::Query::is_empty) {
        call.warnings.add("The query has no letters or digits, so nothing matches");
        return Ok(Page::default());
    }
    if filter.lanes.is_empty() {
        return Ok(Page::default());
    }
    let named = named(work, call, input)?;
    filter.except = named.as_ref().map(|record| record.number);
    let (mut total, mut more) = filter.total(work)?;
    if let Some(words) = filter.words.as_ref().filter(|_| total == 0 && named.is_none())
        && let Some(wider) = words.widened(work.tx)?
    {
        filter.words = Some(wider);
        (total, more) = filter.total(work)?;
        if total > 0 {
            call.warnings.add("No TODO has those whole words: these have words that start so");
        }
    }
    if more {
        call.warnings
            .add(format!("More than {total} match: these filters are not counted further"));
    }
    let limit = page::size(input.limit, DEFAULT_ROWS);
    let cursor = input.cursor.as_deref().filter(|it| *it != AFTER_NAMED || filter.words.is_none());
    let order = Order::of(input);
    let mut found = filter.rows(work, order, cursor, limit + 1, total)?;
    total += u64::from(named.is_some());
    let first = named.filter(|_| input.cursor.is_none());
    found.splice(..0, first.map(|record| (AFTER_NAMED.to_owned(), record)));
    let (keys, mut rows): (Vec<_>, Vec<_>) =
        found.into_iter().map(|(key, record)| (key, row(work, record))).unzip();
    if are_longer(&rows[..rows.len().min(limit)], limit.max(DEFAULT_ROWS) * ROW_BYTES) {
        rows.iter_mut().for_each(shorten);
        call.warnings.add("Long titles and labels are cut short. todo_get has them whole");
    }
    let (items, next_cursor) = page::fill_bounded(keys.into_iter().zip(rows).collect(), limit);
    Ok(Page { items, total, next_cursor, warnings: Vec::new() })
}

/// Whether a list of `rows` takes more than `bytes`. The usual one need not be written to tell.
fn are_longer(rows: &[TodoRow], bytes: usize) -> bool {
    let most: usize = rows.iter().map(|row| row.most_bytes() + 1).sum();
    most >= bytes && page::json_size(&rows) > bytes
}

impl Bounded for TodoRow {
    fn most_bytes(&self) -> usize {
        /// The names of all the fields that hold no text of a user's, with their longest values.
        const FRAME: usize = 245;
        /// The same for each of a holder, a lease and a move.
        const EXTRA: usize = 55;
        let labels = self.labels.iter().map(|label| page::text_size(label) + 3);
        let holders = self.claimed_by.iter().chain(self.moved_to.as_ref().map(|it| &it.workspace));
        let holders = holders.map(|name| page::text_size(name) + EXTRA);
        let lease = usize::from(self.lease_expires.is_some()) * EXTRA;
        FRAME + page::text_size(&self.title) + labels.chain(holders).sum::<usize>() + lease
    }
}

/// The TODO whose id is the whole query, if it meets the other filters. It may be finished, unless a
/// status is asked for.
fn named(work: &Work<'_>, call: &mut Call<'_>, input: &TodoList) -> Result<Option<Record>> {
    let Some(id) = input.query.as_deref().and_then(|text| text.parse::<TodoId>().ok()) else {
        return Ok(None);
    };
    let status = input.status.or(Some(StatusFilter::All));
    let others = TodoList { query: None, status, ..input.clone() };
    let filter = Filter { only: Some(id.number()), ..filter(work, call, &others)? };
    Ok(filter.rows(work, None, None, 1, 1)?.pop().map(|(_, record)| record))
}

fn filter(work: &Work<'_>, call: &mut Call<'_>, input: &TodoList) -> Result<Filter> {
    let mut lanes = match input.status {
        None => Lane::PENDING.to_vec(),
        Some(StatusFilter::Open) => Lane::OPEN.to_vec(),
        Some(StatusFilter::Blocked) => Lane::WAITING.to_vec(),
        Some(StatusFilter::Claimed) => vec![Lane::Claimed],
        Some(StatusFilter::Done) => vec![Lane::Done],
        Some(StatusFilter::Cancelled) => vec![Lane::Cancelled],
        Some(StatusFilter::Deleted) => vec![Lane::Deleted],
        Some(StatusFilter::All) => {
            Lane::ALL.iter().copied().filter(|it| *it != Lane::Deleted).collect()
        }
    };
    if input.ready == Some(true) {
        lanes.retain(|lane| Lane::READY.contains(lane));
    }
    if let Some(waiting) = input.waiting {
        let own = if waiting.needs_a_person() { Lane::Held } else { Lane::Blocked };
        lanes.retain(|lane| *lane == own);
    }
    let mut due_from = None;
    let mut limits = Vec::<Timestamp>::new();
    if input.overdue == Some(true) {
        lanes.retain(|lane| lane.is_pending());
        limits.push(work.now);
    }
    limits.extend(start_of(work, call, input.due_before.as_deref(), "due_before")?);
    if let Some(text) = fields::text_in(input.due_on.as_deref()) {
        let reading = work.read_time(call, &text, "due_on")?;
        if let Some(period) = reading.range() {
            due_from = Some(period.start.timestamp());
            limits.push(period.end.timestamp());
        } else {
            let last = StoredDue::end_of_day(&reading.moment, "due_on")?.at;
            due_from = reading.moment.start_of_day().ok().map(|start| start.timestamp());
            limits.extend(last.checked_add(SignedDuration::from_secs(1)));
        }
    }
    due_from = due_from.max(start_of(work, call, input.due_after.as_deref(), "due_after")?);
    let parent = input.parent.as_ref().map(|id| store::load_any(work, id, "parent")).transpose()?;
    let words = fields::text_in(input.query.as_deref());
    let words = words.map(|text| search::Query::parse(&text)?.completed(work.tx));
    let agent = fields::text_in(input.agent.as_deref());
    Ok(Filter {
        lanes,
        only: None,
        except: None,
        waiting: input.waiting,
        words: words.transpose()?,
        label: fields::text_in(input.label.as_deref()).map(|label| label.to_lowercase()),
        priority: input.priority,
        parent: parent.map(|parent| parent.number),
        agent: agent.map(|agent| query::spellings(work, &agent)).transpose()?,
        due_from,
        due_before: limits.into_iter().min(),
        has_short_lanes: false,
    })
}

/// The moment that the argument `field` names, or the start of the day or period that it names.
pub(super) fn start_of(
    work: &Work<'_>,
    call: &mut Call<'_>,
    text: Option<&str>,
    field: &str,
) -> Result<Option<Timestamp>> {
    let Some(text) = fields::text_in(text) else { return Ok(None) };
    let reading = work.read_time(call, &text, field)?;
    if let Some(period) = reading.period_of(&[PeriodKind::Range]) {
        return Ok(Some(period.start.timestamp()));
    }
    let day = reading.moment.start_of_day().ok().filter(|_| !reading.has_time);
    Ok(Some(day.unwrap_or(reading.moment).timestamp()))
}

pub(crate) fn row(work: &Work<'_>, record: Record) -> TodoRow {
    let waits_for_family = matches!(record.waiting(), Some(Waiting::Parent | Waiting::Subtasks));
    TodoRow {
        id: record.id(),
        anothers_lease: super::lease::is_held_by_another(work, &record),
        deleted: record.deleted_at.is_some(),
        moved_to: super::moving::destination(&record),
        overdue: record.is_overdue(work.now),
        blocked: record.is_pending() && (record.derived.blockers > 0 || waits_for_family),
        waiting: record.waiting(),
        title: record.title,
        status: record.status,
        priority: record.priority,
        due: record.due.map(|due| work.due(due.at)),
        labels: record.labels,
        parent: record.parent.map(TodoId::new),
        claimed_by: record.holder.filter(|_| record.status == Status::Claimed),
        lease_expires: record.lease_expires.map(|moment| work.moment(moment)),
    }
}

/// How far each of a parent's subtasks has come.
pub(crate) fn subtasks(work: &Work<'_>, ids: &[TodoId]) -> Result<Vec<Subtask>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let mut records =
        query::without_texts(work, &Vec::from_iter(ids.iter().map(|id| id.number())))?;
    records.sort_by_key(|record| record.number);
    let subtask = |record: Record| {
        let TodoRow { id, title, status, waiting, claimed_by, .. } = row(work, record);
        Subtask {
            id,
            title: page::shortened(&title, SUBTASK_TITLE_BYTES),
            status,
            waiting,
            claimed_by,
        }
    };
    Ok(records.into_iter().map(subtask).collect())
}

/// Fits a row into its share of the page.
fn shorten(row: &mut TodoRow) {
    if page::json_size(row) <= ROW_BYTES {
        return;
    }
    row.claimed_by = row.claimed_by.as_deref().map(|name| page::shortened(name, 30));
    while page::json_size(&row.labels) > 40 {
        row.labels.pop();
    }
    let title = std::mem::take(&mut row.title);
    row.title = page::shortened(&title, ROW_BYTES.saturating_sub(page::json_size(row)));
}
