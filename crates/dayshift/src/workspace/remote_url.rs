//! One address for all the ways of writing a remote's URL.

use std::path::PathBuf;
use std::process::Command;

use dayshift_work::Address;

use super::git::output_once;

/// Where a remote is.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Remote {
    Server(Address),
    Path(PathBuf),
}

/// The user, password, port, query and `.git` are left out: they differ from clone to clone, and
/// may be secret.
pub(super) fn parse(url: &str) -> Option<Remote> {
    let expanded = match split(url) {
        Some((host, _)) if !is_domain(host) => with_git_shorthand_expanded(url),
        _ => None,
    };
    let url = expanded.as_deref().unwrap_or(url);
    let Some((host, path)) = split(url) else {
        let path = url.strip_prefix("file://").unwrap_or(url);
        return (!path.is_empty()).then(|| Remote::Path(path.into()));
    };
    let aliased = ssh_host(host).filter(|real| is_alias(host, real));
    let host = aliased.as_deref().unwrap_or(host).to_lowercase();
    let path = path.split(['?', '#']).next().unwrap_or_default();
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let (host, mut segments) = without_transport(&host, segments(&path));
    // `ada@host:shop` is in Ada's home folder, and Bo's is another.
    if !url.contains("://")
        && let Some((user, _)) = url.split_once('@')
        && user != "git"
        && !path.contains('/')
    {
        segments.insert(0, user);
    }
    (!segments.is_empty()).then(|| Remote::Server(Address::of_origin(host, &segments.join("/"))))
}

/// The address of a bare repository on this machine, or on a shared disk.
pub(super) fn of_path(path: &str) -> Address {
    Address::of_origin("localhost", &segments(path).join("/"))
}

/// The host and the path, unless it is a path alone.
fn split(url: &str) -> Option<(&str, &str)> {
    let (authority, path) = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        // `host:path`, where one letter is a drive.
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let host_and_port = authority.rsplit('@').next().unwrap_or_default();
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match host_and_port.rsplit_once(':') {
        Some((host, port)) if is_port(port) => Some((host, path)),
        _ => Some((host_and_port, path)),
    }
}

fn segments(path: &str) -> Vec<&str> {
    let path = path.trim_end_matches(['/', '\\']);
    let path = path.strip_suffix(".git").unwrap_or(path);
    path.split(['/', '\\']).filter(|segment| !segment.is_empty()).collect()
}

/// Some services have another host or path for SSH than for HTTPS.
fn without_transport<'a>(host: &'a str, mut path: Vec<&'a str>) -> (&'a str, Vec<&'a str>) {
    const AZURE: &str = "dev.azure.com";
    let prefixes = ["www.", "ssh.", "altssh."];
    let mut host = prefixes.iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host);
    if let Some(organisation) = host.strip_suffix(".visualstudio.com") {
        path.retain(|segment| *segment != "DefaultCollection");
        if organisation != "vs-ssh" {
            path.insert(0, organisation);
        }
        host = AZURE;
    }
    path.retain(|segment| *segment != "_git");
    // Bitbucket Data Center's `scm` and Gerrit's `a` are for HTTPS alone, and Azure's `v3` for SSH.
    let has_prefix = match path.as_slice() {
        ["scm", _, _] | ["a", _, _, ..] => true,
        ["v3", ..] => host == AZURE,
        _ => false,
    };
    if has_prefix {
        path.remove(0);
    }
    (host, path)
}

/// Whether `host` is a real one, and not a shorthand such as `gh` or `github.com-work`.
fn is_domain(host: &str) -> bool {
    host.rsplit_once('.').is_some_and(|(_, last)| !last.contains(['-', '_']))
}

/// Whether `host` is another name for `real`, as `work.github.com` is for `github.com`. A host that
/// SSH merely reaches by another way must still match its HTTPS clones.
fn is_alias(host: &str, real: &str) -> bool {
    let service = real.split('.').next().unwrap_or_default();
    !is_domain(host) || host.split(['.', '-']).any(|label| label == service)
}

/// Applies the user's `url.BASE.insteadOf`. It reaches no server.
fn with_git_shorthand_expanded(url: &str) -> Option<String> {
    // Other users can read a command line, and this may hold a password.
    if url.contains("://") && url.contains('@') {
        return None;
    }
    let mut git = Command::new("git");
    git.args(["ls-remote", "--get-url", "--", url]);
    Some(output_once("", git)?.trim().to_owned())
}

/// The host that an alias in the user's SSH settings stands for. It reaches no server.
fn ssh_host(alias: &str) -> Option<String> {
    if matches!(alias, "github.com" | "gitlab.com" | "bitbucket.org") {
        return None;
    }
    let settings = std::env::home_dir()?.join(".ssh/config");
    // A real host is worth a run of ssh only if the settings may turn it into another.
    let text = std::fs::read_to_string(&settings).ok()?;
    let is_given_a_host = text.contains(alias) && text.to_lowercase().contains("hostname");
    if is_domain(alias) && !is_given_a_host {
        return None;
    }
    let mut ssh = Command::new("ssh");
    ssh.arg("-G").arg("-F").arg(settings).args(["--", alias]);
    let output = output_once("", ssh)?;
    output.lines().find_map(|line| line.strip_prefix("hostname ")).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_gives_one_address() {
        let table: [(&str, &[&str]); 5] = [
            (
                "repo://git.example/acme/shop",
                &[
                    "https://git.example/acme/shop.git",
                    "https://ada:s3c@ret@Git.Example:8443/acme/shop/?token=secret",
                    "git@git.example:acme/shop.git",
                    "git.example:/acme/shop",
                    "ssh://git@ssh.git.example:443/acme/shop.git/",
                    "https://git.example/scm/acme/shop.git",
                ],
            ),
            (
                "repo://dev.azure.com/acme/Web Shop/shop",
                &[
                    "https://acme@dev.azure.com/acme/Web%20Shop/_git/shop",
                    "git@ssh.dev.azure.com:v3/acme/Web%20Shop/shop",
                    "https://acme.visualstudio.com/DefaultCollection/Web%20Shop/_git/shop",
                    "acme@vs-ssh.visualstudio.com:v3/acme/Web%20Shop/shop",
                ],
            ),
            ("repo://git.example/scm/shop", &["git@git.example:scm/shop"]),
            ("repo://git.example/ada/shop", &["ada@git.example:shop.git"]),
            ("repo://git.example/v3/shop", &["git@git.example:v3/shop"]),
        ];
        for (expected, urls) in table {
            for url in urls {
                assert_eq!(parse(url), Address::parse(expected).map(Remote::Server), "{url}");
            }
        }
    }

    #[test]
    fn a_path_is_no_host_and_a_host_alone_is_no_repository() {
        for (url, path) in [
            ("/srv/a:b/shop/.git", "/srv/a:b/shop/.git"),
            (r"C:\Repos\shop", r"C:\Repos\shop"),
            ("file:///srv/shop", "/srv/shop"),
            ("../shop", "../shop"),
        ] {
            assert_eq!(parse(url), Some(Remote::Path(path.into())));
        }
        assert_eq!(parse("https://ada:secret@git.example"), None);
        assert_eq!(parse(""), None);
        assert_eq!(of_path("/srv/acme/shop.git/").to_string(), "repo://localhost/srv/acme/shop");
    }
}
