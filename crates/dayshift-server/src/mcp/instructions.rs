//! What the server tells a model about using it.

use dayshift_api::{Toolset, Toolsets};

/// How a client reaches the server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transport {
    /// A process of the agent's own, which knows its worktree and its claims.
    Stdio,
    /// Requests that nothing ties together.
    Http,
}

const TIME: &str = "Never guess today's date, a weekday or date arithmetic: ask these tools. \
    Times may be ISO 8601, Unix times or phrases such as \"next Friday 3pm\", and zones may be IANA \
    names, cities or offsets.";

const WARNINGS: &str = "An answer's `warnings` name what was assumed.";

/// The server's instructions, about the tools in `toolsets` alone.
pub(super) fn server(toolsets: Toolsets, transport: Transport) -> String {
    let mut text = WARNINGS.to_owned();
    if toolsets.contains(Toolset::Clock) {
        text = format!("{TIME} {text}");
    }
    if toolsets.contains(Toolset::Todos) {
        text = format!("{text}\n\n{}", queue(transport));
    }
    text
}

/// How to work the queue.
pub(super) fn queue(transport: Transport) -> String {
    let (name, renewal) = match transport {
        Transport::Stdio => ("", "any todo_update of it, or "),
        Transport::Http => (" and your own name as `agent`", ""),
    };
    format!(
        "The todo_* tools are a work queue that other agents share. Split a big job with one \
         todo_plan: subtasks, depends_on, and the paths that each will touch. To work the queue:\n\
         1. todo_claim with wait_seconds 50{name}. If `todo` is null, stop if `finished` is true, \
         and otherwise claim again.\n\
         2. Read its body and the `briefing`: the goal, what came before, earlier attempts, answers.\n\
         3. Do the work. Before `lease_expires`, renew with {renewal}todo_claim with `id` and \
         `lease`. On LEASE_LOST, stop work on it.\n\
         4. End each claim in one way, then claim again:\n\
         - todo_complete, with a summary of what later TODOs need to know. Add review if a person \
         should check it.\n\
         - todo_ask, if only a person can decide. Do not guess, and do not wait for the answer.\n\
         - todo_release, with a comment on what you tried and what is left.\n\
         If you have lost your TODO's id or lease, todo_claim with resume{name} gives them back. File a \
         bug that is not your task with triage_report, and other new work with todo_create, then \
         carry on."
    )
}
