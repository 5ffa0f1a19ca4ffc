//! Cutting a sentence into words, each of which remembers how it was written.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::sound;

/// Signs that stay inside a word: `don't`, `9:30`, `v2.1`, `3/4`.
const JOINERS: [char; 5] = ['\'', '’', ':', '.', '/'];
const PAUSES: [char; 10] = [',', '.', ':', ';', '?', '!', '—', '–', '…', '。'];
const OPENERS: [char; 9] = ['"', '“', '\'', '‘', '(', '[', '#', '@', '$'];
const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];

/// One word of a sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Word {
    /// In lower case, without accents, and with any contraction spelt out.
    pub(crate) text: String,
    /// Its [`sound::key`].
    pub(crate) key: String,
    /// As it was written, with all that follows up to the next word.
    written: String,
    /// Whether a comma or the like follows.
    pub(crate) pause: bool,
}

impl Word {
    /// Whether it was written with capitals alone.
    pub(crate) fn is_in_capitals(&self) -> bool {
        !self.written.contains(char::is_lowercase)
    }

    /// Takes the comma after it out of its spelling. It still counts as a pause.
    pub(crate) fn drop_comma(&mut self) {
        if let Some(bare) = self.written.trim_end().strip_suffix(',') {
            self.written = format!("{bare} ");
        }
    }
}

/// The words of `sentence`.
pub(crate) fn split(sentence: &str) -> Vec<Word> {
    let signs: Vec<char> = sentence.chars().collect();
    let is_letter = |at: usize| signs.get(at).is_some_and(|&c| is_part_of_word(c));
    let mut spans = Vec::new();
    let mut at = 0;
    while at < signs.len() {
        let start = at;
        while is_letter(at) || (at > start && is_letter(at + 1) && joins(&signs, at)) {
            at += 1;
        }
        if at > start {
            let opens = start > 0
                && OPENERS.contains(&signs[start - 1])
                && (start == 1 || signs[start - 2].is_whitespace());
            spans.push((start - usize::from(opens), start, at));
        }
        at += 1;
    }
    let mut words = Vec::new();
    for (index, &(from, start, end)) in spans.iter().enumerate() {
        let to = spans.get(index + 1).map_or(signs.len(), |next| next.0);
        let gap = &signs[end..to];
        let pause = gap.iter().any(|sign| PAUSES.contains(sign)) || gap == [' ', '-', ' '];
        let mut written: String = signs[from..to].iter().collect();
        let parts = spelt_out(&plain(&signs[start..end]));
        for (position, text) in parts.iter().enumerate() {
            let key = sound::key(text);
            let written = std::mem::take(&mut written);
            let pause = pause && position + 1 == parts.len();
            words.push(Word { text: text.clone(), key, written, pause });
        }
    }
    words
}

fn is_part_of_word(sign: char) -> bool {
    sign.is_alphanumeric() || is_combining_mark(sign)
}

/// A full stop or a colon between letters is one with no space after it, as in `bug:checkout`.
fn joins(signs: &[char], at: usize) -> bool {
    matches!(signs[at], '\'' | '’')
        || (JOINERS.contains(&signs[at])
            && signs[at - 1].is_numeric()
            && signs[at + 1].is_numeric())
}

fn plain(signs: &[char]) -> String {
    let letters = signs.iter().copied().nfkd().filter(|sign| !is_combining_mark(*sign));
    letters.flat_map(char::to_lowercase).map(|sign| if sign == '’' { '\'' } else { sign }).collect()
}

fn spelt_out(word: &str) -> Vec<String> {
    const BEFORE_IS: [&str; 10] =
        ["something", "what", "who", "when", "where", "how", "that", "there", "it", "one"];
    const BEFORE_NOT: [&str; 12] = [
        "do", "does", "did", "is", "are", "was", "has", "have", "should", "would", "could", "must",
    ];
    let bare = word.replace('\'', "");
    let two = |first: &str, second: &str| vec![first.to_owned(), second.to_owned()];
    if let Some(first) = bare.strip_suffix('s').filter(|it| BEFORE_IS.contains(it)) {
        let is_contraction = word.contains('\'') || !["it", "one"].contains(&first);
        return if is_contraction { two(first, "is") } else { vec![bare] };
    }
    if let Some(first) = bare.strip_suffix("nt").filter(|it| BEFORE_NOT.contains(it)) {
        return two(first, "not");
    }
    if let Some(digits) = word.strip_prefix('t').filter(|it| it.parse::<u64>().is_ok()) {
        return two("t", digits);
    }
    match (bare.as_str(), word.split_once('\'')) {
        ("cant" | "cannot", _) => two("can", "not"),
        ("wont", _) => two("will", "not"),
        ("lets", _) => two("let", "us"),
        ("wanna", _) => two("want", "to"),
        ("gimme", _) => two("give", "me"),
        ("gotta", _) => two("got", "to"),
        (_, Some((first, "re"))) => two(first, "are"),
        (_, Some((first, "ve"))) => two(first, "have"),
        (_, Some((first, "ll"))) => two(first, "will"),
        (_, Some((first, "d"))) => two(first, "would"),
        (_, Some((first, "m"))) => two(first, "am"),
        _ => vec![word.to_owned()],
    }
}

/// The speaker's own spelling of `words`, without the quotes or the full stop around them.
pub(crate) fn written(words: &[Word]) -> String {
    let whole: String = words.iter().map(|word| word.written.as_str()).collect();
    let parts = whole.split(|sign: char| sign.is_whitespace() || sign.is_control());
    let text = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    let trim = |text: &str| {
        text.trim_end_matches(|sign| PAUSES.contains(&sign) || [' ', '-'].contains(&sign))
            .to_owned()
    };
    let text = trim(&text);
    let inner = QUOTES.iter().find_map(|(open, close)| {
        let inner = text.strip_prefix(*open)?.strip_suffix(*close)?;
        (*open == '\'' || !inner.contains(*open)).then_some(inner)
    });
    inner.map_or_else(|| text.clone(), trim)
}

/// `words` with a space at their end, so that others can follow them.
pub(crate) fn spaced(words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    if let Some(last) = words.last_mut() {
        last.written = format!("{} ", last.written.trim_end().trim_end_matches(PAUSES));
    }
    words
}

/// The plain spelling of `words`.
pub(crate) fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Whether the word at `index` lies between quotation marks.
pub(crate) fn is_quoted(words: &[Word], index: usize) -> bool {
    let marks = |word: &Word| word.written.matches(['"', '“', '”']).count();
    let opens = words.get(index).is_some_and(|word| word.written.starts_with(['"', '“']));
    opens || words[..index].iter().map(marks).sum::<usize>() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_plain_and_remember_their_spelling() {
        for (sentence, plain, spelling) in [
            ("What's due?", "what is due", "What's due"),
            ("  whats\tT12,\u{7}dont", "what is t 12 do not", "whats T12, dont"),
            ("“Café at 9:30.”", "cafe at 9:30", "Café at 9:30"),
            ("bug:C++ (v2.1) #7", "bug c v2.1 7", "bug:C++ (v2.1) #7"),
            ("\"a\" or \"b\"", "a or b", "\"a\" or \"b\""),
            (
                "we’re I've I'll I'd I'm",
                "we are i have i will i would i am",
                "we’re I've I'll I'd I'm",
            ),
            ("can't won't let's", "can not will not let us", "can't won't let's"),
            ("wanna gimme gotta ones", "want to give me got to ones", "wanna gimme gotta ones"),
            ("...", "", ""),
        ] {
            let words = split(sentence);
            assert_eq!((&*joined(&words), &*written(&words)), (plain, spelling));
        }
    }
}
