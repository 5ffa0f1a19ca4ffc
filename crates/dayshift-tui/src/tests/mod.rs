//! The UI over the real service, with a stopped clock and jobs that run when a test says.

mod crew;
mod editing;
mod inbox;
mod leaving;
mod moving;
mod network;
mod palette;
mod planning;
mod races;
mod requirements;
mod screens;
#[path = "../../../dayshift-views/tests/views/shop.rs"]
mod shop;
mod todos;
mod triage;
#[path = "../../../dayshift-views/tests/views/waiting.rs"]
mod waiting;

use std::sync::Mutex;

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use dayshift_api::{Cancellation, Client, Code, Error, Invocation, Output, Result, Role};
use dayshift_views::listener::{Connection, Signal};
use dayshift_work::{Caller, LocalClient};
use jiff::SignedDuration;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, CellWidth};
use serde_json::{Value, json};

use self::shop::Shop;
use crate::Options;
use crate::app::{App, Effect, JobResult};

/// A client whose calls fail while it has an error, if their names start as given.
struct FlakyClient {
    inner: LocalClient,
    fault: Mutex<Option<(&'static str, Error)>>,
    /// The operation whose next call is carried out, and then fails.
    loses_answer_to: Mutex<Option<&'static str>>,
}

impl Client for FlakyClient {
    fn invoke(&self, invocation: Invocation, stop: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let fault = self.fault.lock().unwrap().clone().filter(|(start, _)| name.starts_with(start));
        if let Some((_, error)) = fault {
            return Err(error);
        }
        let output = self.inner.invoke(invocation, stop);
        match self.loses_answer_to.lock().unwrap().take_if(|lost| *lost == name) {
            Some(_) => Err(Error::new(Code::Unavailable, "The answer was lost")),
            None => output,
        }
    }
}

struct Ui {
    app: App,
    client: FlakyClient,
    shop: Shop,
    size: (u16, u16),
    /// While there is a list, answers are held in it.
    held: Option<Vec<JobResult>>,
}

impl Ui {
    /// On an empty workspace, before anything has loaded.
    fn new() -> Self {
        let shop = Shop::new();
        let client = FlakyClient {
            inner: shop.client(Caller::local()),
            fault: Mutex::default(),
            loses_answer_to: Mutex::default(),
        };
        let app = App::new(Options::new("shop", |_| None).unwrap(), shop.clock.now());
        Self { app, client, shop, size: (80, 24), held: None }
    }

    /// With TODOs of these titles, loaded.
    fn with(titles: &[&str]) -> Self {
        let mut ui = Self::new();
        for title in titles {
            ui.call("todo_create", json!({"title": title}));
        }
        ui.run_until_idle();
        ui
    }

    /// With some of everything, loaded.
    fn full() -> Self {
        let mut ui = Self::new();
        for (name, arguments) in
            serde_json::from_str::<Vec<(String, Value)>>(include_str!("shop.json")).unwrap()
        {
            ui.call(&name, arguments);
            ui.shop.clock.advance(SignedDuration::from_secs(4));
        }
        ui.advance(120);
        ui.handle_signal(Signal::Connection(Connection::Live));
        ui
    }

    /// Adds `count` TODOs that come before all others.
    fn add_many(&self, count: usize) {
        for n in 0..count {
            self.call("todo_create", json!({"title": format!("Job {n}"), "priority": "critical"}));
        }
    }

    fn into_viewer(mut self) -> Self {
        self.client.inner = self.shop.client(Caller::new("visitor", Role::Viewer));
        self.changed();
        self
    }

    /// A call by someone else.
    #[track_caller]
    fn call(&self, name: &str, arguments: Value) -> Value {
        let client = self.shop.client(Caller::local());
        serde_json::from_str(&client.call(name, arguments).unwrap().json).unwrap()
    }

    fn todo(&self, id: &str) -> Value {
        self.call("todo_get", json!({"id": id}))
    }

    fn fail(&self, names: &'static str, error: Option<Error>) {
        *self.client.fault.lock().unwrap() = error.map(|error| (names, error));
    }

    fn advance(&mut self, seconds: i64) {
        self.shop.clock.advance(SignedDuration::from_secs(seconds));
        self.run_until_idle();
    }

    fn handle_signal(&mut self, signal: Signal) {
        self.app.handle_signal(self.app.visit.number, signal);
        self.run_until_idle();
    }

    fn changed(&mut self) {
        self.handle_signal(Signal::Changed(String::new()));
    }

    /// Runs jobs until there are none, and draws, as the host does.
    fn run_until_idle(&mut self) {
        self.app.now = self.shop.clock.now();
        loop {
            self.app.update();
            let done: Vec<_> = self.app.jobs.drain(..).map(|job| job.run(&self.client)).collect();
            match &mut self.held {
                Some(held) => break held.extend(done),
                None if done.is_empty() => break,
                None => {
                    for done in done {
                        self.app.finish(done);
                    }
                }
            }
        }
        self.buffer();
    }

    fn hold(&mut self) -> &mut Self {
        self.held = Some(Vec::new());
        self
    }

    /// Hands in the held answers, and gives all that was on screen meanwhile.
    fn release(&mut self) -> String {
        let mut seen = String::new();
        for done in self.held.take().unwrap() {
            self.app.finish(done);
            self.app.update();
            seen += &self.screen();
        }
        self.run_until_idle();
        seen + &self.screen()
    }

    /// Presses keys, whose names are set apart by spaces.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.split_whitespace() {
            self.app.press(key);
            self.run_until_idle();
        }
        self
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.app.handle(Event::Paste(text.to_owned()));
        self.run_until_idle();
        self
    }

    /// Uses the mouse on the first place where `text` stands.
    #[track_caller]
    fn mouse(&mut self, kind: MouseEventKind, text: &str) -> &mut Self {
        let screen = self.screen();
        let found = screen
            .lines()
            .zip(0..)
            .find_map(|(line, y)| Some((line[..line.find(text)?].cell_width(), y)));
        let (column, row) = found.unwrap_or_else(|| panic!("No {text} in\n{screen}"));
        self.app.handle(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
        self.run_until_idle();
        self
    }

    #[track_caller]
    fn click(&mut self, text: &str) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), text)
    }

    fn buffer(&mut self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        terminal.draw(|frame| crate::draw::draw(frame, &mut self.app)).unwrap().buffer.clone()
    }

    fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let mut screen = String::new();
        for y in 0..buffer.area.height {
            let mut line = String::new();
            let mut x = 0;
            while x < buffer.area.width {
                line += buffer[(x, y)].symbol();
                x += buffer[(x, y)].symbol().cell_width().max(1);
            }
            screen += &format!("{}\n", line.trim_end());
        }
        screen
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "No {text} in\n{screen}");
        self
    }

    #[track_caller]
    fn hides(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text} in\n{screen}");
        self
    }

    #[track_caller]
    fn is_on(&mut self, id: &str) -> &mut Self {
        let screen = self.screen();
        assert_eq!(self.app.selected(), Some(id), "\n{screen}");
        self
    }

    /// Takes the effects so far, and gives the last.
    fn effect(&mut self) -> Option<Effect> {
        std::mem::take(&mut self.app.effects).pop()
    }
}
