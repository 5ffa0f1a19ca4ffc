//! Undoes what terminals, logs and pasting do to a program's output.

use std::borrow::Cow;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

/// Text without terminal colours and invisible marks, with one kind of line ending.
pub(super) fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut chars = text.nfc().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\u{1b}' => match chars.next_if(|kind| "[(]".contains(*kind)) {
                Some('[') => {
                    chars.find(|c| !matches!(c, '0'..='9' | ';' | '?'));
                }
                // A choice of character set, with which `cargo test` ends a colour.
                Some('(') => {
                    chars.next();
                }
                // A link or a window's title.
                Some(_) => {
                    while chars.next_if(|c| !c.is_control()).is_some() {}
                    chars.next_if_eq(&'\u{7}');
                }
                None => {
                    chars.next_if_eq(&'\\');
                }
            },
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' => cleaned.push('\n'),
            '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' => cleaned.push(' '),
            _ => cleaned.push(c),
        }
    }
    cleaned
}

/// Clean `text` as its program printed it: out of quotations, code marks, CI logs and JSON events.
pub(super) fn unwrapped(text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let mut printed = String::with_capacity(text.len());
    for run in lines.chunk_by(|one, next| one.starts_with('>') == next.starts_with('>')) {
        // A lone `>` is how pytest and jest point at a line.
        let is_quotation = (run.len() > 1 || lines.len() == 1) && run[0].starts_with('>');
        for line in run {
            let line = if is_quotation { &line[1..] } else { line };
            let line = without_timestamp(without_ticks(line));
            printed.push_str(&event_output(line).map_or_else(|| line.into(), Cow::from));
            printed.push('\n');
        }
    }
    printed
}

fn without_ticks(line: &str) -> &str {
    let code = line.trim().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let code = code.filter(|code| !code.contains('`'));
    code.unwrap_or_else(|| line.trim_start_matches("```").trim_end_matches("```"))
}

/// GitHub Actions puts `2031-01-05T10:00:01.1234567Z` first, after any names of job and step.
fn without_timestamp(line: &str) -> &str {
    let Some((start, rest)) = line.split_once("Z ").or_else(|| Some((line.strip_suffix('Z')?, "")))
    else {
        return line;
    };
    let stamp = start.rsplit('\t').next().unwrap_or_default();
    let is_stamp = stamp.len() >= 19
        && stamp.contains('T')
        && stamp.chars().all(|c| c.is_ascii_digit() || "-T:.".contains(c));
    if is_stamp { rest.trim_start_matches("##[error]") } else { line }
}

/// The text in a line of `go test -json`, or of cargo's `--message-format=json`.
fn event_output(line: &str) -> Option<String> {
    let line = line.trim_start();
    if !["{\"Time\":", "{\"ImportPath\":", "{\"reason\":"].iter().any(|it| line.starts_with(it)) {
        return None;
    }
    let event: Value = serde_json::from_str(line).ok()?;
    let output = event["Output"].as_str().or(event["message"]["rendered"].as_str())?;
    Some(clean(output.trim_end()))
}
