//! The loop that joins the terminal, the threads and the clock to the state.

mod editor;

mod terminal;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crossterm::event::{Event, MouseEventKind};
use dayshift_api::{Cancellation, Client, Code, Error, Result};
use dayshift_views::listener::{Listener, Signal};
use jiff::Timestamp;

use self::editor::Editor;
use self::terminal::Terminal;
use crate::Options;
use crate::app::editing::{Edited, Editing};
use crate::app::{App, Effect, Job, JobResult};

/// How long a frame is held back for a quick answer, which spares a flash of "Loading".
const FRAME_GRACE: Duration = Duration::from_millis(20);
/// How long quitting waits for changes that are on their way.
const QUIT_GRACE: Duration = Duration::from_secs(1);
const SIGINT: i32 = 2;
const SIGHUP: i32 = 1;

enum Message {
    Input(Event),
    Done(JobResult),
    Signal(u64, Signal),
    Code(Arc<Cancellation>, crate::SignInPrompt),
    SignedIn(Arc<Cancellation>, Result<()>),
    Edited(Box<Editing>, Edited),
    /// A signal to end, by its number.
    End(i32),
}

/// Runs the UI until the person quits or a signal ends it, and gives the code to exit with.
///
/// It takes over the process's terminal, signals and panics, so call it once, from `main`.
pub fn run(client: Arc<dyn Client>, options: Options) -> Result<ExitCode> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::new(Code::InvalidArgument, "Director needs a terminal").with_hint(
            "Run it with no pipe or redirection. In a script, use `dayshift todo list`",
        ));
    }
    let failure = |error| Error::new(Code::Unavailable, format!("The terminal failed: {error}"));
    let (sender, inbox) = mpsc::channel();
    let terminal = Terminal::open(&sender).map_err(failure)?;
    let (changes, queue) = mpsc::channel::<Job>();
    let worker = client.clone();
    let answers = sender.clone();
    thread::spawn(move || {
        for job in queue {
            if answers.send(Message::Done(job.run(&*worker))).is_err() {
                break;
            }
        }
    });
    let app = App::new(options, Timestamp::now());
    let mut host = Host {
        app,
        client,
        terminal,
        sender,
        inbox,
        changes,
        listening: Arc::default(),
        editor: None,
        exit: None,
    };
    let ended = host.serve();
    let unanswered = host.close();
    match unanswered {
        0 => ended.map_err(failure),
        _ => Err(Error::new(Code::Unavailable, "The last change was not answered in time")
            .with_hint("It may or may not have been made. Look before you make it again")),
    }
}

struct Host {
    app: App,
    client: Arc<dyn Client>,
    terminal: Terminal,
    sender: Sender<Message>,
    inbox: Receiver<Message>,
    changes: Sender<Job>,
    listening: Arc<Cancellation>,
    /// While there is one, it has the terminal.
    editor: Option<Editor>,
    exit: Option<u8>,
}

impl Host {
    fn serve(&mut self) -> io::Result<ExitCode> {
        self.terminal.draw(&mut self.app)?;
        // Since when the screen has been behind the state.
        let mut behind: Option<Instant> = None;
        loop {
            self.app.update();
            self.run_jobs_and_effects()?;
            if let Some(code) = self.exit {
                return Ok(code.into());
            }
            let mut message = None;
            if let Some(since) = behind
                && self.editor.is_none()
            {
                let grace = FRAME_GRACE.saturating_sub(since.elapsed());
                let wait = if self.app.navigator.is_current() { Duration::ZERO } else { grace };
                if !grace.is_zero() {
                    message = self.inbox.recv_timeout(wait).ok();
                }
                if message.is_none() {
                    self.terminal.draw(&mut self.app)?;
                    behind = None;
                }
            }
            let message = message.or_else(|| self.wait());
            self.app.now = Timestamp::now();
            if message.is_none_or(|message| self.handle(message)) {
                behind.get_or_insert_with(Instant::now);
            }
        }
    }

    /// The next message, or nothing once the screen or a retry is due.
    fn wait(&self) -> Option<Message> {
        let Some(at) = self.app.wake_at().filter(|_| self.editor.is_none()) else {
            return self.inbox.recv().ok();
        };
        let left = Timestamp::now().duration_until(at).try_into();
        self.inbox.recv_timeout(left.unwrap_or_default()).ok()
    }

    /// Says whether the screen may have changed.
    fn handle(&mut self, message: Message) -> bool {
        match message {
            Message::Input(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved => {
                return false;
            }
            Message::Signal(_, Signal::Quiet) => return false,
            // Keys that were read before the editor opened were not meant for this screen.
            Message::Input(_) if self.editor.is_some() => {}
            Message::Input(event) => self.app.handle(event),
            Message::Done(done) => self.app.finish(done),
            Message::Signal(visit, signal) => self.app.handle_signal(visit, signal),
            Message::Code(attempt, prompt) => self.app.show_code(attempt, prompt),
            Message::SignedIn(attempt, outcome) => self.app.signed_in(&attempt, outcome),
            Message::Edited(editing, edited) => {
                self.editor = None;
                self.app.effects.push(Effect::Repaint);
                self.app.edited(*editing, edited);
            }
            // Ctrl+C in an editor reaches every process of the terminal, and is the editor's.
            Message::End(SIGINT) if self.editor.is_some() => {}
            Message::End(signal) => self.exit = Some(128 + signal as u8),
        }
        true
    }

    fn run_jobs_and_effects(&mut self) -> io::Result<()> {
        for job in self.app.jobs.drain(..) {
            if job.is_change {
                // Its thread lives as long as this sender.
                let _ = self.changes.send(job);
            } else {
                let client = self.client.clone();
                let answers = self.sender.clone();
                thread::spawn(move || {
                    let _ = answers.send(Message::Done(job.run(&*client)));
                });
            }
        }
        for effect in std::mem::take(&mut self.app.effects) {
            match effect {
                Effect::Quit => self.exit = Some(0),
                Effect::Suspend => self.terminal.suspend()?,
                Effect::Repaint => self.terminal.take_back()?,
                Effect::Edit(editing) => {
                    self.terminal.lend();
                    let command = &self.app.options.editor;
                    let sender = self.sender.clone();
                    self.editor = Some(Editor::open(command, editing, move |editing, edited| {
                        let _ = sender.send(Message::Edited(editing, edited));
                    }));
                }
                Effect::Notify(notification) => {
                    let sequence = self.app.options.notifier.raise(&notification);
                    // It would land in the middle of the editor's own output.
                    if let Some(sequence) = sequence
                        && self.editor.is_none()
                    {
                        self.terminal.send(&sequence)?;
                    }
                }
                Effect::Listen(workspace) => self.listen(workspace),
                Effect::SignIn(attempt) => self.sign_in(attempt),
            }
        }
        Ok(())
    }

    fn listen(&mut self, workspace: String) {
        std::mem::take(&mut self.listening).cancel();
        let client = self.client.clone();
        let stop = self.listening.clone();
        let sender = self.sender.clone();
        let visit = self.app.visit.number;
        thread::spawn(move || {
            Listener::new(workspace).run(&*client, &stop, |signal| {
                let _ = sender.send(Message::Signal(visit, signal));
            });
        });
    }

    fn sign_in(&self, attempt: Arc<Cancellation>) {
        let Some((_, sign_in)) = self.app.options.server.clone() else { return };
        let sender = self.sender.clone();
        thread::spawn(move || {
            let show = |prompt| {
                let _ = sender.send(Message::Code(attempt.clone(), prompt));
            };
            let outcome = sign_in(&show, &attempt);
            let _ = sender.send(Message::SignedIn(attempt, outcome));
        });
    }

    /// Gives the terminal back at once, and says how many changes then stayed unanswered.
    fn close(mut self) -> usize {
        self.listening.cancel();
        self.app.signing_in.give_up();
        if let Some(editor) = &self.editor {
            editor.end();
        }
        terminal::restore();
        let deadline = Instant::now() + QUIT_GRACE;
        while self.app.unanswered > 0 || self.editor.is_some() {
            match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Done(done)) => self.app.finish(done),
                Ok(Message::Edited(..)) => self.editor = None,
                Ok(_) => {}
                Err(_) => break,
            }
        }
        self.app.unanswered
    }
}
