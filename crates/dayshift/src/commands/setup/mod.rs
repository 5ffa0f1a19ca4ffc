//! `dayshift setup CLIENT`: adds this program to an MCP client's servers, and to its hooks.

pub(super) mod clients;
pub(super) mod differences;
pub(super) mod entry;
mod file;
pub(super) mod hook;
mod json;
mod launch;
pub(super) mod servers;
#[cfg(test)]
mod tests;
mod toml;

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::PossibleValue;
use clap::{Arg, ArgMatches, Command};
use dayshift_api::{Code, Error, Result, Toolsets};
use serde_json::json;

use super::switch;
use crate::config::{self, Config};
use crate::{team, terminal};
use clients::{CLIENTS, Host, McpClient};
use differences::Invocation;
use hook::actions::{self, Report};
use hook::support::Support;
use launch::Launch;
use servers::ServerList;

/// The name of our entry among a client's servers.
const SERVER: &str = "dayshift";
/// The global flags that go into the entry's arguments, other than `--server`.
const STORED_FLAGS: [&str; 2] = ["toolsets", "local-timezone"];

pub(super) fn define(command: Command) -> Command {
    let clients = CLIENTS.each_ref().map(|client| PossibleValue::new(client.name));
    command
        .about("Add Dayshift to an MCP client's settings")
        .after_help(
            "Everything else in the client's file is kept, and so are an entry's args and env. \
             The entry gives the client's agents the queue that this shell has. It never holds a \
             token or a password. Claude Code, Codex, Gemini CLI, Cursor and OpenCode also get \
             `dayshift hook`.\n\n\
             --toolsets, --local-timezone and --server are stored in the entry. For a time server \
             alone, which adds no hook: dayshift setup claude-code --toolsets time",
        )
        .arg(Arg::new("client").required(true).ignore_case(true).value_parser(clients))
        .arg(switch("project", "Set up the project in this folder, not the user"))
        .arg(switch(
            "trust",
            "Let Gemini CLI call every Dayshift tool unasked, as it must when headless",
        ))
        .arg(switch("print", "Show the entry and its file, and change nothing"))
        .arg(switch(
            "no-hook",
            "Add the MCP server alone, and leave the client's hooks as they are",
        ))
        .arg(
            switch("remove-hook", "Remove Dayshift's hook, and change nothing else")
                .conflicts_with_all(["no-hook", "print", "trust"]),
        )
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let name = flags.get_one::<String>("client").expect("the parser requires it");
    let client = CLIENTS.iter().find(|client| client.name.eq_ignore_ascii_case(name));
    let client = client.expect("the parser knows only these");
    if flags.contains_id("workspace") {
        return Err(Error::invalid("--workspace", "Setup does not store a workspace").with_hint(
            "Leave it out, and each agent uses its own repository's. Or add it to the entry's args",
        ));
    }
    let host = Host::current();
    let project = flags.get_flag("project");
    if flags.get_flag("remove-hook") {
        return print(&actions::remove(client, &host, project)?, flags);
    }
    let shell = Invocation {
        flag: &|name| config::flag(flags, name),
        variable: &|name| host.setting(name),
    };
    let mut launch = Launch::new(client, this_program()?, (shell.flag)("server"), shell.variable)?;
    launch.flags = stored_flags(flags)?;
    launch.trust = flags.get_flag("trust");
    if launch.trust && !client.hides_writing_tools {
        let message = format!("{} has no such setting that Dayshift needs", client.title);
        return Err(Error::invalid("--trust", message).with_hint("Leave it out"));
    }
    let uses_server = launch.server.as_ref().is_some_and(|server| server != team::OFF);
    if uses_server && host.setting(team::TOKEN).is_none() {
        terminal::note(
            "note: Run `dayshift login` in each repository, and its agents are signed in too",
        );
    }

    let toolsets = (shell.flag)("toolsets").or_else(|| stored_toolsets(client, &host, project));
    let toolsets: Toolsets = toolsets.and_then(|list| list.parse().ok()).unwrap_or_default();
    let wants_hook = toolsets.has_work_tools() && !flags.get_flag("no-hook");
    let support = Support::of(client).filter(|_| wants_hook);
    if flags.get_flag("print") {
        let file = client.file(&host, project)?.display().to_string();
        let entry = servers::example(client, &launch);
        let text = entry.trim_end().to_owned();
        let mut json = json!({"client": client.name, "file": file, "entry": entry});
        if let Some(support) = support {
            let hook = actions::show(client, support, &host, project, &launch)?;
            terminal::note(&hook.text);
            json["hook"] = hook.json;
        }
        terminal::note(&format!("{} reads its servers from {file}", client.title));
        return print(&Report { text, json }, flags);
    }

    let mut outcome = add(client, &host, project, &launch)?;
    note_differences(&shell, &outcome, &host, project);
    if let Some(support) = support {
        let hook =
            actions::install(client, support, &host, project, &outcome.file, &launch.program);
        outcome.hook = Some(hook?);
    }
    let json = json!({
        "client": client.name,
        "file": outcome.file.display().to_string(),
        "command": launch.program,
        "changed": outcome.changed,
        "replaces": outcome.replaces,
        "hook": outcome.hook.as_ref().map(|hook| &hook.json),
    });
    print(&Report { text: outcome.to_string(), json }, flags)
}

/// Those that were given, once it is known that the server will start with them.
fn stored_flags(flags: &ArgMatches) -> Result<Vec<(String, String)>> {
    let given = |name| Some((format!("--{name}"), config::flag(flags, name)?));
    let stored = Vec::from_iter(STORED_FLAGS.into_iter().filter_map(given));
    if !stored.is_empty() {
        Config::read(Some(flags))?.service()?;
    }
    Ok(stored)
}

/// The `--toolsets` of the entry that the client has already.
fn stored_toolsets(client: &'static McpClient, host: &Host, project: bool) -> Option<String> {
    let list = ServerList::read(client, &client.file(host, project).ok()?).ok()?;
    entry::flag_value(&list.dayshift()?.arguments(), "--toolsets").map(str::to_owned)
}

fn print(report: &Report, flags: &ArgMatches) -> Result<ExitCode> {
    if flags.get_flag("json") {
        terminal::print(&report.json.to_string())?;
    } else {
        terminal::print(&terminal::escape_controls(&report.text))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Says what setting up could not mend, such as a choice that the entry already held.
fn note_differences(shell: &Invocation<'_>, outcome: &Outcome, host: &Host, project: bool) {
    let Ok(list) = ServerList::read(outcome.client, &outcome.file) else { return };
    let Some(entry) = list.dayshift() else { return };
    for difference in
        differences::between(shell, entry, host, &command_for(outcome.client, project, ""))
    {
        let note = format!("note: {}: {}", outcome.client.title, difference.text);
        terminal::note(&terminal::escape_controls(&note));
    }
}

/// The command that sets `client` up, as it is quoted in advice.
pub(super) fn command_for(client: &McpClient, project: bool, more: &str) -> String {
    format!("`dayshift setup {}{}{more}`", client.name, if project { " --project" } else { "" })
}

/// Clients start their servers with a PATH of their own, so they are given the whole path.
pub(super) fn this_program() -> Result<String> {
    let path =
        std::env::current_exe().ok().and_then(|path| path.into_os_string().into_string().ok());
    path.ok_or_else(|| {
        Error::new(Code::Unavailable, "This program's own path is unknown, or is not UTF-8")
    })
}

/// What setting a client up did.
#[derive(Debug)]
struct Outcome {
    client: &'static McpClient,
    file: PathBuf,
    changed: bool,
    /// Other entries whose tools Dayshift also has.
    replaces: Vec<String>,
    hook: Option<Report>,
}

fn add(client: &'static McpClient, host: &Host, project: bool, launch: &Launch) -> Result<Outcome> {
    let file = client.file(host, project)?;
    let refusal = |reason| {
        let message = format!("{} was left as it is, because {reason}", file.display());
        Error::new(Code::Unavailable, message)
            .with_hint("Mend that and try again, or use --print and add the entry by hand")
    };
    let list = ServerList::read(client, &file).map_err(refusal)?;
    let changed = list.save(launch, !project).map_err(refusal)?;
    let replaces = list.replaced_servers().map(str::to_owned).collect();
    Ok(Outcome { client, file, changed, replaces, hook: None })
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let McpClient { title, next_step, .. } = self.client;
        let file = self.file.display();
        if self.changed {
            write!(f, "Added Dayshift to {title}, in {file}")?;
        } else {
            write!(f, "{title} already has Dayshift, in {file}")?;
        }
        if let Some(hook) = &self.hook {
            write!(f, "\n{}", hook.text)?;
        }
        if self.changed || self.hook.as_ref().is_some_and(|hook| hook.json["changed"] == true) {
            write!(f, "\n{next_step}")?;
        }
        for name in &self.replaces {
            write!(
                f,
                "\nDayshift has every tool of the server {name:?} in that file, so you can remove it."
            )?;
        }
        Ok(())
    }
}
