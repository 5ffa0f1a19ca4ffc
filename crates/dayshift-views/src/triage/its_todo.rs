//! What became of a group's TODO.

use dayshift_api::TodoId;
use dayshift_api::work::Status;

use crate::{Label, Location, Tone, label};

/// The TODO of a report, a group or a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItsTodo {
    /// Such as `T-2 done`, `T-2 regression` or `T-2 is now T-1 in blog`.
    pub label: Label,
    /// Where it is shown now.
    pub target: Location,
}

impl ItsTodo {
    /// With no `status`, it was deleted or else `moved_to` a place such as `T-1 in blog`.
    pub(super) fn new(
        workspace: &str,
        id: TodoId,
        status: Option<Status>,
        moved_to: Option<&str>,
        is_regression: bool,
    ) -> Self {
        let state = match (status, moved_to) {
            _ if is_regression => Label::new("regression", Tone::Bad),
            // Whether it is ready is not known here.
            (Some(Status::Open), _) => Label::new("open", Tone::Plain),
            (Some(status), _) => label::status(status, None),
            (None, Some(place)) => Label::new(format!("is now {place}"), Tone::Plain),
            (None, None) => Label::new("deleted", Tone::Quiet),
        };
        let target = match moved_to.and_then(|place| place.split_once(" in ")) {
            Some((id, workspace)) => Location::todo(workspace, id),
            None => Location::todo(workspace, id),
        };
        Self { label: Label::new(format!("{id} {}", state.text), state.tone), target }
    }
}
