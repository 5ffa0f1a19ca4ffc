//! What a repository is called on a team's server, where everyone's clone has another path.

use std::path::Path;

use dayshift_api::{Error, Result};
use dayshift_work::Address;

use super::git::{Git, Source};
use super::{is_path, root};

const KEY: &str = "dayshift.workspace";
/// As for a workspace that is made on this machine.
const MAX_CHARS: usize = 90;

/// A name or an address as it is. For a folder: its repository's `dayshift.workspace` setting,
/// else its address, else the folder's name.
pub(crate) fn for_server(text: &str) -> Result<String> {
    if !is_path(text) {
        return Ok(text.trim().to_owned());
    }
    let root = root(text)?;
    let Some(git) = Git::open(&root) else { return Ok(folder_name(&root)) };
    if let Some(chosen) = git.setting(KEY) {
        if is_path(&chosen) {
            return Err(Error::invalid(KEY, format!("This git setting is no name: {chosen:?}")));
        }
        return Ok(chosen);
    }
    let file_id = git.file_id();
    let address = match git.source() {
        Source::Origin(address) => address,
        Source::Checkout(source) => {
            let name = folder_name(source.root());
            let Some(commit) = source.first_commit() else { return Ok(name) };
            Address::of_first_commit(&commit, &name)
        }
    };
    Ok(match file_id {
        Some(id) => address.with_file_id(&id).into_argument(),
        None => address.into_argument(),
    })
}

/// The name under which a login is saved.
pub(crate) fn for_login(text: &str) -> Result<String> {
    let key = for_server(text)?;
    Ok(Address::parse(&key).map_or(key, |address| address.name()))
}

fn folder_name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name.strip_suffix(".git").unwrap_or(&name);
    let name: String = name.chars().filter(|c| !c.is_control()).take(MAX_CHARS).collect();
    match name.trim() {
        name if name.is_empty() || is_path(name) => "workspace".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_folder_has_a_name() {
        for (folder, name) in
            [("/srv/shop.git", "shop"), ("/", "workspace"), ("/ \u{7}", "workspace")]
        {
            assert_eq!(folder_name(Path::new(folder)), name);
        }
    }
}
