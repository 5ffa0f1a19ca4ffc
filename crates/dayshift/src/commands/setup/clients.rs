//! The MCP clients that we know, and where each keeps its servers.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs};

use dayshift_api::{Code, Error, Result};

use crate::environment;

/// What decides where a client's files are.
pub(crate) struct Host {
    /// As in [`env::consts::OS`].
    pub os: &'static str,
    pub home: Option<PathBuf>,
    /// The project's folder.
    pub folder: PathBuf,
    pub variables: HashMap<OsString, OsString>,
}

impl Host {
    pub fn current() -> Self {
        Self {
            os: env::consts::OS,
            home: env::home_dir(),
            folder: env::current_dir().unwrap_or_default(),
            variables: env::vars_os().collect(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        let named = |key: &OsString| match self.os {
            "windows" => key.eq_ignore_ascii_case(name),
            _ => key == name,
        };
        let value = self.variables.iter().find(|(key, _)| named(key))?.1;
        Some(value.as_os_str()).filter(|value| !value.is_empty())
    }

    /// One of Dayshift's own settings.
    pub fn setting(&self, name: &str) -> Option<String> {
        environment::setting_value(name, &self.variable(name)?.to_string_lossy())
    }

    pub(super) fn in_home(&self, path: &str) -> Result<PathBuf> {
        let home = self.home.as_deref().ok_or_else(|| {
            Error::new(Code::NotFound, "Your home folder is unknown").with_hint("Set HOME")
        })?;
        Ok(join(home, path))
    }

    /// The folder that `variable` names, or else `default` in the home folder.
    pub(super) fn folder_from(&self, variable: &str, default: &str) -> Result<PathBuf> {
        match self.variable(variable) {
            Some(path) => Ok(path.into()),
            None => self.in_home(default),
        }
    }

    /// Where desktop programs keep their settings.
    fn desktop_settings(&self) -> Result<PathBuf> {
        match self.os {
            "macos" => self.in_home("Library/Application Support"),
            "windows" => self.folder_from("APPDATA", "AppData/Roaming"),
            _ => self.folder_from("XDG_CONFIG_HOME", ".config"),
        }
    }

    /// Installed as a Windows package, Claude Desktop reads a private copy of its folder.
    fn packaged_claude(&self) -> Option<PathBuf> {
        let packages = self.folder_from("LOCALAPPDATA", "AppData/Local").ok()?.join("Packages");
        fs::read_dir(packages)
            .ok()?
            .flatten()
            .filter(|package| package.file_name().as_encoded_bytes().starts_with(b"Claude_"))
            .map(|package| join(&package.path(), "LocalCache/Roaming"))
            .find(|roaming| roaming.join("Claude").is_dir())
    }
}

/// Joins with the system's own separator.
pub(super) fn join(folder: &Path, path: &str) -> PathBuf {
    path.split_terminator('/').fold(folder.to_owned(), |joined, part| joined.join(part))
}

/// How a settings file is written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    /// JSON, perhaps with comments. `typed` says whether an entry names its transport.
    Json {
        typed: bool,
    },
    /// JSON too, with the program and its arguments in one list.
    OpenCode,
    Toml,
}

/// What a client gives the servers that it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Environment {
    /// The shell's folder and variables.
    Shell,
    /// The same, less the variables that look like secrets.
    NoSecrets,
    /// The shell's folder, and the variables that the entry lists.
    Listed,
    /// The home folder, and perhaps none of the shell's variables. An entry can refer to those, and
    /// to the open folder.
    Editor,
    /// Neither a project's folder nor the shell's variables.
    Desktop,
}

/// A program that can start Dayshift as an MCP server.
#[derive(Debug)]
pub(crate) struct McpClient {
    /// Its name on our command line.
    pub name: &'static str,
    pub title: &'static str,
    pub format: Format,
    /// The top-level key that holds its servers.
    pub key: &'static str,
    pub environment: Environment,
    /// Whether, with nobody to ask, it hides the tools that write unless the entry has `trust`.
    pub hides_writing_tools: bool,
    /// How to make it see a new server.
    pub next_step: &'static str,
    user_file: fn(&Host) -> Result<PathBuf>,
    project_file: Option<&'static str>,
}

impl McpClient {
    /// The file of the user's servers, or of the project's.
    pub fn file(&self, host: &Host, project: bool) -> Result<PathBuf> {
        let file = match (project, self.project_file) {
            (false, _) => (self.user_file)(host)?,
            (true, Some(file)) => join(&host.folder, file),
            (true, None) => {
                let message = format!("{} has no settings for a single project", self.title);
                return Err(
                    Error::new(Code::InvalidArgument, message).with_hint("Leave out --project")
                );
            }
        };
        // OpenCode reads both, and the one with comments wins.
        let commented = file.with_extension("jsonc");
        let has_commented = matches!(self.format, Format::OpenCode) && commented.exists();
        Ok(if has_commented { commented } else { file })
    }
}

pub(crate) static CLIENTS: [McpClient; 7] = [
    McpClient {
        name: "claude-code",
        title: "Claude Code",
        format: Format::Json { typed: true },
        key: "mcpServers",
        environment: Environment::Shell,
        hides_writing_tools: false,
        next_step: "Restart Claude Code, and check with /mcp.",
        user_file: |host| Ok(host.folder_from("CLAUDE_CONFIG_DIR", "")?.join(".claude.json")),
        project_file: Some(".mcp.json"),
    },
    McpClient {
        name: "claude-desktop",
        title: "Claude Desktop",
        format: Format::Json { typed: false },
        key: "mcpServers",
        environment: Environment::Desktop,
        hides_writing_tools: false,
        next_step: "Quit Claude Desktop and open it again.",
        user_file: |host| {
            let folder = if host.os == "windows"
                && let Some(packaged) = host.packaged_claude()
            {
                packaged
            } else {
                host.desktop_settings()?
            };
            Ok(join(&folder, "Claude/claude_desktop_config.json"))
        },
        project_file: None,
    },
    McpClient {
        name: "cursor",
        title: "Cursor",
        format: Format::Json { typed: true },
        key: "mcpServers",
        environment: Environment::Editor,
        hides_writing_tools: false,
        next_step: "Restart Cursor, and check its list of MCP servers.",
        user_file: |host| host.in_home(".cursor/mcp.json"),
        project_file: Some(".cursor/mcp.json"),
    },
    McpClient {
        name: "vscode",
        title: "VS Code",
        format: Format::Json { typed: true },
        key: "servers",
        environment: Environment::Editor,
        hides_writing_tools: false,
        next_step: "In VS Code, run \"MCP: List Servers\" and start dayshift.",
        user_file: |host| Ok(join(&host.desktop_settings()?, "Code/User/mcp.json")),
        project_file: Some(".vscode/mcp.json"),
    },
    McpClient {
        name: "codex",
        title: "Codex",
        format: Format::Toml,
        key: "mcp_servers",
        environment: Environment::Listed,
        hides_writing_tools: false,
        next_step: "Restart Codex, and check with /mcp.",
        user_file: |host| Ok(host.folder_from("CODEX_HOME", ".codex")?.join("config.toml")),
        project_file: Some(".codex/config.toml"),
    },
    McpClient {
        name: "gemini",
        title: "Gemini CLI",
        format: Format::Json { typed: false },
        key: "mcpServers",
        environment: Environment::NoSecrets,
        hides_writing_tools: true,
        next_step: "Restart Gemini CLI, and check with /mcp.",
        user_file: |host| {
            Ok(join(&host.folder_from("GEMINI_CLI_HOME", "")?, ".gemini/settings.json"))
        },
        project_file: Some(".gemini/settings.json"),
    },
    McpClient {
        name: "opencode",
        title: "OpenCode",
        format: Format::OpenCode,
        key: "mcp",
        environment: Environment::Shell,
        hides_writing_tools: false,
        next_step: "Restart OpenCode, and check with `opencode mcp list`.",
        // On every system, and not in the desktop's folder for settings.
        user_file: |host| {
            Ok(join(&host.folder_from("XDG_CONFIG_HOME", ".config")?, "opencode/opencode.json"))
        },
        project_file: Some("opencode.json"),
    },
];
