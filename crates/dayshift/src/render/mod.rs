//! Results as people read them.

mod access;
mod claims;
mod crew;
mod fields;
pub(crate) mod import;
mod inbox;
mod meeting;
mod requirement;
pub(crate) mod status;
mod table;
mod todo;
mod triage;
mod voice;
mod work;

use std::any::TypeId;

use clap::ArgMatches;
use dayshift_api::access::{Member, NewToken, Removal, Token, TokenRevoke};
use dayshift_api::crew::{CrewReport, Night, OutputPart};
use dayshift_api::requirement::{Imported, Requirement, RequirementRow};
use dayshift_api::time::MeetingTimes;
use dayshift_api::triage::{
    Filed, Grouped, Runs, TriageDetail, TriageDismiss, TriageRow, TriageRules, TriageUndo,
};
use dayshift_api::voice::VoiceReply;
use dayshift_api::work::{
    Attempt, Briefing, Claim, Comment, Completion, Event, Events, Graph, Page, Planned, Todo,
    TodoGet, TodoRow, TodoStep, Workspace, WorkspaceDelete,
};
use dayshift_api::work::{ImportRow, UndoneImport};
use dayshift_api::{Answer, Entry, Operation, Result};
use serde_json::Value;

use crate::terminal;
pub(crate) use fields::fields;
pub(crate) use table::table;

/// Turns a result into text, or gives `None` to leave it to [`fields`]. The result's text is
/// already safe to print, though it may hold line breaks.
type Renderer = fn(&Value) -> Option<String>;

/// The results that read better another way than as plain fields, whichever operation gives them.
const BY_RESULT: &[(TypeId, Renderer)] = &[
    (TypeId::of::<MeetingTimes>(), meeting::render),
    (TypeId::of::<Todo>(), todo::changed),
    (TypeId::of::<Page<TodoRow>>(), work::list),
    (TypeId::of::<dayshift_api::work::Inspection>(), todo::inspection),
    (TypeId::of::<Claim>(), todo::claim),
    (TypeId::of::<Completion>(), todo::completion),
    (TypeId::of::<Briefing>(), todo::briefing),
    (TypeId::of::<Page<Attempt>>(), todo::attempts),
    (TypeId::of::<Planned>(), work::planned),
    (TypeId::of::<Graph>(), work::graph),
    (TypeId::of::<Page<Event>>(), work::history),
    (TypeId::of::<Page<Comment>>(), todo::comments),
    (TypeId::of::<Events>(), work::events),
    (TypeId::of::<Page<Workspace>>(), work::workspaces),
    (TypeId::of::<dayshift_api::work::Claims>(), claims::list),
    (TypeId::of::<CrewReport>(), crew::report),
    (TypeId::of::<Night>(), crew::night),
    (TypeId::of::<OutputPart>(), crew::output),
    (TypeId::of::<Page<ImportRow>>(), import::list),
    (TypeId::of::<UndoneImport>(), import::undone),
    (TypeId::of::<Page<dayshift_api::work::InboxItem>>(), inbox::list),
    (TypeId::of::<VoiceReply>(), voice::reply),
    (TypeId::of::<Member>(), access::member),
    (TypeId::of::<Page<Member>>(), access::members),
    (TypeId::of::<Removal>(), access::removal),
    (TypeId::of::<NewToken>(), access::new_token),
    (TypeId::of::<Page<Token>>(), access::tokens),
    (TypeId::of::<Requirement>(), requirement::one),
    (TypeId::of::<Page<RequirementRow>>(), requirement::list),
    (TypeId::of::<Imported>(), requirement::imported),
    (TypeId::of::<Filed>(), triage::filed),
    (TypeId::of::<Page<TriageRow>>(), triage::list),
    (TypeId::of::<TriageDetail>(), triage::detail),
    (TypeId::of::<Grouped>(), triage::grouped),
    (TypeId::of::<Runs>(), triage::runs),
    (TypeId::of::<TriageRules>(), triage::rules),
];

/// The operations that say more than their result's type does.
const BY_OPERATION: &[(&str, Renderer)] = &[
    (TodoGet::SPEC.name, todo::todo),
    (TodoStep::SPEC.name, todo::steps),
    (WorkspaceDelete::SPEC.name, work::deleted_workspace),
    (TokenRevoke::SPEC.name, access::revoked),
    (TriageDismiss::SPEC.name, triage::dismissed),
    (TriageUndo::SPEC.name, triage::undone),
];

fn renderer(operation: &str) -> Option<Renderer> {
    let result = Entry::named(operation)?.result_type();
    let own = BY_OPERATION.iter().find(|(name, _)| *name == operation).map(|found| found.1);
    own.or_else(|| BY_RESULT.iter().find(|(kind, _)| *kind == result).map(|found| found.1))
}

/// Prints a result as JSON, or else for people, with its warnings on standard error.
pub(crate) fn print(operation: &str, answer: &Answer, flags: &ArgMatches) -> Result<()> {
    print_with(renderer(operation), answer, flags)
}

/// The same for one of several TODOs that a command changed, which gets a line.
pub(crate) fn print_in_a_line(answer: &Answer, flags: &ArgMatches) -> Result<()> {
    print_with(Some(todo::in_a_line), answer, flags)
}

fn print_with(renderer: Option<Renderer>, answer: &Answer, flags: &ArgMatches) -> Result<()> {
    if flags.get_flag("json") {
        return terminal::print(&answer.json);
    }
    let mut result: Value = serde_json::from_str(&answer.json).unwrap_or_default();
    escape_strings(&mut result);
    let own = renderer.and_then(|render| render(&result));
    let warnings = result.get_mut("warnings").map(Value::take).unwrap_or_default();
    let bare = || answer.text.as_deref().map(|text| terminal::escape_controls(text).into_owned());
    terminal::print(&own.or_else(bare).unwrap_or_else(|| fields(&result)))?;
    for warning in warnings.as_array().into_iter().flatten().filter_map(Value::as_str) {
        terminal::note(&format!("note: {warning}"));
    }
    Ok(())
}

fn escape_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = terminal::escape_controls(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(escape_strings),
        Value::Object(fields) => fields.values_mut().for_each(escape_strings),
        _ => {}
    }
}
