//! Calls that run on other threads, and what becomes of their answers.

use dayshift_api::{Client, Error, Result};
use dayshift_views::{
    Command, KeyedClient, Outcome, RequirementCommand, Scope, Tab, TodoCommand, Tone,
    TriageCommand, present_key, wording,
};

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
        self.send(command, None);
    }

    /// The same for a `form`, which closes if it is taken and otherwise shows why not.
    pub(super) fn send(&mut self, command: Command, form: Option<u64>) {
        if let Some(scope) = self.navigator.scope().cloned() {
            self.send_in(scope, command, form);
        }
    }

    pub(super) fn send_in(&mut self, scope: Scope, command: Command, form: Option<u64>) {
        let key = self.lock_form(form);
        let sent = command.clone();
        self.change(
            scope,
            move |client, scope| sent.run(&KeyedClient { client, key: key.as_deref() }, &scope.key),
            move |app, outcome| {
                app.close_form(form);
                app.untick_after(&command);
                if let Some(tab) = tab_added_to(&command) {
                    app.select_new(tab, outcome);
                }
            },
            move |app, error| app.form_refused(form, &error),
        );
    }

    /// Selects what was just added to the first list of `tab`, if that has the focus.
    pub(super) fn select_new(&mut self, tab: Tab, outcome: &Outcome) {
        if self.tab() == tab && self.pane() == 0 {
            self.select_id(outcome.subject.clone());
        }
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

/// The tab that lists what `command` makes, if it makes anything.
const fn tab_added_to(command: &Command) -> Option<Tab> {
    match command {
        Command::Todo(TodoCommand::Create { .. } | TodoCommand::Plan(_)) => Some(Tab::Todos),
        Command::Triage(TriageCommand::Report { .. }) => Some(Tab::Triage),
        Command::Requirement(RequirementCommand::Create { .. }) => Some(Tab::Requirements),
        _ => None,
    }
}

/// A request key, under which a change that is sent twice is made once.
pub(super) fn new_key() -> String {
    format!("director-{:032x}", fastrand::u128(..))
}
