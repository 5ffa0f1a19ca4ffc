//! What every page is drawn from.

use dayshift_api::access::NewToken;
use dayshift_api::{Client, Error};
use dayshift_views::{Location, Outcome, RowRange, Scope};
use jiff::Timestamp;
use maud::{Markup, html};

use crate::address::{Address, Fields};
use crate::parts::hidden;
use crate::{Host, Request};

/// The fields of a question that triage is asking, which no link carries on.
pub(crate) const QUESTION: [&str; 4] = ["ask", "tick", "into", "title"];

/// One request, in one workspace.
pub(crate) struct Visit<'a> {
    pub(crate) client: &'a dyn Client,
    pub(crate) host: &'a Host,
    pub(crate) request: &'a Request,
    pub(crate) scope: Scope,
    /// What addresses call the workspace.
    pub(crate) workspace: String,
    /// The page to draw.
    pub(crate) here: Address,
    /// What came of the form that was sent.
    pub(crate) sent: Option<Sent>,
}

pub(crate) enum Sent {
    Done(Outcome, Option<Box<NewToken>>),
    Refused(Fields, Error),
}

impl Visit<'_> {
    pub(crate) fn now(&self) -> Timestamp {
        self.request.now
    }

    /// A page of this workspace.
    pub(crate) fn to(&self, path: &str) -> Address {
        Address::new(path, &self.workspace)
    }

    pub(crate) fn link(&self, location: &Location) -> Address {
        let is_here = location.workspace == self.scope.key;
        Address::of(location, if is_here { &self.workspace } else { &location.workspace })
    }

    /// This page, with no form or question open.
    pub(crate) fn settled(&self) -> Address {
        self.here.without(&QUESTION).without(&["form"])
    }

    /// This page with `id` selected, or with nothing if it is empty.
    pub(crate) fn selecting(&self, id: &str) -> Address {
        self.settled().with("id", id)
    }

    pub(crate) fn is_selected(&self, id: &str) -> bool {
        self.here.query.text("id").eq_ignore_ascii_case(id)
    }

    /// The rows that the address asks for.
    pub(crate) fn range(&self, usual: u32) -> RowRange {
        let rows = self.here.query.text("rows").parse().unwrap_or(usual);
        RowRange { from: self.here.query.get("from").map(str::to_owned), rows }
    }

    /// What was typed and why it was refused, if the form for `action` was.
    pub(crate) fn refused(&self, action: &str) -> Option<(&Fields, &Error)> {
        match &self.sent {
            Some(Sent::Refused(form, error)) if form.text("do") == action => Some((form, error)),
            _ => None,
        }
    }

    /// A form that does `action` to `item`, around its buttons.
    pub(crate) fn act(&self, action: &str, item: &str, inside: Markup) -> Markup {
        html! {
            form.act method="post" action=(self.settled()) {
                (hidden("do", action)) (hidden("item", item)) (inside)
            }
        }
    }
}
