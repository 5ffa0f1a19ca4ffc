//! What a person can do by command, they can do on the pages or in Director.
//!
//! An operation counts as offered if their code, or that of the views which both show, makes its
//! input. Only naming it, to import it or to check a role, does not count.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_api::OPERATIONS;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::architecture::{crates, product_code};

const FRONTS: [&str; 3] = ["dayshift-views", "dayshift-web", "dayshift-tui"];

const FOR_A_HOLDER: &str = "An agent calls it for the TODO that it works on. A person holds none";
const BY_GROUPING: &str = "Moving ticked rows does the same, through triage_group";
const BY_A_PHRASE: &str = "The Time tab answers it from a phrase, such as \"3 days ago\"";
const BY_THE_CLOCKS: &str = "The Time tab's clocks and conversions show the same";
const FOR_PROGRAMS: &str = "It is arithmetic for agents and scripts, and is about nobody's work";
const FOR_A_CLIENT: &str = "A client calls it to check its connection";

/// The operations that neither front offers, and why not.
const NOT_OFFERED: &[(&str, &str)] = &[
    ("time", BY_THE_CLOCKS),
    ("convert_time", BY_THE_CLOCKS),
    ("get_timezone_info", BY_THE_CLOCKS),
    ("add_time", BY_A_PHRASE),
    ("subtract_time", BY_A_PHRASE),
    ("days_until", BY_A_PHRASE),
    ("format_time", FOR_PROGRAMS),
    ("calculate_duration", FOR_PROGRAMS),
    ("calculate_business_hours", FOR_PROGRAMS),
    ("next_occurrence", FOR_PROGRAMS),
    ("list_holidays", "Counting business days on the Time page names the holidays among them"),
    ("get_server_info", FOR_A_CLIENT),
    ("echo", FOR_A_CLIENT),
    ("todo_search", "The search boxes do the same, through todo_list"),
    ("todo_claim", FOR_A_HOLDER),
    ("todo_release", FOR_A_HOLDER),
    ("todo_briefing", FOR_A_HOLDER),
    ("todo_annotate", "A run calls it, to record an attempt's commit and cost"),
    ("crew_publish", "A run calls it, to report what the Crew tab shows"),
    ("triage_move", BY_GROUPING),
    ("triage_merge", BY_GROUPING),
    ("triage_split", BY_GROUPING),
    ("voice_turn", "The voice apps call it with what was said. A screen has controls instead"),
    ("workspace_status", "The Inbox, Overview and Crew tabs show its parts"),
    ("workspace_link", "It links the folder that the command runs in, which a browser has not"),
];

#[test]
fn every_operation_is_offered_or_listed_with_a_reason() {
    let offered = offered();
    let listed = BTreeMap::from_iter(NOT_OFFERED.iter().copied());
    let mut faults = Vec::new();
    for name in OPERATIONS.iter().map(|entry| entry.spec.name) {
        match (offered.contains(&type_of(name)), listed.contains_key(name)) {
            (false, false) => faults.push(format!("No screen offers {name}, and it is not listed")),
            (true, true) => faults.push(format!("{name} is offered, so take it off the list")),
            _ => {}
        }
    }
    for name in listed.keys().filter(|name| dayshift_api::Entry::named(name).is_none()) {
        faults.push(format!("{name} is listed, and is no operation"));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn only_making_an_input_counts() {
    for (code, counts) in [
        ("client.run(&TodoPark { id, ..rest })", true),
        ("html! { (run(&work::TodoPark::default())) }", true),
        ("use dayshift_api::work::{Todo, TodoPark};", false),
        ("if scope.may::<TodoPark>() { TodoPark::takes_back(it) }", false),
        ("let text = \"TodoPark { id }\";", false),
        ("if tab == Tab::TodoPark { draw() }", false),
        ("fn input() -> TodoPark { other() }", false),
    ] {
        let mut made = BTreeSet::new();
        collect_made(code.parse().unwrap(), &mut made);
        assert_eq!(made.contains("TodoPark"), counts, "{code}");
    }
}

/// `TodoPark` for `todo_park`.
fn type_of(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The types that the fronts make a value of.
fn offered() -> BTreeSet<String> {
    let mut made = BTreeSet::new();
    for front in FRONTS {
        for (_, code) in product_code(&crates().join(front).join("src")) {
            collect_made(code.parse().unwrap(), &mut made);
        }
    }
    made
}

/// Finds `Name { .. }` and `Name::default`.
fn collect_made(code: TokenStream, made: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(code);
    let words = Vec::from_iter(tokens.iter().map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{}".to_owned(),
        TokenTree::Group(_) => "()".to_owned(),
        word => word.to_string(),
    }));
    for (at, token) in tokens.iter().enumerate() {
        let before = &words[..at];
        let after = &words[at + 1..];
        let is_returned = matches!(before, [.., dash, arrow] if dash == "-" && arrow == ">");
        let is_variant = matches!(before, [.., owner, _, colon]
            if colon == ":" && before[at - 2] == ":" && owner.starts_with(char::is_uppercase));
        let has_fields = after.first().is_some_and(|next| next == "{}") && !is_returned;
        let is_default = after.iter().take(3).eq([":", ":", "default"]);
        match token {
            TokenTree::Group(group) => collect_made(group.stream(), made),
            TokenTree::Ident(name) if (has_fields || is_default) && !is_variant => {
                made.insert(name.to_string());
            }
            _ => {}
        }
    }
}
