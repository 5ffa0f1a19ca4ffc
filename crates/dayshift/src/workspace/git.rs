//! What a repository's files say about which repository it is.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use dayshift_work::{Address, Repositories, Repository};

use super::remote_url::{self, Remote};
use super::{as_key, git_config, repository_at};

/// A longer chain of clones of clones is a loop.
const MAX_CLONES: usize = 8;

/// A repository's git folder, and its settings.
pub(super) struct Git {
    root: PathBuf,
    folder: PathBuf,
    config: String,
}

/// Where a chain of origins ends.
pub(super) enum Source {
    /// At a server, or at a bare repository.
    Origin(Address),
    /// At this checkout, which has no origin.
    Checkout(Git),
}

impl Source {
    fn at_path(path: &Path) -> Self {
        Self::Origin(remote_url::of_path(&as_key(path)))
    }
}

impl Git {
    /// The repository whose main checkout is `root`, or the bare one there.
    pub(super) fn open(root: &Path) -> Option<Self> {
        let folders = [root.join(".git"), root.join(".bare"), root.to_owned()];
        let folder = folders.into_iter().find(|folder| folder.join("HEAD").is_file())?;
        let bytes = fs::read(folder.join("config")).unwrap_or_default();
        let config = dayshift_api::encoding::decode(&bytes).text.into_owned();
        Some(Self { root: root.to_owned(), folder, config })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    /// The value of a setting in the repository's own file.
    pub(super) fn setting(&self, key: &str) -> Option<String> {
        let settings = git_config::settings(&self.config);
        let (_, value) = settings.into_iter().rfind(|(name, _)| name == key)?;
        (!value.is_empty()).then_some(value)
    }

    /// The URL of `origin`, or else of the first remote.
    fn origin_url(&self) -> Option<String> {
        let is_url = |name: &str| name.starts_with("remote.") && name.ends_with(".url");
        let urls = git_config::settings(&self.config).into_iter().filter(|(name, _)| is_url(name));
        urls.min_by_key(|(name, _)| name != "remote.origin.url").map(|(_, url)| url)
    }

    pub(super) fn source(self) -> Source {
        let mut current = self;
        for _ in 0..MAX_CLONES {
            let remote = current.origin_url().and_then(|url| remote_url::parse(&url));
            let path = match remote {
                Some(Remote::Server(address)) => return Source::Origin(address),
                // It is what others clone, even if it was first cloned from one of them.
                _ if current.folder == current.root => return Source::at_path(&current.root),
                None => break,
                Some(Remote::Path(path)) => current.root.join(path),
            };
            let path = path.canonicalize().unwrap_or(path);
            let checkout = path.parent().filter(|_| path.ends_with(".git")).unwrap_or(&path);
            let root = repository_at(checkout).unwrap_or(path);
            match Self::open(&root) {
                Some(next) => current = next,
                None => return Source::at_path(&root),
            }
        }
        Source::Checkout(current)
    }

    /// An inode's number alone is soon used again, so its time of birth goes with it.
    pub(super) fn file_id(&self) -> Option<String> {
        let metadata = fs::metadata(&self.folder).ok()?;
        let born = metadata.created().ok()?.duration_since(UNIX_EPOCH).ok()?;
        let inode = cfg_select! {
            unix => std::os::unix::fs::MetadataExt::ino(&metadata),
            _ => 0,
        };
        (!born.is_zero()).then(|| format!("{inode}-{}", born.as_nanos()))
    }

    pub(super) fn first_commit(&self) -> Option<String> {
        let branches = fs::read_dir(self.folder.join("refs/heads"));
        let is_new = branches.is_ok_and(|mut branches| branches.next().is_none());
        if is_new && !self.folder.join("packed-refs").exists() {
            return None;
        }
        let mut git = Command::new("git");
        git.arg("--git-dir").arg(&self.folder);
        git.args(["rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"]);
        // Another repository may later be in the same folder.
        let commits = output_once(&self.file_id().unwrap_or_default(), git)?;
        commits.lines().last().map(str::to_owned)
    }
}

/// What `command` prints if it succeeds. It is run once in a process, for each `subject`.
pub(super) fn output_once(subject: &str, mut command: Command) -> Option<String> {
    static OUTPUTS: Mutex<BTreeMap<String, Option<String>>> = Mutex::new(BTreeMap::new());
    let mut outputs = OUTPUTS.lock().unwrap_or_else(PoisonError::into_inner);
    let output = outputs.entry(format!("{subject} {command:?}")).or_insert_with(|| {
        let output = command.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    });
    output.clone()
}

/// The repositories on this machine.
#[derive(Debug, Default)]
pub(crate) struct Disk {
    /// A server looks at its own folder, and at none that a caller names.
    pub(crate) only: Option<String>,
}

impl Disk {
    fn open(&self, folder: &str) -> Option<Git> {
        let may_look = self.only.as_ref().is_none_or(|only| only == folder);
        if may_look { Git::open(Path::new(folder)) } else { None }
    }
}

impl Repositories for Disk {
    fn inspect(&self, folder: &str) -> Option<Repository> {
        let git = self.open(folder)?;
        let file_id = git.file_id().unwrap_or_default();
        let mut repository = Repository { file_id, ..Repository::default() };
        match git.source() {
            Source::Origin(address) => repository.origin = Some(address),
            Source::Checkout(source) => repository.cloned_from = Some(as_key(&source.root)),
        }
        Some(repository)
    }

    fn first_commit(&self, folder: &str) -> Option<String> {
        self.open(folder)?.first_commit()
    }

    fn is_still_in(&self, folder: &str, file_id: &str) -> bool {
        let found = Git::open(Path::new(folder));
        found.is_some_and(|git| git.file_id().unwrap_or_default() == file_id)
    }
}
