//! A diff, of which a page holds only so much: the rest is a link away.

use std::ops::Range;

use dayshift_views::diff::{Diff, DiffLine, FileDiff, LineKind, Piece, pieces};
use dayshift_views::label::counted;
use maud::{Markup, html};

use crate::address::{Address, DIFF_PART};
use crate::icons::icon;
use crate::parts::{badge, toned};

/// How much HTML the lines may come to in all, and those of a file that is asked for.
const FIRST_BYTES: usize = 36_000;
const ASKED_BYTES: usize = 300_000;
/// The tags and numbers around one line.
const ROW_BYTES: usize = 60;
/// How many files one page lists.
const MAX_FILES: usize = 60;

/// From so many files on, a list leads to each.
const MANY_FILES: usize = 5;

/// Shows the part of `diff` that `here` asks for. `name` tells it from any other diff, for a
/// refresh leaves it as the person has folded it.
pub(crate) fn of(diff: &Diff, name: &str, here: &Address) -> Markup {
    let field = |name| here.query.text(name).parse::<usize>().ok();
    let asked = field("file").filter(|index| *index < diff.files.len());
    let first = asked.unwrap_or(0) / MAX_FILES * MAX_FILES;
    let mut room = FIRST_BYTES;
    let mut files = Vec::new();
    for (index, file) in diff.files.iter().enumerate().skip(first).take(MAX_FILES) {
        let left = room.checked_sub(file.lines.iter().map(bytes).sum());
        room = left.unwrap_or(room);
        let is_asked = asked == Some(index);
        let shown = match left {
            _ if is_asked => part(&file.lines, field("line").unwrap_or(0)),
            Some(_) => 0..file.lines.len(),
            None => 0..0,
        };
        files.push(self::file(file, index, shown, is_asked, here));
    }
    let later = diff.files.len() - first - files.len();
    html! {
        div.diff id={ "diff-" (name) } data-keep {
            @if diff.is_cut { p.error role="alert" { (Diff::CUT) } }
            @if files.len() >= MANY_FILES { (contents(&diff.files[first..first + files.len()], first)) }
            @if first > 0 { p.more { (link(here, first - MAX_FILES, 0, "Earlier files")) } }
            @for file in files { (file) }
            @if later > 0 {
                @let words = format!("Show {}", counted(later as u64, "more file"));
                p.more { (link(here, first + MAX_FILES, 0, &words)) }
            }
        }
    }
}

/// Links to `files`, the first of which has the number `first`.
fn contents(files: &[FileDiff], first: usize) -> Markup {
    html! {
        details.contents {
            summary { "Go to a file" }
            @for (file, index) in files.iter().zip(first..) {
                a href={ "#file-" (index) } { span.path { (visible(&file.path)) } (counts(file)) }
            }
        }
    }
}

fn counts(file: &FileDiff) -> Markup {
    html! { span.counts { @for count in file.counts() { (toned(&count)) } } }
}

fn bytes(line: &DiffLine) -> usize {
    line.text.len() + ROW_BYTES
}

/// The lines that one page shows of a file, starting at `from`. The last may be of any length.
fn part(lines: &[DiffLine], from: usize) -> Range<usize> {
    let from = from.min(lines.len());
    let mut used = 0;
    let has_room = |line: &&DiffLine| {
        let before = used;
        used += bytes(line);
        before < ASKED_BYTES
    };
    from..from + lines[from..].iter().take_while(has_room).count()
}

fn link(here: &Address, file: usize, line: usize, words: &str) -> Markup {
    let target = here.without(&DIFF_PART).with("file", file);
    let target = if line > 0 { target.with("line", line) } else { target };
    html! { a href={ (target) "#file-" (file) } data-replace { (words) } }
}

fn file(
    file: &FileDiff,
    index: usize,
    shown: Range<usize>,
    is_asked: bool,
    here: &Address,
) -> Markup {
    let rest = &file.lines[shown.end..];
    let left = rest.iter().filter(|line| line.kind != LineKind::Note).count() as u64;
    html! {
        details.file id={ "file-" (index) } open[!file.lines.is_empty()] {
            summary {
                (icon("down"))
                span.path {
                    @if let Some(old) = &file.old_path { (visible(old)) " → " }
                    (visible(&file.path))
                }
                @for note in &file.notes { (badge(note)) }
                (counts(file))
            }
            // The focus brings what was asked for into view.
            @if is_asked { div id={ "file-" (index) "-" (shown.start) } tabindex="-1" autofocus {} }
            @if file.lines.is_empty() { p.nothing { "It has no lines to show." } }
            @if shown.start > 0 { p.more { (link(here, index, 0, "Back to its start")) } }
            @if !shown.is_empty() {
                table { tbody { @for line in &file.lines[shown.clone()] { (row(line)) } } }
            }
            @if left > 0 {
                @let more = if shown.is_empty() { "line" } else { "more line" };
                p.more.unread { (link(here, index, shown.end, &format!("Show {}", counted(left, more)))) }
            }
        }
    }
}

fn row(line: &DiffLine) -> Markup {
    let class = match line.kind {
        LineKind::Note => "hunk",
        LineKind::Context => "same",
        LineKind::Added => "add",
        LineKind::Removed => "del",
    };
    let DiffLine { text, changed, .. } = line;
    html! {
        tr class=(class) {
            @for number in [line.old, line.new] { td { @if let Some(number) = number { (number) } } }
            td {
                (visible(&text[..changed.start]))
                @if !changed.is_empty() { mark { (visible(&text[changed.clone()])) } }
                (visible(&text[changed.end..]))
            }
        }
    }
}

/// Text in which nothing hides, or reorders what is around it.
pub(crate) fn visible(text: &str) -> Markup {
    html! {
        @for piece in pieces(text) {
            @match piece {
                Piece::Text(text) => { (text) }
                Piece::Hidden(name) => { samp { (name) } }
            }
        }
    }
}
