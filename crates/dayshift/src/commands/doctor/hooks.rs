//! Whether each client would run the hook, and on the queue that its MCP server has.

use std::path::Path;

use super::clients::check_program;
use super::{Finding, Status};
use crate::commands::setup::clients::{CLIENTS, Host, McpClient};
use crate::commands::setup::command_for;
use crate::commands::setup::hook::command::HookCommand;
use crate::commands::setup::hook::support::Support;
use crate::commands::setup::hook::{HookFile, Installed, TRUST, is_reviewed};
use crate::commands::setup::servers::ServerList;

const CHECK: &str = "hook";

pub(super) fn check(host: &Host, program: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for client in &CLIENTS {
        let Some(support) = Support::of(client) else { continue };
        let before = findings.len();
        let mut without_hook = None;
        for project in [false, true] {
            let Ok(file) = support.file(host, project) else { continue };
            // In the home folder, a project's file may be the user's.
            if project && support.file(host, false).is_ok_and(|users| users == file) {
                continue;
            }
            let servers = client.file(host, project).ok();
            let servers = servers.and_then(|file| ServerList::read(client, &file).ok());
            let site = Site { client, support, host, project, file: &file, servers };
            let (status, detail) = match HookFile::read(support, &file)
                .and_then(|it| it.installed())
            {
                Err(reason) => (Status::Warning, format!("not checked, because {reason}")),
                Ok(installed) if !installed.commands.is_empty() => site.judge(&installed, program),
                Ok(_) => {
                    if site.servers.is_some_and(|list| list.dayshift().is_some()) {
                        without_hook.get_or_insert(project);
                    }
                    continue;
                }
            };
            findings.push(Finding::new(status, CHECK, format!("{}: {detail}", file.display())));
        }
        // That may be the person's choice.
        if let Some(project) = without_hook.filter(|_| findings.len() == before) {
            let command = command_for(client, project, "");
            let detail = format!("{} has none. To add it, run {command}", client.title);
            findings.push(Finding::new(Status::Ok, CHECK, detail));
        }
    }
    findings
}

/// A file that has the hook, and the servers that are set up beside it.
struct Site<'a> {
    client: &'static McpClient,
    support: &'static Support,
    host: &'a Host,
    project: bool,
    file: &'a Path,
    servers: Option<ServerList>,
}

impl Site<'_> {
    fn judge(&self, installed: &Installed, program: &str) -> (Status, String) {
        let setup = command_for(self.client, self.project, "");
        for command in &installed.commands {
            let found = check_program(&command.program, self.host, program, &setup);
            if found.0 != Status::Ok {
                return found;
            }
        }
        let entry = self.servers.as_ref().and_then(ServerList::dayshift);
        let wanted = entry.filter(|entry| !entry.has_launcher() && !entry.is_remote());
        let wanted = wanted.map(|entry| HookCommand::like(entry, program, self.host.os));
        let differs = |wanted| installed.commands.iter().any(|it| !it.has_settings_of(&wanted));
        let warning = if installed.is_disabled {
            "this file turns all hooks off".to_owned()
        } else if !installed.missing.is_empty() {
            format!("it does not run on {}. Run {setup}", installed.missing.join(", "))
        } else if wanted.is_some_and(differs) {
            format!("its settings are not those of the server's entry. Run {setup}")
        } else if self.support.needs_trust && !is_reviewed(self.client, self.host, self.file) {
            TRUST.to_owned()
        } else {
            return (Status::Ok, "is installed".to_owned());
        };
        (Status::Warning, warning)
    }
}
