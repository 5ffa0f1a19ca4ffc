//! Numbers in digits or in words.

use super::words::Word;

#[rustfmt::skip]
const SMALL: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

/// What recognisers write for a digit that stands alone.
const HOMOPHONES: [(&str, u64); 8] =
    [("oh", 0), ("o", 0), ("won", 1), ("to", 2), ("too", 2), ("for", 4), ("fore", 4), ("ate", 8)];

/// The value of one word such as `7`, `seven` or `forty`.
pub(crate) fn of_word(word: &str) -> Option<u64> {
    let small = || SMALL.iter().position(|it| *it == word);
    let tens = || TENS.iter().position(|it| *it == word).map(|index| 20 + index * 10);
    word.parse().ok().or_else(|| small().or_else(tens).map(|value| value as u64))
}

/// The value of `third` or `3rd`.
pub(crate) fn ordinal(word: &str) -> Option<usize> {
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    let spelt = || ORDINALS.iter().position(|it| *it == word).map(|index| index + 1);
    digits.and_then(|digits| digits.parse().ok()).or_else(spelt)
}

/// The number that all of `words` say: "a hundred and five", "one oh five" or "1,005".
pub(crate) fn of_words(words: &[Word]) -> Option<u64> {
    // Groups that cannot add up are written side by side, as in "twelve thirty four".
    let mut digits = String::new();
    let mut thousands = 0_u64;
    let mut group = None::<u64>;
    let mut room = 0;
    for (index, word) in words.iter().enumerate() {
        match word.text.as_str() {
            "a" if index == 0 => {}
            "and" if room >= 100 => {}
            "hundred" => (group, room) = (Some(group.unwrap_or(1).checked_mul(100)?), 100),
            "thousand" => {
                thousands = group.unwrap_or(1).checked_mul(1000)?;
                group = Some(0);
                room = 1000;
            }
            text => {
                let like = || HOMOPHONES.iter().find(|(it, _)| *it == text).map(|it| it.1);
                let value = of_word(text).or_else(like)?;
                if value > 0 && value < room {
                    group = group?.checked_add(value);
                } else {
                    if let Some(last) = group.replace(value) {
                        digits += &last.checked_add(std::mem::take(&mut thousands))?.to_string();
                    }
                    digits.extend(text.chars().take(text.len() - 1).take_while(|it| *it == '0'));
                }
                room = if TENS.contains(&text) { 10 } else { 0 };
            }
        }
    }
    format!("{digits}{}", group?.checked_add(thousands)?).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::super::words::split;

    #[test]
    fn numbers_are_read_however_they_are_said() {
        for (said, value) in [
            ("twelve", Some(12)),
            ("twenty-one", Some(21)),
            ("one two", Some(12)),
            ("one oh five", Some(105)),
            ("twelve thirty four", Some(1234)),
            ("a hundred and five", Some(105)),
            ("two thousand three hundred and forty two", Some(2342)),
            ("1,005", Some(1005)),
            ("for", Some(4)),
            ("one and two", None),
            ("one a", None),
            ("99999999999999999999", None),
            ("9999999999999999999 hundred", None),
            ("", None),
        ] {
            assert_eq!(super::of_words(&split(said)), value, "{said}");
        }
    }
}
