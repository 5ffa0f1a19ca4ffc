//! Styled text with its control characters escaped, and measuring and truncating it by cells.
//!
//! The colours are the terminal's own, on its own background. Quiet text is dimmed and not grey,
//! since some palettes make that grey the background.

use dayshift_views::label::escape_controls;
use dayshift_views::{Label, Tone};
use ratatui::buffer::CellWidth;
use ratatui::style::{Color, Modifier, Style};
use unicode_segmentation::UnicodeSegmentation;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = PLAIN.add_modifier(Modifier::BOLD);
pub(super) const DIM: Style = PLAIN.add_modifier(Modifier::DIM);
pub(super) const ACCENT: Style = PLAIN.fg(Color::Cyan);
pub(super) const FOCUS: Style = ACCENT.add_modifier(Modifier::BOLD);
pub(super) const REVERSED: Style = PLAIN.add_modifier(Modifier::REVERSED);

pub(super) type Span = ratatui::text::Span<'static>;
pub(super) type Line = ratatui::text::Line<'static>;

/// Makes every span that is drawn, so that control characters show and cannot steer the terminal.
pub(super) fn span(text: impl AsRef<str>, style: Style) -> Span {
    let text = escape_controls(text.as_ref()).replace(['\t', '\u{2028}', '\u{2029}'], " ");
    Span::styled(text.replace('\n', "↵"), style)
}

pub(super) fn plain(text: impl AsRef<str>) -> Span {
    span(text, PLAIN)
}

pub(super) fn dim(text: impl AsRef<str>) -> Span {
    span(text, DIM)
}

pub(super) const fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => PLAIN,
        Tone::Quiet => DIM,
        Tone::Active => ACCENT,
        Tone::Good => PLAIN.fg(Color::Green),
        // Yellow cannot be read on white.
        Tone::Warning => PLAIN.fg(Color::Magenta),
        Tone::Bad => PLAIN.fg(Color::Red),
    }
}

pub(super) fn toned(label: &Label) -> Span {
    span(&label.text, style_of(label.tone))
}

pub(super) fn checkbox(is_done: bool) -> Span {
    if is_done { span("[x]", style_of(Tone::Good)) } else { dim("[ ]") }
}

/// The cells that text takes when drawn.
///
/// Ratatui's `width` differs from what it draws, for Arabic ligatures among others.
pub(super) trait Cells {
    fn cells(&self) -> usize;
}

impl Cells for str {
    fn cells(&self) -> usize {
        if self.is_ascii() {
            return self.len();
        }
        self.graphemes(true).map(|grapheme| usize::from(grapheme.cell_width())).sum()
    }
}

impl Cells for Span {
    fn cells(&self) -> usize {
        self.content.cells()
    }
}

impl Cells for Line {
    fn cells(&self) -> usize {
        self.iter().map(Span::cells).sum()
    }
}

/// The bytes of as many of `graphemes` as fit in `width` cells.
fn bytes_within<'a>(graphemes: impl Iterator<Item = &'a str>, width: usize) -> usize {
    let mut cells = 0;
    let mut bytes = 0;
    for grapheme in graphemes {
        cells += grapheme.cells();
        if cells > width {
            break;
        }
        bytes += grapheme.len();
    }
    bytes
}

/// At most `width` cells of `line`, ending in an ellipsis if there was more.
pub(super) fn truncate(line: impl Into<Line>, width: usize) -> Line {
    let line = line.into();
    if line.cells() <= width {
        return line;
    }
    let mut kept = Line::default();
    let Some(mut remaining) = width.checked_sub(1) else { return kept };
    for part in line {
        if part.cells() > remaining {
            let end = bytes_within(part.content.graphemes(true), remaining);
            kept += Span::styled(format!("{}…", &part.content[..end]), part.style);
            break;
        }
        remaining -= part.cells();
        kept += part;
    }
    kept
}

/// The end of `span`, in at most `width` cells.
pub(super) fn tail(span: &Span, width: usize) -> Span {
    let text = &span.content;
    let start = text.len() - bytes_within(text.graphemes(true).rev(), width);
    Span::styled(text[start..].to_owned(), span.style)
}

/// `span`, truncated or filled to exactly `width` cells.
pub(super) fn pad(span: Span, width: usize) -> Span {
    let mut span = truncate(span, width).spans.pop().unwrap_or_default();
    let padding = " ".repeat(width.saturating_sub(span.cells()));
    span.content.to_mut().push_str(&padding);
    span
}

/// The parts that have any text, set apart by dots.
pub(super) fn dotted(parts: impl IntoIterator<Item = Span>) -> Line {
    let parts = parts.into_iter().filter(|part| !part.content.is_empty());
    parts.flat_map(|part| [dim(" · "), part]).skip(1).collect()
}

#[cfg(test)]
pub(super) fn unstyled(lines: &[Line]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| line.to_string().trim_end().to_owned()).collect();
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::wrap::wrap;

    #[test]
    fn text_is_cut_and_wrapped_by_cells() {
        for (text, width, cut, wrapped) in [
            ("one two", 7, "one two", "one two"),
            ("one two three", 7, "one tw…", "one two\nthree"),
            ("日本語の題", 6, "日本…", "日本語\nの題"),
            ("e\u{301}e\u{301}e\u{301}", 2, "e\u{301}…", "e\u{301}e\u{301}\ne\u{301}"),
            ("a\x1b", 9, "a\\u{1b}", "a\\u{1b}"),
            ("لالالا", 4, "لال…", "لالا\nلا"),
            ("one   two", 3, "on…", "one\ntwo"),
            ("a bcdefg", 4, "a b…", "a bc\ndefg"),
            ("ab", 0, "", "a\nb"),
        ] {
            assert_eq!(unstyled(&[truncate(plain(text), width)]), cut);
            assert_eq!(unstyled(&wrap(plain(text), width)), wrapped);
        }
        assert_eq!(tail(&plain("a日本"), 3).content, "本");
    }
}
