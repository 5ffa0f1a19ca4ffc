//! Finding plans in a folder, and packing them with their names.
//!
//! A plan is known by its path in its repository, so that goes with it to a server.

use std::ops::Range;
use std::path::{Path, PathBuf};

use dayshift_api::Result;

use crate::read::draft::check_count;
use crate::read::{MAX_BYTES, check_size, has_ending, list, load_onto, refusal};

/// How packed plans start. Then each file has its name and size, each ended by a zero byte, and its
/// content. A file that was passed over has no size.
pub(in crate::read) const PACKED: &[u8] = b"\0dayshift plans\0";

/// The files that a folder is searched for, without their endings.
const STEMS: [&str; 5] = ["todo", "todos", "tasks", "spec", "requirements"];
/// Where a repository keeps a folder for each spec.
const SPECS: [&str; 4] = ["specs", ".kiro/specs", ".specify/specs", "docs/specs"];
/// How far below a folder of specs a file may be.
const MAX_DEPTH: usize = 4;

/// Whether a file's name says that it is Markdown, or a list of things to do.
pub(in crate::read) fn is_named_as_plan(path: &Path) -> bool {
    let is_todo = ["todo", "todo.txt"].iter().any(|name| is_called(path, name));
    is_markdown(path) || is_todo
}

fn is_markdown(path: &Path) -> bool {
    has_ending(path, "md") || has_ending(path, "markdown")
}

fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The plans in a folder, and the Markdown files beside a spec's that are none.
#[derive(Debug, Default)]
pub(in crate::read) struct Found {
    pub(in crate::read) plans: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl Found {
    pub(in crate::read) fn file(path: &Path) -> Self {
        Self { plans: vec![path.to_owned()], others: Vec::new() }
    }

    /// `folder` is a repository, a folder of specs, or one spec's.
    pub(in crate::read) fn in_folder(folder: &Path) -> Result<Self> {
        let mut found = Self::default();
        let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let is_in_specs = real.ancestors().take(2).any(|folder| is_called(folder, "specs"));
        found.search(folder, if is_in_specs { MAX_DEPTH } else { 0 })?;
        let docs = list_if_there(&folder.join("docs"))?.into_iter().filter(|_| !is_in_specs);
        found.plans.extend(docs.filter(|file| is_called(file, "todo.md")));
        for specs in SPECS.iter().filter(|_| !is_in_specs) {
            found.search(&folder.join(specs), MAX_DEPTH)?;
        }
        Ok(found)
    }

    fn search(&mut self, folder: &Path, depth: usize) -> Result<()> {
        for path in list_if_there(folder)? {
            let is_usual =
                |stem: &&str| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(stem));
            if path.is_dir() && !path.is_symlink() && depth > 0 {
                self.search(&path, depth - 1)?;
            } else if is_named_as_plan(&path) && path.is_file() {
                // spec-kit's checklists/requirements.md is about the quality of the spec's words.
                if STEMS.iter().any(is_usual) && !is_called(folder, "checklists") {
                    self.plans.push(path);
                } else {
                    self.others.push(path);
                }
            }
        }
        Ok(())
    }

    /// Names `files` as passed over too.
    pub(in crate::read) fn passing_over(mut self, files: Vec<PathBuf>) -> Self {
        self.others.extend(files);
        self
    }

    pub(in crate::read) fn pack(&self) -> Result<Vec<u8>> {
        let mut packed = PACKED.to_vec();
        for file in &self.plans {
            let start = packed.len();
            let size = load_onto(&mut packed, file, MAX_BYTES - start as u64)?;
            packed.splice(start..start, head(&name_in_repository(file), size).bytes());
            check_size(packed.len() as u64)?;
        }
        for file in &self.others {
            packed.extend(format!("{}\0\0", name_in_repository(file)).bytes());
        }
        Ok(packed)
    }
}

/// A file that came with only its `name`, as [`crate::pack`] would have given it at a repository's root.
pub fn pack_upload(name: &str, mut bytes: Vec<u8>) -> Vec<u8> {
    if is_named_as_plan(Path::new(name)) {
        bytes.splice(..0, [PACKED, head(name, bytes.len()).as_bytes()].concat());
    }
    bytes
}

/// What comes before a packed plan's content.
fn head(name: &str, size: usize) -> String {
    format!("{name}\0{size}\0")
}

fn list_if_there(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.is_dir() { list(folder) } else { Ok(Vec::new()) }
}

/// A file's path from its repository's root, which is the same in every clone and worktree.
pub fn name_in_repository(file: &Path) -> String {
    let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let root = file.ancestors().find(|folder| folder.join(".git").exists());
    let inside = root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(&file);
    inside.to_string_lossy().replace('\\', "/")
}

/// A packed file's name, and where its content is unless it was passed over.
type File<'a> = (&'a str, Option<Range<usize>>);

pub(super) fn unpack(packed: &[u8]) -> Result<Vec<File<'_>>> {
    let mut files = Vec::new();
    let mut position = PACKED.len();
    while position < packed.len() {
        check_count(files.len() + 1)?;
        let file = next(packed, &mut position);
        files.push(file.ok_or_else(|| refusal("The packed plans are damaged"))?);
    }
    Ok(files)
}

fn next<'a>(packed: &'a [u8], position: &mut usize) -> Option<File<'a>> {
    let mut parts = packed[*position..].splitn(3, |byte| *byte == 0);
    let name = str::from_utf8(parts.next()?).ok().filter(|name| name.len() <= 4096)?;
    let size = str::from_utf8(parts.next()?).ok()?;
    let length = if size.is_empty() { 0 } else { size.parse().ok()? };
    *position = packed.len() - parts.next()?.get(length..)?.len();
    Some((name, (!size.is_empty()).then(|| *position - length..*position)))
}
