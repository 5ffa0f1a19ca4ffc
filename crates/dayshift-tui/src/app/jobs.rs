//! Calls that run on other threads, and what becomes of their answers.

use dayshift_api::{Client, Error, Result};
use dayshift_views::{Command, Outcome, Scope, Tone, TriageCommand, present_key, wording};

use super::{App, explain};

/// Calls to make off the thread that draws.
pub(crate) struct Job {
    /// Changes run one after another, in the order given. The rest may overtake each other.
    pub(crate) is_change: bool,
    work: Work,
}

type Work = Box<dyn FnOnce(&dyn Client) -> JobResult + Send>;

/// A job's answer, for [`App::finish`].
pub(crate) struct JobResult {
    visit: u64,
    was_change: bool,
    /// The workspace in which to show it later, if it holds text that would otherwise be lost.
    keep_for: Option<String>,
    apply: Box<dyn FnOnce(&mut App) + Send>,
}

impl Job {
    pub(crate) fn run(self, client: &dyn Client) -> JobResult {
        (self.work)(client)
    }
}

/// The answer to what stands in a box, asked for anew as it is typed, one call at a time.
pub(crate) struct LiveQuery<Q, A> {
    asked: Option<Q>,
    waiting: bool,
    pub(crate) answer: Option<A>,
}

impl<Q, A> Default for LiveQuery<Q, A> {
    fn default() -> Self {
        Self { asked: None, waiting: false, answer: None }
    }
}

impl<Q: Clone + PartialEq, A> LiveQuery<Q, A> {
    /// Notes that `question` is being asked, unless it has been or another is under way.
    pub(super) fn start(&mut self, question: &Q) -> bool {
        let is_due = !self.waiting && self.asked.as_ref() != Some(question);
        if is_due {
            self.asked = Some(question.clone());
            self.waiting = true;
        }
        is_due
    }

    pub(super) fn receive(&mut self, answer: Option<A>) {
        self.answer = answer;
        self.waiting = false;
    }

    pub(super) fn invalidate(&mut self) {
        self.asked = None;
    }
}

impl App {
    /// Has `work` done, and then `apply` with its answer unless the workspace was left meanwhile.
    pub(super) fn query<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&dyn Client) -> T + Send + 'static,
        apply: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let visit = self.visit.number;
        let work = Box::new(move |client: &dyn Client| {
            let answer = work(client);
            let apply = Box::new(move |app: &mut Self| apply(app, answer));
            JobResult { visit, was_change: false, keep_for: None, apply }
        });
        self.jobs.push(Job { is_change: false, work });
    }

    /// Has a change made in `scope`. A refusal waits for the person to return to that workspace.
    pub(super) fn change<E: Send + 'static>(
        &mut self,
        scope: Scope,
        work: impl FnOnce(&dyn Client, &Scope) -> Result<Outcome, E> + Send + 'static,
        done: impl FnOnce(&mut Self, &Outcome) + Send + 'static,
        refused: impl FnOnce(&mut Self, E) + Send + 'static,
    ) {
        let visit = self.visit.number;
        self.unanswered += 1;
        // A form has the keys, so sending it again is the only way to sign in and keep its text.
        self.signing_in.allow_another();
        let work = Box::new(move |client: &dyn Client| {
            let mut scope = scope;
            // If this call fails, so does the work, which reports it in its own way.
            if let Ok(key) = present_key(client, &scope.key) {
                scope.key = key;
            }
            let answer = work(client, &scope);
            let keep_for = answer.is_err().then(|| scope.workspace.name.clone());
            let apply = Box::new(move |app: &mut Self| {
                app.navigator.refresh();
                match answer {
                    Ok(outcome) => {
                        done(app, &outcome);
                        app.report(scope, outcome);
                    }
                    Err(refusal) => refused(app, refusal),
                }
            });
            JobResult { visit, was_change: true, keep_for, apply }
        });
        self.jobs.push(Job { is_change: true, work });
    }

    /// Carries out a command in the workspace on show.
    pub(super) fn command(&mut self, command: Command) {
        if let Some(scope) = self.navigator.scope().cloned() {
            self.command_in(scope, command);
        }
    }

    pub(super) fn command_in(&mut self, scope: Scope, command: Command) {
        let uses_ticks = uses_ticks(&command);
        self.change(
            scope,
            move |client, scope| command.run(client, &scope.key),
            move |app, _| {
                if uses_ticks {
                    app.visit.ticks = Default::default();
                }
            },
            |app, error| app.refused(&error),
        );
    }

    pub(crate) fn finish(&mut self, mut done: JobResult) {
        self.unanswered -= usize::from(done.was_change);
        if done.visit == self.visit.number {
            (done.apply)(self);
        } else if let Some(workspace) = done.keep_for.take() {
            self.parked.push((workspace, done));
        }
    }

    pub(super) fn unpark(&mut self) {
        let Some(here) = self.navigator.scope().map(|scope| &scope.workspace.name) else { return };
        let due: Vec<_> = self.parked.extract_if(.., |(name, _)| name == here).collect();
        for (_, done) in due {
            (done.apply)(self);
        }
    }

    pub(super) fn refused(&mut self, error: &Error) {
        self.show_message(explain(error), Tone::Bad);
        self.sign_in_after(error);
    }

    fn report(&mut self, scope: Scope, outcome: Outcome) {
        let tone = if outcome.warnings.is_empty() { Tone::Good } else { Tone::Warning };
        let mut sentences = vec![outcome.message];
        sentences.extend(wording::warnings(&outcome.warnings));
        self.show_message(sentences.join(". "), tone);
        self.visit.undo = outcome.undo.map(|undo| (scope, undo));
    }
}

/// Whether the ticks have done their work once `command` has.
pub(super) const fn uses_ticks(command: &Command) -> bool {
    matches!(
        command,
        Command::Triage(
            TriageCommand::Group(_) | TriageCommand::Run(_) | TriageCommand::Dismiss(_)
        )
    )
}
