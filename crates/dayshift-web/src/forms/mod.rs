//! Forms as commands. The field `do` names the action, and `item` what it is done to.
//!
//! Each area reads its own forms, in a file of its own.

pub(crate) mod crew;
pub(crate) mod inbox;
pub(crate) mod requirement;
pub(crate) mod settings;
pub(crate) mod todo;
pub(crate) mod transfer;
pub(crate) mod triage;

use std::sync::Arc;

use dayshift_api::access::NewToken;
use dayshift_api::{Client, Error, Result};
use dayshift_views::import::Account;
use dayshift_views::{Command, KeyedClient, Outcome, present_key};

use crate::address::{Address, Fields};
use crate::once;
use crate::verb::Verb;
use crate::{Request, Upload};

/// Before the name of a field, it is what the field held when the person began.
pub(crate) const BASE: &str = "base.";

const AREAS: &[Area] = &[
    Area::of::<crew::CrewVerb>(),
    Area::of::<inbox::InboxVerb>(),
    Area::of::<requirement::RequirementVerb>(),
    Area::of::<settings::SettingsVerb>(),
    Area::of::<todo::TodoVerb>(),
    Area::of::<transfer::TransferVerb>(),
    Area::of::<triage::TriageVerb>(),
];

/// How an area's forms are carried out.
trait Perform: Verb {
    fn perform(self, form: &Form<'_>) -> Result<Success>;

    /// The form that sends `command`, if an Undo of this area can be that command.
    fn undo_form(_command: &Command) -> Option<Fields> {
        None
    }
}

/// A [`Perform`] without its type, so that they can be listed.
struct Area {
    perform: fn(&Form<'_>) -> Option<Result<Success>>,
    undo_form: fn(&Command) -> Option<Fields>,
}

impl Area {
    const fn of<V: Perform>() -> Self {
        Self {
            perform: |form| V::parse(form.fields.text("do")).map(|verb| verb.perform(form)),
            undo_form: V::undo_form,
        }
    }
}

/// A form that is being carried out.
struct Form<'a> {
    client: &'a dyn Client,
    /// The workspace's key.
    workspace: &'a str,
    fields: &'a Fields,
    /// The page that it was sent to.
    here: &'a Address,
    upload: Option<&'a Upload>,
}

impl Form<'_> {
    /// A field's value, which is empty if it is missing.
    fn text(&self, name: &str) -> String {
        self.fields.text(name).to_owned()
    }

    fn run(&self, command: impl Into<Command>) -> Result<Success> {
        let outcome = command.into().run(self.client, self.workspace)?;
        Ok(self.success(outcome))
    }

    /// What leads back to the same page, with its form closed.
    fn success(&self, outcome: Outcome) -> Success {
        Success { outcome, next: self.here.without_forms(), new_token: None, account: None }
    }
}

/// A form that was sent, and what came of it.
pub(crate) struct Submission {
    pub(crate) form: Fields,
    pub(crate) result: Result<Success>,
}

pub(crate) struct Success {
    pub(crate) outcome: Outcome,
    /// The page that shows what was done.
    pub(crate) next: Address,
    /// With its secret, which this one page shows.
    pub(crate) new_token: Option<NewToken>,
    /// What an import or its undoing did.
    pub(crate) account: Option<Account>,
}

/// Carries out a form that was sent to `here`.
pub(crate) fn submit(
    client: &dyn Client,
    workspace: &str,
    here: &Address,
    request: &Request,
) -> Submission {
    let fields = Fields::parse(request.body());
    let upload = request.extensions().get::<Arc<Upload>>().map(Arc::as_ref);
    let client = &KeyedClient { client, key: once::key_of(&fields) };
    let result = present_key(client, workspace).and_then(|workspace| {
        let form = Form { client, workspace: &workspace, fields: &fields, here, upload };
        let performed = AREAS.iter().find_map(|area| (area.perform)(&form));
        performed.unwrap_or_else(|| Err(incomplete()))
    });
    Submission { form: fields, result }
}

/// The fields of the form that takes a change back.
pub(crate) fn for_undo(undo: &Command) -> Option<Fields> {
    AREAS.iter().find_map(|area| (area.undo_form)(undo))
}

/// The start of a form that does `verb`. [`Fields::and`] adds the rest.
fn doing(verb: impl Verb) -> Fields {
    Fields::default().and("do", verb.value())
}

fn incomplete() -> Error {
    Error::invalid("do", "That form is incomplete").with_hint("Reload the page")
}
