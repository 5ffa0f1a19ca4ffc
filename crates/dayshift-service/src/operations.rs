//! The list of every operation, from which every surface is made.

use std::any::TypeId;

use dayshift_api::access;
use dayshift_api::requirement as r;
use dayshift_api::triage;
use dayshift_api::{Answer, Code, Error, Operation, Result, Spec, schema, time as t, work as w};
use serde_json::Value;

use crate::arguments::Shape;
use crate::call::Call;

/// Every operation, in the order in which tool lists and help show them.
pub static OPERATIONS: &[Entry] = &[
    // The clock and zones
    Entry::of::<t::GetCurrentTime>(),
    Entry::of::<t::Time>(),
    Entry::of::<t::ConvertTime>(),
    Entry::of::<t::ConvertTimezone>(),
    Entry::of::<t::GetTimezoneInfo>(),
    Entry::of::<t::FormatTime>(),
    // Reading dates
    Entry::of::<t::ParseTime>(),
    Entry::of::<t::DaysUntil>(),
    // Arithmetic and recurrence
    Entry::of::<t::AddTime>(),
    Entry::of::<t::SubtractTime>(),
    Entry::of::<t::CalculateDuration>(),
    Entry::of::<t::NextOccurrence>(),
    // Working time
    Entry::of::<t::GetBusinessDays>(),
    Entry::of::<t::CalculateBusinessHours>(),
    Entry::of::<t::ListHolidays>(),
    Entry::of::<t::FindMeetingTimes>(),
    // The server
    Entry::of::<t::GetServerInfo>(),
    Entry::of::<t::Echo>(),
    // TODOs
    Entry::of::<w::TodoCreate>(),
    Entry::of::<w::TodoGet>(),
    Entry::of::<w::TodoList>(),
    Entry::of::<w::TodoUpdate>(),
    Entry::of::<w::TodoClaim>(),
    Entry::of::<w::TodoRelease>(),
    Entry::of::<w::TodoComplete>(),
    Entry::of::<w::TodoRevoke>(),
    Entry::of::<w::TodoDelete>(),
    Entry::of::<w::TodoRestore>(),
    Entry::of::<w::TodoMove>(),
    Entry::of::<w::TodoHistory>(),
    Entry::of::<w::TodoComments>(),
    Entry::of::<w::TodoGraph>(),
    Entry::of::<w::TodoReadDue>(),
    // Requirements
    Entry::of::<r::RequirementSave>(),
    Entry::of::<r::RequirementGet>(),
    Entry::of::<r::RequirementList>(),
    Entry::of::<r::RequirementGenerate>(),
    Entry::of::<r::RequirementImport>(),
    Entry::of::<r::RequirementUnlink>(),
    Entry::of::<r::RequirementDelete>(),
    Entry::of::<r::RequirementRestore>(),
    // Triage
    Entry::of::<triage::TriageReport>(),
    Entry::of::<triage::TriageList>(),
    Entry::of::<triage::TriageGet>(),
    Entry::of::<triage::TriageGroup>(),
    Entry::of::<triage::TriageMove>(),
    Entry::of::<triage::TriageMerge>(),
    Entry::of::<triage::TriageSplit>(),
    Entry::of::<triage::TriageDismiss>(),
    Entry::of::<triage::TriageUndo>(),
    Entry::of::<triage::TriageRun>(),
    Entry::of::<triage::TriageRetry>(),
    Entry::of::<triage::TriageSettings>(),
    Entry::of::<triage::TriageConfigure>(),
    // Voice
    Entry::of::<dayshift_api::voice::VoiceTurn>(),
    // Events and workspaces
    Entry::of::<w::EventsWait>(),
    Entry::of::<w::WorkspaceList>(),
    Entry::of::<w::WorkspaceGet>(),
    Entry::of::<w::WorkspaceActivity>(),
    Entry::of::<w::WorkspaceUpdate>(),
    Entry::of::<w::WorkspaceLink>(),
    // Who may do what
    Entry::of::<access::Whoami>(),
    Entry::of::<access::MemberList>(),
    Entry::of::<access::MemberSet>(),
    Entry::of::<access::MemberRemove>(),
    Entry::of::<access::MemberRevoke>(),
    Entry::of::<access::TokenCreate>(),
    Entry::of::<access::TokenList>(),
    Entry::of::<access::TokenRevoke>(),
];

/// What an operation does.
pub(crate) trait Run: Operation<Output: 'static> {
    fn run(self, call: &mut Call<'_>) -> Result<Self::Output>;
}

/// An operation with its types erased.
#[derive(Debug)]
pub struct Entry {
    /// Its name, its group and what it may do.
    pub spec: Spec,
    input_schema: fn() -> Value,
    output_schema: fn() -> Value,
    result: TypeId,
    pub(crate) run: fn(Value, &mut Call<'_>) -> Result<Answer>,
}

impl Entry {
    pub(crate) const fn of<O: Run>() -> Self {
        Self {
            spec: O::SPEC,
            input_schema: schema::input::<O>,
            output_schema: schema::output::<O::Output>,
            result: TypeId::of::<O::Output>(),
            run: decode_and_run::<O>,
        }
    }

    /// The operation called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        OPERATIONS.iter().find(|entry| entry.spec.name == name)
    }

    /// The schema of its arguments, whose root `description` is the operation's help.
    pub fn input_schema(&self) -> Value {
        (self.input_schema)()
    }

    /// [`Self::input_schema`] with every limit stated, also those that hold for all arguments.
    pub fn exact_input_schema(&self) -> Value {
        let mut schema = self.input_schema();
        Shape::of(&schema).state_limits(&mut schema);
        schema
    }

    /// The schema of its result.
    pub fn output_schema(&self) -> Value {
        (self.output_schema)()
    }

    /// The type of its result.
    pub fn result_type(&self) -> TypeId {
        self.result
    }
}

fn decode_and_run<O: Run>(arguments: Value, call: &mut Call<'_>) -> Result<Answer> {
    let input: O = serde_json::from_value(arguments).map_err(undecodable)?;
    let output = input.run(call)?;
    Ok(Answer {
        json: serde_json::to_string(&output).map_err(unencodable)?,
        text: O::text(&output),
    })
}

fn undecodable(error: serde_json::Error) -> Error {
    Error::new(Code::InvalidArgument, format!("The arguments do not fit: {error}"))
}

fn unencodable(error: serde_json::Error) -> Error {
    Error::new(Code::InternalError, format!("The answer could not be written: {error}"))
}
