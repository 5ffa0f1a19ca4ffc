//! Reading the output of `git diff`.
//!
//! Git puts a sign before each line of a file, so nothing in a file can pass for a header.

use super::{DiffLine, FileDiff, LineKind, path};
use crate::{Label, Tone};

const EXECUTABLE: &str = "100755";
const SYMBOLIC_LINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// The numbers that the next line has, before and after the change.
#[derive(Clone, Copy, Default)]
struct Numbers {
    old: u32,
    new: u32,
}

pub(super) fn files(text: &str) -> Vec<FileDiff> {
    let mut files: Vec<FileDiff> = Vec::new();
    let mut numbers = Numbers::default();
    // Not `lines`, which would hide a change of line endings.
    for line in text.split_terminator('\n') {
        if let Some(both) = line.strip_prefix("diff --git ") {
            files.push(FileDiff { path: path::in_header(both), ..FileDiff::default() });
        } else if let Some(file) = files.last_mut() {
            if file.lines.is_empty() && !line.starts_with("@@") {
                read_header(file, line);
            } else {
                read_line(file, line, &mut numbers);
            }
        }
    }
    for file in &mut files {
        drop_unchanged_returns(&mut file.lines);
        mark_changes(&mut file.lines);
    }
    files
}

fn read_header(file: &mut FileDiff, line: &str) {
    let after = |start| line.strip_prefix(start);
    let mut note = |text, tone| file.notes.push(Label::new(text, tone));
    if let Some(mode) = after("new file mode ") {
        note("new", Tone::Good);
        file.notes.extend(kind_of(mode));
    } else if after("deleted file mode ").is_some() {
        note("deleted", Tone::Bad);
    } else if let Some(mode) = after("new mode ") {
        note(if mode == EXECUTABLE { "now executable" } else { "not executable" }, Tone::Warning);
    } else if let Some(index) = after("index ") {
        let mode = index.split_once(' ').map(|(_, mode)| mode);
        file.notes.extend(mode.filter(|mode| *mode != EXECUTABLE).and_then(kind_of));
    } else if after("Binary files ").or(after("GIT binary patch")).is_some() {
        note("binary", Tone::Warning);
    } else if let Some(old) = after("rename from ") {
        note("renamed", Tone::Active);
        file.old_path = Some(path::unquoted(old));
    } else if let Some(old) = after("copy from ") {
        note("copied", Tone::Active);
        file.old_path = Some(path::unquoted(old));
    } else if let Some(new) = after("rename to ").or(after("copy to ")) {
        file.path = path::unquoted(new);
    }
}

fn kind_of(mode: &str) -> Option<Label> {
    let kinds =
        [(EXECUTABLE, "executable"), (SYMBOLIC_LINK, "symbolic link"), (SUBMODULE, "submodule")];
    let (_, kind) = kinds.into_iter().find(|(other, _)| *other == mode)?;
    Some(Label::new(kind, Tone::Warning))
}

fn read_line(file: &mut FileDiff, line: &str, numbers: &mut Numbers) {
    let rest = line.get(1..).unwrap_or_default();
    let (kind, text) = match line.bytes().next() {
        Some(b'+') => (LineKind::Added, rest),
        Some(b'-') => (LineKind::Removed, rest),
        Some(b' ') | None => (LineKind::Context, rest),
        Some(b'\\') => (LineKind::Note, rest.trim_start()),
        Some(_) => {
            *numbers = hunk_start(line).unwrap_or(*numbers);
            (LineKind::Note, line.trim_end())
        }
    };
    let take = |number: &mut u32| std::mem::replace(number, number.saturating_add(1));
    let old = matches!(kind, LineKind::Context | LineKind::Removed).then(|| take(&mut numbers.old));
    let new = matches!(kind, LineKind::Context | LineKind::Added).then(|| take(&mut numbers.new));
    file.added += u64::from(kind == LineKind::Added);
    file.removed += u64::from(kind == LineKind::Removed);
    file.lines.push(DiffLine { kind, old, new, text: text.to_owned(), changed: 0..0 });
}

/// The numbers in `@@ -12,3 +14,5 @@`.
fn hunk_start(header: &str) -> Option<Numbers> {
    let (old, new) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let first = |range: &str| range.split([',', ' ']).next()?.parse().ok();
    Some(Numbers { old: first(old)?, new: first(new)? })
}

/// Where every line ends as on Windows, that is no news.
fn drop_unchanged_returns(lines: &mut [DiffLine]) {
    let is_usual = |line: &DiffLine| line.kind == LineKind::Note || line.text.ends_with('\r');
    if lines.iter().all(is_usual) {
        for line in lines.iter_mut().filter(|line| line.kind != LineKind::Note) {
            line.text.pop();
        }
    }
}

/// Where some lines replace as many others, marks what differs in each pair.
fn mark_changes(lines: &mut [DiffLine]) {
    let is_change = |line: &DiffLine| matches!(line.kind, LineKind::Added | LineKind::Removed);
    for run in lines.chunk_by_mut(|one, next| is_change(one) && is_change(next)) {
        let count = run.iter().take_while(|line| line.kind == LineKind::Removed).count();
        let (removed, added) = run.split_at_mut(count);
        if removed.len() == added.len() {
            for (old, new) in removed.iter_mut().zip(added) {
                mark_pair(old, new);
            }
        }
    }
}

fn mark_pair(old: &mut DiffLine, new: &mut DiffLine) {
    let start = shared_bytes(old.text.chars(), new.text.chars());
    let end = shared_bytes(old.text[start..].chars().rev(), new.text[start..].chars().rev());
    let indent = old.text.len() - old.text.trim_start().len();
    // Lines that have little in common are clearer unmarked.
    if (start + end).saturating_sub(indent) * 3
        >= old.text.len().min(new.text.len()).saturating_sub(indent)
    {
        old.changed = start..old.text.len() - end;
        new.changed = start..new.text.len() - end;
    }
}

fn shared_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
}
