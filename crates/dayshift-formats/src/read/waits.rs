//! What keeps an item from being handed out, besides its links and its start.

use std::borrow::Cow;

use dayshift_api::work::{Question, paths};
use dayshift_time::text::quoted;
use jiff::Timestamp;

use super::draft::Draft;
use super::field::Field;
use super::finish::{MAX_COMMENT, MAX_NAME};
use super::languages::english;
use super::text::{clean, cut, one_line};
use super::words;
use crate::{Item, Report};

// What `todo_ask` accepts.
const MAX_QUESTION: usize = 5000;
const MAX_OPTIONS: usize = 10;
const MAX_OPTION: usize = 500;

// Statuses, as English keywords.
const POSTPONED: &str = "deferred postponed snoozed later someday";
const HELD: &str = "blocked waiting onhold hold paused parked stuck icebox draft triage needsinfo";
const IN_REVIEW: &str = "review inreview codereview needsreview readyforreview underreview peerreview \
    awaitingreview pendingreview humanreview patchavailable testing intesting qa inqa readyforqa \
    awaitingqa waitingforqa waitingforreview toreview totest intest readyfortest readyfortesting uat \
    inuat awaitingapproval pendingapproval waitingforapproval";

/// How a status starts that goes on to say what is waited for.
const WAITING: [&str; 4] = ["blocked ", "waiting ", "awaiting ", "on hold "];
/// Work that waits for these waits only for someone to take it.
const WORKERS: &str = "support dev developer development implementation assignment pickup start";

/// Its paths, or none if a TODO could not have them.
pub(super) fn paths(draft: &Draft, report: &mut Report) -> Vec<String> {
    paths::tidy(&draft.whole_entries(Field::Paths)).unwrap_or_else(|error| {
        let example = format!("{}: {}", draft.location, error.message);
        report.leave_out("Paths that a TODO cannot have", &example);
        Vec::new()
    })
}

/// What a status makes an item wait for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    is_postponed: bool,
    is_parking: bool,
    is_in_review: bool,
}

impl Hold {
    pub(super) fn of(status: &str) -> Self {
        Self {
            is_postponed: is_in(POSTPONED, status),
            is_parking: is_parking(status),
            is_in_review: is_in(IN_REVIEW, status),
        }
    }

    pub(super) fn is_any(self) -> bool {
        self.is_parking || self.is_in_review
    }
}

/// Makes an unfinished item wait for a person as its file says. `hold` is that of its status.
pub(super) fn holds(
    draft: &Draft,
    hold: Hold,
    now: Timestamp,
    item: &mut Item,
    report: &mut Report,
) {
    if item.status.is_finished() {
        return;
    }
    let is_meant = |text: &Cow<str>| !words::is_nothing(text) && words::tick(text) != Some(false);
    let given = |field| draft.text(field).filter(is_meant);
    item.question = given(Field::Question).map(|cell| question(&cell, item));
    item.in_review = given(Field::InReview).is_some();
    item.parked = given(Field::Parked).map(|reason| cut(&reason, MAX_COMMENT).0.to_owned());
    let status = draft.word(Field::Status).unwrap_or_default();
    // Work that is put off to a date needs nobody to resume it.
    let wakes = hold.is_postponed && item.not_before.is_some_and(|start| start > now);
    let reason = match draft.withheld {
        Some(reason) => reason.to_owned(),
        None if hold.is_parking && !wakes => format!("Its status was {}", quoted(&status)),
        None => {
            if hold.is_in_review {
                let reason = format!("In review. Its status was {}", quoted(&status));
                report.assume(&reason, &draft.location);
                item.in_review = true;
            }
            return;
        }
    };
    report.assume(&format!("Parked. {reason}"), &draft.location);
    item.parked.get_or_insert(reason);
}

/// Whether a status says that the work is not to be started.
pub(super) fn is_parking(status: &str) -> bool {
    let is_held = is_in(POSTPONED, status) || is_in(HELD, status) || names_a_wait(status);
    is_held && !is_in(IN_REVIEW, status)
}

/// Whether a status is one such as "Waiting for customer".
fn names_a_wait(status: &str) -> bool {
    let status = status.trim_start_matches(|sign: char| !sign.is_alphabetic());
    let status = status.to_lowercase().replace(['_', '-'], " ");
    let last = status.split_whitespace().next_back().unwrap_or_default();
    let is_for_a_worker = !status.starts_with("blocked") && is_in(WORKERS, last);
    WAITING.iter().any(|start| status.starts_with(start)) && !is_for_a_worker
}

/// Whether a status makes an item wait.
pub(super) fn is_holding(status: &str) -> bool {
    Hold::of(status).is_any()
}

/// Whether a status is a project's own, and says nothing that is known here.
pub(super) fn is_unknown(status: &str) -> bool {
    !status.is_empty() && words::stage(status).is_none() && !is_holding(status)
}

/// Whether a status, or one of its parts, is among `statuses`.
fn is_in(statuses: &str, status: &str) -> bool {
    words::parts(status).chain([status]).map(english).any(|word| {
        let word = word.trim_start_matches(|sign: char| sign.is_ascii_digit());
        statuses.split(' ').any(|known| known == word)
    })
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
