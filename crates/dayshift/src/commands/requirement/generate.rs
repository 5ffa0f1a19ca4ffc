//! `dayshift requirement generate`: printing a document, or writing or checking the files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::requirement::{
    Document, Format, Imported, RequirementGenerate, RequirementImport, Source,
};
use dayshift_api::{Client, Code, Error, Result};
use serde_json::{Value, json};

use super::files;
use crate::commands::switch;
use crate::config::Config;
use crate::draft::{Draft, Readers};
use crate::render;
use crate::terminal;

/// A document as it should be, and as it is.
struct Target {
    path: PathBuf,
    text: String,
    /// `None` if there is no such file.
    found: Option<Result<Source>>,
}

impl Target {
    /// What git or an editor does to line ends does not make a file stale.
    fn is_current(&self) -> bool {
        let Some(Ok(found)) = &self.found else { return false };
        let [found, wanted] =
            [&found.text, &self.text].map(|it| it.trim().lines().map(str::trim_end));
        found.eq(wanted)
    }

    fn status(&self, is_check: bool) -> &'static str {
        match (self.is_current(), is_check, &self.found) {
            (true, ..) => "unchanged",
            (false, false, _) => "written",
            (false, true, None) => "missing",
            (false, true, Some(_)) => "stale",
        }
    }
}

pub(crate) fn define(command: Command) -> Command {
    command
        .about("Write the documents into docs/requirements, or print the one that is named")
        .after_help(
            "With no document, all five are written as Markdown, and together as index.html, \
             into docs/requirements of this worktree. A named document is printed, unless \
             --write, --out or --check is given.",
        )
        .args([
            switch("write", "Write the named document's file instead of printing it"),
            Arg::new("out")
                .long("out")
                .value_name("FOLDER")
                .value_parser(value_parser!(PathBuf))
                .help("Write into this folder"),
            switch("check", "Write nothing, and fail if a file is missing or stale"),
            switch("force", "Overwrite even a file that holds what the store has not seen")
                .conflicts_with("check"),
        ])
}

pub(crate) fn run(config: &Config, arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    let client: &dyn Client = &config.client()?;
    let choice = |name: &str| json!(arguments[name].as_str().map(str::to_lowercase));
    let document: Option<Document> = serde_json::from_value(choice("document")).unwrap_or_default();
    let format: Option<Format> = serde_json::from_value(choice("format")).unwrap_or_default();
    let out = flags.get_one::<PathBuf>("out");
    let is_json = flags.get_flag("json");
    let write = flags.get_flag("write");
    let check = flags.get_flag("check");
    let force = flags.get_flag("force");
    if document.is_some() && out.is_none() && !(write || check || force) {
        let generated = client.run(&RequirementGenerate { document, format, workspace: None })?;
        if is_json {
            terminal::print(&json!(generated).to_string())?
        } else {
            terminal::print_document(generated.text.trim_end())?
        }
        return Ok(ExitCode::SUCCESS);
    }

    let folder = out.cloned().map_or_else(|| files::usual_folder(config), Ok)?;
    let wanted = wanted(document.unwrap_or_default(), format).into_iter();
    let targets = wanted.map(|(document, format)| target(client, &folder, document, format));
    let targets = targets.collect::<Result<Vec<_>>>()?;
    let stale = Vec::from_iter(targets.iter().filter(|target| !target.is_current()));
    if !check {
        if !force {
            stale.iter().try_for_each(|target| refuse_to_lose(client, target))?;
        }
        for Target { path, text, .. } in &stale {
            let failed =
                |error| terminal::failure(&format!("Cannot write {}", path.display()), &error);
            fs::create_dir_all(&folder).map_err(failed)?;
            replace(path, text).map_err(failed)?;
        }
    }
    let rows =
        targets.iter().map(|it| [it.status(check).to_owned(), it.path.display().to_string()]);
    terminal::print(&if is_json {
        let files = rows.map(|[status, path]| json!({"path": path, "status": status}));
        json!({"files": Vec::from_iter(files)}).to_string()
    } else {
        terminal::escape_controls(&render::table(rows.map(Vec::from))).into_owned()
    })?;
    if check && !stale.is_empty() {
        terminal::note(
            "error: The documents are not up to date\nhint: Run this again without --check",
        );
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// The whole is five Markdown files and one web page.
fn wanted(document: Document, format: Option<Format>) -> Vec<(Document, Format)> {
    if document != Document::All {
        return vec![(document, format.unwrap_or_default())];
    }
    let parts = Document::PARTS.map(|part| (part, Format::Markdown));
    let all = parts.into_iter().chain([(Document::All, Format::Html)]);
    all.filter(|(_, its)| format.is_none_or(|format| format == *its)).collect()
}

fn target(
    client: &dyn Client,
    folder: &Path,
    document: Document,
    format: Format,
) -> Result<Target> {
    let path = folder.join(match (document, format) {
        (_, Format::Markdown) => format!("{document}.md"),
        (Document::All, Format::Html) => "index.html".to_owned(),
        (_, Format::Html) => format!("{document}.html"),
    });
    let input =
        RequirementGenerate { document: Some(document), format: Some(format), workspace: None };
    let found = path.exists().then(|| files::read(&path));
    Ok(Target { text: client.run(&input)?.text, path, found })
}

/// Refuses if importing the file would give the store anything, or if that cannot be told.
fn refuse_to_lose(client: &dyn Client, target: &Target) -> Result<()> {
    let Some(found) = target.found.clone() else { return Ok(()) };
    let would = found.and_then(|source| {
        if source.text.trim().is_empty() {
            return Ok(Imported::default());
        }
        let documents = vec![source];
        client.run(&RequirementImport {
            documents,
            dry_run: Some(true),
            ..RequirementImport::default()
        })
    });
    let unseen = match would {
        Ok(would) => {
            let new = would.created.iter().map(|id| format!("{id} is new"));
            let edited = would.updated.iter().map(|id| format!("{id} is edited"));
            let links = (would.links_added > 0).then(|| "there are new links".to_owned());
            new.chain(edited).chain(links).chain(would.left_out).take(3).collect()
        }
        Err(error) => vec![error.message],
    };
    if unseen.is_empty() {
        return Ok(());
    }
    let path = target.path.display();
    let unseen = unseen.join("; ");
    let message =
        format!("Nothing was written, since {path} holds what the store has not seen ({unseen})");
    let folder = target.path.parent().unwrap_or(&target.path).display();
    Err(Error::new(Code::VersionConflict, message).with_hint(format!(
        "`dayshift requirement import {folder}` takes requirements in, and --force overwrites the file"
    )))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let draft = Draft::new(path, Readers::Usual)?;
    draft.file().write_all(text.as_bytes())?;
    draft.commit()
}
