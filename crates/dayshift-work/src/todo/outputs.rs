//! Each attempt's log, diff and check output: stored in pieces, read in parts, and pruned.

use dayshift_api::crew::{CrewOutput, OutputPart, OutputPiece};
use dayshift_api::work::{Attempt, Check, OutputKind};
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{Json, Pipelined, Tx, params};
use jiff::{SignedDuration, Timestamp};

use super::store;
use crate::call::{Call, Run};
use crate::transaction::Work;

/// The most that is stored of one output. A run sends up to 2 MiB, and a little of a log's end.
const MAX_BYTES: usize = 5 << 19;
const DEFAULT_PART_BYTES: u32 = 64_000;

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
/// The most that a workspace keeps. Past it, the oldest go first.
const MAX_WORKSPACE_BYTES: i64 = 256 << 20;
/// So many go in one transaction, so that other writers wait little.
const PRUNED_AT_ONCE: usize = 200;

const TABLES: [&str; 2] = ["attempt_outputs", "attempt_output_pieces"];
const ONE_OUTPUT: &str = "workspace = ?1 AND todo = ?2 AND attempt = ?3 AND kind = ?4";

/// Stores what is new in `piece`, unless its attempt is not here.
pub(crate) fn append(work: &Work<'_>, piece: &OutputPiece) -> Result<()> {
    let OutputPiece { attempt, kind, .. } = *piece;
    let id = work.id();
    let todo = piece.id.number();
    let sql = format!(
        "SELECT COALESCE((SELECT bytes FROM attempt_outputs WHERE {ONE_OUTPUT}), 0)
         FROM todo_attempts WHERE workspace = ?1 AND todo = ?2 AND number = ?3"
    );
    let Some(stored) = work.tx.first::<u32>(&sql, &params![id, todo, attempt, kind])? else {
        return Ok(());
    };
    let mut stored = stored as usize;
    let from = piece.from as usize;
    if from == 0 && kind != OutputKind::Log && stored > 0 {
        delete(work.tx, id, (todo, attempt, kind))?;
        stored = 0;
    }
    let known = piece.text.ceil_char_boundary(stored.saturating_sub(from).min(piece.text.len()));
    let room = piece.text.floor_char_boundary(MAX_BYTES.saturating_sub(from));
    let text = piece.text.get(known..room).unwrap_or_default();
    // What came before it may have been pruned, or left out of an export.
    let complete = piece.complete && room == piece.text.len() && from <= stored;
    if !text.is_empty() {
        stored = from + room;
        let sql =
            "INSERT INTO attempt_output_pieces (workspace, todo, attempt, kind, end_offset, piece)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
        work.tx.defer(sql, &params![id, todo, attempt, kind, stored as i64, text])?;
    }
    let sql =
        "INSERT INTO attempt_outputs (workspace, todo, attempt, kind, bytes, complete, written_at)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (workspace, todo, attempt, kind)
               DO UPDATE SET bytes = ?5, complete = ?6, written_at = ?7";
    work.tx.defer(sql, &params![id, todo, attempt, kind, stored as i64, complete, work.now])?;
    let Some(check) = &piece.check else { return Ok(()) };
    let sql = "UPDATE todo_attempts SET last_check = ?4
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3";
    work.tx.defer(sql, &params![id, todo, attempt, Json(check)])
}

/// A TODO's number, an attempt's, and a kind.
type Key = (i64, u32, OutputKind);

fn delete(tx: &Tx, workspace: i64, (todo, attempt, kind): Key) -> Result<()> {
    for table in TABLES {
        let sql = format!("DELETE FROM {table} WHERE {ONE_OUTPUT}");
        tx.defer(&sql, &params![workspace, todo, attempt, kind])?;
    }
    Ok(())
}

/// Gives a moved TODO's outputs to its copy.
pub(super) fn carry(from: &Work<'_>, old: i64, to: &Work<'_>, new: i64) -> Result<()> {
    for table in TABLES {
        let sql = format!(
            "UPDATE {table} SET workspace = ?3, todo = ?4 WHERE workspace = ?1 AND todo = ?2"
        );
        to.tx.defer(&sql, &params![from.id(), old, to.id(), new])?;
    }
    Ok(())
}

/// Deletes the oldest outputs while there are too many bytes, and those that are too old. What a
/// person has yet to review stays.
pub(crate) fn prune(work: &Work<'_>) -> Result<()> {
    let sql =
        "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM attempt_outputs WHERE workspace = ?1";
    let mut total: i64 = work.tx.one(sql, &params![work.id()])?;
    let sql = format!(
        "SELECT todo, attempt, kind, bytes, written_at FROM attempt_outputs AS kept
         WHERE workspace = ?1 AND NOT EXISTS (
             SELECT 1 FROM todos WHERE workspace = ?1 AND number = kept.todo
             AND attempts = kept.attempt AND in_review = 1 AND deleted_at IS NULL
         ) ORDER BY written_at LIMIT {PRUNED_AT_ONCE}"
    );
    let oldest: Vec<(Key, i64, Timestamp)> = work.tx.all(&sql, &params![work.id()])?;
    let cutoff = work.now - KEPT_FOR;
    for (key, bytes, written_at) in oldest {
        if total <= MAX_WORKSPACE_BYTES && written_at > cutoff {
            break;
        }
        delete(work.tx, work.id(), key)?;
        total -= bytes;
    }
    // No run comes to a deleted workspace, so its logs would stay for ever.
    let sql = format!(
        "SELECT workspace, todo, attempt, kind FROM attempt_outputs
         WHERE workspace IN (SELECT id FROM workspaces WHERE deleted_at IS NOT NULL)
         AND written_at <= ?1 AND kind = 'log' ORDER BY workspace, todo, attempt LIMIT {PRUNED_AT_ONCE}"
    );
    for (workspace, key) in work.tx.all::<(i64, Key)>(&sql, &params![cutoff])? {
        delete(work.tx, workspace, key)?;
    }
    Ok(())
}

/// Says of each of a TODO's `attempts` which outputs it has.
pub(super) fn list(work: &Work<'_>, todo: i64, attempts: &mut [Attempt]) -> Result<()> {
    let Some((first, last)) = attempts.first().zip(attempts.last()) else { return Ok(()) };
    let sql = "SELECT attempt, kind FROM attempt_outputs
               WHERE workspace = ?1 AND todo = ?2 AND attempt BETWEEN ?3 AND ?4 ORDER BY attempt, kind";
    let stored: Vec<(u32, OutputKind)> =
        work.tx.all(sql, &params![work.id(), todo, first.number, last.number])?;
    for attempt in attempts {
        let own = stored.iter().filter(|(number, _)| *number == attempt.number);
        attempt.outputs = own.map(|(_, kind)| *kind).collect();
    }
    Ok(())
}

/// Asks for the last `bytes` of an attempt's log. [`last_lines`] reads the answer.
pub(crate) fn ask_for_tail<'w>(
    work: &'w Work<'_>,
    id: TodoId,
    attempt: u32,
    bytes: u32,
) -> Result<Pipelined<'w, (u32, String)>> {
    let sql = format!(
        "SELECT end_offset, piece FROM attempt_output_pieces WHERE {ONE_OUTPUT}
         AND end_offset >= (SELECT bytes - ?5 FROM attempt_outputs WHERE {ONE_OUTPUT})
         ORDER BY end_offset"
    );
    work.tx.pipeline(&sql, &params![work.id(), id.number(), attempt, OutputKind::Log, bytes])
}

/// The whole lines in the last `bytes` of `pieces`, if there are any pieces.
pub(crate) fn last_lines(pieces: Vec<(u32, String)>, bytes: u32) -> Option<String> {
    let stored = Stretch::of(pieces)?;
    Some(stored.before(u32::MAX, bytes).1.to_owned())
}

/// Pieces that follow one another, as one text.
struct Stretch {
    start: u32,
    text: String,
}

impl Stretch {
    /// Joins `pieces`. If some are missing among them, it has those after the last gap.
    fn of(pieces: Vec<(u32, String)>) -> Option<Self> {
        let mut joined: Option<Self> = None;
        for (end, text) in pieces {
            let start = end.saturating_sub(text.len() as u32);
            match joined.as_mut().filter(|joined| joined.end() == start) {
                Some(joined) => joined.text += &text,
                None => joined = Some(Self { start, text }),
            }
        }
        joined
    }

    fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// Where the byte at `offset` is in its text, or the nearest place that it has.
    fn place(&self, offset: u32) -> usize {
        (offset.clamp(self.start, self.end()) - self.start) as usize
    }

    /// Up to `limit` bytes from `offset` on, and their offset. It ends with a line, if it can.
    fn after(&self, offset: u32, limit: u32) -> (u32, &str) {
        let start = self.text.ceil_char_boundary(self.place(offset));
        let rest = &self.text[start..];
        let mut part = &rest[..rest.floor_char_boundary(limit as usize)];
        if part.len() < rest.len()
            && let Some(line_end) = part.rfind('\n')
        {
            part = &part[..=line_end];
        }
        (self.start + start as u32, part)
    }

    /// Up to `limit` bytes before `offset`, and their offset. It starts with a line, if it can.
    fn before(&self, offset: u32, limit: u32) -> (u32, &str) {
        let end = self.text.floor_char_boundary(self.place(offset));
        let mut start = self.text.ceil_char_boundary(end.saturating_sub(limit as usize));
        let is_inside_a_line = start > 0 && !self.text[..start].ends_with('\n');
        if is_inside_a_line
            && let Some(line_end) = self.text[start..end].trim_end_matches('\n').find('\n')
        {
            start += line_end + 1;
        }
        (self.start + start as u32, &self.text[start..end])
    }
}

impl Run for CrewOutput {
    fn run(self, call: &mut Call<'_>) -> Result<OutputPart> {
        if self.from.is_some() && self.before.is_some() {
            return Err(Error::invalid("before", "Give from or before, and not both"));
        }
        let part = call.read(self.workspace.as_deref(), |work, _| {
            let mut part = describe(work, &self)?;
            fill(work, &self, &mut part)?;
            Ok(part)
        })?;
        part.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

/// All of the answer but its text.
fn describe(work: &Work<'_>, input: &CrewOutput) -> Result<OutputPart> {
    let todo = store::load_any(work, &input.id, "id")?;
    if todo.moved_to.is_some() {
        return Err(store::gone(&todo, "id"));
    }
    let kind = input.kind.unwrap_or_default();
    let attempt = match input.attempt {
        Some(number) => number,
        None => {
            let sql = "SELECT MAX(attempt) FROM attempt_outputs
                       WHERE workspace = ?1 AND todo = ?2 AND kind = ?3";
            let latest: Option<u32> = work.tx.one(sql, &params![work.id(), todo.number, kind])?;
            latest.unwrap_or(todo.attempts)
        }
    };
    let sql = "SELECT ended_at, last_check, bytes, complete FROM todo_attempts AS made
               LEFT JOIN attempt_outputs AS kept ON kept.workspace = ?1 AND kept.todo = ?2
                   AND kept.attempt = ?3 AND kind = ?4
               WHERE made.workspace = ?1 AND made.todo = ?2 AND number = ?3";
    type Row = (Option<Timestamp>, Option<Json<Check>>, Option<u32>, Option<bool>);
    let found = work.tx.first::<Row>(sql, &params![work.id(), todo.number, attempt, kind])?;
    let (ended_at, check, bytes, complete) = found.ok_or_else(|| {
        let message = match attempt {
            0 => format!("{} has had no attempt", todo.id()),
            _ => format!("{} has no attempt {attempt}", todo.id()),
        };
        Error::new(Code::NotFound, message).with_field("attempt")
    })?;
    Ok(OutputPart {
        id: todo.id(),
        attempt,
        kind,
        exists: bytes.is_some(),
        bytes: bytes.unwrap_or(0),
        complete: complete == Some(true),
        running: ended_at.is_none(),
        check: check.map(|Json(check)| check),
        ..OutputPart::default()
    })
}

/// Gives `part` the text that `input` asks for.
fn fill(work: &Work<'_>, input: &CrewOutput, part: &mut OutputPart) -> Result<()> {
    let limit = input.limit.unwrap_or(DEFAULT_PART_BYTES);
    let from = input.from.unwrap_or(0).min(part.bytes);
    let (low, high) = match input.before.map(|before| before.min(part.bytes)) {
        Some(before) => (before.saturating_sub(limit), before),
        None => (from, from + limit),
    };
    // With the pieces that touch the range, which show whether it is cut inside a line.
    let sql = format!(
        "SELECT end_offset, piece FROM attempt_output_pieces
         WHERE {ONE_OUTPUT} AND end_offset >= ?5 AND end_offset <= COALESCE(
             (SELECT MIN(end_offset) FROM attempt_output_pieces WHERE {ONE_OUTPUT} AND end_offset > ?6),
             ?6
         ) ORDER BY end_offset"
    );
    let id = work.id();
    let todo = part.id.number();
    let pieces = work.tx.all(&sql, &params![id, todo, part.attempt, part.kind, low, high])?;
    let stored = Stretch::of(pieces).unwrap_or(Stretch { start: from, text: String::new() });
    let (start, text) = match input.before {
        Some(_) => stored.before(high, limit),
        None => stored.after(low, limit),
    };
    part.start = start;
    part.end = start + text.len() as u32;
    part.text = text.to_owned();
    Ok(())
}
