//! MCP's results, as they are written.

use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::rpc::{self, Verbatim};

/// What changes only with a restart may be cached for this long.
const STATIC_TTL_MS: u32 = 3_600_000;

pub(super) const SERVER_INFO: ServerInfo =
    ServerInfo { name: "dayshift", title: "Dayshift", version: env!("CARGO_PKG_VERSION") };

/// Writes the one result of a request.
pub(super) struct ResultWriter<'a> {
    pub(super) id: &'a Value,
    /// Whether each result must describe itself and the server, as there was no handshake.
    pub(super) is_stateless: bool,
    pub(super) out: &'a mut Vec<u8>,
}

impl ResultWriter<'_> {
    /// `cache` is for the methods whose results a client may keep.
    pub(super) fn write(self, result: &impl Serialize, cache: Option<Cache>) {
        if self.is_stateless {
            let meta = Meta { server_info: SERVER_INFO };
            let result = Stateless { result, cache, result_type: "complete", meta };
            rpc::write_result(self.out, self.id, &result);
        } else {
            rpc::write_result(self.out, self.id, result);
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stateless<T> {
    #[serde(flatten)]
    result: T,
    #[serde(flatten)]
    cache: Option<Cache>,
    result_type: &'static str,
    #[serde(rename = "_meta")]
    meta: Meta,
}

#[derive(Serialize)]
struct Meta {
    #[serde(rename = "io.modelcontextprotocol/serverInfo")]
    server_info: ServerInfo,
}

/// How long a client may keep a result.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cache {
    ttl_ms: u32,
    cache_scope: &'static str,
}

impl Cache {
    pub(super) const STATIC: Self = Self { ttl_ms: STATIC_TTL_MS, cache_scope: "private" };
    pub(super) const NEVER: Self = Self { ttl_ms: 0, ..Self::STATIC };
}

#[derive(Serialize)]
pub(super) struct ServerInfo {
    name: &'static str,
    title: &'static str,
    version: &'static str,
}

#[derive(Serialize)]
pub(super) struct Empty {}

#[derive(Serialize)]
pub(super) struct Capabilities {
    pub(super) tools: Empty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) resources: Option<Empty>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompts: Option<Empty>,
}

/// Of `initialize`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct InitializeResult {
    pub(super) protocol_version: &'static str,
    pub(super) capabilities: Capabilities,
    pub(super) instructions: String,
    pub(super) server_info: ServerInfo,
}

/// Of `server/discover`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DiscoverResult {
    pub(super) supported_versions: &'static [&'static str],
    pub(super) capabilities: Capabilities,
    pub(super) instructions: String,
}

/// Of `tools/list`.
#[derive(Serialize)]
pub(super) struct ListToolsResult<'a> {
    pub(super) tools: &'a RawValue,
}

/// Of `tools/call`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CallToolResult<'a> {
    pub(super) content: &'a [TextContent<'a>],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) structured_content: Option<Verbatim<'a>>,
    pub(super) is_error: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "text")]
pub(super) struct TextContent<'a> {
    pub(super) text: &'a str,
}
