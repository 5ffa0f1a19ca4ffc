//! Operations as MCP tools.

use dayshift_api::{
    Answer, Cancellation, Effect, Entry, Error, OPERATIONS, Toolsets, Wait, arguments, schema,
    suggest,
};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::parts::{self, Budget};
use super::results::{CallToolResult, ResultWriter, TextContent};
use super::rpc::{Fault, Request, Verbatim, shortened};
use super::{Backend, wording};

/// Codex and the official SDKs give up on a call after 60 seconds.
const MAX_WAIT_SECONDS: f64 = 50.0;

fn offered(toolsets: Toolsets) -> impl Iterator<Item = &'static Entry> {
    OPERATIONS.iter().filter(move |entry| entry.is_among(toolsets))
}

/// The tools of `toolsets`, exactly as `tools/list` gives them.
pub fn list(toolsets: Toolsets) -> Vec<Value> {
    offered(toolsets).map(|entry| describe(toolsets, entry)).collect()
}

/// The same as JSON text. Each is written before the next is made, which takes far less memory.
pub(super) fn list_as_text(toolsets: Toolsets) -> Box<RawValue> {
    let write = |entry| to_raw_value(&describe(toolsets, entry));
    let tools: serde_json::Result<Vec<_>> = offered(toolsets).map(write).collect();
    tools.and_then(|tools| to_raw_value(&tools)).expect("JSON values can always be written")
}

fn describe(toolsets: Toolsets, entry: &Entry) -> Value {
    let mut input = entry.input_schema();
    parts::declare(entry, &mut input);
    let reads = entry.spec.effect == Effect::Reads;
    let mut tool = json!({
        "name": entry.spec.name,
        "description": schema::summary(input["description"].as_str().unwrap_or_default()),
        "inputSchema": schema::for_tool_input(input),
        "outputSchema": schema::for_tool_output(entry.output_schema()),
        "annotations": {
            "readOnlyHint": reads,
            "destructiveHint": entry.spec.effect == Effect::Overwrites,
            "idempotentHint": reads,
            "openWorldHint": false,
        },
    });
    wording::descriptions(toolsets, &mut tool);
    tool
}

/// Whether the request asks a tool to wait for something to happen.
pub(crate) fn may_wait(request: &Request) -> bool {
    let Some(wait) = called(request).and_then(|entry| entry.spec.wait) else { return false };
    match &request.params["arguments"] {
        Value::String(text) => wait.is_asked_for(&serde_json::from_str(text).unwrap_or_default()),
        arguments => wait.is_asked_for(arguments),
    }
}

/// Whether answering takes the store.
pub(super) fn is_work(request: &Request) -> bool {
    request.method == "resources/read" || called(request).is_some_and(|entry| !entry.is_time())
}

fn called(request: &Request) -> Option<&'static Entry> {
    request.params["name"]
        .as_str()
        .filter(|_| request.method == "tools/call")
        .and_then(Entry::named)
}

/// Calls a tool and writes its result.
pub(super) fn call(
    toolsets: Toolsets,
    backend: Backend<'_>,
    mut request: Request,
    cancellation: &Cancellation,
    writer: ResultWriter<'_>,
) -> Result<(), Fault> {
    let name = request.text("name")?;
    let entry = offered(toolsets).find(|entry| entry.spec.name == name);
    let entry = entry.ok_or_else(|| unknown(name, toolsets))?;
    let mut arguments = request.params.get_mut("arguments").map(Value::take).unwrap_or_default();
    // Text may hold an object, and some clients write an empty one as a list.
    if arguments.is_number() || arguments.is_boolean() || arguments.get(0).is_some() {
        return Err(Fault::new(Fault::INVALID_PARAMS, "params.arguments must be an object"));
    }
    if let Some(wait) = entry.spec.wait {
        shorten_wait(wait, &mut arguments);
    }
    match backend.call(entry, arguments, Budget::of(&request), cancellation) {
        Ok(answer) => write_answer(&wording::answer(toolsets, answer), writer),
        Err(refusal) => write_refusal(&wording::refusal(toolsets, refusal), writer),
    }
    Ok(())
}

/// An agent whose client gives up on a call loses what it would have answered with.
fn shorten_wait(wait: Wait, arguments: &mut Value) {
    if let Some(given) = arguments::argument_object(arguments)
        && let Some(seconds) = given.get_mut(wait.timeout)
        && arguments::number(seconds).is_some_and(|asked| asked > MAX_WAIT_SECONDS)
    {
        *seconds = MAX_WAIT_SECONDS.into();
    }
}

fn unknown(name: &str, toolsets: Toolsets) -> Fault {
    let offered_names = offered(toolsets).map(|entry| entry.spec.name);
    let hint = if let Some(toolset) = Entry::named(name).and_then(|entry| entry.spec.toolset) {
        let toolset = toolset.name();
        format!("It is in the toolset {toolset:?}: add that to DAYSHIFT_TOOLSETS or --toolsets")
    } else if Entry::named(name).is_some() {
        "It is for people, and no toolset offers it".to_owned()
    } else if let Some(nearest) = suggest::nearest(name, offered_names) {
        format!("Did you mean {nearest}?")
    } else {
        "tools/list names the tools".to_owned()
    };
    Fault::new(Fault::INVALID_PARAMS, format!("Unknown tool {:?}. {hint}", shortened(name)))
}

#[derive(Default, Deserialize)]
struct Warnings {
    warnings: Vec<String>,
}

/// Some clients show a model only the text and others only the structure, so each stands alone.
fn write_answer(answer: &Answer, writer: ResultWriter<'_>) {
    let json = answer.json.as_str();
    let write = |content: &[TextContent<'_>]| {
        let result =
            CallToolResult { content, structured_content: Some(Verbatim(json)), is_error: false };
        writer.write(&result, None);
    };
    let Some(text) = &answer.text else {
        return write(&[TextContent { text: json }]);
    };
    let Warnings { mut warnings } = serde_json::from_str(json).unwrap_or_default();
    let mut content = vec![TextContent { text }];
    for warning in &mut warnings {
        warning.insert_str(0, "Warning: ");
        content.push(TextContent { text: warning });
    }
    write(&content);
}

/// A refusal is text alone, since clients hold any structured content to the tool's output schema.
fn write_refusal(refusal: &Error, writer: ResultWriter<'_>) {
    let content = &[TextContent { text: &json!(refusal).to_string() }];
    writer.write(&CallToolResult { content, structured_content: None, is_error: true }, None);
}
