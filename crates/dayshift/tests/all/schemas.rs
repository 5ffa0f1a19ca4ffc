//! Sweeps over every operation's schema.

use dayshift_api::{OPERATIONS, Toolsets};
use dayshift_server::mcp::list_tools;
use serde_json::{Value, json};

use crate::architecture::crates;

fn check_flat(schema: &Value, is_input: bool, place: &str) {
    let node = schema.as_object().unwrap_or_else(|| panic!("{place} is {schema}"));
    for key in
        ["$schema", "$ref", "$defs", "anyOf", "oneOf", "allOf", "const", "format", "prefixItems"]
    {
        assert!(!node.contains_key(key), "{place} has {key}");
    }
    assert!(
        schema["type"].is_string() || (!is_input && !node.contains_key("type")),
        "{place}: {schema}"
    );
    assert!(schema["type"] != "array" || node.contains_key("items"), "{place} has no items");
    let properties = schema["properties"].as_object().into_iter().flatten();
    for (name, inner) in properties.chain(node.iter().filter(|(key, _)| *key == "items")) {
        check_flat(inner, is_input, &format!("{place}.{name}"));
    }
}

#[test]
fn every_schema_is_one_that_every_client_accepts() {
    let tools = list_tools(Toolsets::ALL);
    assert!(tools.len() <= 40);
    for tool in tools {
        let name = tool["name"].as_str().unwrap();
        assert_eq!(
            (&tool["inputSchema"]["type"], &tool["outputSchema"]["type"]),
            (&json!("object"), &json!("object"))
        );
        check_flat(&tool["inputSchema"], true, name);
        check_flat(&tool["outputSchema"], false, name);
    }
}

#[test]
fn every_operation_has_its_own_name_help_and_examples() {
    for entry in OPERATIONS {
        let name = entry.spec.name;
        let input = entry.input_schema();
        assert!(
            name.len() <= 30 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'),
            "{name}"
        );
        assert_eq!(OPERATIONS.iter().filter(|other| other.spec.name == name).count(), 1, "{name}");
        assert!(input["description"].is_string() && !entry.spec.examples.is_empty(), "{name}");
        let takes = |argument: &str| input["properties"].get(argument).is_some();
        assert_eq!(takes("workspace"), !entry.is_time(), "{name}: work takes a workspace");
        let examples: Vec<Value> =
            entry.spec.examples.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
        let used = examples
            .iter()
            .flat_map(|example| example.as_object().unwrap().keys().map(String::as_str));
        for argument in
            used.chain(entry.spec.positional.iter().copied()).chain(entry.spec.other_workspace)
        {
            assert!(takes(argument), "{name} has no {argument}");
        }
    }
}

#[test]
fn the_default_tools_fit_their_budget() {
    let read_by_models = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    let sizes: Vec<_> = list_tools(Toolsets::default())
        .iter()
        .map(|tool| (tool["name"].to_string(), read_by_models(tool).to_string().len() + 1))
        .collect();
    let total: usize = sizes.iter().map(|(_, size)| size).sum();
    assert!(total <= 18_000, "{total} bytes: {sizes:?}");
}

#[test]
fn the_proxy_gives_each_waiting_operation_its_time() {
    let nginx = std::fs::read_to_string(crates().join("../deploy/team/nginx.conf")).unwrap();
    let location = nginx.lines().find(|line| line.contains("location ~ ^/(mcp|")).unwrap();
    let paths: Vec<&str> = location.split(['(', '|', ')']).collect();
    for entry in OPERATIONS.iter().filter(|entry| entry.spec.wait.is_some()) {
        let path = format!("api/v1/{}", entry.spec.name);
        assert!(
            paths.contains(&path.as_str()),
            "add {path} to this line of nginx.conf: {location}"
        );
    }
}
