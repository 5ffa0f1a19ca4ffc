//! The keys that act on the selected TODO, or on the ticked ones.

use dayshift_api::work::{Priority, TodoUpdate};
use dayshift_views::label::counted;
use dayshift_views::todo::{Action, Field, Seen, TodoDetail, TodoSummary};
use dayshift_views::{Detail, Label, TodoChange, TodoCommand, TodoFilter, Tone, View};

use super::App;
use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::form::{Form, FormField};
use super::keys::{Binding, key, keyless};

/// The most TODOs that a question spells out.
const MAX_NAMED: usize = 8;

impl App {
    pub(super) fn todos_tab_keys(&self) -> Vec<Binding> {
        let has_ticks = !self.ticked_todos().is_empty();
        let open = self.open_key("read it");
        let mut keys = vec![
            key("Esc", "untick", "", |app| app.visit.todo_ticks = Default::default())
                .when(has_ticks),
            self.clear_key(),
            if has_ticks { open.off_the_footer() } else { open },
        ];
        keys.extend(self.new_todo_keys());
        keys.extend(self.todo_keys());
        let detail = self.todo_detail().filter(|_| !has_ticks);
        keys.extend([
            key("/", "search", "search", App::start_search),
            key("f", "filter", "filter", App::open_filter),
            key("s", "show done", "Show Done, on or off", App::show_more_or_less),
            keyless("list its subtasks", App::list_subtasks)
                .when(detail.is_some_and(|it| !it.tree.is_empty())),
            keyless("read all its comments", App::read_comments)
                .when(detail.is_some_and(|it| !it.todo.comments().is_empty())),
        ]);
        if self.may::<TodoUpdate>() {
            let can_tick = !self.position.reading && self.row().is_some();
            let can_edit = detail.is_some_and(|it| it.row.allows(Action::Edit));
            keys.extend([
                key("Space", "tick", "tick it", App::tick).when(can_tick),
                key("v", "", "tick all from the last ticked", App::tick_range).when(can_tick),
                keyless("set its due date, start date or paths", App::open_dates_and_paths)
                    .when(can_edit),
                keyless("add a subtask", App::open_new_subtask).when(can_edit),
            ]);
        }
        keys
    }

    pub(super) fn todo_keys(&self) -> Vec<Binding> {
        use Action::*;
        let chosen = self.chosen_todos();
        let is_one = self.ticked_todos().is_empty() && !chosen.is_empty();
        let history = key("U", "", "its history, to undo a change", App::open_history).when(is_one);
        if !self.may::<TodoUpdate>() {
            return vec![Binding { help: "its history", ..history }];
        }
        let can = |action| chosen.iter().any(|row| row.allows(action));
        let offer = |keys, action: Action, run: fn(&mut App)| {
            key(keys, action.hint(), action.description(), run)
                .titled(action.title())
                .when(can(action))
        };
        let edit = offer("e", Edit, App::edit_selected).when(is_one);
        let mut keys = vec![
            Binding { help: "edit it in $EDITOR", ..edit },
            offer("c", Complete, |app| app.act(Complete, TodoChange::Complete)),
            offer("r", Revoke, |app| app.act(Revoke, TodoChange::Revoke)),
            offer("o", Reopen, |app| app.act(Reopen, TodoChange::Reopen)),
            offer("o", Restore, |app| app.act(Restore, TodoChange::Restore)),
            offer("R", Resume, |app| app.act(Resume, TodoChange::Resume)),
            offer("p", Reprioritise, App::ask_for_priority),
        ];
        let rarer = [
            offer("m", Comment, App::open_comment).when(is_one),
            key("a", "", "add steps", App::open_new_steps).when(is_one && can(Edit)),
            offer("P", Park, App::open_park),
            offer("M", Move, App::open_move_to_workspace),
            offer("x", Cancel, |app| app.act(Cancel, TodoChange::Cancel)),
            offer("D Delete", Delete, |app| app.act(Delete, TodoChange::Delete)),
            history,
            offer("", Ask, App::open_question).when(is_one),
            keyless("add labels", |app| {
                app.open_field("Label", Field::Labels, "api, docs", TodoChange::AddLabels);
            })
            .when(can(Edit)),
            keyless("take labels off", |app| {
                app.open_field("Unlabel", Field::Labels, "api, docs", TodoChange::RemoveLabels);
            })
            .when(can(Edit)),
            keyless("assign to an agent", |app| {
                app.open_field("Assign", Field::Assignee, "nobody", TodoChange::Assign);
            })
            .when(can(Edit)),
            keyless("set the parent", |app| {
                app.open_field("Parent of", Field::Parent, "no parent", TodoChange::SetParent);
            })
            .when(can(Edit)),
        ];
        keys.extend(rarer.map(Binding::off_the_footer));
        keys
    }

    pub(super) fn todo_detail(&self) -> Option<&TodoDetail> {
        match self.detail()? {
            Detail::Todo(detail) => Some(detail),
            _ => None,
        }
    }

    /// What an action is about: the ticked TODOs, or else the selected one.
    fn chosen_todos(&self) -> Vec<&TodoSummary> {
        match self.ticked_todos() {
            [] => Vec::from_iter(self.todo_row()),
            ticked => ticked.iter().collect(),
        }
    }

    fn seen_todos(&self) -> Vec<Seen> {
        self.chosen_todos().into_iter().map(TodoSummary::seen).collect()
    }

    /// `T-1`, or `3 TODOs`.
    fn todos_in_words(&self) -> String {
        match &self.chosen_todos()[..] {
            [only] => only.id.clone(),
            all => counted(all.len() as u64, "TODO"),
        }
    }

    /// Names the chosen TODOs, since ticked ones may have scrolled out of view.
    fn todo_lines(&self) -> Vec<Label> {
        let chosen = self.chosen_todos();
        let name =
            |row: &&TodoSummary| Label::new(format!("{} {}", row.id, row.title), Tone::Plain);
        let mut lines = Vec::from_iter(chosen.iter().take(MAX_NAMED).map(name));
        if chosen.len() > MAX_NAMED {
            lines.push(Label::new(format!("and {} more", chosen.len() - MAX_NAMED), Tone::Quiet));
        }
        lines
    }

    /// Who would lose their TODO.
    fn warnings(&self, action: Action) -> Vec<Label> {
        let warnings = self.chosen_todos().into_iter().filter_map(|row| row.warning(action));
        warnings.map(|text| Label::new(text, Tone::Warning)).collect()
    }

    /// Changes the chosen TODOs. It asks first if they were ticked, or if a holder would lose one.
    fn act(&mut self, action: Action, change: TodoChange) {
        let command = TodoCommand::Apply(change, self.seen_todos()).into();
        let mut lines = self.warnings(action);
        if !self.ticked_todos().is_empty() {
            lines.extend(self.todo_lines());
        }
        if lines.is_empty() {
            self.command(command);
        } else {
            self.confirm(&format!("{} {}", action.title(), self.todos_in_words()), lines, command);
        }
    }

    fn ask_for_priority(&mut self) {
        let button = |(key, priority): (char, Priority)| {
            let command = TodoCommand::Apply(TodoChange::Reprioritise(priority), self.seen_todos());
            Button::new(key, priority.to_string(), ButtonAction::Command(command.into()))
        };
        let buttons = "chml".chars().zip(Priority::ALL).map(button).collect();
        let title = format!("Priority of {}", self.todos_in_words());
        let mut question = Question::new(&title, self.todo_lines(), buttons);
        let now = self.chosen_todos().first().map(|row| row.priority);
        question.highlighted = Priority::ALL.iter().position(|it| Some(*it) == now).unwrap_or(0);
        self.visit.dialogs.push(Dialog::Question(question));
    }

    /// A form whose one box says how the chosen TODOs, as they are now shown, are to change.
    fn change_form(&self, verb: &str, field: FormField, change: fn(String) -> TodoChange) -> Form {
        let title = format!("{verb} {}", self.todos_in_words());
        let todos = self.seen_todos();
        let name = field.name;
        let mut form = Form::for_command(title, "save", vec![field], move |values| {
            TodoCommand::Apply(change(values.text(name)), todos.clone())
        });
        form.notes = self.todo_lines();
        form
    }

    fn open_field(
        &mut self,
        verb: &str,
        field: Field,
        hint: &'static str,
        change: fn(String) -> TodoChange,
    ) {
        let field = FormField::line(field.name(), field.title(), hint);
        self.open_form(self.change_form(verb, field, change).quick());
    }

    fn open_park(&mut self) {
        let field = FormField::lines("text", "Why", "optional");
        let mut form = self.change_form(Action::Park.title(), field, TodoChange::Park);
        form.verb = Action::Park.hint();
        form.notes.splice(0..0, self.warnings(Action::Park));
        self.open_form(form.noting(Action::Park.consequence(), Tone::Quiet));
    }

    fn open_move_to_workspace(&mut self) {
        let field = FormField::line("to", "Workspace", "its name");
        let mut form = self.change_form(Action::Move.title(), field, TodoChange::Move);
        form.verb = Action::Move.hint();
        self.open_form(form.noting(Action::Move.consequence(), Tone::Quiet).quick());
    }

    fn list_subtasks(&mut self) {
        let Some(parent) = self.todo_row().map(|row| row.id.clone()) else { return };
        self.show_list(View::Todos(TodoFilter { parent, show_done: true, ..Default::default() }));
    }
}
