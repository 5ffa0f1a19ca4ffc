//! Telling when two spellings sound alike.

use rust_stemmers::{Algorithm, Stemmer};

/// Spellings and their sounds, longest first. Voiced and unvoiced consonants share a letter, and
/// vowels fall into three kinds: `a` (back), `i` (front) and `u`.
#[rustfmt::skip]
const SOUNDS: &[(&str, &str)] = &[
    ("tion", "JaN"), ("sion", "JaN"), ("igh", "i"), ("tch", "J"), ("dge", "J"),
    ("ch", "J"), ("sh", "J"), ("ph", "F"), ("gh", ""), ("ck", "K"), ("th", "T"), ("qu", "KW"),
    ("wh", "W"), ("wr", "R"), ("kn", "N"),
    ("oo", "u"), ("ew", "u"), ("ue", "u"), ("ui", "u"), ("ay", "i"), ("ai", "i"), ("ea", "i"),
    ("ey", "i"), ("ow", "a"), ("aw", "a"),
    ("a", "a"), ("o", "a"), ("u", "a"), ("e", "i"), ("i", "i"), ("y", "i"),
    ("b", "P"), ("p", "P"), ("d", "T"), ("t", "T"), ("c", "K"), ("g", "K"), ("k", "K"), ("q", "K"),
    ("f", "F"), ("v", "F"), ("s", "S"), ("z", "S"), ("x", "KS"), ("j", "J"),
    ("h", "H"), ("l", "L"), ("m", "M"), ("n", "N"), ("r", "R"), ("w", "W"),
];

/// How long a key must be to still match with one sound wrong.
const LONG: usize = 7;

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

/// How `word` sounds, roughly. Anything but plain letters is its own key.
pub(crate) fn key(word: &str) -> String {
    let word = word.replace('\'', "");
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word;
    }
    let word = respelt(&word);
    let mut sounds = Vec::<char>::new();
    let mut rest = word.as_str();
    while let Some((spelling, sound)) = SOUNDS.iter().find(|(it, _)| rest.starts_with(it)) {
        rest = &rest[spelling.len()..];
        let sound = match *spelling {
            "c" if rest.starts_with(['e', 'i', 'y']) => "S",
            "g" if rest.starts_with('e') && !sounds.is_empty() => "J",
            "r" | "h" if !rest.starts_with(is_vowel) => "",
            _ => sound,
        };
        for sound in sound.chars() {
            let repeats = |last: &char| *last == sound || (is_vowel(*last) && is_vowel(sound));
            if !sounds.last().is_some_and(repeats) {
                sounds.push(sound);
            }
        }
    }
    // The vowels inside a longer word are what recognisers get wrong most.
    let blurs = sounds.iter().filter(|it| is_vowel(**it)).count() > 1;
    let last = sounds.len();
    let blur =
        |(at, sound)| if blurs && at > 0 && at + 1 < last && is_vowel(sound) { '_' } else { sound };
    sounds.into_iter().enumerate().map(blur).collect()
}

/// Spells out what the end of a word does to its sound.
fn respelt(word: &str) -> String {
    if let Some(start) = ["two", "to", "do"].iter().find_map(|end| word.strip_suffix(end)) {
        return format!("{start}too");
    }
    let Some(stem) = word.strip_suffix('e').filter(|stem| stem.contains(is_vowel)) else {
        return word.to_owned();
    };
    match stem.as_bytes() {
        [.., last] if is_vowel(char::from(*last)) => word.to_owned(),
        [.., b'c'] => format!("{}s", &stem[..stem.len() - 1]),
        [.., b'g'] => format!("{}j", &stem[..stem.len() - 1]),
        [.., b'a', last] => format!("{}e{}", &stem[..stem.len() - 2], char::from(*last)),
        _ => stem.to_owned(),
    }
}

/// Whether two keys are the same sound, or one sound apart if they are long.
pub(crate) fn alike(a: &str, b: &str) -> bool {
    a == b
        || (a.len().max(b.len()) >= LONG
            && a.len().abs_diff(b.len()) <= 1
            && a.chars().next() == b.chars().next()
            && strsim::levenshtein(a, b) == 1)
}

/// `word` without its ending, so that "renewal", "renewed" and "renew" meet.
pub(crate) fn stem(word: &str) -> &str {
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // A search takes it as a prefix, and "retri" does not start "retry", nor "hope" "hoping".
    let stem = stem.strip_suffix(['i', 'e']).filter(|rest| rest.len() >= 3).unwrap_or(&stem);
    if word.starts_with(stem) { &word[..stem.len()] } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_sounds_alike_has_alike_keys() {
        let alike = |pair: &str| pair.split_once(' ').map(|(a, b)| alike(&key(a), &key(b)));
        for pair in "add at,due dew,due do,done dun,tomorrow themorrow,mark mock,bug buck,\
                     cancel council,high hi,week weak,cache cash,four for,triage treeage,\
                     rate wrait,sauce source,certificate sertifcate"
            .split(',')
        {
            assert_eq!(alike(pair), Some(true), "{pair}");
        }
        for pair in "today todo,comment commit,mark make,done ten,task desk,12 13".split(',') {
            assert_eq!(alike(pair), Some(false), "{pair}");
        }
    }

    #[test]
    fn forms_of_a_word_share_a_stem() {
        for forms in [
            "renew renewal renewed",
            "migrate migration migrating",
            "log logs logging",
            "retry retries retried",
        ] {
            let stems: Vec<_> = forms.split(' ').map(stem).collect();
            assert_eq!(stems, [stems[0]; 3]);
        }
    }
}
