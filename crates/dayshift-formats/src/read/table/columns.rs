//! What a column's name stands for.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::synonyms::{CUSTOM_FIELD, SYNONYMS};
use crate::read::field::{Field, Meaning, Names};
use crate::read::text::{keyword, mentions, unaccented};

/// Synonyms count after the names that all formats share.
const FIRST_RANK: u32 = 10_000;

static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let mut meanings = HashMap::new();
    for (&(field, name, synonyms), rank) in SYNONYMS.iter().zip(FIRST_RANK..) {
        let meaning = Meaning { field, rank, name };
        meanings.extend(synonyms.split(',').map(|synonym| (unaccented(synonym), meaning)));
    }
    meanings
});

/// What each column holds. Without a column of titles, the description serves.
pub(super) fn meanings(header: &[String], names: &Names) -> Vec<Option<Meaning>> {
    let mut meanings: Vec<_> = header.iter().map(|name| meaning(name, names)).collect();
    if !meanings.iter().flatten().any(|meaning| meaning.field == Field::Title) {
        let mut known = meanings.iter_mut().flatten();
        if let Some(meaning) = known.find(|meaning| meaning.name.ends_with("description")) {
            meaning.field = Field::Title;
        }
    }
    meanings
}

/// The English keyword for one of the columns that every Jira export has.
pub(super) fn jira_name(name: &str) -> Option<String> {
    let english = synonym(name)?.name;
    matches!(english, "summary" | "issue key" | "issue id").then(|| keyword(english))
}

fn meaning(name: &str, names: &Names) -> Option<Meaning> {
    if name.is_empty() {
        return None;
    }
    if names.is_chosen(name) {
        return names.meaning(name);
    }
    let (bare, remark) = name.split_once(['(', '（']).unwrap_or((name, ""));
    if mentions(&unaccented(bare), CUSTOM_FIELD) {
        return custom_field(remark, names);
    }
    let meaning = names.meaning(name).or_else(|| synonym(name))?;
    // The keyword of "% Complete" is that of "Complete".
    let is_share = meaning.field == Field::Done && name.contains('%');
    Some(if is_share { Meaning { field: Field::Progress, ..meaning } } else { meaning })
}

fn synonym(name: &str) -> Option<Meaning> {
    // A spreadsheet or a data frame may add a remark or a number: "Début (UTC)", "Метки.1".
    let bare = name.split(['(', '（']).next().unwrap_or(name);
    let bare = bare.trim_end_matches(|c: char| c.is_ascii_digit());
    MEANINGS.get(&unaccented(name)).or_else(|| MEANINGS.get(&unaccented(bare))).copied()
}

/// Jira's `Custom field (Start date)`. Most such fields mean what one team wanted them to.
fn custom_field(name: &str, names: &Names) -> Option<Meaning> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || ".)）".contains(c));
    let meaning = names.meaning(name).or_else(|| synonym(name))?;
    let is_standard = matches!(meaning.field, Field::NotBefore | Field::Parent | Field::Section);
    (is_standard || meaning.name == "flagged").then_some(meaning)
}
