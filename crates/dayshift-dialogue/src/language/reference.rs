//! How a speaker names a TODO, and how well a title answers to some words.

use super::words::{self, Word};
use super::{grammar, number, sound};

/// The most words that are matched against a title.
const MAX_TERMS: usize = 12;

/// A way to name a TODO.
#[derive(Debug)]
pub(crate) enum Reference {
    /// "T 12", "task twelve".
    Id(u64),
    /// "it", "that one", or nothing at all.
    Focus,
    /// "the second one", from 1.
    Position(usize),
    /// "the last one".
    Last,
    /// "all of them".
    Several,
    /// A few of its words.
    Words(Vec<Word>),
}

impl Reference {
    pub(crate) fn of(words: &[Word]) -> Self {
        let slots = |rule, slot| {
            grammar::matches(rule, words).into_iter().map(move |it| it.slot(slot, words))
        };
        let starts_with_number =
            words.first().is_some_and(|it| number::of_word(&it.text).is_some());
        let bare = starts_with_number.then_some(words);
        // The shortest comes first, so that "the T 12 one" is not 121, unless it ends a number.
        let mut numbers: Vec<_> = slots("id", "number").chain(bare).collect();
        let in_digits = |it: &&[Word]| it.iter().any(|word| word.text.parse::<u64>().is_ok());
        numbers.sort_by_key(|it| if in_digits(it) { it.len() } else { usize::MAX - it.len() });
        if let Some(id) = numbers.into_iter().find_map(number::of_words) {
            return Self::Id(id);
        }
        if words.is_empty() || grammar::is("pronoun", words) {
            return Self::Focus;
        }
        for position in slots("position", "place").chain([words]) {
            let position = words::joined(position);
            match (position.as_str(), number::ordinal(&position)) {
                ("last" | "latter", _) => return Self::Last,
                ("top" | "former", _) => return Self::Position(1),
                (_, Some(position)) => return Self::Position(position),
                _ => {}
            }
        }
        if grammar::leading("several", words) > 0 {
            return Self::Several;
        }
        match terms(words) {
            terms if terms.is_empty() => Self::Focus,
            terms if grammar::is("several", &terms) => Self::Several,
            terms => Self::Words(terms),
        }
    }
}

/// The words that tell one title from another.
pub(crate) fn terms(words: &[Word]) -> Vec<Word> {
    let says_something = |word: &&Word| {
        let alone = std::slice::from_ref(*word);
        grammar::matches("needless", alone).first().is_none_or(|matched| matched.score < 4)
    };
    let mut words = words.to_vec();
    grammar::take("spelt_todo", &mut words);
    words.iter().filter(says_something).take(MAX_TERMS).cloned().collect()
}

/// How well a title answers to some terms, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    /// Too little of it does.
    None,
    /// Most terms are in it, or all by a faint sound only. The speaker must be asked.
    Doubtful,
    /// Every term is in it, some misheard.
    Near,
    /// Every term is in it.
    Exact,
    /// The terms are the title.
    Whole,
}

pub(crate) fn likeness(terms: &[Word], title: &str) -> Likeness {
    let title = words::split(title);
    // "The certificate one" is often written with a digit.
    let has_number = title.iter().any(|word| number::of_word(&word.text).is_some());
    let terms = match terms {
        [named @ .., last] if ["1", "won"].contains(&last.text.as_str()) && !has_number => named,
        _ => terms,
    };
    let mut found: Vec<Likeness> =
        terms.iter().map(|term| best(&term.text, &term.key, &title)).collect();
    // "check out" is "checkout".
    for (index, pair) in terms.windows(2).enumerate() {
        if found[index].min(found[index + 1]) < Likeness::Exact {
            let text = format!("{}{}", pair[0].text, pair[1].text);
            let together = best(&text, &sound::key(&text), &title);
            for each in &mut found[index..index + 2] {
                *each = together.max(*each);
            }
        }
    }
    let missing = found.iter().filter(|it| **it == Likeness::None).count();
    let worst = found.iter().min().copied();
    let top = found.iter().max().copied();
    match worst.unwrap_or(Likeness::None) {
        Likeness::Exact if self::terms(&title).len() == terms.len() => Likeness::Whole,
        Likeness::None if missing > 0 && missing * 3 <= terms.len() => Likeness::Doubtful,
        Likeness::Doubtful if top > worst => Likeness::Near,
        worst => worst,
    }
}

fn best(text: &str, key: &str, title: &[Word]) -> Likeness {
    let stem = sound::stem(text);
    let value = number::of_word(text);
    let is_same = |word: &Word| {
        sound::stem(&word.text) == stem || (value.is_some() && number::of_word(&word.text) == value)
    };
    let is_pair = |pair: &[Word]| text.strip_prefix(&pair[0].text) == Some(&pair[1].text);
    // The "in" of "log in" is not among the terms.
    let is_verb = |word: &Word| matches!(word.text.strip_prefix(text), Some("in" | "on"));
    if title.iter().any(|word| is_same(word) || is_verb(word)) || title.windows(2).any(is_pair) {
        return Likeness::Exact;
    }
    if text.contains(char::is_numeric) {
        return Likeness::None;
    }
    let stem_key = sound::key(stem);
    let each = title.iter().map(|word| {
        let shorter = text.len().min(word.text.len());
        let is_short_for = stem.len() >= 4 && word.text.starts_with(stem);
        let is_misspelt = shorter >= 5
            && text.chars().next() == word.text.chars().next()
            && strsim::osa_distance(text, &word.text) <= if shorter >= 9 { 2 } else { 1 };
        let sounds_so =
            sound::alike(key, &word.key) || stem_key == sound::key(sound::stem(&word.text));
        match (is_short_for || is_misspelt, sounds_so) {
            (true, _) => Likeness::Near,
            (_, true) if key.len() >= 5 => Likeness::Near,
            (_, true) => Likeness::Doubtful,
            _ => Likeness::None,
        }
    });
    each.max().unwrap_or(Likeness::None)
}
