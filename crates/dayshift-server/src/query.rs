//! Arguments in a URL.

use serde_json::{Map, Value};

/// A query string as an operation's arguments, all of them text.
pub(crate) fn arguments(query: &str) -> Map<String, Value> {
    form_urlencoded::parse(query.as_bytes())
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}
