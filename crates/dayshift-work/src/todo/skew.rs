//! Keeping each lease with its holder, and no longer than was asked, when the clock jumps.
//!
//! Nothing tells which side of a jump was right. So a lease holds on both: it is moved to whichever
//! time the clock shows, and its events keep the terms that it had at the other.

use dayshift_api::work::{EventKind, Status, event_type};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Pipelined, params};
use jiff::Timestamp;

use super::{lease, store};
use crate::transaction::Work;
use crate::transaction::event::{self, Stored};
use crate::transaction::rewind::{self, MAX_LEASE, Setback};

/// A span of time for which a lease was granted, renewed or moved.
struct Term {
    event: i64,
    start: Timestamp,
    end: Timestamp,
    /// Whether the holder asked for it.
    is_own: bool,
}

impl Term {
    fn of(event: &Stored) -> Option<Self> {
        let end = match EventKind::from_parts(&event.kind, &event.details) {
            EventKind::TodoClaimed { until } | EventKind::TodoRenewed { until } => {
                until?.timestamp()
            }
            _ => return None,
        };
        let is_own = event.actor != event::CLOCK || event.actor_id.is_some();
        Some(Self { event: event.number, start: event.at, end, is_own })
    }
}

/// A lease's terms, latest first, back to the last that its holder asked for.
struct Terms(Vec<Term>);

impl Terms {
    /// The terms of each of these TODOs.
    fn load(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT {} FROM events /*sqlite INDEXED BY events_by_subject*/
             WHERE subject = ?2 AND workspace = ?1 AND type IN (?3, ?4)
             ORDER BY number DESC LIMIT 20",
            event::COLUMNS
        );
        let workspace = work.id();
        let pipeline = |number: &i64| {
            let id = TodoId::new(*number).to_string();
            let values = params![workspace, id, event_type::TODO_CLAIMED, event_type::TODO_RENEWED];
            work.tx.pipeline::<Stored>(&sql, &values)
        };
        let pipelined = numbers.iter().map(pipeline).collect::<Result<Vec<_>>>()?;
        pipelined
            .into_iter()
            .map(|pipelined| Pipelined::all(pipelined).map(|events| Self::of(&events)))
            .collect()
    }

    fn of(events: &[Stored]) -> Self {
        let mut terms = Vec::from_iter(events.iter().filter_map(Term::of));
        if let Some(own) = terms.iter().position(|term| term.is_own) {
            terms.truncate(own + 1);
        }
        Self(terms)
    }

    /// The end of a term that `now` lies in.
    fn running_until(&self, now: Timestamp) -> Option<Timestamp> {
        let begun = self.0.iter().filter(|term| rewind::has_come(term.start, now));
        begun.map(|term| term.end).filter(|end| *end > now).max()
    }

    /// A whole term from `now`, if the lease was granted during a setback that has since ended.
    /// How much of it has really passed is unknown.
    fn restarted_until(&self, now: Timestamp, setbacks: &[Setback]) -> Option<Timestamp> {
        let grant = self.0.last().filter(|term| term.is_own)?;
        let fell_within = |setback: &Setback| {
            setback.event < grant.event
                && setback.is_over(now)
                && !self.0.iter().any(|term| setback.is_over(term.start))
        };
        let length = grant.end.duration_since(grant.start).min(MAX_LEASE);
        setbacks.iter().any(fell_within).then(|| now + length)
    }
}

/// Spares the leases that have run out only because the clock was behind, and has come back.
pub(super) fn spare(work: &mut Work<'_>) -> Result<()> {
    let setbacks = rewind::setbacks(work)?;
    let Some(latest) = setbacks.iter().map(|setback| setback.from).max() else { return Ok(()) };
    let reach = latest.as_millisecond() + MAX_LEASE.as_millis() as i64;
    let sql = "SELECT number FROM todos WHERE workspace = ?1 AND lease_expires <= ?2
               ORDER BY lease_expires, number";
    let until = reach.min(work.now.as_millisecond());
    let numbers: Vec<i64> = work.tx.all(sql, &params![work.id(), until])?;
    for (number, terms) in numbers.iter().zip(Terms::load(work, &numbers)?) {
        let running = terms.running_until(work.now);
        if let Some(until) = running.or_else(|| terms.restarted_until(work.now, &setbacks)) {
            hold_until(work, *number, until)?;
        }
    }
    Ok(())
}

/// After the clock was set back: moves the leases that lie in the future to now, and gives back
/// those that lapsed there.
pub(super) fn rewind(work: &mut Work<'_>) -> Result<()> {
    start_again(work)?;
    give_back(work)
}

fn start_again(work: &mut Work<'_>) -> Result<()> {
    let sql = "SELECT number, lease_expires,
                      (SELECT at FROM events /*sqlite INDEXED BY events_by_subject*/
                       WHERE subject = 'T-' || todos.number AND workspace = ?1 AND type IN (?3, ?4)
                       ORDER BY events.number DESC LIMIT 1)
               FROM todos WHERE workspace = ?1 AND lease_expires > ?2 ORDER BY lease_expires, number";
    let id = work.id();
    let values = params![id, work.now, event_type::TODO_CLAIMED, event_type::TODO_RENEWED];
    let leases: Vec<(i64, Timestamp, Option<Timestamp>)> = work.tx.all(sql, &values)?;
    for (number, expires, granted) in leases {
        let length = expires.duration_since(granted.unwrap_or(work.now));
        let until = work.now + length.min(MAX_LEASE);
        if until < expires {
            hold_until(work, number, until)?;
        }
    }
    Ok(())
}

fn give_back(work: &mut Work<'_>) -> Result<()> {
    let sql = "SELECT DISTINCT subject FROM events WHERE workspace = ?1 AND type = ?3
               AND number > COALESCE((SELECT number FROM events WHERE workspace = ?1 AND at <= ?2
                                      ORDER BY number DESC LIMIT 1), 0)
               ORDER BY subject";
    let ids: Vec<String> =
        work.tx.all(sql, &params![work.id(), work.now, event_type::TODO_LEASE_EXPIRED])?;
    let numbers = ids
        .iter()
        .map(|id| TodoId::from_argument(id, "id").map(TodoId::number))
        .collect::<Result<Vec<_>>>()?;
    for (number, terms) in numbers.iter().zip(Terms::load(work, &numbers)?) {
        let Some(until) = terms.running_until(work.now) else { continue };
        if store::find(work, *number)?.as_ref().is_some_and(lease::has_lapsed) {
            hold_until(work, *number, until)?;
        }
    }
    Ok(())
}

fn hold_until(work: &mut Work<'_>, number: i64, until: Timestamp) -> Result<()> {
    let before = store::get(work, TodoId::new(number))?;
    let mut record = before.clone();
    lease::take_up(work, &mut record)?;
    lease::hold(&mut record, until);
    let until = Some(work.moment(until));
    let kind = match before.status {
        Status::Claimed => EventKind::TodoRenewed { until },
        _ => EventKind::TodoClaimed { until },
    };
    work.emit(kind, record.id(), &record.title).by(record.holder.as_ref()).by_the_clock();
    store::save(work, &before, &mut record)?;
    Ok(())
}
