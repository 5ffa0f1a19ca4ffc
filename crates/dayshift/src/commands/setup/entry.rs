//! One server's entry in a client's settings, whatever the client calls its parts.

use dayshift_api::text::strings_in;
use serde_json::{Value, json};

use super::SERVER;
use super::clients::{Format, McpClient};
use super::launch::Launch;
use crate::{environment, team};

const SERVER_FLAG: &str = "--server";
/// Codex's list of the variables to pass on.
const PASSED: &str = "env_vars";

/// How a client is told to reach a server.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub client: &'static McpClient,
    pub value: &'a Value,
}

/// The value of `--flag VALUE` or `--flag=VALUE`.
pub(super) fn flag_value<'a>(arguments: &[&'a str], flag: &str) -> Option<&'a str> {
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        match argument.strip_prefix(flag) {
            Some("") => return rest.next().copied(),
            Some(joined) if joined.starts_with('=') => return Some(&joined[1..]),
            _ => {}
        }
    }
    None
}

/// Gives `flag` its `value`, in place of any that it had.
fn set_flag(arguments: &mut Vec<String>, flag: &str, value: &str) {
    let joined = format!("{flag}=");
    if let Some(old) = arguments.iter_mut().find(|argument| argument.starts_with(&joined)) {
        *old = format!("{joined}{value}");
        return;
    }
    let pair = [flag.to_owned(), value.to_owned()];
    match arguments.iter().position(|argument| argument == flag) {
        Some(at) => {
            let end = arguments.len().min(at + 2);
            arguments.splice(at..end, pair);
        }
        None => arguments.extend(pair),
    }
}

impl<'a> Entry<'a> {
    pub fn command(&self) -> Option<&'a str> {
        match self.client.format {
            Format::OpenCode => strings_in(&self.value["command"]).next(),
            _ => self.value["command"].as_str(),
        }
    }

    pub fn arguments(&self) -> Vec<&'a str> {
        match self.client.format {
            Format::OpenCode => strings_in(&self.value["command"]).skip(1).collect(),
            _ => strings_in(&self.value["args"]).collect(),
        }
    }

    fn env_key(&self) -> &'static str {
        if matches!(self.client.format, Format::OpenCode) { "environment" } else { "env" }
    }

    /// What the entry gives a variable, before the client expands it.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.value[self.env_key()][name].as_str()
    }

    /// Whether the entry has the client pass a variable on as it is.
    pub fn passes(&self, name: &str) -> bool {
        strings_in(&self.value[PASSED]).any(|passed| passed == name)
    }

    /// The variable's value, if the entry itself says what that is.
    pub fn literal(&self, name: &str) -> Option<String> {
        let value = self.variable(name).filter(|value| !value.contains(name))?;
        environment::setting_value(name, value)
    }

    pub fn is_remote(&self) -> bool {
        ["url", "httpUrl"].iter().any(|key| self.value.get(key).is_some())
    }

    pub fn is_trusted(&self) -> bool {
        self.value["trust"] == true
    }

    /// Whether it starts something like `docker run ...`, whose arguments are not ours.
    pub fn has_launcher(&self) -> bool {
        self.program().is_some_and(|name| !name.starts_with(SERVER)) && !self.arguments().is_empty()
    }

    /// The command without its folder.
    pub(super) fn program(&self) -> Option<&'a str> {
        self.command()?.rsplit(['/', '\\']).next()
    }

    /// This entry, changed as little as it takes to do `launch`.
    pub(super) fn updated_for(&self, launch: &Launch) -> Result<Value, String> {
        let env_key = self.env_key();
        for (key, is_right) in
            [(env_key, Value::is_object as fn(&Value) -> bool), (PASSED, Value::is_array)]
        {
            if !self.value[key].is_null() && !is_right(&self.value[key]) {
                return Err(format!("the {key} of its Dayshift entry is of the wrong kind"));
            }
        }
        let mut new = if self.value.is_null() { json!({}) } else { self.value.clone() };
        let kind = match self.client.format {
            Format::Json { typed: true } => Some("stdio"),
            Format::OpenCode => Some("local"),
            _ => None,
        };
        if let Some(kind) = kind
            && self.command().is_none()
            && new["type"].is_null()
        {
            new["type"] = kind.into();
        }

        // The server is a flag. As a variable it would hide the shell's, which says whose the
        // shell's token is. One beside a token of the entry's own says the same of that.
        let has_own_token = self.literal(team::TOKEN).is_some();
        let stored_server = self.literal(team::SERVER).filter(|_| !has_own_token);
        let mut arguments: Vec<_> = self.arguments().into_iter().map(str::to_owned).collect();
        let old_server = flag_value(&self.arguments(), SERVER_FLAG);
        let moved_server = stored_server.as_ref().filter(|_| old_server.is_none());
        if let Some(server) = launch.server.as_ref().or(moved_server) {
            set_flag(&mut arguments, SERVER_FLAG, server);
        }
        for (flag, value) in &launch.flags {
            set_flag(&mut arguments, flag, value);
        }
        if let Format::OpenCode = self.client.format {
            arguments.insert(0, launch.program.clone());
            new["command"] = arguments.into();
        } else {
            new["command"] = launch.program.clone().into();
            if arguments != self.arguments() {
                new["args"] = arguments.into();
            }
        }

        let mut env = self.value[env_key].as_object().cloned().unwrap_or_default();
        if stored_server.is_some() {
            env.shift_remove(team::SERVER);
        }
        let is_replaced = |old: &&str| launch.server.as_ref().is_some_and(|new| new != old);
        if let Some(old) = old_server.filter(is_replaced)
            && has_own_token
            && self.literal(team::SERVER).is_none()
        {
            // The entry's token was for that one, and must not follow to the new.
            env.insert(team::SERVER.to_owned(), old.into());
        }
        for (name, value) in &launch.stored {
            env.insert((*name).to_owned(), value.as_str().into());
        }
        // The shell's server has nothing to say about a token of the entry's own.
        let is_wanted = |name: &str| !(has_own_token && name == team::SERVER);
        for (name, value) in launch.defaults.iter().filter(|(name, _)| is_wanted(name)) {
            env.entry(*name).or_insert_with(|| value.as_str().into());
        }
        let mut passed = self.value[PASSED].as_array().cloned().unwrap_or_default();
        for name in launch.passed.iter().filter(|name| is_wanted(name) && !self.passes(name)) {
            passed.push((*name).into());
        }
        if !passed.is_empty() {
            new[PASSED] = passed.into();
        }
        if !env.is_empty() || self.value[env_key].is_object() {
            new[env_key] = env.into();
        }
        if launch.trust {
            new["trust"] = true.into();
        }
        Ok(new)
    }
}
