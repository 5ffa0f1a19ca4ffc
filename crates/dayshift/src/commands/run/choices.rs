//! A run's options: from its flags, then from `run.json` in the data folder, and from nowhere else.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{ArgMatches, Command};
use dayshift_api::time::{AddTime, ParseTime, Prefer, Shift, WorkingTime};
use dayshift_api::work::WorkspaceGet;
use dayshift_api::{Client, Error, FreeForm, Result};
use dayshift_crew::Options;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::agents;
use super::environment::for_agents;
use super::flags::{self, COMMAND};
use crate::config::Config;
use crate::{environment, own_settings, terminal};

const FILE: &str = "run.json";

/// A run needs at least this much for its worktrees, commits and journal.
#[cfg(unix)]
const LEAST_FREE_BYTES: u64 = 8 << 20;

/// The options of a run that was given no flag, and has no agent yet.
pub(crate) fn defaults(config: &Config) -> Result<Options> {
    let program = std::env::current_exe()
        .map_err(|error| terminal::failure("Cannot find this program", &error))?;
    let data_folder = environment::data_folder()
        .ok_or_else(|| Error::invalid(environment::HOME, "There is no data folder"))?;
    let chosen = environment::expand_home(&config.workspace);
    let is_folder = config.workspace.contains(['/', '\\']) || config.workspace == "..";
    Ok(Options {
        folder: if is_folder { chosen } else { PathBuf::from(".") },
        data_folder,
        store: config.store_name(),
        machine: whoami::hostname().unwrap_or_else(|_| "an unnamed machine".to_owned()),
        workers: 1,
        agents: Vec::new(),
        environment: for_agents(config, &program),
        program,
        setup: None,
        check: None,
        checks: 3,
        keep_ignored: false,
        into: None,
        push: None,
        review: false,
        max_waiting: 10,
        label: None,
        until: None,
        hours: None,
        max_tokens: None,
        timeout: Duration::from_secs(3600),
        watch: false,
    })
}

pub(super) fn read(
    flags: &ArgMatches,
    config: &Config,
    client: &Arc<dyn Client>,
) -> Result<Options> {
    let usual = defaults(config)?;
    check_space(&usual.data_folder)?;
    check_space(&usual.folder)?;
    let chosen = Layers::read(flags, &**client)?;
    let count = |name| chosen.get::<u16>(name).map(usize::from);
    let switch = |name| chosen.get(name).unwrap_or(false);
    let (named, command) = chosen.agents();
    let workers = count("workers").unwrap_or(usual.workers);
    Ok(Options {
        workers,
        agents: agents::find(&named, &command)?,
        setup: chosen.get("setup"),
        check: chosen.get("check"),
        checks: count("checks").unwrap_or(usual.checks),
        keep_ignored: switch("keep-ignored"),
        into: chosen.get("into"),
        push: chosen.get("push"),
        review: switch("review"),
        max_waiting: count("max-waiting").unwrap_or(usual.max_waiting.max(workers)),
        label: chosen.get("label"),
        until: chosen.get("until").map(|text| until(&**client, text)).transpose()?,
        hours: match chosen.get::<String>("hours") {
            Some(text) => Some(Box::new(hours(client.clone(), &text)?)),
            None => None,
        },
        max_tokens: chosen.get("max-tokens"),
        timeout: chosen.get("timeout").unwrap_or(usual.timeout),
        watch: switch("watch"),
        ..usual
    })
}

/// The flags, then the workspace's part of the file, then the rest of it.
struct Layers(Vec<ArgMatches>);

impl Layers {
    fn read(flags: &ArgMatches, client: &dyn Client) -> Result<Self> {
        let mut layers = vec![flags.clone()];
        if let Some(mut file) = own_settings::read(FILE)? {
            let name = client.run(&WorkspaceGet::default())?.name.to_lowercase();
            let workspaces = file.as_object_mut().and_then(|file| file.remove("workspaces"));
            for (key, part) in object(workspaces.unwrap_or(Value::Object(Default::default())))? {
                // Each is read, so that a slip in a name or a value does not wait for its night.
                layers.extend(Some(as_flags(part)?).filter(|_| key.to_lowercase() == name));
            }
            layers.push(as_flags(file)?);
        }
        Ok(Self(layers))
    }

    fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.0.iter().find_map(|layer| layer.get_one::<T>(name).cloned())
    }

    /// The values of `--agent`, and the command. Both come from the first layer that has either.
    fn agents(&self) -> (Vec<String>, Vec<OsString>) {
        fn all<T: Clone + Send + Sync + 'static>(layer: Option<&ArgMatches>, name: &str) -> Vec<T> {
            layer.and_then(|layer| layer.get_many(name)).into_iter().flatten().cloned().collect()
        }
        let layer =
            self.0.iter().find(|layer| layer.contains_id("agent") || layer.contains_id(COMMAND));
        (all(layer, "agent"), all(layer, COMMAND))
    }
}

fn object(value: Value) -> Result<serde_json::Map<String, Value>> {
    match value {
        Value::Object(object) => Ok(object),
        _ => Err(own_settings::unusable(FILE, "expected an object").with_hint(
            r#"Write {"agent": "codex", "workspaces": {"shop": {"check": "npm test"}}}"#,
        )),
    }
}

/// Reads a part of the file by the very rules of the flags.
fn as_flags(part: Value) -> Result<ArgMatches> {
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut arguments = Vec::new();
    let mut command = Vec::new();
    for (name, value) in object(part)? {
        match (name.as_str(), value) {
            (_, Value::Null) => {}
            ("command", Value::Array(words)) => command.extend(words.into_iter().map(text)),
            ("command", _) => {
                return Err(own_settings::unusable(FILE, "command must be a list of arguments"));
            }
            ("agent", Value::Array(names)) => {
                arguments.extend(names.into_iter().map(|it| format!("--agent={}", text(it))))
            }
            (_, Value::Array(_)) => {
                return Err(own_settings::unusable(FILE, &format!("{name} cannot be a list")));
            }
            (_, value) => arguments.push(format!("--{}={}", name.replace('_', "-"), text(value))),
        }
    }
    let mut arguments = Vec::from_iter(arguments.into_iter().map(OsString::from));
    if let Some((program, rest)) = command.split_first() {
        // A relative path must not lead into a repository.
        arguments.extend(["--".into(), own_settings::program(program).into()]);
        arguments.extend(rest.iter().map(OsString::from));
    }
    let parser = flags::define(Command::new(FILE).no_binary_name(true).disable_help_flag(true));
    parser.try_get_matches_from(arguments).map_err(|error| {
        let error = error.to_string();
        own_settings::unusable(
            FILE,
            error.lines().next().unwrap_or_default().trim_start_matches("error: "),
        )
    })
}

fn until(client: &dyn Client, text: String) -> Result<Timestamp> {
    let input = ParseTime { text, prefer: Some(Prefer::Future), ..ParseTime::default() };
    Ok(client.run(&input).map_err(|error| error.with_field("--until"))?.iso.timestamp())
}

/// What gives the first moment from now on that lies in the hours `text`.
fn hours(client: Arc<dyn Client>, text: &str) -> Result<impl Fn(Timestamp) -> Timestamp + use<>> {
    const STEP: SignedDuration = SignedDuration::from_mins(1);
    // Agents have no weekend, unless the hours name days.
    let names_no_day = text.trim_start().starts_with(|letter: char| letter.is_ascii_digit());
    let text = if names_no_day { format!("Mon-Sun {text}") } else { text.to_owned() };
    let working =
        WorkingTime { business_hours: Some(FreeForm::from_text(&text)), ..WorkingTime::default() };
    let opening = move |now: Timestamp| -> Result<Timestamp> {
        let shift = Shift {
            amount: Some(1.0),
            unit: Some("business_minutes".to_owned()),
            working: working.clone(),
            ..Shift::default()
        };
        let moved = client.run(&AddTime { shift })?;
        Ok(Timestamp::from_second(moved.unix_result).map_or(now, |end| end - STEP))
    };
    opening(Timestamp::now()).map_err(|error| error.with_field("--hours"))?;
    Ok(move |now| {
        opening(now)
            .ok()
            .filter(|opening| *opening > now + SignedDuration::from_secs(1))
            .unwrap_or(now)
    })
}

#[cfg(unix)]
fn check_space(folder: &Path) -> Result<()> {
    let disk = folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok());
    // Some file systems tell no size at all.
    if disk.is_some_and(|disk| {
        disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES
    }) {
        let folder = std::path::absolute(folder).unwrap_or_default();
        let message = format!("The disk that holds {} is full", folder.display());
        return Err(Error::new(dayshift_api::Code::Unavailable, message)
            .with_hint("Nothing was claimed. Free some space"));
    }
    Ok(())
}

/// There the first write says so.
#[cfg(not(unix))]
fn check_space(_: &Path) -> Result<()> {
    Ok(())
}
