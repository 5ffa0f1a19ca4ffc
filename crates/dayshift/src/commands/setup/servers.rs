//! The servers that one settings file lists.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::clients::{Format, McpClient};
use super::{Launch, SERVER, file, json, toml};

const BOM: &str = "\u{feff}";
/// The packages of the two time servers whose tools Dayshift has.
const REPLACED: [&str; 3] = ["mcp-server-time", "mcp_server_time", "mcp-time-server-node"];

/// One client's settings file. Errors are reasons, which follow the file's name.
pub(crate) struct ServerList {
    client: &'static McpClient,
    path: PathBuf,
    text: String,
    servers: Map<String, Value>,
}

/// How a client is told to reach Dayshift.
pub(crate) struct Entry<'a>(&'a Value);

impl<'a> Entry<'a> {
    pub fn command(&self) -> Option<&'a str> {
        self.0["command"].as_str()
    }

    pub(super) fn starts(&self, launch: &Launch) -> bool {
        self.command() == Some(launch.program)
            && launch.env.iter().all(|(name, value)| self.0["env"][name] == *value)
    }

    pub fn is_remote(&self) -> bool {
        ["url", "httpUrl"].iter().any(|key| self.0.get(key).is_some())
    }

    /// Whether it starts something like `docker run ...`, whose arguments are not ours.
    fn has_launcher(&self) -> bool {
        self.program().is_some_and(|name| !name.starts_with(SERVER))
            && self.0["args"].get(0).is_some()
    }

    /// The command without its folder.
    fn program(&self) -> Option<&'a str> {
        self.command()?.rsplit(['/', '\\']).next()
    }
}

impl ServerList {
    /// A file that does not exist lists nothing.
    pub fn read(client: &'static McpClient, path: &Path) -> Result<Self, String> {
        let text = file::read(path).map_err(|error| error.to_string())?;
        let body = text.trim_start_matches(BOM);
        let found = match client.format {
            Format::Json { .. } => json::read(body, client.key)?,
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
        self.servers.get(self.our_name()).map(Entry)
    }

    /// An entry that replaced another server may have kept that one's name.
    fn our_name(&self) -> &str {
        let is_ours = |entry| matches!(Entry(entry).program(), Some("dayshift" | "dayshift.exe"));
        let renamed = self.servers.iter().find(|(_, entry)| is_ours(entry));
        renamed.filter(|_| !self.servers.contains_key(SERVER)).map_or(SERVER, |(name, _)| name)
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

    /// Makes the file's entry do `launch`, and changes nothing else.
    pub fn save(&self, launch: &Launch, private: bool) -> Result<(), String> {
        let name = self.our_name();
        if self.dayshift().is_some_and(|entry| entry.is_remote() || entry.has_launcher()) {
            return Err(format!(
                "its {name:?} entry is for a URL or another program, and must be renamed or removed"
            ));
        }
        let body = self.text.trim_start_matches(BOM);
        let mark = &self.text[..self.text.len() - body.len()];
        let new = format!("{mark}{}", with_entry(self.client, body, name, launch)?);
        file::replace(&self.path, &self.text, &new, private).map_err(|error| error.to_string())
    }
}

/// `text`, with an entry called `name` that does `launch`.
pub(super) fn with_entry(
    client: &McpClient,
    text: &str,
    name: &str,
    launch: &Launch,
) -> Result<String, String> {
    match client.format {
        Format::Json { typed } => json::write(text, [client.key, name], typed, launch),
        Format::Toml => {
            let text = toml::write(text, [client.key, name], launch.program)?;
            toml::write_env(text, [client.key, name], &launch.env)
        }
    }
}
