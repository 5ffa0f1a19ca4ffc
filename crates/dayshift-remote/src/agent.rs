//! Telling a server which agent makes a call.

use dayshift_api::Invocation;
use dayshift_api::work::{Agent, AgentHeader};

use crate::address::encoded;

/// The headers that carry what `invocation` knows of its agent and its worktree.
pub(crate) fn headers(invocation: &Invocation) -> Vec<(&'static str, String)> {
    let mut texts = match &invocation.agent {
        Some(Agent { name, connection: Some(connection) }) => {
            vec![(AgentHeader::AGENT, name), (AgentHeader::CONNECTION, connection)]
        }
        Some(Agent { name, connection: None }) => vec![(AgentHeader::WORKTREE, name)],
        None => Vec::new(),
    };
    texts.extend(invocation.head.branch.iter().map(|branch| (AgentHeader::BRANCH, branch)));
    texts.extend(invocation.head.commit.iter().map(|commit| (AgentHeader::COMMIT, commit)));
    texts.into_iter().map(|(header, text)| (header.name, encoded(text))).collect()
}
