//! Operations that wait for something to happen in a workspace.

use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

use dayshift_api::Result;
use dayshift_store::{Use, number_list, params};

use super::Call;
use crate::service::Service;
use crate::watch::{LONGEST_PAUSE, Mark};
use crate::workspace::Workspace;

/// What one try of a waiting operation came to.
pub(crate) enum Attempt<T> {
    Done(T),
    /// With the answer to give if the wait ends here.
    NotYet(T),
    /// It did a part of its work, and goes on once those who were waiting have had their turn.
    Again,
}

impl Call<'_> {
    /// Makes `attempt`, and again after each event in the workspace, until it is done, the time is
    /// up or the call is cancelled. No connection or lock is held in between.
    ///
    /// An attempt is one [`Self::read`] or [`Self::change`] of that workspace.
    pub(crate) fn wait<T>(
        &mut self,
        workspace: Option<&str>,
        timeout_seconds: Option<f64>,
        mut attempt: impl FnMut(&mut Call<'_>) -> Result<Attempt<T>>,
    ) -> Result<T> {
        let service = self.service;
        let deadline = Instant::now() + Duration::from_secs_f64(timeout_seconds.unwrap_or(0.0));
        let locator = self.locate(workspace)?;
        let mut previous = None;
        loop {
            let permit = service.database.permit(&locator.name(), Use::Listen)?;
            let answer = match attempt(self)? {
                Attempt::Done(answer) => return Ok(answer),
                Attempt::NotYet(answer) => answer,
                Attempt::Again => {
                    self.commit_without_answer()?;
                    continue;
                }
            };
            drop(permit);
            let left = deadline.saturating_duration_since(Instant::now());
            self.commit_without_answer()?;
            if left.is_zero() || self.is_repeat()? {
                return Ok(answer);
            }

            let mark = self.last_seen.take().unwrap_or_else(|| Mark::Absent(locator.clone()));
            // Being woken for nothing, as when a full disk keeps a lapse from being recorded, must
            // not become a spin.
            let is_stuck = previous.as_ref() == Some(&mark);
            if is_stuck && self.cancellation.sleep(LONGEST_PAUSE.min(left)) {
                return Ok(answer);
            }
            previous = Some(mark.clone());
            let look = |marks| outdated(service, &marks).unwrap_or(marks);
            let is_cancelled = service.watch.wait(mark, deadline, self.cancellation, look);
            if is_cancelled {
                return Ok(answer);
            }
        }
    }
}

/// The marks whose workspace has moved on, or would if a call recorded what time has done.
fn outdated(service: &Service, marks: &HashSet<Mark>) -> Result<HashSet<Mark>> {
    let mut ids = BTreeSet::new();
    let mut absent = Vec::new();
    for mark in marks {
        match mark {
            Mark::At(id, _) => {
                ids.insert(*id);
            }
            Mark::Absent(locator) => absent.push(locator),
        }
    }
    let mut current = HashSet::new();
    let tx = service.database.read()?;
    if let Some(tx) = &tx {
        let sql = format!(
            "SELECT id, last_event FROM workspaces WHERE id IN ({}) AND {}",
            number_list(&Vec::from_iter(ids)),
            service.upkeep.up_to_date()
        );
        let rows = tx.pipeline(&sql, &params![tx.now(&service.settings.clock)])?.all()?;
        current.extend(rows.into_iter().map(|(id, last)| Mark::At(id, last)));
    }
    for locator in absent {
        let exists = match &tx {
            Some(tx) => Workspace::exists(tx, locator, service)?,
            None => false,
        };
        if !exists {
            current.insert(Mark::Absent(locator.clone()));
        }
    }
    Ok(marks - &current)
}
