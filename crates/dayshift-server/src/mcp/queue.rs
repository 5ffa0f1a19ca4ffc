//! What MCP offers of the work queue beside its tools: resources, a prompt and instructions.

use dayshift_api::work::{TodoGet, TodoList};
use dayshift_api::{Cancellation, Code, Entry, Error, Operation};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::rpc::{Fault, Request, shortened};
use super::{Backend, Revision, parts};

pub(super) const INSTRUCTIONS: &str = "The todo_* tools are a work queue that other agents share. To work it:\n\
    1. todo_claim gives you the most urgent ready TODO and a lease. If `todo` is null, stop.\n\
    2. Before `lease_expires`, renew: todo_claim with the `id` and `lease`. On LEASE_LOST, stop work on it.\n\
    3. todo_complete with the `id`, `lease` and a summary, or todo_release with a comment if you cannot finish.\n\
    File a bug that is not your task with triage_report, and other new work with todo_create, then carry on.";

const READY: &str = "dayshift://ready";
const TODO: &str = "dayshift://todo/";
const PROMPT: &str = "work_queue";

/// The prompt's arguments, each of which is passed on to `todo_claim`.
const CLAIM_ARGUMENTS: [(&str, &str); 3] = [
    ("agent", "The name under which to claim"),
    ("label", "Take only TODOs with this label"),
    ("workspace", "A workspace other than this repository's"),
];

pub(super) fn resources() -> Value {
    json!({"resources": [{
        "uri": READY, "name": "ready", "title": "Ready TODOs", "mimeType": "application/json",
        "description": "The TODOs that can be claimed now, most urgent first. Add ?workspace=NAME for another workspace",
    }]})
}

pub(super) fn resource_templates() -> Value {
    json!({"resourceTemplates": [{
        "uriTemplate": format!("{TODO}{{id}}"), "name": "todo", "title": "A TODO", "mimeType": "application/json",
        "description": "One TODO, whole. Add ?workspace=NAME for another workspace",
    }]})
}

pub(super) fn read_resource(
    backend: Backend<'_>,
    request: &Request,
    revision: Revision,
) -> Result<Value, Fault> {
    let uri = request.text("uri")?;
    let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
    let mut arguments = crate::query::arguments(query);
    let call = |name: &str, arguments: Map<String, Value>| {
        let entry = Entry::named(name).expect("it is an operation");
        backend.call(entry, arguments.into(), parts::Budget::of(request), &Cancellation::default())
    };
    let answer = match path.strip_prefix(TODO) {
        Some(id) => {
            arguments.insert("id".into(), percent_decode_str(id).decode_utf8_lossy().into());
            call(TodoGet::SPEC.name, arguments)
        }
        None if path == READY => {
            arguments.insert("ready".into(), true.into());
            call(TodoList::SPEC.name, arguments)
        }
        None => Err(Error::new(Code::NotFound, format!("The resources are {READY} and {TODO}ID"))),
    };
    let answer = answer.map_err(|refusal| {
        let code = match refusal.code.http_status() {
            404 if !revision.is_stateless() => Fault::RESOURCE_NOT_FOUND,
            400 | 404 => Fault::INVALID_PARAMS,
            _ => Fault::INTERNAL,
        };
        Fault::new(code, refusal.to_string()).with_data(json!({"uri": shortened(uri)}))
    })?;
    Ok(json!({"contents": [{"uri": uri, "mimeType": "application/json", "text": answer.json}]}))
}

pub(super) fn prompts() -> Value {
    let arguments = CLAIM_ARGUMENTS
        .map(|(name, help)| json!({"name": name, "description": help, "required": false}));
    json!({"prompts": [{
        "name": PROMPT, "title": "Work the queue", "arguments": arguments,
        "description": "Claim, do and complete TODOs until none is ready",
    }]})
}

pub(super) fn get_prompt(request: &Request) -> Result<Value, Fault> {
    let unknown = |what: &str, name: &str| {
        Fault::new(Fault::INVALID_PARAMS, format!("Unknown {what} {:?}", shortened(name)))
    };
    let name = request.text("name")?;
    if name != PROMPT {
        return Err(unknown("prompt", name));
    }
    let mut claim = Map::new();
    let arguments = &request.params["arguments"];
    let is_text = |value: &Value| value.is_string() || value.is_null();
    // Some clients write an empty object as a list.
    let is_none = arguments.is_null() || arguments.as_array().is_some_and(Vec::is_empty);
    if !arguments.as_object().map_or(is_none, |all| all.values().all(is_text)) {
        let message = "params.arguments must be an object whose values are text";
        return Err(Fault::new(Fault::INVALID_PARAMS, message));
    }
    for (name, value) in arguments.as_object().into_iter().flatten() {
        if !CLAIM_ARGUMENTS.iter().any(|(known, _)| known == name) {
            return Err(unknown("argument", name));
        }
        if value.as_str().is_some_and(|text| !text.is_empty()) {
            claim.insert(name.clone(), value.clone());
        }
    }
    let text = format!(
        "Work through the Dayshift queue, one TODO at a time, until none is ready. Claim each with \
         todo_claim and the arguments {}. Read its body, checklist and comments, do the work, and check \
         it before you complete it. At the end, say what you finished and what you gave back.\n\n{INSTRUCTIONS}",
        Value::from(claim)
    );
    Ok(json!({"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}))
}
