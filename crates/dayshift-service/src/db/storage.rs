//! Where data is kept.

use std::fmt;
use std::path::{Path, PathBuf};

use dayshift_api::Result;

use super::postgres::url::Address;
use super::{Connection, Timeouts, postgres, sqlite};

/// Where data is kept. Making one opens nothing, and printing one shows no password.
#[derive(Clone)]
pub struct Storage(Place);

#[derive(Clone)]
enum Place {
    File(PathBuf),
    Server(String),
}

impl Storage {
    /// The SQLite file `dayshift.db` in `folder`. The first write makes both.
    pub fn in_folder(folder: impl AsRef<Path>) -> Self {
        Self(Place::File(folder.as_ref().join("dayshift.db")))
    }

    /// The database that a `postgres://` or `sqlite:` URL names. Its first use checks it.
    pub fn at_url(url: &str) -> Self {
        let url = url.trim();
        Self(match url.strip_prefix("sqlite:") {
            Some(path) => Place::File(path.strip_prefix("//").unwrap_or(path).into()),
            None => Place::Server(url.to_owned()),
        })
    }

    /// The SQLite file, unless the data is on a server.
    pub fn file(&self) -> Option<&Path> {
        match &self.0 {
            Place::File(path) => Some(path),
            Place::Server(_) => None,
        }
    }

    /// A new connection, or `None` if there is no file and `create` is false.
    pub(super) fn connect(
        &self,
        create: bool,
        timeouts: Timeouts,
    ) -> Result<Option<Box<dyn Connection>>> {
        match &self.0 {
            Place::File(path) => sqlite::connect(path, create, timeouts.lock),
            Place::Server(url) => postgres::connect(Address::parse(url)?, timeouts).map(Some),
        }
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Place::File(path) => path.display().fmt(f),
            Place::Server(url) => match Address::parse(url) {
                Ok(address) => f.write_str(&address.shown),
                Err(_) => f.write_str("an invalid database URL"),
            },
        }
    }
}

impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Storage({self})")
    }
}
