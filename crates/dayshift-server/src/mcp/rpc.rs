//! JSON-RPC as MCP uses it.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::{Map, Value, json};

use super::Revision;
use crate::json::Unreadable;

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

#[derive(Serialize)]
struct ResultResponse<'a, T> {
    jsonrpc: &'static str,
    id: &'a Value,
    result: &'a T,
}

#[derive(Serialize)]
struct ErrorResponse<'a> {
    jsonrpc: &'static str,
    id: &'a Value,
    error: &'a Fault,
}

/// Appends the whole response that gives `result`.
pub(super) fn write_result(out: &mut Vec<u8>, id: &Value, result: &impl Serialize) {
    let response = ResultResponse { jsonrpc: "2.0", id, result };
    let mut serializer = serde_json::Serializer::with_formatter(out, WithVerbatim);
    response.serialize(&mut serializer).expect("a result can always be written to memory");
}

/// An answer's JSON, which [`write_result`] embeds as it stands. A `RawValue` would parse it again.
pub(super) struct Verbatim<'a>(pub(super) &'a str);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0.as_bytes())
    }
}

/// Compact JSON. No message holds bytes but those of a [`Verbatim`].
struct WithVerbatim;

impl Formatter for WithVerbatim {
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }
}

/// A failure of the protocol. A tool's refusal is not one: it is a result with `isError`.
#[derive(Debug, Serialize)]
pub(crate) struct Fault {
    pub(crate) code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<Value>>,
}

impl Fault {
    pub(crate) const PARSE: i32 = -32700;
    pub(crate) const INVALID_REQUEST: i32 = -32600;
    pub(crate) const METHOD_NOT_FOUND: i32 = -32601;
    pub(crate) const INVALID_PARAMS: i32 = -32602;
    pub(crate) const INTERNAL: i32 = -32603;
    /// Only in the revisions with a handshake.
    pub(crate) const RESOURCE_NOT_FOUND: i32 = -32002;
    pub(crate) const HEADER_MISMATCH: i32 = -32020;
    const UNSUPPORTED_VERSION: i32 = -32022;

    pub(crate) fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    pub(crate) fn with_data(self, data: Value) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    pub(crate) fn unsupported_version(requested: &str) -> Self {
        Self::new(Self::UNSUPPORTED_VERSION, "Unsupported protocol version")
            .with_data(json!({"supported": Revision::NAMES, "requested": shortened(requested)}))
    }

    /// The whole response that reports this fault.
    pub(crate) fn response(&self, id: &Value) -> Vec<u8> {
        let response = ErrorResponse { jsonrpc: "2.0", id, error: self };
        serde_json::to_vec(&response).expect("a fault can always be written to memory")
    }
}

impl Unreadable {
    /// The whole response to a message that could not be read.
    pub(crate) fn response(self) -> Vec<u8> {
        let code = if self.over_limit { Fault::INVALID_REQUEST } else { Fault::PARSE };
        Fault::new(code, self.cause).response(&self.id)
    }
}

/// As much of a client's text as an error should repeat.
pub(crate) fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}

#[derive(Debug)]
pub(crate) struct Request {
    pub(crate) id: Value,
    pub(crate) method: String,
    pub(crate) params: Value,
}

#[derive(Debug)]
pub(crate) enum Message {
    Request(Request),
    /// The client no longer wants the answer to the request with this id.
    Cancelled(Value),
    /// Another notification, or a response, neither of which is ever answered.
    Ignored,
    /// A malformed request, and the whole response to it.
    Invalid(Vec<u8>),
}

impl Message {
    pub(crate) fn read(message: Value) -> Self {
        let invalid =
            |id: &Value, why| Self::Invalid(Fault::new(Fault::INVALID_REQUEST, why).response(id));
        let Value::Object(mut fields) = message else {
            return invalid(&Value::Null, "A message must be a JSON object");
        };
        let mut take = |key| fields.get_mut(key).map(Value::take);
        let id = take("id");
        let method = take("method");
        let mut params = take("params").unwrap_or_default();
        let usable_id =
            id.as_ref().filter(|id| id.is_string() || id.is_number()).unwrap_or(&Value::Null);
        let method = match method {
            Some(Value::String(method)) => method,
            None if fields.contains_key("result") || fields.contains_key("error") => {
                return Self::Ignored;
            }
            _ => return invalid(usable_id, "method must be text"),
        };
        if fields.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return invalid(usable_id, "jsonrpc must be \"2.0\"");
        }
        if params.is_null() {
            params = Value::Object(Map::new());
        }
        match id {
            None if method == "notifications/cancelled" => {
                Self::Cancelled(params["requestId"].clone())
            }
            None => Self::Ignored,
            Some(_) if usable_id.is_null() => invalid(&Value::Null, "id must be text or a number"),
            Some(id) if !params.is_object() => invalid(&id, "params must be an object"),
            Some(id) => Self::Request(Request { id, method, params }),
        }
    }
}

impl Request {
    /// The revision that the request names for itself, as stateless ones do.
    pub(crate) fn declared_version(&self) -> Option<&Value> {
        self.params.get("_meta")?.get(VERSION_KEY)
    }

    /// The request's revision: the one that it names, or else that of its connection.
    pub(crate) fn revision(&self, connection: Revision) -> Result<Revision, Fault> {
        let lacks = |key| Fault::new(Fault::INVALID_PARAMS, format!("params._meta needs {key}"));
        let revision = match self.declared_version() {
            Some(Value::String(name)) => {
                Revision::named(name).ok_or_else(|| Fault::unsupported_version(name))?
            }
            None if !connection.is_stateless() && self.method != "server/discover" => connection,
            _ => return Err(lacks(VERSION_KEY)),
        };
        if revision.is_stateless() && !self.params["_meta"][CAPABILITIES_KEY].is_object() {
            return Err(lacks(CAPABILITIES_KEY));
        }
        Ok(revision)
    }

    /// A request of a later revision would get past the check of its headers.
    pub(super) fn may_be_batched(&self) -> bool {
        self.method != "initialize"
            && self.declared_version().is_none_or(|name| name == Revision::WITH_BATCHES.name())
    }

    /// Whether it asks for a list's later page. Some clients send empty text for the first.
    pub(super) fn has_cursor(&self) -> bool {
        !self.params["cursor"].is_null() && self.params["cursor"] != ""
    }

    /// A parameter that must be text.
    pub(crate) fn text(&self, name: &str) -> Result<&str, Fault> {
        self.params[name]
            .as_str()
            .ok_or_else(|| Fault::new(Fault::INVALID_PARAMS, format!("params.{name} must be text")))
    }
}
