//! Users' Markdown inside a Markdown document of ours, where it must run nothing and must not
//! reach past its own place.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{has_affordable_tables, parser};

/// `markdown` as a quotation, which ends its headings and open fences with it.
///
/// Quoting moves tab stops, and so can turn code into HTML. Do it before [`escape_html`].
pub fn quote(markdown: &str) -> String {
    let quoted = |line: &str| if line.is_empty() { ">".to_owned() } else { format!("> {line}") };
    markdown.lines().map(quoted).collect::<Vec<_>>().join("\n")
}

/// `markdown` as a quoted block of code, for what [`is_safe_to_embed`] refuses.
pub fn fence(markdown: &str, language: &str) -> String {
    let longest = markdown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    quote(&format!("{fence}{language}\n{markdown}\n{fence}"))
}

/// Undoes [`quote`].
pub fn unquote(quoted: &str) -> String {
    let lines = quoted
        .lines()
        .map(|line| line.strip_prefix("> ").or(line.strip_prefix('>')).unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// What [`fence`] was given, if `unquoted` is its work for `language`.
pub fn unfence<'a>(unquoted: &'a str, language: &str) -> Option<&'a str> {
    let (first, rest) = unquoted.split_once('\n')?;
    let fence = first.strip_suffix(language).filter(|fence| fence.starts_with("```"))?;
    rest.strip_suffix(fence)?.strip_suffix('\n')
}

/// Turns raw HTML into text. Code is left as it is.
pub fn escape_html(markdown: &str) -> String {
    let html = ranges(markdown, "<", is_html);
    rewrite(markdown, &html, |html| html.replace('<', "&lt;"), str::to_owned)
}

/// Undoes [`escape_html`].
pub fn unescape_html(markdown: &str) -> String {
    let code = ranges(markdown, "&lt;", |event| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)))
    });
    rewrite(markdown, &code, str::to_owned, |prose| prose.replace("&lt;", "<"))
}

/// Whether `markdown` has no raw HTML, no link that runs a script, and no link label, which a
/// whole file would share.
///
/// A table or a footnote can make HTML of what is code without them, and the other way about, so it
/// is read both ways.
pub fn is_safe_to_embed(markdown: &str) -> bool {
    if !["<", "](", "]:"].iter().any(|start| markdown.contains(start)) {
        return true;
    }
    let is_safe_with = |options| {
        let mut events = Parser::new_ext(markdown, options);
        events.reference_definitions().iter().next().is_none()
            && !events.any(|event| is_html(&event) || runs_a_script(&event))
    };
    has_affordable_tables(markdown)
        && is_safe_with(Options::empty())
        && is_safe_with(Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES)
}

const fn is_html(event: &Event<'_>) -> bool {
    matches!(event, Event::Html(_) | Event::InlineHtml(_))
}

fn runs_a_script(event: &Event<'_>) -> bool {
    let Event::Start(Tag::Link { dest_url, .. }) = event else { return false };
    // Browsers pass over spaces and controls in a scheme.
    let url = dest_url.replace(|c: char| c <= ' ', "").to_ascii_lowercase();
    ["javascript:", "vbscript:", "data:"].iter().any(|scheme| url.starts_with(scheme))
}

/// Where the `wanted` events are. They matter only if `markdown` holds `marker`.
fn ranges(markdown: &str, marker: &str, wanted: fn(&Event<'_>) -> bool) -> Vec<Range<usize>> {
    if !markdown.contains(marker) {
        return Vec::new();
    }
    let events = parser(markdown).into_offset_iter();
    events.filter(|(event, _)| wanted(event)).map(|(_, range)| range).collect()
}

/// `text` with one change made inside `ranges`, which are in order, and another outside them.
fn rewrite(
    text: &str,
    ranges: &[Range<usize>],
    inside: fn(&str) -> String,
    outside: fn(&str) -> String,
) -> String {
    let mut written = String::with_capacity(text.len());
    let mut from = 0;
    for range in ranges {
        let start = range.start.max(from);
        let end = range.end.max(from);
        written.extend([outside(&text[from..start]), inside(&text[start..end])]);
        from = end;
    }
    written + &outside(&text[from..])
}
