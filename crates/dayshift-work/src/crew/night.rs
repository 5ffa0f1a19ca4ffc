//! The attempts of one night, which lasts from noon to noon.

use std::ops::Range;

use dayshift_api::crew::{CrewNight, Night, NightAttempt, NightTotal};
use dayshift_api::work::Outcome;
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{Columns, params, record};
use dayshift_time::text::quoted;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::call::{Call, Run};
use crate::transaction::{Work, page};

const NOON: i8 = 12;

record! {
    struct Row {
        todo: i64,
        number: u32,
        agent: String,
        started_at: Timestamp,
        ended_at: Option<Timestamp>,
        outcome: Option<Outcome>,
        failed: bool,
        tokens: Option<u32>,
        cost: Option<f64>,
    }
}

static COLUMNS: Columns = Columns::of::<Row>();

impl Run for CrewNight {
    fn run(self, call: &mut Call<'_>) -> Result<Night> {
        let date = self.date.as_deref().map(read_date).transpose()?;
        let after = self.cursor.as_deref().map(read_cursor).transpose()?;
        let limit = page::size(self.limit, 200);
        let night = call.read(self.workspace.as_deref(), |work, _| {
            let date = date.map_or_else(|| default_night(work), Ok)?;
            let span = span(work, date)?;
            let (attempts, next_cursor) = attempts(work, &span, after, limit)?;
            Ok(Night {
                date: date.to_string(),
                now: work.moment(work.now),
                attempts,
                next_cursor,
                totals: totals(work, &span)?,
                earlier: last_before(work, span.start)?.map(|date| date.to_string()),
                later: first_from(work, span.end)?.map(|date| date.to_string()),
            })
        })?;
        Ok(night.unwrap_or_else(|| {
            let now = super::now(call);
            let date = date.unwrap_or(day_before(now.datetime().date()));
            Night { date: date.to_string(), now, ..Night::default() }
        }))
    }
}

fn read_date(text: &str) -> Result<Date> {
    let date = text.trim().parse::<Date>().ok().filter(|date| (1..9999).contains(&date.year()));
    date.ok_or_else(|| {
        Error::new(Code::InvalidDateFormat, format!("{} is not a date", quoted(text)))
            .with_field("date")
            .with_hint("Write it as YYYY-MM-DD")
    })
}

/// An attempt's start in milliseconds, its TODO and its number.
type Cursor = [i64; 3];

fn read_cursor(text: &str) -> Result<Cursor> {
    let numbers: Option<Vec<i64>> = text.split('.').map(|part| part.parse().ok()).collect();
    numbers.and_then(|it| it.try_into().ok()).ok_or_else(|| page::bad_cursor(text, "cursor"))
}

fn day_before(date: Date) -> Date {
    date.yesterday().unwrap_or(date)
}

fn night_of(work: &Work<'_>, at: Timestamp) -> Date {
    let local = work.zoned(at);
    if local.hour() < NOON { day_before(local.date()) } else { local.date() }
}

fn span(work: &Work<'_>, date: Date) -> Result<Range<Timestamp>> {
    let noon = |date: Date| work.workspace.zone.rules().to_timestamp(date.at(NOON, 0, 0, 0));
    let span = || Ok(noon(date)?..noon(date.tomorrow()?)?);
    span().map_err(|error: jiff::Error| Error::invalid("date", error.to_string()))
}

/// Last night if it has an attempt. Otherwise the latest that has one.
fn default_night(work: &Work<'_>) -> Result<Date> {
    let last_night = day_before(work.zoned(work.now).date());
    let end = span(work, last_night)?.end;
    Ok(match last_before(work, end)? {
        Some(night) if night == last_night => night,
        earlier => first_from(work, end)?.or(earlier).unwrap_or(last_night),
    })
}

fn last_before(work: &Work<'_>, at: Timestamp) -> Result<Option<Date>> {
    let sql = "SELECT MAX(started_at) FROM todo_attempts WHERE workspace = ?1 AND started_at < ?2";
    let start: Option<Timestamp> = work.tx.one(sql, &params![work.id(), at])?;
    Ok(start.map(|start| night_of(work, start)))
}

fn first_from(work: &Work<'_>, at: Timestamp) -> Result<Option<Date>> {
    let sql = "SELECT MIN(started_at) FROM todo_attempts WHERE workspace = ?1 AND started_at >= ?2";
    let start: Option<Timestamp> = work.tx.one(sql, &params![work.id(), at])?;
    Ok(start.map(|start| night_of(work, start)))
}

fn attempts(
    work: &Work<'_>,
    span: &Range<Timestamp>,
    after: Option<Cursor>,
    limit: usize,
) -> Result<(Vec<NightAttempt>, Option<String>)> {
    let sql = format!(
        "SELECT {COLUMNS}, (SELECT title FROM todos WHERE workspace = ?1 AND number = made.todo)
         FROM todo_attempts AS made /*sqlite INDEXED BY attempts_by_start*/
         WHERE workspace = ?1 AND started_at >= ?2 AND started_at < ?3
         AND (started_at, todo, number) > (?4, ?5, ?6) ORDER BY started_at, todo, number LIMIT {}",
        limit + 1
    );
    let [start, todo, number] = after.unwrap_or([i64::MIN, 0, 0]);
    let rows = work.tx.all(&sql, &params![work.id(), span.start, span.end, start, todo, number])?;
    let keyed = |(row, title): (Row, String)| {
        let cursor = format!("{}.{}.{}", row.started_at.as_millisecond(), row.todo, row.number);
        let attempt = NightAttempt {
            id: TodoId::new(row.todo),
            title: page::shortened(&title, 100),
            attempt: row.number,
            agent: row.agent,
            start: work.moment(row.started_at),
            end: row.ended_at.map(|at| work.moment(at)),
            outcome: row.outcome,
            failed: row.failed,
            tokens: row.tokens,
            cost: row.cost,
        };
        (cursor, attempt)
    };
    Ok(page::fill(rows.into_iter().map(keyed), limit))
}

fn totals(work: &Work<'_>, span: &Range<Timestamp>) -> Result<Vec<NightTotal>> {
    let sql = "SELECT outcome, failed, COUNT(*), CAST(SUM(tokens) AS BIGINT), SUM(cost)
               FROM todo_attempts /*sqlite INDEXED BY attempts_by_start*/
               WHERE workspace = ?1 AND started_at >= ?2 AND started_at < ?3
               GROUP BY outcome, failed ORDER BY COUNT(*) DESC, COALESCE(outcome, ''), failed";
    type Sums = (Option<Outcome>, bool, i64, Option<i64>, Option<f64>);
    let total = |(outcome, failed, attempts, tokens, cost): Sums| NightTotal {
        outcome,
        failed,
        attempts: attempts.unsigned_abs(),
        tokens: tokens.unwrap_or(0).unsigned_abs(),
        cost: cost.unwrap_or(0.0),
    };
    Ok(work
        .tx
        .all(sql, &params![work.id(), span.start, span.end])?
        .into_iter()
        .map(total)
        .collect())
}
