//! The command line of the hook, which must reach the same queue as the client's MCP server.

use super::support::Support;
use crate::commands::hook::NAME;
use crate::commands::setup::SERVER;
use crate::commands::setup::entry::{Entry, flag_value};
use crate::commands::setup::launch::has_password;
use crate::environment::{DATABASE_URL, HOME, WORKSPACE};
use crate::team;

/// What is copied from the server's entry. None of it is a secret.
const FLAGS: [&str; 3] = ["--server", "--workspace", "--local-timezone"];
const VARIABLES: [&str; 7] = [
    HOME,
    "XDG_DATA_HOME",
    DATABASE_URL,
    WORKSPACE,
    team::ALLOW_HTTP,
    "DAYSHIFT_AGENT",
    "DEFAULT_TIMEZONE",
];
const TIMEOUT: &str = "--timeout";
/// A program that is gone exits with 127, and one with no `hook` with 2. Clients take those as a veto.
const NEVER_FAIL: [&str; 2] = ["||", "true"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct HookCommand {
    /// Each is `NAME=VALUE`.
    variables: Vec<String>,
    pub program: String,
    flags: Vec<String>,
    is_for_windows: bool,
}

impl HookCommand {
    /// Runs `program` with the settings that `entry` itself gives its server.
    pub fn like(entry: Entry<'_>, program: &str, os: &str) -> Self {
        let is_for_windows = os == "windows";
        let is_literal = |value: &String| !value.contains("${") && !value.contains("{env:");
        let mut flags = Vec::new();
        for flag in FLAGS {
            // As a variable, the entry's server would be sent the token of the shell's.
            let stored = entry.literal(team::SERVER).filter(|_| flag == "--server");
            let value = flag_value(&entry.arguments(), flag).map(str::to_owned).or(stored);
            if let Some(value) = value.filter(is_literal) {
                flags.extend([flag.to_owned(), value]);
            }
        }
        let assignment = |name: &&str| {
            let value = entry.literal(name).filter(is_literal)?;
            (*name != DATABASE_URL || !has_password(&value)).then(|| format!("{name}={value}"))
        };
        // Windows has no `env`, and its shells read forward slashes alike.
        let variables = VARIABLES.iter().filter(|_| !is_for_windows).filter_map(assignment);
        let program = if is_for_windows { program.replace('\\', "/") } else { program.to_owned() };
        Self { variables: variables.collect(), program, flags, is_for_windows }
    }

    /// Our hook, unless the words run something else or more than it.
    pub(super) fn parse(words: &[String]) -> Option<Self> {
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let words = words.strip_suffix(&NEVER_FAIL).unwrap_or(&words);
        let words = words.strip_prefix(&["env"]).or(words.strip_prefix(&["&"])).unwrap_or(words);
        let at = words.iter().position(|word| *word == NAME)?;
        let (program, variables) = words[..at].split_last()?;
        let flags = &words[at + 1..];
        let is_ours = program.rsplit(['/', '\\']).next().is_some_and(|it| it.starts_with(SERVER));
        let is_operator = |word: &&str| word.contains([';', '|', '&', '<', '>']);
        let is_value = |place: usize| place > 0 && FLAGS.contains(&flags[place - 1]);
        let is_alone = variables.iter().all(|word| word.contains('='))
            && flags.iter().enumerate().all(|(place, word)| is_value(place) || !is_operator(word));
        let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
        (is_ours && is_alone).then(|| Self {
            variables: owned(variables),
            program: (*program).to_owned(),
            flags: owned(flags),
            is_for_windows: false,
        })
    }

    /// This, with the `--timeout` that the person has given the command that it replaces.
    pub(super) fn keeping_timeout_of(&self, old: Option<&Self>) -> Self {
        let old = Vec::from_iter(old.iter().flat_map(|old| &old.flags).map(String::as_str));
        let mut new = self.clone();
        if let Some(seconds) = flag_value(&old, TIMEOUT) {
            new.flags.extend([TIMEOUT.to_owned(), seconds.to_owned()]);
        }
        new
    }

    pub fn has_settings_of(&self, other: &Self) -> bool {
        self.variables == other.variables
            && self.flags == other.keeping_timeout_of(Some(self)).flags
    }

    pub(super) fn words(&self) -> Vec<&str> {
        let mut words = Vec::from_iter((!self.variables.is_empty()).then_some("env"));
        words.extend(self.variables.iter().map(String::as_str));
        words.extend([self.program.as_str(), NAME]);
        words.extend(self.flags.iter().map(String::as_str));
        words
    }

    /// As the client's shell reads it.
    pub(super) fn line(&self, support: &Support) -> Result<String, String> {
        let line = shlex::try_join(self.words());
        let line = line.map_err(|_| "a setting of its Dayshift entry holds a NUL".to_owned())?;
        Ok(if !self.is_for_windows {
            format!("{line} {}", NEVER_FAIL.join(" "))
        } else if support.uses_powershell && line.starts_with(['\'', '"']) {
            format!("& {line}")
        } else {
            line
        })
    }
}
