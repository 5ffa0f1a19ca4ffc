//! What the keys of the TODO and Triage tabs do.

use dayshift_api::work::Priority;
use dayshift_views::todo::Action;
use dayshift_views::triage::{Destination, GroupDetail, Grouping, Seen};
use dayshift_views::{Command, Detail, Label, TodoChange, TodoFilter, Tone, TriageCommand, View};

use super::App;
use super::dialog::{Button, ButtonAction, Dialog, Question};
use crate::input::Input;

impl App {
    /// Carries out a command on the selected TODO.
    pub(super) fn act(&mut self, change: TodoChange) {
        if let Some(row) = self.todo_row() {
            self.command(change.to(row.seen()).into());
        }
    }

    pub(super) fn undo(&mut self) {
        if self.unanswered > 0 {
            // What is kept would take back the change before that one.
            self.show_message(
                "The last change is still being saved, so nothing was undone",
                Tone::Warning,
            );
        } else if let Some((scope, command)) = self.visit.undo.take() {
            self.command_in(scope, command);
        }
    }

    pub(super) fn confirm(&mut self, title: &str, lines: Vec<Label>, command: Command) {
        let buttons = vec![
            Button::new('y', title, ButtonAction::Command(command)),
            Button::new('n', "Change nothing", ButtonAction::Nothing),
        ];
        self.visit.dialogs.push(Dialog::Question(Question::new(title, lines, buttons)));
    }

    /// Like [`Self::act`], but asks first if that would take the TODO from its holder.
    pub(super) fn act_after_warning(&mut self, action: Action, change: TodoChange) {
        let Some(row) = self.todo_row() else { return };
        let command = change.to(row.seen()).into();
        match row.warning(action) {
            Some(text) => {
                self.confirm(action.title(), vec![Label::new(text, Tone::Plain)], command)
            }
            None => self.command(command),
        }
    }

    pub(super) fn ask_for_priority(&mut self) {
        let Some(row) = self.todo_row() else { return };
        let button = |(key, priority): (char, Priority)| {
            let command = TodoChange::Reprioritise(priority).to(row.seen()).into();
            Button::new(key, priority.to_string(), ButtonAction::Command(command))
        };
        let buttons = "chml".chars().zip(Priority::ALL).map(button).collect();
        let lines = vec![Label::new(&row.title, Tone::Plain)];
        let mut question = Question::new(&format!("Priority of {}", row.id), lines, buttons);
        question.highlighted = Priority::ALL.iter().position(|it| *it == row.priority).unwrap_or(0);
        self.visit.dialogs.push(Dialog::Question(question));
    }

    pub(crate) fn searched(&self) -> &str {
        match &self.navigator.location().view {
            View::Todos(filter) => &filter.search,
            View::Requirements(filter) => &filter.search,
            _ => "",
        }
    }

    pub(super) fn start_search(&mut self) {
        self.position.reading = false;
        self.visit.search = Some(Input::new(self.searched()));
    }

    pub(super) fn search_for(&mut self, text: String) {
        self.filter(|view| match view {
            View::Todos(filter) => filter.search = text,
            View::Requirements(filter) => filter.search = text,
            _ => {}
        });
    }

    pub(super) fn clear_filter(&mut self) {
        self.filter(|view| match view {
            View::Todos(it) => *it = TodoFilter { show_done: it.show_done, ..Default::default() },
            _ => *view = view.tab().view(),
        });
    }

    pub(super) fn show_more_or_less(&mut self) {
        // An unfinished TODO is in both lists, so it stays selected.
        let kept = self.todo_row().filter(|row| !row.status.is_finished() && !row.pinned);
        let kept = kept.map(|row| row.id.clone());
        self.filter(|view| match view {
            View::Todos(filter) => filter.show_done = !filter.show_done,
            View::Triage(filter) => filter.show_all = !filter.show_all,
            _ => {}
        });
        self.select_id(kept);
    }

    pub(super) fn tick(&mut self) {
        if let Some(row) = self.triage_row().cloned() {
            self.visit.ticks.toggle(&row);
            if !self.position.reading {
                self.step_in_list(1, false);
            }
        }
    }

    pub(super) fn tick_range(&mut self) {
        let mut ticks = self.visit.ticks.clone();
        ticks.extend_to(self.triage_rows(), self.row().unwrap_or(0));
        self.visit.ticks = ticks;
    }

    pub(super) fn group(&self) -> Option<&GroupDetail> {
        match self.detail()? {
            Detail::Group(detail) => Some(detail),
            _ => None,
        }
    }

    /// What a decision is about: the ticked rows, or else the selected one, or a run's group.
    pub(super) fn chosen(&self) -> Vec<Seen> {
        match (self.visit.ticks.rows(), self.triage_row()) {
            ([], Some(row)) if row.tickable => vec![row.seen()],
            ([], _) => Vec::from_iter(self.group().map(GroupDetail::seen)),
            (ticked, _) => ticked.to_vec(),
        }
    }

    /// The chosen rows in words.
    pub(super) fn chosen_in_words(&self) -> String {
        match &self.chosen()[..] {
            [only] => only.id.clone(),
            _ => self.visit.ticks.summary(),
        }
    }

    /// What merges the ticked rows, or with none, the selected group into its best lookalike.
    pub(super) fn merging(&self) -> Option<Grouping> {
        match self.visit.ticks.rows() {
            [] => self.group()?.lookalikes.first()?.merge.clone(),
            [_] => None,
            rows => Some(Grouping { rows: rows.to_vec(), to: Destination::Consolidated }),
        }
    }

    pub(super) fn merge(&mut self) {
        if let Some(grouping) = self.merging() {
            self.preview(grouping, None);
        }
    }

    /// Counts what a grouping would move, and then asks. `form` is the one that it came from.
    pub(super) fn preview(&mut self, grouping: Grouping, form: Option<u64>) {
        let Some(scope) = self.navigator.scope().cloned() else { return };
        let asked_at = self.navigator.location().clone();
        self.query(
            move |client| grouping.preview(client, &scope),
            move |app, preview| {
                // A question that came unawaited would take a key meant for something else.
                let is_awaited = match form {
                    Some(form) => app.form(form).is_some(),
                    None => !app.is_modal() && *app.navigator.location() == asked_at,
                };
                match preview {
                    _ if !is_awaited => {}
                    Err(error) => app.form_refused(form, &error),
                    Ok(preview) => {
                        app.close_form(form);
                        let Some((_, grouping)) = preview.answer else {
                            return app.show_message(preview.question, Tone::Plain);
                        };
                        let mut lines = vec![Label::new(preview.question, Tone::Plain)];
                        lines.extend(
                            preview.warnings.iter().map(|it| Label::new(it, Tone::Warning)),
                        );
                        app.confirm("Move them", lines, TriageCommand::Group(grouping).into());
                    }
                }
            },
        );
    }

    pub(super) fn run_chosen(&mut self) {
        let ids = self.chosen();
        let words = self.chosen_in_words();
        if ids.len() == 1 {
            return self.command(TriageCommand::Run(ids).into());
        }
        let question = format!("Run {words}? Each group can become a TODO.");
        self.confirm(
            "Run them",
            vec![Label::new(question, Tone::Plain)],
            TriageCommand::Run(ids).into(),
        );
    }

    pub(super) fn ask_to_run_all(&mut self) {
        let question =
            Label::new("Run every group that waits? Each can become a TODO.", Tone::Plain);
        self.confirm("Run all", vec![question], TriageCommand::Run(Vec::new()).into());
    }

    pub(super) fn retry_group(&mut self) {
        if let Some(detail) = self.group() {
            self.command(TriageCommand::Retry(detail.group.id.to_string()).into());
        }
    }

    pub(super) fn go_to_its_todo(&mut self) {
        if let Some(location) = self.triage_row().and_then(|row| Some(row.todo.clone()?.target)) {
            self.follow(location, false);
        }
    }
}
