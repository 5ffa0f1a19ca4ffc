//! Argument types with rules of their own.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// An optional `timezone` argument. Unlike other arguments, empty text is not absent: it is UTC.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Timezone(pub String);

impl JsonSchema for Timezone {
    fn schema_name() -> Cow<'static, str> {
        "Timezone".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "maxLength": 100, "x-keep-empty": true})
    }
}

/// An argument with several forms, which a flat schema can only call an object.
///
/// It reaches the operation as it was sent, nulls included, except that JSON text is parsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FreeForm(pub Value);

impl FreeForm {
    /// The value that was stored as `text`: JSON if it is an object or a list, and otherwise text.
    pub fn from_text(text: &str) -> Self {
        if text.starts_with(['{', '['])
            && let Ok(json) = serde_json::from_str(text)
        {
            return Self(json);
        }
        Self(text.into())
    }
}

impl JsonSchema for FreeForm {
    fn schema_name() -> Cow<'static, str> {
        "FreeForm".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object"})
    }
}
