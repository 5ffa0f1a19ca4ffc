//! The boxes of the Time tab, which answer as they are typed in.

use dayshift_api::{Client, Result};
use dayshift_views::time::{
    MeetingPlan, MeetingQuery, TimeResult, WorldClock, places, read_phrase,
};
use dayshift_views::{Scope, Tab};

use super::jobs::LiveQuery;
use super::{App, is_transient};
use crate::input::Input;

const MAX_CLOCKS: usize = 24;

/// The text of the one or two boxes that an answer depends on.
type Query = [String; 2];

#[derive(Default)]
pub(crate) struct TimeTab {
    /// The phrase, the clocks' places, the meeting's places and the meeting's day.
    pub(crate) boxes: [Input; Self::BOXES],
    pub(crate) typing: bool,
    is_filled_in: bool,
    pub(crate) phrase: LiveQuery<Query, Result<TimeResult>>,
    pub(crate) clocks: LiveQuery<Query, Result<Vec<Result<WorldClock>>>>,
    pub(crate) meeting: LiveQuery<Query, Result<MeetingPlan>>,
}

impl TimeTab {
    pub(super) const BOXES: usize = 4;

    /// Whether a box is waiting for its call to be tried again.
    pub(super) fn is_unanswered(&self) -> bool {
        fn failed<T>(answer: &Option<Result<T>>) -> bool {
            matches!(answer, Some(Err(error)) if is_transient(error))
        }
        failed(&self.phrase.answer) || failed(&self.clocks.answer) || failed(&self.meeting.answer)
    }

    pub(super) fn invalidate(&mut self) {
        self.phrase.invalidate();
        self.clocks.invalidate();
        self.meeting.invalidate();
    }
}

fn clocks(client: &dyn Client, scope: &Scope, text: &str) -> Result<Vec<Result<WorldClock>>> {
    let mut wanted = places(text);
    if wanted.is_empty() {
        wanted = WorldClock::usual_places(scope);
    }
    let load = |place: &String| match WorldClock::load(client, place) {
        Err(error) if is_transient(&error) => Err(error),
        clock => Ok(clock),
    };
    wanted.iter().take(MAX_CLOCKS).map(load).collect()
}

impl App {
    pub(super) fn type_in_box(&mut self, index: usize) {
        self.focus_pane(index, 0);
        self.visit.time.typing = true;
    }

    pub(super) fn query_time(&mut self) {
        let Some(scope) = self.navigator.scope().filter(|_| self.tab() == Tab::Time) else {
            return;
        };
        let time = &mut self.visit.time;
        if !time.is_filled_in {
            time.is_filled_in = true;
            let usual = MeetingQuery::usual(scope).places;
            for (index, text) in [(1, self.options.clocks.as_deref()), (2, Some(&*usual))] {
                if time.boxes[index].text().is_empty() {
                    time.boxes[index] = Input::new(text.unwrap_or_default());
                }
            }
        }
        let [phrase, cities, who, day] =
            time.boxes.each_ref().map(|it| it.text().trim().to_owned());
        self.query_live(
            |time| &mut time.phrase,
            [phrase, String::new()],
            |client, scope, [text, _]| {
                (!text.is_empty()).then(|| read_phrase(client, scope, &text))
            },
        );
        self.query_live(
            |time| &mut time.clocks,
            [cities, String::new()],
            |client, scope, [text, _]| Some(clocks(client, scope, &text)),
        );
        self.query_live(
            |time| &mut time.meeting,
            [who, day],
            |client, scope, [places, from]| {
                let query = MeetingQuery { places, from, ..MeetingQuery::default() };
                (!query.places.is_empty()).then(|| MeetingPlan::load(client, scope, &query))
            },
        );
    }

    fn query_live<T: Send + 'static>(
        &mut self,
        live: fn(&mut TimeTab) -> &mut LiveQuery<Query, Result<T>>,
        texts: Query,
        answer: fn(&dyn Client, &Scope, Query) -> Option<Result<T>>,
    ) {
        let Some(scope) = self.navigator.scope() else { return };
        if live(&mut self.visit.time).start(&texts) {
            let scope = scope.clone();
            self.query(
                move |client| answer(client, &scope, texts),
                move |app, answer| {
                    if let Some(Err(error)) = &answer
                        && is_transient(error)
                    {
                        app.retry_after(error);
                    }
                    live(&mut app.visit.time).receive(answer);
                },
            );
        }
    }
}
