//! The Crew tab: its rows, what its keys do, and keeping it current.

use dayshift_api::crew::CrewPause;
use dayshift_api::work::OutputKind;
use dayshift_views::crew::{AttemptDetail, AttemptRow, Crew, Output};
use dayshift_views::{Content, CrewCommand, CrewFilter, Detail, Label, Location, Tone, View};

use super::App;
use super::dialog::{Button, ButtonAction, Dialog, Question};
use super::keys::{Binding, key};

/// The agents at work, the landing queue and the night.
pub(super) const PANES: usize = 3;

/// The rows of each pane.
pub(crate) fn panes(crew: &Crew) -> [&[AttemptRow]; PANES] {
    [&crew.working, &crew.landing, &crew.night.attempts]
}

/// How far a frame let an attempt's output scroll.
pub(crate) struct OutputEnd {
    pub(crate) id: String,
    pub(crate) kind: OutputKind,
    pub(crate) scroll: usize,
}

impl App {
    fn crew(&self) -> Option<&Crew> {
        match self.content()? {
            Content::Crew(crew) => Some(crew),
            _ => None,
        }
    }

    fn attempt(&self) -> Option<&AttemptDetail> {
        match self.detail()? {
            Detail::Attempt(attempt) => Some(attempt),
            _ => None,
        }
    }

    /// The attempt that keys act on, as it is shown.
    fn attempt_row(&self) -> Option<&AttemptRow> {
        let listed = || panes(self.crew()?)[self.pane()].get(self.row()?);
        self.attempt().map(|attempt| &attempt.row).or_else(listed)
    }

    /// Whether the person has scrolled up from the end of the output that is shown.
    pub(crate) fn has_left_the_end(&self) -> bool {
        let shown = self.attempt().zip(self.last_frame.output_end.as_ref());
        shown.is_some_and(|(attempt, end)| {
            end.id == attempt.id && end.kind == attempt.kind && self.position.scroll < end.scroll
        })
    }

    /// Loads the tab again while it changes, since what runs publish is no event.
    pub(super) fn follow_crew(&mut self) {
        let is_changing = self.crew().is_some_and(Crew::is_changing)
            || self.attempt().is_some_and(|attempt| attempt.is_changing);
        // After a failure, the retry has its own pace.
        if !is_changing || self.navigator.failure().is_some() {
            self.visit.poll_at = None;
        } else if self.visit.poll_at.is_none_or(|at| at <= self.now) {
            if self.visit.poll_at.is_some() {
                self.navigator.refresh();
            }
            self.visit.poll_at = self.now.checked_add(Crew::POLL).ok();
        }
        // The lines that are being read must not slide away.
        let before = match self.attempt().map(|attempt| &attempt.output) {
            Some(Output::Text { end, .. }) if self.has_left_the_end() => Some(*end),
            _ => None,
        };
        self.adjust_crew(|filter| filter.before = before);
    }

    /// Keeps the selection on its attempt as that moves from list to list.
    pub(super) fn follow_attempt(&mut self) {
        let has_it =
            |rows: &&[AttemptRow]| rows.iter().any(|row| Some(&*row.id) == self.selected());
        let Some(panes) = self.crew().map(panes).filter(|_| self.row().is_none()) else { return };
        let with_rows = || panes.iter().position(|rows| !rows.is_empty());
        let is_on_nothing = panes[self.pane()].is_empty();
        let found = panes.iter().position(has_it).or_else(|| with_rows().filter(|_| is_on_nothing));
        self.position.pane = found.unwrap_or(self.position.pane);
    }

    /// The nearest pane, from `pane` on in the direction of `by`, that the focus can stay in.
    pub(super) fn pane_with_attempts(&self, pane: usize, by: isize) -> usize {
        let Some(panes) = self.crew().map(panes) else { return pane };
        let mut order =
            (0..PANES as isize).map(|step| super::moving::wrap_index(pane, step * by, PANES));
        order.find(|pane| !panes[*pane].is_empty()).unwrap_or(pane)
    }

    fn adjust_crew(&mut self, change: impl FnOnce(&mut CrewFilter)) {
        self.navigator.adjust(|location| {
            if let View::Crew(filter) = &mut location.view {
                change(filter);
            }
        });
    }

    pub(super) fn crew_keys(&self) -> Vec<Binding> {
        let crew = self.crew();
        let has = |test: fn(&Crew) -> bool| crew.is_some_and(test);
        let row = self.attempt_row();
        let mut keys = Vec::new();
        if self.navigator.scope().is_some_and(|scope| scope.may::<CrewPause>()) {
            keys.extend([
                key("x", "stop", "stop the attempt", App::ask_to_stop)
                    .when(row.is_some_and(|row| row.can_stop)),
                key("p", "pause", "pause the crew", App::ask_to_pause).when(has(|it| it.can_pause)),
                key("r", "resume", "resume the crew", App::resume_crew)
                    .when(has(|it| it.resume.is_some())),
                key("c", "clear limit", "clear a usage limit", App::ask_to_clear_a_limit)
                    .when(has(|it| !it.limits.is_empty())),
            ]);
        }
        keys.extend([
            key("o", "output", "its log, changes or check", App::next_output).when(row.is_some()),
            key("t", "its TODO", "go to its TODO", App::go_to_attempts_todo).when(row.is_some()),
            key("<", "earlier", "an earlier night", |app| app.show_night(|it| &it.night.earlier))
                .when(has(|it| it.night.earlier.is_some())),
            key(">", "later", "a later night", |app| app.show_night(|it| &it.night.later))
                .when(has(|it| it.night.later.is_some())),
        ]);
        keys
    }

    fn ask_to_stop(&mut self) {
        let Some(row) = self.attempt_row().cloned() else { return };
        let lines =
            [row.title.clone(), row.stop_warning()].map(|text| Label::new(text, Tone::Plain));
        self.confirm(&row.stop_title(), lines.into(), row.stop("").into());
    }

    fn ask_to_pause(&mut self) {
        let lines = vec![Label::new(Crew::PAUSING, Tone::Plain)];
        self.confirm("Pause the crew", lines, CrewCommand::Pause(String::new()).into());
    }

    fn resume_crew(&mut self) {
        if let Some(resume) = self.crew().and_then(|crew| crew.resume.clone()) {
            self.command(resume.into());
        }
    }

    fn ask_to_clear_a_limit(&mut self) {
        let Some(crew) = self.crew() else { return };
        let mut buttons = Vec::new();
        for (limit, digit) in crew.limits.iter().zip('1'..='9') {
            let action = limit.clear.clone().map(|clear| ButtonAction::Command(clear.into()));
            buttons.extend(action.map(|action| Button::new(digit, &limit.text, action)));
        }
        buttons.push(Button::new('n', "Change nothing", ButtonAction::Nothing));
        let lines = vec![Label::new(Crew::CLEARING, Tone::Plain)];
        self.visit.dialogs.push(Dialog::Question(Question::new(
            "Clear a usage limit",
            lines,
            buttons,
        )));
    }

    fn next_output(&mut self) {
        self.position.scroll = 0;
        self.last_frame.output_end = None;
        self.adjust_crew(|filter| {
            filter.output = match filter.output {
                OutputKind::Log => OutputKind::Diff,
                OutputKind::Diff => OutputKind::Check,
                OutputKind::Check => OutputKind::Log,
            };
        });
    }

    fn go_to_attempts_todo(&mut self) {
        if let Some(row) = self.attempt_row() {
            self.follow(Location::todo(&self.navigator.location().workspace, row.todo), false);
        }
    }

    fn show_night(&mut self, which: fn(&Crew) -> &Option<String>) {
        let night = self.crew().and_then(|crew| which(crew).clone());
        self.adjust_crew(|filter| filter.night = night);
        self.position.pane = PANES - 1;
        self.position.index = 0;
        self.select_id(None);
    }
}
