//! What MCP offers of the work queue beside its tools: resources and a prompt.

use dayshift_api::work::{TodoGet, TodoList};
use dayshift_api::{Cancellation, Code, Entry, Error, Operation, Toolsets};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::rpc::{Fault, Request, shortened};
use super::{Backend, Revision, Transport, instructions, parts, wording};

const READY: &str = "dayshift://ready";
const TODO: &str = "dayshift://todo/";
const PROMPT: &str = "work_queue";

/// The prompt's arguments, each of which is passed on to `todo_claim`.
const CLAIM_ARGUMENTS: [(&str, &str); 3] = [
    ("agent", "The name under which to claim, if not the worktree's"),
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
    toolsets: Toolsets,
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
        let refusal = wording::refusal(toolsets, refusal);
        let code = match refusal.code.http_status() {
            404 if !revision.is_stateless() => Fault::RESOURCE_NOT_FOUND,
            400 | 404 => Fault::INVALID_PARAMS,
            _ => Fault::INTERNAL,
        };
        Fault::new(code, refusal.to_string()).with_data(json!({"uri": shortened(uri)}))
    })?;
    let answer = wording::answer(toolsets, answer);
    Ok(json!({"contents": [{"uri": uri, "mimeType": "application/json", "text": answer.json}]}))
}

pub(super) fn prompts() -> Value {
    let arguments = CLAIM_ARGUMENTS
        .map(|(name, help)| json!({"name": name, "description": help, "required": false}));
    json!({"prompts": [{
        "name": PROMPT, "title": "Work the queue", "arguments": arguments,
        "description": "Claim, do and complete TODOs until the queue is finished",
    }]})
}

pub(super) fn get_prompt(request: &Request, transport: Transport) -> Result<Value, Fault> {
    let unknown = |what: &str, name: &str| {
        Fault::new(Fault::INVALID_PARAMS, format!("Unknown {what} {:?}", shortened(name)))
    };
    let name = request.text("name")?;
    if name != PROMPT {
        return Err(unknown("prompt", name));
    }
    let mut claim = Map::from_iter([("wait_seconds".to_owned(), 50.into())]);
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
        "Work through the Dayshift queue, one TODO at a time, until it is finished. Claim each with \
         todo_claim and the arguments {}. Check your work before you complete it. Nobody may be \
         watching, so put questions in todo_ask and not to me. At the end, say what you finished, \
         what you asked and what you gave back.\n\n{}",
        Value::from(claim),
        instructions::queue(transport)
    );
    Ok(json!({"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}))
}
