//! Files made from the list of operations. `INSTA_UPDATE=always` writes them afresh.

use std::fmt::Write;
use std::path::Path;

use dayshift::example;
use dayshift_api::{Code, Entry, OPERATIONS, Toolsets, schema};
use serde_json::Value;

#[test]
fn what_a_model_sees_of_each_tool_is_snapshotted() {
    for tool in dayshift_server::mcp::list_tools(Toolsets::ALL) {
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false, snapshot_path => "tools"}, {
            insta::assert_snapshot!(tool["name"].as_str().unwrap(), laid_out(&tool, 3, ""));
        });
    }
}

/// JSON with a line for each value down to `depth`, so that a schema's property is one line.
fn laid_out(value: &Value, depth: usize, indent: &str) -> String {
    let Some(object) = value.as_object().filter(|object| depth > 0 && !object.is_empty()) else {
        return value.to_string();
    };
    let inner = format!("{indent}  ");
    let members = object
        .iter()
        .map(|(key, value)| format!("{inner}{key:?}: {}", laid_out(value, depth - 1, &inner)));
    format!("{{\n{}\n{indent}}}", members.collect::<Vec<_>>().join(",\n"))
}

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/reference.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        std::fs::write(&path, reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == reference(),
        "docs/reference.md is stale: run ./dev generate"
    );
}

fn reference() -> String {
    let mut page = String::from(
        "# Reference\n\n<!-- Generated from the operations' declarations by `./dev generate`. -->\n\n\
         Every operation is a command and a route, `POST /api/v1/NAME`. Those with a toolset are also MCP tools.\n\
         On the command line an argument is a flag: `holiday_calendar` is `--holiday-calendar`.\n\
         Text and lists with no stated limit hold 1,000 characters or items.\n\n\
         | operation | toolset | what it does |\n| --- | --- | --- |\n",
    );
    for entry in OPERATIONS {
        let name = entry.spec.name;
        let toolset = entry.spec.toolset.map_or("", |toolset| toolset.name());
        let summary = schema::summary(entry.input_schema()["description"].as_str().unwrap());
        writeln!(page, "| [`{name}`](#{name}) | {toolset} | {} |", cell(&summary)).unwrap();
    }
    page += "\n## Error codes\n\n| code | HTTP | meaning |\n| --- | --- | --- |\n";
    for variant in schemars::schema_for!(Code).as_value()["oneOf"].as_array().unwrap() {
        let code: Code = serde_json::from_value(variant["const"].clone()).unwrap();
        writeln!(page, "| `{code}` | {} | {} |", code.http_status(), help(variant)).unwrap();
    }
    OPERATIONS.iter().fold(page, |page, entry| page + &section(entry))
}

fn section(entry: &Entry) -> String {
    let input = entry.input_schema();
    let output = entry.output_schema();
    let mut text =
        format!("\n## {}\n\n{}\n\n", entry.spec.name, input["description"].as_str().unwrap());
    for example in entry.spec.examples {
        writeln!(text, "    {}", example::line(entry, example)).unwrap();
    }
    let arguments = rows(&input, "");
    if !arguments.is_empty() {
        write!(text, "\n| argument | type | meaning |\n| --- | --- | --- |\n{arguments}").unwrap();
    }
    let same = |other: &&Entry| other.output_schema() == output;
    match OPERATIONS
        .iter()
        .find(same)
        .map(|first| first.spec.name)
        .filter(|first| *first != entry.spec.name)
    {
        Some(first) => text + &format!("\nThe result is like that of [`{first}`](#{first}).\n"),
        None => {
            text + "\n| result | type | meaning |\n| --- | --- | --- |\n" + &rows(&output, "result")
        }
    }
}

/// A row for each property. `path` is empty for arguments, whose limits are shown.
fn rows(object: &Value, path: &str) -> String {
    let mut text = String::new();
    for (name, property) in object["properties"].as_object().into_iter().flatten() {
        let required =
            object["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
        let mut facts = vec![kind(property)];
        if !path.starts_with("result") {
            facts.extend(required.then(|| "required".to_owned()));
            let most =
                ["maxLength", "maxItems", "maximum"].iter().find_map(|key| property.get(key));
            facts.extend(most.map(|most| format!("at most {most}")));
        } else if !required {
            facts.push("optional".to_owned());
        }
        let shown = format!("{}{name}", path.trim_start_matches("result"));
        writeln!(text, "| `{shown}` | {} | {} |", facts.join(", "), help(property)).unwrap();
        text += &rows(property, &format!("{path}{name}."));
        text += &rows(&property["items"], &format!("{path}{name}[]."));
    }
    text
}

fn kind(property: &Value) -> String {
    let names = |list: &[Value], quote: &str| {
        let name = |one: &Value| format!("{quote}{}{quote}", one.as_str().unwrap_or("null"));
        list.iter().map(name).collect::<Vec<_>>().join(" or ")
    };
    match (&property["enum"], &property["type"]) {
        (Value::Array(choices), _) => names(choices, "`"),
        (_, Value::Array(kinds)) => names(kinds, ""),
        (_, list) if list == "array" => format!("list of {}", kind(&property["items"])),
        (_, other) => other.as_str().unwrap_or("any").to_owned(),
    }
}

fn help(property: &Value) -> String {
    cell(property["description"].as_str().unwrap_or_default())
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

#[test]
fn every_example_in_the_reference_runs() {
    let sandbox = crate::support::Sandbox::new();
    for entry in OPERATIONS {
        for example in entry.spec.examples {
            let words = example::words(entry, example);
            let ran = sandbox.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
            // An example about work may name an item that this store does not hold.
            let fits = !entry.is_time()
                && ran.code == Some(1)
                && !ran.err.contains("There is no argument");
            assert!(ran.code == Some(0) || fits, "{words:?}: {ran:?}");
        }
    }
}
