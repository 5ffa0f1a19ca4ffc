//! Jira's issues, as its REST API gives them.

use dayshift_api::Result;
use serde_json::Value;

use super::{Object, entries};
use crate::read::draft::{Draft, DraftComment, Drafts, named, text};
use crate::read::field::Field;
use crate::read::jira_links::jira_link;
use crate::read::text::clean;
use crate::read::words::{self, Stage};

/// The fields that hold text, or an object with a name.
const PLAIN: [(Field, &str); 9] = [
    (Field::Title, "summary"),
    (Field::Status, "status"),
    (Field::Resolution, "resolution"),
    (Field::Priority, "priority"),
    (Field::Kind, "issuetype"),
    (Field::Created, "created"),
    (Field::Updated, "updated"),
    (Field::Done, "resolutiondate"),
    (Field::Due, "duedate"),
];

/// The other fields that are read.
const OTHERS: [&str; 9] = [
    "description",
    "assignee",
    "reporter",
    "labels",
    "components",
    "parent",
    "subtasks",
    "issuelinks",
    "comment",
];

pub(super) fn is_like(record: &Object) -> bool {
    record.contains_key("key") && record.get("fields").is_some_and(|it| it["summary"].is_string())
}

pub(super) fn issue(issue: &Value, drafts: &mut Drafts) -> Result<()> {
    let fields = &issue["fields"];
    let mut draft = Draft::at(text(&issue["key"]));
    draft.add(Field::Id, text(&issue["key"]));
    for (field, key) in PLAIN {
        draft.add(field, text(&fields[key]));
    }
    draft.stage = stage(&fields["status"]);
    draft.add(Field::Body, document(&fields["description"]));
    draft.add(Field::Assignee, vec![person(&fields["assignee"])]);
    draft.add(Field::Author, person(&fields["reporter"]));
    draft.add(Field::Labels, fields["labels"].clone());
    draft.add(Field::Labels, fields["components"].clone());
    draft.add(Field::Parent, text(&fields["parent"]["key"]));
    draft.subtasks = entries(&fields["subtasks"]).iter().map(|it| text(&it["key"])).collect();
    for link in entries(&fields["issuelinks"]) {
        add_link(link, &mut draft);
    }
    for comment in entries(&fields["comment"]["comments"]) {
        draft.comments.push(DraftComment {
            at: text(&comment["created"]),
            author: person(&comment["author"]),
            text: document(&comment["body"]),
        });
    }
    for (key, value) in fields.as_object().into_iter().flatten() {
        let is_read = OTHERS.contains(&key.as_str()) || PLAIN.iter().any(|(_, own)| own == key);
        if !is_read && !text(value).is_empty() {
            drafts.report.unused(key);
        }
    }
    drafts.push(draft)
}

/// The category says whether a status is finished, in any language and whatever it is called.
fn stage(status: &Value) -> Option<Stage> {
    match status["statusCategory"]["key"].as_str()? {
        "done" if words::stage(&text(status)) == Some(Stage::Cancelled) => Some(Stage::Cancelled),
        "done" => Some(Stage::Done),
        _ => Some(Stage::Open),
    }
}

/// A link has the other issue on one side, and means what the same column of a CSV does.
fn add_link(link: &Value, draft: &mut Draft) {
    let is_inward = link.get("inwardIssue").is_some();
    let other = &link[if is_inward { "inwardIssue" } else { "outwardIssue" }];
    let key = text(&other["key"]);
    let side = if is_inward { "inward" } else { "outward" };
    let column = format!("{side} link ({})", text(&link["type"]["name"]));
    let field = jira_link(&column).map_or(Field::Related, |meaning| meaning.field);
    if field == Field::DependsOn && stage(&other["fields"]["status"]) == Some(Stage::Open) {
        draft.required.push(key.clone());
    }
    draft.add(field, key);
}

fn person(user: &Value) -> String {
    named(user, &["displayName", "name"])
}

/// Plain text, or Markdown for a document in Atlassian's format.
fn document(value: &Value) -> String {
    let mut markdown = String::new();
    write_node(value, &mut markdown);
    clean(&markdown)
}

fn write_node(node: &Value, markdown: &mut String) {
    let attributes = &node["attrs"];
    let (start, end) = match node["type"].as_str().unwrap_or_default() {
        "paragraph" => ("", "\n\n"),
        "heading" => ("### ", "\n\n"),
        "listItem" => ("- ", ""),
        "taskItem" if attributes["state"] == "DONE" => ("- [x] ", "\n"),
        "taskItem" => ("- [ ] ", "\n"),
        "codeBlock" => ("```\n", "\n```\n\n"),
        "hardBreak" => ("", "\n"),
        _ => ("", ""),
    };
    markdown.push_str(start);
    // Mentions, emoji and cards have their text among their attributes.
    let texts = [node, &node["text"], &attributes["text"], &attributes["url"]];
    markdown.extend(texts.into_iter().find_map(Value::as_str));
    for address in entries(&node["marks"]).iter().filter_map(|mark| mark["attrs"]["href"].as_str())
    {
        if node["text"] != address {
            markdown.extend([" (", address, ")"]);
        }
    }
    for child in entries(&node["content"]) {
        write_node(child, markdown);
    }
    markdown.push_str(end);
}
