//! JSON Schemas that every client accepts.
//!
//! Some model APIs refuse `$ref`, `anyOf`, `type: [X, "null"]`, `$schema` or numeric formats, and
//! one bad schema can hide every tool. So all is inlined, and an input has one type per property.
//!
//! Extension keys steer how arguments are shown and read. Set them with `#[schemars(extend(...))]`:
//!
//! | key | meaning |
//! | --- | --- |
//! | `x-keep-empty: true` | Empty text is a value, not an absent argument. |
//! | `x-obvious: true` | The name tells a model enough, so the tool list leaves the help out. |
//! | `x-unlisted: true` | Programs give it and models do not, so the tool list leaves the argument out. |
//! | `x-listed: [names]` | Another tool explains this object, so the tool list has only these properties, with no help. |
//! | `x-split: true` | A list of text may be sent as one text with commas. |
//! | `x-shorthand: "name"` | An object may be sent as the bare value of that property. |

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

/// The schema of an operation's input, with all its help and limits.
pub fn input<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_deserialize());
    walk(&mut schema, &mut |node| {
        // What the Rust type holds. As `maximum`, it would only lengthen the tool list.
        if node.get("format").is_some_and(|format| format == "uint32") {
            node.insert("x-most".into(), u32::MAX.into());
        }
        flatten(node);
        disallow_null(node);
        if node.get("default").is_some_and(|value| is_blank(value) || value == false) {
            node.shift_remove("default");
        }
    });
    if let Value::Object(root) = &mut schema {
        root.entry("properties").or_insert_with(|| json!({}));
    }
    schema
}

/// The schema of an operation's result, with all its help.
pub fn output<T: JsonSchema>() -> Value {
    let mut schema = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    walk(&mut schema, &mut |node| {
        flatten(node);
        node.shift_remove("default");
        // A property that may be left out is left out rather than null.
        let required = node.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let properties = node.get_mut("properties").and_then(Value::as_object_mut);
        for (name, property) in properties.into_iter().flatten() {
            if !required.iter().any(|entry| entry == name)
                && let Some(property) = property.as_object_mut()
            {
                flatten(property);
                disallow_null(property);
            }
        }
    });
    schema
}

/// An input schema cut down to what a model needs: first paragraphs, and no limits on size.
pub fn for_tool_input(mut schema: Value) -> Value {
    remove(&mut schema, "description");
    walk(&mut schema, &mut |node| {
        let obvious = node.contains_key("x-obvious");
        let listed = node.get("x-listed").and_then(Value::as_array).cloned();
        if let Some(Value::Object(properties)) = node.get_mut("properties") {
            properties.retain(|_, property| property.get("x-unlisted").is_none());
            if let Some(listed) = listed {
                properties.retain(|name, _| listed.iter().any(|one| one == name));
                properties.values_mut().for_each(|property| remove(property, "description"));
            }
        }
        node.retain(|key, value| match key.as_str() {
            "description" => !obvious,
            "maxLength" | "maxItems" => false,
            "minimum" => value != 0,
            key => !key.starts_with("x-"),
        });
        if let Some(Value::String(help)) = node.get_mut("description") {
            *help = summary(help).trim_end_matches('.').to_owned();
        }
    });
    schema
}

/// A result's schema cut down to its structure.
pub fn for_tool_output(mut schema: Value) -> Value {
    // Gemini CLI holds a refusal's JSON to this too, and would hide it for lack of these fields.
    remove(&mut schema, "required");
    walk(&mut schema, &mut |node| {
        // The only way to allow null that every client takes is to name no type.
        node.retain(|key, value| match key.as_str() {
            "type" => !value.is_array(),
            "description" | "minimum" | "maximum" | "maxLength" | "maxItems" => false,
            key => !key.starts_with("x-"),
        });
    });
    schema
}

/// The first paragraph of some help, on one line.
pub fn summary(help: &str) -> String {
    help.split("\n\n").next().unwrap_or(help).replace('\n', " ")
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let settings = settings.with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    remove(&mut schema, "title");
    schema
}

fn remove(schema: &mut Value, key: &str) {
    if let Value::Object(node) = schema {
        node.shift_remove(key);
    }
}

/// Visits a schema and then those inside it.
fn walk(schema: &mut Value, visit: &mut dyn FnMut(&mut Object)) {
    let Value::Object(node) = schema else { return };
    visit(node);
    for (key, value) in node {
        match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut() {
                    walk(property, visit);
                }
            }
            ("items" | "additionalProperties", inner) => walk(inner, visit),
            _ => {}
        }
    }
}

/// Rewrites the unions that schemars makes for options and documented enums as plain keywords.
fn flatten(node: &mut Object) {
    node.shift_remove("format");
    if let Some([Value::Object(some), none]) =
        node.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && none["type"] == "null"
    {
        let mut some = some.clone();
        flatten(&mut some);
        node.shift_remove("anyOf");
        for (key, mut value) in some {
            match (key.as_str(), &mut value) {
                ("type", kind) => *kind = json!([kind, "null"]),
                ("enum", Value::Array(choices)) => choices.push(Value::Null),
                _ => {}
            }
            node.entry(key).or_insert(value);
        }
    }
    let Some(Value::Array(variants)) = node.get("oneOf") else { return };
    let names: Option<Vec<Value>> = variants.iter().map(|one| one.get("const").cloned()).collect();
    if let Some(names) = names {
        node.shift_remove("oneOf");
        node.insert("type".into(), "string".into());
        node.insert("enum".into(), names.into());
    }
}

/// Rewrites `type: [X, "null"]` as `type: X`, and takes null out of the choices.
fn disallow_null(node: &mut Object) {
    let Some(Value::Array(kinds)) = node.get("type") else { return };
    let Some(kind) = kinds.iter().find(|kind| *kind != "null").cloned() else { return };
    node.insert("type".into(), kind);
    if let Some(Value::Array(choices)) = node.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{FreeForm, Timezone};

    /// A sample.
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Sample {
        /// How many,
        /// at most.
        ///
        /// More help.
        #[schemars(range(max = 9))]
        format: u32,
        size: Option<Size>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        other: Option<Size>,
        #[serde(default)]
        zones: Vec<Timezone>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hours: Option<FreeForm>,
    }

    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Size {
        /// Small.
        S,
        /// Large.
        L,
    }

    #[test]
    fn a_tool_input_is_flat_and_brief() {
        let size = json!({"type": "string", "enum": ["S", "L"]});
        assert_eq!(
            for_tool_input(input::<Sample>()),
            json!({"type": "object", "required": ["format"], "properties": {
                "format": {"type": "integer", "maximum": 9, "description": "How many, at most"},
                "size": size,
                "other": size,
                "zones": {"type": "array", "items": {"type": "string"}},
                "hours": {"type": "object"},
            }})
        );
    }

    #[test]
    fn a_tool_output_allows_null_only_where_null_is_sent() {
        assert_eq!(output::<Sample>()["properties"]["size"]["type"], json!(["string", "null"]));
        assert_eq!(
            for_tool_output(output::<Sample>()),
            json!({"type": "object", "properties": {
                "format": {"type": "integer"},
                "size": {"enum": ["S", "L", null]},
                "other": {"type": "string", "enum": ["S", "L"]},
                "zones": {"type": "array", "items": {"type": "string"}},
                "hours": {"type": "object"},
            }})
        );
    }
}
