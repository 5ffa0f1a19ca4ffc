//! `dayshift import`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use dayshift_api::work::{Imported, WorkspaceGet, WorkspaceUndoImport};
use dayshift_api::{Client, Code, Error, Operation, Result};
use dayshift_formats::DateOrder;
use dayshift_remote::Remote;
use dayshift_views::import::Account;
use dayshift_work::{Import, Transfer};
use serde_json::json;

use super::requirement::import::instead_of_todos;
use super::switch;
use crate::config::Config;
use crate::progress::Bar;
use crate::team::{self, User};
use crate::{render, terminal};

pub(super) fn define(command: Command) -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name);
    let pair = |text: &str| {
        let pair = text.split_once('=').map(|(field, name)| (field.to_owned(), name.to_owned()));
        pair.ok_or("write it as FIELD=NAME, such as title=Job")
    };
    command
        .about("Bring in TODOs from another tracker, a spreadsheet or a plan, or restore an export")
        .after_help(
            "Reads Beads, Task Master, Backlog.md, GitHub, Jira, Linear, Asana, Trello, todo.yaml, \
             a CSV or .xlsx of your own, plans in Markdown (TODO.md, spec-kit, Kiro) and \
             requirement documents: up to 256 MB and 250,000 items. It adds all or nothing. \
             Importing again adds only new items and missing links.",
        )
        .args([
            Arg::new("path")
                .required_unless_present("undo")
                .value_name("FILE_OR_FOLDER")
                .value_parser(value_parser!(PathBuf))
                .help("Its format is told by its content; - is standard input"),
            switch("dry-run", "Only tell what would happen"),
            switch("undo", "Take back the latest import, or the one whose file or id is given")
                .conflicts_with_all(["date-order", "column", "encoding", "source"]),
            flag("date-order")
                .value_name("ORDER")
                .value_parser(["dmy", "mdy"])
                .ignore_case(true)
                .help("How to read 03/04/2026 [default: as the file's other dates show]"),
            flag("column")
                .value_name("FIELD=NAME")
                .action(ArgAction::Append)
                .value_parser(pair)
                .help("The column that holds a field, such as title=Job or ignore=Name"),
            flag("encoding").value_name("NAME").help("Such as windows-1252 [default: detected]"),
            flag("source")
                .value_name("NAME")
                .help("Keeps this list's ids apart from another's [default: the format's name]"),
        ])
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let path = flags.get_one::<PathBuf>("path").filter(|path| path.as_os_str() != "-");
    if flags.get_flag("undo") {
        return undo(path, flags);
    }
    if let Some(outcome) = path.and_then(|path| instead_of_todos(path, flags)) {
        return outcome;
    }
    let config = Config::read(Some(flags))?;
    let workspace = config.resolved_workspace()?;
    let path = path.map(PathBuf::as_path);
    let imported = import(&config, &workspace, path, &how(path, flags), User::Command)?;
    if config.team.is_some() {
        note_another_name(&config, workspace, &imported.workspaces)?;
    }
    if flags.get_flag("json") {
        terminal::print(&json!(imported).to_string())?
    } else {
        let text = render::import::account(&Account::of(&imported));
        terminal::print(&terminal::escape_controls(&text))?
    }
    Ok(ExitCode::SUCCESS)
}

fn undo(path: Option<&PathBuf>, flags: &ArgMatches) -> Result<ExitCode> {
    let operation = WorkspaceUndoImport::SPEC.name;
    let import = path.map(|path| name_of(path));
    let arguments = json!({"import": import, "dry_run": flags.get_flag("dry-run")});
    let answer = Config::read(Some(flags))?.client()?.call(operation, arguments)?;
    render::print(operation, &answer, flags)?;
    Ok(ExitCode::SUCCESS)
}

/// What the list of imports calls a file or folder: its path from here, or else its own name.
pub(crate) fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    let below = whole.strip_prefix(here).ok().filter(|below| !below.as_os_str().is_empty());
    let name = below.map(Path::as_os_str).or(whole.file_name()).unwrap_or(whole.as_os_str());
    name.to_string_lossy().into_owned()
}

fn how(path: Option<&Path>, flags: &ArgMatches) -> Import {
    let mut how = Import {
        dry_run: flags.get_flag("dry-run"),
        source: flags.get_one("source").cloned(),
        name: path.map(name_of),
        ..Import::default()
    };
    how.reading.encoding = flags.get_one("encoding").cloned();
    how.reading.columns = flags.get_many("column").into_iter().flatten().cloned().collect();
    how.reading.date_order = flags.get_one::<String>("date-order").map(|order| {
        if order.eq_ignore_ascii_case("dmy") { DateOrder::Dmy } else { DateOrder::Mdy }
    });
    how
}

/// Imports a file or folder, or else standard input. Only a command shows its progress.
pub(crate) fn import(
    config: &Config,
    workspace: &str,
    path: Option<&Path>,
    how: &Import,
    user: User,
) -> Result<Imported> {
    if let Some(team) = &config.team {
        return send(&team.remote(&config.workspace, user)?, workspace, path, how, user);
    }
    let service = config.service_in(workspace)?;
    let transfer = Transfer::new(&service);
    let mut bar = matches!(user, User::Command).then(|| Bar::on_terminal("Importing"));
    let progress = &mut |done, total| {
        if let Some(bar) = &mut bar {
            bar.show(done, total);
        }
    };
    match path {
        Some(path) => transfer.import(path, how, progress),
        None => transfer.import_from(io::stdin().lock(), how, progress),
    }
}

fn send(
    remote: &Remote,
    workspace: &str,
    path: Option<&Path>,
    how: &Import,
    user: User,
) -> Result<Imported> {
    let file = path.map_or_else(standard_input, dayshift_formats::pack);
    let file = file.map_err(|error| match error.code {
        Code::LimitExceeded => {
            error.with_hint("Split it. A larger export is restored where the server runs")
        }
        _ => error,
    })?;
    let pairs = how.reading.columns.iter();
    let columns = Vec::from_iter(pairs.map(|(field, name)| format!("{field}={name}")));
    let date_order = how.reading.date_order.map(|order| match order {
        DateOrder::Dmy => "dmy",
        DateOrder::Mdy => "mdy",
    });
    let mut query = vec![("workspace", workspace)];
    for (name, value) in [
        ("name", how.name.as_deref()),
        ("dry_run", how.dry_run.then_some("true")),
        ("source", how.source.as_deref()),
        ("encoding", how.reading.encoding.as_deref()),
        ("date_order", date_order),
    ] {
        query.extend(value.map(|value| (name, value)));
    }
    query.extend(columns.iter().map(|pair| ("column", pair.as_str())));
    let answer = match user {
        User::Command => team::signing_in(remote, || {
            let _bar = Bar::on_terminal("Importing");
            remote.import(&query, &file)
        })?,
        _ => remote.import(&query, &file)?,
    };
    serde_json::from_str(&answer.json).map_err(|error| {
        Error::new(Code::Unavailable, format!("The server's report cannot be read: {error}"))
    })
}

/// A repository that the file does not tell by its origin may have another name on the server.
fn note_another_name(config: &Config, workspace: String, names: &[String]) -> Result<()> {
    if !names.is_empty() {
        let client: &dyn Client = &config.client()?;
        let here = client.run(&WorkspaceGet::default()).map_or(workspace, |found| found.name);
        if !names.iter().any(|name| name.to_lowercase() == here.to_lowercase()) {
            terminal::note(&format!(
                "note: On the server this folder is the workspace {here:?}, which the file does not \
                 hold. To use one that it does, run `git config dayshift.workspace NAME`"
            ));
        }
    }
    Ok(())
}

fn standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(dayshift_formats::MAX_BYTES + 1).read_to_end(&mut bytes);
    let size = read.map_err(|error| terminal::failure("Cannot read standard input", &error))?;
    dayshift_formats::check_size(size as u64)?;
    Ok(bytes)
}
