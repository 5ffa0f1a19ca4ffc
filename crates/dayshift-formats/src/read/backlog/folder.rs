//! Where Backlog.md keeps its files.

use std::path::{Component, Path, PathBuf};

use dayshift_api::Result;
use walkdir::{DirEntry, WalkDir};

use super::settings::setting;
use super::task::TaskFile;
use super::{MILESTONE, SETTINGS, WHOLE};
use crate::read::draft::{check_count, text};
use crate::read::packed::Packer;
use crate::read::{has_ending, peek, unreadable};

/// The folders of tasks. Stores keep keys that follow from this order, since of several tasks with
/// one id the first gets it.
const FOLDERS: [&str; 6] = ["", "tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];

const MILESTONE_FOLDERS: [&str; 2] = ["milestones", "archive/milestones"];
const DOCUMENT_FOLDERS: [&str; 3] = ["docs", "decisions", "assets"];

/// The settings at a repository's root, which may name a folder of its own.
const ROOT_CONFIG: &str = "backlog.config.yml";

pub(super) const NO_TASKS: &str = "Documents, decisions and other files that are no tasks";

/// A backlog, or the part of one that the user named.
pub(in crate::read) struct Backlog {
    root: PathBuf,
    /// The root, or a folder or file under it.
    part: PathBuf,
    config: Option<PathBuf>,
}

impl Backlog {
    /// The backlog in or at `folder`.
    pub(in crate::read) fn find(folder: &Path) -> Option<Self> {
        let roots = own_folder(folder).into_iter();
        let roots = roots.chain([folder.join("backlog"), folder.join(".backlog"), folder.into()]);
        let mut backlogs =
            roots.map(|root| Self { config: config_of(&root), part: root.clone(), root });
        backlogs.find(Self::holds_tasks)
    }

    /// The backlog whose settings apply to `path`, if that is one of its tasks or a folder of them.
    pub(in crate::read) fn around(path: &Path) -> Option<Self> {
        let part = path.canonicalize().ok().filter(|it| it.is_dir() || has_ending(it, "md"))?;
        let (root, config) =
            part.ancestors().skip(1).find_map(|root| Some((root.to_owned(), config_of(root)?)))?;
        let top = part.strip_prefix(&root).ok()?.iter().next()?;
        let is_of_tasks = ["tasks", "completed", "drafts", "archive"].iter().any(|it| top == *it);
        let is_task = || peek(&part).is_some_and(|text| TaskFile::split(&text).is_some());
        let is_inside = is_of_tasks && (part.is_dir() || is_task());
        is_inside.then_some(Self { root, part, config: Some(config) })
    }

    pub(in crate::read) fn path(&self) -> &Path {
        &self.part
    }

    /// Whether packing it comes upon `file`.
    pub(in crate::read) fn covers(&self, file: &Path) -> bool {
        let is_at_the_top = file.parent() == Some(&self.part);
        file.starts_with(&self.part) && (is_at_the_top || !self.is_a_repository())
    }

    fn is_a_repository(&self) -> bool {
        self.part.join(".git").exists()
    }

    fn holds_tasks(&self) -> bool {
        let is_named = |name| self.root.file_name().is_some_and(|own| own == name);
        let is_certain = self.config.is_some() || is_named("backlog") || is_named(".backlog");
        let is_task = |text: String| {
            TaskFile::split(&text).is_some_and(|file| is_certain || file.is_surely_a_task())
        };
        // The root may be a whole repository, which is too much to search.
        let root_depth = if is_named("tasks") { usize::MAX } else { 1 };
        let files = FOLDERS.iter().flat_map(|name| {
            walk(&self.root.join(name), if name.is_empty() { root_depth } else { usize::MAX })
        });
        let markdown = files.flatten().filter(|file| has_ending(file.path(), "md"));
        markdown.filter_map(|file| peek(file.path())).any(is_task)
    }

    pub(in crate::read) fn pack(&self, packer: &mut Packer) -> Result<()> {
        let is_whole = self.part == self.root;
        if let Some(config) = &self.config {
            packer.add_file(SETTINGS, Path::new(config.file_name().unwrap_or_default()), config)?;
        }
        if is_whole && self.root.join("tasks").is_dir() {
            packer.add(WHOLE, Path::new(""), b"")?;
        }
        for folder in MILESTONE_FOLDERS {
            let files = files_under(&self.root.join(folder), usize::MAX)?;
            for file in files.iter().filter(|file| has_ending(file, "md")) {
                packer.add_file(MILESTONE, self.name(file), file)?;
            }
        }
        for file in self.files()? {
            self.pack_file(&file, packer)?;
        }
        Ok(())
    }

    fn pack_file(&self, file: &Path, packer: &mut Packer) -> Result<()> {
        let name = self.name(file);
        let is_in = |folders: &[&str]| folders.iter().any(|folder| name.starts_with(folder));
        let is_markdown = has_ending(file, "md");
        if self.config.as_deref() == Some(file) || (is_markdown && is_in(&MILESTONE_FOLDERS)) {
            return Ok(());
        }
        if !is_markdown || !file.is_file() || is_in(&DOCUMENT_FOLDERS) {
            return packer.leave_out(NO_TASKS, name);
        }
        let known = FOLDERS.iter().rfind(|folder| name.starts_with(folder)).unwrap_or(&"");
        // A folder that Backlog.md does not know may hold anything.
        let is_elsewhere = known.is_empty() && name.components().count() > 1;
        if is_elsewhere && !peek(file).is_some_and(|text| super::is_like(&text)) {
            return packer.leave_out(NO_TASKS, name);
        }
        let role = if is_elsewhere && name.starts_with("archive") { "archive" } else { known };
        packer.add_file(role, name, file)
    }

    fn name<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.root).unwrap_or(file)
    }

    /// The part's files: those directly in [`FOLDERS`] first, and in each folder by number.
    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        if self.is_a_repository() {
            for folder in FOLDERS {
                let depth = if folder.is_empty() { 1 } else { usize::MAX };
                files.extend(files_under(&self.part.join(folder), depth)?);
            }
        } else {
            files = files_under(&self.part, usize::MAX)?;
        }
        let usual = FOLDERS.map(|name| self.part.join(name));
        files.sort_by_cached_key(|file| {
            let folder = file.parent().map(Path::to_owned).unwrap_or_default();
            let rank = usual.iter().position(|usual| *usual == folder).unwrap_or(usual.len());
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let numbers = name.split(' ').next().unwrap_or_default().split(['-', '.']);
            (rank, folder, numbers.filter_map(|part| part.parse().ok()).collect::<Vec<u64>>())
        });
        Ok(files)
    }
}

/// The folder that a repository's settings name, unless that lies outside it.
fn own_folder(repository: &Path) -> Option<PathBuf> {
    let config = peek(&repository.join(ROOT_CONFIG))?;
    let values = ["backlog_directory", "backlogDirectory"].map(|key| setting(&config, key, ""));
    let name = values.iter().flatten().map(text).find(|name| !name.is_empty())?.replace('\\', "/");
    let is_inward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(&name).components().all(is_inward).then(|| repository.join(name))
}

/// The settings of the backlog at `root`: the repository's if they mean it, or else its own.
fn config_of(root: &Path) -> Option<PathBuf> {
    let real = root.canonicalize().ok()?;
    let means_it = |repository: &&Path| {
        let usual = || ["backlog", ".backlog"].map(|name| repository.join(name)).contains(&real);
        let own = own_folder(repository).and_then(|own| own.canonicalize().ok());
        repository.join(ROOT_CONFIG).is_file() && own.map_or_else(usual, |own| own == real)
    };
    let is_backlogs = |file: &PathBuf| {
        let is_sign =
            |line: &str| line.starts_with("statuses:") || line.starts_with("task_prefix:");
        peek(file).is_some_and(|text| text.lines().any(is_sign))
    };
    let own =
        || ["config.yml", "config.yaml"].map(|name| root.join(name)).into_iter().find(is_backlogs);
    real.ancestors().find(means_it).map(|repository| repository.join(ROOT_CONFIG)).or_else(own)
}

/// What is under `folder` but hidden files, in order.
fn walk(
    folder: &Path,
    depth: usize,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !(name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
    };
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_entry(is_shown)
}

/// The files under `folder`, if it exists, and the links there that lead nowhere or in a circle.
fn files_under(folder: &Path, depth: usize) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    for (entry, count) in walk(folder, depth).zip(1..) {
        check_count(count)?;
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                if !path.is_symlink() {
                    return Err(unreadable(&path, &error.into()));
                }
                files.push(path);
            }
        }
    }
    Ok(files)
}
