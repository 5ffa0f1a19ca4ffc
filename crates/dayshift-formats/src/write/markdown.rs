//! Markdown, for people.

use dayshift_api::work::Step;
use jiff::tz::TimeZone;

use super::{checklist, due, moment, without_controls};
use crate::Item;
use crate::markdown::embed;

pub(super) fn header(name: &str) -> String {
    format!("# {}\n", plain(name))
}

pub(super) fn section(item: &Item, zone: &TimeZone) -> String {
    let text = |text: &Option<String>| text.clone().unwrap_or_default();
    let facts = [
        ("Status", item.status.to_string()),
        ("Question", item.question.as_ref().map(|it| it.text.clone()).unwrap_or_default()),
        ("In review", if item.in_review { "yes" } else { "" }.to_owned()),
        ("Parked", text(&item.parked)),
        ("Priority", item.priority.to_string()),
        ("Labels", item.labels.join(", ")),
        ("Assignee", text(&item.assignee)),
        ("Paths", item.paths.join(", ")),
        ("Not before", moment(item.not_before, zone)),
        ("Due", due(item, zone)),
        ("Repeats", text(&item.repeat)),
        ("Part of", text(&item.parent)),
        ("Depends on", item.depends_on.join(", ")),
        ("Related", item.related.join(", ")),
        ("Requirements", item.requirements.join(", ")),
        ("Finished", moment(item.finished_at, zone)),
    ];
    let facts = facts.iter().filter(|(_, value)| !value.is_empty());
    let facts: Vec<String> =
        facts.map(|(name, value)| format!("- {name}: {}", plain(value))).collect();
    let mut blocks =
        vec![format!("## {} {}", plain(&item.key), plain(&item.title)), facts.join("\n")];
    blocks.push(quote(&item.body));
    if !item.checklist.is_empty() {
        let escaped = |step: &Step| Step { text: plain(&step.text), done: step.done };
        let steps: Vec<Step> = item.checklist.iter().map(escaped).collect();
        blocks.extend(["Checklist:".to_owned(), checklist(&steps)]);
    }
    blocks.extend(item.summary.iter().flat_map(|summary| ["Summary:".to_owned(), quote(summary)]));
    for comment in &item.comments {
        let author = plain(&text(&comment.author));
        let at = moment(comment.at, zone);
        blocks.extend([format!("Comment by {author}, {at}:"), quote(&comment.text)]);
    }
    blocks.iter().filter(|block| !block.is_empty()).map(|block| format!("\n{block}\n")).collect()
}

/// A user's Markdown, with its HTML as text and nothing that reaches past its own item.
fn quote(markdown: &str) -> String {
    // The writer drops these, and to do so later could join up a tag.
    let markdown = without_controls(markdown);
    let markdown = markdown.replace("\r\n", "\n").replace('\r', "\n");
    let quoted = embed::escape_html(&embed::quote(&markdown));
    if embed::is_safe_to_embed(&quoted) { quoted } else { embed::fence(&markdown, "markdown") }
}

/// Plain text, on one line, that no renderer takes for markup.
fn plain(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            // Not every renderer takes a backslash before this.
            '<' => escaped.push_str("&lt;"),
            _ if r"\`*_[]>&#~|$".contains(c) => escaped.extend(['\\', c]),
            _ if c.is_control() => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
