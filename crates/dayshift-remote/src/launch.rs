//! The secret of one launch of `dayshift serve`, in a file that only its account can read.
//!
//! A server makes one where the system cannot tell it who has connected. That account's clients
//! find it by the server's address.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use url::Host;

use crate::ServerUrl;
use crate::cache::keep_private;
use crate::secret::Secret;

/// A saved launch secret, which is deleted when this is dropped.
#[derive(Debug)]
pub struct LaunchFile {
    path: PathBuf,
    secret: Secret,
}

impl LaunchFile {
    /// Saves the secret of the server at `address` in `folder`, which is the token cache's.
    pub fn save(folder: &Path, address: SocketAddr, secret: &str) -> io::Result<Self> {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true).create(folder)?;
        keep_private(folder)?;
        // A temporary file is made for its owner alone.
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(secret.as_bytes())?;
        let path = file(folder, address);
        fs::rename(&draft, &path)?;
        Ok(Self { path, secret: Secret::new(secret.to_owned()) })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for LaunchFile {
    fn drop(&mut self) {
        // The next server may have started while this one was finishing its requests.
        if read(&self.path).as_ref() == Some(&self.secret) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The secret of `server`, if this account launched it, and the one address that may be sent it.
/// `localhost` has two, and another account can listen on the other.
pub(crate) fn find(folder: &Path, server: &ServerUrl) -> Option<(SocketAddr, Secret)> {
    let url = server.url();
    if url.scheme() != "http" || url.path() != "/" {
        return None;
    }
    let hosts: Vec<IpAddr> = match url.host()? {
        Host::Domain("localhost") => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        Host::Domain(_) => return None,
        Host::Ipv4(address) => vec![address.into()],
        Host::Ipv6(address) => vec![address.into()],
    };
    let port = url.port_or_known_default()?;
    hosts.into_iter().find_map(|host| {
        let address = SocketAddr::new(host, port);
        Some((address, read(&file(folder, address))?))
    })
}

fn file(folder: &Path, address: SocketAddr) -> PathBuf {
    // Windows allows no colon in a name.
    let host = address.ip().to_canonical().to_string().replace(':', "_");
    folder.join(format!("serve-{host}-{}", address.port()))
}

fn read(path: &Path) -> Option<Secret> {
    let secret = Secret::new(fs::read_to_string(path).ok()?);
    secret.is_sendable().then_some(secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_to_its_own_address_alone_and_outlasts_an_older_launch() {
        let folder = tempfile::tempdir().unwrap();
        let save = |address: &str, secret| {
            LaunchFile::save(folder.path(), address.parse().unwrap(), secret).unwrap()
        };
        let found = |server: &str| {
            let (address, secret) = find(folder.path(), &server.parse().unwrap())?;
            Some(format!("{address} {}", secret.reveal()))
        };
        let older = save("127.0.0.1:7", "older");
        let saved = [save("127.0.0.1:7", "four"), save("[::1]:8", "six")];
        drop(older);
        for (server, expected) in [
            ("127.0.0.1:7", Some("127.0.0.1:7 four")),
            ("localhost:7", Some("127.0.0.1:7 four")),
            ("localhost:8", Some("[::1]:8 six")),
            ("[::1]:7", None),
            ("localhost:9", None),
            ("localhost:7/other", None),
            ("https://localhost:7", None),
            ("http://work.example:7", None),
        ] {
            assert_eq!(found(server).as_deref(), expected, "{server}");
        }
        drop(saved);
        assert_eq!(found("localhost:7"), None);
    }
}
