//! `dayshift import`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use dayshift_api::Result;
use dayshift_formats::{DateOrder, Note};
use dayshift_service::{Import, Imported, Transfer};

use crate::cli::requirement;
use crate::config::Config;
use crate::progress::Bar;
use crate::terminal;

pub(super) fn define(command: Command) -> Command {
    let flag = |name: &'static str| Arg::new(name).long(name);
    let pair = |text: &str| {
        let pair = text.split_once('=').map(|(field, name)| (field.to_owned(), name.to_owned()));
        pair.ok_or("write it as FIELD=NAME, such as title=Job")
    };
    command
        .about("Bring in TODOs from another tracker or a spreadsheet, or restore an export")
        .after_help(
            "Reads Beads, Task Master, Backlog.md, todo.yaml, GitHub's JSON, and CSV from Jira, \
             Linear, GitHub or a spreadsheet: up to 256 MB and 250,000 items. It adds all or \
             nothing, and leaves alone what an earlier import brought. Requirements documents go to \
             `dayshift requirement import`.",
        )
        .args([
            Arg::new("path")
                .required(true)
                .value_name("FILE_OR_FOLDER")
                .value_parser(value_parser!(PathBuf))
                .help("Its format is told by its content; - is standard input"),
            flag("dry-run").action(ArgAction::SetTrue).help("Only tell what would happen"),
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
    if let Some(outcome) = path.and_then(|path| requirement::instead_of_todos(path, flags)) {
        return outcome;
    }
    let mut how = Import::default();
    how.dry_run = flags.get_flag("dry-run");
    how.source = flags.get_one("source").cloned();
    how.reading.encoding = flags.get_one("encoding").cloned();
    how.reading.columns = flags.get_many("column").into_iter().flatten().cloned().collect();
    how.reading.date_order = flags.get_one::<String>("date-order").map(|order| {
        if order.eq_ignore_ascii_case("dmy") { DateOrder::Dmy } else { DateOrder::Mdy }
    });
    let service = Config::read(Some(flags))?.service_in_workspace()?;
    let (transfer, mut bar) = (Transfer::new(&service), Bar::on_terminal("Importing"));
    let progress = &mut |done, total| bar.show(done, total);
    let imported = match path {
        Some(path) => transfer.import(path, &how, progress),
        None => transfer.import_from(io::stdin().lock(), &how, progress),
    }?;
    drop(bar);
    match flags.get_flag("json") {
        true => terminal::print(&serde_json::json!(imported).to_string())?,
        false => terminal::print(&terminal::inert(&describe(&imported)))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(imported: &Imported) -> String {
    let verb = if imported.dry_run { "Would import" } else { "Imported" };
    let mut text = format!("{verb} {} from {}", todos(imported.imported), imported.format);
    if !imported.workspaces.is_empty() {
        text += &format!(" into {}", imported.workspaces.join(", "));
    }
    for (name, count) in [
        ("open", imported.open),
        ("done", imported.done),
        ("cancelled", imported.cancelled),
        ("subtasks", imported.subtasks),
        ("dependencies", imported.dependencies),
        ("comments", imported.comments),
        ("already here", imported.already_here),
    ] {
        if count > 0 {
            text += &format!("\n  {name:<13} {count}");
        }
    }
    let report = &imported.report;
    let mut left_out: Vec<String> = report.left_out.iter().map(note).collect();
    if !report.unused_fields.is_empty() {
        let names = Vec::from_iter(report.unused_fields.iter().map(|name| format!("{name:?}")));
        left_out.push(format!("Fields that a TODO has no place for: {}", names.join(", ")));
    }
    for (heading, lines) in
        [("Left out", left_out), ("Assumed", report.assumed.iter().map(note).collect())]
    {
        if !lines.is_empty() {
            text += &format!("\n\n{heading}:\n  {}", lines.join("\n  "));
        }
    }
    text
}

fn note(note: &Note) -> String {
    let shown = &note.examples[..note.examples.len().min(3)];
    let more = if note.count > shown.len() { "; …" } else { "" };
    format!("{} ({}): {}{more}", note.reason, note.count, shown.join("; "))
}

pub(super) fn todos(count: u64) -> String {
    format!("{count} TODO{}", if count == 1 { "" } else { "s" })
}
