//! Short forms. One stays open, with all that was typed, until the service has taken it.

use std::rc::Rc;

use dayshift_api::Error;
use dayshift_views::todo::{Draft, Field, read_due};
use dayshift_views::{Command, Label, Tone};

use super::dialog::Dialog;
use super::jobs::{LiveQuery, new_key};
use super::moving::wrap_index;
use super::{App, explain};
use crate::input::Input;

pub(super) const MARKDOWN: &str = "Markdown; Alt+Enter for a new line";
pub(super) const ONE_ON_EACH_LINE: &str = "One on each line; Alt+Enter for a new line";

pub(crate) struct Form {
    pub(super) serial: u64,
    /// What makes sending it twice act once.
    pub(super) key: String,
    pub(crate) title: String,
    /// The footer's word for sending it.
    pub(super) verb: &'static str,
    /// What to know before sending it.
    pub(crate) notes: Vec<Label>,
    pub(crate) fields: Vec<FormField>,
    pub(crate) focus: usize,
    /// What the due phrase would be saved as.
    pub(crate) due: LiveQuery<String, Label>,
    pub(crate) refusal: Option<String>,
    pub(crate) is_sent: bool,
    /// Whether it can go on in the editor, as a new TODO can.
    pub(super) has_editor: bool,
    is_quick: bool,
    on_submit: OnSubmit,
}

type OnSubmit = Rc<dyn Fn(&mut App, &Values)>;

#[derive(Clone)]
pub(crate) struct FormField {
    /// As an error gives it.
    pub(crate) name: &'static str,
    pub(crate) caption: &'static str,
    /// What stands above it and those that follow, if anything.
    pub(crate) heading: Option<&'static str>,
    pub(crate) control: Control,
    /// Its text when the form opened.
    initial: String,
}

#[derive(Clone)]
pub(crate) enum Control {
    /// With what to show while it is empty.
    Text(Input, &'static str),
    Choice(Vec<String>, usize),
}

/// What a form held when it was sent.
pub(super) struct Values {
    pub(super) form: u64,
    fields: Vec<FormField>,
}

impl FormField {
    fn new(name: &'static str, caption: &'static str, control: Control) -> Self {
        Self { name, caption, heading: None, control, initial: String::new() }
    }

    pub(super) fn line(name: &'static str, caption: &'static str, hint: &'static str) -> Self {
        Self::new(name, caption, Control::Text(Input::default(), hint))
    }

    pub(super) fn lines(name: &'static str, caption: &'static str, hint: &'static str) -> Self {
        Self::new(name, caption, Control::Text(Input::multiline(), hint))
    }

    /// A choice among `names`, of which that at `chosen` is chosen.
    pub(super) fn choice(
        name: &'static str,
        caption: &'static str,
        names: impl IntoIterator<Item = impl ToString>,
        chosen: usize,
    ) -> Self {
        let names = names.into_iter().map(|name| name.to_string()).collect();
        Self::new(name, caption, Control::Choice(names, chosen))
    }

    /// The same box, with `text` in it to start from.
    pub(super) fn holding(mut self, text: &str) -> Self {
        if let Control::Text(input, _) = &mut self.control {
            input.paste(text);
            input.text().clone_into(&mut self.initial);
        }
        self
    }

    pub(super) fn under(self, heading: &'static str) -> Self {
        Self { heading: Some(heading), ..self }
    }

    fn text(&self) -> &str {
        match &self.control {
            Control::Text(input, _) => input.text(),
            Control::Choice(names, at) => &names[*at],
        }
    }

    fn is_typed_in(&self) -> bool {
        let is_changed = self.text() != self.initial && !self.text().trim().is_empty();
        matches!(self.control, Control::Text(..)) && is_changed
    }
}

impl Values {
    fn field(&self, name: &str) -> Option<&FormField> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub(super) fn text(&self, name: &str) -> String {
        self.field(name).map(FormField::text).unwrap_or_default().to_owned()
    }

    /// The place of what was chosen.
    pub(super) fn chosen(&self, name: &str) -> usize {
        match self.field(name).map(|field| &field.control) {
            Some(Control::Choice(_, at)) => *at,
            _ => 0,
        }
    }

    /// `draft`, with those of a TODO's fields that the form has.
    pub(super) fn onto(&self, mut draft: Draft) -> Draft {
        for field in Field::ALL {
            if let Some(typed) = self.field(field.name()) {
                draft.set(field, typed.text());
            }
        }
        draft
    }
}

impl Form {
    pub(super) fn new(
        title: impl Into<String>,
        verb: &'static str,
        fields: Vec<FormField>,
        on_submit: impl Fn(&mut App, &Values) + 'static,
    ) -> Self {
        Self {
            serial: 0,
            key: new_key(),
            title: title.into(),
            verb,
            notes: Vec::new(),
            fields,
            focus: 0,
            due: LiveQuery::default(),
            refusal: None,
            is_sent: false,
            has_editor: false,
            is_quick: false,
            on_submit: Rc::new(on_submit),
        }
    }

    /// One that carries out the command which its values make.
    pub(super) fn for_command<C: Into<Command>>(
        title: impl Into<String>,
        verb: &'static str,
        fields: Vec<FormField>,
        command: impl Fn(&Values) -> C + 'static,
    ) -> Self {
        Self::new(title, verb, fields, move |app, values| {
            app.send(command(values).into(), Some(values.form));
        })
    }

    pub(super) fn noting(mut self, note: impl Into<String>, tone: Tone) -> Self {
        self.notes.push(Label::new(note, tone));
        self
    }

    /// One that closes without a question, since a filter or an id is quickly typed again.
    pub(super) fn quick(self) -> Self {
        Self { is_quick: true, ..self }
    }

    /// Whether closing it would lose words.
    pub(super) fn holds_text(&self) -> bool {
        !self.is_quick && self.fields.iter().any(FormField::is_typed_in)
    }

    pub(super) fn values(&self) -> Values {
        Values { form: self.serial, fields: self.fields.clone() }
    }

    pub(super) fn input(&mut self) -> Option<&mut Input> {
        match &mut self.fields[self.focus].control {
            Control::Text(input, _) if !self.is_sent => Some(input),
            _ => None,
        }
    }

    pub(super) fn press(&mut self, key: &str) {
        match &mut self.fields[self.focus].control {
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
        if let Some(field) = self.fields.get_mut(index) {
            self.focus = index;
            if let Control::Choice(_, at) = &mut field.control
                && let Some(choice) = choice
            {
                *at = choice;
            }
        }
    }
}

impl App {
    pub(super) fn open_form(&mut self, form: Form) {
        let form = Form { serial: self.next_serial(), ..form };
        self.visit.dialogs.push(Dialog::Form(form.into()));
    }

    pub(super) fn form(&mut self, serial: u64) -> Option<&mut Form> {
        self.visit.dialogs.iter_mut().find_map(|dialog| match dialog {
            Dialog::Form(form) if form.serial == serial => Some(&mut **form),
            _ => None,
        })
    }

    /// Locks a form while it is on its way, and gives its key.
    pub(super) fn lock_form(&mut self, serial: Option<u64>) -> Option<String> {
        let form = self.form(serial?)?;
        form.is_sent = true;
        form.refusal = None;
        Some(form.key.clone())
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
        let at_fault = form.fields.iter().position(|it| Some(it.name) == error.field.as_deref());
        form.focus = at_fault.unwrap_or(form.focus);
        form.is_sent = false;
        form.refusal = Some(explain(error));
        self.sign_in_after(error);
    }

    pub(super) fn submit(&mut self) {
        let Some(Dialog::Form(form)) = self.visit.dialogs.last() else { return };
        let on_submit = form.on_submit.clone();
        let values = form.values();
        if self.navigator.scope().is_some() {
            self.lock_form(Some(values.form));
            on_submit(self, &values);
        }
    }

    pub(super) fn read_due(&mut self) {
        let Some(Dialog::Form(form)) = self.visit.dialogs.last_mut() else { return };
        let Some(due) = form.fields.iter().find(|it| it.name == Field::Due.name()) else { return };
        let Some(scope) = self.navigator.scope() else { return };
        let serial = form.serial;
        let phrase = due.text().trim().to_owned();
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
