//! A place in a file, and which of its folders belong to the project and not to the machine.

use super::bundle::without_hash;
use super::key::Fact;
use super::mask::{is_number, is_source, mask};

/// Where runtimes and installed packages live.
const INSTALLED: &[&str] = &[
    "node_modules/",
    "node:",
    "site-packages/",
    "dist-packages/",
    "/lib/python",
    "/Lib/",
    "<frozen ",
    "/rustc/",
    "/.cargo/registry/",
    "/.rustup/",
    "/pkg/mod/",
];
/// What lies under one of these is the project's layout, wherever it is checked out.
const SOURCE_ROOTS: &str = "src app lib test tests __tests__ spec internal pkg dist";
/// Each folder in one of these is a package of the project.
const PACKAGE_ROOTS: &str = "packages crates apps services libs modules cmd";
/// Each folder in one of these is another checkout.
const CHECKOUT_ROOTS: &str = "tmp temp builds work workspace workspaces wt code projects repos git \
    checkouts clones desktop dev documents github releases trees";
/// Names that many folders of one project have, so that the folder is the real name.
const COMMON_NAMES: &str = "__init__ actions admin api base client common components config \
    conftest constants controller controllers error errors forms handler handlers helper helpers \
    hooks index layout lib middleware mod model models page reducer route router routes schema \
    schemas serializers service services signals store tasks tests types urls util utils v1 v2 \
    view views";
/// Folders that frameworks have in each part of a project, besides those above.
const COMMON_FOLDERS: &str = "commands jobs management migrations pages templatetags";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Location {
    folders: Vec<String>,
    name: String,
    /// Whether the path starts outside the project.
    is_absolute: bool,
    pub(super) line: Option<String>,
    pub(super) column: Option<String>,
    pub(super) is_own: bool,
}

pub(super) fn is_installed(path: &str) -> bool {
    let path = path.replace('\\', "/");
    INSTALLED.iter().any(|folder| path.contains(folder))
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// Splits `cart.rs:4:9` or `cart.ts(4,9)` into the path and its numbers.
fn split_position(text: &str) -> (&str, Vec<&str>) {
    if let Some((path, numbers)) = text.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        && numbers.split(',').all(is_number)
    {
        return (path, numbers.split(',').collect());
    }
    let path = super::mask::without_position(text);
    (path, text[path.len()..].split(':').skip(1).collect())
}

impl Location {
    /// Reads a path or a URL, with any line and column after it.
    pub(super) fn parse(text: &str) -> Self {
        let (path, position) = split_position(text);
        let path = path.split('?').next().unwrap_or_default().replace('\\', "/");
        let local = match path.split_once("://") {
            Some(("file", rest)) => rest,
            Some((_, rest)) => rest.split_once('/').map_or(rest, |(_, served)| served),
            None => &path,
        };
        let is_absolute = local.starts_with(['/', '~'])
            || local.starts_with("..")
            || local.starts_with("@fs/")
            || local.get(1..3) == Some(":/");
        let steps = local.split('/').filter(|step| !matches!(*step, "" | "." | ".."));
        let mut folders: Vec<String> =
            steps.filter(|step| !step.ends_with(':')).map(str::to_owned).collect();
        Self {
            name: folders.pop().unwrap_or_default(),
            folders,
            is_absolute,
            line: position.first().map(|line| (*line).to_owned()),
            column: position.get(1).map(|column| (*column).to_owned()),
            is_own: !is_installed(&path),
        }
    }

    /// The project's files that `text` names, as in `panicked at src/cart.rs:4:9`.
    pub(super) fn all_in(text: &str) -> impl Iterator<Item = Self> {
        let words = text.split(|c: char| c.is_whitespace() || "'\"`".contains(c));
        words.filter(|word| word.contains('.')).filter_map(|word| {
            let word = word.split("::").next().unwrap_or_default();
            let word = word.trim_start_matches(['(', '[']).trim_end_matches([':', ',', '.', ']']);
            let word = if word.contains('(') { word } else { word.trim_end_matches(')') };
            let found = Self::parse(word);
            let is_file = found.has_ending() && (found.has_folder() || is_source(&found.name));
            (is_file && found.is_own).then_some(found)
        })
    }

    /// The file's name, which stays the same from one build to the next.
    pub(super) fn file(&self) -> String {
        mask(&without_hash(&self.name, self.parent()).unwrap_or_else(|| self.name.clone()))
    }

    /// The file, line and column. In a bundle they mean something only within one build.
    pub(super) fn position(&self) -> String {
        let parts = [Some(&self.name), self.line.as_ref(), self.column.as_ref()];
        parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(":")
    }

    /// The path, for people.
    pub(super) fn shown(&self) -> String {
        if self.is_absolute || self.folders.is_empty() {
            self.name.clone()
        } else {
            format!("{}/{}", self.folders.join("/"), self.name)
        }
    }

    pub(super) fn has_ending(&self) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic))
    }

    pub(super) fn has_folder(&self) -> bool {
        !self.folders.is_empty()
    }

    pub(super) fn is_bundle(&self) -> bool {
        let is_minified = self.column.as_ref().is_some_and(|column| column.len() > 3);
        is_minified || without_hash(&self.name, self.parent()).is_some()
    }

    pub(super) fn is_test_script(&self) -> bool {
        [".test.", ".spec."].iter().any(|mark| self.name.contains(mark))
            || self.folders.iter().any(|folder| folder == "__tests__")
    }

    fn parent(&self) -> &str {
        self.folders.last().map_or("", String::as_str)
    }

    /// The column stays when lines move, and seldom is the same at two places in a file.
    pub(super) fn column_fact(&self) -> Option<Fact> {
        self.column.as_ref().filter(|_| !self.is_bundle()).map(|it| Fact::new("column", it))
    }

    /// One hash is one build, in which nothing has moved.
    pub(super) fn build_fact(&self) -> Option<Fact> {
        without_hash(&self.name, self.parent())?;
        self.column.as_ref()?;
        Some(Fact::new("position", self.position()).within(&self.name))
    }

    /// [`Self::folder_facts`] for a tool in whose output a bare name is a file at the top.
    pub(super) fn path_facts(&self) -> Vec<Fact> {
        if self.folders.is_empty() && !self.is_absolute {
            vec![Fact::new("folder", "").within("whole")]
        } else {
            self.folder_facts()
        }
    }

    /// What the path tells of the file's place in the project.
    ///
    /// An absolute path does not say where the checkout ends, so only folders that must be inside
    /// it count.
    pub(super) fn folder_facts(&self) -> Vec<Fact> {
        let Some((parent, above)) = self.folders.split_last() else { return Vec::new() };
        let fact = |scope: &str, folders: &[String]| {
            let masked: Vec<String> = folders.iter().map(|folder| mask(folder)).collect();
            Fact::new("folder", masked.join("/")).within(scope)
        };
        let own = &self.folders[self.home_depth().min(self.folders.len())..];
        let source_root = own.iter().rposition(|folder| is_among(SOURCE_ROOTS, folder));
        let package = own.windows(2).rfind(|pair| is_among(PACKAGE_ROOTS, &pair[0]));
        let is_common = is_among(COMMON_NAMES, self.name.split('.').next().unwrap_or_default());

        let mut facts = Vec::new();
        if !self.is_absolute {
            facts.push(fact("whole", &self.folders));
        }
        facts.extend(source_root.map(|at| fact(&own[at], &own[at..])));
        facts.extend(package.map(|pair| fact("package", pair)));
        if !facts.is_empty() || is_common {
            facts.push(fact("parent", &self.folders[above.len()..]));
        } else {
            facts.extend(sibling_fact(own, own.len().saturating_sub(1)));
        }
        if self.is_absolute && (is_common || source_root.is_none()) {
            facts.extend(owner_fact(own));
        }
        if is_common && is_among(COMMON_NAMES, parent) && !is_among(SOURCE_ROOTS, parent) {
            facts.extend(above.rchunks(1).next().map(|outer| fact("grandparent", outer)));
        }
        facts
    }

    /// How many of the first folders surely are the machine's, as in `/home/ann/src`.
    fn home_depth(&self) -> usize {
        let depth = match self.folders.first().map(String::as_str) {
            _ if !self.is_absolute => return 0,
            Some("home" | "Users" | "var") => 2,
            Some(top) if is_among(SOURCE_ROOTS, top) => return 0,
            _ => 1,
        };
        depth + usize::from(self.folders.get(depth).is_some_and(|folder| folder == "src"))
    }
}

/// The innermost of `folders` that has a name of its own: `billing` in `shop/billing/views`.
fn owner_fact(folders: &[String]) -> Option<Fact> {
    let lists = [COMMON_NAMES, COMMON_FOLDERS, SOURCE_ROOTS];
    let named = folders.iter().rposition(|name| !lists.iter().any(|list| is_among(list, name)))?;
    // In `shop/client/src`, the part of the project has a common name itself.
    sibling_fact(folders, named.max(1)).map(|fact| fact.within("owner"))
}

/// Tells a folder from those beside it. `shop/billing` and `shop/search` may be two checkouts, but
/// that is a guess.
fn sibling_fact(folders: &[String], at: usize) -> Option<Fact> {
    let folder = folders.get(at)?;
    let above = &folders[..at];
    let is_in_checkout = !holds_checkouts(above.last()?);
    is_in_checkout.then(|| Fact::new("folder", mask(folder)).within(&above.join("/")))
}

fn holds_checkouts(folder: &str) -> bool {
    is_among(CHECKOUT_ROOTS, folder) || folder.contains("worktree") || is_number(folder)
}

/// The folders of a trace's files, as far as they lie below the one that holds them all.
pub(super) fn layout(files: &[Location]) -> Option<Fact> {
    let (first, others) = files.split_first()?;
    let shared = |other: &Location| {
        first.folders.iter().zip(&other.folders).take_while(|(one, other)| one == other).count()
    };
    let depth = others.iter().map(shared).min()?;
    let is_comparable = depth > 0 || files.iter().all(|file| !file.is_absolute);
    let below = files.iter().map(|file| file.folders[depth..].join("/"));
    is_comparable.then(|| Fact::new("folder", below.collect::<Vec<_>>().join("\n")).within("trace"))
}
