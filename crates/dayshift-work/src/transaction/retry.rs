//! Making every write safe to repeat, by the caller's request key.
//!
//! With a key, a write's transaction stays open until the operation has answered, and the answer
//! commits with it. Nothing is looked up beforehand, so a first attempt costs one statement and no
//! round trip. A repeat runs as usual, and then is refused, by the operation or because its row is
//! taken. Either way it is undone, and the first answer is given.

use std::sync::atomic::{AtomicI64, Ordering};

use dayshift_api::{Answer, Code, Effect, Error, Operation, Output, Result};
use dayshift_store::{Tx, params};
use jiff::{SignedDuration, Timestamp};
use ring::digest::{Digest, SHA256, digest};
use serde::Serialize;
use serde_json::json;

use crate::access::secret;
use crate::call::Call;
use crate::{Caller, Service};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24);
const MAX_ANSWER_BYTES: usize = 1 << 20;
const SWEEP_EVERY_MS: i64 = 60_000;
const SWEPT_AT_ONCE: i64 = 500;

/// A write that came with a request key.
pub(crate) struct Retry {
    /// Of all that makes it the same request. Half names its row; the whole seals a secret answer.
    digest: Digest,
    is_secret: bool,
    /// Its transaction, once the operation has finished with it.
    waiting: Option<Tx>,
}

/// When this process next sweeps old answers away, in milliseconds.
#[derive(Debug, Default)]
pub(crate) struct NextSweep(AtomicI64);

impl Retry {
    pub(crate) fn of<O: Operation>(caller: &Caller, input: &O) -> Option<Self> {
        let key = caller.request_key.as_deref().filter(|key| !key.trim().is_empty());
        let key = key.filter(|_| O::SPEC.effect != Effect::Reads)?;
        let arguments = super::idempotency::given_arguments(input);
        let mut request = json!([caller.identity(), key, O::SPEC.name, arguments]);
        request.sort_all_objects();
        let digest = digest(&SHA256, request.to_string().as_bytes());
        Some(Self { digest, is_secret: false, waiting: None })
    }

    fn row(&self) -> String {
        crate::digest::hex(&self.digest.as_ref()[..16])
    }

    /// Commits the write with its answer, and says whether there was one. A repeat fails.
    fn record(&mut self, answer: &Answer, now: Timestamp) -> Result<bool> {
        let Some(tx) = self.waiting.take() else { return Ok(false) };
        let sealed = self.is_secret.then(|| secret::seal(&answer.json, self.digest.as_ref()));
        let json = sealed.as_ref().unwrap_or(&answer.json);
        let text = answer.text.as_ref();
        let fits = json.len() + text.map_or(0, String::len) <= MAX_ANSWER_BYTES;
        let json = fits.then_some(json);
        let text = text.filter(|_| fits && !self.is_secret);
        let sql = "INSERT INTO requests (digest, created_at, answer, text, sealed)
                   VALUES (?1, ?2, ?3, ?4, ?5)";
        tx.defer(sql, &params![self.row(), now, json, text, self.is_secret])?;
        tx.commit().map(|()| true)
    }

    fn first_answer(&self, service: &Service) -> Result<Option<Answer>> {
        let Some(tx) = service.database.read()? else { return Ok(None) };
        let sql = "SELECT answer, text, sealed FROM requests WHERE digest = ?1";
        let found: Option<(Option<String>, _, bool)> = tx.first(sql, &params![self.row()])?;
        let Some((json, text, sealed)) = found else { return Ok(None) };
        let json = match sealed {
            true => json.and_then(|json| secret::unseal(&json, self.digest.as_ref())),
            false => json,
        };
        json.map(|json| Some(Answer { json, text })).ok_or_else(|| {
            Error::new(Code::LimitExceeded, "This was already done, but its answer was not kept")
                .with_hint("Nothing was done twice. Read the result with another call")
        })
    }
}

impl Call<'_> {
    /// Ends the call's one write. With a request key, it commits once the answer is known.
    pub(crate) fn commit(&mut self, tx: Tx) -> Result<()> {
        match &mut self.retry {
            Some(retry) => {
                retry.waiting = Some(tx);
                Ok(())
            }
            None => tx.commit(),
        }
    }

    /// For an operation that goes on after its write: commits it now, with `answer` for a repeat.
    /// If this is a repeat, the error stops the operation, and never reaches the caller.
    pub(crate) fn commit_early(&mut self, answer: &impl Serialize) -> Result<()> {
        let Some(retry) = &mut self.retry else { return Ok(()) };
        retry.record(&Answer { json: json!(answer).to_string(), text: None }, self.now)?;
        self.retry = None;
        Ok(())
    }

    /// Has the answer encrypted if it is kept, under the request key, which is not.
    pub(crate) fn answer_holds_a_secret(&mut self) {
        self.retry.iter_mut().for_each(|retry| retry.is_secret = true);
    }

    /// A second transaction would wait for the first one's lock, or miss its changes.
    pub(super) fn check_nothing_waits(&self) -> Result<()> {
        match self.retry {
            Some(Retry { waiting: Some(_), .. }) => {
                Err(Error::new(Code::InternalError, "An operation went on after its write"))
            }
            _ => Ok(()),
        }
    }

    /// What the caller is told, given the operation's `outcome`.
    pub(crate) fn conclude(self, outcome: Result<Output>) -> Result<Output> {
        let Some(mut retry) = self.retry else { return outcome };
        let recorded =
            outcome.and_then(|answer| Ok((retry.record(&answer.to_answer()?, self.now)?, answer)));
        let outcome = match recorded {
            Ok((true, answer)) => {
                // The write is safe, whatever becomes of this.
                let _ = sweep(self.service, self.now);
                return Ok(answer);
            }
            Err(error) if error.code == Code::Unavailable => return Err(error),
            other => other.map(|(_, answer)| answer),
        };
        retry.waiting = None;
        retry.first_answer(self.service)?.map_or(outcome, |first| Ok(first.into()))
    }
}

/// Deletes some old answers now and then, outside any workspace's lock.
fn sweep(service: &Service, now: Timestamp) -> Result<()> {
    let next = &service.next_sweep.0;
    let moment = now.as_millisecond();
    let due = next.load(Ordering::Relaxed);
    // A sweep that is further off than the pause was set by a clock that ran ahead.
    let is_early = (1..=SWEEP_EVERY_MS).contains(&(due - moment));
    if is_early || next.swap(moment + SWEEP_EVERY_MS, Ordering::Relaxed) != due {
        return Ok(());
    }
    let sql = "DELETE FROM requests WHERE digest IN (SELECT digest FROM requests
               WHERE created_at < ?1 ORDER BY created_at LIMIT ?2
               /*postgres FOR UPDATE SKIP LOCKED*/)";
    let tx = service.database.write()?;
    if tx.execute(sql, &params![now - KEPT_FOR, SWEPT_AT_ONCE])? == SWEPT_AT_ONCE as u64 {
        next.store(moment, Ordering::Relaxed);
    }
    tx.commit()
}
