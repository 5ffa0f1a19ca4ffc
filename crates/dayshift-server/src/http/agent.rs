//! The headers in which a caller says which agent it is. They grant nothing.

use axum::http::HeaderMap;
use dayshift_api::work::{Agent, AgentHeader, Head};
use dayshift_api::{Error, Result};
use percent_encoding::percent_decode;

/// What a request says of the agent behind it.
#[derive(Clone, Debug, Default)]
pub(super) struct Attribution {
    pub(super) agent: Option<Agent>,
    pub(super) head: Head,
}

impl Attribution {
    pub(super) fn read(headers: &HeaderMap) -> Result<Self> {
        let text = |header| text(headers, header);
        let agent = match (text(AgentHeader::AGENT)?, text(AgentHeader::CONNECTION)?) {
            (Some(name), None) => Some(Agent::named(&name)),
            (Some(name), connection) => Some(Agent { name, connection }),
            (None, _) => text(AgentHeader::WORKTREE)?.map(|name| Agent { name, connection: None }),
        };
        let head = Head { branch: text(AgentHeader::BRANCH)?, commit: text(AgentHeader::COMMIT)? };
        Ok(Self { agent, head })
    }
}

/// A header's text, unless it is absent or blank.
fn text(headers: &HeaderMap, header: AgentHeader) -> Result<Option<String>> {
    let Some(value) = headers.get(header.name) else { return Ok(None) };
    let AgentHeader { name, max_chars, .. } = header;
    let is_line =
        |text: &str| text.chars().count() <= max_chars && !text.contains(char::is_control);
    match percent_decode(value.as_bytes()).decode_utf8() {
        Ok(text) if text.trim().is_empty() => Ok(None),
        Ok(text) if is_line(&text) => Ok(Some(text.trim().to_owned())),
        _ => {
            let expected = format!("one line of at most {max_chars} characters, in UTF-8");
            Err(Error::invalid(name, format!("This header must be {expected}")))
        }
    }
}
