//! The Model Context Protocol, in every revision from 2024-11-05 to 2026-07-28.

mod backend;
mod named;
mod parts;
mod queue;
mod revision;
pub(crate) mod rpc;
pub mod stdio;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::OnceLock;

use dayshift_api::{Cancellation, Toolset, Toolsets};
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) use backend::Backend;
pub use named::NamedWorkspaceOnly;
pub(crate) use revision::Revision;
use rpc::{Fault, Message, Request, shortened};
pub use tools::list as list_tools;

const MAX_BATCH: usize = 100;

const LISTS: [&str; 4] =
    ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

/// What changes only with a restart may be cached for this long.
const STATIC_TTL_MS: u32 = 3_600_000;

const SERVER_INFO: &str = concat!(
    r#"{"name":"dayshift","title":"Dayshift","version":""#,
    env!("CARGO_PKG_VERSION"),
    r#""}"#
);

const INSTRUCTIONS: &str = "Never guess today's date, a weekday or date arithmetic: ask these tools. \
    Times may be ISO 8601, Unix times or phrases such as \"next Friday 3pm\", and zones may be IANA \
    names, cities or offsets. An answer's `warnings` name what was assumed.";

/// Answers requests. It keeps nothing about any client, so one serves them all.
#[derive(Debug)]
pub(crate) struct Protocol {
    toolsets: Toolsets,
    tool_list: OnceLock<String>,
}

impl Protocol {
    pub(crate) fn new(toolsets: Toolsets) -> Self {
        Self { toolsets, tool_list: OnceLock::new() }
    }

    /// Appends the whole response to `request`, and returns its fault's code if it is one.
    pub(crate) fn respond(
        &self,
        backend: Backend<'_>,
        mut request: Request,
        connection: Revision,
        cancellation: &Cancellation,
        out: &mut Vec<u8>,
    ) -> Option<i32> {
        let start = out.len();
        out.extend(b"{\"jsonrpc\":\"2.0\",\"id\":");
        append(out, &request.id);
        out.extend(b",\"result\":{");
        let outcome = request
            .revision(connection)
            .and_then(|revision| self.result(backend, &mut request, revision, cancellation, out));
        out.extend(b"}}");
        let fault = outcome.err()?;
        out.truncate(start);
        out.extend(fault.response(&request.id).as_bytes());
        Some(fault.code)
    }

    /// Appends the members of a request's result.
    fn result(
        &self,
        backend: Backend<'_>,
        request: &mut Request,
        revision: Revision,
        cancellation: &Cancellation,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let stateless = revision.is_stateless() || request.method == "server/discover";
        let queue = self.toolsets.contains(Toolset::Todos);
        let mut give = |result: Value, cache_for_ms| {
            append_members(out, &result);
            cache_for_ms
        };
        let cache_for_ms = match request.method.as_str() {
            list if LISTS.contains(&list) && request.has_cursor() => {
                let message = "Unknown params.cursor: every list is one page";
                return Err(Fault::new(Fault::INVALID_PARAMS, message));
            }
            "tools/call" => {
                tools::call(self.toolsets, backend, request, cancellation, out)?;
                None
            }
            "tools/list" => {
                let list = self
                    .tool_list
                    .get_or_init(|| Value::from(tools::list(self.toolsets)).to_string());
                out.extend(b"\"tools\":");
                out.extend(list.as_bytes());
                Some(STATIC_TTL_MS)
            }
            "resources/list" if queue => give(queue::resources(), Some(STATIC_TTL_MS)),
            "resources/templates/list" if queue => {
                give(queue::resource_templates(), Some(STATIC_TTL_MS))
            }
            "resources/read" if queue => {
                give(queue::read_resource(backend, request, revision)?, Some(0))
            }
            "prompts/list" if queue => give(queue::prompts(), Some(STATIC_TTL_MS)),
            "prompts/get" if queue => give(queue::get_prompt(request)?, None),
            "initialize" if !stateless => {
                let agreed = Revision::negotiate(request.text("protocolVersion")?);
                self.introduce(out, "protocolVersion", json!(agreed.name()));
                out.extend(b",\"serverInfo\":");
                out.extend(SERVER_INFO.as_bytes());
                None
            }
            "server/discover" => {
                self.introduce(out, "supportedVersions", json!(Revision::NAMES));
                Some(STATIC_TTL_MS)
            }
            "ping" if !stateless => None,
            other => {
                let message = format!("Method not found: {:?}", shortened(other));
                return Err(Fault::new(Fault::METHOD_NOT_FOUND, message));
            }
        };
        if stateless {
            if let Some(ttl) = cache_for_ms {
                out.extend(format!(",\"ttlMs\":{ttl},\"cacheScope\":\"private\"").as_bytes());
            }
            out.extend(
                b",\"resultType\":\"complete\",\"_meta\":{\"io.modelcontextprotocol/serverInfo\":",
            );
            out.extend(SERVER_INFO.as_bytes());
            out.push(b'}');
        }
        Ok(())
    }

    fn introduce(&self, out: &mut Vec<u8>, version_key: &str, version: Value) {
        let mut introduction = json!({version_key: version, "capabilities": {"tools": {}}, "instructions": INSTRUCTIONS});
        if self.toolsets.contains(Toolset::Todos) {
            introduction["capabilities"] = json!({"tools": {}, "resources": {}, "prompts": {}});
            introduction["instructions"] =
                format!("{INSTRUCTIONS}\n\n{}", queue::INSTRUCTIONS).into();
        }
        append_members(out, &introduction);
    }

    /// Appends the response to a batch, which is nothing if the batch held no request.
    pub(crate) fn respond_to_batch(
        &self,
        backend: Backend<'_>,
        batch: Vec<Value>,
        connection: Revision,
        out: &mut Vec<u8>,
    ) -> Option<i32> {
        if connection != Revision::WITH_BATCHES || !(1..=MAX_BATCH).contains(&batch.len()) {
            let message =
                format!("A batch needs revision 2025-03-26, and 1 to {MAX_BATCH} messages");
            out.extend(
                Fault::new(Fault::INVALID_REQUEST, message).response(&Value::Null).as_bytes(),
            );
            return Some(Fault::INVALID_REQUEST);
        }
        // One member that waited would hold up the answers of all the others.
        let at_once = Cancellation::default();
        at_once.cancel();
        let mut separator = b'[';
        for message in batch.into_iter().map(Message::read) {
            match message {
                Message::Request(request) if !request.may_be_batched() => {
                    out.push(separator);
                    let message =
                        "A batch cannot hold initialize, or a request of another revision";
                    let fault = Fault::new(Fault::INVALID_REQUEST, message);
                    out.extend(fault.response(&request.id).as_bytes());
                }
                Message::Request(request) => {
                    out.push(separator);
                    self.respond(backend, request, connection, &at_once, out);
                }
                Message::Invalid(response) => {
                    out.push(separator);
                    out.extend(response.as_bytes());
                }
                Message::Cancelled(_) | Message::Ignored => continue,
            }
            separator = b',';
        }
        if separator == b',' {
            out.push(b']');
        }
        None
    }
}

fn append(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value)
        .expect("text and JSON values can always be written to memory");
}

/// Appends an object without its braces.
fn append_members(out: &mut Vec<u8>, object: &Value) {
    let text = object.to_string();
    out.extend(&text.as_bytes()[1..text.len() - 1]);
}
