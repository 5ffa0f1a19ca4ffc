//! `dayshift requirement import`: documents from files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ArgMatches;
use dayshift_api::requirement::{Document, Source};
use dayshift_api::{Client, Code, Error, Result};
use serde_json::{Value, json};

use super::files;
use crate::cli::render;
use crate::config::Config;
use crate::terminal;

const OPERATION: &str = "requirement_import";

pub(super) fn run(config: &Config, mut arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    if arguments.get("documents").is_none() {
        let paths = match flags.get_many::<PathBuf>("PATH") {
            Some(paths) => paths.cloned().collect(),
            None => vec![files::usual_folder(config)?],
        };
        let documents = paths.iter().map(|path| documents(path)).collect::<Result<Vec<_>>>()?;
        arguments["documents"] = json!(documents.concat());
    }
    send(config, arguments, flags)
}

fn send(config: &Config, arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    let is_dry = arguments["dry_run"] == true || arguments["dry_run"] == "true";
    let answer = config.client()?.call(OPERATION, arguments)?;
    if flags.get_flag("json") {
        terminal::print(&answer.json)?;
    } else {
        render::print(OPERATION, &answer)?;
        if is_dry {
            terminal::note("note: This was a dry run, so nothing has changed");
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A file, or those Markdown files in a folder that are requirements documents.
fn documents(path: &Path) -> Result<Vec<Source>> {
    if !path.is_dir() {
        return files::read(path).map(|source| vec![source]);
    }
    let listed =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| files::unreadable(path, &error))?;
    paths.retain(|file| is_markdown(file) && file.is_file());
    paths.sort();
    let mut found = Vec::new();
    for file in paths {
        let source = files::read(&file)?;
        match has_heading(&source) {
            true => found.push(source),
            false => {
                terminal::note(&format!("note: {} is no requirements document", file.display()))
            }
        }
    }
    if found.is_empty() {
        let message = format!("There is no requirements document in {}", path.display());
        return Err(Error::new(Code::NotFound, message));
    }
    Ok(found)
}

fn is_markdown(file: &Path) -> bool {
    // macOS leaves a hidden twin of each file on other systems' disks.
    let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) && !is_hidden
}

fn has_heading(source: &Source) -> bool {
    source.text.split(['\n', '\r']).any(|line| Document::headed_by(line).is_some())
}
