//! Takes arguments as models really send them, and names whatever cannot be taken.
//!
//! Numbers, booleans and lists arrive as text, and unused arguments as null, `""` or `"null"`.
//! An operation's schema says what each should have been, so this is done once for all of them.

mod check;
mod coerce;
mod exact;
#[cfg(test)]
mod tests;
mod types;

use serde_json::{Map, Value, json};

pub(crate) use self::coerce::parse_choice;
pub use self::types::{FreeForm, Timezone};
use crate::text::strings_in;

/// The most characters in a text, and items in a list, whose schema states no limit.
const DEFAULT_LIMIT: usize = 1000;

/// Whole numbers past this lose digits in JavaScript and in `f64`.
const MAX_EXACT: f64 = 9_007_199_254_740_991.0;

/// `arguments` as an object, however they were sent, unless they are malformed.
pub fn argument_object(arguments: &mut Value) -> Option<&mut Map<String, Value>> {
    if coerce::is_absent(arguments) {
        *arguments = json!({});
    }
    coerce::parse_json_text(arguments, &['{']).ok()?;
    arguments.as_object_mut()
}

/// Whether an argument was left out, in any of the ways in which models do that.
pub fn is_left_out(argument: &Value) -> bool {
    coerce::is_absent(argument) || argument.as_str().is_some_and(|text| text.trim().is_empty())
}

/// A number, which a model may have sent as text.
pub fn number(argument: &Value) -> Option<f64> {
    match argument {
        Value::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        other => other.as_f64(),
    }
}

/// What a schema asks of a value, in a form that is quick to check.
#[derive(Debug)]
pub(crate) enum Shape {
    Text { max_chars: usize, keep_empty: bool },
    Choice(Vec<String>),
    Number { whole: bool, min: f64, max: f64 },
    Boolean,
    List { item: Box<Shape>, max_items: usize, split: bool },
    Record { fields: Vec<Field>, shorthand: Option<String> },
    FreeForm,
}

#[derive(Debug)]
pub(crate) struct Field {
    name: String,
    required: bool,
    shape: Shape,
}

impl Shape {
    pub(crate) fn of(schema: &Value) -> Self {
        let limit = |key: &str| schema[key].as_u64().map_or(DEFAULT_LIMIT, |limit| limit as usize);
        match (schema["type"].as_str(), schema["properties"].as_object()) {
            (Some("string"), _) if schema["enum"].is_array() => {
                Self::Choice(strings_in(&schema["enum"]).map(str::to_owned).collect())
            }
            (Some("string"), _) => Self::Text {
                max_chars: limit("maxLength"),
                keep_empty: schema["x-keep-empty"] == true,
            },
            (Some(kind @ ("integer" | "number")), _) => {
                let whole = kind == "integer";
                let widest = if whole { MAX_EXACT } else { f64::MAX };
                let max = schema["maximum"].as_f64().or(schema["x-most"].as_f64());
                let min = schema["minimum"].as_f64().unwrap_or(-widest);
                Self::Number { whole, min, max: max.unwrap_or(widest) }
            }
            (Some("boolean"), _) => Self::Boolean,
            (Some("array"), _) => {
                let item = Box::new(Self::of(&schema["items"]));
                let split = schema["x-split"] == true
                    || matches!(*item, Self::Number { .. } | Self::Choice(_));
                Self::List { item, max_items: limit("maxItems"), split }
            }
            (_, Some(properties)) => Self::Record {
                fields: properties
                    .iter()
                    .map(|(name, property)| Field {
                        name: name.clone(),
                        required: strings_in(&schema["required"]).any(|required| required == name),
                        shape: Self::of(property),
                    })
                    .collect(),
                shorthand: schema["x-shorthand"].as_str().map(str::to_owned),
            },
            _ => Self::FreeForm,
        }
    }
}
