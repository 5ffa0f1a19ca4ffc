//! Where data is kept.

use std::fmt;
use std::path::{Path, PathBuf};

use dayshift_api::Result;

use crate::connection::{Connection, Timeouts};
use crate::postgres::url::Address;
use crate::{postgres, sqlite};

/// Where data is kept. Making one opens nothing, and printing one shows no password.
#[derive(Clone)]
pub struct Storage(Location);

#[derive(Clone)]
enum Location {
    File(PathBuf),
    Server(String),
}

impl Storage {
    /// The SQLite file `dayshift.db` in `folder`. The first write makes both.
    pub fn in_folder(folder: impl AsRef<Path>) -> Self {
        Self(Location::File(folder.as_ref().join("dayshift.db")))
    }

    /// The database that a `postgres://` or `sqlite:` URL names. Its first use checks it.
    pub fn at_url(url: &str) -> Self {
        let url = url.trim();
        Self(match url.strip_prefix("sqlite:") {
            Some(path) => Location::File(path.strip_prefix("//").unwrap_or(path).into()),
            None => Location::Server(url.to_owned()),
        })
    }

    /// The SQLite file, unless the data is on a server.
    pub fn file(&self) -> Option<&Path> {
        match &self.0 {
            Location::File(path) => Some(path),
            Location::Server(_) => None,
        }
    }

    /// A new connection, or `None` if there is no file and `create` is false.
    pub(super) fn connect(
        &self,
        create: bool,
        timeouts: Timeouts,
    ) -> Result<Option<Box<dyn Connection>>> {
        match &self.0 {
            Location::File(path) => sqlite::connect(path, create, timeouts.lock),
            Location::Server(url) => postgres::connect(Address::parse(url)?, timeouts).map(Some),
        }
    }
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Location::File(path) => path.display().fmt(f),
            Location::Server(url) => match Address::parse(url) {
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
