//! rustc, clippy, tsc, `go build` and `go vet`, and others that print `FILE:LINE: error: …`.

use std::collections::HashSet;

use super::{Fault, MAX_FAULTS};
use crate::keys::generic::specific_words;
use crate::keys::key::{Fact, KeyKind};
use crate::keys::location::Location;
use crate::keys::mask::{is_number, mask, one_line};
use crate::keys::stock::quoted_names;
use crate::words::parts;

/// How many lines after a message may be its listing.
const MAX_LISTING: usize = 40;
/// Plain code with fewer words, such as `return null;`, may be at many places in a file.
const SOURCE_WORDS: usize = 4;
/// Messages about one use of a variable. Many functions may each have a `user` at one column.
const ABOUT_VARIABLE: &[&str] = &[
    "is possibly '",
    "is of type 'unknown'",
    "implicitly has ",
    "used before being assigned",
    "moved value",
    "cannot borrow ",
    "declared and not used",
    "is declared but",
    "unused variable",
];
/// Such a message is still known by its name after its line has moved this far.
const NEAR_LINES: usize = 10;

struct Diagnostic<'a> {
    is_error: bool,
    /// With its code, as in `E0308: mismatched types`.
    message: String,
    location: Location,
    /// Go's package.
    package: Option<&'a str>,
    /// The function, which gcc names.
    function: Option<&'a str>,
    /// The lines of code that the compiler listed, or none.
    source: String,
    is_lint: bool,
}

pub(super) fn errors(lines: &[&str]) -> Vec<Fault> {
    read(lines, |diagnostic| diagnostic.is_error)
}

pub(super) fn warnings(lines: &[&str]) -> Vec<Fault> {
    read(lines, |diagnostic| !diagnostic.is_error)
}

/// clippy's warnings, which someone asked for. The compiler's own come with any output at all.
pub(super) fn lints(lines: &[&str]) -> Vec<Fault> {
    read(lines, |diagnostic| diagnostic.is_lint)
}

fn read(lines: &[&str], is_wanted: fn(&Diagnostic) -> bool) -> Vec<Fault> {
    let mut package = None;
    let mut function = None;
    let found = lines.iter().map(|line| line.trim()).enumerate().filter_map(|(at, line)| {
        package = go_package(line).or(package);
        if let Some((_, scope)) = line.split_once(": In ").or(line.split_once(": At ")) {
            function = scope.split(['‘', '’', '\'']).nth(1);
        }
        let rest = &lines[at + 1..lines.len().min(at + 1 + MAX_LISTING)];
        rustc(line, rest)
            .or_else(|| Some(Diagnostic { function, ..one_liner(line, rest, package)? }))
    });
    // cargo repeats a message for each target that has the file.
    let mut seen = HashSet::new();
    let is_new = |it: &Diagnostic| {
        seen.insert((it.location.shown(), it.location.position(), it.message.clone()))
    };
    found
        .filter(is_wanted)
        .filter(is_new)
        .take(MAX_FAULTS + 1)
        .map(Diagnostic::into_fault)
        .collect()
}

/// `# example.com/shop/billing [example.com/shop/billing.test]`.
fn go_package(line: &str) -> Option<&str> {
    let mut words = line.strip_prefix("# ")?.split(' ');
    let name = words.next().filter(|name| name.starts_with(char::is_lowercase))?;
    words.all(|word| word.starts_with('[')).then(|| name.trim_end_matches("_test"))
}

/// Splits `error[E0308]: mismatched types` or `error TS2304: Cannot…` after its level.
fn leveled(text: &str) -> Option<(bool, String)> {
    let (label, message) = text.trim_start_matches("fatal ").split_once(": ")?;
    let (level, code) = label.split_once(['[', ' ']).unwrap_or((label, ""));
    let code = code.trim_end_matches(']');
    let is_label = matches!(level, "error" | "warning") && code.chars().all(char::is_alphanumeric);
    let message = if code.is_empty() { message.to_owned() } else { format!("{code}: {message}") };
    is_label.then_some((level == "error", message))
}

/// A message with ` --> src/cart.rs:1:25` and a listing below it.
fn rustc<'a>(line: &str, rest: &[&str]) -> Option<Diagnostic<'a>> {
    let location = Location::parse(rest.first()?.trim().strip_prefix("--> ")?);
    let (is_error, message) = leveled(line)?;
    let body = rest[1..].iter().map(|line| line.trim()).take_while(|line| !line.is_empty());
    let listing = body.clone().take_while(|line| line.contains('|') || line.starts_with("..."));
    let source: Vec<&str> = listing
        .filter_map(|line| line.split_once('|').filter(|(number, _)| is_number(number.trim())))
        .map(|(_, code)| code)
        .collect();
    let is_lint = body.into_iter().any(|line| line.starts_with('=') && line.contains("clippy"));
    let message = without_label(&message);
    let source = source.join(" ");
    Some(Diagnostic { is_error, message, location, package: None, function: None, source, is_lint })
}

/// rustc's short format puts the label of the place after the message.
fn without_label(message: &str) -> String {
    let mut pieces = message.split(": ");
    let mut kept = Vec::from_iter(pieces.next());
    if message.starts_with("E0") {
        kept.extend(pieces.next());
    }
    // As in "use of moved value: `mail`".
    let has_name = kept.iter().any(|piece| piece.contains('`'));
    kept.extend(pieces.next().filter(|name| !has_name && name.starts_with('`')));
    kept.join(": ")
}

/// `cart.ts(2,3): error TS2322: …`, `cart.ts:2:3 - error TS2322: …` or `cart.go:3:9: undefined: x`.
fn one_liner<'a>(line: &str, rest: &[&str], package: Option<&'a str>) -> Option<Diagnostic<'a>> {
    let (path, text) = line.trim_start_matches("vet: ").split_once(' ')?;
    let is_pretty = text.starts_with("- ");
    let path = if is_pretty { path } else { path.strip_suffix(':')? };
    let location = Some(Location::parse(path)).filter(|it| it.line.is_some() && it.has_ending())?;
    let is_go = path.contains(".go:") && location.column.is_some();
    let (is_error, mut message) = if is_go {
        (true, text.to_owned())
    } else {
        // gcc's quotation marks depend on the locale.
        leveled(&text.trim_start_matches("- ").replace(['‘', '’'], "'"))?
    };
    if path.contains(".rs:") {
        message = without_label(&message);
    }
    // tsc lists the line after its number, below any further lines of the message.
    let listing = rest.iter().skip_while(|line| !line.is_empty()).nth(1).filter(|_| is_pretty);
    let listed = listing.and_then(|line| line.trim().split_once(' '));
    // gcc and clang list it at once, behind a bar.
    let listed = listed.or_else(|| rest.first()?.trim().split_once(" | "));
    let source = listed.filter(|(number, _)| location.line.as_deref() == Some(number));
    let source = source.map_or("", |(_, code)| code).to_owned();
    let package = package.filter(|_| is_go);
    Some(Diagnostic {
        is_error,
        message,
        location,
        package,
        function: None,
        source,
        is_lint: false,
    })
}

impl Diagnostic<'_> {
    /// The names from the code that the message mentions. Go does not quote them.
    fn names(&self) -> String {
        if !self.location.file().ends_with(".go") {
            return quoted_names(&self.message);
        }
        let named = self.message.split_once(": ").or(self.message.split_once(" call to "));
        let named = named.map_or("", |(_, name)| name);
        let is_name = |word: &&str| word.contains(['.', '"']) || word.contains(char::is_uppercase);
        self.message.split(' ').filter(is_name).chain([named]).collect::<Vec<_>>().join(" ")
    }

    /// Two overlapping stretches of the file, so that lines near each other share at least one.
    fn stretches(&self) -> [String; 2] {
        let is_local = ABOUT_VARIABLE.iter().any(|words| self.message.contains(words));
        let line = self.location.line.as_ref().filter(|_| is_local);
        let Some(line) = line.and_then(|line| line.parse::<usize>().ok()) else {
            return Default::default();
        };
        let stretch = |shift| line.saturating_add(shift) / (2 * NEAR_LINES);
        [0, NEAR_LINES].map(|shift| format!(" {shift} {}", stretch(shift)))
    }

    fn into_fault(self) -> Fault {
        let location = &self.location;
        let source = one_line(&self.source);
        let likeness = format!("{}\n{}", location.file(), mask(&self.message));
        // The same complaint can be made of many places in a file. Once its line has moved, it is
        // known only by its code, or by a name in the message.
        let by_position = format!("{likeness}\n{}", location.position());
        let is_distinctive = specific_words(&source) > 0 || parts(&source).len() >= SOURCE_WORDS;
        let by_source = is_distinctive.then(|| format!("{likeness}\n= {source}"));
        let is_import = self.message.ends_with("imported and not used");
        let column =
            location.column.as_ref().filter(|_| is_import || specific_words(&self.names()) > 0);
        let by_name = |stretch| column.map(|column| format!("{likeness}\n{column}{stretch}"));
        let [early, late] = self.stretches().map(by_name);

        // Go writes a path from the folder in which it was run.
        let mut facts = if location.file().ends_with(".go") {
            location.folder_facts()
        } else {
            location.path_facts()
        };
        if let Some(package) = self.package {
            facts.push(Fact::new("package", package));
            let folder = package.rsplit('/').next().filter(|_| !location.has_folder());
            facts.extend(folder.map(|folder| Fact::new("folder", folder).within("parent")));
        }
        facts.extend(self.function.map(|function| Fact::new("function", function)));
        if !source.is_empty() {
            facts.push(Fact::new("code", source));
        }
        Fault {
            kind: KeyKind::Diagnostic,
            name: format!("{}: {}", location.shown(), self.message),
            identities: [None, by_source, early, late]
                .map(|it| it.unwrap_or_else(|| by_position.clone())),
            likeness,
            facts,
            is_telling: true,
        }
    }
}
