//! The marks with which people say how far a task has come.

use crate::read::words::{self, Stage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum State {
    #[default]
    Open,
    Started,
    Deferred,
    Done,
    Cancelled,
    /// `[-]`, which is started in Kiro and cancelled elsewhere.
    Dash,
    /// A box with a sign that has no usual meaning.
    Unknown,
}

impl State {
    pub(super) fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tick {
    pub(super) state: State,
    /// A box makes a task of its line. A bare sign may only adorn a feature or a note.
    pub(super) is_box: bool,
    /// Kiro's `*` after the box.
    pub(super) is_optional: bool,
}

const IN_BOXES: [(State, &str); 6] = [
    (State::Done, "xXvV✓✔✅☑☒√×✗✘хХｘＸ*+"),
    (State::Started, "/~.oO🚧🔄⏳"),
    (State::Deferred, ">⏸"),
    (State::Cancelled, "❌🚫"),
    (State::Dash, "-–—"),
    (State::Unknown, "!?<=#@%&^\\"),
];

const BARE: [(State, bool, &str); 7] = [
    (State::Open, true, "☐⬜🔲□◻"),
    (State::Done, true, "☑☒"),
    (State::Done, false, "✅✓✔"),
    // People put a cross on what is not there yet.
    (State::Open, false, "❌✗✘⭕⏳"),
    (State::Started, false, "🚧🔄"),
    (State::Deferred, false, "⏸"),
    (State::Cancelled, false, "🚫"),
];

/// The tick that `text` starts with, and the rest.
pub(super) fn leading(text: &str) -> (Option<Tick>, &str) {
    match boxed(text).or_else(|| bare(text)).or_else(|| worded(text)) {
        Some((tick, rest)) => (Some(tick), rest.trim_start_matches('\u{fe0f}').trim_start()),
        None => (None, text),
    }
}

fn boxed(text: &str) -> Option<(Tick, &str)> {
    let rest = text.strip_prefix('\\').unwrap_or(text).strip_prefix(['[', '［'])?;
    let (inside, rest) = rest.split_once([']', '］'])?;
    let inside = inside.strip_suffix('\\').unwrap_or(inside).trim().trim_end_matches('\u{fe0f}');
    let state = match inside.chars().count() {
        // A link, or a link's definition.
        _ if rest.starts_with(['(', ':']) => return None,
        0 => State::Open,
        1 if inside == "_" => State::Open,
        1 => IN_BOXES.iter().find(|(_, signs)| signs.contains(inside))?.0,
        _ if inside.eq_ignore_ascii_case("done") => State::Done,
        _ if inside.eq_ignore_ascii_case("wip") => State::Started,
        _ => return None,
    };
    let starred = rest.strip_prefix("* ").or_else(|| rest.strip_prefix("\\* "));
    Some((Tick { state, is_box: true, is_optional: starred.is_some() }, starred.unwrap_or(rest)))
}

fn bare(text: &str) -> Option<(Tick, &str)> {
    let sign = text.chars().next()?;
    let (state, is_box, _) = *BARE.iter().find(|(.., signs)| signs.contains(sign))?;
    Some((Tick { state, is_box, is_optional: false }, &text[sign.len_utf8()..]))
}

/// `DONE: Write it`, as outliners have it.
fn worded(text: &str) -> Option<(Tick, &str)> {
    let rest = text.strip_prefix("DONE: ")?;
    Some((Tick { state: State::Done, is_box: false, is_optional: false }, rest))
}

/// What a status such as `✅`, `[x]` or `Done (3 March)` says.
pub(super) fn status(text: &str) -> Option<State> {
    let (tick, rest) = leading(text);
    let head = rest.split(['(', ',', ';', '—', '–']).next().unwrap_or(rest);
    match words::stage(head) {
        Some(Stage::Open) => Some(State::Open),
        Some(Stage::Done) => Some(State::Done),
        Some(Stage::Cancelled) => Some(State::Cancelled),
        _ => tick.map(|tick| tick.state),
    }
}

/// A title without the `✅` or `(done)` that ends it, if one does.
pub(super) fn ends_as_done(title: &str) -> Option<&str> {
    let title = title.trim_end_matches('\u{fe0f}');
    let (rest, remark) =
        title.rfind(['✅', '✔', '✓', '(', '[', '—']).map(|at| title.split_at(at))?;
    let is_sign = leading(remark).1.is_empty() && status(remark) == Some(State::Done);
    let is_word = words::stage(remark) == Some(Stage::Done);
    (is_sign || is_word).then(|| rest.trim_end_matches([' ', '-', '✅']))
}
