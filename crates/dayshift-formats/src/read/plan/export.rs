//! The Markdown that [`crate::Writer`] writes.

use dayshift_api::Result;

use crate::Format;
use crate::markdown::embed;
use crate::read::draft::{self, Draft, DraftComment, Drafts};
use crate::read::field::Field;
use crate::read::source::Source;
use crate::read::text::clean;

const FACTS: [(&str, Field); 16] = [
    ("Status", Field::Status),
    ("Question", Field::Question),
    ("In review", Field::InReview),
    ("Parked", Field::Parked),
    ("Priority", Field::Priority),
    ("Labels", Field::Labels),
    ("Assignee", Field::Assignee),
    ("Paths", Field::Paths),
    ("Not before", Field::NotBefore),
    ("Due", Field::Due),
    ("Repeats", Field::Repeat),
    ("Part of", Field::Parent),
    ("Depends on", Field::DependsOn),
    ("Related", Field::Related),
    ("Requirements", Field::Requirements),
    ("Finished", Field::Done),
];

pub(in crate::read) fn is_like(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let statuses = ["open", "claimed", "done", "cancelled"];
    ["# ", "## T-"].iter().all(|start| lines.next().is_some_and(|line| line.starts_with(start)))
        && lines.next().and_then(fact).is_some_and(|(_, value)| statuses.contains(&value))
}

fn fact(line: &str) -> Option<(Field, &str)> {
    let (name, value) = line.strip_prefix("- ")?.split_once(": ")?;
    FACTS.iter().find(|(known, _)| *known == name).map(|(_, field)| (*field, value))
}

pub(in crate::read) fn read(text: String, drafts: &mut Drafts) -> Result<Format> {
    let title = text.len() - text.trim_start().len();
    let mut source = Source::new(text.into_bytes(), &drafts.budget)?;
    source.advance(title);
    source.advance(source.rest().iter().take_while(|byte| **byte != b'\n').count());
    while !source.rest().is_empty() {
        let rest = source.rest();
        let end = rest.windows(4).position(|it| it == b"\n## ").map_or(rest.len(), |at| at + 1);
        drafts.budget.check_record(&rest[..end], &format!("line {}", source.line()))?;
        read_part(&String::from_utf8_lossy(&rest[..end]), source.line(), drafts)?;
        source.advance(end);
    }
    Ok(Format::DayshiftMarkdown)
}

/// Reads the TODO in `text`, whose first line has the number `first`.
fn read_part(text: &str, first: usize, drafts: &mut Drafts) -> Result<()> {
    let lines = text.lines().zip(first..);
    let mut lines = lines.filter(|(line, _)| !line.trim().is_empty()).peekable();
    let Some((heading, number)) = lines.next() else { return Ok(()) };
    let mut draft = Draft::at(format!("line {number}"));
    let heading = heading.trim_start_matches("## ");
    let (id, title) = heading.split_once(' ').unwrap_or((heading, ""));
    draft.add(Field::Id, id);
    draft.add(Field::Title, unescaped(title));
    let mut caption = "";
    while let Some((line, number)) = lines.next() {
        if line.starts_with('>') {
            let mut quoted = vec![line];
            while let Some((line, _)) = lines.next_if(|(line, _)| line.starts_with('>')) {
                quoted.push(line);
            }
            add_quotation(&mut draft, caption, unquoted(&quoted));
        } else if let Some((field, value)) = fact(line) {
            draft.add(field, unescaped(value));
        } else if line.starts_with("- [") {
            let mut step = draft::step(line);
            step.text = clean(&unescaped(&step.text));
            draft.steps.extend(Some(step).filter(|step| !step.text.is_empty()));
        } else if ["Checklist:", "Summary:"].contains(&line) || line.starts_with("Comment by ") {
            caption = line;
        } else {
            drafts.report.leave_out("Text that is part of no task", &format!("line {number}"));
        }
    }
    drafts.push(draft)
}

fn add_quotation(draft: &mut Draft, caption: &str, text: String) {
    let comment = caption.strip_prefix("Comment by ").and_then(|rest| rest.rsplit_once(", "));
    match comment {
        Some((author, at)) => draft.comments.push(DraftComment {
            at: clean(at.trim_end_matches(':')),
            author: clean(&unescaped(author)),
            text: clean(&text),
        }),
        None if caption == "Summary:" => draft.add(Field::Summary, text),
        None => draft.add(Field::Body, text),
    }
}

fn unquoted(lines: &[&str]) -> String {
    let quoted = embed::unescape_html(&lines.join("\n"));
    let text = embed::unquote(&quoted);
    embed::unfence(&text, "markdown").unwrap_or(&text).to_owned()
}

/// Undoes the writer's escapes.
fn unescaped(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (letter, length) = match rest.as_bytes() {
            [b'\\', sign, ..] if sign.is_ascii_punctuation() => (char::from(*sign), 2),
            [b'&', b'l', b't', b';', ..] => ('<', 4),
            _ => (first, first.len_utf8()),
        };
        plain.push(letter);
        rest = &rest[length..];
    }
    plain
}
