//! Making every write safe to repeat, by the caller's request key: its `Idempotency-Key` header.
//!
//! With a key, a write's transaction stays open until the operation has answered, and the answer
//! commits with it. Nothing is looked up beforehand, so a first attempt costs one statement and no
//! round trip. A repeat runs as usual, and then is refused, by the operation or because its row is
//! taken. Either way it is undone, and the first answer is given.

use dayshift_api::{Answer, Code, Effect, Error, Invocation, Output, Result};
use dayshift_store::Tx;
use jiff::Timestamp;
use ring::digest::{Digest, SHA256, digest};
use serde::Serialize;
use serde_json::json;

use crate::call::Call;
use crate::caller::Caller;
use crate::secret;
use crate::service::Service;
use crate::transaction::key_table::{FirstCall, Key};

const MAX_ANSWER_BYTES: usize = 1 << 20;

/// A write that came with a request key.
pub(crate) struct Retry {
    /// Of all that makes it the same request. Half names its row; the whole seals a secret answer.
    digest: Digest,
    is_secret: bool,
    /// Its transaction, once the operation has finished with it.
    waiting: Option<Tx>,
}

impl Retry {
    /// The digest is stored, and a retry may reach a replica of another release, so how it is made
    /// must not change.
    pub(crate) fn of(caller: &Caller, invocation: &Invocation) -> Result<Option<Self>> {
        let spec = &invocation.entry().spec;
        let key = invocation.request_key.as_deref().or(caller.request_key.as_deref());
        let key = key.filter(|key| !key.trim().is_empty());
        let Some(key) = key.filter(|_| spec.effect != Effect::Reads) else { return Ok(None) };
        let arguments = invocation.coerced_arguments()?;
        let mut request = json!([caller.identity(), key, spec.name, arguments]);
        request.sort_all_objects();
        let digest = digest(&SHA256, request.to_string().as_bytes());
        Ok(Some(Self { digest, is_secret: false, waiting: None }))
    }

    fn key(&self) -> Key {
        Key::of_header(hex::encode(&self.digest.as_ref()[..16]))
    }

    /// Commits the write with its answer, and says whether there was one. A repeat fails.
    fn record(&mut self, answer: &Answer, now: Timestamp) -> Result<bool> {
        let Some(tx) = self.waiting.take() else { return Ok(false) };
        let mut first = FirstCall { sealed: self.is_secret, ..FirstCall::default() };
        let json = if self.is_secret {
            secret::seal(&answer.json, self.digest.as_ref())
        } else {
            answer.json.clone()
        };
        if json.len() + answer.text.as_ref().map_or(0, String::len) <= MAX_ANSWER_BYTES {
            first.outcome = Some(json);
            if !self.is_secret {
                first.text.clone_from(&answer.text);
            }
        }
        self.key().insert(&tx, &first, now)?;
        tx.commit()?;
        Ok(true)
    }

    fn first_answer(&self, service: &Service) -> Result<Option<Answer>> {
        let Some(tx) = service.database.read()? else { return Ok(None) };
        let Some(first) = self.key().find(&tx)? else { return Ok(None) };
        let json = match first.outcome {
            Some(sealed) if first.sealed => secret::unseal(&sealed, self.digest.as_ref()),
            plain => plain,
        };
        let Some(json) = json else {
            let message = "This was already done, but its answer was not kept";
            return Err(Error::new(Code::LimitExceeded, message)
                .with_hint("Nothing was done twice. Read the result with another call"));
        };
        Ok(Some(Answer { json, text: first.text }))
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

    /// Commits a write that came to nothing, and so does not use the request key up.
    pub(super) fn commit_without_answer(&mut self) -> Result<()> {
        match self.retry.as_mut().and_then(|retry| retry.waiting.take()) {
            Some(tx) => tx.commit(),
            None => Ok(()),
        }
    }

    /// Whether this request has been answered before.
    pub(super) fn is_repeat(&self) -> Result<bool> {
        let Some(retry) = &self.retry else { return Ok(false) };
        Ok(retry.first_answer(self.service)?.is_some())
    }

    /// Has the answer encrypted if it is kept, under the request key, which is not.
    pub(crate) fn answer_holds_a_secret(&mut self) {
        if let Some(retry) = &mut self.retry {
            retry.is_secret = true;
        }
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
    pub(crate) fn conclude(mut self, mut outcome: Result<Output>) -> Result<Output> {
        let Some(mut retry) = self.retry.take() else { return outcome };
        if let Ok(output) = &outcome {
            match output.to_answer().and_then(|answer| retry.record(&answer, self.now)) {
                Ok(true) => {
                    self.sweep_keys();
                    return outcome;
                }
                Ok(false) => {}
                Err(error) => outcome = Err(error),
            }
        }
        if outcome.as_ref().is_err_and(|error| error.code == Code::Unavailable) {
            return outcome;
        }
        // It wrote nothing or was refused, which may be because it is a repeat.
        retry.waiting = None;
        match retry.first_answer(self.service)? {
            Some(first) => Ok(first.into()),
            None => outcome,
        }
    }

    /// Follows a write that has committed, which is safe whatever becomes of this.
    pub(super) fn sweep_keys(&self) {
        if let Err(error) = self.service.next_sweep.sweep(&self.service.database, self.now) {
            tracing::warn!(error = error.message, "Old idempotency keys were not deleted");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_has_the_digest_that_earlier_releases_gave_it() {
        let mut caller = Caller::local();
        caller.request_key = Some("b".to_owned());
        let arguments = json!({
            "kind": "functional", "title": "Login", "acceptance_criteria": ["works"],
            "body": null, "workspace": "shop",
        });
        let invocation = Invocation::named("requirement_save", arguments).unwrap();
        let retry = Retry::of(&caller, &invocation).unwrap().unwrap();
        assert_eq!(hex::encode(&retry.digest.as_ref()[..16]), "555134d16bceb119483ff2cbe3a0b03d");
    }
}
