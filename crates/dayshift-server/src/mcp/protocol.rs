//! Which method gives which result, on either transport.

use std::sync::OnceLock;

use dayshift_api::{Cancellation, Toolset, Toolsets};
use serde_json::Value;
use serde_json::value::RawValue;

use super::results::{
    Cache, Capabilities, DiscoverResult, Empty, InitializeResult, ListToolsResult, ResultWriter,
    SERVER_INFO,
};
use super::rpc::{Fault, Message, Request, shortened};
use super::{Backend, Revision, Transport, instructions, queue, tools};

const MAX_BATCH: usize = 100;

const LISTS: [&str; 4] =
    ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

/// Answers requests. It keeps nothing about any client, so one serves them all.
#[derive(Debug)]
pub(crate) struct Protocol {
    toolsets: Toolsets,
    transport: Transport,
    tool_list: OnceLock<Box<RawValue>>,
}

impl Protocol {
    pub(crate) fn new(toolsets: Toolsets, transport: Transport) -> Self {
        Self { toolsets, transport, tool_list: OnceLock::new() }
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
        let id = request.id.take();
        match self.write_result(backend, &id, request, connection, cancellation, out) {
            Ok(()) => None,
            Err(fault) => {
                out.extend(fault.response(&id));
                Some(fault.code)
            }
        }
    }

    /// Appends nothing if it fails.
    fn write_result(
        &self,
        backend: Backend<'_>,
        id: &Value,
        request: Request,
        connection: Revision,
        cancellation: &Cancellation,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let revision = request.revision(connection)?;
        let is_stateless = revision.is_stateless() || request.method == "server/discover";
        let has_queue = self.has_queue();
        let writer = ResultWriter { id, is_stateless, out };
        match request.method.as_str() {
            list if LISTS.contains(&list) && request.has_cursor() => {
                let message = "Unknown params.cursor: every list is one page";
                return Err(Fault::new(Fault::INVALID_PARAMS, message));
            }
            "tools/call" => tools::call(self.toolsets, backend, request, cancellation, writer)?,
            "tools/list" => {
                writer.write(&ListToolsResult { tools: self.tool_list() }, Some(Cache::STATIC));
            }
            "resources/list" if has_queue => writer.write(&queue::resources(), Some(Cache::STATIC)),
            "resources/templates/list" if has_queue => {
                writer.write(&queue::resource_templates(), Some(Cache::STATIC));
            }
            "resources/read" if has_queue => {
                let contents = queue::read_resource(self.toolsets, backend, &request, revision)?;
                writer.write(&contents, Some(Cache::NEVER));
            }
            "prompts/list" if has_queue => writer.write(&queue::prompts(), Some(Cache::STATIC)),
            "prompts/get" if has_queue => {
                writer.write(&queue::get_prompt(&request, self.transport)?, None)
            }
            "initialize" if !is_stateless => {
                let result = InitializeResult {
                    protocol_version: Revision::negotiate(request.text("protocolVersion")?).name(),
                    capabilities: self.capabilities(),
                    instructions: self.instructions(),
                    server_info: SERVER_INFO,
                };
                writer.write(&result, None);
            }
            "server/discover" => {
                let result = DiscoverResult {
                    supported_versions: &Revision::NAMES,
                    capabilities: self.capabilities(),
                    instructions: self.instructions(),
                };
                writer.write(&result, Some(Cache::STATIC));
            }
            "ping" if !is_stateless => writer.write(&Empty {}, None),
            other => {
                let message = format!("Method not found: {:?}", shortened(other));
                return Err(Fault::new(Fault::METHOD_NOT_FOUND, message));
            }
        }
        Ok(())
    }

    /// Appends the response to a batch, which is nothing if the batch held no request. Returns a
    /// fault's code if the whole batch is refused.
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
            out.extend(Fault::new(Fault::INVALID_REQUEST, message).response(&Value::Null));
            return Some(Fault::INVALID_REQUEST);
        }
        // One member that waited would hold up the answers of all the others.
        let no_wait = Cancellation::default();
        no_wait.cancel();
        // The list is framed here, so that each response is written where it will stay.
        let mut separator = b'[';
        for message in batch.into_iter().map(Message::read) {
            match message {
                Message::Request(request) if !request.may_be_batched() => {
                    out.push(separator);
                    let message =
                        "A batch cannot hold initialize, or a request of another revision";
                    out.extend(Fault::new(Fault::INVALID_REQUEST, message).response(&request.id));
                }
                Message::Request(request) => {
                    out.push(separator);
                    self.respond(backend, request, connection, &no_wait, out);
                }
                Message::Invalid(response) => {
                    out.push(separator);
                    out.extend(response);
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

    fn has_queue(&self) -> bool {
        self.toolsets.contains(Toolset::Todos)
    }

    fn tool_list(&self) -> &RawValue {
        self.tool_list.get_or_init(|| tools::list_as_text(self.toolsets))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            tools: Empty {},
            resources: self.has_queue().then_some(Empty {}),
            prompts: self.has_queue().then_some(Empty {}),
        }
    }

    fn instructions(&self) -> String {
        instructions::server(self.toolsets, self.transport)
    }
}
