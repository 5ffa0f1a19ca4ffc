//! `dayshift requirement import`: documents from files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::requirement::{Document, RequirementImport, Source};
use dayshift_api::{Client, Code, Error, Operation, Result};
use serde_json::{Value, json};

use super::files;
use crate::commands::text_file;
use crate::config::Config;
use crate::render;
use crate::terminal;

const OPERATION: &str = RequirementImport::SPEC.name;

pub(crate) fn define(command: Command) -> Command {
    let paths = Arg::new("PATH")
        .value_parser(value_parser!(PathBuf))
        .num_args(1..)
        .conflicts_with("documents")
        .help("Markdown files, or their folder [default: docs/requirements]");
    // The operation's example gives the documents' text, where people give paths.
    command.mut_arg("documents", |flag| flag.required(false).hide(true)).arg(paths).after_help(None)
}

pub(crate) fn run(config: &Config, mut arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    if arguments.get("documents").is_none() {
        let paths = match flags.get_many::<PathBuf>("PATH") {
            Some(paths) => paths.cloned().collect(),
            None => vec![files::usual_folder(config)?],
        };
        let documents =
            paths.iter().map(|path| documents(path, note_other)).collect::<Result<Vec<_>>>()?;
        arguments["documents"] = json!(documents.concat());
    }
    send(config, arguments, flags)
}

/// What `dayshift import` does with a path that leads to requirements documents, if this one does.
pub(crate) fn instead_of_todos(path: &Path, flags: &ArgMatches) -> Option<Result<ExitCode>> {
    leads_to_documents(path).then(|| {
        let arguments =
            json!({"documents": documents(path, note_other)?, "dry_run": flags.get_flag("dry-run")});
        send(&Config::read(Some(flags))?, arguments, flags)
    })
}

pub(crate) fn leads_to_documents(path: &Path) -> bool {
    let files = if path.is_dir() {
        markdown_files(path).unwrap_or_default()
    } else {
        vec![path.to_owned()]
    };
    files.iter().any(|file| starts_as_a_document(file))
}

fn note_other(file: &Path) {
    terminal::note(&format!("note: {} is no requirements document", file.display()));
}

fn starts_as_a_document(file: &Path) -> bool {
    let mut start = Vec::new();
    // What is read from a pipe would be lost to the reader of TODOs.
    let is_read = file.is_file()
        && File::open(file).and_then(|it| it.take(1000).read_to_end(&mut start)).is_ok();
    is_read && Document::starts(&start)
}

fn send(config: &Config, arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    let is_dry = arguments["dry_run"] == true || arguments["dry_run"] == "true";
    let answer = config.client()?.call(OPERATION, arguments)?;
    render::print(OPERATION, &answer, flags)?;
    if is_dry && !flags.get_flag("json") {
        terminal::note("note: This was a dry run, so nothing has changed");
    }
    Ok(ExitCode::SUCCESS)
}

/// A file, or those Markdown files in a folder that are requirements documents.
pub(crate) fn documents(path: &Path, on_other: fn(&Path)) -> Result<Vec<Source>> {
    if !path.is_dir() {
        let mut source = files::read(path)?;
        // The ids in a spec's folder get that folder's name, from wherever it is imported.
        if !has_heading(&source) {
            source.name = Some(dayshift_formats::name_in_repository(path));
        }
        return Ok(vec![source]);
    }
    let mut found = Vec::new();
    for file in markdown_files(path)? {
        let source = files::read(&file)?;
        if has_heading(&source) { found.push(source) } else { on_other(&file) }
    }
    if found.is_empty() {
        let message = format!("There is no requirements document in {}", path.display());
        return Err(Error::new(Code::NotFound, message));
    }
    Ok(found)
}

fn markdown_files(path: &Path) -> Result<Vec<PathBuf>> {
    let listed =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| text_file::unreadable(path, &error))?;
    paths.retain(|file| is_markdown(file) && file.is_file());
    paths.sort();
    Ok(paths)
}

fn is_markdown(file: &Path) -> bool {
    // macOS leaves a hidden twin of each file on other systems' disks.
    let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) && !is_hidden
}

fn has_heading(source: &Source) -> bool {
    source.text.split(['\n', '\r']).any(|line| Document::headed_by(line).is_some())
}
