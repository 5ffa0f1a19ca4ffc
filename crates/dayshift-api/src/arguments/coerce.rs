//! Brings a value into its shape, in place.

use dayshift_time::text::quoted;
use serde_json::{Map, Value, json};

use super::{DEFAULT_LIMIT, Field, Shape};
use crate::{Code, Error, Result, suggest};

impl Shape {
    /// Coerces a call's arguments, which may be absent altogether.
    pub(crate) fn coerce_arguments(&self, arguments: &mut Value) -> Result<()> {
        if is_absent(arguments) {
            *arguments = Value::Object(Map::new());
        }
        self.coerce(arguments).map_err(|error| match error.field {
            Some(_) => error,
            None => error.with_field("arguments"),
        })
    }

    fn coerce(&self, value: &mut Value) -> Result<()> {
        match self {
            Self::Text { max_chars, .. } => coerce_text(value, *max_chars),
            Self::Choice(choices) => coerce_choice(value, choices),
            Self::Number { whole, min, max } => coerce_number(value, *whole, *min, *max),
            Self::Boolean => coerce_boolean(value),
            Self::List { item, max_items, split } => coerce_list(value, item, *max_items, *split),
            Self::Record { fields, shorthand } => {
                coerce_record(value, fields, shorthand.as_deref())
            }
            Self::FreeForm => parse_json_text(value, &['{', '[']),
        }
    }
}

impl Field {
    fn is_absent(&self, value: &Value) -> bool {
        match (&self.shape, value.as_str()) {
            (Shape::Text { keep_empty, .. }, Some("")) => !keep_empty,
            // Where text must be given, the word can only be meant as text.
            (Shape::Text { .. }, Some(_)) if self.required => false,
            _ => is_absent(value),
        }
    }
}

pub(super) fn is_absent(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => is_absent_text(text),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

pub(super) fn is_absent_text(text: &str) -> bool {
    matches!(text, "" | "null" | "[]" | "{}")
}

fn expected(what: &str, value: &Value) -> Error {
    let got = match value {
        Value::String(text) => quoted(text),
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        scalar => scalar.to_string(),
    };
    Error::new(Code::InvalidArgument, format!("Expected {what}, but got {got}"))
}

fn too_many(count: usize, things: &str, limit: usize) -> Error {
    Error::new(Code::LimitExceeded, format!("There are {count} {things}, and the limit is {limit}"))
}

/// Puts `name` in front of the path that an inner error names.
fn nested_in(name: &str, error: Error) -> Error {
    let path = match &error.field {
        Some(inner) if inner.starts_with('[') => format!("{name}{inner}"),
        Some(inner) => format!("{name}.{inner}"),
        None => name.to_owned(),
    };
    error.with_field(path)
}

pub(super) fn parse_json_text(value: &mut Value, openers: &[char]) -> Result<()> {
    if let Some(text) = value.as_str()
        && text.trim_start().starts_with(openers)
    {
        *value = serde_json::from_str(text).map_err(|error| {
            Error::new(
                Code::InvalidArgument,
                format!("{} is not valid JSON: {error}", quoted(text)),
            )
        })?;
    }
    Ok(())
}

fn coerce_text(value: &mut Value, max_chars: usize) -> Result<()> {
    // Long prose, such as steps or evidence, is often sent as a list of its lines.
    if max_chars > DEFAULT_LIMIT
        && let Some(text) = joined_lines(value)
    {
        *value = text.into();
    }
    match value {
        Value::String(text) if text.len() > max_chars && text.chars().count() > max_chars => {
            return Err(too_many(text.chars().count(), "characters", max_chars));
        }
        Value::String(_) => {}
        Value::Number(_) | Value::Bool(_) => *value = Value::String(value.to_string()),
        _ => return Err(expected("text", value)),
    }
    Ok(())
}

/// The lines of a list that holds only text, as one text.
fn joined_lines(value: &Value) -> Option<String> {
    let lines: Vec<&str> = value.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    Some(lines.join("\n"))
}

fn coerce_choice(value: &mut Value, choices: &[String]) -> Result<()> {
    let typed = value.as_str().unwrap_or_default().trim();
    let choice = find_choice(typed, choices).ok_or_else(|| expected_choice(value, choices))?;
    *value = Value::String(choice.clone());
    Ok(())
}

/// The one of `choices` that a person typed, or the refusal that an operation would give.
pub(crate) fn parse_choice<T: ToString + Copy>(text: &str, choices: &[T]) -> Result<T> {
    find_choice(text.trim(), choices).copied().ok_or_else(|| expected_choice(&text.into(), choices))
}

fn find_choice<'c, T: ToString>(text: &str, choices: &'c [T]) -> Option<&'c T> {
    choices.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(text))
}

fn expected_choice<T: ToString>(value: &Value, choices: &[T]) -> Error {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    expected(&format!("one of {}", names.join(", ")), value)
}

fn coerce_number(value: &mut Value, whole: bool, min: f64, max: f64) -> Result<()> {
    let number = super::number(value).ok_or_else(|| expected("a number", value))?;
    if number < min {
        return Err(expected(&format!("at least {min}"), value));
    }
    if number > max {
        return Err(expected(&format!("at most {max}"), value));
    }
    if whole && number.fract() != 0.0 {
        return Err(expected("a whole number", value));
    }
    *value = if whole { (number as i64).into() } else { number.into() };
    Ok(())
}

fn coerce_boolean(value: &mut Value) -> Result<()> {
    let text = match &*value {
        Value::Bool(_) => return Ok(()),
        Value::String(text) => text.trim().to_ascii_lowercase(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    *value = match text.as_str() {
        "true" | "yes" | "1" => true.into(),
        "false" | "no" | "0" => false.into(),
        _ => return Err(expected("true or false", value)),
    };
    Ok(())
}

fn coerce_list(value: &mut Value, item: &Shape, max_items: usize, split: bool) -> Result<()> {
    // One text may itself start with a bracket, as the step `[x] Test` does.
    let may_be_one_text = matches!(item, Shape::Text { .. }) && !split;
    let looks_like_json =
        value.as_str().is_some_and(|text| text.trim_end().ends_with(']') || text.contains("[\""));
    if looks_like_json || !may_be_one_text {
        parse_json_text(value, &['['])?;
    }
    let mut items = match value.take() {
        Value::Array(items) => items,
        Value::String(text) if split && !text.starts_with('{') => {
            text.split(',').map(|part| part.trim().into()).collect()
        }
        single => vec![single],
    };
    if items.len() > max_items {
        return Err(too_many(items.len(), "items", max_items));
    }
    items.retain(|value| !value.is_null() && value != "");
    for (index, value) in items.iter_mut().enumerate() {
        item.coerce(value).map_err(|error| nested_in(&format!("[{index}]"), error))?;
    }
    *value = Value::Array(items);
    Ok(())
}

fn coerce_record(value: &mut Value, fields: &[Field], shorthand: Option<&str>) -> Result<()> {
    parse_json_text(value, &['{'])?;
    if let Some(name) = shorthand
        && value.is_string()
    {
        *value = json!({name: value.take()});
    }
    let Value::Object(given) = value else { return Err(expected("an object", value)) };
    let field = |name: &str| fields.iter().find(|field| field.name == name);
    given.retain(|name, value| !field(name).is_some_and(|field| field.is_absent(value)));
    for (name, value) in given.iter_mut() {
        let field = field(name).ok_or_else(|| unknown_argument(name, fields))?;
        field.shape.coerce(value).map_err(|error| nested_in(name, error))?;
    }
    match fields.iter().find(|field| field.required && !given.contains_key(&field.name)) {
        Some(Field { name, .. }) => Err(Error::invalid(name, format!("{name} is required"))),
        None => Ok(()),
    }
}

fn unknown_argument(name: &str, fields: &[Field]) -> Error {
    let names = || fields.iter().map(|field| field.name.as_str());
    let hint = match suggest::nearest(name, names()) {
        Some(nearest) => format!("Did you mean {nearest}?"),
        None if fields.is_empty() => "This takes no arguments".to_owned(),
        None => format!("The arguments are {}", names().collect::<Vec<_>>().join(", ")),
    };
    let shown: String = name.chars().take(60).flat_map(char::escape_debug).collect();
    Error::invalid(shown, format!("There is no argument {}", quoted(name))).with_hint(hint)
}
