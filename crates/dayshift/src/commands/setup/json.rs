//! Settings in JSON, with or without comments.

use dayshift_api::surrogates;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

/// A noncharacter that stands in for the backslash of an escape that the parser would refuse.
const MASK: &str = "\u{fdd0}";

/// JavaScript writes a string that was cut inside an emoji with half of a surrogate pair, and
/// Claude Code keeps such strings beside its servers.
fn mask_surrogates(text: &str) -> String {
    surrogates::replace_unpaired(text, |escape| escape.replace('\\', MASK))
}

/// Takes comments and trailing commas, as editors do, and nothing looser.
fn parse(text: &str) -> Result<CstRootNode, String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let parsed = match CstRootNode::parse(text, &options) {
        Err(_) if !text.contains(MASK) => CstRootNode::parse(&mask_surrogates(text), &options),
        parsed => parsed,
    };
    parsed.map_err(|error| format!("it is not valid JSON ({error})"))
}

fn top(root: &CstRootNode) -> Result<CstObject, String> {
    root.object_value_or_create().ok_or_else(|| "it does not hold a JSON object".into())
}

/// Of several properties with one name, clients read the last.
pub(super) fn property(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|found| found.decoded_name().as_deref() == Some(name))
}

pub(super) fn child(object: &CstObject, name: &str) -> CstObject {
    let found = property(object, name);
    found
        .unwrap_or_else(|| object.append(name, CstInputValue::Object(Vec::new())))
        .object_value_or_set()
}

/// The value of the top-level `key`.
pub(super) fn read(text: &str, key: &str) -> Result<Option<Value>, String> {
    inspect(text, |top| property(top, key).and_then(|found| found.to_serde_value()))
}

/// Changes the entry `name` under `key` from `old` to `new`.
pub(super) fn write(
    text: &str,
    key: &str,
    name: &str,
    old: &Value,
    new: &Value,
) -> Result<String, String> {
    edit(text, |top| {
        update(&child(&child(top, key), name), old, new);
        Ok(())
    })
}

/// What `look` finds in the top-level object.
pub(super) fn inspect<T>(text: &str, look: impl FnOnce(&CstObject) -> T) -> Result<T, String> {
    let root = parse(text)?;
    Ok(look(&top(&root)?))
}

/// `text`, once `change` has been made to its top-level object.
pub(super) fn edit(
    text: &str,
    change: impl FnOnce(&CstObject) -> Result<(), String>,
) -> Result<String, String> {
    let root = parse(text)?;
    change(&top(&root)?)?;
    Ok(if text.contains(MASK) { root.to_string() } else { root.to_string().replace(MASK, "\\") })
}

/// Touches only the properties that differ, so that the rest keep their comments.
pub(super) fn update(object: &CstObject, old: &Value, new: &Value) {
    for name in old.as_object().into_iter().flat_map(|old| old.keys()) {
        if new.get(name).is_none()
            && let Some(found) = property(object, name)
        {
            found.remove();
        }
    }
    for (name, value) in new.as_object().into_iter().flatten() {
        if old[name] == *value {
            continue;
        }
        if value.is_object() {
            update(&child(object, name), &old[name], value);
            continue;
        }
        match property(object, name) {
            Some(found) => found.set_value(input(value)),
            None => {
                object.append(name, input(value));
            }
        }
    }
}

/// A list that is on one line stays so.
pub(super) fn append(list: &CstArray, item: &Value) {
    if list.elements().is_empty() || list.children().iter().any(CstNode::is_newline) {
        list.append(input(item));
    } else if let Some(placeholder) = list.append("".into()).as_string_lit() {
        placeholder.set_raw_value(item.to_string());
    }
}

pub(super) fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Bool(is_on) => (*is_on).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(name, it)| (name.clone(), input(it))).collect(),
        ),
        other => other.as_str().unwrap_or_default().into(),
    }
}
