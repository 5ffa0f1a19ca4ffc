//! One line of Markdown as plain text, and the ids and paths in such text.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::read::text::{clean, one_line};

/// Text without its bold, its strokes and its links' addresses. Code keeps its backticks.
pub(super) fn plain(markdown: &str) -> String {
    if !markdown.contains(['*', '_', '~', '[', '\\', '&', '<']) {
        return one_line(&clean(markdown));
    }
    // The sign in front keeps `1.` or `#` from starting a block.
    let source = format!("¶ {}", one_line(markdown));
    let mut text = String::with_capacity(source.len());
    let mut closers = Vec::new();
    for (event, range) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter()
    {
        let before = &source[..range.start];
        let own = &source[range];
        match event {
            Event::Start(tag) => {
                let mark = literal_mark(&tag, before, own);
                text.push_str(mark);
                closers.push(mark);
            }
            Event::End(_) => text.push_str(closers.pop().unwrap_or_default()),
            Event::Text(part) => text.push_str(&part),
            Event::InlineHtml(_) if own.starts_with("<!--") || is_stroke(own) => {}
            _ => text.push_str(own),
        }
    }
    one_line(&clean(text.strip_prefix('¶').unwrap_or(&text)))
}

/// The HTML tags that draw a line through text.
pub(super) const STROKES: [(&str, &str); 3] =
    [("<del>", "</del>"), ("<s>", "</s>"), ("<strike>", "</strike>")];

fn is_stroke(tag: &str) -> bool {
    STROKES.iter().any(|(open, close)| [open, close].contains(&&tag))
}

/// The marks around a span if they are part of a name, as in `__init__.py` or `src/*/*.rs`.
fn literal_mark<'a>(tag: &Tag<'_>, before: &str, span: &'a str) -> &'a str {
    let length = match tag {
        Tag::Strong => 2,
        Tag::Emphasis => 1,
        _ => return "",
    };
    let is_name = span.starts_with("__") && !span.contains(' ');
    let is_inside_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
    if is_name || is_inside_word { span.get(..length).unwrap_or_default() } else { "" }
}

/// The name and value in plain text such as `Priority: high`.
pub(super) fn labelled(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once([':', '：'])?;
    (name.len() <= 40).then(|| (name.trim(), value.trim()))
}

/// Whether `word` is a number such as `2` or `2.1`, with perhaps a letter after it.
pub(super) fn is_number(word: &str) -> bool {
    let digits = word.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or(word);
    let is_part = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    word.len() <= 20 && digits.split('.').all(is_part)
}

/// Whether `word` is an id such as `FR1`, `T001a` or `FR-AUTH-1.2`.
pub(super) fn is_id(word: &str) -> bool {
    let tail = word.strip_suffix(|c: char| c.is_ascii_alphabetic()).unwrap_or(word);
    let is_part = |part: &str| {
        !part.is_empty() && part.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit())
    };
    word.len() <= 40
        && word.starts_with(|c: char| c.is_ascii_uppercase())
        && tail.ends_with(|c: char| c.is_ascii_digit())
        && tail.split(['-', '_', '.']).all(is_part)
}

/// Whether `word` is one of spec-kit's ids, such as `T001`.
pub(super) fn is_task_id(word: &str) -> bool {
    let number = word.strip_prefix('T').map(|rest| rest.strip_prefix('-').unwrap_or(rest));
    let number = number.map(|number| number.split_once('-').map_or(number, |(first, _)| first));
    word.len() <= 20 && number.is_some_and(|number| number.len() >= 2 && is_number(number))
}

/// The capitals that an id starts with.
pub(super) fn prefix(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_uppercase()).next().unwrap_or_default()
}

/// A first word, whether signs set it apart from the rest, and that rest.
pub(super) fn first_word(text: &str) -> (&str, bool, &str) {
    let inside = text.trim_start_matches(['[', '(', '`']);
    let word = inside.split(|c: char| !is_in_word(c)).next().unwrap_or_default();
    let word = word.trim_end_matches(['.', '-']);
    let after = &inside[word.len()..];
    let rest = after.trim_start_matches([']', ')', '`', '.', ':', '：']);
    let rest = rest.trim_start_matches([' ', ':', '—', '–', '|']);
    let rest = rest.strip_prefix("- ").unwrap_or(rest);
    (word, !after[..after.len() - rest.len()].trim().is_empty(), rest)
}

pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.')
}

/// The words of `text` that could be ids or numbers.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', '-', '_']));
    words.filter(|word| !word.is_empty())
}

/// The number after one of `names` at the start of `text`, as in `Phase 2: Setup`, and the rest.
pub(super) fn numbered<'a>(text: &'a str, names: &[&str]) -> Option<(&'a str, &'a str)> {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let rest = names.iter().find_map(|name| {
        let (start, rest) = text.split_at_checked(name.len())?;
        (start.to_lowercase() == *name).then_some(rest)
    })?;
    let (number, _, rest) = first_word(rest.trim_start_matches([' ', '#', '-']));
    is_number(number).then_some((number, rest))
}

/// The files that a task's words name.
pub(super) fn paths(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split([' ', '`', ',', ';', '"', '\'', '（', '）', '、']);
    let words = words.map(|word| word.trim_start_matches('(').trim_end_matches([')', '.', ':']));
    words.filter(|word| is_path(word))
}

fn is_path(word: &str) -> bool {
    let Some((folder, file)) = word.rsplit_once('/') else { return false };
    let ending = file.rsplit_once('.').map_or("", |(_, ending)| ending);
    // Such as "React/Next.js" or "example.com/page.html".
    let first = folder.split('/').next().unwrap_or_default();
    let is_no_folder = (first.starts_with(char::is_uppercase) && ending == "js")
        || first.trim_start_matches('.').contains('.');
    // A task reads its spec, and need not keep others from doing so.
    let is_spec = matches!(first, "specs" | "contracts") && ending != "sol";
    ending.starts_with(|c: char| c.is_ascii_lowercase())
        && ending.chars().all(|c| c.is_ascii_alphanumeric())
        && word.chars().all(|c| is_in_word(c) || "/*[]()@+$".contains(c))
        && !(first.is_empty() || first == ".." || is_no_folder || is_spec)
}
