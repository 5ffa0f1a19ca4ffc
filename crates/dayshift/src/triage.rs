//! The user's own triage command.
//!
//! A command comes from `DAYSHIFT_TRIAGE_COMMAND`, or from `triage.json` in the data folder, and
//! from nowhere else.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use dayshift_api::{Error, Result};
use dayshift_runner::{TriageCommand, TriageCommands};
use serde::Deserialize;

use crate::{environment, own_settings};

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
        let mut file = read()?;
        let workspace = file.take_workspace(name);
        let variable = Entry { command: command_in_variable()?, ..Entry::default() };
        build(workspace.or(variable).or(file))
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

fn read() -> Result<Entry> {
    let entry = own_settings::read(FILE)?.map(serde_json::from_value).transpose();
    let bad = |error: serde_json::Error| own_settings::unusable(FILE, &error.to_string());
    Ok(entry.map_err(|error| bad(error).with_hint(EXAMPLE))?.unwrap_or_default())
}

fn build(entry: Entry) -> Result<Option<TriageCommand>> {
    let mut words = entry.command.into_iter().flatten();
    let Some(program) = words.next() else { return Ok(None) };
    let directory =
        entry.directory.as_deref().map_or_else(own_settings::base, own_settings::anchored);
    let mut command =
        TriageCommand::new(own_settings::program(&program), words.collect(), directory);
    if let Some(given) = entry.timeout_seconds {
        let text = given.as_str().map_or_else(|| given.to_string(), str::to_owned);
        let seconds = text.trim().parse().ok().filter(|it| (1.0..=MAX_SECONDS).contains(it));
        let bad = || environment::bad_setting("timeout_seconds", &text, "1 to 86400");
        command.timeout = Duration::from_secs_f64(seconds.ok_or_else(bad)?);
    }
    command.environment = own_settings::inherited()
        .chain(entry.env.into_iter().map(|(name, value)| (name.into(), value.into())))
        .collect();
    Ok(Some(command))
}
