//! Finds the tracker in a folder, and packs what it takes to read it.

use std::path::{Path, PathBuf};

use dayshift_api::Result;

use super::backlog::Backlog;
use super::json::{beads_folder, task_master};
use super::packed::{LIST, Packer};
use super::plan::files::{Found, is_named_as_plan};
use super::{MAX_BYTES, has_ending, list, load, refusal};

/// Where trackers keep their file, under a repository or their own folder.
const USUAL_FILES: [&str; 7] = [
    "issues.jsonl",
    ".taskmaster/tasks/tasks.json",
    "tasks/tasks.json",
    "tasks.json",
    "docs/todo.yaml",
    "todo.yaml",
    "todo.yml",
];

const TABLE_ENDINGS: [&str; 4] = ["csv", "tsv", "xlsx", "jsonl"];

/// Most JSON and YAML is settings, so such a file counts only with one of these in its name.
const TELLING_NAMES: [&str; 10] =
    ["task", "todo", "issue", "ticket", "backlog", "export", "plan", "trello", "asana", "jira"];

const OTHER_LISTS: &str = "Other files that may hold tasks: import each by its name";

enum Tracker {
    Backlog(Backlog),
    /// Beads' folder.
    Beads(PathBuf),
    File(PathBuf),
}

impl Tracker {
    fn path(&self) -> &Path {
        match self {
            Self::Backlog(backlog) => backlog.path(),
            Self::Beads(path) | Self::File(path) => path,
        }
    }

    /// Whether reading it takes `file`, or names it as left out.
    fn accounts_for(&self, file: &Path) -> bool {
        match self {
            Self::Backlog(backlog) => backlog.covers(file),
            Self::Beads(path) | Self::File(path) => file.starts_with(path),
        }
    }
}

/// Whether [`pack`] gives more than the content of `path`, since what is around it matters too.
pub fn needs_packing(path: &Path) -> bool {
    path.is_dir() || is_named_as_plan(path) || beads_folder::doubt(path).is_some()
}

/// A file's content, or the tracker in a folder, as [`super::read_bytes`] takes it on any machine.
pub fn pack(path: &Path) -> Result<Vec<u8>> {
    let mut packer = Packer::new();
    if let Some(backlog) = Backlog::around(path) {
        backlog.pack(&mut packer)?;
        return Ok(packer.finish());
    }
    if !path.is_dir() && is_named_as_plan(path) {
        return Found::file(path).pack();
    }
    if !path.is_dir() {
        return pack_file(path, packer);
    }
    let mut trackers = trackers(path);
    let mut others = data_files(path)?;
    let plans = Found::in_folder(path)?;
    if trackers.is_empty() && !plans.plans.is_empty() {
        return plans.passing_over(others).pack();
    }
    others.extend(plans.plans);
    others.retain(|file| !trackers.iter().any(|tracker| tracker.accounts_for(file)));
    if trackers.is_empty() {
        trackers.extend(others.drain(..).map(Tracker::File));
    }
    for file in &others {
        packer.leave_out(OTHER_LISTS, file.strip_prefix(path).unwrap_or(file))?;
    }
    match trackers.as_slice() {
        [] => Err(refusal(format!("There are no tasks in {}", path.display()))
            .with_hint("Name the tracker's file, or Backlog.md's folder")),
        [Tracker::Backlog(backlog)] => {
            backlog.pack(&mut packer)?;
            Ok(packer.finish())
        }
        [Tracker::Beads(folder)] => pack_file(&beads_folder::current_export(folder)?, packer),
        [Tracker::File(file)] => {
            if let Some(state) = task_master::state_file(file) {
                packer.add_file(task_master::STATE, Path::new("state.json"), &state)?;
            }
            pack_file(file, packer)
        }
        [several @ .., last] => {
            let names = several.iter().map(|tracker| tracker.path().display().to_string());
            let names = names.collect::<Vec<_>>().join(", ");
            let message = format!("Each of {names} and {} may hold tasks", last.path().display());
            Err(refusal(message).with_hint("Name one"))
        }
    }
}

/// The file with what `packer` holds already, or its bare content if there is nothing to add.
fn pack_file(file: &Path, mut packer: Packer) -> Result<Vec<u8>> {
    let name = Path::new(file.file_name().unwrap_or_default());
    if let Some(doubt) = beads_folder::doubt(file) {
        packer.warn(doubt, name)?;
    }
    if packer.is_empty() {
        return load(file, MAX_BYTES);
    }
    packer.add_file(LIST, name, file)?;
    Ok(packer.finish())
}

fn trackers(folder: &Path) -> Vec<Tracker> {
    let beads = beads_folder::find(folder);
    let is_new = |file: &PathBuf| !beads.as_ref().is_some_and(|beads| file.starts_with(beads));
    let files = USUAL_FILES.iter().map(|name| folder.join(name)).filter(|file| file.is_file());
    let mut found: Vec<_> = files.filter(is_new).map(Tracker::File).collect();
    found.extend(beads.map(Tracker::Beads));
    found.extend(Backlog::find(folder).map(Tracker::Backlog));
    found
}

/// The files in `folder` itself that may be exports or lists.
fn data_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = list(folder)?;
    let is_alone = files.len() == 1;
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_telling = is_alone || TELLING_NAMES.iter().any(|word| name.contains(word));
        let is_table = TABLE_ENDINGS.iter().any(|ending| has_ending(file, ending));
        let is_tree = ["json", "yaml", "yml"].iter().any(|ending| has_ending(file, ending));
        let is_list = is_table || (is_tree && is_telling && !name.contains("config"));
        is_list && file.is_file()
    });
    Ok(files)
}
