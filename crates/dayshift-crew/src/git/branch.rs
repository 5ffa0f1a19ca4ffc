//! The branch on which work lands, here or on a remote.

use std::sync::Mutex;

use dayshift_api::{Code, Error, Result};

use super::{Git, Repository};
use crate::files;

const DEFAULT: &str = "dayshift/landed";

pub(crate) struct Branch {
    pub(crate) name: String,
    /// Whether the user named it, which lets a checkout of it be fast-forwarded.
    is_named: bool,
    remote: Option<String>,
    /// Two fetches into one ref would fail on its lock.
    fetching: Mutex<()>,
}

/// What came of moving it.
#[derive(PartialEq, Eq)]
pub(crate) enum Moved {
    Yes,
    /// It was no longer where it was thought to be.
    Overtaken,
}

impl Branch {
    /// Finds the branch, or makes it from `current`, the commit that the user has checked out.
    pub(crate) fn open(
        repository: &Repository,
        into: Option<&str>,
        remote: Option<&str>,
        current: Option<&str>,
    ) -> Result<Self> {
        let name = into.unwrap_or(DEFAULT).to_owned();
        let is_valid =
            repository.git.succeeds(&["check-ref-format", &format!("refs/heads/{name}")])?;
        if !is_valid || name.starts_with('-') || name == "HEAD" || name.starts_with("dayshift/T-") {
            return Err(Error::invalid(
                "--into",
                format!("{name:?} cannot be the name of the branch"),
            ));
        }
        let remote = remote.map(str::to_owned);
        let branch = Self { name, is_named: into.is_some(), remote, fetching: Mutex::default() };
        let local = repository.head(&branch.name)?;
        let start = local.as_ref().map(|head| head.commit.as_str()).or(current);
        let start = || {
            start.ok_or_else(|| {
                Error::invalid("workspace", "The repository has no commit to start from")
                    .with_hint("Make one: git commit --allow-empty -m Start")
            })
        };
        match (&branch.remote, &local) {
            (Some(remote), _) => {
                let arguments = ["ls-remote", "--", remote, &branch.full_name()];
                let listed =
                    repository.git.run(&arguments).map_err(|error| error.with_field("--push"))?;
                // Another run may be making it too.
                if listed.is_empty()
                    && let Err(error) = branch.push(repository, start()?, &branch.name)
                {
                    branch.tip(repository).map_err(|_| error.with_field("--push"))?;
                }
            }
            (None, Some(head)) => branch.check_may_move(head.checkout.as_deref())?,
            (None, None) => {
                if let Err(error) = repository.update(&branch.name, start()?, None) {
                    branch.tip(repository).map_err(|_| error.with_field("--into"))?;
                }
            }
        }
        Ok(branch)
    }

    /// As people would name it.
    pub(crate) fn title(&self) -> String {
        match &self.remote {
            // An address may hold a password.
            Some(remote) if !remote.contains(['@', ':']) => format!("{} on {remote}", self.name),
            Some(_) => format!("{} on the remote", self.name),
            None => self.name.clone(),
        }
    }

    fn full_name(&self) -> String {
        format!("refs/heads/{}", self.name)
    }

    /// The latest landed commit.
    pub(crate) fn tip(&self, repository: &Repository) -> Result<String> {
        if self.remote.is_some() {
            return self.fetch(repository, &self.name);
        }
        repository.git.run(&["rev-parse", "--verify", &self.full_name()])
    }

    /// Moves it from `old` to `new`, which descends from that.
    pub(crate) fn advance(&self, repository: &Repository, old: &str, new: &str) -> Result<Moved> {
        let moved = match &self.remote {
            Some(_) => self.push(repository, new, &self.name),
            None => self.advance_here(repository, old, new),
        };
        match moved {
            Ok(()) => Ok(Moved::Yes),
            Err(error) => match self.tip(repository)? {
                tip if tip == new => Ok(Moved::Yes),
                tip if tip == old => Err(error),
                _ => Ok(Moved::Overtaken),
            },
        }
    }

    fn advance_here(&self, repository: &Repository, old: &str, new: &str) -> Result<()> {
        let head = repository.head(&self.name)?.filter(|head| head.commit == old);
        let Some(checkout) = head.and_then(|head| head.checkout) else {
            return repository.update(&self.name, new, Some(old));
        };
        self.check_may_move(Some(&checkout))?;
        let arguments = [
            "merge",
            "--quiet",
            "--ff-only",
            "--no-autostash",
            "--no-overwrite-ignore",
            "--no-verify-signatures",
            new,
        ];
        Git::at(checkout).run(&arguments)?;
        Ok(())
    }

    fn check_may_move(&self, checkout: Option<&std::path::Path>) -> Result<()> {
        let Some(checkout) = checkout.filter(|_| !self.is_named) else { return Ok(()) };
        let name = &self.name;
        Err(Error::new(
            Code::InvalidArgument,
            format!("{name} is checked out in {}", checkout.display()),
        )
        .with_hint(format!(
            "Switch to another branch there, or pass --into {name} to have it fast-forwarded"
        )))
    }

    /// Lets other machines see unlanded work, if there is a remote.
    pub(crate) fn share(
        &self,
        repository: &Repository,
        branch: &str,
        commit: &str,
    ) -> Result<String> {
        if self.remote.is_none() {
            return Ok(branch.to_owned());
        }
        // Another machine's attempt may have that name, and is not to be lost.
        let own_name = format!("{branch}-{}", &commit[..8]);
        if self.push(repository, commit, branch).is_ok() {
            return Ok(branch.to_owned());
        }
        self.push(repository, commit, &own_name)?;
        repository.update(&own_name, commit, None)?;
        Ok(own_name)
    }

    /// Whether `commit` is here, or could be fetched with `branch`. Both may be any text.
    pub(crate) fn obtain(
        &self,
        repository: &Repository,
        branch: Option<&str>,
        commit: &str,
    ) -> Result<bool> {
        if repository.has(commit)? {
            return Ok(true);
        }
        let is_plain =
            |name: &&str| name.chars().all(|it| it.is_ascii_alphanumeric() || "/-".contains(it));
        let fetched =
            branch.filter(is_plain).is_some_and(|branch| self.fetch(repository, branch).is_ok());
        Ok(fetched && repository.has(commit)?)
    }

    fn push(&self, repository: &Repository, commit: &str, branch: &str) -> Result<()> {
        let remote = self.remote.as_deref().unwrap_or_default();
        let refspec = format!("{commit}:refs/heads/{branch}");
        repository.git.run(&[
            "push",
            "--quiet",
            "--no-follow-tags",
            "--no-recurse-submodules",
            "--",
            remote,
            &refspec,
        ])?;
        Ok(())
    }

    fn fetch(&self, repository: &Repository, branch: &str) -> Result<String> {
        let Some(remote) = &self.remote else {
            return Err(Error::invalid("--push", "There is no remote"));
        };
        let copy = format!("refs/dayshift/{}/{branch}", files::name_for(&[remote]));
        let refspec = format!("+refs/heads/{branch}:{copy}");
        let _alone = self.fetching.lock();
        let _steady = repository.worktrees.read();
        let arguments = [
            "fetch",
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--no-recurse-submodules",
            "--",
            remote,
            &refspec,
        ];
        repository.git.run(&arguments)?;
        repository.git.run(&["rev-parse", "--verify", &copy])
    }
}
