//! GitHub's issues, from `gh` or from its API.

use serde_json::Value;

use super::{Object, entries, take};
use crate::read::draft::{Draft, Drafts, named, text};
use crate::read::field::Field;

/// What the issues so far have shown about the file.
#[derive(Default)]
pub(super) struct GitHub {
    has_addresses: bool,
    has_links: bool,
}

/// Why a record of GitHub's is no issue.
pub(super) fn no_issue(record: &Object) -> Option<&'static str> {
    let is_pull_request = record.get("pull_request").is_some_and(Value::is_object)
        || record.get("isPullRequest").is_some_and(|it| it == true);
    is_pull_request.then_some("Pull requests")
}

impl GitHub {
    /// Takes the links out of `record`. A number alone may mean an issue of another repository.
    pub(super) fn issue(&mut self, record: &mut Object, draft: &mut Draft, drafts: &mut Drafts) {
        let is_address = |value: &Value| value.as_str().is_some_and(|it| it.contains("/issues/"));
        let has_address =
            ["url", "html_url"].iter().filter_map(|key| record.get(*key)).any(is_address);
        self.has_addresses |= has_address;
        self.has_links |= record.contains_key("blockedBy");
        if !has_address
            && ["blockedBy", "blocking", "parent"].iter().any(|key| has_urls(record.get(*key)))
        {
            let reason = "Links are taken to stay in one repository: add url to gh's --json";
            drafts.report.assume(reason, &draft.location);
        }
        let reference =
            |node: &Value| address(node).filter(|_| has_address).unwrap_or_else(|| text(node));
        let counted = record.get("blockedBy").and_then(|links| links["totalCount"].as_u64());
        let mut nodes = |key| linked(record, key, &draft.location, drafts);
        let blockers = nodes("blockedBy");
        let blocked = nodes("blocking");
        let subtasks = nodes("subIssues");
        let may_be_open = |node: &&Value| match node["state"].as_str() {
            Some(state) => state.eq_ignore_ascii_case("open"),
            None => address(node).is_some(),
        };
        draft.required.extend(blockers.iter().filter(may_be_open).map(reference));
        draft.subtasks.extend(subtasks.iter().map(reference));
        draft.add(Field::DependsOn, blockers.iter().map(reference).collect::<Vec<_>>());
        draft.add(Field::Blocks, blocked.iter().map(reference).collect::<Vec<_>>());
        for key in ["parent", "parent_issue_url"] {
            draft.add(Field::Parent, reference(&take(record, key)));
        }
        // The REST API counts the open blockers, and does not name them.
        let summary = take(record, "issue_dependencies_summary");
        let counted = counted.or(summary["blocked_by"].as_u64());
        if counted.is_some_and(|count| count > blockers.len() as u64) {
            draft.park("It is blocked on GitHub, by issues that the file does not name");
        }
    }

    pub(super) fn finish(&self, drafts: &mut Drafts) {
        if self.has_addresses && !self.has_links {
            let reason = "The file has no dependencies. `gh issue list` brings them with \
                          parent,blockedBy in its --json";
            drafts.report.assume(reason, "the file");
        }
    }
}

/// A linked issue's address. A GraphQL query may ask for its repository instead.
fn address(node: &Value) -> Option<String> {
    let by_repository = || {
        let repository = node["repository"]["nameWithOwner"].as_str()?;
        Some(format!("https://github.com/{repository}/issues/{}", node["number"].as_u64()?))
    };
    Some(named(node, &["html_url", "url"])).filter(|url| !url.is_empty()).or_else(by_repository)
}

fn has_urls(links: Option<&Value>) -> bool {
    links.is_some_and(|links| links["url"].is_string() || links["nodes"][0]["url"].is_string())
}

/// Takes the issues under `key`, if they are a list or a page of one.
fn linked(record: &mut Object, key: &str, location: &str, drafts: &mut Drafts) -> Vec<Value> {
    if record.get(key).is_some_and(|value| !value.is_object() && !value.is_array()) {
        return Vec::new();
    }
    let links = take(record, key);
    let nodes = entries(links.get("nodes").unwrap_or(&links));
    if links["totalCount"].as_u64().is_some_and(|total| total > nodes.len() as u64) {
        let reason = "Links that GitHub counts, but that the file does not name";
        drafts.report.leave_out(reason, &format!("{location}: {key}"));
    }
    nodes.to_vec()
}
