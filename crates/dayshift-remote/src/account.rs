//! Which token a request carries: finding, renewing, getting and giving up a sign-in.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use dayshift_api::{Cancellation, Code, Error, Result};

use crate::cache::{CacheFolder, Entry};
use crate::failure::CallError;
use crate::metadata::ResourceMetadata;
use crate::secret::Secret;
use crate::tokens::{self, AccessToken};
use crate::{HttpClient, ServerUrl, SignInCode, device};

/// Longer than a refresh takes with a slow identity server.
const LOCK_TIMEOUT: Duration = Duration::from_secs(25);

/// Where a client's token comes from.
#[derive(Clone, Debug)]
pub struct Credential(Source);

#[derive(Clone, Debug)]
enum Source {
    Token(Secret),
    Cache { folder: Option<PathBuf>, workspaces: Vec<String> },
}

impl Credential {
    /// A server's shared token, or an API token.
    pub fn token(secret: impl Into<String>) -> Self {
        Self(Source::Token(Secret::new(secret.into())))
    }

    /// The sign-in cached in `folder` for `workspace`, or failing that for `fallback`.
    ///
    /// A new sign-in is saved for `workspace`. With no folder, none can be.
    pub fn cached(folder: Option<PathBuf>, workspace: String, fallback: Option<String>) -> Self {
        let fallback = fallback.filter(|name| *name != workspace);
        Self(Source::Cache {
            folder,
            workspaces: [workspace].into_iter().chain(fallback).collect(),
        })
    }
}

/// A cached sign-in that is valid now.
#[derive(Clone, Debug)]
pub struct Login {
    /// The workspace that it was saved for.
    pub workspace: String,
    /// The identity server.
    pub issuer: String,
    /// When its token ends, if the identity server said.
    pub expires: Option<SystemTime>,
    /// Whether it has a refresh token, and so goes on past that.
    pub renews: bool,
    token: Secret,
}

/// A sign-in that was deleted.
#[derive(Clone, Debug)]
pub struct Logout {
    /// The workspace that it was saved for.
    pub workspace: String,
    /// Whether the identity server revoked it too. `false` is one that offers no way to.
    pub revoked: Result<bool>,
}

#[derive(Debug)]
pub(crate) struct Account {
    pub(crate) server: ServerUrl,
    pub(crate) http: HttpClient,
    source: Source,
    /// The outer `None` is not asked yet.
    metadata: Mutex<Option<Option<ResourceMetadata>>>,
}

impl Account {
    pub(crate) fn new(server: ServerUrl, Credential(source): Credential) -> Result<Self> {
        if matches!(&source, Source::Token(token) if !token.is_sendable()) {
            return Err(Error::invalid("DAYSHIFT_TOKEN", "A token is one line of printable text"));
        }
        Ok(Self { server, http: HttpClient::default(), source, metadata: Mutex::default() })
    }

    /// The token to send, other than one that the server has just `rejected`.
    pub(crate) fn token(&self, rejected: Option<&Secret>) -> Result<Option<Secret>, CallError> {
        match &self.source {
            Source::Token(token) => Ok(rejected.is_none().then(|| token.clone())),
            Source::Cache { .. } => Ok(self.login(rejected)?.map(|login| login.token)),
        }
    }

    /// The cache is read for each call, so that a login or a logout elsewhere counts at once.
    pub(crate) fn login(&self, rejected: Option<&Secret>) -> Result<Option<Login>, CallError> {
        for folder in self.folders().filter(|folder| !folder.is_empty()) {
            let Some(metadata) = self.metadata()? else { break };
            if let Some(login) = self.valid_or_renewed(&folder, &metadata, rejected)? {
                return Ok(Some(login));
            }
        }
        Ok(None)
    }

    /// A server that refuses a token may have changed its identity server.
    pub(crate) fn forget_metadata(&self) {
        *self.known_metadata() = None;
    }

    pub(crate) fn metadata(&self) -> Result<Option<ResourceMetadata>, CallError> {
        if let Some(known) = &*self.known_metadata() {
            return Ok(known.clone());
        }
        let fetched = ResourceMetadata::fetch(&self.http, &self.server)?;
        *self.known_metadata() = Some(fetched.clone());
        Ok(fetched)
    }

    pub(crate) fn has_fixed_token(&self) -> bool {
        matches!(self.source, Source::Token(_))
    }

    /// The server's 401, with what to do about it from here.
    pub(crate) fn explain(&self, refusal: Error, had_token: bool) -> CallError {
        let Source::Cache { workspaces, .. } = &self.source else {
            let hint = "Correct DAYSHIFT_TOKEN, or unset it and run `dayshift login`";
            return refusal.with_hint(hint).into();
        };
        let server = shell_word(self.server.as_str());
        let workspace = shell_word(&workspaces[0]);
        let login = format!("dayshift login --server {server} --workspace {workspace}");
        match self.metadata() {
            Err(failure) => failure,
            Ok(None) => refusal.with_hint("Set DAYSHIFT_TOKEN to a token of that server").into(),
            Ok(Some(_)) if had_token => {
                refusal.with_hint(format!("Run `{login} --force` in a terminal")).into()
            }
            Ok(Some(_)) => {
                Error::new(Code::Unauthorized, format!("You are not signed in to {}", self.server))
                    .with_hint(format!("Run `{login}` in a terminal, and then try again"))
                    .into()
            }
        }
    }

    /// Runs the device flow and saves its tokens. It ends early if another program gets there first.
    pub(crate) fn sign_in(
        &self,
        metadata: &ResourceMetadata,
        show: impl FnOnce(&SignInCode),
        until: &Cancellation,
    ) -> Result<()> {
        let (root, workspaces) = self.cache().ok_or_else(|| {
            Error::new(Code::CacheError, "There is no folder in which to keep a token")
                .with_hint("Set DAYSHIFT_HOME to a folder outside the repository")
        })?;
        let folder = CacheFolder::new(root, self.server.as_str(), &workspaces[0]);
        // Nobody should approve a sign-in that cannot be kept.
        drop(folder.lock(LOCK_TIMEOUT)?);
        let saved = || Some(folder.read(&metadata.issuer)?.tokens.access?.token);
        let had_none = saved().is_none();
        let is_done_elsewhere = || had_none && saved().is_some();
        let pause = |interval| until.sleep(interval) || is_done_elsewhere();
        match device::sign_in(&self.http, metadata, show, pause)? {
            Some(tokens) => folder.lock(LOCK_TIMEOUT)?.write(&Entry {
                server: self.server.to_string(),
                workspace: workspaces[0].clone(),
                issuer: metadata.issuer.clone(),
                client_id: metadata.client.client_id.clone(),
                approved: Some(metadata.client.clone()),
                tokens,
            }),
            None if is_done_elsewhere() => Ok(()),
            None => Err(Error::new(Code::Unauthorized, "The sign-in was cancelled")),
        }
    }

    /// Tokens are deleted before they are revoked, and the server is not asked, so it works offline.
    pub(crate) fn sign_out(&self, everywhere: bool) -> Result<Vec<Logout>> {
        let folders = match self.cache() {
            Some((root, _)) if everywhere => CacheFolder::all(root, &self.server),
            _ => self.folders().filter(|folder| !folder.is_empty()).take(1).collect(),
        };
        let mut entries = Vec::new();
        for folder in folders {
            entries.extend(folder.lock(LOCK_TIMEOUT)?.clear()?);
        }
        entries.sort_by(|one, other| one.workspace.cmp(&other.workspace));
        let mut logouts = Vec::new();
        for entry in entries {
            let revoked =
                tokens::revoke(&self.http, &entry.issuer, &entry.client_id, &entry.tokens);
            logouts.push(Logout { workspace: entry.workspace, revoked });
        }
        Ok(logouts)
    }

    fn known_metadata(&self) -> MutexGuard<'_, Option<Option<ResourceMetadata>>> {
        self.metadata.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn cache(&self) -> Option<(&Path, &[String])> {
        let Source::Cache { folder, workspaces } = &self.source else { return None };
        Some((folder.as_deref()?, workspaces))
    }

    fn folders(&self) -> impl Iterator<Item = CacheFolder> {
        self.cache().into_iter().flat_map(|(root, workspaces)| {
            workspaces.iter().map(|name| CacheFolder::new(root, self.server.as_str(), name))
        })
    }

    fn valid_or_renewed(
        &self,
        folder: &CacheFolder,
        metadata: &ResourceMetadata,
        rejected: Option<&Secret>,
    ) -> Result<Option<Login>> {
        let holds_until = |access: &AccessToken, end: Option<SystemTime>| {
            Some(&access.token) != rejected && end.is_none_or(|end| SystemTime::now() < end)
        };
        let is_fresh = |entry: &Entry| {
            entry.tokens.access.as_ref().is_some_and(|access| holds_until(access, access.renew))
        };
        let first = folder.read(&metadata.issuer);
        if first.as_ref().is_none_or(is_fresh) {
            return Ok(first.and_then(login));
        }
        // A refresh token may work only once, so one program uses it and the others read the result.
        let locked = folder.lock(LOCK_TIMEOUT)?;
        let mut entry = match folder.read(&metadata.issuer) {
            Some(entry) if !is_fresh(&entry) => entry,
            other => return Ok(other.and_then(login)),
        };
        entry.tokens.access.take_if(|access| !holds_until(access, access.expires));
        if let Some(token) = entry.tokens.refresh.clone() {
            // This deletes the expired token, and shows that new ones could be saved.
            locked.write(&entry)?;
            let client = entry.approved.as_ref().unwrap_or(&metadata.client);
            match tokens::refresh(&self.http, &metadata.issuer, client, &token) {
                Ok(Some(tokens)) => entry.tokens = tokens,
                Ok(None) => entry.tokens.refresh = None,
                // The old token serves until it expires.
                Err(_) if entry.tokens.access.is_some() => return Ok(login(entry)),
                Err(error) => return Err(not_renewed(&error)),
            }
        }
        if entry.tokens.access.is_some() {
            locked.write(&entry)?;
        } else {
            locked.remove(&entry.issuer)?;
        }
        Ok(login(entry))
    }
}

fn login(Entry { workspace, issuer, tokens, .. }: Entry) -> Option<Login> {
    let AccessToken { token, expires, .. } = tokens.access?;
    Some(Login { workspace, issuer, expires, renews: tokens.refresh.is_some(), token })
}

fn not_renewed(cause: &Error) -> Error {
    let message = format!("The identity server could not renew your sign-in. {}", cause.message);
    Error::new(Code::Unavailable, message)
        .with_hint("The sign-in is kept. Try again when the identity server is back")
}

/// An agent may run the command in a hint as it stands, and a folder can have any name.
fn shell_word(text: &str) -> String {
    if text.chars().all(|sign| sign.is_alphanumeric() || "-_.:/".contains(sign)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
