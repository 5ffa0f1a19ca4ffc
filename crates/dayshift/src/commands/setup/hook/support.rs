//! The clients that have hooks: where each keeps them, and which of its events run ours.

use std::path::PathBuf;

use dayshift_api::Result;

use crate::commands::setup::clients::{Host, McpClient, join};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// Each event has groups, and each group a matcher and its hooks.
    Grouped,
    /// Each event has hooks, and the file has a version.
    Flat,
    /// A JavaScript module of our own.
    Plugin,
}

#[derive(Debug)]
pub(crate) struct Support {
    client: &'static str,
    pub(super) layout: Layout,
    /// Each with the tools that it is for, or `""` for all.
    pub(super) events: &'static [(&'static str, &'static str)],
    /// A second, in the unit of its timeouts.
    pub(super) second: u32,
    /// Whether it runs a command line in PowerShell on Windows, and not in Git's bash.
    pub(super) uses_powershell: bool,
    /// Whether it skips a hook until the person has reviewed it.
    pub needs_trust: bool,
    user_file: fn(&Host) -> Result<PathBuf>,
    project_file: &'static str,
}

impl Support {
    pub fn of(client: &McpClient) -> Option<&'static Self> {
        SUPPORT.iter().find(|support| support.client == client.name)
    }

    /// The file of the user's hooks, or of the project's.
    pub fn file(&self, host: &Host, project: bool) -> Result<PathBuf> {
        if project { Ok(join(&host.folder, self.project_file)) } else { (self.user_file)(host) }
    }
}

static SUPPORT: [Support; 5] = [
    Support {
        client: "claude-code",
        layout: Layout::Grouped,
        events: &[
            ("SessionStart", ""),
            ("UserPromptSubmit", ""),
            ("PreToolUse", "Edit|Write|MultiEdit|NotebookEdit"),
            ("PostToolUse", ""),
            ("PostToolUseFailure", ""),
            ("Stop", ""),
            ("SessionEnd", ""),
        ],
        second: 1,
        uses_powershell: false,
        needs_trust: false,
        user_file: |host| {
            Ok(host.folder_from("CLAUDE_CONFIG_DIR", ".claude")?.join("settings.json"))
        },
        project_file: ".claude/settings.json",
    },
    Support {
        client: "codex",
        layout: Layout::Grouped,
        events: &[
            ("SessionStart", ""),
            ("UserPromptSubmit", ""),
            ("PreToolUse", "apply_patch"),
            ("PostToolUse", ""),
            ("Stop", ""),
            ("SessionEnd", ""),
        ],
        second: 1,
        uses_powershell: true,
        needs_trust: true,
        user_file: |host| Ok(host.folder_from("CODEX_HOME", ".codex")?.join("hooks.json")),
        project_file: ".codex/hooks.json",
    },
    Support {
        client: "gemini",
        layout: Layout::Grouped,
        events: &[
            ("SessionStart", ""),
            ("BeforeAgent", ""),
            ("BeforeTool", "^(write_file|replace)$"),
            ("AfterTool", ""),
            ("AfterAgent", ""),
            ("SessionEnd", ""),
        ],
        second: 1000,
        uses_powershell: true,
        needs_trust: false,
        user_file: |host| {
            Ok(join(&host.folder_from("GEMINI_CLI_HOME", "")?, ".gemini/settings.json"))
        },
        project_file: ".gemini/settings.json",
    },
    Support {
        client: "cursor",
        layout: Layout::Flat,
        events: &[
            ("sessionStart", ""),
            ("postToolUse", ""),
            ("preCompact", ""),
            ("stop", ""),
            ("sessionEnd", ""),
        ],
        second: 1,
        uses_powershell: true,
        needs_trust: false,
        user_file: |host| host.in_home(".cursor/hooks.json"),
        project_file: ".cursor/hooks.json",
    },
    Support {
        client: "opencode",
        layout: Layout::Plugin,
        events: &[],
        second: 1000,
        uses_powershell: false,
        needs_trust: false,
        user_file: |host| {
            let folder = host.folder_from("XDG_CONFIG_HOME", ".config")?;
            Ok(join(&folder, "opencode/plugins/dayshift.js"))
        },
        project_file: ".opencode/plugins/dayshift.js",
    },
];
