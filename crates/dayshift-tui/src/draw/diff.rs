//! A diff as lines: its files with their counts, and then each file's numbered changes.

use dayshift_views::Tone;
use dayshift_views::diff::{Diff, DiffLine, FileDiff, LineKind, Piece, pieces};
use ratatui::style::{Modifier, Style};
use unicode_segmentation::UnicodeSegmentation;

use super::text::{
    ACCENT, BOLD, Cells, Line, PLAIN, REVERSED, Span, dim, plain, span, style_of, toned,
};
use super::wrap::{MIN_WIDTH, wrap};

const TAB: &str = "    ";

pub(super) fn lines(diff: &Diff, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    if diff.is_cut {
        lines.extend(wrap(span(Diff::CUT, style_of(Tone::Bad)), width));
    }
    if diff.files.len() > 1 {
        lines.extend(diff.files.iter().flat_map(|file| wrap(heading(file, PLAIN), width)));
    }
    for file in diff.files.iter().filter(|file| diff.files.len() == 1 || !file.lines.is_empty()) {
        lines.push(Line::default());
        lines.extend(wrap(heading(file, BOLD), width));
        let numbers = file.lines.iter().filter_map(|line| line.new.max(line.old));
        let digits = numbers.max().unwrap_or(0).to_string().len();
        for line in &file.lines {
            add_line(&mut lines, line, digits, width);
        }
    }
    lines
}

fn heading(file: &FileDiff, style: Style) -> Line {
    let mut line = Line::default();
    if let Some(old) = &file.old_path {
        line.extend(visible(old, style));
        line += dim(" → ");
    }
    line.extend(visible(&file.path, style));
    for label in file.notes.iter().chain(&file.counts()) {
        line.extend([plain("  "), toned(label)]);
    }
    line
}

fn visible(text: &str, style: Style) -> impl Iterator<Item = Span> {
    pieces(text).into_iter().map(move |piece| match piece {
        Piece::Text(text) => span(text.replace('\t', TAB), style),
        Piece::Hidden(name) => span(format!("<{name}>"), style.patch(REVERSED)),
    })
}

/// A long line goes on in the next row, wherever it meets the edge, since its spaces count.
fn add_line(lines: &mut Vec<Line>, line: &DiffLine, digits: usize, width: usize) {
    let style = match line.kind {
        LineKind::Note => ACCENT,
        LineKind::Context => PLAIN,
        LineKind::Added => style_of(Tone::Good),
        LineKind::Removed => style_of(Tone::Bad),
    };
    let DiffLine { text, changed, .. } = line;
    let number = line.new.or(line.old).map(|number| number.to_string()).unwrap_or_default();
    let room = width.saturating_sub(digits + 2).max(MIN_WIDTH);
    let mut row = dim(format!("{number:>digits$} ")) + span(line.kind.sign(), style);
    let mut left = room;
    let parts = visible(&text[..changed.start], style)
        .chain(visible(&text[changed.clone()], style.add_modifier(Modifier::UNDERLINED)))
        .chain(visible(&text[changed.end..], style));
    for part in parts {
        if let Some(rest) = left.checked_sub(part.cells()) {
            left = rest;
            row += part;
            continue;
        }
        let mut fitted = String::new();
        for grapheme in part.content.graphemes(true) {
            if grapheme.cells() > left {
                row += Span::styled(std::mem::take(&mut fitted), part.style);
                lines.push(std::mem::replace(&mut row, dim(format!("{:digits$} ↪", "")).into()));
                left = room;
            }
            left = left.saturating_sub(grapheme.cells());
            fitted += grapheme;
        }
        row += Span::styled(fitted, part.style);
    }
    lines.push(row);
}
