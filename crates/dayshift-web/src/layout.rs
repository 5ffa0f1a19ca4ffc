//! What surrounds every page: Back, the workspace, the tabs, the status and the notices.

use dayshift_api::access::IdentityKind;
use dayshift_api::work::TodoCreate;
use dayshift_api::{Code, Error};
use dayshift_views::{Tab, label};
use http::StatusCode;
use jiff::Timestamp;
use maud::{DOCTYPE, Markup, html};

use crate::address::{Address, path_of};
use crate::assets::{FOLDER, MODULES};
use crate::context::Context;
use crate::forms::{self, Submission, Success};
use crate::icons::{self, icon};
use crate::parts::{explained, key, warnings};
use crate::{Host, Request, Response, UPLOAD_PATH, once, parts, request, response};

const SHORTCUTS: [(&str, &[(&str, &str)]); 5] = [
    (
        "Anywhere",
        &[
            ("Ctrl K", "Find, or do anything"),
            ("W", "Switch workspace"),
            ("B", "Back"),
            ("C", "New TODO"),
            ("U", "Undo"),
            ("?", "This list"),
        ],
    ),
    (
        "Go to",
        &[
            ("G N", "Inbox"),
            ("G O", "Overview"),
            ("G C", "Crew"),
            ("G T", "TODOs"),
            ("G I", "Triage"),
            ("G R", "Requirements"),
            ("G M", "Time"),
            ("G S", "Settings"),
        ],
    ),
    (
        "Lists",
        &[
            ("J K", "Next and previous row"),
            ("Enter", "Open"),
            ("/", "Search"),
            ("X", "Tick a row"),
            ("Shift X", "Tick up to here"),
            (".", "Go to the bar of the ticked rows"),
            ("Esc", "Close, or clear the ticks"),
        ],
    ),
    (
        "Inbox",
        &[
            ("1", "Answer with that option, up to 9"),
            ("A", "Approve, resume or retry"),
            ("R", "Write an answer or a note"),
            ("N", "Next item"),
            ("O", "Open its TODO or group"),
        ],
    ),
    (
        "A TODO",
        &[
            ("E", "Edit"),
            ("D", "Complete"),
            ("M", "Comment"),
            ("Ctrl Enter", "Save what you typed"),
        ],
    ),
];

/// On a phone these are under More.
const MORE_TABS: [&str; 3] = ["/requirements", "/time", "/settings"];

/// The part of a document that differs from page to page.
pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) status: StatusCode,
    pub(crate) main: Markup,
}

impl Page {
    pub(crate) fn new(title: &str, main: Markup) -> Self {
        Self { title: title.to_owned(), status: StatusCode::OK, main }
    }

    pub(crate) fn of_error(error: &Error) -> Self {
        let title = match error.code {
            Code::NotFound => "Not found",
            Code::Forbidden => "Not allowed",
            Code::Unauthorized => "Signed out",
            Code::Unavailable => "Not available just now",
            _ => "That did not work",
        };
        Self {
            status: response::status_of(error),
            ..Self::new(title, parts::trouble(title, error))
        }
    }
}

pub(crate) struct Layout<'a> {
    host: &'a Host,
    here: Address,
    /// None where no workspace could be entered.
    ctx: Option<&'a Context<'a>>,
    submission: Option<&'a Submission>,
    is_scripted: bool,
}

/// The page that says why a request got no further.
pub fn refuse(request: &Request, host: &Host, error: &Error) -> Response {
    Layout::outside(request, host).around(Page::of_error(error))
}

/// Each tab's title, path and the key that follows G.
fn tabs() -> impl Iterator<Item = (&'static str, &'static str, char)> {
    let shared = [
        (Tab::Inbox, 'n'),
        (Tab::Overview, 'o'),
        (Tab::Crew, 'c'),
        (Tab::Todos, 't'),
        (Tab::Triage, 'i'),
        (Tab::Requirements, 'r'),
        (Tab::Time, 'm'),
    ];
    let shared = shared.into_iter().map(|(tab, key)| (tab.title(), path_of(tab), key));
    shared.chain([("Settings", "/settings", 's')])
}

/// The first page of the tab that `path` is on.
pub(crate) fn tab_of(path: &str) -> Option<&'static str> {
    if path == "/import" || path == UPLOAD_PATH {
        return Some("/settings");
    }
    tabs().map(|tab| tab.1).find(|tab| path.starts_with(tab))
}

impl<'a> Layout<'a> {
    pub(crate) fn outside(request: &Request, host: &'a Host) -> Self {
        let here = request::address(request);
        let is_scripted = request::is_scripted(request);
        Self { host, here, ctx: None, submission: None, is_scripted }
    }

    pub(crate) fn inside(ctx: &'a Context<'a>) -> Self {
        let submission = ctx.submission.as_ref();
        Self {
            here: ctx.here.clone(),
            ctx: Some(ctx),
            submission,
            ..Self::outside(ctx.request, ctx.host)
        }
    }

    pub(crate) fn reporting(self, submission: &'a Submission) -> Self {
        Self { submission: Some(submission), ..self }
    }

    fn to(&self, path: &str) -> Address {
        Address::new(path, self.here.query.text("workspace"))
    }

    fn name(&self) -> Option<&str> {
        let known = self.ctx.map(|ctx| ctx.scope.workspace.name.as_str());
        known.or(self.here.query.get("workspace"))
    }

    /// The name that the request had. It is not the page's own if the workspace was renamed.
    fn workspace_asked_for(&self) -> Option<String> {
        let asked = request::address(self.ctx?.request);
        asked.query.get("workspace").map(str::to_owned)
    }

    /// How many items the inbox has.
    fn waiting(&self) -> u64 {
        self.ctx.map_or(0, |ctx| ctx.scope.inbox)
    }

    pub(crate) fn around(&self, page: Page) -> Response {
        let folder = FOLDER.as_str();
        let (status, outcome) = match self.submission.map(|it| &it.result) {
            Some(Err(error)) => (response::status_of(error), Some("refused")),
            Some(Ok(_)) => (page.status, Some("done")),
            None => (page.status, None),
        };
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    title {
                        @if self.waiting() > 0 { "(" (label::number(self.waiting())) ") " }
                        (page.title) @if let Some(name) = self.name() { " · " (name) } " · Dayshift"
                    }
                    link rel="icon" href={ (folder) "/icon.svg" };
                    link rel="stylesheet" href={ (folder) "/app.css" };
                    @for (name, _) in MODULES {
                        script type="module" src={ (folder) "/" (name) } {}
                    }
                }
                body.app data-workspace=(self.here.query.text("workspace")) data-address=(self.here)
                    data-cursor=[self.ctx.map(|ctx| &ctx.scope.cursor)]
                    data-assets=(folder) data-sent=[outcome]
                    data-asked=[self.workspace_asked_for()]
                    data-minute-ends=[self.ctx.map(|ctx| minute_ends_in_ms(ctx.now()))] {
                    (icons::sheet())
                    a #skip.button href="#main" { "Skip to the page" }
                    (self.header())
                    (self.nav())
                    main #main tabindex="-1" {
                        div.page id={ "page" (self.here.path) } { (page.main) }
                    }
                    div #toasts role="status" data-own {
                        @if let Some(submission) = self.submission { (toast(submission)) }
                    }
                    (self.dialogs())
                }
            }
        };
        response::html(status, if self.is_scripted { document } else { once::with_keys(document) })
    }

    fn header(&self) -> Markup {
        let tab = tab_of(&self.here.path).unwrap_or("/overview");
        // With no history to go back through, Back goes up.
        let is_deep = self.here.query.has("id") || self.here.query.has("form");
        // Outside a workspace the path may be anything, even `//another.host`.
        let up = if is_deep && self.ctx.is_some() {
            self.here.without(&["id", "form"])
        } else {
            self.to("/overview")
        };
        let identity = self.ctx.map(|ctx| &ctx.scope.identity);
        html! {
            header #top {
                a #back.button.bare href=(up) data-key="b" aria-label="Back" title="Back (B)" {
                    (icon("back"))
                }
                a #workspace.button.bare href=(self.to("/workspaces").with("tab", tab)) data-key="w"
                    aria-haspopup="dialog" aria-keyshortcuts="Control+W W"
                    title="Switch workspace (W, or Ctrl+W where the browser allows)" {
                    img src={ (FOLDER.as_str()) "/icon.svg" } alt="" width="18" height="18";
                    span.title { (self.name().unwrap_or("Workspaces")) }
                    (icon("down"))
                    (key(if self.host.is_desktop { "Ctrl+W" } else { "W" }))
                }
                span #notice data-own {}
                span #status role="status" data-own {}
                a #find.button.bare href=(self.to("/find")) aria-haspopup="dialog"
                    title="Find or do" aria-keyshortcuts="Control+K Meta+K" {
                    (icon("search")) span { "Find or do" } (key("Ctrl+K"))
                }
                @if let Some(identity) = identity.filter(|it| it.kind != IdentityKind::Owner) {
                    span #person {
                        span.title { (identity.name) }
                        @if let Some(role) = identity.role {
                            span.badge.plain { (role.to_string()) }
                        }
                    }
                }
                @if self.host.can_sign_out {
                    form method="post" action="/auth/logout" data-native {
                        button.bare { "Sign out" }
                    }
                }
            }
        }
    }

    fn nav(&self) -> Markup {
        let todos = self.ctx.map(|ctx| ctx.scope.workspace.todos).unwrap_or_default();
        let open = todos.ready + todos.blocked + todos.claimed;
        html! {
            nav #tabs aria-label="Pages" {
                @if let Some(ctx) = self.ctx.filter(|it| it.scope.may::<TodoCreate>()) {
                    @let is_todos = tab_of(&self.here.path) == Some("/todos");
                    @let list = if is_todos { ctx.selecting("") } else { self.to("/todos") };
                    a #create.button href=(list.with("form", "new")) data-key="c" {
                        (icon("add")) "New TODO" (key("C"))
                    }
                }
                @for (title, path, letter) in tabs() {
                    a.tab.seldom[MORE_TABS.contains(&path)] href=(self.to(path)) data-key={ "g " (letter) }
                        aria-current=[(tab_of(&self.here.path) == Some(path)).then_some("page")] {
                        (icon(&path[1..])) span { (title) }
                        @if path == "/inbox" && self.waiting() > 0 {
                            span.waiting { (label::number(self.waiting())) }
                        }
                        @if path == "/todos" && open > 0 { span.count { (label::number(open)) } }
                    }
                }
                (self.more_tabs())
                button #show-keys.bare.scripted type="button" data-key="?" {
                    "Shortcuts" (key("?"))
                }
            }
        }
    }

    /// The tabs for which a phone's bar has no room.
    fn more_tabs(&self) -> Markup {
        html! {
            button #show-more-tabs.tab type="button" popovertarget="more-tabs" {
                (icon("more")) span { "More" }
            }
            div #more-tabs.choices popover {
                @for (title, path, _) in tabs().filter(|tab| MORE_TABS.contains(&tab.1)) {
                    a href=(self.to(path))
                        aria-current=[(tab_of(&self.here.path) == Some(path)).then_some("page")] {
                        (icon(&path[1..])) (title)
                    }
                }
            }
        }
    }

    fn dialogs(&self) -> Markup {
        html! {
            dialog #picker aria-label="Switch workspace" data-own {
                label.search {
                    (icon("search"))
                    input #picker-filter role="combobox" aria-expanded="true"
                        aria-controls="picker-list"
                        aria-label="Workspace" placeholder="Switch workspace" autocomplete="off";
                }
                div #picker-list.choices role="listbox" aria-label="Workspaces" {}
                p #picker-note.nothing role="status" {}
                p.legend {
                    kbd { "↑" } kbd { "↓" } "choose" kbd { "Enter" } "switch" kbd { "Esc" } "stay"
                }
            }
            dialog #palette aria-label="Find, or do anything" data-own {
                label.search {
                    (icon("search"))
                    input #palette-filter role="combobox" aria-expanded="true"
                        aria-controls="palette-list" aria-label="What to find or do"
                        placeholder="An action, a page, an id or some words" autocomplete="off";
                }
                div #palette-list.choices role="listbox" aria-label="Matches" {}
                p #palette-note.nothing role="status" {}
                p.legend {
                    kbd { "↑" } kbd { "↓" } "choose" kbd { "Enter" } "go" kbd { "Esc" } "close"
                }
            }
            dialog #keys aria-labelledby="keys-title" data-own {
                form.toolbar method="dialog" data-native {
                    h2 #keys-title { "Keyboard shortcuts" }
                    button.bare aria-label="Close" { (icon("close")) }
                }
                div.columns {
                    @for (heading, shortcuts) in SHORTCUTS {
                        section { h3 { (heading) } dl { @for (keys, what) in shortcuts {
                            dt { (what) } dd { @for name in keys.split(' ') { kbd { (name) } } }
                        } } }
                    }
                }
            }
        }
    }
}

/// When the clocks next move.
fn minute_ends_in_ms(now: Timestamp) -> i64 {
    60_000 - now.as_millisecond().rem_euclid(60_000)
}

fn toast(Submission { form, result, .. }: &Submission) -> Markup {
    let dismiss = html! {
        button.bare.scripted type="button" data-dismiss aria-label="Dismiss" { (icon("close")) }
    };
    match result {
        // A form with boxes to mend shows its own refusal.
        Err(error) if form.has("explains") && error.code != Code::Forbidden => {
            html! {}
        }
        Err(error) => html! {
            div.toast.bad { (icon("alert")) p { (explained(error)) } (dismiss) }
        },
        Ok(Success { outcome, .. }) => {
            let undo = outcome.undo.as_ref().and_then(forms::for_undo);
            html! {
                div.toast.good data-brief[undo.is_none() && outcome.warnings.is_empty()] {
                    (icon("done"))
                    div { p { (outcome.message) } (warnings(&outcome.warnings)) }
                    @if let Some(fields) = undo {
                        form method="post" {
                            (fields.hidden())
                            button data-key="u" { "Undo" (key("U")) }
                        }
                    }
                    (dismiss)
                }
            }
        }
    }
}
