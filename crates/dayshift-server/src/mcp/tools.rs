//! Operations as MCP tools.

use dayshift_api::{
    Answer, Cancellation, Effect, Entry, Error, OPERATIONS, Toolsets, arguments, schema, suggest,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Backend;
use super::parts::{self, Budget};
use super::rpc::{Fault, Request, shortened};

/// Codex and the official SDKs give up on a call after 60 seconds.
const MAX_WAIT_SECONDS: f64 = 50.0;

fn offered(toolsets: Toolsets) -> impl Iterator<Item = &'static Entry> {
    OPERATIONS
        .iter()
        .filter(move |entry| entry.spec.toolset.is_some_and(|set| toolsets.contains(set)))
}

/// The tools of `toolsets`, exactly as `tools/list` gives them.
pub fn list(toolsets: Toolsets) -> Vec<Value> {
    offered(toolsets).map(describe).collect()
}

fn describe(entry: &Entry) -> Value {
    let mut input = entry.input_schema();
    parts::declare(entry, &mut input);
    let reads = entry.spec.effect == Effect::Reads;
    json!({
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
    })
}

/// Whether the request calls a tool that may wait for something to happen.
pub(super) fn may_wait(request: &Request) -> bool {
    called(request).is_some_and(|entry| entry.spec.waits)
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

/// Calls a tool and appends the members of its result.
pub(super) fn call(
    toolsets: Toolsets,
    backend: Backend<'_>,
    request: &mut Request,
    cancellation: &Cancellation,
    out: &mut Vec<u8>,
) -> Result<(), Fault> {
    let name = request.text("name")?;
    let entry = offered(toolsets).find(|entry| entry.spec.name == name);
    let entry = entry.ok_or_else(|| unknown(name, toolsets))?;
    let mut arguments = request.params.get_mut("arguments").map(Value::take).unwrap_or_default();
    // Text may hold an object, and some clients write an empty one as a list.
    if arguments.is_number() || arguments.is_boolean() || arguments.get(0).is_some() {
        return Err(Fault::new(Fault::INVALID_PARAMS, "params.arguments must be an object"));
    }
    if entry.spec.waits {
        shorten_wait(&mut arguments);
    }
    match backend.call(entry, arguments, Budget::of(request), cancellation) {
        Ok(answer) => write_answer(&answer, out),
        Err(refusal) => write_refusal(&refusal, out),
    }
    Ok(())
}

/// An agent whose client gives up on a call loses the cursor that it would have answered with.
fn shorten_wait(arguments: &mut Value) {
    let Some(seconds) =
        arguments::argument_object(arguments).and_then(|given| given.get_mut("timeout_seconds"))
    else {
        return;
    };
    if arguments::number(seconds).is_some_and(|asked| asked > MAX_WAIT_SECONDS) {
        *seconds = MAX_WAIT_SECONDS.into();
    }
}

fn unknown(name: &str, toolsets: Toolsets) -> Fault {
    let nearest = || suggest::nearest(name, offered(toolsets).map(|entry| entry.spec.name));
    let hint = match Entry::named(name).and_then(|entry| entry.spec.toolset) {
        Some(set) => format!(
            "It is in the toolset {:?}: add that to DAYSHIFT_TOOLSETS or --toolsets",
            set.name()
        ),
        None => nearest()
            .map_or("tools/list names the tools".into(), |near| format!("Did you mean {near}?")),
    };
    Fault::new(Fault::INVALID_PARAMS, format!("Unknown tool {:?}. {hint}", shortened(name)))
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
struct Text<'a> {
    text: &'a str,
}

#[derive(Default, Deserialize)]
struct Assumptions {
    warnings: Vec<String>,
}

fn write_content(blocks: &[Text<'_>], out: &mut Vec<u8>) {
    out.extend(b"\"content\":");
    super::append(out, blocks);
}

/// Some clients show a model only the text and others only the structure, so each stands alone.
fn write_answer(answer: &Answer, out: &mut Vec<u8>) {
    match &answer.text {
        None => write_content(&[Text { text: &answer.json }], out),
        Some(text) => {
            let Assumptions { warnings } = serde_json::from_str(&answer.json).unwrap_or_default();
            let warnings: Vec<_> =
                warnings.iter().map(|warning| format!("Warning: {warning}")).collect();
            let blocks: Vec<_> =
                [text].into_iter().chain(&warnings).map(|text| Text { text }).collect();
            write_content(&blocks, out);
        }
    }
    out.extend(b",\"structuredContent\":");
    out.extend(answer.json.as_bytes());
    out.extend(b",\"isError\":false");
}

/// A refusal is text alone, since clients hold any structured content to the tool's output schema.
fn write_refusal(refusal: &Error, out: &mut Vec<u8>) {
    write_content(&[Text { text: &json!(refusal).to_string() }], out);
    out.extend(b",\"isError\":true");
}
