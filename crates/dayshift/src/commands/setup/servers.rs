//! The servers that one settings file lists.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::clients::{Format, McpClient};
use super::entry::Entry;
use super::launch::Launch;
use super::{SERVER, file, json, toml};

/// The packages of the two time servers whose tools Dayshift has.
const REPLACED: [&str; 3] = ["mcp-server-time", "mcp_server_time", "mcp-time-server-node"];

/// One client's settings file. Errors are reasons, which follow the file's name.
pub(crate) struct ServerList {
    client: &'static McpClient,
    path: PathBuf,
    text: String,
    servers: Map<String, Value>,
}

impl ServerList {
    /// A file that does not exist lists nothing.
    pub fn read(client: &'static McpClient, path: &Path) -> Result<Self, String> {
        let text = file::read(path).map_err(|error| error.to_string())?;
        let (_, body) = file::split_mark(&text);
        let found = match client.format {
            Format::Json { .. } | Format::OpenCode => json::read(body, client.key)?,
            Format::Toml => toml::read(body, client.key)?,
        };
        let servers = match found {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(servers)) => servers,
            Some(_) => return Err(format!("its {:?} does not hold servers by name", client.key)),
        };
        if servers.get(SERVER).is_some_and(|entry| !entry.is_object()) {
            return Err(format!("its {SERVER:?} entry does not describe a server"));
        }
        Ok(Self { client, path: path.to_owned(), text, servers })
    }

    pub fn dayshift(&self) -> Option<Entry<'_>> {
        self.servers.get(self.our_name()).map(|value| Entry { client: self.client, value })
    }

    /// An entry that replaced another server may have kept that one's name.
    fn our_name(&self) -> &str {
        let is_ours = |value| {
            matches!(
                Entry { client: self.client, value }.program(),
                Some("dayshift" | "dayshift.exe")
            )
        };
        if self.servers.contains_key(SERVER) {
            return SERVER;
        }
        let renamed = self.servers.iter().find(|(_, entry)| is_ours(entry));
        renamed.map_or(SERVER, |(name, _)| name)
    }

    /// The names of other entries whose tools clash with ours.
    pub fn replaced_servers(&self) -> impl Iterator<Item = &str> {
        let is_replaced = |entry: &Value| {
            let launch = format!("{} {}", entry["command"], entry["args"]);
            REPLACED.iter().any(|package| launch.contains(package))
        };
        let others = self.servers.iter().filter(|(name, _)| *name != self.our_name());
        others.filter(move |(_, entry)| is_replaced(entry)).map(|(name, _)| name.as_str())
    }

    /// Makes the file's entry do `launch`, changes nothing else, and says whether it had to.
    pub fn save(&self, launch: &Launch, private: bool) -> Result<bool, String> {
        let name = self.our_name();
        if self.dayshift().is_some_and(|entry| entry.is_remote() || entry.has_launcher()) {
            return Err(format!(
                "its {name:?} entry is for a URL or another program, and must be renamed or removed"
            ));
        }
        let old = self.servers.get(name).unwrap_or(&Value::Null);
        let new = Entry { client: self.client, value: old }.updated_for(launch)?;
        if new == *old {
            return Ok(false);
        }
        let (mark, body) = file::split_mark(&self.text);
        let text = format!("{mark}{}", with_entry(self.client, body, name, old, &new)?);
        file::replace(&self.path, &self.text, &text, private).map_err(|error| error.to_string())?;
        Ok(true)
    }
}

/// A file with nothing but an entry that does `launch`.
pub(super) fn example(client: &'static McpClient, launch: &Launch) -> String {
    let new = Entry { client, value: &Value::Null }.updated_for(launch);
    let text = new.and_then(|new| with_entry(client, "", SERVER, &Value::Null, &new));
    text.expect("an empty file is valid")
}

/// `text`, in which the entry called `name` has become `new`.
fn with_entry(
    client: &McpClient,
    text: &str,
    name: &str,
    old: &Value,
    new: &Value,
) -> Result<String, String> {
    match client.format {
        Format::Json { .. } | Format::OpenCode => json::write(text, client.key, name, old, new),
        Format::Toml => toml::write(text, client.key, name, old, new),
    }
}
