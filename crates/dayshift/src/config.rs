//! Settings, from flags first and then the environment. An empty setting means the default.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches};
use dayshift_api::text::has_unexpanded_variable;
use dayshift_api::{Error, Result, Toolsets};
use dayshift_runner::{Runner, TriageOptions};
use dayshift_server::RateLimit;
use dayshift_work::{Build, Caller, LocalClient, Service, Settings, Storage, TimeSettings};

use crate::client::Routed;
use crate::environment::{
    DATABASE_URL, HOME, Lookup, WORKSPACE, bad_setting, data_folder, data_folder_in, expand_home,
    variable,
};
use crate::notify::OwnDestinations;
use crate::team::{Team, User};
use crate::{names, workspace};

fn global_flag(name: &'static str) -> Arg {
    Arg::new(name).long(name).global(true).help_heading("Global options")
}

/// The flags that every program takes.
pub(crate) fn connection_flags() -> Vec<Arg> {
    vec![
        global_flag("local-timezone").value_name("ZONE").allow_hyphen_values(true).help(
            "The zone of a call that names none [env: DEFAULT_TIMEZONE] [default: the host's]",
        ),
        global_flag("workspace").value_name("NAME|FOLDER").help(
            "The project whose work to use [env: DAYSHIFT_WORKSPACE] [default: this repository]",
        ),
        global_flag("server")
            .value_name("URL")
            .help("The team's server, or off for this machine's store [env: DAYSHIFT_SERVER]"),
    ]
}

/// The flags that every command of `dayshift` takes.
pub(crate) fn global_flags() -> Vec<Arg> {
    let json = global_flag("json").action(ArgAction::SetTrue).help("Print JSON, for programs");
    let toolsets = global_flag("toolsets").value_name("LIST").help(
        "The MCP tools to offer: clock, time, todos, manage or all \
         [env: DAYSHIFT_TOOLSETS] [default: time,todos]",
    );
    [vec![json], connection_flags(), vec![toolsets]].concat()
}

/// A flag's text, unless it is absent or empty.
pub(crate) fn flag(flags: &ArgMatches, name: &str) -> Option<String> {
    flags.try_get_one::<String>(name).ok()?.filter(|value| !value.is_empty()).cloned()
}

/// What the person chose.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(crate) toolsets: Toolsets,
    pub(crate) settings: Settings,
    /// How often a client of MCP or HTTP may call. `None` is no limit.
    pub(crate) rate_limit: Option<RateLimit>,
    /// A name or a folder, not yet resolved.
    pub(crate) workspace: String,
    /// The server that holds the work, unless this machine does.
    pub(crate) team: Option<Team>,
    /// The name that the environment gives this process's agent.
    pub(crate) agent: Option<String>,
    /// Kept apart because a bad flag stops the program, and a bad `DEFAULT_TIMEZONE` only the calls
    /// that need it.
    local_timezone: Option<String>,
}

impl Config {
    /// Reads the settings. `flags` is absent when the program was given no arguments.
    pub(crate) fn read(flags: Option<&ArgMatches>) -> Result<Self> {
        let flag = |name: &str| flag(flags?, name);
        let local_timezone = flag("local-timezone");

        // Windows has no such folder, and any of its users could make one.
        let usual_zoneinfo = cfg!(unix).then(|| "/usr/share/zoneinfo".to_owned());
        let time = TimeSettings {
            default_timezone: local_timezone.clone().or_else(|| variable("DEFAULT_TIMEZONE")),
            host_timezone: || jiff::tz::TimeZone::try_system().ok(),
            tz_variable: variable("TZ"),
            zoneinfo: variable("TZDIR").or(usual_zoneinfo).map(PathBuf::from),
            timezone_fallback: timezone_fallback()?,
            calendars: calendars()?,
            build: Build {
                revision: option_env!("DAYSHIFT_BUILD_REVISION"),
                branch: option_env!("DAYSHIFT_BUILD_BRANCH"),
                dirty: option_env!("DAYSHIFT_BUILD_CHANGES").is_some(),
            },
        };
        let rate_limit = rate_limit()?;
        let defaults = Settings::default();
        let settings = Settings {
            time,
            owner: names::person()?.unwrap_or(defaults.owner),
            storage: storage(&variable)?,
            repositories: Some(Arc::new(workspace::Disk::default())),
            model_folder: data_folder().map(|folder| folder.join("model")),
            dialogue: Some(dayshift_dialogue::turn),
            ..defaults
        };

        let (source, toolsets) = match flag("toolsets") {
            Some(toolsets) => ("--toolsets", toolsets),
            None => ("DAYSHIFT_TOOLSETS", variable("DAYSHIFT_TOOLSETS").unwrap_or_default()),
        };
        let toolsets = toolsets.parse().map_err(|error: Error| error.with_field(source))?;
        let workspace = flag("workspace").or_else(|| variable(WORKSPACE));
        let workspace = workspace.unwrap_or_else(|| ".".to_owned());
        let team = Team::read(flag("server"))?;
        let agent = names::agent()?;
        Ok(Self { toolsets, settings, rate_limit, workspace, team, agent, local_timezone })
    }

    /// The service as a server runs it, with its runner.
    pub(crate) fn runner(&self) -> Result<Runner> {
        let triage = TriageOptions::new(Arc::new(crate::triage::OwnCommands));
        let runner =
            Runner::new(self.settings.clone(), triage).notifying(Arc::new(OwnDestinations));
        if let Some(name) = &self.local_timezone {
            let checked = runner.service().time().check_timezone(name);
            checked.map_err(|error| error.with_field("--local-timezone"))?;
        }
        Ok(runner)
    }

    /// The service of a process that ends with its calls.
    pub(crate) fn service(&self) -> Result<Arc<Service>> {
        Ok(self.runner()?.service())
    }

    /// The service for a command that works on the store itself, in the chosen workspace.
    pub(crate) fn service_in_workspace(&self) -> Result<Arc<Service>> {
        self.service_in(&self.resolved_workspace()?)
    }

    /// The same in a `workspace` that is already resolved.
    pub(crate) fn service_in(&self, workspace: &str) -> Result<Arc<Service>> {
        let mut placed = self.clone();
        workspace.clone_into(&mut placed.settings.workspace);
        placed.service()
    }

    /// The chosen workspace as the service is told it.
    pub(crate) fn resolved_workspace(&self) -> Result<String> {
        workspace::resolver(self.team.is_some())(&self.workspace)
    }

    /// Whether nothing says which project a call is for, if it names no workspace.
    pub(crate) fn has_no_project(&self) -> bool {
        let is_chosen = self.workspace != ".";
        has_unexpanded_variable(&self.workspace)
            || (!is_chosen && workspace::is_outside_any_project())
    }

    /// Tells the store or server from others that this machine uses. It holds no password.
    pub(crate) fn store_name(&self) -> String {
        match (&self.team, &self.settings.storage) {
            (Some(team), _) => team.server.to_string(),
            (None, storage) => storage.as_ref().map(ToString::to_string).unwrap_or_default(),
        }
    }

    /// A client for the person's own commands.
    pub(crate) fn client(&self) -> Result<Routed> {
        Ok(self.client_of(self.service()?, User::Command))
    }

    /// A client for a caller on this machine, whose folders are therefore this machine's.
    pub(crate) fn client_of(&self, service: Arc<Service>, user: User) -> Routed {
        let local = LocalClient::new(service, Caller::local().named(&self.settings.owner));
        Routed::new(local, self.team.clone(), self.workspace.clone(), user, self.agent.clone())
    }
}

/// Where work is kept, for a program whose environment is `variable`.
pub(crate) fn storage(variable: Lookup<'_>) -> Result<Option<Storage>> {
    for name in [HOME, DATABASE_URL] {
        // Taken as it stands, it would make a new and empty store.
        let path = variable(name).filter(|value| !value.starts_with("postgres"));
        if path.is_some_and(|path| has_unexpanded_variable(&path)) {
            return Err(Error::invalid(name, "It holds a variable that was not expanded")
                .with_hint("Write the whole path. A leading ~ is your home folder"));
        }
    }
    let url = variable(DATABASE_URL).map(|url| Storage::at_url(&url));
    Ok(url.or_else(|| data_folder_in(variable).map(Storage::in_folder)))
}

fn timezone_fallback() -> Result<bool> {
    const NAME: &str = "DAYSHIFT_TIMEZONE_FALLBACK";
    match variable(NAME).map(|value| value.to_lowercase()).as_deref() {
        Some("utc") => Ok(true),
        Some("off") | None => Ok(false),
        Some(other) => Err(bad_setting(NAME, other, "utc or off")),
    }
}

/// The names and paths in `DAYSHIFT_CALENDARS`. The files are not touched yet.
fn calendars() -> Result<Vec<(String, PathBuf)>> {
    const NAME: &str = "DAYSHIFT_CALENDARS";
    let mut calendars: Vec<(String, PathBuf)> = Vec::new();
    let setting = variable(NAME).unwrap_or_default();
    for entry in setting.split(',').filter(|entry| !entry.trim().is_empty()) {
        let (name, path) = entry.split_once('=').unwrap_or_default();
        let name = name.trim();
        let path = path.trim();
        let is_taken = calendars.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
        if name.is_empty() || name.contains('+') || is_taken {
            return Err(bad_setting(NAME, entry, "NAME=FILE.ics, with a name of its own and no +"));
        }
        calendars.push((name.to_owned(), expand_home(path)));
    }
    Ok(calendars)
}

fn rate_limit() -> Result<Option<RateLimit>> {
    let number = |name: &str, expected: &str| {
        let parse = |value: String| {
            value.parse::<NonZeroU64>().map_err(|_| bad_setting(name, &value, expected))
        };
        variable(name).map(parse).transpose()
    };
    if variable("RATE_LIMIT").is_some_and(|value| value.eq_ignore_ascii_case("off")) {
        return Ok(None);
    }
    let default = RateLimit::default();
    let window = number("RATE_LIMIT_WINDOW", "a number of milliseconds above 0")?;
    Ok(Some(RateLimit {
        calls: number("RATE_LIMIT", "a number of calls above 0, or off")?.unwrap_or(default.calls),
        window: window.map_or(default.window, |ms| Duration::from_millis(ms.get())),
    }))
}
