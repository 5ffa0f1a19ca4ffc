//! Each target takes any bytes, and panics if something that must hold does not.

mod calls;
mod files;
mod store;
mod text;
mod time;
mod wire;
mod workbook;

/// Feeds one input to a parser.
pub type Target = fn(&[u8]);

/// Every target. Each has a file of its name in `seeds/`.
pub const ALL: &[(&str, Target)] = &[
    ("address", text::address),
    ("calendar", files::calendar),
    ("draft", text::draft),
    ("duration", time::duration),
    ("folder", files::folder),
    ("import", files::import),
    ("markdown", text::markdown),
    ("page", wire::page),
    ("pattern", time::pattern),
    ("phrase", time::phrase),
    ("recurrence", time::recurrence),
    ("report", text::report),
    ("requirements", files::requirements),
    ("stdio", wire::stdio),
    ("time_call", calls::time_call),
    ("transfer", files::transfer),
    ("voice", calls::voice),
    ("work_call", calls::work_calls),
    ("workbook", workbook::sheet),
    ("zone", time::zone),
];

/// The target called `name`.
pub fn named(name: &str) -> Option<Target> {
    ALL.iter().find(|(own, _)| *own == name).map(|(_, target)| *target)
}

/// The first `N - 1` lines and the rest, with empty text for those that are missing.
fn lines<const N: usize>(input: &[u8]) -> [String; N] {
    let text = String::from_utf8_lossy(input);
    let mut parts = text.splitn(N, '\n');
    [(); N].map(|()| parts.next().unwrap_or_default().to_owned())
}

/// Any text chooses one of `choices`, and empty text the first.
fn choose<'a, T>(text: &str, choices: &'a [T]) -> &'a T {
    &choices[text.bytes().map(usize::from).sum::<usize>() % choices.len()]
}
