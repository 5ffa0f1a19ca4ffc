//! The words by which a report is indexed.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::words::{hash, is_unspaced, parts};

/// What one occurrence counts for.
const TITLE: u8 = 3;
const BODY: u8 = 1;
/// Past these a report is mostly pasted output, so its start stands for it.
const MAX_TERMS: usize = 256;
const MAX_CHARS: usize = 20_000;
const MAX_WORD_CHARS: usize = 60;

static GLUE: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a an and are as at be been but by can do does for from has have i if in into is it its of on \
     or should so that the then there these this to was we were when which will with would"
        .split(' ')
        .collect()
});

/// How much each term weighs in one report: all that an index keeps of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Weights(BTreeMap<u32, u8>);

impl Weights {
    /// Each term's id with its weight, by id.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u8)> {
        self.0.iter().map(|(term, weight)| (*term, *weight))
    }

    /// The sum of the weights, which is the report's length.
    pub fn total(&self) -> u32 {
        self.0.values().copied().map(u32::from).sum()
    }

    /// As hexadecimal text, to store.
    pub fn encode(&self) -> String {
        self.iter().map(|(term, weight)| format!("{term:08x}{weight:02x}")).collect()
    }

    /// Reads what [`Self::encode`] wrote, as far as it is intact.
    pub fn decode(text: &str) -> Self {
        let entry = |at: usize| {
            let number = u64::from_str_radix(text.get(at..at + 10)?, 16).ok()?;
            Some(((number >> 8) as u32, number as u8))
        };
        Self((0..).step_by(10).map_while(entry).collect())
    }
}

/// A report cut into terms: stems of words, and identifiers and versions both whole and in parts.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    weights: Weights,
    /// Each term as it was first written.
    spellings: BTreeMap<u32, String>,
    pub(crate) component: Option<u32>,
}

impl Terms {
    /// The terms of a report. There are at most 256.
    pub fn new(title: &str, body: &str, component: Option<&str>) -> Self {
        let mut terms = Self::default();
        if let Some(name) = component.map(str::trim).filter(|name| !name.is_empty()) {
            let name = format!("component {}", name.to_lowercase());
            terms.add(&name, &name, TITLE);
            terms.component = Some(id(&name));
        }
        terms.read(title, TITLE);
        terms.read(body, BODY);
        terms
    }

    /// What to store of them.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    pub(crate) fn spelling(&self, term: u32) -> &str {
        self.spellings.get(&term).map_or("", String::as_str)
    }

    fn read(&mut self, text: &str, weight: u8) {
        let plain: String =
            text.chars().take(MAX_CHARS).nfkd().filter(|sign| !is_combining_mark(*sign)).collect();
        for name in names(&plain) {
            let parts = parts(name);
            if parts.len() > 1 && !name.contains(is_unspaced) {
                self.add(&name.to_lowercase(), name, weight);
            }
            for pair in parts
                .windows(2)
                .filter(|pair| pair.iter().all(|part| part.starts_with(is_unspaced)))
            {
                self.add(&pair.concat(), &pair.concat(), weight);
            }
            for part in parts {
                let word = part.to_lowercase();
                if !GLUE.contains(word.as_str()) {
                    self.add(&stem(word), part, weight);
                }
            }
        }
    }

    fn add(&mut self, term: &str, spelling: &str, weight: u8) {
        let term = id(term);
        let weights = &mut self.weights.0;
        if weights.len() < MAX_TERMS || weights.contains_key(&term) {
            let sum = weights.entry(term).or_default();
            *sum = sum.saturating_add(weight);
            self.spellings
                .entry(term)
                .or_insert_with(|| spelling.chars().take(MAX_WORD_CHARS).nfc().collect());
        }
    }
}

fn id(term: &str) -> u32 {
    let hash = hash(term);
    (hash ^ (hash >> 32)) as u32
}

/// Words, identifiers such as `max_age`, and versions such as `3.4.1`.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let ends =
        text.char_indices().chain([(text.len(), ' ')]).filter(move |&(at, sign)| match sign {
            '.' | '-' => !(is_digit(at.wrapping_sub(1)) && is_digit(at + 1)),
            _ => !sign.is_alphanumeric() && sign != '_',
        });
    let mut start = 0;
    ends.map(move |(end, sign)| &text[std::mem::replace(&mut start, end + sign.len_utf8())..end])
}

/// Takes the commonest English endings off a word in lower case.
///
/// Stems are stored: a change takes a migration that makes the index again.
fn stem(mut word: String) -> String {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word;
    }
    if cut_ending(&mut word, "ies") || cut_ending(&mut word, "ied") {
        word.push('y');
    } else if !word.ends_with("ss") {
        cut_ending(&mut word, "s");
    }
    if !cut_ending(&mut word, "ing") {
        cut_ending(&mut word, "ed");
    }
    cut_ending(&mut word, "e");
    if matches!(word.as_bytes(), [_, _, .., a, b] if a == b) {
        word.pop();
    }
    word
}

/// Takes `ending` off if three letters remain, and says whether it did.
fn cut_ending(word: &mut String, ending: &str) -> bool {
    let is_cut = word.ends_with(ending) && word.len() >= ending.len() + 3;
    if is_cut {
        word.truncate(word.len() - ending.len());
    }
    is_cut
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(body: &str) -> Weights {
        Terms::new("", body, None).weights
    }

    #[test]
    fn identifiers_and_versions_count_whole_and_in_parts() {
        for (text, expected) in [
            ("The HTTPServer is slow.", "HTTP HTTPServer Server slow"),
            ("set max_age", "age max max_age set"),
            ("v 3.4-1, 7. -8", "1 3 3.4-1 4 7 8 v"),
            ("画面が", "か 画 画面 面 面か"),
            ("", ""),
        ] {
            let mut found: Vec<_> = Terms::new("", text, None).spellings.into_values().collect();
            found.sort();
            assert_eq!(found.join(" "), expected);
        }
    }

    #[test]
    fn forms_of_one_word_are_one_term() {
        for forms in [
            "retry retries retried retrying",
            "cache caches cached caching CACHE",
            "stop stops stopped stopping",
            "class classes",
            "café cafe\u{301} cafe ｃａｆｅ",
        ] {
            assert_eq!(weights(forms).iter().count(), 1, "{forms}");
        }
        assert_eq!(weights("red ring r bus bu").iter().count(), 5);
    }

    #[test]
    fn stems_never_change() {
        let words = "retries tied classes caching stopped ring states organization x86s cafés";
        let stems: Vec<String> = words.split(' ').map(|word| stem(word.to_owned())).collect();
        assert_eq!(stems.join(" "), "retry tied clas cach stop ring stat organization x86s cafés");
    }

    #[test]
    fn stored_weights_never_change_and_read_back() {
        let terms = Terms::new("Ledgers", "ledger", Some(" "));
        assert_eq!(terms.weights().encode(), "c09586fe04");
        let many = weights("one two three two");
        assert_eq!(Weights::decode(&many.encode()), many);
        assert_eq!(Weights::decode("0000000102 damaged here").total(), 2);
    }

    #[test]
    fn a_long_report_has_a_bounded_number_of_terms() {
        let body: String = (0..2000).map(|number| format!("w{number} same ")).collect();
        let weights = weights(&body);
        assert_eq!((weights.iter().count(), weights.total()), (256, 255 + 255));
    }
}
