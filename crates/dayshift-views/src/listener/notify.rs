//! Notifications that do not flood.

use std::time::{Duration, Instant};

use crate::Tone;
use crate::event::EventSummary;

const MAX_LINES: usize = 3;

/// Something to show outside the window. Both texts hold what users wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notification {
    /// One line.
    pub title: String,
    /// A few lines.
    pub body: String,
}

/// Lets the first event through at once, and sums up those that follow it closely.
#[derive(Debug)]
pub(super) struct Throttle {
    gap: Duration,
    last: Option<Instant>,
    count: usize,
    /// The few that are most worth showing: bad news first.
    kept: Vec<EventSummary>,
}

impl Throttle {
    pub(super) const fn new(gap: Duration) -> Self {
        Self { gap, last: None, count: 0, kept: Vec::new() }
    }

    pub(super) fn add(&mut self, event: &EventSummary) {
        self.count += 1;
        self.kept.push(event.clone());
        self.kept.sort_by_key(|event| event.tone != Tone::Bad);
        self.kept.truncate(MAX_LINES);
    }

    /// `longest`, or less if something that was held back falls due sooner.
    pub(super) fn wait(&self, longest: Duration) -> Duration {
        let held = self.last.filter(|_| self.count > 0);
        held.map_or(longest, |last| self.gap.saturating_sub(last.elapsed()).min(longest))
    }

    pub(super) fn take(&mut self, now: Instant) -> Option<Notification> {
        if self.count == 0 || self.last.is_some_and(|last| now < last + self.gap) {
            return None;
        }
        self.last = Some(now);
        let count = std::mem::take(&mut self.count);
        let mut kept = std::mem::take(&mut self.kept);
        if let Some(only) = kept.pop_if(|_| count == 1) {
            return Some(Notification { title: only.text, body: only.title });
        }
        let mut lines: Vec<_> = kept.iter().map(EventSummary::with_title).collect();
        if count > MAX_LINES {
            lines.push(format!("and {} more", count - MAX_LINES));
        }
        Some(Notification { title: format!("{count} updates from agents"), body: lines.join("\n") })
    }
}
