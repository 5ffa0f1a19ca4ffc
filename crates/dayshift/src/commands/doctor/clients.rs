//! Which MCP clients are set up, whether they could start their command, and whether its work
//! would be this shell's.
//!
//! No command is run: a project's file may come from anyone.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Finding, Status};
use crate::commands::setup::clients::{CLIENTS, Host, McpClient};
use crate::commands::setup::command_for;
use crate::commands::setup::differences::{self, Invocation};
use crate::commands::setup::entry::Entry;
use crate::commands::setup::servers::ServerList;

pub(super) fn check(shell: &Invocation<'_>, host: &Host, program: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for client in &CLIENTS {
        let mut checked = None;
        for project in [false, true] {
            let Ok(file) = client.file(host, project) else { continue };
            // In the home folder, a project's file may be the user's.
            if checked.as_ref() == Some(&file) {
                continue;
            }
            for (status, detail) in check_file(client, &file, project, shell, host, program) {
                let detail = format!("{}: {detail}", file.display());
                findings.push(Finding::new(status, client.name, detail));
            }
            checked = Some(file);
        }
    }
    if findings.is_empty() {
        let advice = "none is set up. Run `dayshift setup CLIENT`";
        findings.push(Finding::new(Status::Warning, "clients", advice));
    }
    findings
}

fn check_file(
    client: &'static McpClient,
    file: &Path,
    project: bool,
    shell: &Invocation<'_>,
    host: &Host,
    program: &str,
) -> Vec<(Status, String)> {
    let list = match ServerList::read(client, file) {
        Ok(list) => list,
        Err(reason) => return vec![(Status::Warning, format!("not checked, because {reason}"))],
    };
    let setup_command = command_for(client, project, "");
    let Some(entry) = list.dayshift() else {
        let advice = |name| {
            format!(
                "the server {name:?} has only tools that Dayshift has. To add Dayshift, run {setup_command}"
            )
        };
        return list.replaced_servers().map(|name| (Status::Warning, advice(name))).collect();
    };
    let clashes = list.replaced_servers().map(|name| {
        (Status::Warning, format!("the server {name:?} has the same tools, so remove it"))
    });
    let mut findings = vec![check_entry(&entry, host, program, &setup_command)];
    if entry.command().is_some() && !entry.has_launcher() {
        for difference in differences::between(shell, entry, host, &setup_command) {
            let status = if difference.is_problem { Status::Problem } else { Status::Warning };
            findings.push((status, difference.text));
        }
    }
    findings.extend(clashes);
    findings
}

fn check_entry(
    entry: &Entry<'_>,
    host: &Host,
    program: &str,
    setup_command: &str,
) -> (Status, String) {
    match entry.command() {
        _ if entry.is_remote() => (Status::Ok, "uses a URL, which was not tried".into()),
        None => (Status::Problem, format!("names no command. Run {setup_command}")),
        Some(command) => check_program(command, host, program, setup_command),
    }
}

/// Whether `command` starts `program`.
pub(super) fn check_program(
    command: &str,
    host: &Host,
    program: &str,
    setup_command: &str,
) -> (Status, String) {
    if command.contains('$') {
        return (Status::Ok, "has a variable in its command, which was not checked".into());
    }
    let is_this_program =
        |path: &Path| fs::canonicalize(path).ok() == fs::canonicalize(program).ok();
    match locate(command, host) {
        Some(path) if is_this_program(&path) => (Status::Ok, "runs this program".into()),
        Some(path) => (Status::Warning, format!("runs {}, not this program", path.display())),
        // Flags are left out, in case a whole command line with a token was pasted there.
        None => {
            let shown = command.split(" -").next().unwrap_or_default();
            (Status::Problem, format!("{shown} is missing or cannot be run. Run {setup_command}"))
        }
    }
}

/// The program that `command` starts: a path from the project's folder, or a name on PATH.
fn locate(command: &str, host: &Host) -> Option<PathBuf> {
    let folders = if command.contains(std::path::is_separator) {
        vec![host.folder.clone()]
    } else {
        env::split_paths(host.variable("PATH")?).collect()
    };
    let names = [command.to_owned(), format!("{command}{}", env::consts::EXE_SUFFIX)];
    let paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    paths.into_iter().find(|path| fs::metadata(path).is_ok_and(|found| can_run(&found)))
}

fn can_run(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(file) & 0o111 == 0 {
        return false;
    }
    file.is_file()
}
