//! The forms that add TODOs, and those that write to one.

use dayshift_api::work::{Priority, TodoCreate};
use dayshift_views::todo::{Action, Draft, Edit, Field, Outline};
use dayshift_views::{TodoCommand, Tone};

use super::editing::Editing;
use super::form::{Form, FormField, MARKDOWN, ONE_ON_EACH_LINE};
use super::keys::{Binding, key};
use super::{App, Effect};

/// The fields of a new TODO. The editor has the rest.
const QUICK: [Field; 10] = [
    Field::Title,
    Field::Due,
    Field::Priority,
    Field::Labels,
    Field::DependsOn,
    Field::Parent,
    Field::Start,
    Field::Paths,
    Field::Steps,
    Field::Body,
];

pub(super) fn priority_field(name: &'static str, caption: &'static str) -> FormField {
    let usual = Priority::ALL.iter().position(|it| *it == Priority::default());
    FormField::choice(name, caption, Priority::ALL, usual.unwrap_or(0))
}

fn field_of(draft: &Draft, field: Field) -> FormField {
    let name = field.name();
    let caption = field.title();
    let empty = match field {
        Field::Priority => priority_field(name, caption),
        Field::Title => FormField::line(name, caption, "What is to be done?"),
        Field::Steps => FormField::lines(name, caption, ONE_ON_EACH_LINE),
        Field::Body => FormField::lines(name, caption, MARKDOWN),
        _ => FormField::line(name, caption, field.example()),
    };
    empty.holding(draft.get(field))
}

impl App {
    pub(super) fn new_todo_keys(&self) -> Vec<Binding> {
        if !self.may_type_ahead::<TodoCreate>() {
            return Vec::new();
        }
        vec![
            key("n", "new", "add a TODO", |app| app.open_new_todo(&Draft::default())),
            key("N", "", "add several, from an outline", App::open_plan).titled("Plan"),
        ]
    }

    fn open_new_todo(&mut self, start: &Draft) {
        let fields = QUICK.map(|field| field_of(start, field)).into();
        let mut form = Form::for_command("New TODO", "add", fields, |values| TodoCommand::Create {
            draft: values.onto(Draft::default()).into(),
            key: None,
        });
        form.has_editor = true;
        self.open_form(form);
    }

    pub(super) fn open_new_subtask(&mut self) {
        let mut draft = Draft::default();
        draft.set(Field::Parent, self.selected().unwrap_or_default());
        self.open_new_todo(&draft);
    }

    pub(super) fn move_form_to_editor(&mut self) {
        if let Some((form, scope)) = self.top_form().zip(self.navigator.scope()) {
            let editing = Editing::of_new(scope, form.values().onto(Draft::default()), form);
            self.effects.push(Effect::Edit(editing.into()));
        }
    }

    fn open_plan(&mut self) {
        let empty = Draft::default();
        let fields = vec![
            FormField::lines("outline", "Outline", "Paste it, or Alt+Enter for a new line"),
            FormField::choice("order", "Order", ["any", "each waits for the one before it"], 0),
            field_of(&empty, Field::Priority),
            field_of(&empty, Field::Labels),
            field_of(&empty, Field::Parent),
        ];
        let form = Form::for_command("New TODOs", "add", fields, |values| {
            TodoCommand::Plan(Outline {
                text: values.text("outline"),
                in_order: values.chosen("order") == 1,
                parent: values.text(Field::Parent.name()),
                priority: Some(Priority::ALL[values.chosen(Field::Priority.name())]),
                labels: values.text(Field::Labels.name()),
            })
        });
        self.open_form(form.noting(Outline::GUIDE, Tone::Quiet));
    }

    pub(super) fn open_dates_and_paths(&mut self) {
        let Some((detail, scope)) = self.todo_detail().zip(self.navigator.scope()) else { return };
        let scope = scope.clone();
        let edit = Edit::of(&detail.todo);
        let fields = [Field::Due, Field::Start, Field::Paths].map(|it| field_of(&edit.base, it));
        let title = format!("Dates and paths of {}", edit.id);
        self.open_form(Form::new(title, "save", fields.into(), move |app, values| {
            let edit = Edit { typed: values.onto(edit.base.clone()), ..edit.clone() };
            app.save(Editing::of_todo(&scope, edit), Some(values.form));
        }));
    }

    pub(super) fn open_comment(&mut self) {
        let Some(id) = self.todo_row().map(|row| row.id.clone()) else { return };
        let fields = vec![FormField::lines("text", "Comment", MARKDOWN)];
        self.open_form(Form::new(format!("Comment on {id}"), "add", fields, move |app, values| {
            let text = values.text("text");
            if text.trim().is_empty() {
                return app.close_form(Some(values.form));
            }
            app.send(TodoCommand::Comment { id: id.clone(), text }.into(), Some(values.form));
        }));
    }

    pub(super) fn open_question(&mut self) {
        let Some(todo) = self.todo_row().map(|row| row.seen()) else { return };
        let fields = vec![
            FormField::lines("question", "Question", MARKDOWN),
            FormField::lines("options", "Answers", ONE_ON_EACH_LINE),
        ];
        let title = format!("Ask about {}", todo.id);
        let form = Form::for_command(title, "ask", fields, move |values| TodoCommand::Ask {
            todo: todo.clone(),
            question: values.text("question"),
            options: values.text("options"),
        });
        self.open_form(form.noting(Action::Ask.consequence(), Tone::Quiet));
    }
}
