//! A body inside a Markdown document, such that nothing in it reaches past its own entry.
//!
//! A body stands as it is where it can. Its raw HTML is escaped; it is quoted if it has a line that
//! could be taken for the document's own; and if it is still not safe, or could not be read back,
//! it is fenced.

use dayshift_formats::markdown::embed;

use super::read;

const VERBATIM: &str = "markdown verbatim";

pub(super) fn write(body: &str) -> String {
    let starts_oddly = body.starts_with(|c: char| c == '>' || c.is_whitespace());
    let needs_quoting = starts_oddly || body.lines().any(is_risky);
    let placed = if needs_quoting { embed::quote(body) } else { body.into() };
    let written = embed::escape_html(&placed);
    if embed::is_safe_to_embed(&written) && read(&written) == body {
        return written;
    }
    embed::fence(body, VERBATIM)
}

/// The body that [`write`] was given. `text` has no blank line at either end.
pub(super) fn read(text: &str) -> String {
    let text = embed::unescape_html(text);
    if !text.lines().all(|line| line.starts_with('>')) {
        return text;
    }
    let text = embed::unquote(&text);
    embed::unfence(&text, VERBATIM).unwrap_or(&text).to_owned()
}

fn is_risky(line: &str) -> bool {
    let line = line.trim_start();
    let is_high_heading = line.starts_with('#') && !line.starts_with("###");
    let is_underline =
        ['=', '-'].iter().any(|sign| line.starts_with(*sign) && line.chars().all(|c| c == *sign));
    let opens = ["```", "~~~", "<<", "<!--"].iter().any(|start| line.starts_with(start));
    is_high_heading || is_underline || opens || read::label(line).is_some()
}
