//! No message on a screen names a tool, a command or an argument.

use std::fs;
use std::path::{Path, PathBuf};

use dayshift_api::{Code, Error};
use dayshift_views::wording;
use regex::Regex;

/// The crates whose refusals and warnings can reach a screen.
const SERVICE: [&str; 7] = ["api", "remote", "runner", "store", "time", "timetools", "work"];

/// Those whose own words are on it.
const SCREENS: [&str; 3] = ["views", "web", "tui"];

/// What writes for agents, for the command line or into files, or is about a server's setup.
const ELSEWHERE: &[&str] = &[
    "work/src/todo/briefing",
    "work/src/requirement/document/markdown.rs",
    "work/src/triage/evidence.rs",
    "work/src/access/people.rs",
    "store/src/postgres",
    "remote/src/failure.rs",
    "tui/src/host",
    "tui/src/notify.rs",
    "views/src/need.rs",
    "views/src/terse.rs",
    "views/src/wording",
];

/// Commands that start a program or look after an installation, which no control can do.
const TERMINAL_ONLY: &str = "demo|doctor|login|logs|model|run|serve|setup";

#[test]
fn messages_point_at_controls_and_keep_what_users_wrote() {
    for (message, hint, expected) in [
        (
            "T-1 was deleted",
            "`dayshift todo restore T-1` brings it back",
            "T-1 was deleted. Restore brings it back",
        ),
        ("Earlier history is left out", "See todo_history", "Earlier history is left out"),
        (
            "No holiday_calendar was given",
            "Run `dayshift doctor`",
            "No holiday calendar was given. Run “dayshift doctor”",
        ),
        (
            r#"No label "see \"todo_get\". `not_before`""#,
            "Ask my_agent",
            r#"No label "see \"todo_get\". `not_before`". Ask my_agent"#,
        ),
        ("“Mend todo_claim” is taken", "", "“Mend todo_claim” is taken"),
    ] {
        let error = Error::new(Code::NotFound, message).with_hint(hint);
        assert_eq!(wording::explain(&error), expected);
    }
    assert_eq!(wording::warnings(&["See todo_get".into(), "Kept".into()]), ["Kept"]);
}

/// A failure here asks for a line in `wording/table.rs`, or for other words on the screen.
#[test]
fn no_sentence_in_the_source_would_show_a_tool_a_command_or_an_argument() {
    let for_terminal = Regex::new(&format!("`?dayshift ({TERMINAL_ONLY})[^”`]*`?")).unwrap();
    let jargon = Regex::new(r"`|\b[a-z]+_[a-z_]+\b|dayshift [a-z]| --[a-z]").unwrap();
    // Settings gives these to copy, for connecting a terminal.
    let to_copy = ["dayshift workspace link X", "dayshift todo list X --workspace"];
    let mut count = 0;
    let mut faults = Vec::new();
    for name in SERVICE.iter().chain(&SCREENS) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../dayshift-{name}/src"));
        for file in files_in(&source) {
            for sentence in sentences_in(&fs::read_to_string(&file).unwrap()) {
                count += 1;
                let shown =
                    if SERVICE.contains(name) { wording::text(&sentence) } else { sentence };
                let is_to_copy = to_copy.iter().any(|command| shown.starts_with(command));
                if !is_to_copy && jargon.is_match(&for_terminal.replace_all(&shown, "")) {
                    faults.push(format!("{}: {shown}", file.display()));
                }
            }
        }
    }
    assert!(count > 500, "only {count} sentences were found");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    let name = path.file_name().unwrap().to_string_lossy();
    let whole = path.to_string_lossy().replace('\\', "/");
    if name.contains("test") || ELSEWHERE.iter().any(|it| whole.ends_with(it)) {
        return Vec::new();
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(name.ends_with(".rs").then(|| path.to_owned())),
    }
}

/// The string literals that read as prose, with `X` for each value that is put into them.
fn sentences_in(source: &str) -> Vec<String> {
    static PATTERNS: std::sync::LazyLock<[Regex; 4]> = std::sync::LazyLock::new(|| {
        [
            r##"(?s)//[^\n]*|'(?:\\.|[^'\\])'|r#".*?"#|"((?:[^"\\]|\\.)*)""##,
            r"\{[^}]*\}",
            r"[A-Za-z`:]+ [a-z`_]+ [a-z`X]|^See ",
            r"\b(SELECT|UPDATE|INSERT|WHERE|AND|ORDER|FROM|SET|OR|IS|JOIN|PRAGMA)\b|\?\d|\n",
        ]
        .map(|pattern| Regex::new(pattern).unwrap())
    });
    let [token, value, prose, sql] = &*PATTERNS;
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let literals = token.captures_iter(source).filter_map(|it| it.get(1));
    literals
        .map(|literal| literal.as_str().split("\\\n").map(str::trim_start).collect::<String>())
        .map(|text| value.replace_all(&text, "X").replace("\\\"", "\""))
        .filter(|text| prose.is_match(text) && !sql.is_match(text))
        .collect()
}
