//! Short forms. One stays open, with all that was typed, until the service has taken it.

use dayshift_api::requirement::Kind;
use dayshift_api::work::Priority;
use dayshift_api::{Error, GroupId};
use dayshift_views::inbox::InboxAction;
use dayshift_views::todo::{Draft, Field, read_due};
use dayshift_views::triage::{Destination, Dismissal, Grouping, Seen};
use dayshift_views::{
    Command, Decision, InboxCommand, Label, StateFilter, TodoCommand, TriageCommand, View,
};

use super::dialog::Dialog;
use super::editing::Editing;
use super::jobs::{LiveQuery, uses_ticks};
use super::moving::wrap_index;
use super::{App, Effect, explain};
use crate::input::Input;

/// The fields of a new TODO. The editor has the rest.
const QUICK: [Field; 6] =
    [Field::Title, Field::Due, Field::Priority, Field::Labels, Field::DependsOn, Field::Body];
const KINDS: [Kind; 3] = [Kind::Functional, Kind::Technical, Kind::Testing];

pub(crate) struct Form {
    pub(super) serial: u64,
    pub(crate) title: String,
    purpose: Purpose,
    pub(crate) fields: Vec<(&'static str, Control)>,
    pub(crate) focus: usize,
    /// What the due phrase would be saved as.
    pub(crate) due: LiveQuery<String, Label>,
    pub(crate) refusal: Option<String>,
    pub(crate) is_sent: bool,
}

enum Purpose {
    /// With the key that makes sending it twice add one.
    Create(String),
    Comment(String),
    Filter,
    NewGroup(Vec<Seen>),
    Move(Vec<Seen>),
    Dismiss(Vec<Seen>),
    /// About an item of the inbox, lacking only its text.
    Decide(Decision),
}

pub(crate) enum Control {
    /// With what to show while it is empty.
    Text(Input, &'static str),
    Choice(Vec<String>, usize),
}

fn text(value: &str, hint: &'static str) -> Control {
    Control::Text(Input::new(value), hint)
}

/// A choice of "any" or one of `all`.
fn any_of<T: Copy + PartialEq>(all: &[T], now: Option<T>, name: fn(T) -> String) -> Control {
    let names = ["any".to_owned()].into_iter().chain(all.iter().copied().map(name));
    let at = all.iter().position(|it| Some(*it) == now);
    Control::Choice(names.collect(), at.map_or(0, |at| at + 1))
}

impl Form {
    pub(super) const fn verb(&self) -> &'static str {
        match self.purpose {
            Purpose::Create(_) | Purpose::Comment(_) => "add",
            Purpose::Filter => "apply",
            Purpose::NewGroup(_) | Purpose::Move(_) => "preview",
            Purpose::Dismiss(_) => "dismiss",
            Purpose::Decide(_) => "send",
        }
    }

    /// Whether closing it would lose words. A filter or an id is quickly typed again.
    pub(super) fn holds_text(&self) -> bool {
        let is_typed = |(_, control): &(_, Control)| match control {
            Control::Text(input, _) => !input.text().trim().is_empty(),
            Control::Choice(..) => false,
        };
        !matches!(self.purpose, Purpose::Filter | Purpose::Move(_))
            && self.fields.iter().any(is_typed)
    }

    pub(super) fn input(&mut self) -> Option<&mut Input> {
        match &mut self.fields[self.focus].1 {
            Control::Text(input, _) if !self.is_sent => Some(input),
            _ => None,
        }
    }

    pub(super) fn press(&mut self, key: &str) {
        match &mut self.fields[self.focus].1 {
            _ if self.is_sent => {}
            Control::Text(input, _) => input.press(key),
            Control::Choice(names, at) => {
                *at = match key {
                    "Right" | "Space" => wrap_index(*at, 1, names.len()),
                    "Left" => wrap_index(*at, -1, names.len()),
                    _ => names.iter().position(|name| name.starts_with(key)).unwrap_or(*at),
                };
            }
        }
    }

    pub(super) fn point_at(&mut self, index: usize, choice: Option<usize>) {
        if let Some((_, control)) = self.fields.get_mut(index) {
            self.focus = index;
            if let Control::Choice(_, at) = control
                && let Some(choice) = choice
            {
                *at = choice;
            }
        }
    }

    fn value(&self, index: usize) -> String {
        match &self.fields[index].1 {
            Control::Text(input, _) => input.text().to_owned(),
            Control::Choice(names, at) => names[*at].clone(),
        }
    }

    /// What was chosen in an [`any_of`].
    fn one_of<T: Copy>(&self, index: usize, all: &[T]) -> Option<T> {
        match self.fields[index].1 {
            Control::Choice(_, at) => all.get(at.checked_sub(1)?).copied(),
            Control::Text(..) => None,
        }
    }

    /// The new TODO, and its key.
    pub(super) fn draft(&self) -> Option<(Draft, &str)> {
        let Purpose::Create(key) = &self.purpose else { return None };
        let mut draft = Draft::default();
        for (index, field) in QUICK.into_iter().enumerate() {
            draft.set(field, &self.value(index));
        }
        Some((draft, key))
    }
}

impl App {
    fn open_form(&mut self, title: String, purpose: Purpose, fields: Vec<(&'static str, Control)>) {
        let serial = self.next_serial();
        let form = Form {
            serial,
            title,
            purpose,
            fields,
            focus: 0,
            due: LiveQuery::default(),
            refusal: None,
            is_sent: false,
        };
        self.visit.dialogs.push(Dialog::Form(form.into()));
    }

    pub(super) fn open_new_todo(&mut self) {
        let control = |field| match field {
            Field::Priority => Control::Choice(Priority::ALL.map(|it| it.to_string()).into(), 2),
            Field::Due => text("", "Friday 5pm, in 3 business days"),
            Field::Labels => text("", "bug, docs"),
            Field::DependsOn => text("", "T-1, T-2"),
            Field::Body => Control::Text(Input::multiline(), "Markdown; Alt+Enter for a new line"),
            _ => text("", "What is to be done?"),
        };
        let key = format!("director-{:016x}", fastrand::u64(..));
        let fields = QUICK.map(|field| (field.title(), control(field)));
        self.open_form("New TODO".to_owned(), Purpose::Create(key), fields.into());
    }

    pub(super) fn open_comment(&mut self) {
        let Some(id) = self.todo_row().map(|row| row.id.clone()) else { return };
        let control = Control::Text(Input::multiline(), "Markdown; Alt+Enter for a new line");
        let fields = vec![("Comment", control)];
        self.open_form(format!("Comment on {id}"), Purpose::Comment(id), fields);
    }

    pub(super) fn open_decision(&mut self, title: String, hint: &'static str, decision: Decision) {
        let name = if decision.action == InboxAction::Answer { "Answer" } else { "Note" };
        let fields = vec![(name, Control::Text(Input::multiline(), hint))];
        self.open_form(title, Purpose::Decide(decision), fields);
    }

    pub(super) fn open_filter(&mut self) {
        let fields = match &self.navigator.location().view {
            View::Todos(filter) => vec![
                ("State", any_of(&StateFilter::ALL, filter.only, |it| it.name().to_owned())),
                ("Priority", any_of(&Priority::ALL, filter.priority, |it| it.to_string())),
                ("Label", text(&filter.label, "any")),
                ("Agent", text(&filter.agent, "any holder or assignee")),
            ],
            View::Requirements(it) => vec![("Kind", any_of(&KINDS, it.kind, |it| it.to_string()))],
            _ => return,
        };
        self.open_form("Filter".to_owned(), Purpose::Filter, fields);
    }

    pub(super) fn open_new_group(&mut self) {
        let title = format!("New group for {}", self.chosen_in_words());
        let fields = vec![("Title", text("", "that of the first"))];
        self.open_form(title, Purpose::NewGroup(self.chosen()), fields);
    }

    pub(super) fn open_move(&mut self) {
        let title = format!("Move {}", self.chosen_in_words());
        let ids = self.chosen();
        // Ticking rows and then standing on a group points at it.
        let pointed = self
            .group()
            .filter(|it| ids.iter().all(|row| row.id != it.id))
            .map(|it| it.group.id.to_string());
        let fields = vec![("Into", text(&pointed.unwrap_or_default(), "a group, such as G-1"))];
        self.open_form(title, Purpose::Move(ids), fields);
    }

    pub(super) fn open_dismiss(&mut self) {
        let ids = self.chosen();
        let words = self.chosen_in_words();
        let title = if ids.iter().all(|row| row.id.parse::<GroupId>().is_ok()) {
            format!("Dismiss {words}")
        } else {
            format!("Dismiss {words}, and all that is grouped with it")
        };
        self.open_form(title, Purpose::Dismiss(ids), vec![("Reason", text("", "optional"))]);
    }

    pub(super) fn form(&mut self, serial: u64) -> Option<&mut Form> {
        self.visit.dialogs.iter_mut().find_map(|dialog| match dialog {
            Dialog::Form(form) if form.serial == serial => Some(&mut **form),
            _ => None,
        })
    }

    pub(super) fn close_form(&mut self, serial: Option<u64>) {
        self.visit
            .dialogs
            .retain(|it| !matches!(it, Dialog::Form(it) if Some(it.serial) == serial));
    }

    /// Shows a refusal in its form, with the cursor in the field at fault.
    pub(super) fn form_refused(&mut self, serial: Option<u64>, error: &Error) {
        let Some(form) = serial.and_then(|serial| self.form(serial)) else {
            return self.refused(error);
        };
        if form.draft().is_some()
            && let Some(index) =
                QUICK.iter().position(|it| Some(it.name()) == error.field.as_deref())
        {
            form.focus = index;
        }
        form.is_sent = false;
        form.refusal = Some(explain(error));
        self.sign_in_after(error);
    }

    pub(super) fn submit(&mut self) {
        let Some(scope) = self.navigator.scope().cloned() else { return };
        let Some(Dialog::Form(form)) = self.visit.dialogs.last_mut() else { return };
        form.is_sent = true;
        form.refusal = None;
        let serial = Some(form.serial);
        let first = form.value(0);
        let command = match &form.purpose {
            Purpose::Create(key) => {
                let draft = form.draft().map(|(draft, _)| draft).unwrap_or_default();
                Command::from(TodoCommand::Create { draft: draft.into(), key: Some(key.clone()) })
            }
            Purpose::Comment(_) if first.trim().is_empty() => return self.close_dialog(),
            Purpose::Comment(id) => TodoCommand::Comment { id: id.clone(), text: first }.into(),
            Purpose::Dismiss(ids) => {
                TriageCommand::Dismiss(Dismissal { rows: ids.clone(), reason: first }).into()
            }
            Purpose::Decide(decision) => {
                InboxCommand::Decide(Decision { text: first, ..decision.clone() }).into()
            }
            Purpose::Filter => return self.apply_filter(),
            Purpose::NewGroup(ids) | Purpose::Move(ids) => {
                let is_new = matches!(form.purpose, Purpose::NewGroup(_));
                let to = if is_new {
                    Destination::New(first)
                } else {
                    Destination::Group(first.as_str().into())
                };
                let grouping = Grouping { rows: ids.clone(), to };
                return self.preview(grouping, serial);
            }
        };
        let creates = form.draft().is_some();
        let uses_ticks = uses_ticks(&command);
        self.change(
            scope,
            move |client, scope| command.run(client, &scope.key),
            move |app, outcome| {
                app.close_form(serial);
                if creates {
                    app.select_new(outcome);
                } else if uses_ticks {
                    app.visit.ticks = Default::default();
                }
            },
            move |app, error| app.form_refused(serial, &error),
        );
    }

    fn apply_filter(&mut self) {
        let Some(Dialog::Form(form)) = self.visit.dialogs.pop() else { return };
        self.filter(|view| match view {
            View::Todos(filter) => {
                filter.only = form.one_of(0, &StateFilter::ALL);
                filter.priority = form.one_of(1, &Priority::ALL);
                filter.label = form.value(2);
                filter.agent = form.value(3);
            }
            View::Requirements(filter) => filter.kind = form.one_of(0, &KINDS),
            _ => {}
        });
    }

    pub(super) fn move_form_to_editor(&mut self) {
        let Some(Dialog::Form(form)) = self.visit.dialogs.last() else { return };
        if let Some((draft, key)) = form.draft()
            && let Some(scope) = self.navigator.scope()
        {
            let editing = Editing::of_new(scope, draft, key, form.serial);
            self.effects.push(Effect::Edit(editing.into()));
        }
    }

    pub(super) fn read_due(&mut self) {
        let Some(Dialog::Form(form)) = self.visit.dialogs.last_mut() else { return };
        let Some((draft, _)) = form.draft() else { return };
        let Some(scope) = self.navigator.scope() else { return };
        let serial = form.serial;
        let phrase = draft.get(Field::Due).to_owned();
        if form.due.start(&phrase) {
            let scope = scope.clone();
            self.query(
                move |client| (!phrase.is_empty()).then(|| read_due(client, &scope, &phrase)),
                move |app, reading| {
                    if let Some(form) = app.form(serial) {
                        form.due.receive(reading);
                    }
                },
            );
        }
    }
}
