mod errors;
mod limits;
mod outputs;
mod places;

use super::*;

/// The evidence on which two reports merge, as the service finds it for a group of one report.
fn merging(first: &Keys, second: &Keys) -> Option<KeyKind> {
    let differ = |one: &Detail, two: &Detail| one.aspect() == two.aspect() && one != two;
    let agree = |one: &Key, two: &Key| {
        one.hash() == two.hash()
            && !one.details().iter().any(|it| two.details().iter().any(|other| differ(it, other)))
    };
    second.strong.iter().find(|key| first.strong.iter().any(|old| agree(old, key))).map(Key::kind)
}

/// Whether a key brings the first report up as a candidate for the second.
fn is_suggested(first: &Keys, second: &Keys) -> bool {
    let known: Vec<&str> = first.strong.iter().chain(&first.weak).map(Key::hash).collect();
    second.strong.iter().chain(&second.weak).any(|key| known.contains(&key.hash()))
}

/// The evidence on which two reports with these bodies, and different titles, merge.
fn shared(first: &str, second: &str) -> Option<KeyKind> {
    merging(&keys("One wording", first, None), &keys("Another wording", second, None))
}

/// The same for two signatures.
fn signed(first: &str, second: &str) -> Option<KeyKind> {
    merging(&keys("One wording", "", Some(first)), &keys("Another wording", "", Some(second)))
}
