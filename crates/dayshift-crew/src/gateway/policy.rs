//! What an agent may do through its run.

use dayshift_api::requirement::RequirementSave;
use dayshift_api::triage::TriageReport;
use dayshift_api::work::{
    Agent, Claim, Completion, Todo, TodoAsk, TodoBriefing, TodoClaim, TodoComment, TodoComplete,
    TodoCreate, TodoGet, TodoPlan, TodoRelease, TodoStep, TodoUpdate,
};
use dayshift_api::{Answer, Code, Effect, Error, Invocation, Operation, Result, TodoId};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::crew::Crew;
use crate::job::{Job, Said};

/// The writes that are passed on as they are.
const FREE_WRITES: [&str; 4] = [
    TodoCreate::SPEC.name,
    TodoPlan::SPEC.name,
    TriageReport::SPEC.name,
    RequirementSave::SPEC.name,
];

/// All that an agent may give for a TODO that is not its own.
const ON_OTHERS: [&str; 4] = ["id", "comment", "idempotency_key", "workspace"];

pub(super) fn call(crew: &Crew, job: &Job, operation: &str, arguments: Value) -> Result<Answer> {
    let invocation = Invocation::named(operation, arguments)?;
    let spec = invocation.entry().spec;
    let mut arguments = invocation.coerced_arguments()?;
    crew.secrets.mask_json(&mut arguments);
    // Whatever it names, it has the run's workspace and no other.
    arguments["workspace"] = Value::Null;
    let is_own =
        arguments["id"].as_str().is_some_and(|id| TodoId::from_argument(id, "id") == Ok(job.id()));
    let is_work_to_read = spec.effect == Effect::Reads
        && !spec.ignores_workspace
        && (spec.toolset.is_some() || spec.name.starts_with("todo_"));
    let this = Calling { crew, job };
    match spec.name {
        name if name == TodoClaim::SPEC.name => this.claim(is_own || arguments["resume"] == true),
        name if name == TodoComplete::SPEC.name && is_own => this.complete(typed(arguments)?),
        name if name == TodoRelease::SPEC.name && is_own => this.release(typed(arguments)?),
        name if name == TodoAsk::SPEC.name && is_own => this.ask(arguments),
        name if name == TodoUpdate::SPEC.name => this.update(arguments, is_own),
        name if name == TodoComment::SPEC.name => {
            arguments["lease"] = json!(is_own.then_some(&job.claim.lease));
            this.forward(name, arguments)
        }
        name if name == TodoStep::SPEC.name && is_own => this.forward(name, arguments),
        name if is_work_to_read || FREE_WRITES.contains(&name) => this.forward(name, arguments),
        name => Err(this.refusal(&format!("call {name} for this"))),
    }
}

fn typed<O: Operation>(arguments: Value) -> Result<O> {
    serde_json::from_value(arguments)
        .map_err(|error| Error::new(Code::InvalidArgument, error.to_string()))
}

fn answer(output: &impl Serialize) -> Answer {
    Answer { json: json!(output).to_string(), text: None }
}

struct Calling<'a> {
    crew: &'a Crew,
    job: &'a Job,
}

impl Calling<'_> {
    fn forward(&self, operation: &str, arguments: Value) -> Result<Answer> {
        let mut invocation = Invocation::named(operation, arguments)?;
        let connection = Some(format!("{}.{}", self.job.id(), self.job.claim.attempt));
        invocation.agent = Some(Agent { name: self.job.claim.agent.clone(), connection });
        self.crew.queue.client.invoke(invocation, &self.job.stop)?.into_answer()
    }

    fn refusal(&self, what: &str) -> Error {
        let id = self.job.id();
        Error::new(Code::Forbidden, format!("An agent of `dayshift run` may not {what}")).with_hint(
            format!("Your TODO is {id}. End with todo_complete, todo_ask or todo_release on it"),
        )
    }

    /// Its TODO, as a write answers with it.
    fn todo(&self, warning: &str) -> Result<Todo> {
        let todo = self.whole()?;
        let warnings = vec![warning.to_owned()];
        Ok(Todo { body: None, comments: None, history: None, warnings, ..todo })
    }

    fn whole(&self) -> Result<Todo> {
        let has_asked = matches!(self.job.progress().said, Some(Said::Asked { .. }));
        if has_asked || self.job.is_lost() {
            let message = format!("That lease no longer holds {}", self.job.id());
            return Err(Error::new(Code::LeaseLost, message).with_hint("Stop work, and exit"));
        }
        self.crew.queue.run(&TodoGet { id: self.job.id().to_string(), workspace: None })
    }

    fn claim(&self, wants_own: bool) -> Result<Answer> {
        let id = self.job.id();
        if !wants_own {
            let reason =
                Some(format!("Under `dayshift run` you have one TODO, {id}. Exit once it is done"));
            return Ok(answer(&Claim { finished: Some(true), reason, ..Claim::default() }));
        }
        let todo = Todo { comments: None, history: None, ..self.whole()? };
        let briefing =
            self.crew.queue.client.run(&TodoBriefing { id: id.to_string(), workspace: None })?;
        let lease = Some(self.job.secret.clone());
        Ok(answer(&Claim {
            todo: Some(todo),
            lease,
            briefing: Some(briefing.briefing),
            ..Claim::default()
        }))
    }

    fn complete(&self, input: TodoComplete) -> Result<Answer> {
        let todo =
            self.todo("Handed in. Exit now: it is done once it has been checked and landed")?;
        self.crew.record(self.job, |progress| {
            progress.said = Some(Said::Complete { wants_review: input.review == Some(true) });
            progress.is_finished = true;
            progress.summary = input.summary.filter(|summary| !summary.trim().is_empty());
            progress.facts.tokens = input.facts.tokens;
            progress.facts.cost = input.facts.cost;
        })?;
        Ok(answer(&Completion { todo, unblocked: Vec::new() }))
    }

    fn release(&self, input: TodoRelease) -> Result<Answer> {
        let todo = self.todo("Exit now: it is given back then, and your changes are kept")?;
        let comment = input.comment.filter(|comment| !comment.trim().is_empty());
        self.crew.record(self.job, |progress| {
            progress.said = Some(Said::GiveUp { comment });
            progress.is_finished = false;
        })?;
        Ok(answer(&todo))
    }

    fn ask(&self, arguments: Value) -> Result<Answer> {
        let given: TodoAsk = typed(arguments)?;
        let question = given.question.clone();
        let input = TodoAsk {
            lease: Some(self.job.claim.lease.clone()),
            facts: Default::default(),
            ..given
        };
        // First, so that the end of the lease is not taken for its loss.
        let before =
            self.job.progress().said.replace(Said::Asked { at: Timestamp::now(), question });
        let asked = self.forward(TodoAsk::SPEC.name, json!(input));
        self.crew.record(self.job, |progress| {
            if asked.is_err() {
                progress.said = before;
            }
            progress.is_finished = progress.is_handed_in();
        })?;
        asked
    }

    fn update(&self, mut arguments: Value, is_own: bool) -> Result<Answer> {
        if !arguments["status"].is_null() {
            return Err(self.refusal("set a status"));
        }
        arguments["lease"] = json!(is_own.then_some(&self.job.claim.lease));
        let mut given =
            arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        if !is_own && given.any(|(name, _)| !ON_OTHERS.contains(&name.as_str())) {
            return Err(self.refusal("change another TODO, except by a comment"));
        }
        self.forward(TodoUpdate::SPEC.name, arguments)
    }
}
