//! Adding `dayshift hook` to a client's hooks, and taking it out.

pub(super) mod actions;
pub(crate) mod command;
mod settings;
pub(crate) mod support;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use super::clients::{Host, McpClient};
use super::{file, toml};
use command::HookCommand;
use support::{Layout, Support};

pub(crate) const TRUST: &str = "Codex skips a hook until you trust it: run /hooks in Codex";

/// OpenCode has no hooks, but its plugins see the same events.
const PLUGIN: &str = include_str!("opencode.js");
/// The start of the plugin's line that holds the command, by which we also know the file.
const PLUGIN_COMMAND: &str = "const DAYSHIFT_HOOK = ";

/// The file that holds one client's hooks. Errors are reasons, which follow the file's name.
pub(crate) struct HookFile {
    support: &'static Support,
    path: PathBuf,
    text: String,
}

/// What a file holds of ours.
#[derive(Debug, Default)]
pub(crate) struct Installed {
    pub commands: Vec<HookCommand>,
    /// The events that should run the hook, and do not.
    pub missing: Vec<&'static str>,
    /// Whether the file turns all hooks off.
    pub is_disabled: bool,
}

impl HookFile {
    /// A file that does not exist has no hooks.
    pub fn read(support: &'static Support, path: &Path) -> Result<Self, String> {
        let text = file::read(path).map_err(|error| error.to_string())?;
        Ok(Self { support, path: path.to_owned(), text })
    }

    pub fn installed(&self) -> Result<Installed, String> {
        if self.support.layout != Layout::Plugin {
            return settings::installed(self.support, file::split_mark(&self.text).1);
        }
        let (_, rest) = self.text.split_once(PLUGIN_COMMAND).unwrap_or_default();
        let words = serde_json::Deserializer::from_str(rest).into_iter::<Vec<String>>().next();
        let command = words.and_then(Result::ok).and_then(|words| HookCommand::parse(&words));
        if command.is_none() && !self.text.is_empty() {
            return Err("it is not the plugin that Dayshift writes".to_owned());
        }
        Ok(Installed { commands: Vec::from_iter(command), ..Installed::default() })
    }

    /// Makes the file run `command`, changes nothing else, and says whether it had to.
    pub fn install(&self, command: &HookCommand, private: bool) -> Result<bool, String> {
        let command = command.keeping_timeout_of(self.installed()?.commands.first());
        let (mark, body) = file::split_mark(&self.text);
        self.save(&format!("{mark}{}", with_hook(self.support, body, &command)?), private)
    }

    /// Says whether there was a hook to remove.
    pub fn remove(&self) -> Result<bool, String> {
        if self.installed()?.commands.is_empty() {
            return Ok(false);
        }
        if self.support.layout == Layout::Plugin {
            std::fs::remove_file(&self.path).map_err(|error| error.to_string())?;
            return Ok(true);
        }
        let (mark, body) = file::split_mark(&self.text);
        self.save(&format!("{mark}{}", settings::without_hook(self.support, body)?), false)
    }

    fn save(&self, text: &str, private: bool) -> Result<bool, String> {
        let is_changed = text != self.text;
        if is_changed {
            file::replace(&self.path, &self.text, text, private).map_err(|it| it.to_string())?;
        }
        Ok(is_changed)
    }
}

/// Whether the user's settings for Codex record trust in any hook of `hooks`. Only Codex can tell
/// whether that hook has changed since.
pub(crate) fn is_reviewed(client: &McpClient, host: &Host, hooks: &Path) -> bool {
    let text = client.file(host, false).ok().and_then(|path| file::read(&path).ok());
    let text = text.unwrap_or_default();
    let table = toml::read(file::split_mark(&text).1, "hooks").ok().flatten().unwrap_or_default();
    let is_trusted = |(key, state): (&String, &serde_json::Value)| {
        // The file, and then the hook's event, group and place.
        let named = key.rsplitn(4, ':').last().unwrap_or_default();
        state["trusted_hash"].is_string()
            && Path::new(named).canonicalize().ok() == hooks.canonicalize().ok()
    };
    table["state"].as_object().into_iter().flatten().any(is_trusted)
}

/// A file with nothing but the hook.
fn example(support: &Support, command: &HookCommand) -> String {
    with_hook(support, "", command).expect("an empty file is valid")
}

fn with_hook(support: &Support, text: &str, command: &HookCommand) -> Result<String, String> {
    if support.layout != Layout::Plugin {
        return settings::with_hook(support, text, command);
    }
    let (start, rest) = PLUGIN.split_once(PLUGIN_COMMAND).expect("the plugin has a command");
    let (_, end) = rest.split_once(';').expect("its statement ends");
    Ok(format!("{start}{PLUGIN_COMMAND}{};{end}", serde_json::json!(command.words())))
}
