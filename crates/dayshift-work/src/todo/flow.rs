//! Kept counts of the TODOs that were opened and finished, by time.

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_api::work::DayOfWork;
use dayshift_store::{Tx, params};
use jiff::Timestamp;
use jiff::civil::Date;

use super::record::Record;
use crate::transaction::Work;

const QUARTER_MS: i64 = 15 * 60 * 1000;

fn quarter(moment: Timestamp) -> i64 {
    moment.as_millisecond() / QUARTER_MS
}

/// Counts each record in, with 1, or out, with -1. What cancels out costs no statement.
pub(super) fn count<'r>(
    tx: &Tx,
    workspace: i64,
    changes: impl IntoIterator<Item = (&'r Record, i64)>,
) -> Result<()> {
    let mut sums: BTreeMap<i64, (i64, i64)> = BTreeMap::new();
    for (record, change) in changes.into_iter().filter(|(it, _)| it.deleted_at.is_none()) {
        sums.entry(quarter(record.created_at)).or_default().0 += change;
        if let Some(finished) = record.finished_at {
            sums.entry(quarter(finished)).or_default().1 += change;
        }
    }
    sums.retain(|_, sum| *sum != (0, 0));
    let rows: Vec<_> = sums.iter().map(|(at, sum)| params![workspace, *at, sum.0, sum.1]).collect();
    tx.insert_many(
        "INSERT INTO todo_flow (workspace, quarter, opened, finished)",
        &rows,
        "ON CONFLICT (workspace, quarter) DO UPDATE SET
         opened = todo_flow.opened + excluded.opened,
         finished = todo_flow.finished + excluded.finished",
    )
}

/// The last `count` days, ending with today.
pub(crate) fn days(work: &Work<'_>, count: u32) -> Result<Vec<DayOfWork>> {
    let today = work.zoned(work.now).date();
    let dates = std::iter::successors(Some(today), |date| date.yesterday().ok());
    let mut days: BTreeMap<Date, DayOfWork> = dates
        .take(count as usize)
        .map(|date| (date, DayOfWork { date: date.to_string(), ..DayOfWork::default() }))
        .collect();
    // A day more, since some are longer than 24 hours.
    let now = quarter(work.now);
    let span = i64::from(count + 1) * 96;
    let sql = "SELECT quarter, opened, finished FROM todo_flow
               WHERE workspace = ?1 AND quarter BETWEEN ?2 AND ?3";
    let rows: Vec<(i64, i64, i64)> = work.tx.all(sql, &params![work.id(), now - span, now])?;
    for (quarter, opened, finished) in rows {
        let start = Timestamp::from_millisecond(quarter * QUARTER_MS).ok();
        if let Some(day) = start.and_then(|start| days.get_mut(&work.zoned(start).date())) {
            day.opened += opened.unsigned_abs();
            day.finished += finished.unsigned_abs();
        }
    }
    Ok(days.into_values().collect())
}
