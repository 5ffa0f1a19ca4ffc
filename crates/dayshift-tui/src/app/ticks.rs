//! Ticking rows, on the TODO and Triage tabs.

use dayshift_views::label::counted;
use dayshift_views::todo::TodoSummary;
use dayshift_views::{Command, Content, Tab, TodoCommand, TriageCommand};

use super::App;

impl App {
    pub(super) fn tick(&mut self) {
        if let Some(row) = self.triage_row().cloned() {
            self.visit.ticks.toggle(&row);
        } else if let Some(row) = self.todo_row().cloned() {
            self.visit.todo_ticks.toggle(&row);
        }
        if !self.position.reading {
            self.step_in_list(1, false);
        }
    }

    pub(super) fn tick_range(&mut self) {
        let to = self.row().unwrap_or(0);
        let pane = self.pane();
        match self.navigator.screen().map(|screen| &screen.content) {
            Some(Content::Todos(todos)) => self.visit.todo_ticks.extend_to(&todos.list.rows, to),
            Some(Content::Triage(triage)) => {
                self.visit.ticks.extend_to(&triage.sections[pane].list.rows, to);
            }
            _ => {}
        }
    }

    /// The ticked TODOs, while keys act on them. In a detail, keys act on what is being read.
    pub(super) fn ticked_todos(&self) -> &[TodoSummary] {
        let is_in_list = self.tab() == Tab::Todos && !self.position.reading;
        if is_in_list { self.visit.todo_ticks.rows() } else { &[] }
    }

    pub(super) fn ticked_ids(&self) -> Vec<String> {
        match self.tab() {
            Tab::Triage => self.visit.ticks.rows().iter().map(|row| row.id.clone()).collect(),
            _ => self.ticked_todos().iter().map(|row| row.id.clone()).collect(),
        }
    }

    /// Such as `3 TODOs`, if keys act on ticked rows.
    pub(crate) fn ticks_in_words(&self) -> Option<String> {
        match self.ticked_ids().len() {
            0 => None,
            _ if self.tab() == Tab::Triage => Some(self.visit.ticks.summary()),
            count => Some(counted(count as u64, "TODO")),
        }
    }

    /// Takes the ticks off rows that are no longer shown.
    pub(super) fn keep_shown_ticks(&mut self) {
        match self.navigator.screen().map(|screen| &screen.content) {
            Some(Content::Todos(todos)) => self.visit.todo_ticks.keep_among(&todos.list.rows),
            Some(Content::Triage(triage)) => self.visit.ticks.keep_shown(triage),
            _ => {}
        }
    }

    /// Takes off the ticks that have done their work once `command` has.
    pub(super) fn untick_after(&mut self, command: &Command) {
        match command {
            Command::Triage(
                TriageCommand::Group(_) | TriageCommand::Run(_) | TriageCommand::Dismiss(_),
            ) => self.visit.ticks = Default::default(),
            Command::Todo(TodoCommand::Apply(_, todos)) => {
                for todo in todos {
                    self.visit.todo_ticks.untick(&todo.id);
                }
            }
            _ => {}
        }
    }
}
