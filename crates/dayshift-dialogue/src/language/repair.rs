//! Undoing what the recogniser wrote twice, and what the speaker hesitated over or took back.

use super::dates;
use super::grammar::{after, before, find, is, leading, leading_at, trailing};
use super::words::{self, Word};

/// The fewest words that are taken for a sentence, and not for a stutter or an answer.
const MIN_WORDS: usize = 3;

/// `words` said once. A recogniser that loops may stop in the middle of a word.
pub(super) fn once(mut words: Vec<Word>) -> Vec<Word> {
    let repeats = |length: &usize| {
        let mut pairs = words.iter().zip(&words[*length..]);
        let ends_so = pairs.next_back().is_some_and(|(a, b)| a.text.starts_with(&b.text));
        ends_so && pairs.all(|(a, b)| a.text == b.text)
    };
    if let Some(length) = (2..=words.len() / 2).find(repeats) {
        words.truncate(length);
    }
    words
}

/// `words` without an "um" or a ", you know," between two of them.
pub(super) fn fluent(mut words: Vec<Word>) -> Vec<Word> {
    let mut at = 1;
    while at + 1 < words.len() {
        // In capitals, as in "the ER doctor", it is a name.
        let hesitates = is("hesitation", &words[at..=at]) && !words[at].is_in_capitals();
        let count = if hesitates { 1 } else { leading_at("aside", &words, at) };
        if count == 0 || at + count == words.len() || words::is_quoted(&words, at) {
            at += 1;
            continue;
        }
        words[at - 1].drop_comma();
        words.drain(at..at + count);
    }
    words
}

/// What `words` come to after "no wait" or "I mean", if it is plain what that replaces.
pub(super) fn corrected(words: &[Word]) -> Option<Vec<Word>> {
    let withdrawn = words.len() - trailing("withdrawal", words);
    if (MIN_WORDS..words.len()).contains(&withdrawn) && !words::is_quoted(words, withdrawn) {
        return Some(words::split("never mind"));
    }
    let marker = find("second_thought", words)?;
    let first = &words[..marker.start];
    let second = after("correction", &words[marker.end..]);
    if after("lead", first).len() < MIN_WORDS || words::is_quoted(words, marker.start) {
        return None;
    }
    if leading("clear_command", second).max(leading("clear_question", second)) > 0 {
        return Some(second.to_vec());
    }
    let second = before("instead", before("tail", after("said_due", second)));
    let is_date = dates::spans(second, true).iter().any(|it| it.range.len() == second.len());
    let replaced = if is_date {
        // A new time of day keeps the day.
        let is_time = dates::is_time_of_day(second);
        let is_like = |it: &dates::Span| dates::is_time_of_day(&first[it.range.clone()]) == is_time;
        dates::spans(first, true).into_iter().find(|it| it.is_sure && is_like(it))?.range
    } else if is("ranked", second) {
        find("about_level", first)?
    } else if find("names_a_place", first).is_some() && !second.is_empty() {
        let last = first.iter().rposition(|it| ["in", "to"].contains(&it.text.as_str()))?;
        last + usize::from(second[0].text != "in")..first.len()
    } else {
        return None;
    };
    let parts = [&first[..replaced.start], second, &first[replaced.end..]];
    Some(parts.into_iter().flat_map(words::spaced).collect())
}
