//! Styled text that is harmless, and cutting and wrapping it by cells.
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

/// Text in one style. All that is drawn is made by [`span`], so none of it can steer the terminal.
#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    text: String,
    pub(super) style: Style,
}

pub(super) type Line = Vec<Span>;

pub(super) fn span(text: impl AsRef<str>, style: Style) -> Span {
    let text = escape_controls(text.as_ref()).replace(['\t', '\u{2028}', '\u{2029}'], " ");
    Span { text: text.replace('\n', "↵"), style }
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

fn cells(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false => text.graphemes(true).map(|it| usize::from(it.cell_width())).sum(),
    }
}

impl Span {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn width(&self) -> usize {
        cells(&self.text)
    }

    /// Its end, in at most `room` cells.
    pub(super) fn tail(&self, room: usize) -> Self {
        let mut used = 0;
        let kept = self.text.grapheme_indices(true).rev().take_while(|(_, it)| {
            used += cells(it);
            used <= room
        });
        let start = kept.last().map_or(self.text.len(), |(start, _)| start);
        Self { text: self.text[start..].to_owned(), style: self.style }
    }

    /// The same, cut or filled to exactly `room` cells.
    pub(super) fn padded(self, room: usize) -> Self {
        let mut cut = fit(vec![self], room).pop().unwrap_or_default();
        cut.text += &" ".repeat(room.saturating_sub(cut.width()));
        cut
    }
}

pub(super) fn width(line: &[Span]) -> usize {
    line.iter().map(Span::width).sum()
}

/// The parts that have any text, set apart by dots.
pub(super) fn dotted(parts: impl IntoIterator<Item = Span>) -> Line {
    let parts = parts.into_iter().filter(|part| !part.text.is_empty());
    parts.flat_map(|part| [dim(" · "), part]).skip(1).collect()
}

/// At most `room` cells of `line`, ending in an ellipsis if there was more.
pub(super) fn fit(line: Line, room: usize) -> Line {
    if width(&line) <= room {
        return line;
    }
    let Some(mut left) = room.checked_sub(1) else { return Line::new() };
    let mut kept = Line::new();
    for mut part in line {
        let mut graphemes = part.text.grapheme_indices(true);
        let cut =
            graphemes.find(|(_, it)| left.checked_sub(cells(it)).map(|it| left = it).is_none());
        if let Some((end, _)) = cut {
            part.text.replace_range(end.., "…");
            kept.push(part);
            break;
        }
        kept.push(part);
    }
    kept
}

/// Breaks `line` at spaces, and within a word that is longer than `room`.
pub(super) fn wrap(line: &[Span], room: usize) -> Vec<Line> {
    let mut lines = vec![Line::new()];
    let mut used = 0;
    let mut add = |text: &str, style, needs: usize| {
        if used + needs > room && used > 0 && needs > 0 {
            lines.push(Line::new());
            used = 0;
        }
        used += cells(text);
        // A space that overhangs the edge is dropped.
        let text = if used > room { text.trim_end_matches(' ') } else { text };
        let last = lines.len() - 1;
        match lines[last].last_mut().filter(|last| last.style == style) {
            Some(last) => last.text += text,
            None => lines[last].push(Span { text: text.to_owned(), style }),
        }
    };
    for part in line {
        for word in part.text.split_inclusive(' ') {
            match cells(word.trim_end_matches(' ')) {
                needs if needs <= room => add(word, part.style, needs),
                _ => word.graphemes(true).for_each(|it| add(it, part.style, cells(it.trim()))),
            }
        }
    }
    lines
}

/// Wraps `line` after `lead`, with the lines after the first indented as far.
pub(super) fn hang(lead: Line, line: &[Span], room: usize) -> Vec<Line> {
    let indent = width(&lead);
    let leads = [lead].into_iter().chain(std::iter::repeat(vec![plain(" ".repeat(indent))]));
    let lines = wrap(line, room.saturating_sub(indent).max(8));
    leads.zip(lines).map(|(lead, line)| [lead, line].concat()).collect()
}

#[cfg(test)]
pub(super) fn unstyled(lines: &[Line]) -> String {
    let line = |line: &Line| String::from_iter(line.iter().map(Span::text)).trim_end().to_owned();
    Vec::from_iter(lines.iter().map(line)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_and_wrapped_by_cells() {
        for (text, room, cut, wrapped) in [
            ("one two", 7, "one two", "one two"),
            ("one two three", 7, "one tw…", "one two\nthree"),
            ("日本語の題", 6, "日本…", "日本語\nの題"),
            ("e\u{301}e\u{301}e\u{301}", 2, "e\u{301}…", "e\u{301}e\u{301}\ne\u{301}"),
            ("a\x1b", 9, "a\\u{1b}", "a\\u{1b}"),
            ("ab", 0, "", "a\nb"),
        ] {
            assert_eq!(unstyled(&[fit(vec![plain(text)], room)]), cut);
            assert_eq!(unstyled(&wrap(&[plain(text)], room)), wrapped);
        }
        assert_eq!(plain("a日本").tail(3).text(), "本");
    }
}
