//! What keeps an item from being handed out, besides its links and its start.

use dayshift_api::work::{Question, paths};

use super::draft::Draft;
use super::field::Field;
use super::finish::{MAX_COMMENT, MAX_NAME};
use super::text::{clean, cut, one_line};
use super::words;
use crate::{Item, Report};

// What `todo_ask` accepts.
const MAX_QUESTION: usize = 5000;
const MAX_OPTIONS: usize = 10;
const MAX_OPTION: usize = 500;

/// Its paths, or none if a TODO could not have them.
pub(super) fn paths(draft: &Draft, report: &mut Report) -> Vec<String> {
    paths::tidy(&draft.whole_entries(Field::Paths)).unwrap_or_else(|error| {
        let example = format!("{}: {}", draft.location, error.message);
        report.leave_out("Paths that a TODO cannot have", &example);
        Vec::new()
    })
}

/// Makes an unfinished item wait for a person as its file says.
pub(super) fn holds(draft: &Draft, item: &mut Item) {
    if item.status.is_finished() {
        return;
    }
    let is_meant = |text: &String| !words::is_nothing(text) && words::tick(text) != Some(false);
    let given = |field| draft.text(field).filter(is_meant);
    item.question = given(Field::Question).map(|cell| question(&cell, item));
    item.in_review = given(Field::InReview).is_some();
    item.parked = given(Field::Parked).map(|reason| cut(&reason, MAX_COMMENT).0.to_owned());
}

/// A question as JSON, or as plain text from the item's author.
fn question(cell: &str, item: &Item) -> Question {
    let asked = serde_json::from_str(cell).unwrap_or_else(|_| Question {
        text: cell.to_owned(),
        options: Vec::new(),
        asked_by: item.created_by.clone().unwrap_or_else(|| "import".to_owned()),
    });
    let line = |text: &str, limit| cut(&one_line(&clean(text)), limit).0.to_owned();
    Question {
        text: cut(&clean(&asked.text), MAX_QUESTION).0.to_owned(),
        options: asked.options.iter().take(MAX_OPTIONS).map(|it| line(it, MAX_OPTION)).collect(),
        asked_by: line(&asked.asked_by, MAX_NAME),
    }
}
