//! Requirements' ids: their shape, their order, and what to suggest for a wrong one.

use dayshift_api::requirement::Kind;
use dayshift_api::{Code, Error, Result};
use dayshift_store::params;
use dayshift_time::text::quoted;

use crate::transaction::Work;

const MAX_CHARS: usize = 64;
const SEPARATORS: [char; 3] = ['-', '_', '.'];

/// What tells ids apart.
pub(crate) fn key(id: &str) -> String {
    id.trim().to_ascii_uppercase()
}

/// Whether `text` needs no escape in Markdown, HTML or a URL.
pub(crate) fn is_valid(text: &str) -> bool {
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric());
    text.len() <= MAX_CHARS && text.split(SEPARATORS).all(is_word)
}

/// Whether `id` is a TODO's, and so can be no requirement's.
pub(crate) fn is_todo(id: &str) -> bool {
    key(id).strip_prefix("T-").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Checks the id of a new requirement.
pub(crate) fn check(id: &str) -> Result<()> {
    let fault = if is_todo(id) {
        "ids like it belong to TODOs".to_owned()
    } else if is_valid(id) {
        return Ok(());
    } else {
        format!("an id is up to {MAX_CHARS} letters and digits, with -, _ or . between them")
    };
    Err(Error::invalid("id", format!("{} cannot be a requirement's id: {fault}", quoted(id)))
        .with_hint("Use one like FR-AUTH-001"))
}

/// How the ids that are given out for a kind begin.
pub(crate) const fn prefix(kind: Kind) -> &'static str {
    match kind {
        Kind::Functional => "FR",
        Kind::Technical => "TR",
        Kind::Testing => "TEST",
    }
}

/// The kind that an id's first letters stand for.
pub(crate) fn kind(id: &str) -> Option<Kind> {
    let letters = id.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    Kind::ALL.into_iter().find(|kind| prefix(*kind).eq_ignore_ascii_case(letters))
}

/// The id after the highest of `taken` that is the kind's prefix and a number.
pub(crate) fn next(kind: Kind, taken: &[String]) -> String {
    let number = |id: &String| id.split_once('-')?.1.parse::<u32>().ok();
    let mut next = u64::from(taken.iter().filter_map(number).max().unwrap_or(0)) + 1;
    while taken.contains(&format!("{}-{next:03}", prefix(kind))) {
        next += 1;
    }
    format!("{}-{next:03}", prefix(kind))
}

/// Text whose bytes sort as people sort ids: `FR-2` before `FR-10`.
pub(crate) fn sort_key(id: &str) -> String {
    format!("{} {}", by_value(id), key(id))
}

/// An id with each number as its count of digits and then those digits.
fn by_value(id: &str) -> String {
    let key = key(id);
    let runs = key.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let written = runs.map(String::from_utf8_lossy).map(|run| {
        if run.starts_with(|c: char| c.is_ascii_digit()) {
            let digits = run.trim_start_matches('0');
            format!("{:02}{digits}", digits.len())
        } else {
            run.into_owned()
        }
    });
    written.collect()
}

/// The refusal of a requirement that was deleted.
pub(crate) fn deleted(id: &str, field: &str) -> Error {
    Error::new(Code::NotFound, format!("{id} was deleted"))
        .with_field(field)
        .with_hint(format!("`dayshift requirement restore {id}` brings it back"))
}

/// The refusal of an id that the workspace does not have.
pub(crate) fn not_found(work: &Work<'_>, id: &str, field: &str) -> Result<Error> {
    let sql = "SELECT id, title FROM requirements WHERE workspace = ?1 AND deleted_at IS NULL";
    let known: Vec<(String, String)> = work.tx.all(sql, &params![work.id()])?;
    Ok(unknown(id.trim(), field, known.iter().map(|(id, title)| (&**id, &**title))))
}

/// The refusal of an unknown id, which suggests the nearest of the `known` ids and titles.
pub(crate) fn unknown<'a>(
    id: &str,
    field: &str,
    known: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Error {
    let plain = |id: &str| by_value(id).replace(SEPARATORS, "");
    let typed: String = id.chars().take(MAX_CHARS).collect();
    let wanted = plain(&typed);
    let spelt = key(&typed);
    let likeness = |other: &str, title: &str| {
        if plain(other) == wanted || title.eq_ignore_ascii_case(id) {
            1.0
        } else {
            strsim::normalized_damerau_levenshtein(&spelt, &key(other))
        }
    };
    let scored = known.into_iter().map(|(id, title)| (likeness(id, title), id, title));
    let mut near: Vec<_> = scored.filter(|(likeness, ..)| *likeness >= 0.5).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    let named = near.iter().take(3).map(|(_, id, title)| format!("{id} ({})", quoted(title)));
    let hint = match Vec::from_iter(named).join(" or ") {
        none if none.is_empty() => {
            "requirement_list shows them all, and requirement_save with a title makes one".into()
        }
        some => format!("Did you mean {some}?"),
    };
    Error::new(Code::NotFound, format!("There is no requirement {} in this workspace", quoted(id)))
        .with_field(field)
        .with_hint(hint)
}
