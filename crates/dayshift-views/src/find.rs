//! Finding a TODO, a group or a requirement by its id or its words.

use dayshift_api::requirement::{RequirementGet, RequirementList};
use dayshift_api::triage::{TriageList, TriageRow};
use dayshift_api::work::{Status, StatusFilter, TodoGet, TodoList};
use dayshift_api::{Client, Code, Result, TodoId, TriageId};

use crate::triage::GroupDetail;
use crate::{Location, Scope, Tab};

/// How many of each kind are found.
const MOST: u32 = 6;

/// Something that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// What it is, such as `TODO, done`.
    pub kind: String,
    /// Where it is shown.
    pub target: Location,
}

/// What has the id `text`, and then what holds its words. Finished TODOs are found too.
pub fn find(client: &dyn Client, scope: &Scope, text: &str) -> Result<Vec<Found>> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let search = Search { client, scope, text };
    let mut found = Vec::new();
    for step in [Search::by_id, Search::todos, Search::groups, Search::requirements] {
        match step(&search) {
            Ok(more) => {
                let is_new = |one: &Found| !found.contains(one);
                found.extend(more.into_iter().filter(is_new).collect::<Vec<_>>());
            }
            // Half-typed text is often no id, or holds no word.
            Err(error) if matches!(error.code, Code::NotFound | Code::InvalidArgument) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}

struct Search<'a> {
    client: &'a dyn Client,
    scope: &'a Scope,
    text: &'a str,
}

impl Search<'_> {
    fn found(&self, tab: Tab, id: impl ToString, title: String, kind: String) -> Found {
        let id = id.to_string();
        let target = Location::new(&self.scope.key, tab.view()).selecting(&id);
        Found { id, title, kind, target }
    }

    fn todo(&self, id: TodoId, title: String, status: Status) -> Found {
        self.found(Tab::Todos, id, title, format!("TODO, {status}"))
    }

    fn requirement(&self, id: impl ToString, title: String) -> Found {
        self.found(Tab::Requirements, id, title, "Requirement".to_owned())
    }

    /// The words, of which the last may still be half typed.
    fn as_prefix(&self) -> String {
        let is_mid_word = self.text.ends_with(char::is_alphabetic);
        format!("{}{}", self.text, if is_mid_word { "*" } else { "" })
    }

    fn by_id(&self) -> Result<Vec<Found>> {
        let id = self.text.to_owned();
        let workspace = self.scope.argument();
        let found = if id.parse::<TodoId>().is_ok() {
            let todo = self.client.run(&TodoGet { id, workspace })?;
            self.todo(todo.id, todo.title, todo.status)
        } else if let Ok(asked) = id.parse::<TriageId>() {
            let detail = GroupDetail::load(self.client, self.scope, &id)?;
            let kind = match asked {
                TriageId::Group(_) => "Group".to_owned(),
                _ => format!("In group {}", detail.group.id),
            };
            self.found(Tab::Triage, id.to_uppercase(), detail.group.title, kind)
        } else if id.chars().all(|letter| letter.is_alphabetic() || letter == ' ') {
            // A miss would read every requirement for a suggestion. An id's words are searched too.
            return Ok(Vec::new());
        } else {
            let found = self.client.run(&RequirementGet { id, workspace })?;
            self.requirement(found.id, found.title)
        };
        Ok(vec![found])
    }

    fn todos(&self) -> Result<Vec<Found>> {
        let page = self.client.run(&TodoList {
            query: Some(self.as_prefix()),
            status: Some(StatusFilter::All),
            limit: Some(MOST),
            workspace: self.scope.argument(),
            ..TodoList::default()
        })?;
        Ok(page.items.into_iter().map(|row| self.todo(row.id, row.title, row.status)).collect())
    }

    fn groups(&self) -> Result<Vec<Found>> {
        let page = self.client.run(&TriageList {
            query: Some(self.as_prefix()),
            limit: Some(MOST),
            workspace: self.scope.argument(),
            ..TriageList::default()
        })?;
        let found = |row: TriageRow| self.found(Tab::Triage, row.id, row.title, "Group".to_owned());
        Ok(page.items.into_iter().map(found).collect())
    }

    fn requirements(&self) -> Result<Vec<Found>> {
        let page = self.client.run(&RequirementList {
            query: Some(self.text.to_owned()),
            limit: Some(MOST),
            workspace: self.scope.argument(),
            ..RequirementList::default()
        })?;
        Ok(page.items.into_iter().map(|row| self.requirement(row.id, row.title)).collect())
    }
}
