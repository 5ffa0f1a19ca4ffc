//! The wake phrase, found at the start of a transcript however it was spelt.

use dayshift_api::{Error, Result};

use crate::services::WakeWord;

/// Spellings of one sound, in the order in which they are replaced.
const SPELLINGS: &[(&str, &str)] = &[
    ("ph", "f"),
    ("gh", ""),
    ("sch", "S"),
    ("sh", "S"),
    ("ch", "S"),
    ("sS", "S"),
    ("th", "T"),
    ("c", "k"),
    ("q", "k"),
    ("z", "s"),
];
/// Noises that people make before they start.
const FILLERS: &[&str] = &["uh", "um", "er", "oh"];
/// A phrase with fewer sounds would be heard everywhere.
const FEWEST_SOUNDS: usize = 6;
const LONGEST: usize = 60;

pub(crate) struct Phrase {
    sounds: String,
}

impl Phrase {
    pub(crate) fn new(phrase: &str) -> Result<Self> {
        let sounds = sounds(phrase);
        if sounds.len() < FEWEST_SOUNDS || phrase.len() > LONGEST {
            return Err(Error::invalid("wake", "A wake phrase is two to five English words")
                .with_hint("Try --wake alone for \"hey Dayshift\", or --wake \"okay computer\""));
        }
        Ok(Self { sounds })
    }
}

impl WakeWord for Phrase {
    fn command<'a>(&self, heard: &'a str) -> Option<&'a str> {
        let is_gap =
            |character: char| !character.is_alphanumeric() && !matches!(character, '\'' | '’');
        let heard = match heard.split_once(is_gap) {
            Some((first, rest)) if FILLERS.contains(&&*first.to_lowercase()) => rest,
            _ => heard,
        };
        let mut word_ends = heard.match_indices(is_gap).map(|(at, _)| at).chain([heard.len()]);
        let end = word_ends.find(|end| sounds(&heard[..*end]) == self.sounds)?;
        Some(heard[end..].trim_start_matches(is_gap))
    }
}

/// Roughly how words sound, run together: their consonants, and where there are vowels.
fn sounds(words: &str) -> String {
    let letters =
        words.to_lowercase().replace(|character: char| !character.is_ascii_alphanumeric(), "");
    let spelt = SPELLINGS.iter().fold(letters, |text, (from, to)| text.replace(from, to));
    let mut sounds = spelt.replace(['e', 'i', 'o', 'u', 'y'], "a").into_bytes();
    sounds.dedup();
    sounds.into_iter().map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_phrase_is_found_by_its_sound_and_only_at_the_start() {
        let phrase = Phrase::new("Hey Dayshift").unwrap();
        for (heard, command) in [
            ("Hey Dayshift, what's due?", Some("what's due?")),
            ("Hey, day shift. Add a task", Some("Add a task")),
            ("Hay DeShift — é", Some("é")),
            ("Um, hi day-shift!", Some("")),
            ("heyday shift", Some("")),
            ("Hey, days shift, yes", Some("yes")),
            ("Hey Dave, shift the meeting", None),
            ("The day shift starts at six", None),
            ("A day shift is eight hours", None),
            ("Hey, night shift", None),
            ("Hey, day shifts are better", None),
            ("Hey, day shift's over", None),
            ("I said hey Dayshift", None),
            ("", None),
        ] {
            assert_eq!(phrase.command(heard), command, "{heard}");
        }
    }

    #[test]
    fn another_phrase_must_be_of_a_fair_length() {
        assert_eq!(Phrase::new("okay computer").unwrap().command("Okay, komputer: hi"), Some("hi"));
        for phrase in ["", "hey", "こんにちは", &"blah ".repeat(20)] {
            assert!(Phrase::new(phrase).is_err(), "{phrase}");
        }
    }
}
