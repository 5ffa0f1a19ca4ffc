//! Wrapping styled text into lines.
//!
//! Ratatui wraps only as it draws, and scrolling and clicks need the lines first.

use ratatui::style::Style;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_segmentation::UnicodeSegmentation;

use super::text::{Cells, Line, Span, plain};

/// However deep the indent, text is wrapped no narrower.
pub(super) const MIN_WIDTH: usize = 8;

/// Text in one style, with spaces only at its end.
#[derive(Debug)]
struct Piece<'a> {
    text: &'a str,
    style: Style,
}

impl Piece<'_> {
    fn trimmed(&self) -> &str {
        self.text.trim_end_matches(' ')
    }
}

/// A piece, and the blank ones after it, which may have other styles.
#[derive(Debug)]
struct Word<'a>(&'a [Piece<'a>]);

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.0[0].trimmed().cells() as f64
    }

    fn whitespace_width(&self) -> f64 {
        let all: usize = self.0.iter().map(|piece| piece.text.cells()).sum();
        all as f64 - self.width()
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Breaks `line` at spaces, and within a word that is longer than `width`.
pub(super) fn wrap(line: impl Into<Line>, width: usize) -> Vec<Line> {
    let line = line.into();
    let pieces = split(&line, width);
    let words: Vec<_> = pieces.chunk_by(|_, next| next.trimmed().cells() == 0).map(Word).collect();
    wrap_first_fit(&words, &[width as f64]).into_iter().map(|words| join(words, width)).collect()
}

/// Wraps `line` after `prefix`, with the lines after the first indented as far.
pub(super) fn wrap_hanging(
    prefix: impl Into<Line>,
    line: impl Into<Line>,
    width: usize,
) -> Vec<Line> {
    let mut prefix = prefix.into();
    let indent = prefix.cells();
    let mut lines = Vec::new();
    for line in wrap(line, width.saturating_sub(indent).max(MIN_WIDTH)) {
        prefix.extend(line);
        lines.push(prefix);
        prefix = plain(" ".repeat(indent)).into();
    }
    lines
}

fn split(line: &Line, width: usize) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for span in line {
        let style = span.style;
        for text in span.content.split_inclusive(' ') {
            let piece = Piece { text, style };
            if piece.trimmed().cells() <= width {
                pieces.push(piece);
            } else {
                pieces.extend(text.graphemes(true).map(|text| Piece { text, style }));
            }
        }
    }
    pieces
}

fn join(words: &[Word], width: usize) -> Line {
    let mut line = Line::default();
    let mut used = 0;
    for piece in words.iter().flat_map(|word| word.0) {
        used += piece.text.cells();
        // A space that overhangs the edge is dropped.
        let text = if used > width { piece.trimmed() } else { piece.text };
        match line.spans.last_mut() {
            Some(last) if last.style == piece.style => last.content.to_mut().push_str(text),
            _ => line += Span::styled(text.to_owned(), piece.style),
        }
    }
    line
}
