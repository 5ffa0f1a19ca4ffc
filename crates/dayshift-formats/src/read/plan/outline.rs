//! A Markdown file as a flat list of lines, each with its kind and the list item that it is under.
//!
//! pulldown-cmark says what is code, a comment, a table or an underlined heading. Lists are read by
//! their indentation alone: CommonMark takes an item with too much of it for code, and one with too
//! little for a sibling, and neither is what its author meant.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::inline;
use super::tick::{self, Tick};
use crate::markdown;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Heading(u8),
    Item,
    Text,
    Code,
    Comment,
    /// A table's row, or the dashes under its header.
    Row,
    Rule,
}

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) kind: Kind,
    pub(super) raw: &'a str,
    /// Without its indentation, bullet, heading marks and tick.
    pub(super) text: &'a str,
    pub(super) tick: Option<Tick>,
    /// The index of the list item that it is under.
    pub(super) parent: Option<usize>,
    /// Whether it goes on with the sentence of the line before.
    pub(super) is_wrapped: bool,
    pub(super) blanks_before: usize,
    indent: usize,
}

impl Line<'_> {
    pub(super) fn is_heading(&self) -> bool {
        matches!(self.kind, Kind::Heading(_))
    }

    /// Whether it has a box, ticked or not, and is no example.
    pub(super) fn has_box(&self) -> bool {
        self.tick.is_some_and(|tick| tick.is_box) && (self.kind == Kind::Item || self.is_heading())
    }

    /// Whether it only names what follows, as `**Backend**` or `Backend:` does.
    pub(super) fn is_caption(&self) -> bool {
        let is_bold = self.text.starts_with("**") && self.text.matches("**").count() == 2;
        let ends_as_one = self.text.ends_with(':') || (is_bold && self.text.ends_with("**"));
        self.kind == Kind::Text && ends_as_one && self.text.split_whitespace().count() <= 5
    }
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut spans = spans(text).into_iter().peekable();
    let mut lines: Vec<Line<'_>> = Vec::new();
    let mut open_items: Vec<usize> = Vec::new();
    let mut end = 0;
    for (raw, number) in text.split('\n').zip(1..) {
        let content = raw.trim_start();
        let start = end + raw.len() - content.len();
        end += raw.len() + 1;
        if content.is_empty() {
            continue;
        }
        while spans.next_if(|(span, _)| span.end <= start).is_some() {}
        let span = spans.peek().filter(|(span, _)| span.start <= start);
        let mut line = classify(raw.trim_end(), span.map(|(_, kind)| *kind));
        let previous = lines.last();
        line.number = number;
        line.blanks_before = number - 1 - previous.map_or(0, |previous| previous.number);
        line.is_wrapped = previous.is_some_and(|previous| is_wrapped(previous, &line));
        let stays = match line.kind {
            // People often leave a task's code unindented.
            Kind::Code => line.indent == 0 || previous.is_some_and(|it| it.kind == Kind::Code),
            Kind::Comment => previous.is_some_and(|it| it.kind == Kind::Comment),
            _ => line.is_wrapped,
        };
        let is_left = |item: &mut usize| line.is_heading() || line.indent < lines[*item].indent + 2;
        while !stays && open_items.pop_if(is_left).is_some() {}
        line.parent = open_items.last().copied();
        if line.kind == Kind::Item {
            open_items.push(lines.len());
        }
        lines.push(line);
    }
    lines
}

fn is_wrapped(previous: &Line<'_>, line: &Line<'_>) -> bool {
    let starts_anew = line.text.starts_with(['*', '_', '>', '<']) || line.is_caption();
    let has_ended = previous.text.ends_with(['.', ':', '*', '\\']);
    let is_labelled = line.text.split(' ').take(3).any(|word| word.ends_with(':'));
    let is_labelled = is_labelled || inline::is_id(inline::first_word(line.text).0);
    // An editor breaks a full line anywhere.
    let is_full = (65..=100).contains(&previous.raw.chars().count());
    let is_new_sentence = line.text.starts_with(char::is_uppercase) && !is_full;
    matches!(previous.kind, Kind::Item | Kind::Text)
        && line.kind == Kind::Text
        && line.blanks_before == 0
        && !(starts_anew || has_ended || is_labelled || is_new_sentence)
}

/// The places whose lines cannot be told one by one, in order.
fn spans(text: &str) -> Vec<(Range<usize>, Kind)> {
    let start = front_matter(text).len();
    let mut spans = vec![(0..start, Kind::Comment)];
    for (event, range) in markdown::parser(&text[start..]).into_offset_iter() {
        let range = start + range.start..start + range.end;
        let source = text[range.clone()].trim();
        let kind = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Kind::Code,
            Event::Start(Tag::HtmlBlock) if source.starts_with("<!--") => Kind::Comment,
            Event::Start(Tag::Table(_)) => Kind::Row,
            Event::Start(Tag::Heading { level, .. }) if source.lines().count() == 2 => {
                Kind::Heading(level as u8)
            }
            _ => continue,
        };
        spans.push((range, kind));
    }
    spans
}

/// The YAML at the top of a file, with the lines around it.
fn front_matter(text: &str) -> &str {
    let length = || {
        let rest = text.trim_start().strip_prefix("---\n")?;
        let (key, _) = rest.trim_start().split_once(':')?;
        let end = rest.find("\n---").filter(|_| !key.contains([' ', '\n']))?;
        Some(text.len() - rest.len() + end + "\n---".len())
    };
    &text[..length().unwrap_or(0)]
}

fn classify(raw: &str, span: Option<Kind>) -> Line<'_> {
    let content = raw.trim_start();
    let unquoted = content.trim_start_matches(|c: char| c == '>' || c.is_whitespace());
    let item = after_bullet(unquoted);
    let (tick, rest) = tick::leading(item.unwrap_or(unquoted));
    let has_box = tick.is_some_and(|tick| tick.is_box);
    let (kind, tick, text) = match (span, heading(raw)) {
        (Some(kind @ (Kind::Code | Kind::Comment)), _) => (kind, tick, content),
        _ if is_rule(content) => (Kind::Rule, None, ""),
        (Some(Kind::Row), _) if content.contains('|') => (Kind::Row, None, content),
        (_, Some((level, title))) => {
            let (tick, title) = tick::leading(title);
            (Kind::Heading(level), tick, title)
        }
        _ if has_box || (item.is_some() && unquoted == content) => (Kind::Item, tick, rest),
        (Some(kind @ Kind::Heading(_)), _) => (kind, None, content),
        _ if tick.is_some() && unquoted == content => (Kind::Item, tick, rest),
        _ => (Kind::Text, None, content),
    };
    let margin = raw.len() - if kind == Kind::Item { unquoted.len() } else { content.len() };
    Line {
        number: 0,
        kind,
        raw,
        text,
        tick,
        parent: None,
        is_wrapped: false,
        blanks_before: 0,
        indent: raw[..margin].chars().map(width).sum(),
    }
}

fn width(space: char) -> usize {
    match space {
        '\t' => 4,
        '\u{3000}' => 2,
        _ => 1,
    }
}

fn is_rule(content: &str) -> bool {
    content.len() >= 3 && content.chars().all(|c| matches!(c, '-' | '=' | '*' | '_' | ' '))
}

fn heading(raw: &str) -> Option<(u8, &str)> {
    let content = raw.strip_prefix(' ').unwrap_or(raw);
    let title = content.trim_start_matches('#');
    let level = u8::try_from(content.len() - title.len()).ok()?;
    let is_one = (1..=6).contains(&level) && (title.starts_with(char::is_whitespace) || level > 1);
    let title = title.trim();
    let unclosed = title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title);
    is_one.then_some((level, unclosed))
}

/// What follows a list item's bullet or number.
fn after_bullet(content: &str) -> Option<&str> {
    let unnumbered = content.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match content.len() - unnumbered.len() {
        0 => content.strip_prefix(['-', '*', '+', '•', '◦', '▪', '–'])?,
        1..=9 => unnumbered.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    let is_apart = rest.is_empty() || rest.starts_with(char::is_whitespace);
    (is_apart || tick::leading(rest).0.is_some()).then(|| rest.trim_start())
}

/// A line's text with that of the lines that it wraps onto, and how many those are.
pub(super) fn sentence(lines: &[Line<'_>], index: usize) -> (String, usize) {
    let wrapped = lines[index + 1..].iter().take_while(|line| line.is_wrapped);
    let parts = Vec::from_iter([&lines[index]].into_iter().chain(wrapped).map(|line| line.text));
    (parts.join(" "), parts.len() - 1)
}

/// Lines as Markdown again, without the indentation of the first.
pub(super) fn source<'a>(lines: impl IntoIterator<Item = &'a Line<'a>>) -> String {
    let mut text = String::new();
    let mut margin = None;
    for line in lines {
        let mut left = *margin.get_or_insert(line.indent);
        let rest = line.raw.trim_start_matches(|c: char| {
            let is_margin = left > 0 && c.is_whitespace();
            left = left.saturating_sub(width(c));
            is_margin
        });
        text.extend([&"\n".repeat(line.blanks_before + 1), rest]);
    }
    text.trim_start_matches('\n').to_owned()
}

/// The cells of a table's row, or none for the dashes under its header.
pub(super) fn cells(row: &str) -> Vec<String> {
    if row.chars().all(|c| matches!(c, '|' | '-' | ':') || c.is_whitespace()) {
        return Vec::new();
    }
    let row = row.replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    row.split_terminator('|').map(|cell| cell.trim().replace('\0', "|")).collect()
}
