//! Whatever a person can do by command, the pages offer.
//!
//! A visitor follows every link and presses every button, and the operations that this calls are
//! held against the list of them all.

use std::collections::{BTreeSet, VecDeque};

use dayshift_api::OPERATIONS;
use serde_json::json;

use crate::support::{Page, Site, attribute, encoded};
use crate::transfer::upload;
use crate::waiting;

/// The operations that no page calls, and why.
const NOT_OFFERED: &[(&str, &[&str])] = &[
    (
        "only an agent or its run does it",
        &["todo_claim", "todo_release", "todo_briefing", "todo_annotate", "crew_publish"],
    ),
    ("it is what the voice programs send", &["voice_turn"]),
    ("it needs a folder on the person's machine", &["workspace_link"]),
    ("the list's search box does it, by todo_list", &["todo_search"]),
    ("the inbox and the overview show the same", &["workspace_status"]),
    (
        "the bar of ticked rows does it, by triage_group",
        &["triage_move", "triage_merge", "triage_split"],
    ),
    (
        "Convert reads the same as a phrase, and shows the offset",
        &["time", "convert_time", "add_time", "subtract_time", "get_timezone_info"],
    ),
    ("Business days counts the days and the holidays", &["days_until", "list_holidays"]),
    (
        "it calculates for a model or a script, and is no part of running the queue",
        &["format_time", "calculate_duration", "calculate_business_hours", "next_occurrence"],
    ),
    ("it tests a client's connection", &["get_server_info", "echo"]),
];

/// What the visitor types into an empty box of this name.
const TYPED: &[(&str, &str)] = &[
    ("title", "A title"),
    ("text", "# Functional requirements"),
    ("question", "Why?"),
    ("outline", "One"),
    ("step", "One"),
    ("links", "T-4"),
    ("to", "blog"),
    ("item", "bob@example.com"),
    ("name", "nightly"),
    ("role", "viewer"),
    ("business_hours", "8-16"),
];

/// A site on which every control has something to act on.
fn busy() -> Site {
    let mut site = Site::new();
    site.host.can_sign_out = true;
    waiting::fill(&site.shop);
    for title in ["Ready", "Held", "Done", "Deleted"] {
        site.add(title, json!({}));
    }
    upload(&site, "list.csv", "Title,Status\nImported,open\n", &[("do", "import")]).is(200);
    let limit = json!({"agent": "codex", "key": "k", "until": "2026-03-05T00:00:00Z"});
    let report = json!({"machine": "laptop", "branch": "main", "workers": 1, "limits": [limit]});
    let calls = json!([
        ["todo_update", {"id": "T-4", "paths": ["src"]}],
        ["todo_claim", {"id": "T-5", "agent": "ann"}],
        ["todo_complete", {"id": "T-6"}],
        ["todo_delete", {"id": "T-7"}],
        ["requirement_save", {"id": "FR-1", "title": "Kept"}],
        ["requirement_save", {"id": "FR-2", "title": "Deleted"}],
        ["requirement_save", {"id": "TEST-1", "title": "Linked", "links": ["FR-1"]}],
        ["requirement_delete", {"id": "FR-2"}],
        ["triage_report", {"title": "Login crashes"}],
        ["triage_report", {"title": "Photos are blurred"}],
        ["triage_dismiss", {"groups": ["G-2"]}],
        ["member_set", {"member": "ada@example.com", "role": "member"}],
        ["token_create", {"name": "ci"}],
        ["crew_publish", {"run": "night", "report": report}],
        ["crew_pause", {"workspace": "blog"}],
        ["todo_create", {"title": "Old", "workspace": "old"}],
        ["workspace_delete", {"workspace": "old"}],
    ]);
    for call in calls.as_array().unwrap() {
        site.api(call[0].as_str().unwrap(), call[1].clone());
    }
    for _ in 0..51 {
        site.api("todo_comment", json!({"id": "T-4", "text": "More"}));
    }
    site.calls.lock().unwrap().clear();
    site
}

fn tags<'a>(html: &'a str, names: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let tags = html.split('<').filter_map(|it| Some(it.split_once('>')?.0));
    tags.filter(|tag| tag.split_once(' ').is_some_and(|(name, _)| names.contains(&name)))
}

fn optional(tag: &str, name: &str) -> Option<String> {
    tag.contains(&format!(" {name}=\"")).then(|| attribute(tag, name))
}

/// A control's name and value, with something typed into it if it is empty.
fn field(tag: &str) -> Option<(String, String)> {
    let name = optional(tag, "name")?;
    let is_box = !tag.contains(r#"type="hidden""#);
    let typed = TYPED.iter().find(|it| is_box && it.0 == name).map_or("", |it| it.1);
    let value = optional(tag, "value").filter(|value| !value.is_empty());
    Some((name, value.unwrap_or_else(|| typed.to_owned())))
}

/// Presses each button of each form on `page`, and gives the addresses that they lead to.
/// What is among the `earlier` forms is not sent again.
fn press_buttons(site: &Site, page: &Page, earlier: &mut BTreeSet<String>) -> Vec<String> {
    let body = page.0.body();
    let mut addresses = Vec::new();
    for form in body.split("<form").skip(1).map(|it| it.split("</form>").next().unwrap()) {
        let own = form.split('>').next().unwrap();
        let target = optional(own, "action").unwrap_or_else(|| page.address());
        let mut fields =
            Vec::from_iter(tags(form, &["input", "textarea", "select"]).filter_map(field));
        if own.contains(r#"id="ticks""#) {
            let ticks = tags(body, &["input"]).filter(|tag| tag.contains(r#"form="ticks""#));
            fields.extend(ticks.take(1).filter_map(field));
        }
        for button in tags(form, &["button"]).chain([""]) {
            let pressed = field(button);
            let sent = Vec::from_iter(pressed.iter().chain(&fields).map(|it| (&*it.0, &*it.1)));
            if own.contains(r#"method="post""#) || button.contains(r#"formmethod="post""#) {
                if earlier.insert(encoded(&sent)) {
                    site.post(&target, &sent);
                }
            } else if pressed.is_some() {
                let path = target.split('?').next().unwrap();
                addresses.push(format!("{path}?{}", encoded(&sent)));
            }
        }
    }
    addresses
}

/// What an address may show that another does not: its page, with each of its telling fields.
fn facets(address: &str) -> Vec<String> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let telling = ["workspace=", "id=", "form=", "ask=", "only=deleted", "deleted=on"];
    let fields = query.split('&').filter(|it| telling.iter().any(|start| it.starts_with(start)));
    fields.chain([""]).map(|field| format!("{path} {field}")).collect()
}

#[test]
fn every_operation_is_offered_or_has_a_reason() {
    let site = busy().refusing_writes();
    // Besides the first page, what the filters and the script ask for.
    let starts =
        ["/inbox", "/todos?only=deleted", "/requirements?deleted=on", "/todos/due?due=noon"];
    let mut addresses = VecDeque::from(starts.map(str::to_owned));
    let mut visited = BTreeSet::new();
    let mut sent = BTreeSet::new();
    while let Some(address) = addresses.pop_front() {
        let known = visited.len();
        visited.extend(facets(&address));
        if !address.starts_with('/') || visited.len() == known {
            continue;
        }
        let page = site.get(address.split('#').next().unwrap());
        addresses.extend(tags(page.0.body(), &["a"]).filter_map(|tag| optional(tag, "href")));
        addresses.extend(press_buttons(&site, &page, &mut sent));
    }

    let called = BTreeSet::from_iter(site.calls.lock().unwrap().iter().copied());
    let all = OPERATIONS.iter().map(|entry| entry.spec.name);
    let not_called = BTreeSet::from_iter(all.filter(|name| !called.contains(name)));
    let excused = BTreeSet::from_iter(NOT_OFFERED.iter().flat_map(|it| it.1).copied());
    let wrong = Vec::from_iter(not_called.symmetric_difference(&excused));
    assert!(wrong.is_empty(), "neither offered nor listed, or both: {wrong:?}");
}
