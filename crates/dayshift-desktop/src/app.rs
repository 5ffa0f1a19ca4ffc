//! The window, and what happens to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dayshift::connect::{self, Connection, SignInCode};
use dayshift_api::{Cancellation, Result};
use dayshift_server::http::LoopbackPages;
use tao::event::{Event, WindowEvent};
use tao::event_loop::{ControlFlow, EventLoop, EventLoopBuilder, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::window::{Window, WindowBuilder};
use wry::http::{HeaderMap, header};
use wry::{NewWindowResponse, PageLoadEvent, WebContext, WebView, WebViewBuilder};

use crate::links::{self, Destination};
use crate::notice::{self, Notice};
use crate::notifier::{self, Notifier};
use crate::platform;
use crate::report::{failure, note};
use crate::size::{self, Size};

/// The link in `closing.js` that closes the window whatever was typed.
const CLOSE_ANYWAY: &str = "mcp-web:close";

/// A page that has not answered in this time has hung. A double click is quicker.
const HUNG_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(crate) struct Options {
    pub(crate) notifies: bool,
    pub(crate) webdriver: bool,
}

/// What other threads and the web view tell the window.
enum Message {
    /// The page has changed, and this is its title.
    Titled(String),
    /// Another document has loaded.
    Loaded,
    SignedOut,
    SignInCode(SignInCode),
    SignInEnded(Result<()>),
    /// The page holds a draft, and is asking whether to discard it.
    KeptOpen,
    /// The menu's Quit was chosen.
    #[cfg(target_os = "macos")]
    QuitChosen,
    /// A signal has told the program to end.
    Signalled,
    Quit,
}

/// Once the window has closed, nobody is left to tell.
fn send(messages: &EventLoopProxy<Message>, message: Message) {
    let _ = messages.send_event(message);
}

struct App {
    // Dropped in this order: what follows the pages, then the pages, then what they call.
    notifier: Option<Notifier>,
    view: WebView,
    window: Window,
    pages: LoopbackPages,
    connection: Arc<Connection>,
    messages: EventLoopProxy<Message>,
    closing: Arc<Cancellation>,
    options: Options,
    size: Size,
    is_signing_in: bool,
    /// Until a document has loaded, the web view answers no script.
    has_loaded: bool,
    /// When the page was asked if the window may close, until it answers.
    asked_page_at: Option<Instant>,
    /// Whether a signal has come before. The next one ends the program, whatever was typed.
    was_signalled: bool,
    /// Once they are opened they stay, since they may hold what was typed.
    shows_pages: bool,
    /// What stands in the way of being signed in.
    notice: Option<Notice>,
}

/// Shows the window until it is closed or the program is told to stop.
pub(crate) fn run(connection: Connection, options: Options) -> Result<()> {
    let pages = LoopbackPages::start(connection.client(), connection.workspace())
        .map_err(|error| failure("Cannot listen on 127.0.0.1", error))?;
    let folder = own_folder();
    let mut events = EventLoopBuilder::with_user_event().build();
    let messages = events.create_proxy();
    let signals = events.create_proxy();
    platform::on_stop_signal(move || send(&signals, Message::Signalled))
        .map_err(|error| failure("Cannot listen for signals", error))?;

    #[cfg(target_os = "macos")]
    let _menu = {
        let choices = events.create_proxy();
        platform::install_menu(move || send(&choices, Message::QuitChosen))
            .map_err(|error| failure("Cannot make a menu", error))?
    };

    let size = folder.as_deref().map(Size::load).unwrap_or_default();
    let window = open_window(&events, size)?;
    let mut context = WebContext::new(folder.clone());
    context.set_allows_automation(options.webdriver);
    let view = web_view(&mut context, &window, pages.origin(), messages.clone())?;
    let mut app = App {
        notifier: None,
        view,
        window,
        pages,
        connection: connection.into(),
        messages,
        closing: Arc::default(),
        options,
        size,
        is_signing_in: false,
        has_loaded: false,
        asked_page_at: None,
        was_signalled: false,
        shows_pages: false,
        notice: None,
    };
    app.sign_in();
    events.run_return(|event, _, flow| *flow = app.handle(event));
    app.closing.cancel();
    if let Some(folder) = folder
        && let Err(error) = app.size.save(&folder)
    {
        note(&format!("The window's size could not be saved: {error}"));
    }
    Ok(())
}

/// Where the window's size and the web view's own files are kept.
fn own_folder() -> Option<PathBuf> {
    let folder = connect::data_folder()?.join("desktop");
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).ok()?;
    std::path::absolute(folder).ok()
}

fn open_window(events: &EventLoop<Message>, size: Size) -> Result<Window> {
    let screen = events.primary_monitor().map(|it| it.size().to_logical(it.scale_factor()));
    let size = screen.map_or(size, |screen| size.within(screen));
    let window = WindowBuilder::new()
        .with_title("Dayshift")
        .with_inner_size(size.usual)
        .with_min_inner_size(size::SMALLEST)
        .with_maximized(size.maximised);
    window.build(events).map_err(|error| failure("Cannot open a window", error))
}

fn web_view(
    context: &mut WebContext,
    window: &Window,
    origin: &str,
    messages: EventLoopProxy<Message>,
) -> Result<WebView> {
    let origin = origin.to_owned();
    let retries = messages.clone();
    let loads = messages.clone();
    let navigate = move |address: String| {
        if address == notice::TRY_AGAIN {
            send(&retries, Message::SignedOut);
        }
        if address == CLOSE_ANYWAY {
            send(&retries, Message::Quit);
        }
        let destination = links::destination(&address, &origin);
        if destination == Destination::System {
            links::open_in_system(&address);
        }
        destination == Destination::Window
    };
    let view = WebViewBuilder::new_with_web_context(context)
        .with_hotkeys_zoom(true)
        .with_navigation_handler(navigate.clone())
        .with_new_window_req_handler(move |address, _| {
            navigate(address);
            NewWindowResponse::Deny
        })
        .with_download_started_handler(|_, _| true)
        .with_download_completed_handler(|_, file, is_whole| downloaded(file.as_deref(), is_whole))
        .with_on_page_load_handler(move |event, _| {
            if matches!(event, PageLoadEvent::Finished) {
                send(&loads, Message::Loaded);
            }
        })
        .with_document_title_changed_handler(move |title| {
            send(&messages, Message::Titled(title));
        });
    platform::attach(view, window).map_err(|error| failure("Cannot start the web view", error))
}

/// The window has no list of downloads, so a notification says where one went.
fn downloaded(file: Option<&Path>, is_whole: bool) {
    let title = if is_whole { "Saved" } else { "The download failed" };
    let file = file.map(|file| file.display().to_string()).unwrap_or_default();
    std::thread::spawn(move || notifier::show(title, &file));
}

impl App {
    fn handle(&mut self, event: Event<'_, Message>) -> ControlFlow {
        match event {
            Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => return self.close(),
            Event::UserEvent(Message::KeptOpen) => self.asked_page_at = None,
            #[cfg(target_os = "macos")]
            Event::UserEvent(Message::QuitChosen) => return self.close(),
            Event::UserEvent(Message::Signalled) if self.was_signalled => return ControlFlow::Exit,
            Event::UserEvent(Message::Signalled) => {
                self.was_signalled = true;
                return self.close();
            }
            Event::UserEvent(Message::Quit) => return ControlFlow::Exit,
            Event::WindowEvent { event: WindowEvent::Resized(size), .. } => {
                self.size.maximised = self.window.is_maximized();
                if !self.size.maximised {
                    self.size.usual = size.to_logical(self.window.scale_factor());
                }
            }
            Event::UserEvent(Message::Titled(title)) => self.follow_page(&title),
            Event::UserEvent(Message::SignedOut) => self.sign_in(),
            Event::UserEvent(Message::Loaded) => {
                self.has_loaded = true;
                if self.shows_pages && self.notice.is_some() {
                    self.send_notice_to_page();
                }
            }
            Event::UserEvent(Message::SignInCode(code)) => {
                note(&code.to_string());
                links::open_in_system(notice::approval(&code));
                self.show(Some(Notice::Code(code)));
            }
            Event::UserEvent(Message::SignInEnded(outcome)) => {
                self.is_signing_in = false;
                if let Err(error) = &outcome {
                    note(&connect::describe(error));
                }
                self.show(outcome.err().map(Notice::Failure));
            }
            _ => {}
        }
        ControlFlow::Wait
    }

    /// Closes once the page says that no draft would be lost. If it hangs, asking again closes.
    fn close(&mut self) -> ControlFlow {
        let has_hung = self.asked_page_at.is_some_and(|at| at.elapsed() > HUNG_AFTER);
        if !self.has_loaded || has_hung {
            return ControlFlow::Exit;
        }
        self.asked_page_at.get_or_insert_with(Instant::now);
        let messages = self.messages.clone();
        let answered = move |may_close: String| {
            let message = if may_close == "false" { Message::KeptOpen } else { Message::Quit };
            send(&messages, message);
        };
        match self.view.evaluate_script_with_callback(include_str!("closing.js"), answered) {
            Ok(()) => ControlFlow::Wait,
            Err(_) => ControlFlow::Exit,
        }
    }

    /// Takes the page's title, and listens to the workspace that it shows.
    fn follow_page(&mut self, title: &str) {
        self.window.set_title(if title.is_empty() { "Dayshift" } else { title });
        let Some(shown) = self.view.url().ok().and_then(|url| links::workspace_in(&url)) else {
            return;
        };
        if self.notifier.as_ref().is_none_or(|notifier| notifier.workspace != shown) {
            let client = self.connection.client();
            let messages = self.messages.clone();
            let signed_out = move || send(&messages, Message::SignedOut);
            self.notifier = Some(Notifier::start(client, shown, self.options.notifies, signed_out));
        }
    }

    /// Signs in if that is needed, off this thread, and then opens the pages.
    fn sign_in(&mut self) {
        if self.is_signing_in {
            return;
        }
        self.is_signing_in = true;
        let connection = self.connection.clone();
        let closing = self.closing.clone();
        let messages = self.messages.clone();
        std::thread::spawn(move || {
            let show = |code: &SignInCode| send(&messages, Message::SignInCode(code.clone()));
            let outcome = connection.sign_in(show, &closing);
            send(&messages, Message::SignInEnded(outcome));
        });
    }

    fn open_pages(&mut self) {
        self.shows_pages = true;
        let secret = format!("Bearer {}", self.pages.secret());
        let secret = secret.parse().expect("a secret is plain ASCII");
        let address = format!("{}/launch", self.pages.origin());
        let headers = HeaderMap::from_iter([(header::AUTHORIZATION, secret)]);
        report(self.view.load_url_with_headers(&address, headers));
    }

    /// Shows a notice, or with none, the pages.
    fn show(&mut self, notice: Option<Notice>) {
        self.notice = notice;
        match &self.notice {
            _ if self.shows_pages => self.send_notice_to_page(),
            Some(notice) => report(self.view.load_html(&notice.page(self.pages.origin()))),
            None => self.open_pages(),
        }
    }

    fn send_notice_to_page(&self) {
        report(self.view.evaluate_script(&notice::script(self.notice.as_ref())));
    }
}

fn report(loaded: wry::Result<()>) {
    if let Err(error) = loaded {
        note(&format!("The page could not be opened: {error}"));
    }
}
