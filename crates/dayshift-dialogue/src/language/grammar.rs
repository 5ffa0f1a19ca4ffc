//! Matching words against the rules of `grammar.txt`, whose head explains its notation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::sound;
use super::words::Word;

/// The most words that a slot takes, unless it runs to the end of the sentence.
const SLOT_WORDS: usize = 24;
/// How many heard words may run together into one keyword, as in "the morrow".
const MAX_JOINED: usize = 3;
/// What a word of a rule scores when it is heard as it is spelt.
const EXACT: u32 = 4;

static RULES: LazyLock<HashMap<&'static str, Node>> = LazyLock::new(compile);

enum Node {
    Literal(&'static str),
    Keyword { text: &'static str, key: String },
    Rule(&'static str),
    Slot(&'static str, Option<&'static str>),
    Pause,
    AnyWord,
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
}

/// One way in which a rule matches.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleMatch {
    end: usize,
    /// Higher where more of the sentence is the rule's own words, heard more exactly.
    pub(crate) score: u32,
    slots: Vec<(&'static str, Range<usize>)>,
}

impl RuleMatch {
    /// The words in the slot `name`, which are none if it has no such slot.
    pub(crate) fn slot<'a>(&self, name: &str, words: &'a [Word]) -> &'a [Word] {
        let found = self.slots.iter().find(|(slot, _)| *slot == name);
        found.map_or(&[], |(_, range)| &words[range.clone()])
    }
}

fn compile() -> HashMap<&'static str, Node> {
    let lines = include_str!("grammar.txt").lines().filter(|line| !line.starts_with('#'));
    let mut rules = HashMap::<_, Vec<Node>>::new();
    let mut name = "";
    for line in lines.filter(|line| !line.is_empty()) {
        let (head, body) = line.split_once(" = ").unwrap_or((name, line));
        name = head;
        rules.entry(name).or_default().push(choice(&mut { body }));
    }
    rules.into_iter().map(|(name, lines)| (name, Node::Choice(lines))).collect()
}

/// Reads alternatives up to and including the bracket that closes them.
fn choice(rest: &mut &'static str) -> Node {
    let mut options = Vec::new();
    let mut sequence = Vec::new();
    loop {
        let text = rest.trim_start();
        let length = text.find([' ', '(', ')', '[', ']', '|']).unwrap_or(text.len());
        let token;
        (token, *rest) = text.split_at(length.max(1).min(text.len()));
        match token {
            "" | ")" | "]" => break,
            "|" => options.push(Node::Sequence(std::mem::take(&mut sequence))),
            "(" => sequence.push(choice(rest)),
            "[" => sequence.push(Node::Choice(vec![Node::Sequence(Vec::new()), choice(rest)])),
            "," => sequence.push(Node::Pause),
            "_" => sequence.push(Node::AnyWord),
            _ => sequence.push(leaf(token)),
        }
    }
    options.push(Node::Sequence(sequence));
    Node::Choice(options)
}

fn leaf(token: &'static str) -> Node {
    if let Some(slot) = token.strip_prefix('{').map(|it| it.trim_end_matches('}')) {
        let filled = slot.split_once(':');
        return filled.map_or(Node::Slot(slot, None), |(name, rule)| Node::Slot(name, Some(rule)));
    }
    let keyword = |text| Node::Keyword { text, key: sound::key(text) };
    let rule = token.strip_prefix('$').map(Node::Rule);
    rule.or_else(|| token.strip_suffix('~').map(keyword)).unwrap_or(Node::Literal(token))
}

/// Adds to `out` every way to go on from `from` through `node`.
fn step(node: &Node, words: &[Word], from: &RuleMatch, out: &mut Vec<RuleMatch>) {
    let rest = &words[from.end..];
    let past = |count: usize, score: u32| RuleMatch {
        end: from.end + count,
        score: from.score + score,
        slots: from.slots.clone(),
    };
    match node {
        Node::Literal(text) => {
            if rest.first().is_some_and(|word| word.text == *text) {
                out.push(past(1, EXACT));
            }
        }
        Node::Keyword { text, key } => {
            let starts_so = |word: &Word| word.key.bytes().next() == key.bytes().next();
            if !rest.first().is_some_and(starts_so) {
                return;
            }
            let mut heard = String::new();
            for (index, word) in rest.iter().take(MAX_JOINED).enumerate() {
                heard += &word.text.replace('\'', "");
                if heard == *text {
                    out.push(past(index + 1, EXACT));
                    break;
                }
                // A short sound is too easily made of two unrelated words.
                let is_long = key.len() >= 5 || text.len() >= 6;
                if (index == 0 || is_long) && sound::alike(&sound::key(&heard), key) {
                    out.push(past(index + 1, if is_long { EXACT - 1 } else { EXACT / 2 }));
                    break;
                }
            }
        }
        Node::Rule(name) => step(&RULES[name], words, from, out),
        Node::Slot(name, rule) => {
            let mut matches = Vec::new();
            match rule {
                Some(rule) => step(&RULES[rule], words, from, &mut matches),
                None => {
                    let counts = (1..=rest.len()).filter(|n| *n <= SLOT_WORDS || *n == rest.len());
                    matches.extend(counts.map(|count| past(count, 0)));
                }
            }
            for matched in &mut matches {
                matched.slots.push((name, from.end..matched.end));
            }
            out.append(&mut matches);
        }
        Node::AnyWord => {
            if !rest.is_empty() {
                out.push(past(1, 0));
            }
        }
        Node::Pause => {
            if words[..from.end].last().is_some_and(|word| word.pause) {
                out.push(past(0, 1));
            }
        }
        Node::Sequence(nodes) => {
            let Some((first, others)) = nodes.split_first() else { return out.push(from.clone()) };
            let mut matches = Vec::new();
            step(first, words, from, &mut matches);
            for node in others {
                for matched in std::mem::take(&mut matches) {
                    step(node, words, &matched, &mut matches);
                }
            }
            out.append(&mut matches);
        }
        Node::Choice(nodes) => {
            for node in nodes {
                step(node, words, from, out);
            }
        }
    }
}

fn starting_at(rule: &str, words: &[Word], start: usize) -> Vec<RuleMatch> {
    let mut matches = Vec::new();
    step(&RULES[rule], words, &RuleMatch { end: start, ..RuleMatch::default() }, &mut matches);
    matches
}

/// The ways in which `rule` matches all of `words`, best first. One faint sound is no match.
pub(crate) fn matches(rule: &str, words: &[Word]) -> Vec<RuleMatch> {
    let mut matches = starting_at(rule, words, 0);
    matches.retain(|matched| matched.end == words.len() && matched.score > EXACT / 2);
    matches.sort_by_key(|matched| std::cmp::Reverse(matched.score));
    matches
}

/// Whether all of `words` are a `rule`.
pub(crate) fn is(rule: &str, words: &[Word]) -> bool {
    !words.is_empty() && leading(rule, words) == words.len()
}

/// How many of the first words are a `rule`, at most.
pub(crate) fn leading(rule: &str, words: &[Word]) -> usize {
    leading_at(rule, words, 0)
}

/// The same from `start` on, where a rule may begin with the pause before that word.
pub(crate) fn leading_at(rule: &str, words: &[Word], start: usize) -> usize {
    starting_at(rule, words, start).iter().map(|matched| matched.end - start).max().unwrap_or(0)
}

/// How many of the last words are a `rule`, at most.
pub(crate) fn trailing(rule: &str, words: &[Word]) -> usize {
    let mut starts = words.len().saturating_sub(10)..words.len();
    let reaches = |matched: &RuleMatch| matched.end == words.len();
    starts
        .find(|at| starting_at(rule, words, *at).iter().any(reaches))
        .map_or(0, |at| words.len() - at)
}

/// `words` after any number of `rule`.
pub(crate) fn after<'a>(rule: &str, mut words: &'a [Word]) -> &'a [Word] {
    while let count @ 1.. = leading(rule, words) {
        words = &words[count..];
    }
    words
}

/// `words` before any number of `rule`.
pub(crate) fn before<'a>(rule: &str, mut words: &'a [Word]) -> &'a [Word] {
    while let count @ 1.. = trailing(rule, words) {
        words = &words[..words.len() - count];
    }
    words
}

/// Where the first `rule` is in `words`.
pub(crate) fn find(rule: &str, words: &[Word]) -> Option<Range<usize>> {
    let mut ranges = (0..words.len()).map(|start| start..start + leading_at(rule, words, start));
    ranges.find(|range| !range.is_empty())
}

/// Takes every `rule` out of `words`, and says whether there was one.
pub(crate) fn take(rule: &str, words: &mut Vec<Word>) -> bool {
    let count = words.len();
    let mut at = 0;
    while at < words.len() {
        let found = leading(rule, &words[at..]);
        words.drain(at..at + found);
        at += usize::from(found == 0);
    }
    words.len() < count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_well_formed() {
        fn check(node: &Node) {
            match node {
                Node::Rule(name) | Node::Slot(_, Some(name)) => {
                    assert!(RULES.contains_key(name), "{name}");
                }
                Node::Literal(text) | Node::Keyword { text, .. } => {
                    assert_eq!(super::super::words::split(text)[0].text, *text);
                }
                Node::Sequence(nodes) | Node::Choice(nodes) => nodes.iter().for_each(check),
                Node::Slot(..) | Node::Pause | Node::AnyWord => {}
            }
        }
        RULES.values().for_each(check);
        for line in include_str!("grammar.txt").lines() {
            let count = |sign| line.matches(sign).count();
            assert_eq!((count('('), count('[')), (count(')'), count(']')), "{line}");
        }
    }
}
