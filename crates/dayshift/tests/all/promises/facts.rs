//! Facts about an interface, and when a later one keeps an earlier one's promise.
//!
//! A fact is a line: `WHAT`, `WHAT >= NUMBER`, `WHAT <= NUMBER` or `WHAT within WORDS`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

const RELATIONS: [&str; 3] = [" >= ", " <= ", " within"];

/// What a fact is about, with its relation, and then its value.
fn split(fact: &str) -> (&str, &str) {
    let end = RELATIONS.iter().find_map(|it| fact.find(it).map(|at| at + it.len()));
    fact.split_at(end.unwrap_or(fact.len()))
}

/// The promised facts that `current` lacks or has narrowed.
pub fn broken<'p>(promised: &'p BTreeSet<String>, current: &BTreeSet<String>) -> Vec<&'p str> {
    let current: BTreeMap<_, _> = current.iter().map(|fact| split(fact)).collect();
    let is_kept = |fact: &str| {
        let (about, then) = split(fact);
        let number = |text: &str| text.parse::<f64>().unwrap();
        let Some(now) = current.get(about) else { return false };
        if about.ends_with(" >= ") {
            number(now) >= number(then)
        } else if about.ends_with(" <= ") {
            number(now) <= number(then)
        } else {
            now.split(' ').all(|word| then.split(' ').any(|allowed| allowed == word))
        }
    };
    promised.iter().map(String::as_str).filter(|fact| !is_kept(fact)).collect()
}

fn words(value: &Value) -> Vec<&str> {
    let many = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    many.iter().filter_map(Value::as_str).collect()
}

fn within(about: String, mut words: Vec<&str>) -> String {
    words.sort_unstable();
    words.iter().fold(about + " within", |fact, word| fact + " " + word)
}

fn parts<'s>(path: &str, schema: &'s Value) -> Vec<(String, &'s Value)> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let properties = properties.map(|(name, part)| (format!("{path}.{name}"), part));
    properties.chain(schema.get("items").map(|items| (format!("{path}[]"), items))).collect()
}

/// What a caller may send.
pub fn of_argument(path: &str, schema: &Value, facts: &mut BTreeSet<String>) {
    let kind = schema["type"].as_str().unwrap_or("anything");
    let bound = |key: &str, usual: &str| schema.get(key).map_or(usual.to_owned(), Value::to_string);
    let about = format!("argument {path}");
    if let Some(choices) = schema.get("enum") {
        facts.extend(words(choices).iter().map(|choice| format!("{about} takes {choice}")));
    } else if kind == "string" {
        facts.insert(format!("{about} takes text of length >= {}", bound("maxLength", "1000")));
    } else if kind == "array" {
        facts.insert(format!("{about} takes a list of length >= {}", bound("maxItems", "1000")));
    } else if kind == "integer" || kind == "number" {
        facts.insert(format!("{about} takes {kind}s from <= {}", bound("minimum", "-inf")));
        facts.insert(format!("{about} takes {kind}s up to >= {}", bound("maximum", "inf")));
    } else if kind == "object" {
        facts.insert(within(format!("{about} needs fields"), words(&schema["required"])));
    } else {
        facts.insert(format!("{about} takes {kind}"));
    }
    for (path, part) in parts(path, schema) {
        of_argument(&path, part, facts);
    }
}

/// What a caller may rely on. `absent` is among a field's types if it may be left out.
pub fn of_result(path: &str, schema: &Value, facts: &mut BTreeSet<String>) {
    for (inner, part) in parts(path, schema) {
        let name = inner.strip_prefix(path).and_then(|name| name.strip_prefix('.'));
        let is_optional = name.is_some_and(|name| !words(&schema["required"]).contains(&name));
        let kinds = words(&part["type"]).into_iter().chain(is_optional.then_some("absent"));
        facts.insert(within(format!("result {inner} is"), kinds.collect()));
        of_result(&inner, part, facts);
    }
}

#[test]
fn narrowing_breaks_a_promise_and_widening_does_not() {
    use serde_json::json;
    let object = |field: Value, required: &[&str]| json!({"type": "object", "properties": {"a": field}, "required": required});
    let text = |most: u32| object(json!({"type": "string", "maxLength": most}), &[]);
    let number = |least: u32| object(json!({"type": "integer", "minimum": least}), &[]);
    let choice = |of: &[&str]| object(json!({"type": "string", "enum": of}), &[]);
    let plain = |kind: Value, required| object(json!({"type": kind}), required);
    type Describe = fn(&str, &Value, &mut BTreeSet<String>);
    let cases: [(Describe, Value, Value); 8] = [
        (of_argument, text(20), text(10)),
        (of_argument, number(0), number(1)),
        (of_argument, choice(&["x", "y"]), choice(&["x"])),
        (of_argument, plain(json!("string"), &[]), plain(json!("string"), &["a"])),
        (of_argument, text(10), json!({"type": "object"})),
        (of_result, plain(json!("string"), &["a"]), plain(json!("string"), &[])),
        (of_result, plain(json!("string"), &["a"]), plain(json!(["string", "null"]), &["a"])),
        (of_result, plain(json!("string"), &[]), json!({"type": "object"})),
    ];
    for (describe, better, worse) in cases {
        let facts_of = |schema| {
            let mut facts = BTreeSet::new();
            describe("call", schema, &mut facts);
            facts
        };
        let better = facts_of(&better);
        let worse = facts_of(&worse);
        assert_eq!(broken(&better, &worse).len(), 1, "{worse:?}");
        assert_eq!(broken(&worse, &better).len(), 0, "{worse:?}");
    }
}
