//! Addresses, which hold all that a page shows, and the fields of forms.

use std::fmt;

use dayshift_api::requirement::Gap;
use dayshift_api::requirement::Kind;
use dayshift_api::triage::Section;
use dayshift_api::work::Priority;
use dayshift_views::crew::OUTPUTS;
use dayshift_views::triage::SECTIONS;
use dayshift_views::{
    CrewFilter, Location, RequirementFilter, RowRange, StateFilter, Tab, TodoFilter, TriageFilter,
    View,
};
use maud::{Markup, Render, html};

/// The fields of a question that triage is asking, which no link carries on.
pub(crate) const QUESTION: [&str; 4] = ["ask", "tick", "into", "title"];

/// The field that holds a form's key, which makes it safe to send twice.
pub(crate) const FORM_KEY: &str = "once";

/// The fields that say which part of the selected item's diff is shown.
pub(crate) const DIFF_PART: [&str; 2] = ["file", "line"];

/// Triage shows four lists at once, so each starts shorter than a list alone.
const TRIAGE_ROWS: u32 = 20;

/// The names and values of a query or a form.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub(crate) fn parse(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().filter(|it| !it.1.is_empty()).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|field| field.0 == name).map(|field| field.1.as_str())
    }

    /// A field's value, which is empty if it is missing.
    pub(crate) fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(crate) fn all(&self, name: &str) -> Vec<String> {
        self.0.iter().filter(|field| field.0 == name).map(|field| field.1.clone()).collect()
    }

    /// With one more field, which may have the name of another.
    pub(crate) fn and(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    /// Carries them all in a form.
    pub(crate) fn hidden(&self) -> Markup {
        html! { @for (name, value) in &self.0 { input type="hidden" name=(name) value=(value); } }
    }

    /// The one of `choices` whose name is the field's value.
    pub(crate) fn choice<T: ToString + Copy>(&self, name: &str, choices: &[T]) -> Option<T> {
        choices.iter().copied().find(|choice| choice.to_string() == self.text(name))
    }
}

/// A path on this site, with its query.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub(crate) path: String,
    pub(crate) query: Fields,
}

impl Address {
    pub(crate) fn new(path: &str, workspace: &str) -> Self {
        Self { path: path.to_owned(), query: Fields::default() }.with("workspace", workspace)
    }

    pub(crate) fn of(location: &Location, workspace: &str) -> Self {
        let selected = location.selected.as_deref().unwrap_or_default();
        Self::new(path_of(location.view.tab()), workspace).with("id", selected)
    }

    /// What it shows of `workspace`. A path that is on no tab is the overview.
    pub(crate) fn location(&self, workspace: &str) -> Location {
        let query = &self.query;
        let tab = Tab::ALL.into_iter().find(|tab| self.path.starts_with(path_of(*tab)));
        let view = match tab.unwrap_or(Tab::Overview) {
            Tab::Inbox => View::Inbox,
            Tab::Overview => View::Overview,
            Tab::Todos => View::Todos(self.todo_filter()),
            Tab::Triage => View::Triage(self.triage_filter()),
            Tab::Requirements => View::Requirements(RequirementFilter {
                kind: query.choice("kind", &Kind::ALL),
                gap: query.choice("gap", &Gap::ALL),
                deleted: query.has("deleted"),
                search: query.text("q").to_owned(),
            }),
            Tab::Time => View::Time,
            Tab::Crew => View::Crew(CrewFilter {
                night: query.get("night").map(str::to_owned),
                output: query.choice("show", &OUTPUTS).unwrap_or_default(),
                before: query.text("before").parse().ok(),
            }),
        };
        let usual_rows =
            if tab == Some(Tab::Triage) { TRIAGE_ROWS } else { RowRange::default().rows };
        let range = RowRange {
            from: query.get("from").map(str::to_owned),
            rows: query.text("rows").parse().unwrap_or(usual_rows),
        };
        let selected = query.get("id").map(str::to_owned);
        Location { workspace: workspace.to_owned(), view, range, selected }
    }

    pub(crate) fn todo_filter(&self) -> TodoFilter {
        let query = &self.query;
        TodoFilter {
            show_done: query.has("done"),
            search: query.text("q").to_owned(),
            only: StateFilter::ALL.into_iter().find(|only| only.name() == query.text("only")),
            priority: query.choice("priority", &Priority::ALL),
            label: query.text("label").to_owned(),
            agent: query.text("agent").to_owned(),
            parent: query.text("parent").to_owned(),
        }
    }

    pub(crate) fn triage_filter(&self) -> TriageFilter {
        let name = self.query.text("section");
        let section = SECTIONS.into_iter().find(|section| name_of(*section) == name);
        TriageFilter {
            section: section.unwrap_or(Section::Reports),
            show_all: self.query.has("all"),
            search: self.query.text("q").to_owned(),
        }
    }

    /// The same page, with no form or question open.
    pub(crate) fn without_forms(&self) -> Self {
        self.without(&QUESTION).without(&["form", "seen", "before", "under"])
    }

    /// The same query at another path.
    pub(crate) fn at(&self, path: &str) -> Self {
        Self { path: path.to_owned(), query: self.query.clone() }
    }

    /// With one field set. An empty value removes it.
    pub(crate) fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut address = self.without(&[name]);
        let value = value.to_string();
        if !value.is_empty() {
            address.query.0.push((name.to_owned(), value));
        }
        address
    }

    pub(crate) fn without(&self, names: &[&str]) -> Self {
        let kept = self.query.0.iter().filter(|field| !names.contains(&field.0.as_str()));
        Self { path: self.path.clone(), query: Fields(kept.cloned().collect()) }
    }

    /// Carries these fields through a GET form, which would otherwise drop them.
    pub(crate) fn carried(&self, names: &[&str]) -> Markup {
        html! {
            @for (name, value) in self.query.0.iter().filter(|it| names.contains(&it.0.as_str())) {
                input type="hidden" name=(name) value=(value);
            }
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut query = form_urlencoded::Serializer::new(String::new());
        let query = query.extend_pairs(&self.query.0).finish();
        write!(f, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })
    }
}

impl Render for Address {
    fn render_to(&self, buffer: &mut String) {
        self.to_string().render_to(buffer);
    }
}

/// What addresses call a list of triage.
pub(crate) const fn name_of(section: Section) -> &'static str {
    match section {
        Section::Reports => "reports",
        Section::Groups => "groups",
        Section::Runs => "runs",
        Section::Todos => "todos",
    }
}

pub(crate) const fn path_of(tab: Tab) -> &'static str {
    match tab {
        Tab::Inbox => "/inbox",
        Tab::Overview => "/overview",
        Tab::Todos => "/todos",
        Tab::Triage => "/triage",
        Tab::Requirements => "/requirements",
        Tab::Time => "/time",
        Tab::Crew => "/crew",
    }
}

/// The path and query that show a location's tab, with what is selected there.
///
/// ```
/// let location = dayshift_views::Location::todo("shop", "T-1");
/// assert_eq!(dayshift_web::address(&location), "/todos?workspace=shop&id=T-1");
/// ```
pub fn address(location: &Location) -> String {
    Address::of(location, &location.workspace).to_string()
}
