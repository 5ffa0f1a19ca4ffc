//! Doing a write only once, by its argument `idempotency_key`.

use dayshift_api::{Code, Error, Operation, Result};
use dayshift_time::text::quoted;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Work;
use super::key_table::{self, FirstCall, Key};

impl Work<'_> {
    /// Runs `act`, unless a call with the same `key` already has: then gives what that one gave.
    ///
    /// Keep the outcome small, such as an item's number. `None` means that nothing was done, so
    /// it does not use the key up.
    pub(crate) fn once<O: Operation, T: Serialize + DeserializeOwned>(
        &mut self,
        input: &O,
        key: Option<&str>,
        act: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(given) = key.filter(|key| !key.trim().is_empty()) else { return act(self) };
        let digest = digest_of(input);
        // Each identity has keys of its own.
        let operation = match &self.identity {
            Some(identity) => format!("{} by {identity}", O::SPEC.name),
            None => O::SPEC.name.to_owned(),
        };
        let key = Key::of_argument(self.id(), operation, given);
        // This shares the lookup's round trip, and spares a short-lived process a needless sweep.
        let first_expiry = key_table::first_expiry(self.tx)?;
        let first = key.find(self.tx)?;
        let now = self.now.as_millisecond();
        self.has_expired_keys = first_expiry.one()?.is_some_and(|expiry| expiry < now);

        if let Some(first) = first {
            if first.digest != digest {
                let message = format!("The key {} was used with other arguments", quoted(given));
                return Err(Error::invalid("idempotency_key", message)
                    .with_hint("Repeat the first call exactly, or use a new key for a new one"));
            }
            // A script that runs again and again with one key must never outlive it.
            key.renew(self.tx, self.now)?;
            return serde_json::from_str(&first.outcome.unwrap_or_default()).map_err(|_| {
                let message = "The database is damaged: a key's outcome cannot be read";
                Error::new(Code::Unavailable, message).with_field("idempotency_key")
            });
        }
        let outcome = act(self)?;
        let json = json!(outcome);
        if !json.is_null() {
            let first =
                FirstCall { digest, outcome: Some(json.to_string()), ..FirstCall::default() };
            key.insert(self.tx, &first, self.now)?;
        }
        Ok(outcome)
    }
}

/// Only what was given counts, so that a later release's new arguments change no digest.
fn digest_of(input: &impl Serialize) -> String {
    let mut arguments = json!(input).as_object().cloned().unwrap_or_default();
    let absent = [Value::Null, json!([])];
    arguments.retain(|name, value| name != "workspace" && !absent.contains(value));
    arguments.sort_keys();
    crate::digest::sha256(&Value::Object(arguments).to_string(), 16)
}
