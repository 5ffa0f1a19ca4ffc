//! Importing a file, taking an import back, and writing an export.

use dayshift_api::Client;
use dayshift_api::requirement::RequirementImport;
use dayshift_api::work::{ImportRow, WorkspaceUndoImport};
use dayshift_views::import::{self, Account, DateOrder, FileImport};
use dayshift_views::label::{self, counted};
use dayshift_views::{Label, Outcome, RowRange, Scope, Tone, wording};

use super::App;
use super::dialog::ButtonAction;
use super::form::{Form, FormField, Values};
use super::keys::{Binding, keyless};
use super::menu::{Entry, Menu};

/// How many places a note names.
const MAX_EXAMPLES: usize = 20;

const DATE_ORDERS: [(&str, Option<DateOrder>); 3] = [
    ("as other dates show", None),
    ("3 April", Some(DateOrder::Dmy)),
    ("March 4", Some(DateOrder::Mdy)),
];

impl App {
    pub(super) fn transfer_keys(&self) -> [Binding; 3] {
        let has_files = self.options.files.is_some();
        [
            keyless("import a file", App::open_import)
                .when(has_files && self.may::<RequirementImport>()),
            keyless("export to a file", App::open_export).when(has_files),
            keyless("list past imports, to undo one", App::open_imports),
        ]
    }

    fn open_import(&mut self) {
        let fields = vec![
            FormField::line("path", "File", "TODO.md, issues.csv, or a tracker's folder"),
            FormField::choice("date_order", "03/04/2027", DATE_ORDERS.map(|(name, _)| name), 0)
                .under("Options"),
            FormField::line("source", "List's name", "That of its format"),
            FormField::line("column", "Columns", "title=Job; due=When"),
            FormField::line("encoding", "Encoding", "Detected"),
        ];
        let note = "From another tracker, a spreadsheet, a plan or a requirements document. \
            You see what it would add before anything is added.";
        let form = Form::new("Import", "check", fields, App::check_import);
        self.open_form(form.noting(note, Tone::Quiet).quick());
    }

    fn check_import(&mut self, values: &Values) {
        let Some(files) = self.options.files.clone() else { return };
        let form = Some(values.form);
        let columns = match import::columns(&values.text("column")) {
            Ok(columns) => columns,
            Err(error) => return self.form_refused(form, &error),
        };
        let given = |name| Some(values.text(name).trim().to_owned()).filter(|it| !it.is_empty());
        let import = FileImport {
            path: given("path").unwrap_or_default(),
            source: given("source"),
            date_order: DATE_ORDERS[values.chosen("date_order")].1,
            columns,
            encoding: given("encoding"),
            dry_run: false,
        };
        let trial = FileImport { dry_run: true, ..import.clone() };
        self.preview(
            form,
            move |_, scope| files.import(&scope.key, &trial),
            move |app, account| {
                let yes = ButtonAction::run(move |app| app.import(import, form));
                app.ask("Import it", lines_of(&account), yes);
            },
        );
    }

    fn import(&mut self, import: FileImport, form: Option<u64>) {
        let Some(files) = self.options.files.clone() else { return };
        let Some(scope) = self.navigator.scope().cloned() else { return };
        self.lock_form(form);
        self.change(
            scope,
            move |_, scope| files.import(&scope.key, &import).map(outcome_of),
            move |app, _| app.close_form(form),
            move |app, error| app.form_refused(form, &error),
        );
    }

    fn open_imports(&mut self) {
        let all = RowRange::first(RowRange::MAX_ROWS);
        self.load_menu(
            Menu::new("Past imports", "undo", "Nothing has been imported here."),
            move |client, scope| Ok(import::past(client, scope, &all)?.rows),
            App::import_entry,
        );
    }

    fn import_entry(&self, past: ImportRow) -> Entry {
        let made = format!("{}, {}", past.by, label::ago(past.at.timestamp(), self.now));
        let note = if past.undone { "undone".to_owned() } else { made };
        let entry =
            Entry::new(format!("{}  {}", past.id, past.name), import::contents(&past), note);
        if past.undone || !self.may::<WorkspaceUndoImport>() {
            return entry;
        }
        entry.doing(move |app| app.ask_to_undo_import(past.id.to_string()))
    }

    fn ask_to_undo_import(&mut self, id: String) {
        let title = format!("Take back {id}");
        let trial = id.clone();
        self.preview(
            None,
            move |client, scope| undo(client, scope, trial, true),
            move |app, account| {
                let yes = ButtonAction::run(move |app| app.undo_import(id));
                app.ask(&title, lines_of(&account), yes);
            },
        );
    }

    fn undo_import(&mut self, id: String) {
        let Some(scope) = self.navigator.scope().cloned() else { return };
        self.change(
            scope,
            move |client, scope| undo(client, scope, id, false).map(outcome_of),
            |_, _| {},
            |app, error| app.refused(&error),
        );
    }

    fn open_export(&mut self) {
        let fields = vec![FormField::line("path", "File", "a new file").holding("todos.csv")];
        let note = "A name that ends in .csv, .md or .ics gets this workspace's TODOs. \
            One that ends in .jsonl gets everything, in every workspace.";
        let form = Form::new("Export", "write", fields, App::export);
        self.open_form(form.noting(note, Tone::Quiet).quick());
    }

    fn export(&mut self, values: &Values) {
        let Some(files) = self.options.files.clone() else { return };
        let Some(workspace) = self.navigator.scope().map(|scope| scope.key.clone()) else { return };
        let form = Some(values.form);
        let path = values.text("path").trim().to_owned();
        self.query(
            move |_| (files.export(&workspace, &path), path),
            move |app, (written, path)| match written {
                Ok(count) => {
                    app.close_form(form);
                    let message = format!("Wrote {} to {path}", counted(count, "TODO"));
                    app.show_message(message, Tone::Good);
                }
                Err(error) => app.form_refused(form, &error),
            },
        );
    }
}

fn undo(
    client: &dyn Client,
    scope: &Scope,
    id: String,
    dry_run: bool,
) -> dayshift_api::Result<Account> {
    let workspace = scope.argument();
    let input = WorkspaceUndoImport { import: Some(id), dry_run: Some(dry_run), workspace };
    Ok(Account::of_undoing(&client.run(&input)?))
}

fn outcome_of(account: Account) -> Outcome {
    let sentences = Vec::from_iter([account.headline].into_iter().chain(account.ending));
    Outcome { message: sentences.join(". "), ..Outcome::default() }
}

fn lines_of(account: &Account) -> Vec<Label> {
    let counts = account.counts.iter().map(|(name, it)| format!("{} {name}", label::number(*it)));
    let counts = Vec::from_iter(counts.chain(account.ending.clone()));
    let mut lines = vec![Label::new(&account.headline, Tone::Plain)];
    if !counts.is_empty() {
        lines.push(Label::new(counts.join(" · "), Tone::Quiet));
    }
    for (heading, notes) in &account.sections {
        for note in notes {
            let reason = format!("{heading}: {}", wording::text(&note.reason));
            lines.push(Label::new(reason, Tone::Warning));
            let shown = &note.examples[..note.examples.len().min(MAX_EXAMPLES)];
            let mut places = shown.join(", ");
            if note.count > shown.len() {
                places += &format!(", and {} more", note.count - shown.len());
            }
            lines.push(Label::new(places, Tone::Quiet));
        }
    }
    lines
}
