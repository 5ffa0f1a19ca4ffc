//! The command palette: every action that applies, and any item by its id or its words.

use dayshift_api::Result;
use dayshift_views::Tone;
use dayshift_views::find::{Found, find};

use super::App;
use super::dialog::Dialog;
use super::jobs::LiveQuery;
use super::keys::Binding;
use super::menu::{Entry, Menu};
use super::navigation::Target;

/// The search for what the palette's text names.
#[derive(Default)]
pub(crate) struct Finding {
    /// The answer comes with the text that it is for.
    query: LiveQuery<String, (String, Result<Vec<Entry>>)>,
    /// Whether Enter came before the answer did.
    pub(super) is_entered: bool,
}

impl Finding {
    pub(super) fn answer_to(&self, text: &str) -> Option<&Result<Vec<Entry>>> {
        let (asked, found) = self.query.answer.as_ref()?;
        (asked == text).then_some(found)
    }
}

/// What the actions of a tab are about.
#[derive(Clone, PartialEq)]
struct Subject {
    selected: Option<String>,
    ticked: Vec<String>,
    target: Option<Target>,
}

impl App {
    fn subject(&self) -> Subject {
        let selected = self.selected().map(str::to_owned);
        Subject { selected, ticked: self.ticked_ids(), target: self.target() }
    }

    pub(super) fn open_palette(&mut self) {
        let [(_, own), (_, moving), (_, general)] = self.sections();
        let subject = self.subject();
        let mut entries: Vec<Entry> = Vec::new();
        let own = own.into_iter().map(|binding| (binding, Some(subject.clone())));
        let tabs = moving.into_iter().filter(|binding| !binding.title.is_empty());
        let others = general.into_iter().chain(tabs).map(|binding| (binding, None));
        for (binding, subject) in own.chain(others) {
            let entry = entry(binding, subject);
            let is_new = entries.iter().all(|other| other.text != entry.text);
            if binding.applies && binding.is_in_palette && !entry.text.is_empty() && is_new {
                entries.push(entry);
            }
        }
        let about = self.ticks_in_words().or(subject.selected.filter(|_| self.detail().is_some()));
        let title = about.map_or("Commands".to_owned(), |about| format!("Commands for {about}"));
        let menu = Menu::new(title, "choose", "Nothing matches.").with(entries);
        self.open_menu(Menu { finding: Some(Finding::default()), ..menu });
    }

    /// Runs an action, unless the lists have moved on beneath the palette.
    fn run_for(&mut self, subject: &Subject, binding: Binding) {
        let [(_, own), ..] = self.sections();
        let applies = own.iter().any(|it| it.applies && it.help == binding.help);
        if applies && *subject == self.subject() {
            (binding.run)(self);
        } else {
            let message = "What you had chosen has changed meanwhile, so nothing was done";
            self.show_message(message, Tone::Warning);
        }
    }

    pub(super) fn find_for_palette(&mut self) {
        let Some(Dialog::Menu(menu)) = self.visit.dialogs.last_mut() else { return };
        let Some((finding, scope)) = menu.finding.as_mut().zip(self.navigator.scope()) else {
            return;
        };
        let serial = menu.serial;
        let text = menu.input.text().to_owned();
        if finding.query.start(&text) {
            let scope = scope.clone();
            self.query(
                move |client| (find(client, &scope, &text), text),
                move |app, (found, text)| app.show_found(serial, text, found),
            );
        }
    }

    fn show_found(&mut self, serial: u64, text: String, found: Result<Vec<Found>>) {
        let Some(finding) = self.menu(serial).and_then(|menu| menu.finding.as_mut()) else {
            return;
        };
        let entry = |found: Found| {
            Entry::new(format!("{}  {}", found.id, found.title), "", found.kind)
                .doing(move |app| app.follow(found.target.clone(), true))
        };
        let entries = found.map(|found| found.into_iter().map(entry).collect());
        finding.query.receive(Some((text, entries)));
        if finding.is_entered {
            self.choose();
        }
    }
}

/// A binding as the palette lists it. One with no words has no text.
fn entry(binding: Binding, subject: Option<Subject>) -> Entry {
    let key = binding.keys.split(' ').next().unwrap_or_default();
    let entry = if binding.title.is_empty() {
        let (first, rest) = binding.help.split_at_checked(1).unwrap_or_default();
        Entry::new(first.to_uppercase() + rest, "", key)
    } else if binding.help.contains(&binding.title.to_lowercase()) {
        Entry::new(binding.title, "", key)
    } else {
        Entry::new(binding.title, binding.help, key)
    };
    entry.doing(move |app| match &subject {
        Some(subject) => app.run_for(subject, binding),
        None => (binding.run)(app),
    })
}
