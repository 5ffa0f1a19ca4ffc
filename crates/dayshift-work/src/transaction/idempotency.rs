//! Doing a retried write only once.

use dayshift_api::{Error, Operation, Result};
use dayshift_store::{Json, params};
use dayshift_time::text::quoted;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Work;

impl Work<'_> {
    /// Runs `act`, unless a call with the same `key` already has: then gives what that one gave.
    ///
    /// Keep the outcome small, such as an item's number. `None` means that nothing was done, so
    /// it does not use the key up.
    pub(crate) fn once<O: Operation, T: Serialize + DeserializeOwned + Default>(
        &mut self,
        input: &O,
        key: Option<&str>,
        act: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(key) = key.filter(|key| !key.trim().is_empty()) else { return act(self) };
        let id = self.id();
        let digest = digest_of(input);
        // Each identity has keys of its own.
        let operation = match &self.identity {
            Some(identity) => format!("{} by {identity}", O::SPEC.name),
            None => O::SPEC.name.to_owned(),
        };
        let sql = "SELECT digest, outcome FROM idempotency_keys
                   WHERE workspace = ?1 AND operation = ?2 AND key = ?3";
        match self.tx.first::<(String, Json<T>)>(sql, &params![id, operation, key])? {
            Some((first, Json(outcome))) if first == digest => return Ok(outcome),
            Some(_) => {
                let message = format!("The key {} was used with other arguments", quoted(key));
                return Err(Error::invalid("idempotency_key", message)
                    .with_hint("Repeat the first call exactly, or use a new key for a new one"));
            }
            None => {}
        }
        let outcome = act(self)?;
        let stored = Json(json!(outcome));
        if !stored.0.is_null() {
            let sql = "INSERT INTO idempotency_keys VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
            self.tx.execute(sql, &params![id, operation, key, digest, stored, self.now])?;
        }
        Ok(outcome)
    }
}

/// Only what was given counts, so that a later release's new arguments change no digest.
pub(super) fn given_arguments(input: &impl Serialize) -> Map<String, Value> {
    let mut arguments = json!(input).as_object().cloned().unwrap_or_default();
    let absent = [Value::Null, json!([])];
    arguments.retain(|_, value| !absent.contains(value));
    arguments
}

fn digest_of(input: &impl Serialize) -> String {
    let mut arguments = given_arguments(input);
    arguments.remove("workspace");
    arguments.sort_keys();
    crate::digest::sha256(&Value::Object(arguments).to_string(), 16)
}
