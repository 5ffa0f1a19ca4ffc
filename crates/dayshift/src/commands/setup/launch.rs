//! How a client is to start Dayshift, so that its agents work the queue that the person sees.

use dayshift_api::Result;

use super::clients::{Environment, McpClient};
use crate::environment::{self, DATABASE_URL, HOME, Lookup, WORKSPACE};
use crate::team::{self, ALLOW_HTTP, SERVER, TOKEN, Team};

const DATA_HOME: &str = "XDG_DATA_HOME";

/// The variables that choose a queue.
pub(super) const QUEUE: [&str; 6] = [HOME, DATA_HOME, DATABASE_URL, WORKSPACE, SERVER, TOKEN];

/// The other variables that change the answers of the stdio server.
pub(super) const SETTINGS: [&str; 10] = [
    "DAYSHIFT_AGENT",
    "DAYSHIFT_TOOLSETS",
    "DAYSHIFT_CALENDARS",
    "DAYSHIFT_TIMEZONE_FALLBACK",
    "DAYSHIFT_TRIAGE_COMMAND",
    ALLOW_HTTP,
    "DEFAULT_TIMEZONE",
    "RATE_LIMIT",
    "RATE_LIMIT_WINDOW",
    "TZDIR",
];

/// What it may take to reach a server.
const NETWORK: [&str; 6] =
    ["SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"];

/// What an entry is to hold. None of it is a secret.
#[derive(Debug, Default)]
pub(crate) struct Launch {
    pub program: String,
    /// The value for `--server`.
    pub server: Option<String>,
    /// Other flags to set, each with its value.
    pub flags: Vec<(String, String)>,
    /// Variables to set.
    pub stored: Vec<(&'static str, String)>,
    /// Variables to set unless the entry has them.
    pub defaults: Vec<(&'static str, String)>,
    /// Variables for the client to pass on by name.
    pub passed: Vec<&'static str>,
    /// Whether the client may call every tool without asking.
    pub trust: bool,
}

impl Launch {
    /// For `client`, on the server in `server_flag`, and otherwise as `shell` has it.
    pub(super) fn new(
        client: &McpClient,
        program: String,
        server_flag: Option<String>,
        shell: Lookup<'_>,
    ) -> Result<Self> {
        let mut launch = Self { program, ..Self::default() };
        match Team::read_in(server_flag.clone(), shell)? {
            Some(team) => {
                launch.server = Some(team.server.to_string());
                if team.allow_http {
                    launch.stored.push((ALLOW_HTTP, "on".to_owned()));
                }
            }
            None if server_flag.is_some() => launch.server = Some(team::OFF.to_owned()),
            None => {}
        }
        match client.environment {
            Environment::Shell => {}
            Environment::Listed => launch.passed = [&QUEUE[..], &SETTINGS, &NETWORK].concat(),
            Environment::NoSecrets => {
                // In GitHub Actions it withholds the others too. Elsewhere they are better left
                // alone, since it takes a `$` in a value that it has filled in for one more variable.
                let names =
                    if shell("GITHUB_SHA").is_some() { &QUEUE[..] } else { &[SERVER, TOKEN] };
                launch.defaults.extend(names.iter().map(|name| (*name, format!("${{{name}}}"))));
            }
            Environment::Editor => {
                launch.defaults.push((environment::FOLDER, "${workspaceFolder}".to_owned()));
                launch.store_data_settings(shell);
                launch.refer_to_the_rest(shell);
            }
            Environment::Desktop => {
                launch.store_data_settings(shell);
                // It starts its servers in a folder of its own.
                for (_, folder) in launch.stored.iter_mut().filter(|(name, _)| *name == HOME) {
                    let whole = std::path::absolute(environment::expand_home(&*folder));
                    *folder = whole.map_or(folder.clone(), |whole| whole.display().to_string());
                }
                // It cannot be given the password. Without it the server fails, and says why, where
                // without the URL it would use another database.
                if let Some(url) = shell(DATABASE_URL).filter(|url| has_password(url)) {
                    launch.defaults.push((DATABASE_URL, with_placeholder(&url)));
                }
            }
        }
        Ok(launch)
    }

    /// A program that is started from the desktop has none of the shell's variables.
    fn store_data_settings(&mut self, shell: Lookup<'_>) {
        for name in [HOME, DATA_HOME, DATABASE_URL] {
            if let Some(value) = shell(name)
                && (name != DATABASE_URL || !has_password(&value))
            {
                self.stored.push((name, value));
            }
        }
    }

    fn refer_to_the_rest(&mut self, shell: Lookup<'_>) {
        let mut names = Vec::new();
        if shell(DATABASE_URL).is_some_and(|url| has_password(&url)) {
            names.push(DATABASE_URL);
        }
        if shell(WORKSPACE).is_some() {
            names.push(WORKSPACE);
        }
        if self.server.is_some() {
            names.extend([SERVER, TOKEN]);
        }
        self.defaults.extend(names.into_iter().map(|name| (name, format!("${{env:{name}}}"))));
    }
}

pub(super) fn has_password(url: &str) -> bool {
    with_placeholder(url) != url
}

/// A database's URL with a placeholder for its password.
fn with_placeholder(url: &str) -> String {
    // As an option it may hold any character, so all that follows it goes too.
    let url = match url.split_once("password=") {
        Some((before, _)) => format!("{before}password=PASSWORD"),
        None => url.to_owned(),
    };
    let Some((start, host)) = url.rsplit_once('@') else { return url };
    match start.match_indices(':').nth(1) {
        Some((colon, _)) => format!("{}:PASSWORD@{host}", &start[..colon]),
        None => url,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_password_is_found_wherever_it_stands() {
        for (url, expected) in [
            ("postgres://me:a:b@c@db/work?a=1", "postgres://me:PASSWORD@db/work?a=1"),
            ("postgres://db:5432/work?password=a@b", "postgres://db:5432/work?password=PASSWORD"),
            ("postgres://me@db:5432/work", "postgres://me@db:5432/work"),
            ("sqlite:///data/work.db", "sqlite:///data/work.db"),
        ] {
            assert_eq!(super::with_placeholder(url), expected);
        }
    }
}
