//! From a file or folder to a [`Batch`].
//!
//! Each format's module knows only its shape, and hands named values to a [`Draft`]. What the
//! names, words and dates mean is decided once, for all formats, in `field`, `words` and `dates`.

mod backlog;
mod dates;
mod draft;
mod field;
mod finish;
mod jira_links;
mod json;
mod languages;
mod links;
mod months;
pub(crate) mod plan;
mod size;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod todo_yaml;
mod waits;
mod words;
mod yaml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use dayshift_api::{Code, Error, Result};
use dayshift_time::phrase::{DateOrder, Reader};

use self::draft::{Draft, Drafts};
use crate::{Batch, Format};

/// The most bytes that one import reads.
pub const MAX_BYTES: u64 = 256 << 20;

/// The most items that one import holds.
pub const MAX_ITEMS: usize = 250_000;

/// Where trackers keep their file, under a repository or their own folder.
const USUAL_FILES: [&str; 9] = [
    ".beads/issues.jsonl",
    ".beads/beads.jsonl",
    "issues.jsonl",
    ".taskmaster/tasks/tasks.json",
    "tasks/tasks.json",
    "tasks.json",
    "docs/todo.yaml",
    "todo.yaml",
    "todo.yml",
];

/// Answers to what a file leaves open.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How `03/04/2026` is read. By default the file's other dates decide.
    pub date_order: Option<DateOrder>,
    /// A label such as `windows-1252`. By default the bytes decide.
    pub encoding: Option<String>,
    /// Pairs of a field, such as `title`, and the column that holds it.
    pub columns: Vec<(String, String)>,
}

/// Reads a file, or the tracker in a folder. Wall times are in the zone of `dates`.
pub fn read_path(path: &Path, dates: &Reader, options: &Options) -> Result<Batch> {
    read_bytes(&pack(path)?, dates, options)
}

/// A file's content, or the tracker in a folder, as [`read_bytes`] takes it on any machine.
pub fn pack(path: &Path) -> Result<Vec<u8>> {
    if !path.is_dir() && plan::files::is_named_as_plan(path) {
        return plan::files::Found::file(path).pack();
    } else if !path.is_dir() {
        return load(path, MAX_BYTES);
    }
    let mut found: Vec<_> =
        USUAL_FILES.iter().map(|name| path.join(name)).filter(|file| file.is_file()).collect();
    found.extend(backlog::find(path));
    if found.is_empty() {
        let is_data = |file: &Path| {
            ["csv", "tsv", "xlsx", "json", "jsonl", "yaml", "yml"]
                .iter()
                .any(|end| has_ending(file, end))
        };
        found.extend(list(path)?.into_iter().filter(|file| is_data(file) && file.is_file()));
        let plans = plan::files::Found::in_folder(path)?;
        if !plans.plans.is_empty() {
            return plans.passing_over(found).pack();
        }
    }
    match found.as_slice() {
        [] => Err(refusal(format!("There are no tasks in {}", path.display()))
            .with_hint("Name the tracker's file, or Backlog.md's folder")),
        [folder] if folder.is_dir() => backlog::pack(folder),
        [file] => pack(file),
        [one, other, ..] => {
            let one = one.display();
            let other = other.display();
            Err(refusal(format!("Both {one} and {other} may hold tasks")).with_hint("Name one"))
        }
    }
}

/// Reads a file's content. Wall times are in the zone of `dates`.
pub fn read_bytes(bytes: &[u8], dates: &Reader, options: &Options) -> Result<Batch> {
    check_size(bytes.len() as u64)?;
    size::check_values(bytes)?;
    if let Some(files) = bytes.strip_prefix(plan::files::PACKED) {
        return plan::read_packed(files, dates, options);
    }
    let mut drafts = Drafts::new(options)?;
    if let Some(files) = bytes.strip_prefix(backlog::PACKED) {
        backlog::read_packed(files, options, &mut drafts)?;
        return finish::batch(Format::Backlog, drafts, dates, options);
    }
    if table::workbook::is_like(bytes) {
        let format = table::workbook::read(bytes, &mut drafts)?;
        return finish::batch(format, drafts, dates, options);
    }
    let text = text::decode(bytes, options, "the file", &mut drafts.report)?;
    let format = if text.trim().is_empty() {
        return Err(refusal("The file is empty").with_hint("Export it again"));
    } else if let Some(format) = plan::read_unnamed(&text, &mut drafts)? {
        format
    } else if json::is_like(&text) {
        json::read(&text, &mut drafts)?
    } else if let Some(parts) = backlog::split(&text) {
        let draft = backlog::task(parts, Draft::at("the file"), &mut drafts)?;
        drafts.push(draft)?;
        Format::Backlog
    } else if todo_yaml::is_like(&text) && !is_titled_table(&text, &drafts) {
        todo_yaml::read(&text, &mut drafts)?
    } else {
        table::read(&text, &mut drafts)?
    };
    finish::batch(format, drafts, dates, options)
}

/// A table looks like YAML if it is under a line such as `Exported: today` and has a list in a cell.
fn is_titled_table(text: &str, drafts: &Drafts) -> bool {
    table::has_header(text, &drafts.names) && yaml::parse(text, "").is_err()
}

/// Refuses a file of more than [`MAX_BYTES`].
pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
}

fn load(path: &Path, allowance: u64) -> Result<Vec<u8>> {
    let failed = |error| unreadable(path, &error);
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > allowance {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(allowance + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

/// What a folder holds, in order, without hidden files.
fn list(folder: &Path) -> Result<Vec<std::path::PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(|error| unreadable(folder, &error))? {
        let entry = entry.map_err(|error| unreadable(folder, &error))?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidArgument, message)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let missing = error.kind() == io::ErrorKind::NotFound;
    let code = if missing { Code::NotFound } else { Code::InvalidArgument };
    Error::new(code, format!("Cannot read {}: {error}", path.display()))
}

fn too_large() -> Error {
    Error::new(Code::LimitExceeded, format!("An import reads at most {} MB", MAX_BYTES >> 20))
        .with_hint("Split it, and import the parts in turn")
}
