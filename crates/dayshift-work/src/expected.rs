//! Changing settings only if they are as the caller last read them.

use dayshift_api::{Code, Error, FreeForm, Result};
use dayshift_time::text::quoted;
use serde_json::Value;

const FIELD: &str = "expected";

/// Refuses unless each setting in `expected` has that value in the object `current`.
pub(crate) fn check(expected: Option<&FreeForm>, current: &Value) -> Result<()> {
    let Some(FreeForm(expected)) = expected else { return Ok(()) };
    let Some(expected) = expected.as_object() else {
        return Err(Error::invalid(FIELD, "It must be an object of settings and their values"));
    };
    for (name, value) in expected {
        let Some(present) = current.get(name) else {
            return Err(Error::invalid(FIELD, format!("There is no setting {}", quoted(name))));
        };
        if present != value {
            return Err(Error::new(Code::VersionConflict, format!("{name} is now {present}"))
                .with_field(FIELD)
                .with_hint("Read the settings again, then repeat the change if it still applies"));
        }
    }
    Ok(())
}
