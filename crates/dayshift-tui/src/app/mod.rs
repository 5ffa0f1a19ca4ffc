//! The state of the UI. It makes no call itself: it leaves [`Job`]s and [`Effect`]s for the host.

pub(crate) mod crew;
pub(crate) mod dialog;
pub(crate) mod editing;
mod filter;
pub(crate) mod form;
mod history;
mod inbox;
mod jobs;
pub(crate) mod keys;
mod leaving;
pub(crate) mod menu;
pub(crate) mod mouse;
pub(crate) mod moving;
pub(crate) mod navigation;
mod palette;
mod preview;
mod requirements;
pub(crate) mod sign_in;
mod steps;
mod ticks;
pub(crate) mod time;
mod todo_forms;
mod todos;
mod transfer;
mod triage;

use std::collections::HashMap;

use crossterm::event::{Event, KeyEventKind};
use dayshift_api::{Code, Error, Operation};
use dayshift_views::event::EventSummary;
use dayshift_views::listener::{Connection, Notification, Signal};
use dayshift_views::todo::TodoSummary;
use dayshift_views::triage::Seen;
use dayshift_views::{Command, Label, Location, Navigator, Scope, Tab, Ticks, Tone};
use jiff::{SignedDuration, Timestamp};

use self::dialog::{Dialog, Picking};
use self::editing::Editing;
pub(crate) use self::jobs::{Job, JobResult};
use self::mouse::{Click, LastFrame};
use self::moving::Position;
use self::sign_in::SigningIn;
use self::time::TimeTab;
use crate::Options;
use crate::input::{Input, key_name};

/// How long an outcome keeps the status line from the agents' news.
const MESSAGE_HOLDS: SignedDuration = SignedDuration::from_secs(6);

/// Something that only the host can do.
pub(crate) enum Effect {
    Quit,
    Suspend,
    Repaint,
    Edit(Box<Editing>),
    Notify(Notification),
    /// Follow this workspace's events, and no other's.
    Listen(String),
    SignIn(std::sync::Arc<dayshift_api::Cancellation>),
}

pub(crate) struct App {
    pub(crate) options: Options,
    /// The host sets it before each step.
    pub(crate) now: Timestamp,
    pub(crate) navigator: Navigator,
    pub(crate) jobs: Vec<Job>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) position: Position,
    /// The position at each location in the navigator's history.
    trail: Vec<Position>,
    pub(crate) last_frame: LastFrame,
    last_click: Option<Click>,
    pub(crate) signing_in: SigningIn,
    /// Refusals of typed text, by the name of the workspace that was left before they came.
    parked: Vec<(String, JobResult)>,
    /// How many changes are on their way.
    pub(crate) unanswered: usize,
    serial: u64,
    pub(crate) visit: Visit,
}

/// All that belongs to one stay in one workspace. A switch drops it whole.
#[derive(Default)]
pub(crate) struct Visit {
    pub(crate) number: u64,
    workspace: String,
    /// Where each tab was left.
    tabs: HashMap<Tab, (Location, Position)>,
    pub(crate) ticks: Ticks<Seen>,
    pub(crate) todo_ticks: Ticks<TodoSummary>,
    pub(crate) search: Option<Input>,
    /// The last is on top.
    pub(crate) dialogs: Vec<Dialog>,
    pub(crate) picking: Option<Picking>,
    pub(crate) time: TimeTab,
    pub(crate) message: Option<(Label, Timestamp)>,
    pub(crate) notice: Option<EventSummary>,
    pub(crate) connection: Option<Connection>,
    undo: Option<(Scope, Command)>,
    /// Whether the editor is to open as soon as the selected item has loaded.
    wants_editor: bool,
    retry_at: Option<Timestamp>,
    /// When to load the crew again.
    poll_at: Option<Timestamp>,
    failures: u32,
}

impl App {
    pub(crate) fn new(options: Options, now: Timestamp) -> Self {
        Self {
            navigator: Navigator::new(Location::new(&options.workspace, Tab::Todos.view())),
            options,
            now,
            jobs: Vec::new(),
            effects: Vec::new(),
            position: Position::default(),
            trail: Vec::new(),
            last_frame: LastFrame::default(),
            last_click: None,
            signing_in: SigningIn::default(),
            parked: Vec::new(),
            unanswered: 0,
            serial: 0,
            visit: Visit::default(),
        }
    }

    pub(crate) fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(&key_name(key)),
            Event::Mouse(mouse) => self.handle_mouse(mouse),
            Event::Paste(text) => self.type_with(|input| input.paste(&text)),
            _ => {}
        }
    }

    /// Takes in what the listener of the visit `number` says.
    pub(crate) fn handle_signal(&mut self, number: u64, signal: Signal) {
        if number != self.visit.number {
            return;
        }
        match signal {
            Signal::Connection(connection) => {
                if let Connection::Lost(error) = &connection {
                    self.sign_in_after(error);
                }
                self.visit.connection = Some(connection);
            }
            Signal::Notice(notice) => {
                self.visit.message.take_if(|(_, at)| at.duration_until(self.now) > MESSAGE_HOLDS);
                self.visit.notice = Some(notice);
            }
            Signal::Notify(notification) => self.effects.push(Effect::Notify(notification)),
            Signal::Changed(_) => self.navigator.refresh(),
            Signal::Quiet => {}
        }
    }

    /// Draws the consequences of whatever has just happened, and asks for what is missing.
    pub(crate) fn update(&mut self) {
        let workspace = &self.navigator.location().workspace;
        if self.visit.number == 0 || *workspace != self.visit.workspace {
            let number = self.visit.number + 1;
            let workspace = workspace.clone();
            self.effects.push(Effect::Listen(workspace.clone()));
            self.visit = Visit { number, workspace, ..Visit::default() };
        }
        if self.visit.retry_at.take_if(|at| *at <= self.now).is_some() {
            self.refresh();
        }
        self.unpark();
        self.keep_selection();
        self.keep_target();
        self.follow_crew();
        self.edit_when_loaded();
        self.read_due();
        self.find_for_palette();
        self.query_time();
        if let Some(request) = self.navigator.request() {
            let now = self.now;
            self.query(
                move |client| request.load(client, now),
                |app, reply| {
                    if app.navigator.receive(reply) {
                        app.loaded();
                    }
                },
            );
        }
    }

    /// When to update and draw again, though nothing has happened.
    pub(crate) fn wake_at(&self) -> Option<Timestamp> {
        [self.visit.retry_at, self.visit.poll_at, self.last_frame.outdated_at]
            .into_iter()
            .flatten()
            .min()
    }

    fn loaded(&mut self) {
        self.keep_shown_ticks();
        let detail = self.navigator.screen().and_then(|it| it.detail.as_ref()?.as_ref().err());
        let detail = detail.filter(|error| is_transient(error));
        match self.navigator.failure().or(detail).cloned() {
            Some(error) => self.retry_after(&error),
            None if self.tab() == Tab::Time && self.visit.time.is_unanswered() => {}
            None => {
                self.visit.failures = 0;
                self.visit.retry_at = None;
            }
        }
        if self.navigator.failure().is_none() {
            self.signing_in.allow_another();
        }
    }

    fn retry_after(&mut self, error: &Error) {
        self.sign_in_after(error);
        let pause = SignedDuration::from_millis((500 << self.visit.failures.min(6)).min(30_000));
        self.visit.failures += 1;
        self.visit.retry_at = self.now.checked_add(pause).ok();
    }

    fn refresh(&mut self) {
        self.navigator.refresh();
        self.visit.time.invalidate();
    }

    pub(crate) fn show_message(&mut self, text: impl Into<String>, tone: Tone) {
        self.visit.message = Some((Label::new(text, tone), self.now));
    }

    /// A number that nothing else has had.
    fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Whether the person's role is known to allow the operation `O`.
    pub(crate) fn may<O: Operation>(&self) -> bool {
        self.navigator.scope().is_some_and(Scope::may::<O>)
    }

    /// The same, and also before the role is known, or a title typed ahead would run as commands.
    fn may_type_ahead<O: Operation>(&self) -> bool {
        self.navigator.scope().is_none_or(Scope::may::<O>)
    }

    pub(crate) fn tab(&self) -> Tab {
        self.navigator.location().view.tab()
    }
}

/// Whether the same call may do better later.
fn is_transient(error: &Error) -> bool {
    matches!(error.code, Code::Unavailable | Code::Unauthorized | Code::RateLimitExceeded)
}

/// A refusal in a sentence or two.
pub(crate) fn explain(error: &Error) -> String {
    dayshift_views::wording::explain(error)
}
