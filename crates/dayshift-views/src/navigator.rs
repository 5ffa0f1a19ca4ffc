//! A person's location, the way back from it, and what is loaded for it.

use dayshift_api::{Client, Error, Result};
use jiff::Timestamp;

use crate::{Detail, Location, Scope, Screen};

const MAX_HISTORY: usize = 200;

/// Navigation for a host that loads in the background.
///
/// After anything happens the host asks for [`Self::request`], loads it on another thread, and
/// hands the answer to [`Self::receive`]. Only the latest request's answer is ever shown, and
/// nothing of one workspace survives a move to another.
#[derive(Debug)]
pub struct Navigator {
    location: Location,
    history: Vec<Location>,
    /// What is shown, and the location that it was loaded for.
    shown: Option<(Location, Screen)>,
    scope: Option<Scope>,
    failure: Option<Error>,
    /// The request whose answer is awaited.
    awaited: Option<LoadRequest>,
    requests: u64,
    /// Whether the lists may have changed since they were last asked for.
    stale: bool,
    /// The location that was last asked for.
    asked: Option<Location>,
}

/// Something to load, on any thread.
#[derive(Clone, Debug)]
pub struct LoadRequest {
    number: u64,
    location: Location,
    /// Set when only the selection moved, so that the lists can stay.
    detail_in: Option<Scope>,
}

/// What a [`LoadRequest`] found.
#[derive(Debug)]
pub struct LoadResult {
    number: u64,
    loaded: Loaded,
}

#[derive(Debug)]
enum Loaded {
    Screen(Box<Result<Screen>>),
    Detail(Option<Result<Detail>>),
}

impl LoadRequest {
    /// Makes the calls.
    pub fn load(&self, client: &dyn Client, now: Timestamp) -> LoadResult {
        let loaded = match &self.detail_in {
            Some(scope) => Loaded::Detail(Detail::load(client, scope, &self.location)),
            None => Loaded::Screen(Screen::load(client, &self.location, now).into()),
        };
        LoadResult { number: self.number, loaded }
    }
}

impl Navigator {
    /// Starts at `location`, with nothing loaded.
    pub fn new(location: Location) -> Self {
        Self {
            location,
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
    pub fn location(&self) -> &Location {
        &self.location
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

    /// Whether what is shown was loaded for the present location, selection included.
    pub fn is_current(&self) -> bool {
        self.shown.as_ref().is_some_and(|(location, _)| *location == self.location)
    }

    /// Whether [`Self::back`] leads anywhere.
    pub fn can_go_back(&self) -> bool {
        !self.history.is_empty()
    }

    /// Moves to `location`, and remembers this one for [`Self::back`].
    pub fn go(&mut self, location: Location) {
        if location != self.location {
            self.history.drain(..(self.history.len() + 1).saturating_sub(MAX_HISTORY));
            self.history.push(self.location.clone());
            self.arrive(location);
        }
    }

    /// Changes the filter, window or selection, which is no step in the history.
    pub fn adjust(&mut self, change: impl FnOnce(&mut Location)) {
        let mut location = self.location.clone();
        change(&mut location);
        if location.view != self.location.view && location.range == self.location.range {
            // A cursor means nothing in another list.
            location.range.from = None;
        }
        self.arrive(location);
    }

    /// Moves to the same tab of another workspace.
    pub fn switch(&mut self, workspace: &str) {
        if !self.is_in(workspace) {
            self.go(self.location.switched_to(workspace));
        }
    }

    /// Returns to the location before this one, and says whether there was one.
    pub fn back(&mut self) -> bool {
        let Some(location) = self.history.pop() else { return false };
        self.arrive(location);
        true
    }

    /// Says that the workspace has changed, so that the next request loads it all again.
    pub fn refresh(&mut self) {
        self.stale = true;
    }

    /// What to load now, if anything. While an answer that is still of use is awaited there is
    /// nothing, so a storm of events or keys has one load under way.
    pub fn request(&mut self) -> Option<LoadRequest> {
        let is_of_use = |request: &LoadRequest| same_lists(&request.location, &self.location);
        let is_asked = !self.stale && self.asked.as_ref() == Some(&self.location);
        if is_asked || self.awaited.as_ref().is_some_and(is_of_use) {
            return None;
        }
        let shown =
            self.shown.as_ref().filter(|(location, _)| same_lists(location, &self.location));
        let detail_in = shown.filter(|_| !self.stale).map(|(_, screen)| screen.scope.clone());
        // A whole load that is given up leaves the lists as old as they were.
        let gives_up = self.awaited.as_ref().is_some_and(|it| it.detail_in.is_none());
        let detail_in = detail_in.filter(|_| !gives_up);
        self.requests += 1;
        self.stale = false;
        self.asked = Some(self.location.clone());
        self.awaited =
            Some(LoadRequest { number: self.requests, location: self.location.clone(), detail_in });
        self.awaited.clone()
    }

    /// Takes an answer in, unless it is late. Says whether it did.
    pub fn receive(&mut self, reply: LoadResult) -> bool {
        let Some(LoadRequest { location, .. }) =
            self.awaited.take_if(|it| it.number == reply.number)
        else {
            return false;
        };
        match (reply.loaded, &mut self.shown) {
            (Loaded::Detail(detail), Some((shown, screen))) => {
                screen.show(detail);
                *shown = location;
            }
            (Loaded::Detail(_), None) => self.stale = true,
            (Loaded::Screen(loaded), _) => match *loaded {
                Ok(mut screen) => {
                    if let Some((shown_at, before)) = &self.shown
                        && same_lists(shown_at, &location)
                    {
                        screen.keep_pinned_position(before);
                    }
                    self.scope = Some(screen.scope.clone());
                    self.failure = None;
                    self.shown = Some((location, screen));
                }
                Err(error) => self.failure = Some(error),
            },
        }
        true
    }

    /// Whether `workspace` is this one, by its key or its name.
    fn is_in(&self, workspace: &str) -> bool {
        let named = |scope: &Scope| scope.workspace.name == workspace;
        workspace == self.location.workspace || self.scope.as_ref().is_some_and(named)
    }

    fn arrive(&mut self, mut location: Location) {
        let stays = self.is_in(&location.workspace);
        if stays {
            location.workspace.clone_from(&self.location.workspace);
        } else {
            self.scope = None;
        }
        if !stays || location.view.tab() != self.location.view.tab() {
            self.shown = None;
            self.failure = None;
            self.awaited = None;
            self.stale = true;
        }
        self.location = location;
    }
}

fn same_lists(one: &Location, other: &Location) -> bool {
    one.view == other.view && one.range == other.range
}
