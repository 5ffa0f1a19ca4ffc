//! Agents get only what an item's tracker would give them.

use serde_json::{Value, json};

use super::*;

/// A file of Beads' from each issue's id and the fields that differ from an open task's.
fn beads(issues: &[(&str, Value)]) -> Batch {
    let line = |(id, fields): &(&str, Value)| {
        let mut issue = json!({"id": id, "title": "T", "status": "open", "issue_type": "task"});
        issue.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        format!("{issue}\n")
    };
    read(issues.iter().map(line).collect::<String>())
}

fn link(kind: &str, target: &str) -> Value {
    json!({"dependencies": [{"depends_on_id": target, "type": kind}]})
}

#[test]
fn a_status_that_holds_work_back_does_so_in_every_format() {
    let table = "ID,Title,Status,Not before\n1,A,Blocked,\n2,B,Code Review,\n3,C,In Progress,\n\
                 4,D,Deferred,2030-01-01\n5,E,Deferred,2020-01-01\n6,F,On hold,2030-01-01";
    assert_eq!(
        held(&read(table)),
        [
            "1: Its status was \"Blocked\"",
            "2: in review",
            "5: Its status was \"Deferred\"",
            "6: Its status was \"On hold\""
        ]
    );
    let yaml = "someday:\n- id: 1\n  title: A\nwontfix:\n- id: 2\n  title: B\n\
                testing:\n- id: 3\n  title: C\npeople:\n- name: Ada";
    let batch = read(yaml);
    assert_eq!(brief(&batch), ["1 A, #someday", "2 B, cancelled, #wontfix", "3 C, #testing"]);
    assert_eq!(held(&batch), ["1: Its status was \"someday\""]);
    assert_reports(&batch, &["people"]);
}

#[test]
fn what_beads_keeps_from_agents_is_parked_or_cancelled() {
    let batch = beads(&[
        ("template", json!({"is_template": true})),
        ("proto", json!({"labels": ["template"]})),
        ("pin", json!({"pinned": true})),
        ("wisp", json!({"ephemeral": true})),
        ("gate", json!({"issue_type": "gate"})),
        ("merge", json!({"issue_type": "merge-request"})),
        ("own", json!({"status": "simmering"})),
        ("far", link("blocks", "external:infra:dns")),
        ("spent", json!({"issue_type": "molecule"})),
        ("flow", json!({"issue_type": "molecule"})),
        ("step", link("parent-child", "flow")),
        ("agent", json!({"issue_type": "agent"})),
        ("mine", json!({"owner": "ada@example.com", "pinned": false})),
        ("memory", json!({"_type": "memory"})),
    ]);
    let parked = batch.items.iter().filter(|item| item.parked.is_some()).map(|item| &*item.key);
    assert_eq!(
        parked.collect::<Vec<_>>(),
        ["template", "proto", "pin", "wisp", "gate", "merge", "own", "far", "spent"]
    );
    assert_eq!(brief(&batch)[11..], ["agent T, cancelled, #agent", "mine T"]);
    assert_eq!(batch.items[12].created_by.as_deref(), Some("ada@example.com"));
    assert_reports(&batch, &["memories", "far depends on external:infra:dns"]);
}

#[test]
fn each_type_of_beads_link_blocks_as_it_does_there() {
    let any = |target| {
        let gate = r#"{"gate":"any-children"}"#;
        json!({"dependencies": [{"depends_on_id": target, "type": "waits-for", "metadata": gate}]})
    };
    let mut closed = link("parent-child", "p");
    closed["status"] = "closed".into();
    let batch = beads(&[
        ("all", link("waits-for", "p")),
        ("any", any("p")),
        ("idle", any("q")),
        ("if", link("conditional-blocks", "p")),
        ("by-pin", link("blocks", "pin")),
        ("loose", link("tracks", "p")),
        ("p", json!({})),
        ("p.1", link("parent-child", "p")),
        ("p.2", closed),
        ("q", json!({})),
        ("q.1", link("parent-child", "q")),
        ("pin", json!({"status": "pinned"})),
    ]);
    assert_eq!(
        brief(&batch)[..6],
        [
            "all T, after p.1, after p.2, see p",
            "any T, see p",
            "idle T, after q.1, see q",
            "if T, after p",
            "by-pin T, see pin",
            "loose T, see p"
        ]
    );
}

#[test]
fn waiting_for_many_children_many_times_is_refused() {
    let line = |kind| format!("{}\n", link(kind, "p"));
    assert_refused(
        line("waits-for").repeat(1001) + &line("parent-child").repeat(1000),
        "waits-for",
    );
}

#[test]
fn what_task_master_would_not_offer_waits() {
    let batch = read(
        r#"{"title":"Shop","tasks":[
          {"id":1,"title":"A","status":"done","subtasks":[{"id":1,"title":"Forgotten"}]},
          {"id":2,"title":"B","status":"review"},
          {"id":3,"title":"C","status":"brewing"},
          {"id":4,"title":"D","dependencies":[9]},
          {"id":5,"title":"E","implementationApproach":"Slowly","relevantFiles":[
             {"path":"a.rs","action":"modify"},{"path":"b.rs","action":"reference","description":"Model"}],
           "subtasks":[{"id":1,"title":"F","dependencies":[1],"subtasks":[{"title":"G"},"Sweep"]}]}]}"#,
    );
    assert_eq!(
        held(&batch),
        [
            "1.1: Its task is done in Task Master",
            "2: in review",
            "3: Task Master does not hand out tasks of its status",
            "4: It depends on 9, which is missing, archived or elsewhere"
        ]
    );
    assert_eq!(brief(&batch)[6..], ["5.1 F, in 5, after 1", "5.1.1 G, in 5.1"]);
    assert_eq!(batch.items[5].paths, ["a.rs"]);
    assert_eq!(batch.items[5].body, "## Approach\n\nSlowly\n\n## Files\n\n- a.rs\n- b.rs Model");
    assert_eq!(batch.items[6].checklist[0].text, "Sweep");
}

#[test]
fn a_github_link_stays_in_its_own_repository() {
    let url = |repository, number| format!("https://example.com/acme/{repository}/issues/{number}");
    let node = |repository, number, state| json!({"number": number, "state": state, "url": url(repository, number)});
    let issue = |number: u32, key: &str, links: Value| json!({"number": number, "title": "T", "url": url("shop", number), key: links});
    let batch = read(
        json!([
            [
                issue(1, "subIssues", json!({"nodes": [node("shop", 2, "OPEN")], "totalCount": 2})),
                issue(2, "blockedBy", json!({"nodes": [node("infra", 1, "OPEN")]})),
                issue(
                    3,
                    "blockedBy",
                    json!({"nodes": [node("infra", 1, "CLOSED"), node("Shop", 1, "OPEN")]})
                ),
            ],
            [
                issue(4, "parent", node("shop", 9, "OPEN")),
                issue(5, "blocking", json!({"nodes": [node("infra", 4, "OPEN")]})),
                issue(
                    6,
                    "parent_issue_url",
                    "https://api.example.com/repos/acme/shop/issues/1".into()
                ),
                issue(7, "issue_dependencies_summary", json!({"blocked_by": 1})),
            ]
        ])
        .to_string(),
    );
    let far = url("infra", 1);
    assert_eq!(
        brief(&batch)[1..6],
        [
            format!("2 T, in 1, after {far}"),
            format!("3 T, after {far}, after 1"),
            "4 T, in 9".into(),
            "5 T".into(),
            "6 T, in 1".into()
        ]
    );
    assert_eq!(
        held(&batch),
        [
            format!("2: It depends on {far}, which is missing, archived or elsewhere"),
            "7: It is blocked on GitHub, by issues that the file does not name".into()
        ]
    );
    assert_reports(&batch, &["subIssues", &format!("5 blocks {}", url("infra", 4))]);
    assert_reports(&read(issue(1, "body", "".into()).to_string()), &["parent,blockedBy"]);
    let unplaced = json!({"number": 1, "title": "T", "parent": node("shop", 2, "OPEN")});
    assert_reports(&read(unplaced.to_string()), &["add url"]);
}

#[test]
fn a_template_with_no_type_is_withheld() {
    let batch = read(r#"{"id":"a","title":"Release","status":"open","is_template":true}"#);
    assert_eq!(held(&batch), ["a: It is a template in Beads"]);
}

#[test]
fn a_blocker_on_github_that_may_be_open_withholds_an_issue() {
    let issue = |number: u32, blockers: &str| {
        let url = format!("https://github.com/o/r/issues/{number}");
        format!(r#"{{"number":{number},"title":"I{number}","url":"{url}","blockedBy":{blockers}}}"#)
    };
    let issues = [
        issue(1, "[]"),
        issue(2, r#"[{"number":1,"state":"OPEN","repository":{"nameWithOwner":"o/x"}}]"#),
        issue(3, r#"[{"number":1,"url":"https://github.com/o/x/issues/1"}]"#),
        issue(4, r#"{"nodes":[],"totalCount":2}"#),
        issue(5, r#"[{"number":1,"state":"OPEN","repository":{"nameWithOwner":"o/r"}}]"#),
    ];
    let batch = read(issues.join("\n"));
    let states = batch.items.iter().map(|it| (it.parked.is_some(), it.depends_on == ["1"]));
    let parked = (true, false);
    assert_eq!(Vec::from_iter(states), [(false, false), parked, parked, parked, (false, true)]);
}
