//! A list to choose from, which typing narrows: the palette, and lists of past changes.

use std::rc::Rc;

use dayshift_api::{Client, Result};
use dayshift_views::Scope;

use super::App;
use super::dialog::Dialog;
use super::moving::wrap_index;
use super::palette::Finding;
use crate::input::Input;

pub(crate) struct Menu {
    pub(super) serial: u64,
    pub(crate) title: String,
    /// The footer's word for choosing.
    pub(super) verb: &'static str,
    pub(crate) input: Input,
    /// There are none until they have loaded.
    pub(crate) entries: Option<Result<Vec<Entry>>>,
    pub(crate) when_empty: &'static str,
    pub(crate) highlighted: usize,
    /// For the palette, the items that its text finds.
    pub(crate) finding: Option<Finding>,
}

pub(crate) struct Entry {
    pub(crate) text: String,
    /// What follows that, dimmed.
    pub(crate) detail: String,
    /// What stands at the right, such as its key.
    pub(crate) note: String,
    /// With none, it is only there to be read.
    action: Option<Action>,
}

type Action = Rc<dyn Fn(&mut App)>;

impl Entry {
    pub(super) fn new(
        text: impl Into<String>,
        detail: impl Into<String>,
        note: impl Into<String>,
    ) -> Self {
        Self { text: text.into(), detail: detail.into(), note: note.into(), action: None }
    }

    pub(super) fn doing(self, action: impl Fn(&mut App) + 'static) -> Self {
        Self { action: Some(Rc::new(action)), ..self }
    }

    pub(crate) fn can_be_chosen(&self) -> bool {
        self.action.is_some()
    }

    /// Whether each of the typed words starts one of its own.
    fn matches(&self, typed: &str) -> bool {
        let own = format!("{} {}", self.text, self.detail).to_lowercase();
        typed.split_whitespace().all(|word| own.split_whitespace().any(|it| it.starts_with(word)))
    }
}

impl Menu {
    pub(super) fn new(title: impl Into<String>, verb: &'static str, empty: &'static str) -> Self {
        Self {
            serial: 0,
            title: title.into(),
            verb,
            input: Input::default(),
            entries: None,
            when_empty: empty,
            highlighted: 0,
            finding: None,
        }
    }

    pub(super) fn with(self, entries: Vec<Entry>) -> Self {
        Self { entries: Some(Ok(entries)), ..self }
    }

    /// The entries that pass what was typed, and then what that finds.
    pub(crate) fn shown(&self) -> Vec<&Entry> {
        let typed = self.input.text().trim().to_lowercase();
        let entries = self.entries.iter().flatten().flatten();
        let mut shown = Vec::from_iter(entries.filter(|entry| entry.matches(&typed)));
        // So that "move" is Move, and not whatever else mentions moving.
        shown.sort_by_cached_key(|entry| !entry.text.to_lowercase().starts_with(&typed));
        shown.extend(self.found().into_iter().flatten().flatten());
        shown
    }

    /// What the present text finds, once that is known.
    pub(crate) fn found(&self) -> Option<&Result<Vec<Entry>>> {
        self.finding.as_ref()?.answer_to(self.input.text())
    }

    pub(crate) fn is_loading(&self) -> bool {
        self.entries.is_none() || (self.finding.is_some() && self.found().is_none())
    }

    pub(super) fn can_choose(&self) -> bool {
        match self.shown().get(self.highlighted) {
            Some(entry) => entry.can_be_chosen(),
            None => self.finding.is_some() && self.is_loading(),
        }
    }

    pub(super) fn step(&mut self, by: isize) {
        self.highlighted = wrap_index(self.highlighted, by, self.shown().len());
    }

    pub(super) fn type_with(&mut self, edit: impl FnOnce(&mut Input)) {
        edit(&mut self.input);
        self.highlighted = 0;
        if let Some(finding) = &mut self.finding {
            finding.is_entered = false;
        }
    }
}

impl App {
    pub(super) fn open_menu(&mut self, menu: Menu) -> u64 {
        let serial = self.next_serial();
        self.visit.dialogs.push(Dialog::Menu(Menu { serial, ..menu }.into()));
        serial
    }

    /// Opens `menu` at once, so that it has the keys while its rows load.
    pub(super) fn load_menu<T: Send + 'static>(
        &mut self,
        menu: Menu,
        load: impl FnOnce(&dyn Client, &Scope) -> Result<Vec<T>> + Send + 'static,
        entry: fn(&Self, T) -> Entry,
    ) {
        let Some(scope) = self.navigator.scope().cloned() else { return };
        let serial = self.open_menu(menu);
        self.query(
            move |client| load(client, &scope),
            move |app, rows| {
                let entries =
                    rows.map(|rows| rows.into_iter().map(|row| entry(app, row)).collect());
                if let Some(menu) = app.menu(serial) {
                    menu.entries = Some(entries);
                }
            },
        );
    }

    pub(super) fn menu(&mut self, serial: u64) -> Option<&mut Menu> {
        self.visit.dialogs.iter_mut().find_map(|dialog| match dialog {
            Dialog::Menu(menu) if menu.serial == serial => Some(&mut **menu),
            _ => None,
        })
    }

    pub(super) fn choose(&mut self) {
        let Some(Dialog::Menu(menu)) = self.visit.dialogs.last_mut() else { return };
        let is_loading = menu.is_loading();
        match menu.shown().get(menu.highlighted).map(|entry| entry.action.clone()) {
            Some(Some(action)) => {
                self.close_dialog();
                action(self);
            }
            Some(None) => {}
            None => {
                if let Some(finding) = &mut menu.finding {
                    finding.is_entered = is_loading;
                }
            }
        }
    }
}
