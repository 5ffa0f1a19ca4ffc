//! A repository's address, by which every clone of it names its workspace to a server.

use std::fmt;

use super::locator::name_from;

const ORIGIN: &str = "repo://";
const FIRST_COMMIT: &str = "commit://";
const FILE_ID: &str = "?id=";

/// `repo://HOST/PATH`, or `commit://FIRST_COMMIT/NAME` for a repository that has no origin.
///
/// `?id=ID` may follow, which tells one clone from the others wherever it is moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address(String);

impl Address {
    /// The repository at `path` on `host`.
    pub fn of_origin(host: &str, path: &str) -> Self {
        Self(format!("{ORIGIN}{host}/{path}"))
    }

    /// The repository that starts with `commit`, and is called `name`.
    pub fn of_first_commit(commit: &str, name: &str) -> Self {
        Self(format!("{FIRST_COMMIT}{commit}/{name}"))
    }

    /// The same, for the clone whose git folder has this id.
    #[must_use]
    pub fn with_file_id(self, id: &str) -> Self {
        Self(format!("{}{FILE_ID}{id}", self.0))
    }

    /// `text`, if it is an address.
    pub fn parse(text: &str) -> Option<Self> {
        let is_address = text.starts_with(ORIGIN) || text.starts_with(FIRST_COMMIT);
        is_address.then(|| Self(text.to_owned()))
    }

    /// The repository's own name: `shop` for `acme/shop`.
    pub fn name(&self) -> String {
        name_from(self.place().rsplit('/').next().unwrap_or_default())
    }

    /// The names that its workspace may take, best first: `shop`, and then `acme-shop`.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names = vec![self.name()];
        if let Some([_, .., owner, name]) = self.origin_parts().as_deref() {
            names.push(name_from(&format!("{owner}-{name}")));
        }
        names
    }

    /// How it is stored. Most hosts ignore the case of a path.
    pub(super) fn key(&self) -> String {
        self.place().to_lowercase()
    }

    pub(super) fn origin(&self) -> Option<String> {
        self.0.starts_with(ORIGIN).then(|| self.key())
    }

    pub(super) fn first_commit(&self) -> Option<String> {
        let rest = self.0.strip_prefix(FIRST_COMMIT)?;
        rest.split('/').next().map(str::to_owned)
    }

    /// It has a prefix, so that a caller cannot pass for a folder of the server's own.
    pub(super) fn file_id(&self) -> Option<String> {
        let (_, id) = self.0.split_once(FILE_ID)?;
        Some(format!("client {id}"))
    }

    /// The text to pass as `workspace`.
    pub fn into_argument(self) -> String {
        self.0
    }

    fn place(&self) -> &str {
        self.0.split(FILE_ID).next().unwrap_or_default()
    }

    fn origin_parts(&self) -> Option<Vec<&str>> {
        Some(self.place().strip_prefix(ORIGIN)?.split('/').collect())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.place())
    }
}
