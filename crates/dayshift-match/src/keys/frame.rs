//! One frame of a stack trace, as each runtime prints it.

use super::location::{Location, is_installed};
use super::mask::{is_number, without_position};

/// Packages of Java's and .NET's runtimes and test frameworks.
const FOREIGN_CLASSES: &[&str] = &[
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "scala.",
    "kotlin.",
    "kotlinx.",
    "android.",
    "junit.",
    "org.junit.",
    "org.testng.",
    "org.assertj.",
    "org.hamcrest.",
    "org.mockito.",
    "org.opentest4j.",
    "org.scalatest.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.",
    "org.codehaus.plexus.",
    "org.springframework.",
    "com.intellij.",
    "org.eclipse.jdt.",
    "System.",
    "Microsoft.",
    "Xunit.",
    "NUnit.",
    "FluentAssertions.",
    "Moq.",
    "InvokeStub_",
];
const FOREIGN_RUST: &[&str] =
    &["std::", "core::", "alloc::", "test::", "tokio::", "anyhow::", "__"];
const FOREIGN_GO: &[&str] =
    &["runtime.", "runtime/", "testing.", "reflect.", "sync.", "net/", "internal/", "created by "];
/// One file may have many functions of each of these names.
const COMMON_FUNCTIONS: &[&str] = &["callback", "handle", "handler", "listener", "onClick"];
const MINIFIED_NAME: usize = 2;

#[derive(Debug)]
pub(super) struct Frame {
    /// The function, and its file where the function's name does not tell it.
    pub(super) name: String,
    /// Whether it is the project's code, and not a runtime's or a test framework's.
    pub(super) is_own: bool,
    /// Python prints the error after the frames, and the others before.
    pub(super) error_follows: bool,
    /// Whether the function's name says where it is, which that of a closure or of minified code does not.
    pub(super) is_named: bool,
    pub(super) location: Option<Location>,
    /// The line of code, which Python prints.
    pub(super) statement: Option<String>,
}

impl Frame {
    /// Reads the frame on `line`. Rust and Go put its file on the `next`. Both are trimmed.
    pub(super) fn read(line: &str, next: &str) -> Option<Self> {
        let frame = python(line).or_else(|| rust(line, next)).or_else(|| go(line, next));
        frame.or_else(|| browser(line)).or_else(|| {
            let call = line.strip_prefix("at ")?.trim_end_matches(['{', ' ']);
            javascript(call).or_else(|| java_or_dotnet(call))
        })
    }

    /// Reads the `cart.py:5: KeyError` that pytest puts below a listing of `function`.
    pub(super) fn below_listing(line: &str, function: &str) -> Option<Self> {
        let (place, class) = line.rsplit_once(':')?;
        let path = without_position(place);
        let is_frame =
            path.len() < place.len() && path.ends_with(".py") && !class.trim().contains(' ');
        is_frame.then(|| Self::in_file(function, place))
    }

    pub(super) fn has_common_name(&self) -> bool {
        let function = self.name.split(' ').next().unwrap_or_default();
        COMMON_FUNCTIONS.contains(&function.trim_start_matches("Object."))
    }

    fn new(name: String, is_foreign: bool) -> Self {
        // A whole small program may be in its `main`.
        let is_named = ![".main", "::main", ".Main"].iter().any(|end| name.ends_with(end));
        Self {
            name,
            is_own: !is_foreign,
            error_follows: false,
            is_named,
            location: None,
            statement: None,
        }
    }

    /// A frame of a language in which two files may each have a `function` of that name.
    fn in_file(function: &str, place: &str) -> Self {
        let location = Location::parse(place);
        let own_name = function.rsplit('.').next().unwrap_or_default();
        // A minifier gives out its short names anew in each build.
        let is_minified = location.is_bundle() && own_name.len() <= MINIFIED_NAME;
        let name = if function.is_empty() || is_minified {
            location.file()
        } else {
            format!("{function} in {}", location.file())
        };
        // jest names a test's frame after the matcher that it called.
        let is_named = !(own_name.is_empty()
            || own_name.starts_with('<')
            || is_minified
            || location.is_test_script());
        Self { is_named, ..Self::new(name, !location.is_own) }.at(location)
    }

    fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// Compilers number closures and proxies by their position, which moves as line numbers do.
fn unnumbered(function: &str) -> String {
    let mut name = String::new();
    for c in function.chars() {
        let is_counter = ["$", "__", ".func", "|", "DisplayClass", "Proxy"]
            .iter()
            .any(|mark| name.ends_with(mark));
        if !(is_counter && (c.is_ascii_digit() || c == '_')) {
            name.push(c);
        }
    }
    name
}

/// `File "cart.py", line 5, in total`, or pytest's `cart.py:5: in total`.
fn python(line: &str) -> Option<Frame> {
    let (path, function) = match line.strip_prefix("File \"") {
        Some(rest) => {
            let (path, rest) = rest.split_once("\", line ")?;
            (path, rest.split_once(", in ").map_or("", |(_, function)| function))
        }
        None => {
            line.split_once(": in ").filter(|(path, _)| without_position(path).ends_with(".py"))?
        }
    };
    let number = line.split_once("\", line ").and_then(|(_, rest)| rest.split(',').next());
    let place = number.map_or_else(|| path.to_owned(), |number| format!("{path}:{number}"));
    Some(Frame { error_follows: true, ..Frame::in_file(function, &place) })
}

/// `3: cart::price`, or in full `17: 0x560e6a7a9a90 - cart[e28293b1]::price::h86cad1a1934d2c55`.
fn rust(line: &str, next: &str) -> Option<Frame> {
    let (_, symbol) = line.split_once(": ").filter(|(number, _)| is_number(number))?;
    let symbol = symbol.split_once(" - ").map_or(symbol, |(_, symbol)| symbol).trim();
    if !symbol.contains("::") || (symbol.contains(' ') && !symbol.contains('<')) {
        return None;
    }
    let hashed = symbol.rsplit_once("::h").filter(|(_, hash)| hash.len() == 16);
    let pieces = hashed.map_or(symbol, |(name, _)| name).split('[');
    let name: String =
        pieces.map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest)).collect();
    let path = name.trim_start_matches(['<', '&']).trim_start_matches("dyn ");
    let is_foreign =
        starts_with_any(path, FOREIGN_RUST) || (next.starts_with("at ") && is_installed(next));
    let location = next.strip_prefix("at ").map(Location::parse);
    Some(Frame { location, ..Frame::new(name, is_foreign) })
}

/// `main.(*Cart).price(0xc000012345, ...)`, then `/src/cart.go:12 +0x1d`.
fn go(line: &str, next: &str) -> Option<Frame> {
    let path = next.split(" +0x").next().filter(|path| path.contains(".go:"))?;
    if !without_position(path).ends_with(".go") {
        return None;
    }
    let function = if line.starts_with("created by ") {
        line
    } else {
        line.strip_suffix(')')?.rsplit_once('(')?.0
    };
    let is_foreign =
        function == "panic" || starts_with_any(function, FOREIGN_GO) || is_installed(path);
    Some(Frame::new(unnumbered(function), is_foreign).at(Location::parse(path)))
}

/// `Cart.total (/src/cart.js:1:40)`, or the place alone.
fn javascript(call: &str) -> Option<Frame> {
    let call = call.trim_start_matches("async ");
    let (function, place) = match call.strip_suffix(')') {
        Some(call) => call.split_once(" (")?,
        None => ("", call),
    };
    let path = without_position(place);
    let is_built_in = matches!(place, "<anonymous>" | "native") || place.starts_with("index ");
    let has_position = path.len() < place.len() && !path.contains(":line ");
    // A Rust frame's second line looks the same, and adds nothing to its first.
    let is_native = [".rs", ".c", ".h", ".S"].iter().any(|ending| path.ends_with(ending));
    let is_foreign =
        is_built_in || is_installed(path) || path.starts_with("internal/") || is_native;
    let is_place = !function.is_empty() || !path.contains(' ') && path.contains(['.', '/']);
    (is_built_in || (has_position && is_place))
        .then(|| Frame { is_own: !is_foreign, ..Frame::in_file(function, place) })
}

/// `total@https://shop.example/cart.js:1:40`, as Firefox and Safari print it.
fn browser(line: &str) -> Option<Frame> {
    let (function, place) = line.split_once('@')?;
    let is_frame = place.contains("://") && !line.contains(' ');
    javascript(&is_frame.then(|| format!("{function} ({place})"))?)
}

/// `app//shop.Cart.total(Cart.java:3)`, or `Shop.Cart.Total(Int32 id) in /src/Cart.cs:line 3`.
fn java_or_dotnet(call: &str) -> Option<Frame> {
    let (function, _) = call.split_once('(')?;
    let function = function.trim_end();
    if function.contains(' ') || !function.contains('.') {
        return None;
    }
    let function = function.rsplit('/').next().unwrap_or_default();
    let is_generated = function.starts_with("0x") || function.contains("$$");
    Some(Frame::new(
        unnumbered(function),
        is_generated || starts_with_any(function, FOREIGN_CLASSES),
    ))
}
