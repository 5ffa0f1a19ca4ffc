//! Stopping an attempt.

use dayshift_api::crew::CrewStop;
use dayshift_api::work::{CommentKind, EventKind, Outcome, Status, Todo};
use dayshift_api::{Code, Error, Result};

use super::attempts::{self, Ending};
use super::record::Record;
use super::{comments, fields, lease, status, store, view};
use crate::call::{Call, Run};
use crate::transaction::page;

impl Run for CrewStop {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            check_is_going_on(&before, self.attempt)?;
            lease::check_may_end(work, call, &before)?;
            let text = fields::text_in(self.text.as_deref());
            let stopped = format!("{} stopped attempt {}", work.actor, before.attempts);
            let why = text.as_ref().map_or(stopped.clone(), |text| format!("{stopped}: {text}"));
            comments::add(work, &before, None, text.as_deref(), Some(CommentKind::Parking))?;
            attempts::end(work, &before, &Ending::now(work, Outcome::Stopped, Some(&why)))?;
            let reason = Some(page::shortened(&why, 160));
            work.emit(EventKind::TodoParked { reason, failures: None }, before.id(), &before.title);
            let mut record = Record { parked: Some(why), ..before.clone() };
            lease::end(&mut record);
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

/// Refuses unless an attempt at `todo` is going on, and is the one that was `seen`.
fn check_is_going_on(todo: &Record, seen: Option<u32>) -> Result<()> {
    let id = todo.id();
    let is_claimed = todo.status == Status::Claimed;
    let message = match seen {
        None if is_claimed => return Ok(()),
        None => return Err(Error::invalid("id", format!("Nobody is working on {id}"))),
        Some(seen) if seen > todo.attempts => {
            let message = format!("{id} has no attempt {seen}");
            return Err(Error::new(Code::NotFound, message).with_field("attempt"));
        }
        Some(seen) if !is_claimed => format!("Attempt {seen} at {id} has already ended"),
        Some(seen) if seen == todo.attempts => return Ok(()),
        Some(seen) => {
            format!("Attempt {seen} at {id} has ended, and attempt {} has begun", todo.attempts)
        }
    };
    Err(Error::new(Code::VersionConflict, format!("{message}. Nothing was stopped"))
        .with_field("attempt"))
}
