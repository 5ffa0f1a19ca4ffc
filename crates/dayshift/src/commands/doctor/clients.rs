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
        let mut files: Vec<_> = [false, true]
            .into_iter()
            .filter_map(|project| Some((client.file(host, project).ok()?, project)))
            .collect();
        // In the home folder, a project's file may be the user's.
        files.dedup_by(|a, b| a.0 == b.0);
        for (file, project) in files {
            let found = check_file(client, &file, project, shell, host, program).into_iter();
            findings.extend(found.map(|(status, detail)| {
                Finding::new(status, client.name, format!("{}: {detail}", file.display()))
            }));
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
    let mend = command_for(client, project);
    let Some(entry) = list.dayshift() else {
        let advice = |name| {
            format!(
                "the server {name:?} has only tools that Dayshift has. To add Dayshift, run {mend}"
            )
        };
        return list.replaced_servers().map(|name| (Status::Warning, advice(name))).collect();
    };
    let clashes = list.replaced_servers().map(|name| {
        (Status::Warning, format!("the server {name:?} has the same tools, so remove it"))
    });
    let mut findings = vec![check_entry(&entry, host, program, &mend)];
    if entry.command().is_some() && !entry.has_launcher() {
        for difference in differences::between(shell, entry, host, &mend) {
            let status = if difference.is_problem { Status::Problem } else { Status::Warning };
            findings.push((status, difference.text));
        }
    }
    findings.extend(clashes);
    findings
}

fn check_entry(entry: &Entry<'_>, host: &Host, program: &str, mend: &str) -> (Status, String) {
    let command = match entry.command() {
        _ if entry.is_remote() => return (Status::Ok, "uses a URL, which was not tried".into()),
        None => return (Status::Problem, format!("names no command. Run {mend}")),
        Some(command) if command.contains('$') => {
            return (Status::Ok, "has a variable in its command, which was not checked".into());
        }
        Some(command) => command,
    };
    let is_this_program =
        |path: &Path| fs::canonicalize(path).ok() == fs::canonicalize(program).ok();
    match locate(command, host) {
        Some(path) if is_this_program(&path) => (Status::Ok, "runs this program".into()),
        Some(path) => (Status::Warning, format!("runs {}, not this program", path.display())),
        // Flags are left out, in case a whole command line with a token was pasted there.
        None => {
            let shown = command.split(" -").next().unwrap_or_default();
            (Status::Problem, format!("{shown} is missing or cannot be run. Run {mend}"))
        }
    }
}

/// The program that `command` starts: a path from the project's folder, or a name on PATH.
fn locate(command: &str, host: &Host) -> Option<PathBuf> {
    let folders = match command.contains(std::path::is_separator) {
        true => vec![host.folder.clone()],
        false => env::split_paths(host.variable("PATH")?).collect(),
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
