//! The JSON of Trello, Asana and Jira, and lists of any other program.

use super::*;
use crate::Format;
use crate::write::checklist;

#[test]
fn a_trello_card_takes_its_state_from_its_list() {
    let batch = read(
        r#"{"name":"Shop","lists":[{"id":"l1","name":"Ideas"},{"id":"l2","name":"Done (May)"},
            {"id":"l3","name":"Old","closed":true},{"id":"l4","name":"On hold"}],
          "members":[{"id":"m","fullName":"Ada"}],
          "cards":[{"id":"a","name":"A","desc":"Why","idList":"l1","idMembers":["m"],"dueComplete":false,
              "labels":[{"name":"","color":"red"}],"due":"2026-04-01T12:00:00.000Z","start":"2026-03-20T08:00:00.000Z",
              "badges":{"comments":3},"attachments":[{"url":"https://example.com/a"}],"customFieldItems":[{}]},
            {"id":"b","name":"B","idList":"l2"},{"id":"c","name":"C","idList":"l3"},
            {"id":"d","name":"D","idList":"l1","dueComplete":true,"closed":true},
            {"id":"e","name":"E","idList":"l4"},{"id":"f","name":"F","isTemplate":true},
            {"id":"g","name":"---","cardRole":"separator"}],
          "checklists":[{"idCard":"a","checkItems":[{"name":"Two","state":"incomplete","pos":2},
            {"name":"One","state":"complete","pos":1}]}],
          "actions":[{"type":"commentCard","data":{"card":{"id":"a"},"text":"Later"}},
            {"type":"commentCard","memberCreator":{"username":"bo"},"data":{"card":{"id":"a"},"text":"First"}}]}"#,
    );
    assert_eq!(batch.format, Format::Trello);
    assert_eq!(
        brief(&batch),
        [
            "a A, #red, #list:Ideas, for Ada, at 2026-04-01T12:00:00Z",
            "b B, done, #list:Done (May)",
            "c C, cancelled, #list:Old, #archived",
            "d D, done, #list:Ideas, #archived",
            "e E, #on-hold",
            "f F",
        ]
    );
    assert_eq!(held(&batch), ["e: Its status was \"On hold\"", "f: It is a template in Trello"]);
    let card = &batch.items[0];
    assert_eq!(card.body, "Why\n\n## Attachments\n\n- https://example.com/a");
    assert_eq!(checklist(&card.checklist), "- [x] One\n- [ ] Two");
    assert_eq!(
        (card.comments[0].author.as_deref(), &*card.comments[1].text),
        (Some("bo"), "Later")
    );
    assert_eq!(card.not_before, "2026-03-20T08:00Z".parse().ok());
    assert_reports(&batch, &["Older comments", "Separators", "customFieldItems"]);
    let alone = r#"{"id":"a","name":"A","idList":"l","actions":[],"checklists":[]}"#;
    assert_eq!(brief(&read(alone)), ["a A"]);
}

#[test]
fn only_its_tick_finishes_an_asana_task() {
    let batch = read(
        r#"{"data":[{"gid":"1","name":"A","notes":"Why","completed":false,"due_on":"2026-04-01",
            "start_on":"2026-03-20","assignee":{"name":"Ada"},"tags":[{"name":"web"}],"attachments":[{}],
            "memberships":[{"section":{"name":"Done"}}],"dependencies":[{"gid":"3"}],
            "custom_fields":[{"name":"Priority","enum_value":{"name":"High"}},{"name":"Size","display_value":"L"}],
            "stories":[{"resource_subtype":"assigned","text":"No"},
              {"resource_subtype":"comment_added","text":"Hi","created_by":{"name":"Bo"}}],
            "subtasks":[{"gid":"2","name":"B","completed":true,"completed_at":"2026-01-02T10:00:00.000Z"}]},
          {"gid":"3","name":"C","completed":false,"memberships":[{"section":{"name":"Blocked"}}]},
          {"gid":"4","name":"D","completed":false,"resource_subtype":"approval","parent":{"gid":"3"}},
          {"gid":"5","name":"Later:","completed":false,"resource_subtype":"section"}],
          "next_page":{"offset":"x"}}"#,
    );
    assert_eq!(batch.format, Format::Asana);
    assert_eq!(
        brief(&batch),
        [
            "1 A, high, #web, #section:Done, for Ada, after 3, by 2026-04-01",
            "2 B, done, in 1, ended 2026-01-02T10:00:00Z",
            "3 C, #blocked",
            "4 D, in 3",
        ]
    );
    assert_eq!(held(&batch).len(), 2);
    let task = &batch.items[0];
    assert_eq!((&*task.body, task.comments.len()), ("Why\n\n- Size: L", 1));
    assert_eq!(task.not_before, "2026-03-19T23:00Z".parse().ok());
    assert_reports(&batch, &["one page", "Separators", "attachments"]);
}

#[test]
fn jiras_api_gives_categories_links_and_documents() {
    let batch = read(
        r#"{"startAt":0,"total":9,"issues":[
          {"key":"P-1","fields":{"summary":"A","status":{"name":"Fixed","statusCategory":{"key":"indeterminate"}},
            "issuetype":{"name":"Bug"},"assignee":{"displayName":"Ada"},"created":"2026-01-02T10:00:00.000+0530",
            "components":[{"name":"api"}],"subtasks":[{"key":"P-3"}],"customfield_1":5,"issuelinks":[
              {"type":{"name":"Blocks"},"outwardIssue":{"key":"P-2"}},{"type":{"name":"Relates"},"inwardIssue":{"key":"P-3"}}],
            "description":{"type":"doc","content":[{"type":"heading","content":[{"text":"Why"}]},
              {"type":"listItem","content":[{"type":"paragraph","content":[{"attrs":{"text":"@Bo"}},{"type":"hardBreak"},
                {"text":"see","marks":[{"attrs":{"href":"https://example.com"}}]}]}]},
              {"type":"taskItem","attrs":{"state":"DONE"},"content":[{"text":"One"}]},{"type":"taskItem","content":[{"text":"Two"}]},
              {"type":"codeBlock","content":[{"text":"x"}]}]},
            "comment":{"comments":[{"author":{"name":"bo"},"body":"Hi"}]}}},
          {"key":"P-2","fields":{"summary":"B","issuelinks":[{"type":{"name":"Blocks"},
            "inwardIssue":{"key":"Q-1","fields":{"status":{"statusCategory":{"key":"new"}}}}}]}},
          {"key":"P-3","fields":{"summary":"C","status":{"name":"Klaar voor nu","statusCategory":{"key":"done"}}}},
          {"key":"P-4","fields":{"summary":"D","status":{"name":"Declined","statusCategory":{"key":"done"}}}}]}"#,
    );
    assert_eq!(batch.format, Format::Jira);
    assert_eq!(
        brief(&batch),
        [
            "P-1 A, #api, #bug, #fixed, for Ada, see P-3",
            "P-2 B, after Q-1, after P-1",
            "P-3 C, done, #klaar-voor-nu, in P-1",
            "P-4 D, cancelled",
        ]
    );
    assert_eq!(held(&batch), ["P-2: It depends on Q-1, which is missing, archived or elsewhere"]);
    let issue = &batch.items[0];
    assert_eq!(
        issue.body,
        "### Why\n\n- @Bo\nsee (https://example.com)\n\n- [x] One\n- [ ] Two\n```\nx\n```"
    );
    assert_eq!(
        (issue.created_at, &*issue.comments[0].text),
        ("2026-01-02T04:30Z".parse().ok(), "Hi")
    );
    assert_reports(&batch, &["one page", "customfield_1"]);
}

#[test]
fn any_list_may_be_wrapped_and_have_subtasks() {
    let list = r#"[{"id":1,"title":"A","subtasks":[{"id":1,"title":"B"},{"id":"X-2","title":"C","dependencies":[1]}]},
        {"id":2,"title":"D","subtasks":[3]},{"id":3,"name":"E","done":true},
        {"title":"F","subtasks":[{"title":"Step","status":"done"}]}]"#;
    let expected =
        ["1 A", "1.1 B, in 1", "X-2 C, in 1, after 1.1", "2 D", "3 E, done, in 2", "_ F"];
    for file in [
        list.to_owned(),
        format!(r#"{{"title":"Plan","issues":{list}}}"#),
        format!(r#"{{"data":{{"repository":{{"issues":{{"nodes":{list}}}}}}}}}"#),
    ] {
        let batch = read(file);
        assert_eq!(
            (batch.format, brief(&batch)),
            (Format::Json, expected.map(String::from).into())
        );
        assert_eq!(checklist(&batch.items[5].checklist), "- [x] Step");
    }
    assert_eq!(brief(&read(r#"{"id":1,"title":"A","items":[{"title":"B"}]}"#)), ["1 A"]);
}
