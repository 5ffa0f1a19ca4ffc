//! What the keys of the Triage tab do.

use dayshift_api::GroupId;
use dayshift_api::triage::{Severity, TriageGroup};
use dayshift_views::triage::{Destination, Dismissal, GroupDetail, Grouping, ReportDraft, Seen};
use dayshift_views::{Detail, Label, Tone, TriageCommand, TriageFilter, View};

use super::App;
use super::form::{Form, FormField, MARKDOWN};
use super::keys::{Binding, key};
use super::todo_forms::priority_field;

impl App {
    pub(super) fn triage_keys(&self) -> Vec<Binding> {
        let row = self.triage_row();
        let group = self.group();
        let ticked = self.visit.ticks.rows().len();
        let has_todo = row.is_some_and(|row| row.todo.is_some());
        let open = self.open_key("read it, or go to a TODO");
        let mut keys = vec![
            key("Esc", "untick", "", |app| app.visit.ticks = Default::default()).when(ticked > 0),
            self.clear_key(),
            if ticked > 0 { open.off_the_footer() } else { open },
        ];
        if self.may::<TriageGroup>() {
            let tickable = row.is_some_and(|row| row.tickable);
            let chosen = !self.chosen().is_empty();
            let can = |allowed: fn(&_) -> bool| ticked > 0 || group.map_or(chosen, allowed);
            keys.extend([
                key("Space", "tick", "tick it", App::tick).when(tickable),
                key("v", "", "tick all from the last ticked", App::tick_range).when(tickable),
                key("n", "group", "move them to a new group", App::open_new_group).when(chosen),
                key("m", "merge", "merge them into the oldest", App::merge)
                    .when(self.merging().is_some()),
                key("M", "", "move them to a given group", App::open_move).when(chosen),
                key("r", "run", "run them", App::run_chosen).when(can(|it| it.can_run)),
                key("r", "retry", "run again, after a failure", App::retry_group)
                    .when(ticked == 0 && group.is_some_and(|it| it.can_retry)),
                key("x", "dismiss", "dismiss their groups", App::open_dismiss)
                    .when(can(|it| it.can_dismiss)),
                key("R", "", "run all that wait", App::ask_to_run_all),
            ]);
        }
        keys.extend([
            key("U", "", "past decisions, to undo one", App::open_decisions),
            key("t", "its TODO", "go to its TODO", App::go_to_its_todo).when(has_todo),
            key("a", "", "list all its group's reports", App::list_reports).when(group.is_some()),
            key("/", "search", "search", App::start_search),
            key("s", "show all", "show all, or those that wait", App::show_more_or_less),
        ]);
        keys
    }

    fn group(&self) -> Option<&GroupDetail> {
        match self.detail()? {
            Detail::Group(detail) => Some(detail),
            _ => None,
        }
    }

    /// What a decision is about: the ticked rows, or else the selected one, or a run's group.
    fn chosen(&self) -> Vec<Seen> {
        match (self.visit.ticks.rows(), self.triage_row()) {
            ([], Some(row)) if row.tickable => vec![row.seen()],
            ([], _) => Vec::from_iter(self.group().map(GroupDetail::seen)),
            (ticked, _) => ticked.to_vec(),
        }
    }

    /// The chosen rows in words.
    fn chosen_in_words(&self) -> String {
        match &self.chosen()[..] {
            [only] => only.id.clone(),
            _ => self.visit.ticks.summary(),
        }
    }

    /// What merges the ticked rows, or with none, the selected group into its best lookalike.
    fn merging(&self) -> Option<Grouping> {
        match self.visit.ticks.rows() {
            [] => self.group()?.lookalikes.first()?.merge.clone(),
            [_] => None,
            rows => Some(Grouping { rows: rows.to_vec(), to: Destination::Consolidated }),
        }
    }

    fn merge(&mut self) {
        if let Some(grouping) = self.merging() {
            self.preview_grouping(grouping, None);
        }
    }

    fn preview_grouping(&mut self, grouping: Grouping, form: Option<u64>) {
        self.preview(
            form,
            move |client, scope| grouping.preview(client, scope),
            move |app, preview| app.ask_about(preview, TriageCommand::Group, form),
        );
    }

    /// A form whose one box says where the chosen rows go.
    fn grouping_form(&self, verb: &str, field: FormField, to: fn(&str) -> Destination) -> Form {
        let title = format!("{verb} {}", self.chosen_in_words());
        let rows = self.chosen();
        let name = field.name;
        Form::new(title, "preview", vec![field], move |app, values| {
            let grouping = Grouping { rows: rows.clone(), to: to(&values.text(name)) };
            app.preview_grouping(grouping, Some(values.form));
        })
    }

    fn open_new_group(&mut self) {
        let field = FormField::line("title", "Title", "that of the first");
        let to = |title: &str| Destination::New(title.to_owned());
        self.open_form(self.grouping_form("New group for", field, to));
    }

    fn open_move(&mut self) {
        let rows = self.chosen();
        // Ticking rows and then standing on a group points at it.
        let pointed = self.group().filter(|it| rows.iter().all(|row| row.id != it.id));
        let pointed = pointed.map(|it| it.group.id.to_string()).unwrap_or_default();
        let field = FormField::line("into", "Into", "a group, such as G-1").holding(&pointed);
        let form = self.grouping_form("Move", field, |id| Destination::Group(id.into()));
        self.open_form(form.quick());
    }

    fn open_dismiss(&mut self) {
        let rows = self.chosen();
        let words = self.chosen_in_words();
        let title = if rows.iter().all(|row| row.id.parse::<GroupId>().is_ok()) {
            format!("Dismiss {words}")
        } else {
            format!("Dismiss {words}, and all that is grouped with it")
        };
        let fields = vec![FormField::line("reason", "Reason", "optional")];
        self.open_form(Form::new(title, "preview", fields, move |app, values| {
            let dismissal = Dismissal { rows: rows.clone(), reason: values.text("reason") };
            let form = Some(values.form);
            app.preview(
                form,
                move |client, scope| dismissal.preview(client, scope),
                move |app, preview| app.ask_about(preview, TriageCommand::Dismiss, form),
            );
        }));
    }

    pub(super) fn open_report(&mut self) {
        let fields = vec![
            FormField::line("title", "Title", "What is wrong?"),
            FormField::lines("body", "Details", MARKDOWN),
            priority_field("severity", "Severity"),
            FormField::line("component", "Component", "checkout"),
            FormField::lines("steps", "Steps", "How to reproduce it"),
            FormField::lines("error_signature", "Error text", "Paste it"),
            FormField::line("paths", "Files", "src/cart.rs, src/tax.rs"),
        ];
        self.open_form(Form::for_command("Report a bug", "report", fields, |values| {
            let draft = ReportDraft {
                title: values.text("title"),
                body: values.text("body"),
                severity: Severity::ALL[values.chosen("severity")],
                component: values.text("component"),
                paths: values.text("paths"),
                error_signature: values.text("error_signature"),
                steps: values.text("steps"),
            };
            TriageCommand::Report { draft: draft.into(), key: None }
        }));
    }

    fn list_reports(&mut self) {
        let Some(search) = self.group().map(|it| it.group.id.to_string()) else { return };
        self.show_list(View::Triage(TriageFilter { search, ..TriageFilter::default() }));
    }

    fn run_chosen(&mut self) {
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

    fn ask_to_run_all(&mut self) {
        let question =
            Label::new("Run every group that waits? Each can become a TODO.", Tone::Plain);
        self.confirm("Run all", vec![question], TriageCommand::Run(Vec::new()).into());
    }

    fn retry_group(&mut self) {
        if let Some(detail) = self.group() {
            self.command(TriageCommand::Retry(detail.group.id.to_string()).into());
        }
    }

    fn go_to_its_todo(&mut self) {
        if let Some(location) = self.triage_row().and_then(|row| Some(row.todo.clone()?.target)) {
            self.follow(location, false);
        }
    }
}
