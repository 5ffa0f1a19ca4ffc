//! Taking the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::backend::CrosstermBackend;

use super::{Message, SIGHUP};
use crate::app::App;

/// How long the reader waits for a key. Where no signal can wake it, it has to look up often.
const READ_WAIT: Duration = Duration::from_millis(if cfg!(unix) { 3_600_000 } else { 100 });
/// Stops reports of mere movement, and keeps those of buttons and the wheel.
const CLICKS_ONLY: &str = "\x1b[?1003l\x1b[?1002l\x1b[?1000h";

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

fn take() -> io::Result<()> {
    IS_TAKEN.store(true, Ordering::SeqCst);
    terminal::enable_raw_mode()?;
    let mouse = event::EnableMouseCapture;
    let clicks = style::Print(CLICKS_ONLY);
    execute!(io::stdout(), EnterAlternateScreen, mouse, clicks, EnableBracketedPaste)
}

/// Leaves the terminal as it was found. If it has gone, there is nothing to mend.
pub(super) fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let mouse = DisableMouseCapture;
        let paste = DisableBracketedPaste;
        let plain = style::ResetColor;
        let _ = execute!(io::stdout(), plain, paste, mouse, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

#[derive(Default)]
struct ReaderState {
    /// Whether the reader is to keep off the keyboard.
    is_paused: bool,
    is_reading: bool,
}

/// Pauses the thread that reads keys while another program has the keyboard.
#[derive(Default)]
struct Gate {
    state: Mutex<ReaderState>,
    changed: Condvar,
}

impl Gate {
    fn lock(&self) -> MutexGuard<'_, ReaderState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the reader may read.
    fn start_reading(&self) {
        let state = self.changed.wait_while(self.lock(), |state| state.is_paused);
        state.unwrap_or_else(PoisonError::into_inner).is_reading = true;
    }

    fn stop_reading(&self) {
        self.lock().is_reading = false;
        self.changed.notify_all();
    }

    /// Waits until the reader has stopped.
    fn pause(&self) {
        let mut state = self.lock();
        state.is_paused = true;
        // The reader takes it for a resize, and so comes back to the gate.
        #[cfg(unix)]
        let _ = signal_hook::low_level::raise(signal_hook::consts::SIGWINCH);
        drop(self.changed.wait_while(state, |state| state.is_reading));
    }

    fn resume(&self) {
        self.lock().is_paused = false;
        self.changed.notify_all();
    }
}

fn read_keys(gate: &Gate, sender: &Sender<Message>) -> io::Result<()> {
    // The first call sets up what `Gate::pause` wakes it by.
    event::poll(Duration::ZERO)?;
    loop {
        gate.start_reading();
        if event::poll(READ_WAIT)? {
            sender.send(Message::Input(event::read()?)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        }
        gate.stop_reading();
    }
}

pub(super) struct Terminal {
    // Its own `drop` complains on standard error, and so panics, when the terminal has gone.
    screen: std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    gate: Arc<Gate>,
}

impl Terminal {
    /// Takes the terminal, and sends its keys and the signals to end to `sender`.
    pub(super) fn open(sender: &Sender<Message>) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // Held to the end, so that no other thread draws over the report.
            let _output = io::stdout().lock();
            restore();
            report(panic);
            std::process::exit(101);
        }));
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM};
            let mut signals =
                signal_hook::iterator::Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT])?;
            let sender = sender.clone();
            thread::spawn(move || {
                for signal in signals.forever() {
                    if sender.send(Message::End(signal)).is_err() {
                        break;
                    }
                }
            });
        }
        let output = BufWriter::with_capacity(1 << 16, io::stdout());
        let screen = ratatui::Terminal::new(CrosstermBackend::new(output))?;
        let mut terminal =
            Self { screen: std::mem::ManuallyDrop::new(screen), gate: Arc::default() };
        if let Err(error) = terminal.take_back() {
            restore();
            return Err(error);
        }
        let gate = terminal.gate.clone();
        let sender = sender.clone();
        thread::spawn(move || {
            let _ = read_keys(&gate, &sender);
            gate.stop_reading();
            let _ = sender.send(Message::End(SIGHUP));
        });
        Ok(terminal)
    }

    pub(super) fn draw(&mut self, app: &mut App) -> io::Result<()> {
        self.screen.draw(|frame| crate::draw::draw(frame, app))?;
        Ok(())
    }

    pub(super) fn send(&mut self, sequence: &str) -> io::Result<()> {
        let output = self.screen.backend_mut();
        output.write_all(sequence.as_bytes())?;
        output.flush()
    }

    /// Leaves the screen and the keyboard to another program.
    pub(super) fn lend(&mut self) {
        self.gate.pause();
        restore();
    }

    /// Takes both again, whatever was done to them meanwhile.
    pub(super) fn take_back(&mut self) -> io::Result<()> {
        restore();
        take()?;
        self.gate.resume();
        // Unlike `clear`, this asks the terminal nothing.
        let size = self.screen.size()?;
        self.screen.resize(size.into())
    }

    /// Stops as a shell's job does, and goes on after `fg`.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        self.lend();
        #[cfg(unix)]
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        self.take_back()
    }
}
