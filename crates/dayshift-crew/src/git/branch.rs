//! The branch on which work lands, here or on a remote.

use std::path::Path;
use std::sync::Arc;

use dayshift_api::{Code, Error, Result, TodoId};

use super::remote::Remote;
use super::{Git, Repository};
use crate::options::{Control, Options};

const DEFAULT: &str = "dayshift/landed";
/// What the names of attempts' branches are under.
const FOLDER: &str = "dayshift";

pub(crate) struct Branch {
    pub(crate) name: String,
    /// Whether the user named it, which lets a checkout of it be fast-forwarded.
    is_named: bool,
    remote: Option<Remote>,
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
        options: &Options,
        control: &Arc<Control>,
        current: Option<&str>,
    ) -> Result<Self> {
        let name = options.into.as_deref().unwrap_or(DEFAULT).to_owned();
        check_name(repository, &name)?;
        let remote = options.push.as_ref().map(|name| Remote::new(name, control.clone()));
        let branch = Self { name, is_named: options.into.is_some(), remote };
        let local = repository.head(&branch.name)?;
        let start = local.as_ref().map(|head| head.commit.as_str()).or(current);
        let start = || {
            start.ok_or_else(|| {
                Error::invalid("workspace", "The repository has no commit to start from")
                    .with_hint("Make one: git commit --allow-empty -m Start")
            })
        };
        let made = match (&branch.remote, &local) {
            (Some(remote), _) if !remote.list(repository, &[branch.full_name()])?.is_empty() => {
                Ok(())
            }
            (Some(remote), _) => remote.push(repository, &branch.name, start()?, None),
            (None, Some(head)) => {
                branch.check_may_move(head.checkout.as_deref())?;
                Ok(())
            }
            (None, None) => repository.update(&branch.name, start()?, None),
        };
        // Another run may have made it meanwhile.
        if let Err(error) = made {
            branch.tip(repository).map_err(|_| error)?;
        }
        Ok(branch)
    }

    /// As people would name it.
    pub(crate) fn title(&self) -> String {
        match self.remote.as_ref().map(|remote| &remote.name) {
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
        match &self.remote {
            Some(remote) => remote.tip(repository, &self.name),
            None => repository.git.run(&["rev-parse", "--verify", &self.full_name()]),
        }
    }

    /// Moves it from `old` to `new`, which descends from that.
    pub(crate) fn advance(&self, repository: &Repository, old: &str, new: &str) -> Result<Moved> {
        let moved = match &self.remote {
            Some(remote) => remote.push(repository, &self.name, new, Some(old)),
            None => self.advance_here(repository, old, new),
        };
        match moved {
            Ok(()) => Ok(Moved::Yes),
            Err(error) if self.tip(repository)? == old => Err(error),
            // If it moved after all, the work is then found on the branch.
            Err(_) => Ok(Moved::Overtaken),
        }
    }

    fn advance_here(&self, repository: &Repository, old: &str, new: &str) -> Result<()> {
        if repository.is_being_rebased(&self.name) {
            return Err(Error::new(Code::Unavailable, format!("{} is being rebased", self.name)));
        }
        let head = repository.head(&self.name)?.filter(|head| head.commit == old);
        let Some(checkout) = head.and_then(|head| head.checkout) else {
            return repository.update(&self.name, new, Some(old));
        };
        self.check_may_move(Some(&checkout))?;
        let mut arguments = vec!["merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash"];
        arguments.extend(["--no-overwrite-ignore", "--no-verify-signatures", new]);
        Git::at(checkout).run(&arguments)?;
        Ok(())
    }

    fn check_may_move(&self, checkout: Option<&Path>) -> Result<()> {
        let Some(checkout) = checkout.filter(|_| !self.is_named) else { return Ok(()) };
        let name = &self.name;
        let message = format!("{name} is checked out in {}", checkout.display());
        Err(Error::new(Code::InvalidArgument, message).with_hint(format!(
            "Switch to another branch there, or pass --into {name} to have it fast-forwarded"
        )))
    }

    /// Lets other machines see unlanded work, if there is a remote. Gives its branch's name there.
    pub(crate) fn share(
        &self,
        repository: &Repository,
        branch: &str,
        commit: &str,
    ) -> Result<String> {
        let Some(remote) = &self.remote else { return Ok(branch.to_owned()) };
        if remote.push(repository, branch, commit, None).is_ok() {
            return Ok(branch.to_owned());
        }
        // Another attempt may have that name, and is not to be lost.
        let own_name = format!("{branch}-{}", &commit[..8]);
        remote.push(repository, &own_name, commit, None)?;
        if repository.head(&own_name)?.is_none() {
            repository.update(&own_name, commit, None)?;
        }
        Ok(own_name)
    }

    /// Deletes the branches of `id` that hold nothing beyond `work`, which has landed. Only those of
    /// earlier attempts can be on the remote.
    pub(crate) fn tidy(
        &self,
        repository: &Repository,
        id: TodoId,
        work: &str,
        has_earlier_attempts: bool,
    ) -> Result<()> {
        let patterns = ["", "-*"].map(|end| format!("refs/heads/{FOLDER}/{id}{end}"));
        repository.delete_merged(&patterns, work)?;
        let Some(remote) = self.remote.as_ref().filter(|_| has_earlier_attempts) else {
            return Ok(());
        };
        for (commit, name) in remote.list(repository, &patterns)? {
            if repository.is_ancestor(&commit, work)? {
                remote.push(repository, &name, "", Some(&commit))?;
                repository.git.run(&["update-ref", "-d", &remote.copy_of(&name)])?;
            }
        }
        Ok(())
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
        let source = self.remote.as_ref().zip(branch.filter(is_plain));
        let is_fetched =
            source.is_some_and(|(remote, branch)| remote.fetch(repository, branch).is_ok());
        Ok(is_fetched && repository.has(commit)?)
    }
}

fn check_name(repository: &Repository, name: &str) -> Result<()> {
    let is_valid = repository.git.succeeds(&["check-ref-format", &format!("refs/heads/{name}")])?;
    let is_reserved = ["HEAD", FOLDER].contains(&name) || name.starts_with("dayshift/T-");
    if !is_valid || is_reserved || name.starts_with('-') {
        return Err(Error::invalid("--into", format!("{name:?} cannot be the name of the branch")));
    }
    if repository.head(FOLDER)?.is_some() {
        let message = "The branch dayshift keeps git from making others such as dayshift/T-1";
        return Err(Error::invalid("workspace", message)
            .with_hint("Rename it: git branch -m dayshift NAME"));
    }
    Ok(())
}
