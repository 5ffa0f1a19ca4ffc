//! What the keys of the Requirements tab do.

use dayshift_api::requirement::Kind;
use dayshift_api::requirement::RequirementSave;
use dayshift_views::requirement::{CriterionDraft, RequirementDetail, RequirementDraft};
use dayshift_views::{Detail, Link, RequirementCommand, box_text};

use super::App;
use super::form::{Form, FormField, MARKDOWN, ONE_ON_EACH_LINE};
use super::keys::{Binding, key};
use super::menu::{Entry, Menu};

impl App {
    pub(super) fn requirement_keys(&self) -> Vec<Binding> {
        let mut keys = vec![self.clear_key(), self.open_key("read it")];
        if self.may_type_ahead::<RequirementSave>() {
            let has = |test: fn(&RequirementDetail) -> bool| self.requirement().is_some_and(test);
            let can_change = has(|it| it.can_change);
            keys.extend([
                key("n", "new", "write a requirement", App::open_new_requirement),
                key("e", "edit", "edit it in $EDITOR", App::edit_selected).when(can_change),
                key("o", "restore", "restore it", |app| app.apply(RequirementCommand::Restore))
                    .when(has(|it| it.can_restore)),
                key("+", "link", "link TODOs or requirements", App::open_link).when(can_change),
                key("-", "", "unlink one", App::open_unlink)
                    .when(can_change && has(|it| !it.links.is_empty())),
                key("D Delete", "", "delete it", |app| app.apply(RequirementCommand::Delete))
                    .when(can_change),
            ]);
        }
        keys.extend([
            key("/", "search", "search", App::start_search),
            key("f", "filter", "filter by kind or gap", App::open_filter),
        ]);
        keys
    }

    fn requirement(&self) -> Option<&RequirementDetail> {
        match self.detail()? {
            Detail::Requirement(detail) => Some(detail),
            _ => None,
        }
    }

    fn requirement_id(&self) -> Option<String> {
        self.requirement().map(|detail| detail.requirement.id.to_string())
    }

    fn apply(&mut self, command: fn(String) -> RequirementCommand) {
        if let Some(id) = self.requirement_id() {
            self.command(command(id).into());
        }
    }

    pub(super) fn open_new_requirement(&mut self) {
        let fields = vec![
            FormField::line("title", "Title", "What must be so?"),
            FormField::choice("kind", "Kind", Kind::ALL, 0),
            FormField::lines("acceptance_criteria", "Criteria", ONE_ON_EACH_LINE),
            FormField::lines("body", "Details", MARKDOWN),
            FormField::line("scope", "Scope", "Where or when it applies"),
            FormField::line("id", "Id", "The next of its kind"),
        ];
        self.open_form(Form::for_command("New requirement", "add", fields, |values| {
            let criteria = values.text("acceptance_criteria");
            let draft = RequirementDraft {
                kind: Kind::ALL[values.chosen("kind")],
                title: values.text("title"),
                scope: values.text("scope"),
                body: box_text(&values.text("body")),
                criteria: criteria.lines().map(CriterionDraft::of_line).collect(),
            };
            RequirementCommand::Create { id: values.text("id"), draft: draft.into(), key: None }
        }));
    }

    fn open_link(&mut self) {
        let Some(id) = self.requirement_id() else { return };
        let fields = vec![FormField::line("links", "To", "T-1, TEST-2")];
        let form = Form::for_command(format!("Link {id}"), "link", fields, move |values| {
            RequirementCommand::Link { id: id.clone(), others: values.text("links") }
        });
        self.open_form(form.quick());
    }

    fn open_unlink(&mut self) {
        let Some(detail) = self.requirement() else { return };
        let id = detail.requirement.id.to_string();
        let entry = |link: &Link| {
            let (title, state) = link.about.clone().unwrap_or_default();
            let command = RequirementCommand::Unlink { id: id.clone(), other: link.id.clone() };
            Entry::new(format!("{}  {title}", link.id), "", state.text)
                .doing(move |app| app.command(command.clone().into()))
        };
        let entries = detail.links.iter().flat_map(|(_, links)| links).map(entry).collect();
        let menu = Menu::new(format!("Unlink from {id}"), "unlink", "It has no links.");
        self.open_menu(menu.with(entries));
    }
}
