//! Which agent makes a call, and where it works.

use serde::{Deserialize, Serialize};

/// What the caller's own program knows of the agent behind a call. It grants nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// The name that it chose, or else its worktree's.
    pub name: String,
    /// Tells it from another agent of that name.
    ///
    /// With none, the call is a command that a person may have typed. Then `name` is the default
    /// of a claim and marks a holder's writes, and all else is done in the caller's own name.
    pub connection: Option<String>,
}

impl Agent {
    /// The most characters of a name.
    pub const MAX_NAME: usize = 100;

    /// The name of an agent that gives none and has no worktree.
    pub const UNNAMED: &str = "agent";

    /// An agent that says who it is, and keeps no connection: its name stands for one.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), connection: Some(format!("name:{name}")) }
    }
}

/// What the caller's worktree has checked out. An attempt keeps it, unless the call gives its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// The branch, unless HEAD is detached.
    pub branch: Option<String>,
    /// The commit, if there is one yet.
    pub commit: Option<String>,
}

/// An HTTP header that carries part of an [`Agent`] or a [`Head`], as percent-encoded UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct AgentHeader {
    /// Its name.
    pub name: &'static str,
    /// The most characters of its text, once that is decoded.
    pub max_chars: usize,
    /// What it means.
    pub help: &'static str,
}

impl AgentHeader {
    /// The name of an agent that is known to make the call.
    pub const AGENT: Self = Self {
        name: "Dayshift-Agent",
        max_chars: Agent::MAX_NAME,
        help: "The agent that makes the call. Its claims and all that it writes carry this name.",
    };
    /// Its connection.
    pub const CONNECTION: Self = Self {
        name: "Dayshift-Connection",
        max_chars: 200,
        help: "A random text that tells the agent from others of its name.",
    };
    /// The name of a command's worktree.
    pub const WORKTREE: Self = Self {
        name: "Dayshift-Worktree",
        max_chars: Agent::MAX_NAME,
        help: "The default name of a claim, for a caller that may be a person.",
    };
    /// The branch of [`Head`].
    pub const BRANCH: Self = Self {
        name: "Dayshift-Branch",
        max_chars: 300,
        help: "The branch that the caller has checked out, for the record of an attempt.",
    };
    /// The commit of [`Head`].
    pub const COMMIT: Self = Self {
        name: "Dayshift-Commit",
        max_chars: 100,
        help: "The commit that the caller has checked out, for the record of an attempt.",
    };
    /// All of them.
    pub const ALL: [Self; 5] =
        [Self::AGENT, Self::CONNECTION, Self::WORKTREE, Self::BRANCH, Self::COMMIT];
}
