//! The files that a TODO will touch, as paths or globs from the repository's root.
//!
//! No folder is ever looked at, so two patterns overlap if some file could match both. In doubt
//! they do: letter case is ignored, and `[..]` stands for any text.

use dayshift_time::text::quoted;

use crate::{Code, Error, Result};

/// The most patterns of one TODO.
pub const MAX_PATHS: usize = 200;
/// The most characters of one pattern.
pub const MAX_CHARS: usize = 300;

const FIELD: &str = "paths";

/// Patterns as they are stored: one for each choice in braces or between commas, with `/` between
/// folders, and without repeats.
pub fn tidy(given: &[String]) -> Result<Vec<String>> {
    let mut patterns = Vec::new();
    let mut pending = Vec::from_iter(given.iter().flat_map(|text| choices(text)).map(String::from));
    pending.reverse();
    let mut seen = 0;
    while let Some(text) = pending.pop() {
        seen += 1;
        if patterns.len() > MAX_PATHS || seen > 10 * MAX_PATHS {
            break;
        }
        if let Some((start, inside, end)) = first_braces(&text) {
            let expanded = choices(inside).into_iter().rev();
            pending.extend(expanded.map(|choice| format!("{start}{choice}{end}")));
        } else if let Some(pattern) = tidy_one(&text)?.filter(|it| !patterns.contains(it)) {
            patterns.push(pattern);
        }
    }
    if patterns.len() > MAX_PATHS || seen > 10 * MAX_PATHS {
        return Err(Error::new(
            Code::LimitExceeded,
            format!("A TODO has at most {MAX_PATHS} paths"),
        )
        .with_field(FIELD)
        .with_hint("Name a folder, or a glob such as src/api/*.rs"));
    }
    Ok(patterns)
}

/// The parts between commas and line ends that are not inside braces.
fn choices(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let parts = text.split(|letter| {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == '\n' || (letter == ',' && depth == 0)
    });
    parts.collect()
}

/// What lies before, inside and after the first innermost braces that hold a choice.
fn first_braces(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('}').find_map(|(close, _)| {
        let (start, inside) = text[..close].rsplit_once('{')?;
        let is_choice = inside.contains(',') && !inside.contains('}');
        is_choice.then(|| (start, inside, &text[close + 1..]))
    })
}

fn tidy_one(given: &str) -> Result<Option<String>> {
    let text = given.trim().replace('\\', "/");
    if text.is_empty() {
        return Ok(None);
    }
    if text.chars().count() > MAX_CHARS {
        let message = format!("A path has at most {MAX_CHARS} characters");
        return Err(Error::new(Code::LimitExceeded, message).with_field(FIELD));
    }
    let parts = Vec::from_iter(text.split('/').filter(|part| !["", "."].contains(part)));
    let is_absolute =
        text.starts_with('/') || text.starts_with("~/") || text.get(1..3) == Some(":/");
    if is_absolute || parts.contains(&"..") || text.contains(char::is_control) {
        let message = format!("{} is not a path inside the repository", quoted(given.trim()));
        return Err(Error::invalid(FIELD, message)
            .with_hint("Start at the repository's root, as in src/api/*.rs"));
    }
    Ok(Some(if parts.is_empty() { "**".to_owned() } else { parts.join("/") }))
}

/// The first of `others` that overlaps one of `patterns`. Both are as [`tidy`] leaves them.
pub fn first_overlap<'a>(patterns: &[String], others: &'a [String]) -> Option<&'a String> {
    others.iter().find(|other| patterns.iter().any(|pattern| overlap(pattern, other)))
}

/// Whether some file could match both patterns. A folder stands for all that is in it.
pub fn overlap(one: &str, other: &str) -> bool {
    // Most differ before their first wildcard.
    let plain = |(a, b): &(u8, u8)| [a, b].iter().all(|it| it.is_ascii() && !b"*?[".contains(it));
    if one.bytes().zip(other.bytes()).take_while(plain).any(|(a, b)| !a.eq_ignore_ascii_case(&b)) {
        return false;
    }
    let one = names(one);
    let other = names(other);
    intersect(&one, &other, names_meet) || is_inside(&one, &other) || is_inside(&other, &one)
}

/// Whether `pattern` matches `file` or a folder that holds it. The file's name has no wildcards.
pub fn covers(pattern: &str, file: &str) -> bool {
    let name = |part: &str| Token::One(part.chars().map(|it| Token::One(Some(it))).collect());
    let file = Vec::from_iter(file.to_lowercase().split_terminator('/').map(name));
    let pattern = names(pattern);
    intersect(&pattern, &file, names_meet) || is_inside(&pattern, &file)
}

fn is_inside(folder: &[Token<Name>], path: &[Token<Name>]) -> bool {
    let Some(Token::One(last)) = folder.last() else { return false };
    let is_plain = last.iter().all(|token| matches!(token, Token::One(_)));
    if !is_plain && last.len() > 1 {
        return false;
    }
    let is_like_a_file = last[1..].contains(&Token::One(Some('.')));
    // `main.rs` is no folder, unless the other pattern names it as one.
    let ends = (1..=path.len()).filter(|end| !is_like_a_file || path[end - 1] != Token::Any);
    ends.into_iter().any(|end| intersect(folder, &path[..end], names_meet))
}

/// One item of a pattern, or any number of items.
#[derive(PartialEq)]
enum Token<T> {
    One(T),
    Any,
}

/// The name of a file or folder, in which `None` is any one letter.
type Name = Vec<Token<Option<char>>>;

fn names(pattern: &str) -> Vec<Token<Name>> {
    let name = |part: &str| if part == "**" { Token::Any } else { Token::One(letters(part)) };
    pattern.to_lowercase().split('/').filter(|part| !part.is_empty()).map(name).collect()
}

fn letters(name: &str) -> Name {
    let mut tokens = Vec::new();
    let mut rest = name.chars();
    while let Some(letter) = rest.next() {
        let after_set = rest.as_str().split_once(']').filter(|_| letter == '[');
        tokens.push(match (letter, after_set) {
            (_, Some((_, after))) => {
                rest = after.chars();
                Token::Any
            }
            ('*', _) => Token::Any,
            ('?', _) => Token::One(None),
            _ => Token::One(Some(letter)),
        });
    }
    tokens
}

fn names_meet(one: &Name, other: &Name) -> bool {
    intersect(one, other, |a, b| a.is_none() || b.is_none() || a == b)
}

/// Whether some sequence matches both patterns.
fn intersect<T>(one: &[Token<T>], other: &[Token<T>], meet: fn(&T, &T) -> bool) -> bool {
    // Whether the first i tokens of one and the first j of the other can match the same items.
    let width = other.len() + 1;
    let mut reached = vec![false; (one.len() + 1) * width];
    reached[0] = true;
    for at in 0..reached.len() {
        if !reached[at] {
            continue;
        }
        match (one.get(at / width), other.get(at % width)) {
            (Some(Token::One(a)), Some(Token::One(b))) => reached[at + width + 1] |= meet(a, b),
            (Some(_), Some(_)) => {
                reached[at + width] = true;
                reached[at + 1] = true;
            }
            (Some(Token::Any), None) => reached[at + width] = true,
            (None, Some(Token::Any)) => reached[at + 1] = true,
            _ => {}
        }
    }
    reached[reached.len() - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidied(text: &str) -> Result<String> {
        Ok(tidy(&[text.to_owned()])?.join(" "))
    }

    #[test]
    fn patterns_overlap_if_a_file_could_match_both() {
        for (one, other, expected) in [
            ("src/a.rs", "src/a.rs", true),
            ("src/a.rs", "src/b.rs", false),
            ("src/a.rs", "src/a.rst", false),
            ("SRC/Ä.rs", "src/ä.rs", true),
            ("src", "src/api/a.rs", true),
            ("src", "src2/a.rs", false),
            ("src/api", "src/**/*.rs", true),
            ("src/api", "**/*.md", true),
            (".github", "**/*.yml", true),
            ("src/main.rs", "**/*.md", false),
            ("src/main.rs", "**/*.rs", true),
            ("docs/v1.2", "docs/v1.2/a.md", true),
            ("src/*.rs", "src/**/*.ts", false),
            ("src/*.rs", "src/api/a.rs", false),
            ("src/*", "src/api/a.rs", true),
            ("src/a*.rs", "src/*b.rs", true),
            ("src/a*.rs", "src/b*.rs", false),
            ("src/?.rs", "src/a.rs", true),
            ("src/?.rs", "src/ab.rs", false),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("app/[id]/page.tsx", "app/[id]/view.tsx", false),
            ("a[.txt", "a[.txt", true),
            ("**", "any/thing.c", true),
            ("a/**/z.rs", "a/z.rs", true),
            ("a/**/z.rs", "b/**/z.rs", false),
            ("**/tests/**", "crates/**/*.rs", true),
            ("*.md", "docs/a.md", false),
        ] {
            assert_eq!(
                (overlap(one, other), overlap(other, one)),
                (expected, expected),
                "{one} {other}"
            );
        }
    }

    #[test]
    fn a_file_is_no_pattern_and_no_folder() {
        for (pattern, file, expected) in [
            ("src", "SRC/api/a.rs", true),
            ("src/**/*.rs", "src/a.rs", true),
            ("src/*.rs", "src/api/a.rs", false),
            ("**/*.md", "Makefile", false),
            ("bin/run/a.sh", "bin/run", false),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("app/about/page.tsx", "app/[id]/page.tsx", false),
        ] {
            assert_eq!(covers(pattern, file), expected, "{pattern} {file}");
        }
    }

    #[test]
    fn a_path_is_stored_alike_however_it_was_typed() {
        for (typed, stored) in [
            (" ./src//api/ ", "src/api"),
            (r"src\api\a.rs", "src/api/a.rs"),
            ("a.rs, b.rs\na.rs,", "a.rs b.rs"),
            ("src/*.{ts,tsx}", "src/*.ts src/*.tsx"),
            ("{a,b{1,2}}/x", "a/x b1/x b2/x"),
            ("{{name}}/x}", "{{name}}/x}"),
            (".", "**"),
        ] {
            assert_eq!(tidied(typed).unwrap(), stored);
        }
    }

    #[test]
    fn a_path_outside_the_repository_or_past_a_limit_is_refused() {
        for typed in ["/etc/passwd", "~/a", r"C:\a", "a/../../b", "a\u{1b}b"] {
            assert!(tidied(typed).unwrap_err().message.contains("inside the repository"));
        }
        for typed in ["x".repeat(301), "{a,b}".repeat(60), "{a,a}".repeat(60)] {
            assert_eq!(tidied(&typed).unwrap_err().code, Code::LimitExceeded);
        }
    }
}
