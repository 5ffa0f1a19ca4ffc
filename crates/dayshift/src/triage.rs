//! The user's own triage command.
//!
//! A command comes from `DAYSHIFT_TRIAGE_COMMAND`, or from `triage.json` in the data folder, and
//! from nowhere else.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dayshift_api::{Error, Result};
use dayshift_runner::{TriageCommand, TriageCommands};
use jsonc_parser::cst::CstRootNode;
use serde::Deserialize;

use crate::environment;

const VARIABLE: &str = "DAYSHIFT_TRIAGE_COMMAND";
const FILE: &str = "triage.json";
const EXAMPLE: &str = r#"Give a list of arguments, as in {"command": ["my-agent", "--json"]}"#;
const MAX_SECONDS: f64 = 86_400.0;

/// Reads the settings afresh for each run, so a change needs no restart.
#[derive(Debug)]
pub(crate) struct OwnCommands;

/// The file, or one workspace's part of it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    /// An empty list means the default run.
    command: Option<Vec<String>>,
    directory: Option<PathBuf>,
    timeout_seconds: Option<serde_json::Value>,
    env: BTreeMap<String, String>,
    workspaces: BTreeMap<String, Entry>,
}

impl Entry {
    /// The part for the workspace with this name, in any case.
    fn take_workspace(&mut self, name: &str) -> Self {
        let name = name.to_lowercase();
        let mut workspaces = std::mem::take(&mut self.workspaces).into_iter();
        match workspaces.find(|(key, _)| key.to_lowercase() == name) {
            Some((_, entry)) => entry,
            None => Self::default(),
        }
    }

    /// This, with what it leaves unset taken from `other`.
    fn or(self, other: Self) -> Self {
        Self {
            command: self.command.or(other.command),
            directory: self.directory.or(other.directory),
            timeout_seconds: self.timeout_seconds.or(other.timeout_seconds),
            env: other.env.into_iter().chain(self.env).collect(),
            workspaces: BTreeMap::new(),
        }
    }
}

impl TriageCommands for OwnCommands {
    fn for_workspace(&self, name: &str) -> Result<Option<TriageCommand>> {
        // A relative folder would be inside whichever repository Dayshift was started in.
        let home = environment::data_folder().filter(|folder| folder.is_absolute());
        let mut file = match &home {
            Some(home) => read(&home.join(FILE))?,
            None => Entry::default(),
        };
        let workspace = file.take_workspace(name);
        let variable = Entry { command: command_in_variable()?, ..Entry::default() };
        let base = home.filter(|home| home.is_dir()).or_else(std::env::home_dir);
        build(workspace.or(variable).or(file), &base.unwrap_or("/".into()))
    }
}

fn command_in_variable() -> Result<Option<Vec<String>>> {
    let Some(text) = environment::variable(VARIABLE) else { return Ok(None) };
    let words = serde_json::from_str(&text).map_err(|error| {
        Error::invalid(VARIABLE, format!("It is no JSON list of texts: {error}"))
            .with_hint(r#"Write it as ["my-agent", "--json"]"#)
    })?;
    Ok(Some(words))
}

fn read(path: &Path) -> Result<Entry> {
    let bad =
        |why: String| Error::invalid(FILE, format!("{} cannot be used: {why}", path.display()));
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Entry::default()),
        read => read.map_err(|error| bad(error.to_string()))?,
    };
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o002 != 0) {
        return Err(bad("anyone may write to it".to_owned()).with_hint("Run `chmod o-w` on it"));
    }
    let decoded = dayshift_api::encoding::decode(&bytes);
    if decoded.is_malformed {
        return Err(bad("it is not UTF-8".to_owned()));
    }
    let root = CstRootNode::parse(&decoded.text, &Default::default())
        .map_err(|error| bad(error.to_string()))?;
    let entry = root.to_serde_value().map(serde_json::from_value).transpose();
    Ok(entry.map_err(|error| bad(error.to_string()).with_hint(EXAMPLE))?.unwrap_or_default())
}

/// Relative paths are from `base`, never from the folder that Dayshift was started in.
fn build(entry: Entry, base: &Path) -> Result<Option<TriageCommand>> {
    let mut words = entry.command.into_iter().flatten();
    let Some(program) = words.next().map(PathBuf::from) else { return Ok(None) };
    let anchored = |path: &Path| base.join(environment::expand_home(path));
    let program = if program.components().count() > 1 { anchored(&program) } else { program };
    let directory = entry.directory.as_deref().map_or(base.to_owned(), anchored);
    let mut command = TriageCommand::new(program, words.collect(), directory);
    if let Some(given) = entry.timeout_seconds {
        let text = given.as_str().map_or_else(|| given.to_string(), str::to_owned);
        let seconds = text.trim().parse().ok().filter(|it| (1.0..=MAX_SECONDS).contains(it));
        let bad = || environment::bad_setting("timeout_seconds", &text, "1 to 86400");
        command.timeout = Duration::from_secs_f64(seconds.ok_or_else(bad)?);
    }
    let inherited = std::env::vars_os().filter(|(name, _)| !is_ours(name));
    command.environment = inherited
        .chain(entry.env.into_iter().map(|(name, value)| (name.into(), value.into())))
        .collect();
    Ok(Some(command))
}

/// Whether a variable is one of Dayshift's, or its database's, and so may be a secret.
fn is_ours(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    name != "DAYSHIFT_HOME" && ["DAYSHIFT_", "PG"].iter().any(|start| name.starts_with(start))
}
