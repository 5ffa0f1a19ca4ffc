//! A person's place, the way back from it, and what is loaded for it.

use dayshift_api::{Client, Error, Result};
use jiff::Timestamp;

use crate::{Detail, Place, Scope, Screen};

const MAX_HISTORY: usize = 200;

/// Navigation for a host that loads in the background.
///
/// After anything happens the host asks for [`Self::request`], loads it on another thread, and
/// hands the answer to [`Self::receive`]. Only the latest request's answer is ever shown, and
/// nothing of one workspace survives a move to another.
#[derive(Debug)]
pub struct Session {
    place: Place,
    history: Vec<Place>,
    /// What is shown, and the place that it was loaded for.
    shown: Option<(Place, Screen)>,
    scope: Option<Scope>,
    failure: Option<Error>,
    /// The request whose answer is awaited.
    awaited: Option<Request>,
    requests: u64,
    /// Whether the lists may have changed since they were last asked for.
    stale: bool,
    /// The place that was last asked for.
    asked: Option<Place>,
}

/// Something to load, on any thread.
#[derive(Clone, Debug)]
pub struct Request {
    number: u64,
    place: Place,
    /// Set when only the selection moved, so that the lists can stay.
    detail_in: Option<Scope>,
}

/// What a [`Request`] found.
#[derive(Debug)]
pub struct Reply {
    number: u64,
    loaded: Loaded,
}

#[derive(Debug)]
enum Loaded {
    Screen(Box<Result<Screen>>),
    Detail(Option<Result<Detail>>),
}

impl Request {
    /// Makes the calls.
    pub fn load(&self, client: &dyn Client, now: Timestamp) -> Reply {
        let loaded = match &self.detail_in {
            Some(scope) => Loaded::Detail(Detail::load(client, scope, &self.place)),
            None => Loaded::Screen(Screen::load(client, &self.place, now).into()),
        };
        Reply { number: self.number, loaded }
    }
}

impl Session {
    /// Starts at `place`, with nothing loaded.
    pub fn new(place: Place) -> Self {
        Self {
            place,
            history: Vec::new(),
            shown: None,
            scope: None,
            failure: None,
            awaited: None,
            requests: 0,
            stale: true,
            asked: None,
        }
    }

    /// Where the person is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What is loaded for this tab. Its lists and detail stay until those for a new filter or
    /// selection arrive.
    pub fn screen(&self) -> Option<&Screen> {
        self.shown.as_ref().map(|(_, screen)| screen)
    }

    /// The workspace as it was last loaded, on any tab.
    pub fn scope(&self) -> Option<&Scope> {
        self.scope.as_ref()
    }

    /// Why the latest load failed. What was loaded before it is still shown.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// Whether what is shown was loaded for the present place, selection included.
    pub fn is_current(&self) -> bool {
        self.shown.as_ref().is_some_and(|(place, _)| *place == self.place)
    }

    /// Whether [`Self::back`] leads anywhere.
    pub fn can_go_back(&self) -> bool {
        !self.history.is_empty()
    }

    /// Moves to `place`, and remembers this one for [`Self::back`].
    pub fn go(&mut self, place: Place) {
        if place != self.place {
            self.history.drain(..(self.history.len() + 1).saturating_sub(MAX_HISTORY));
            self.history.push(self.place.clone());
            self.arrive(place);
        }
    }

    /// Changes the filter, window or selection, which is no step in the history.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Place)) {
        let mut place = self.place.clone();
        change(&mut place);
        if place.view != self.place.view && place.window == self.place.window {
            // A cursor means nothing in another list.
            place.window.from = None;
        }
        self.arrive(place);
    }

    /// Moves to the same tab of another workspace.
    pub fn switch(&mut self, workspace: &str) {
        if !self.is_in(workspace) {
            self.go(self.place.switched_to(workspace));
        }
    }

    /// Returns to the place before this one, and says whether there was one.
    pub fn back(&mut self) -> bool {
        self.history.pop().map(|place| self.arrive(place)).is_some()
    }

    /// Says that the workspace has changed, so that the next request loads it all again.
    pub fn refresh(&mut self) {
        self.stale = true;
    }

    /// What to load now, if anything. While an answer that is still of use is awaited there is
    /// nothing, so a storm of events or keys has one load under way.
    pub fn request(&mut self) -> Option<Request> {
        let is_of_use = |request: &Request| same_lists(&request.place, &self.place);
        let is_asked = !self.stale && self.asked.as_ref() == Some(&self.place);
        if is_asked || self.awaited.as_ref().is_some_and(is_of_use) {
            return None;
        }
        let shown = self.shown.as_ref().filter(|(place, _)| same_lists(place, &self.place));
        let detail_in = shown.filter(|_| !self.stale).map(|(_, screen)| screen.scope.clone());
        // A whole load that is given up leaves the lists as old as they were.
        let gives_up = self.awaited.as_ref().is_some_and(|it| it.detail_in.is_none());
        let detail_in = detail_in.filter(|_| !gives_up);
        self.requests += 1;
        self.stale = false;
        self.asked = Some(self.place.clone());
        self.awaited =
            Some(Request { number: self.requests, place: self.place.clone(), detail_in });
        self.awaited.clone()
    }

    /// Takes an answer in, unless it is late. Says whether it did.
    pub fn receive(&mut self, reply: Reply) -> bool {
        let Some(Request { place, .. }) = self.awaited.take_if(|it| it.number == reply.number)
        else {
            return false;
        };
        match (reply.loaded, &mut self.shown) {
            (Loaded::Detail(detail), Some((shown, screen))) => {
                screen.show(detail);
                *shown = place;
            }
            (Loaded::Detail(_), None) => self.stale = true,
            (Loaded::Screen(loaded), _) => match *loaded {
                Ok(mut screen) => {
                    let before = self.shown.as_ref().filter(|(it, _)| same_lists(it, &place));
                    before.into_iter().for_each(|(_, before)| screen.follow(before));
                    self.scope = Some(screen.scope.clone());
                    self.failure = None;
                    self.shown = Some((place, screen));
                }
                Err(error) => self.failure = Some(error),
            },
        }
        true
    }

    /// Whether `workspace` is this one, by its key or its name.
    fn is_in(&self, workspace: &str) -> bool {
        let named = |scope: &Scope| scope.workspace.name == workspace;
        workspace == self.place.workspace || self.scope.as_ref().is_some_and(named)
    }

    fn arrive(&mut self, mut place: Place) {
        let stays = self.is_in(&place.workspace);
        if stays {
            place.workspace.clone_from(&self.place.workspace);
        } else {
            self.scope = None;
        }
        if !stays || place.view.tab() != self.place.view.tab() {
            self.shown = None;
            self.failure = None;
            self.awaited = None;
            self.stale = true;
        }
        self.place = place;
    }
}

fn same_lists(one: &Place, other: &Place) -> bool {
    (&one.view, &one.window) == (&other.view, &other.window)
}
