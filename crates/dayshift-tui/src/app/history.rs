//! Looking back: taking back the last change or an earlier one, and reading old comments.

use dayshift_api::work::Comment;
use dayshift_views::label::{self, counted};
use dayshift_views::todo::{HistoryEntry, comments};
use dayshift_views::triage::{DecisionSummary, Decisions};
use dayshift_views::{Label, Listing, RowRange, TodoCommand, Tone, TriageCommand};

use super::App;
use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::menu::{Entry, Menu};

const ALL: RowRange = RowRange::first(RowRange::MAX_ROWS);

impl App {
    pub(super) fn undo(&mut self) {
        if self.unanswered > 0 {
            // What is kept would take back the change before that one.
            self.show_message(
                "The last change is still being saved, so nothing was undone",
                Tone::Warning,
            );
        } else if let Some((scope, command)) = self.visit.undo.take() {
            self.send_in(scope, command, None);
        }
    }

    pub(super) fn open_history(&mut self) {
        let Some(id) = self.todo_row().map(|row| row.id.clone()) else { return };
        self.load_menu(
            Menu::new(format!("History of {id}"), "undo", "Nothing has happened to it."),
            move |client, scope| Ok(HistoryEntry::load(client, scope, &id, &ALL)?.rows),
            App::history_entry,
        );
    }

    fn history_entry(&self, past: HistoryEntry) -> Entry {
        let HistoryEntry { event, changes, undo } = past;
        let entry = Entry::new(&event.text, changes.join("; "), label::ago(event.at, self.now));
        let Some(undo) = undo else { return entry };
        let texts = [event.text].into_iter().chain(changes);
        let lines = Vec::from_iter(texts.map(|text| Label::new(text, Tone::Plain)));
        entry.doing(move |app| {
            app.confirm("Undo it", lines.clone(), TodoCommand::Undo(vec![undo.clone()]).into());
        })
    }

    pub(super) fn open_decisions(&mut self) {
        self.load_menu(
            Menu::new("Past decisions", "undo", Decisions::WHEN_EMPTY),
            |client, scope| Ok(Decisions::load(client, scope, &ALL)?.list.rows),
            App::decision_entry,
        );
    }

    fn decision_entry(&self, past: DecisionSummary) -> Entry {
        let made = format!("{}, {}", past.by, label::ago(past.at, self.now));
        let note = past.state.map_or(made, |state| state.text);
        let entry = Entry::new(format!("{}  {}", past.id, past.text), &past.title, note);
        if !past.can_undo {
            return entry;
        }
        let lines = [past.text, past.title].map(|text| Label::new(text, Tone::Plain));
        entry.doing(move |app| {
            let command = TriageCommand::Undo(past.id.clone()).into();
            app.confirm(&format!("Undo {}", past.id), lines.to_vec(), command);
        })
    }

    pub(super) fn read_comments(&mut self) {
        let Some(id) = self.todo_row().map(|row| row.id.clone()) else { return };
        let title = format!("Comments on {id}, newest first");
        self.preview(
            None,
            move |client, scope| comments(client, scope, &id, &ALL),
            move |app, comments| app.show_comments(&title, &comments),
        );
    }

    fn show_comments(&mut self, title: &str, comments: &Listing<Comment>) {
        let mut lines = Vec::new();
        for comment in &comments.rows {
            let ago = label::ago(comment.at.timestamp(), self.now);
            let byline = format!("{} {} · {ago}", comment.author, label::commented(comment.kind));
            lines.push(Label::new(byline, Tone::Active));
            lines.extend(comment.text.lines().map(|line| Label::new(line, Tone::Plain)));
        }
        let older = comments.total.saturating_sub(comments.rows.len() as u64);
        if older > 0 {
            lines.push(Label::new(format!("and {}", counted(older, "older one")), Tone::Quiet));
        }
        let buttons = vec![Button::new('n', "Close", ButtonAction::Stay)];
        self.visit.dialogs.push(Dialog::Question(Question::new(title, lines, buttons)));
    }
}
