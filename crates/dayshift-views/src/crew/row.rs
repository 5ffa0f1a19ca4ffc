//! An attempt in a list.

use dayshift_api::crew::{CrewOutput, CrewReport, CrewStop, LiveAttempt, NightAttempt};
use dayshift_api::work::{Attempt, Outcome, OutputKind};
use dayshift_api::{Code, Error, Moment, Result, Role, TodoId};

use super::{CrewCommand, OUTPUTS, clock, readable, words};
use crate::label::{self, Label};
use crate::{Location, Scope, Tab};

/// An attempt, in few words.
#[derive(Clone, Debug, Default)]
pub struct AttemptRow {
    /// What selects it: `T-12.3`.
    pub id: String,
    /// Its TODO.
    pub todo: TodoId,
    /// Its number there.
    pub number: u32,
    /// That TODO's title.
    pub title: String,
    /// Its agent.
    pub agent: String,
    /// How far it has come, or how it ended.
    pub state: Label,
    /// When it began.
    pub began: String,
    /// How long it took, or has taken.
    pub took: String,
    /// Its tokens and cost, if any are known.
    pub usage: String,
    /// While it goes on: its run's machine, or that it has no run.
    pub place: String,
    /// While an agent works under a run: the end of its log, made [`readable`].
    pub tail: Option<String>,
    /// The summary, comment or question that it ended with, in Markdown.
    pub note: Option<String>,
    /// How the check of its work went, unless its state says that.
    pub check: Option<Label>,
    /// Those of its outputs that the person may read.
    pub outputs: Vec<OutputKind>,
    /// Whether it is going on, and the person may stop it.
    pub can_stop: bool,
    has_run: bool,
}

impl AttemptRow {
    fn new(scope: &Scope, todo: TodoId, number: u32, start: Moment, end: Option<Moment>) -> Self {
        let end = end.map_or(scope.now.timestamp(), Moment::timestamp);
        Self {
            id: format!("{todo}.{number}"),
            todo,
            number,
            began: clock(scope, start),
            took: words::duration(end.duration_since(start.timestamp()).as_secs()),
            ..Self::default()
        }
    }

    pub(super) fn live(attempt: &LiveAttempt, report: &CrewReport, scope: &Scope) -> Self {
        let mut row = Self::new(scope, attempt.id, attempt.attempt, attempt.since, None);
        row.title.clone_from(&attempt.title);
        row.agent.clone_from(&attempt.agent);
        row.add_progress(attempt, report, scope);
        row
    }

    /// Adds what is known only while it goes on.
    pub(super) fn add_progress(&mut self, live: &LiveAttempt, report: &CrewReport, scope: &Scope) {
        let run = live.run.and_then(|place| report.runs.get(place as usize));
        let lease = label::time_left(live.lease_expires.timestamp(), scope.now.timestamp());
        let is_admin = scope.identity.role == Some(Role::Admin);
        self.state = words::stage(live.stage, run);
        self.usage = words::usage(live.tokens, live.cost);
        self.place = match run {
            Some(run) => format!("on {}", run.report.machine),
            None => format!("no run, lease: {}", lease.text),
        };
        self.tail = live.tail.as_deref().map(readable);
        self.can_stop = scope.may::<CrewStop>() && (is_admin || !live.anothers_lease);
        self.has_run = run.is_some();
    }

    pub(super) fn by_night(attempt: &NightAttempt, scope: &Scope) -> Self {
        Self {
            title: attempt.title.clone(),
            agent: attempt.agent.clone(),
            // Its night says which day.
            began: scope.zoned(attempt.start.timestamp()).strftime("%H:%M").to_string(),
            state: words::outcome(attempt.outcome, attempt.failed),
            usage: words::usage(attempt.tokens, attempt.cost),
            ..Self::new(scope, attempt.id, attempt.attempt, attempt.start, attempt.end)
        }
    }

    pub(super) fn whole(todo: TodoId, title: &str, attempt: &Attempt, scope: &Scope) -> Self {
        let check =
            attempt.check.as_ref().filter(|_| attempt.outcome != Some(Outcome::CheckFailed));
        let may_read = scope.may::<CrewOutput>();
        let is_offered = |kind: &OutputKind| may_read && attempt.outputs.contains(kind);
        Self {
            title: title.to_owned(),
            agent: attempt.agent.clone(),
            state: words::outcome(attempt.outcome, attempt.failed),
            usage: words::usage(attempt.facts.tokens, attempt.facts.cost),
            note: attempt.note.clone(),
            check: check.map(words::check),
            outputs: OUTPUTS.into_iter().filter(is_offered).collect(),
            ..Self::new(scope, todo, attempt.number, attempt.start, attempt.end)
        }
    }

    /// The TODO and the number in an [`Self::id`]. A TODO's id alone has no number.
    pub(super) fn parse_id(id: &str) -> Result<(TodoId, Option<u32>)> {
        let Some((todo, number)) = id.split_once('.') else { return Ok((id.parse()?, None)) };
        let number = number.parse().ok().filter(|number| *number > 0);
        let number =
            number.ok_or_else(|| Error::new(Code::NotFound, "There is no such attempt"))?;
        Ok((todo.parse()?, Some(number)))
    }

    /// Who makes it, where, for how long and at what cost. Some may be empty.
    pub fn facts(&self) -> [&str; 4] {
        [&self.agent, &self.place, &self.took, &self.usage]
    }

    /// Where it is shown in full.
    pub fn location(&self, workspace: &str) -> Location {
        Location::new(workspace, Tab::Crew.view()).selecting(&self.id)
    }

    /// The words on the button that stops it.
    pub fn stop_title(&self) -> String {
        format!("Stop attempt {} at {}", self.number, self.todo)
    }

    /// What stopping it does.
    pub fn stop_warning(&self) -> String {
        let Self { agent, todo, .. } = self;
        let effect = if self.has_run {
            format!("Its run ends {agent}, and keeps the work so far on a branch")
        } else {
            format!("{agent} has no run, so it hears of this only at its next call")
        };
        format!("{effect}. That is no failure. {todo} is parked until you resume it.")
    }

    /// What stops this attempt, and no later one.
    pub fn stop(&self, reason: &str) -> CrewCommand {
        CrewCommand::Stop {
            id: self.todo.to_string(),
            attempt: self.number,
            reason: reason.to_owned(),
        }
    }
}
