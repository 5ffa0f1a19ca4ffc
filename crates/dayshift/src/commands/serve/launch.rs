//! Handing a launch secret to the account that started the server, and to no other.

use std::io::{self, IsTerminal};
use std::net::SocketAddr;

use dayshift_api::Result;
use dayshift_remote::LaunchFile;

use crate::{environment, team};

/// Whether to use a secret even if the kernel can tell who connected. It cannot for programs on
/// the Windows side of WSL, such as the browser.
pub(super) fn is_wanted() -> Result<bool> {
    Ok(environment::switch("DAYSHIFT_LAUNCH_SECRET")?
        || environment::variable("WSL_DISTRO_NAME").is_some())
}

/// Saves `secret`, and gives the words that tell how to use it.
pub(super) fn save(address: SocketAddr, secret: &str) -> io::Result<(LaunchFile, String)> {
    let saved = match team::cache_folder() {
        Some(folder) => LaunchFile::save(&folder, address, secret),
        None => Err(io::Error::other("there is no data folder")),
    };
    let file = saved.map_err(|error| {
        let remedy = "Allow writing to the data folder, or set DAYSHIFT_TOKEN";
        io::Error::other(format!("its launch secret cannot be saved: {error}. {remedy}"))
    })?;
    let mut words = format!("Its bearer token, until it stops, is in {}", file.path().display());
    // Other accounts may be able to read a log.
    if io::stderr().is_terminal() {
        words += &format!("\nTo sign in, open http://{address}/?secret={secret}");
    }
    Ok((file, words))
}
