//! A run on a terminal: its events scroll by, above a line for each worker.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dayshift_api::semaphore::lock;
use dayshift_api::{TodoId, comma_separated};
use dayshift_crew::{Event, Pause, Summary};
use dayshift_views::label;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::words::{Words, one_line, tally};

const REDRAW: Duration = Duration::from_millis(250);
/// How much of a title is shown beside what its agent last printed.
const TITLE_CHARS: usize = 32;

#[derive(Clone)]
pub(super) struct Live(Arc<Screen>);

struct Screen {
    lines: MultiProgress,
    /// A blank one, one for each worker, and then the run's own.
    rows: Vec<ProgressBar>,
    words: Words,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    workers: Vec<Option<Busy>>,
    landing: BTreeSet<TodoId>,
    so_far: Summary,
    pause: Option<Pause>,
}

struct Busy {
    id: TodoId,
    /// Its id, agent and title.
    what: String,
    since: Instant,
    last_line: String,
}

impl Live {
    /// `None` unless standard output is a terminal that can be drawn on.
    pub(super) fn on_terminal(workers: usize, words: Words) -> Option<Self> {
        let lines = MultiProgress::with_draw_target(ProgressDrawTarget::stdout());
        if lines.is_hidden() {
            return None;
        }
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        let row = |_| lines.add(ProgressBar::no_length().with_style(style.clone()));
        let rows = (0..workers + 2).map(row).collect();
        let state = State { workers: (0..workers).map(|_| None).collect(), ..State::default() };
        let screen = Arc::new(Screen { lines, rows, words, state: Mutex::new(state) });
        let drawn = Arc::downgrade(&screen);
        std::thread::spawn(move || {
            while let Some(screen) = drawn.upgrade().filter(|screen| !screen.rows[0].is_finished())
            {
                screen.draw();
                drop(screen);
                std::thread::sleep(REDRAW);
            }
        });
        Some(Self(screen))
    }

    pub(super) fn show(&self, event: &Event) {
        lock(&self.0.state).take_in(event);
        // The rows below show what has begun, and what is being checked.
        let is_shown_below = matches!(event, Event::Started { .. } | Event::Checking { .. });
        if let Some(line) = self.0.words.line(event).filter(|_| !is_shown_below) {
            let _ = self.0.lines.println(line);
        }
    }

    /// Takes the workers' lines away.
    pub(super) fn clear(&self) {
        let _not_drawing = lock(&self.0.state);
        self.0.rows.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Screen {
    fn draw(&self) {
        let state = lock(&self.state);
        let mut last = tally(&state.so_far);
        if !state.landing.is_empty() {
            last += &format!(". Checking {}", comma_separated(&Vec::from_iter(&state.landing)));
        }
        if let Some(pause) = &state.pause {
            last += &format!(". No agent is started: {}", self.words.reason(pause));
        }
        let workers = state.workers.iter().zip(1..).map(|(worker, number)| match worker {
            Some(Busy { what, since, last_line, .. }) => {
                format!(
                    "{number:>2}  {:>4}  {what}  {last_line}",
                    label::span(since.elapsed().as_secs())
                )
            }
            None => format!("{number:>2}  idle"),
        });
        let texts = [" ".to_owned()].into_iter().chain(workers).chain([last]);
        for (row, text) in self.rows.iter().zip(texts).filter(|(row, _)| !row.is_finished()) {
            row.set_message(text);
        }
    }
}

impl State {
    fn take_in(&mut self, event: &Event) {
        match event {
            Event::Started { id, title, agent, worker, .. } => {
                let title = one_line(title);
                let what = format!(
                    "{:<6} {}  {title:<TITLE_CHARS$.TITLE_CHARS$}",
                    id.to_string(),
                    one_line(agent)
                );
                self.workers[worker - 1] =
                    Some(Busy { id: *id, what, since: Instant::now(), last_line: String::new() });
            }
            Event::Output { id, line } if !line.trim().is_empty() => {
                for busy in self.workers.iter_mut().flatten().filter(|busy| busy.id == *id) {
                    busy.last_line = one_line(&line[..line.floor_char_boundary(400)]);
                }
            }
            Event::Queued { id, .. } => {
                self.free(*id);
                self.landing.insert(*id);
            }
            Event::Ended { id, fate, tokens, cost, .. } => {
                self.free(*id);
                self.landing.remove(id);
                self.so_far.count(*fate);
                self.so_far.tokens += u64::from(tokens.unwrap_or(0));
                self.so_far.cost += cost.unwrap_or(0.0);
            }
            Event::Paused { pause } => self.pause.clone_from(pause),
            _ => {}
        }
    }

    fn free(&mut self, id: TodoId) {
        for worker in &mut self.workers {
            worker.take_if(|busy| busy.id == id);
        }
    }
}
