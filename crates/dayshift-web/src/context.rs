//! What every page is drawn from.

use dayshift_api::{Client, Error, Result};
use dayshift_views::{Detail, Location, Scope};
use jiff::Timestamp;

use crate::address::{Address, DIFF_PART, Fields};
use crate::forms::Submission;
use crate::verb::Verb;
use crate::{Host, Request};

/// One request, in one workspace.
pub(crate) struct Context<'a> {
    pub(crate) client: &'a dyn Client,
    pub(crate) host: &'a Host,
    pub(crate) request: &'a Request,
    pub(crate) scope: Scope,
    /// What addresses call the workspace.
    pub(crate) workspace: String,
    /// The page to draw.
    pub(crate) here: Address,
    /// What came of the form that was sent.
    pub(crate) submission: Option<Submission>,
}

impl Context<'_> {
    pub(crate) fn now(&self) -> Timestamp {
        self.scope.now.timestamp()
    }

    /// A page of this workspace.
    pub(crate) fn to(&self, path: &str) -> Address {
        Address::new(path, &self.workspace)
    }

    pub(crate) fn link(&self, location: &Location) -> Address {
        let is_here = location.workspace == self.scope.key;
        Address::of(location, if is_here { &self.workspace } else { &location.workspace })
    }

    pub(crate) fn location(&self) -> Location {
        self.here.location(&self.scope.key)
    }

    /// The selected item alone, for a page that has no whole `Screen`.
    pub(crate) fn load_detail(&self) -> Option<Result<Detail>> {
        Detail::load(self.client, &self.scope, &self.location())
    }

    /// This page with `id` selected, or with nothing if it is empty.
    pub(crate) fn selecting(&self, id: impl ToString) -> Address {
        self.here.without_forms().without(&DIFF_PART).with("id", id)
    }

    pub(crate) fn is_selected(&self, id: &str) -> bool {
        self.here.query.text("id").eq_ignore_ascii_case(id)
    }

    /// What was typed and why it was refused, if the form for `verb` was.
    pub(crate) fn refused(&self, verb: impl Verb) -> Option<(&Fields, &Error)> {
        let submission =
            self.submission.as_ref().filter(|it| it.form.text("do") == verb.value())?;
        Some((&submission.form, submission.result.as_ref().err()?))
    }
}
