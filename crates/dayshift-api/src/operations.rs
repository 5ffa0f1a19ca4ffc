//! The list of every operation, from which every surface is made.

use dayshift_time::text::quoted;
use serde_json::Value;

use crate::entry::{Entry, RunsOn};
use crate::invocation::{Invocation, Output, Perform};
use crate::{
    Code, Error, Operation, Result, access, crew, requirement, suggest, time, triage, voice, work,
};

/// Makes [`OPERATIONS`], and a function for each group that calls its implementation.
macro_rules! operations {
    (time { $($time:ty,)+ } work { $($work:ty,)+ }) => {
        /// Every operation, in the order in which tool lists and help show them.
        pub static OPERATIONS: &[Entry] = &ENTRIES;

        static ENTRIES: [Entry; [$(<$time>::SPEC,)+ $(<$work>::SPEC,)+].len()] = [
            $(Entry::of::<$time>(RunsOn::Caller, |_| None),)+
            $(Entry::of::<$work>(RunsOn::Store, |input| {
                Some(&mut input.downcast_mut::<$work>()?.workspace)
            }),)+
        ];

        operations!(dispatch_time, "time", $($time)+);
        operations!(dispatch_work, "work", $($work)+);
    };
    ($function:ident, $group:literal, $($operation:ty)+) => {
        #[doc = concat!("Has `performer` carry out a ", $group, " operation.")]
        ///
        /// It does not compile until `performer` can do all of them.
        pub fn $function<P>(invocation: Invocation, performer: &mut P) -> Result<Output>
        where
            $(P: Perform<$operation>,)+
        {
            let name = invocation.entry().spec.name;
            $(if name == <$operation>::SPEC.name {
                return invocation.perform::<$operation>(performer);
            })+
            Err(Error::new(Code::InternalError, format!("{name} is no {} operation", $group)))
        }
    };
}

operations! {
    time {
        // The clock and zones
        time::GetCurrentTime,
        time::Time,
        time::ConvertTime,
        time::ConvertTimezone,
        time::GetTimezoneInfo,
        time::FormatTime,
        // Reading dates
        time::ParseTime,
        time::DaysUntil,
        // Arithmetic and recurrence
        time::AddTime,
        time::SubtractTime,
        time::CalculateDuration,
        time::NextOccurrence,
        // Working time
        time::GetBusinessDays,
        time::CalculateBusinessHours,
        time::ListHolidays,
        time::FindMeetingTimes,
        // The server
        time::GetServerInfo,
        time::Echo,
    }
    work {
        // TODOs
        work::TodoCreate,
        work::TodoPlan,
        work::TodoGet,
        work::TodoList,
        work::TodoSearch,
        work::TodoUpdate,
        work::TodoComment,
        work::TodoStep,
        work::TodoClaim,
        work::TodoRelease,
        work::TodoComplete,
        work::TodoAsk,
        work::TodoAnswer,
        work::TodoApprove,
        work::TodoReject,
        work::TodoPark,
        work::TodoResume,
        work::TodoRevoke,
        work::TodoCancel,
        work::TodoReopen,
        work::TodoDelete,
        work::TodoRestore,
        work::TodoMove,
        work::TodoUndo,
        work::TodoInspect,
        work::TodoBriefing,
        work::TodoAttempts,
        work::TodoAnnotate,
        work::TodoClaims,
        work::TodoHistory,
        work::TodoComments,
        work::TodoGraph,
        work::TodoReadDue,
        // The crew
        crew::CrewStatus,
        crew::CrewNight,
        crew::CrewOutput,
        crew::CrewPause,
        crew::CrewResume,
        crew::CrewStop,
        crew::CrewClearLimit,
        crew::CrewPublish,
        // Requirements
        requirement::RequirementSave,
        requirement::RequirementGet,
        requirement::RequirementList,
        requirement::RequirementLinks,
        requirement::RequirementGenerate,
        requirement::RequirementImport,
        requirement::RequirementUnlink,
        requirement::RequirementDelete,
        requirement::RequirementRestore,
        // Triage
        triage::TriageReport,
        triage::TriageList,
        triage::TriageGet,
        triage::TriageGroup,
        triage::TriageMove,
        triage::TriageMerge,
        triage::TriageSplit,
        triage::TriageDismiss,
        triage::TriageDecisions,
        triage::TriageUndo,
        triage::TriageRun,
        triage::TriageRetry,
        triage::TriageSettings,
        triage::TriageConfigure,
        // The inbox
        work::InboxList,
        work::InboxGet,
        work::InboxCount,
        // Voice
        voice::VoiceTurn,
        // Events and workspaces
        work::EventsWait,
        work::WorkspaceList,
        work::WorkspaceGet,
        work::WorkspaceStatus,
        work::WorkspaceActivity,
        work::WorkspaceUpdate,
        work::WorkspaceLink,
        work::WorkspaceDelete,
        work::WorkspaceRestore,
        work::WorkspaceImports,
        work::WorkspaceUndoImport,
        // Who may do what
        access::Whoami,
        access::MemberList,
        access::MemberSet,
        access::MemberRemove,
        access::MemberRevoke,
        access::TokenCreate,
        access::TokenList,
        access::TokenRevoke,
    }
}

impl Entry {
    /// The operation called `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        OPERATIONS.iter().find(|entry| entry.spec.name == name)
    }
}

impl Invocation {
    /// A call of the operation `name`, with arguments as a client sent them.
    pub fn named(name: &str, arguments: Value) -> Result<Self> {
        Ok(Self::json(find(name)?, arguments))
    }

    /// A call by type.
    pub fn of<O: Operation>(input: O) -> Result<Self> {
        Ok(Self::typed(find(O::SPEC.name)?, input))
    }
}

fn find(name: &str) -> Result<&'static Entry> {
    Entry::named(name).ok_or_else(|| {
        let error = Error::new(Code::NotFound, format!("There is no operation {}", quoted(name)));
        match suggest::nearest(name, OPERATIONS.iter().map(|entry| entry.spec.name)) {
            Some(nearest) => error.with_hint(format!("Did you mean {nearest}?")),
            None => error,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_in_a_declaration_is_an_argument_or_a_field() {
        for entry in OPERATIONS {
            let name = entry.spec.name;
            let arguments = &entry.input_schema()["properties"];
            let fields = &entry.output_schema()["properties"];
            if let Some(wait) = entry.spec.wait {
                assert!(arguments[wait.timeout]["maximum"].is_number(), "{name}: {wait:?}");
                assert!(fields[wait.awaited].is_object(), "{name}: {wait:?}");
            }
            if let Some(feed) = entry.spec.feed {
                let row = &fields[feed.rows]["items"]["properties"];
                let named = [
                    &arguments[feed.after],
                    &fields[feed.cursor],
                    &fields[feed.more],
                    &row[feed.cursor],
                ];
                assert!(named.iter().all(|schema| schema.is_object()), "{name}: {feed:?}");
            }
        }
    }
}
