//! From a file or folder to a [`Batch`].
//!
//! Each format's module knows only its shape, and hands named values to a [`Draft`]. What the
//! names, words and dates mean is decided once, for all formats, in `field`, `words` and `dates`.

mod backlog;
mod budget;
mod dates;
mod draft;
mod field;
mod fingerprint;
mod finish;
mod folder;
mod jira_links;
mod json;
mod languages;
mod links;
mod memo;
mod misread;
mod months;
mod packed;
pub(crate) mod plan;
mod source;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod todo_yaml;
mod values;
mod waits;
mod words;
mod yaml;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use dayshift_api::{Code, Error, Result};
use dayshift_time::phrase::{DateOrder, Reader};

use self::draft::Drafts;
pub use self::folder::{needs_packing, pack};
use crate::{Batch, Format, Report};

/// The most bytes that one import reads.
pub const MAX_BYTES: u64 = 256 << 20;

/// The most items that one import holds.
pub const MAX_ITEMS: usize = 250_000;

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
    read_bytes(pack(path)?, dates, options)
}

/// Reads a file's content, or what [`pack`] gave. Wall times are in the zone of `dates`.
///
/// Hand over a `Vec`: its memory is given back as it is read, and anything else is copied first.
pub fn read_bytes(bytes: impl Into<Vec<u8>>, dates: &Reader, options: &Options) -> Result<Batch> {
    let bytes = bytes.into();
    check_size(bytes.len() as u64)?;
    let mut drafts = Drafts::new(options)?;
    let format = if bytes.starts_with(plan::files::PACKED) {
        plan::read_packed(bytes, options, &mut drafts)?
    } else if packed::is_like(&bytes) {
        read_folder(bytes, options, &mut drafts)?
    } else {
        read_file(bytes, options, &mut drafts)?
    };
    finish::batch(format, drafts, dates, options)
}

fn read_folder(bytes: Vec<u8>, options: &Options, drafts: &mut Drafts) -> Result<Format> {
    let mut list = None;
    packed::survey(&bytes, &mut drafts.report, |entry| match entry.role {
        packed::LIST => list = Some(entry.range()),
        json::task_master::STATE => {
            drafts.current_tag = json::task_master::current_tag(entry.content);
        }
        _ => {}
    })?;
    match list {
        Some(list) => read_file(source::only(bytes, list), options, drafts),
        None => backlog::read_packed(bytes, options, drafts),
    }
}

fn read_file(bytes: Vec<u8>, options: &Options, drafts: &mut Drafts) -> Result<Format> {
    if table::workbook::is_like(&bytes) {
        return table::workbook::read(&bytes, drafts);
    }
    let text = text::decode(bytes, options, "the file", &mut drafts.report)?;
    read_text(text, drafts)
}

fn read_text(text: String, drafts: &mut Drafts) -> Result<Format> {
    if text.trim().is_empty() {
        Err(refusal("The file is empty").with_hint("Export it again"))
    } else if plan::export::is_like(&text) {
        plan::export::read(text, drafts)
    } else if plan::read_unnamed(&text, drafts)? {
        Ok(Format::Markdown)
    } else if json::is_like(&text) {
        json::read(text, drafts)
    } else if backlog::is_like(&text) {
        backlog::read(&text, drafts)
    } else if todo_yaml::is_like(&text) && !is_titled_table(&text, drafts) {
        todo_yaml::read(&text, drafts)
    } else {
        table::read(text, drafts)
    }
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
    let mut bytes = Vec::new();
    load_onto(&mut bytes, path, allowance)?;
    Ok(bytes)
}

/// Appends a file to `bytes`, and gives its size.
fn load_onto(bytes: &mut Vec<u8>, path: &Path, allowance: u64) -> Result<usize> {
    let failed = |error| unreadable(path, &error);
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > allowance {
        return Err(too_large());
    }
    file.take(allowance + 1).read_to_end(bytes).map_err(failed)
}

/// The text of a small file, to tell what it is.
fn peek(file: &Path) -> Option<String> {
    // Opening a pipe would wait for a writer.
    let bytes = file.is_file().then(|| load(file, 1 << 20))?.ok()?;
    text::decode(bytes, &Options::default(), "", &mut Report::default()).ok()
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
