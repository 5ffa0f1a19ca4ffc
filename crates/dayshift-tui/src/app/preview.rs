//! Finding out what a change would do, and asking before it is made.

use dayshift_api::{Client, Result};
use dayshift_views::triage::Preview;
use dayshift_views::{Label, Scope, Tone, TriageCommand, wording};

use super::App;
use super::dialog::ButtonAction;

impl App {
    /// Has `work` done, and then `ask` with its answer. `form` is the one that it came from.
    pub(super) fn preview<T: Send + 'static>(
        &mut self,
        form: Option<u64>,
        work: impl FnOnce(&dyn Client, &Scope) -> Result<T> + Send + 'static,
        ask: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let Some(scope) = self.navigator.scope().cloned() else { return };
        let asked_at = self.navigator.location().clone();
        self.query(
            move |client| work(client, &scope),
            move |app, answer| {
                // A question that came unawaited would take a key meant for something else.
                let is_awaited = match form {
                    Some(form) => app.unlock_form(form),
                    None => !app.is_modal() && *app.navigator.location() == asked_at,
                };
                match answer {
                    _ if !is_awaited => {}
                    Ok(answer) => ask(app, answer),
                    Err(error) => app.form_refused(form, &error),
                }
            },
        );
    }

    /// Says whether the form still has the keys.
    fn unlock_form(&mut self, serial: u64) -> bool {
        if let Some(form) = self.form(serial) {
            form.is_sent = false;
        }
        self.top_form().is_some_and(|form| form.serial == serial)
    }

    /// Asks a preview's question. Its form stays beneath, to come back to.
    pub(super) fn ask_about<T>(
        &mut self,
        preview: Preview<T>,
        command: fn(T) -> TriageCommand,
        form: Option<u64>,
    ) {
        let Some((yes, decision)) = preview.answer else {
            self.close_form(form);
            return self.show_message(preview.question, Tone::Plain);
        };
        let mut lines = vec![Label::new(preview.question, Tone::Plain)];
        let warnings = wording::warnings(&preview.warnings);
        lines.extend(warnings.into_iter().map(|text| Label::new(text, Tone::Warning)));
        let command = command(decision).into();
        self.ask(&yes, lines, ButtonAction::run(move |app| app.send(command, form)));
    }
}
