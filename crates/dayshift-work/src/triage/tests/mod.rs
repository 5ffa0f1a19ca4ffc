mod decisions;
mod filing;
mod keys;
mod lists;
mod model;
mod runs;
mod screens;

use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::testing::store::column;

/// Short ways to say what triage tests say most.
impl Fixture {
    /// Files a report whose fingerprint is `bug`, with any other `fields`.
    #[track_caller]
    fn report_with(&self, bug: &str, mut fields: Value) -> Value {
        fields["fingerprint"] = bug.into();
        fields.as_object_mut().unwrap().entry("title").or_insert(bug.into());
        self.ok("triage_report", fields)
    }

    /// Files a report for each word, and gives their groups.
    #[track_caller]
    fn reports(&self, bugs: &str) -> String {
        column(&bugs.split(' ').map(|bug| self.report_with(bug, json!({}))).collect(), "group")
    }

    #[track_caller]
    fn detail(&self, id: &str) -> Value {
        self.ok("triage_get", json!({"id": id}))
    }

    #[track_caller]
    fn group_has(&self, id: &str, expected: Value) {
        assert_has(&self.detail(id)["group"], &expected);
    }

    #[track_caller]
    fn members(&self, group: &str) -> String {
        column(&self.detail(group)["reports"], "id")
    }

    #[track_caller]
    fn run_all(&self) -> Value {
        self.ok("triage_run", json!({}))
    }

    #[track_caller]
    fn merge(&self, groups: &str) -> Value {
        self.ok("triage_merge", json!({"groups": groups}))
    }

    #[track_caller]
    fn undo(&self) -> Value {
        self.ok("triage_undo", json!({}))
    }

    #[track_caller]
    fn complete(&self, todo: &str) {
        self.ok("todo_complete", json!({"id": todo, "summary": "Added a check"}));
    }

    /// The types of the events of these `types` so far.
    #[track_caller]
    fn happened(&self, types: &str) -> String {
        column(&self.ok("events_wait", json!({"types": types}))["events"], "type")
    }
}

#[track_caller]
fn assert_says(text: &Value, part: &str) {
    assert!(text.to_string().contains(part), "{part:?} is not in {text}");
}
