//! Where in a sentence a date may be. What it means is for the phrase parser to say.

use std::ops::Range;

use super::words::Word;
use super::{grammar, number, sound};

const MAX_WORDS: usize = 10;
const NEAR_DAYS: &str = "today tomorrow tonight yesterday";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const MONTHS: &str =
    "january february march april may june july august september october november december";
const UNITS: &str = "minute minutes hour hours day days week weeks fortnight month months quarter \
                     year years weekend morning afternoon evening night";
const CLOCK: &str = "pm noon midday midnight o'clock m eod";
const ZONES: &str =
    "pacific mountain central eastern utc gmt pst pdt mst mdt cst cdt est edt bst cet cest";
/// The units of "a day before" and "for two weeks".
const LENGTHS: &str = "minute minutes hour hours day days week weeks month months";
const POINTERS: &str = "next this coming in end start beginning from";
const GLUE: &str = "the of a an at on and to after before past half couple business working first \
                    last thing now time p am oh early late";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

fn is_number(word: &str) -> bool {
    word.starts_with(|sign: char| sign.is_ascii_digit())
        || number::of_word(word).is_some()
        || is_ordinal(word)
}

fn is_ordinal(word: &str) -> bool {
    let spelt = word.ends_with("teenth") || among("eleventh twelfth twentieth thirtieth", word);
    spelt || number::ordinal(word).is_some()
}

fn is_clock(word: &str) -> bool {
    let has_half = word.ends_with("am") || word.ends_with("pm");
    among(CLOCK, word) || word == "am" || (is_number(word) && (has_half || word.contains(':')))
}

/// The words with misheard days put right, each with the words that it stands for.
///
/// Unless it is `eager`, a single word is left alone, for it may be a name in a title.
fn repaired(words: &[Word], eager: bool) -> Vec<(String, Range<usize>)> {
    let days = NEAR_DAYS.split(' ').chain(WEEKDAYS.split(' '));
    let days: Vec<_> = days.map(|day| (day, sound::key(day))).collect();
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let eager = eager || (at > 0 && among("by due before", &words[at - 1].text));
        let day = |count: usize| {
            let run = words.get(at..at + count)?;
            let heard: String = run.iter().map(|word| word.text.as_str()).collect();
            let heard = heard.strip_suffix("'s").filter(|_| eager).unwrap_or(&heard);
            let key = sound::key(heard);
            let is_spelt = |day: &str| {
                heard == day || (count == 1 && eager && heard.strip_suffix('s') == Some(day))
            };
            let may_be = |day: &str| match count {
                1 => eager,
                _ => day == "tomorrow" || run[1].text == "day",
            };
            // Tuesday and Thursday sound alike, so a sound counts only if it fits one day alone.
            let mut alike = days.iter().filter(|(day, its)| key == *its && may_be(day));
            let by_sound = alike.next().filter(|_| alike.next().is_none());
            let found = days.iter().find(|(day, _)| is_spelt(day)).or(by_sound)?;
            Some((found.0.to_owned(), at..at + count))
        };
        let word = if words[at].text == "weak" { "week" } else { &words[at].text };
        // "The day after tomorrow" has no misheard "today" in it.
        let is_relative =
            word == "the" && words.get(at + 2).is_some_and(|it| among("after before", &it.text));
        let token = day(1)
            .or_else(|| day(2).filter(|_| !is_relative))
            .unwrap_or_else(|| (word.to_owned(), at..at + 1));
        at = token.1.end;
        tokens.push(token);
    }
    tokens
}

/// `words` as a phrase for the parser.
pub(crate) fn phrase(words: &[Word]) -> String {
    repaired(words, true).into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(" ")
}

/// Where "in January" starts in `words`, and the month's number.
pub(crate) fn whole_month(words: &[Word]) -> Option<(usize, i8)> {
    words.windows(2).enumerate().find_map(|(at, pair)| {
        let (_, month) = MONTHS.split(' ').zip(1..).find(|(name, _)| *name == pair[1].text)?;
        among("in during", &pair[0].text).then_some((at, month))
    })
}

/// Whether `words` are a time of day with no day.
pub(crate) fn is_time_of_day(words: &[Word]) -> bool {
    let is_part = |it: &str| {
        is_clock(it)
            || among("at a p oh", it)
            || (is_number(it) && !is_ordinal(it) && !it.contains('/'))
    };
    words.iter().all(|word| is_part(&word.text))
        && words.iter().any(|word| is_clock(&word.text) || word.text == "at")
}

/// The "two days" of "postpone it for two days".
pub(crate) fn delay(words: &[Word]) -> Option<&[Word]> {
    let [.., marker, amount, unit] = words else { return None };
    let is_delay = grammar::leading("later", words) > 0
        && among("for by back out", &marker.text)
        && (among("a an", &amount.text) || number::of_word(&amount.text).is_some())
        && among(LENGTHS, &unit.text);
    is_delay.then(|| &words[words.len() - 2..])
}

/// A run of words that may be a date.
#[derive(Debug)]
pub(crate) struct Span {
    pub(crate) range: Range<usize>,
    pub(crate) phrase: String,
    /// Whether it could hardly be anything else, unlike "March" or "the second".
    pub(crate) is_sure: bool,
}

/// The runs of date words in `words`, longest first.
pub(crate) fn spans(words: &[Word], eager: bool) -> Vec<Span> {
    let tokens = repaired(words, eager);
    let lists = [NEAR_DAYS, WEEKDAYS, MONTHS, UNITS, CLOCK, POINTERS, GLUE];
    let is_date_word = |word: &str| is_number(word) || lists.iter().any(|list| among(list, word));
    let mut spans = Vec::new();
    for start in 0..tokens.len() {
        let run = tokens[start..].iter().take(MAX_WORDS).take_while(|it| is_date_word(&it.0));
        let texts: Vec<&str> = run.map(|it| it.0.as_str()).collect();
        let is_led = start > 0 && among("at by on before due", &tokens[start - 1].0);
        for length in 1..=texts.len() {
            let range = tokens[start].1.start..tokens[start + length - 1].1.end;
            let texts = &texts[..length];
            let phrase = texts.join(" ");
            spans.extend(sureness(texts, is_led).map(|is_sure| Span { range, phrase, is_sure }));
        }
    }
    spans.sort_by_key(|span| std::cmp::Reverse(span.range.len()));
    spans
}

fn sureness(texts: &[&str], is_led: bool) -> Option<bool> {
    let has = |list| texts.iter().any(|word| among(list, word));
    let any = |test: fn(&str) -> bool| texts.iter().any(|word| test(word));
    let first = texts[0];
    let last = texts[texts.len() - 1];
    let has_clock = any(is_clock) && texts != ["am"] && texts != ["m"];
    // In "upgrade to version 5 tomorrow", the 5 is no time of day.
    let starts_badly = among("at on of and to from", first)
        || (first == "in" && !has(UNITS))
        || (is_number(first) && !(is_led || has_clock || has(MONTHS) || has(UNITS)));
    if starts_badly || among("the of a an at on and to in this after before from", last) {
        return None;
    }
    let is_sure = has(NEAR_DAYS)
        || has(WEEKDAYS)
        || has_clock
        || (has(MONTHS) && any(is_number))
        || (has(UNITS) && has(POINTERS));
    let is_numeric = any(|word| word.contains('/')) || (texts.len() == 3 && first.len() == 4);
    (is_sure || has(MONTHS) || is_numeric || (first == "the" && any(is_ordinal))).then_some(is_sure)
}

/// A date that a dictated title may hold.
pub(crate) struct Deadline {
    /// With its "by" or "due".
    pub(crate) range: Range<usize>,
    pub(crate) phrase: String,
    /// Whether a word such as "by" says that it is one.
    pub(crate) is_firm: bool,
}

/// What may be the due date in a dictated title, likeliest first.
pub(crate) fn deadlines(words: &[Word]) -> Vec<Deadline> {
    let plain = spans(words, false);
    let mut spans: Vec<_> = plain.iter().filter_map(|span| with_zone(words, span)).collect();
    spans.extend(plain);
    // "by Christmas": only the parser knows the named days.
    for start in words.len().saturating_sub(4)..words.len() {
        let is_plain = |word: &Word| is_number(&word.text) || among("date time", &word.text);
        if !words[start..].iter().any(is_plain) && !among(UNITS, &words[start].text) {
            let range = start..words.len();
            let phrase = phrase(&words[start..]);
            if grammar::trailing("firm_due", &words[..start]) > 0 {
                spans.push(Span { range, phrase, is_sure: false });
            }
        }
    }
    // "Remind me at 5 to leave". Elsewhere such a number is seldom a time.
    if let [at, hour, to, ..] = words
        && (at.text.as_str(), to.text.as_str()) == ("at", "to")
    {
        spans.push(Span { range: 1..2, phrase: format!("at {}", hour.text), is_sure: true });
    }
    let mut found: Vec<_> = spans.into_iter().filter_map(|span| deadline(words, span)).collect();
    found.sort_by_key(|it| (!it.is_firm, it.range.end < words.len()));
    found
}

/// `span` with the "Pacific" or "New York time" after its time of day.
fn with_zone(words: &[Word], span: &Span) -> Option<Span> {
    let rest = &words[span.range.end..];
    let named = rest.iter().take(3).position(|word| word.text == "time").filter(|at| *at > 0);
    let last = named.or_else(|| among(ZONES, &rest.first()?.text).then_some(0))?;
    span.phrase.split(' ').any(is_clock).then(|| Span {
        range: span.range.start..span.range.end + last + 1,
        phrase: format!("{} {}", span.phrase, super::words::joined(&rest[..=last])),
        is_sure: true,
    })
}

fn deadline(words: &[Word], Span { range, phrase, is_sure }: Span) -> Option<Deadline> {
    let before = &words[..range.start];
    let rest = &words[range.end..];
    let firm = grammar::trailing("firm_due", before);
    let first = phrase.split(' ').next().unwrap_or_default();
    let marker = before.last().map_or("", |word| &word.text);
    // "Two days before Friday" is not "before Friday".
    if marker == "before" && before.iter().nth_back(1).is_some_and(|it| among(LENGTHS, &it.text)) {
        return None;
    }
    let is_loose = match marker {
        "on" => !among(NEAR_DAYS, first) && !among(POINTERS, first),
        "do" => grammar::trailing("spelt_todo", before) == 0,
        _ => among("for at sometime", marker),
    };
    let start = range.start - firm.max(usize::from(is_loose));
    let stands_apart = rest.first().is_none_or(|next| {
        words[range.end - 1].pause
            || among("to about and with that called", &next.text)
            || (is_sure && (firm > 0 || (start == 0 && (is_loose || among(NEAR_DAYS, first)))))
    });
    let is_meant =
        firm > 0 || ((is_sure || marker == "on") && grammar::trailing("not_due", before) == 0);
    let is_free = !super::words::is_quoted(words, range.start);
    let deadline = Deadline { range: start..range.end, phrase, is_firm: firm > 0 };
    (stands_apart && is_meant && is_free).then_some(deadline)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::words::split;

    #[test]
    fn no_day_is_taken_for_another() {
        for day in NEAR_DAYS.split(' ').chain(WEEKDAYS.split(' ')) {
            let apart = day.strip_suffix("day").map_or(day.into(), |start| format!("{start} day"));
            for heard in [day.to_owned(), format!("{day}s"), apart] {
                assert_eq!(phrase(&split(&heard)), day, "{heard}");
            }
        }
        assert_eq!(phrase(&split("fryday")), "friday");
        assert_eq!(phrase(&split("tersday")), "tersday");
    }
}
