use super::*;
use crate::Format;

const BEADS: &str = r#"{"id":"x-1","title":"Epic","description":"Why","design":"How","status":"closed","priority":0,"issue_type":"epic","closed_at":"2026-01-02T03:04:05.678-08:00","close_reason":"Shipped","comments":[{"author":"ada","text":"Hi","created_at":"2026-01-01T00:00:00Z"}]}
{"id":"x-2","title":"Part","status":"in_progress","priority":4,"issue_type":"task","labels":["a, b"],"due_at":"0001-01-01T00:00:00Z","dependencies":[{"depends_on_id":"x-1","type":"parent-child"},{"depends_on_id":"x-3","type":"blocks"},{"depends_on_id":"x-4","type":"discovered-from"}]}
{"id":"x-3","title":"Gone","status":"tombstone","issue_type":"task"}
{"id":"x-4","title":"Hello","status":"open","issue_type":"message","sender":"bo","notes":null}"#;

#[test]
fn beads_keeps_each_kind_of_link_and_leaves_out_tombstones() {
    let batch = read(BEADS);
    assert_eq!(batch.format, Format::Beads);
    assert_eq!(
        brief(&batch),
        [
            "x-1 Epic, done, critical, #epic, ended 2026-01-02T11:04:05.678Z",
            "x-2 Part, low, #a, b, #in-progress, in x-1, after x-3, see x-4",
            "x-4 Hello, cancelled, #message",
        ]
    );
    let epic = &batch.items[0];
    assert_eq!(
        (&*epic.body, epic.summary.as_deref()),
        ("Why\n\n## Design\n\nHow", Some("Shipped"))
    );
    assert_eq!(epic.comments[0].text, "Hi");
    assert_reports(&batch, &[r#""Deleted items","count":1,"examples":["x-3"]"#, "sender"]);
    for same in [format!("[{}]", BEADS.replace('\n', ",")), format!("// issues\n\n{BEADS}\n\n")] {
        assert_eq!(read(same).items, batch.items);
    }
}

#[test]
fn task_master_tells_siblings_from_tasks_and_one_tag_from_another() {
    let tasks = r#"{"tasks":[{"id":1,"title":"Base","status":"done","details":"D","testStrategy":"T"},
        {"id":"3","title":"Top","status":"pending","priority":"high","dependencies":[1.0],"subtasks":[
          {"id":1,"title":"A","status":"cancelled"},
          {"title":"B","dependencies":[1,"3.4",7]},{"id":"3.4","title":"C","priority":"low"}]}]}"#;
    let legacy = read(tasks);
    assert_eq!(legacy.format, Format::TaskMaster);
    assert_eq!(
        brief(&legacy),
        [
            "1 Base, done",
            "3 Top, high, after 1",
            "3.1 A, cancelled, high, in 3",
            "3.2 B, high, in 3, after 3.1, after 3.4, after 7",
            "3.4 C, low, in 3",
        ]
    );
    assert_eq!(legacy.items[0].body, "D\n\n## Test strategy\n\nT");
    let tagged = read(format!(r#"{{"master":{tasks},"tasks":{tasks},"version":1}}"#));
    assert_eq!(tagged.items[..5], legacy.items);
    assert_eq!(brief(&tagged)[6], "tasks/3 Top, high, #tasks, after tasks/1");
}

#[test]
fn github_issues_come_from_its_command_and_its_api() {
    let batch = read(
        r#"[{"id":"I_k","number":7,"title":"Crash","state":"CLOSED","stateReason":"NOT_PLANNED",
          "labels":[{"id":"L","name":"priority: high"}],"assignees":[{"login":"ada","name":"Ada"}],
          "milestone":{"number":2,"title":"1.0"},"url":"https://example.com/o/r/issues/7",
          "comments":[{"author":{"login":"bo"},"body":"Same","createdAt":"2026-01-01T00:00:00Z"}]},
         {"number":8,"title":"Docs","state":"open","comments":3,"labels":["P3"],"body":{"a":1},
          "blockedBy":{"nodes":[{"number":7,"title":"Crash"}]}},
         {"number":9,"title":"Fix","pull_request":{}}]"#,
    );
    assert_eq!(batch.format, Format::GitHub);
    assert_eq!(
        brief(&batch),
        [
            "7 Crash, cancelled, high, #priority: high, #milestone:1.0, #not-planned, for ada",
            "8 Docs, low, #P3, after 7"
        ]
    );
    assert_eq!(batch.items[0].comments[0].author.as_deref(), Some("bo"));
    assert_eq!((&*batch.items[1].body, batch.items[1].comments.len()), ("a: 1", 0));
    assert_reports(&batch, &["Pull requests"]);
    assert_eq!((read("[]").format.name(), read(r#"{"title":"a"}"#).items.len()), ("json", 1));
}

#[test]
fn todo_yaml_takes_sections_as_labels_and_priorities() {
    let batch = read(
        "# Plans\n---\nversion: 2\nempty:\nPlanning:\n  high-priority:\n  - &first\n    id: 3.10\n    \
         title:\u{a0}NO\n    done: TRUE\n    completed: 2026-02-03\n    description: [One, Two]\n    \
         functional-requirements: [FR-1]\n    implementation-tasks:\n    - {task: Cut, done: true}\n    \
         - {task: Sew, done: false}\n  low-priority:\n  - <<: *first\n    id: B\n    done: false\n    \
         depends-on: [3.10]\nnotes:\n- Remember\ncompleted:\n- date: 2026-01-01\n  items:\n  - summary: Old\n",
    );
    assert_eq!(batch.format, Format::TodoYaml);
    assert_eq!(
        brief(&batch),
        [
            "3.10 NO, done, high, #planning, ended 2026-02-02T23:00:00Z",
            "B NO, low, #planning, after 3.10",
            "_ Old, done"
        ]
    );
    let first = &batch.items[0];
    assert_eq!((&*first.body, &*first.requirements), ("- One\n- Two", &["FR-1".to_owned()][..]));
    assert_eq!(crate::write::checklist(&first.checklist), "- [x] Cut\n- [ ] Sew");
    assert_reports(&batch, &["item 1 of notes", "version"]);
}

#[test]
fn a_backlog_task_keeps_its_criteria_notes_and_comments() {
    let text = "---\nid: task-4\ntitle: 'Draw: the board'\nstatus: To Do\nassignee: [@ada, @bo]\n\
        reporter: cy@example.com\n---\n\n## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->\nWhy\n\
        ## Comments\n<!-- SECTION:DESCRIPTION:END -->\n## Acceptance Criteria\n- [x] #1 Fits\n\
        - [ ] #tag it\n## Plan\n```\n## Final Summary\n```\n## Comments\nauthor: @ada\n\
        created: 2026-01-02 10:00\n---\nauthor is me\nnote: this\n---\n## Final Summary\nDrawn\n";
    let batch = read(text);
    assert_eq!(brief(&batch), ["task-4 Draw: the board, for @ada, @bo"]);
    let item = &batch.items[0];
    assert_eq!(item.body, "Why\n## Comments\n\n## Plan\n\n```\n## Final Summary\n```");
    assert_eq!(crate::write::checklist(&item.checklist), "- [x] Fits\n- [ ] #tag it");
    assert_eq!(
        (item.summary.as_deref(), item.created_by.as_deref()),
        (Some("Drawn"), Some("cy@example.com"))
    );
    let comment = crate::Comment {
        at: "2026-01-02T10:00Z".parse().ok(),
        author: Some("@ada".into()),
        text: "author is me\nnote: this".into(),
    };
    assert_eq!(item.comments, [comment]);
    assert_eq!(read(text.replace('\n', " \r\n")).items, batch.items);
}
