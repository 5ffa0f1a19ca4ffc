//! The queue's rules, with nothing derived or kept.

use std::collections::BTreeSet;

use serde_json::Value;

/// A priority and a due day, of which the lower is the more urgent.
type Urgency = (usize, u8);

#[derive(Clone, Default)]
pub(super) struct Item {
    pub(super) urgency: Urgency,
    pub(super) parent: Option<usize>,
    pub(super) depends_on: BTreeSet<usize>,
    pub(super) is_labelled: bool,
    pub(super) assignee: Option<&'static str>,
    pub(super) path: Option<&'static str>,
    /// The second at which it may start.
    pub(super) start: i64,
    pub(super) finished: Option<&'static str>,
    pub(super) deleted: bool,
    pub(super) asked: bool,
    pub(super) in_review: bool,
    pub(super) parked: bool,
    /// The last lease, while that works.
    pub(super) lease: Option<Value>,
    /// The second at which that lapses, if it has not.
    pub(super) expires: Option<i64>,
    /// Each one's outcome, and whether it failed.
    pub(super) attempts: Vec<(Option<&'static str>, bool)>,
    pub(super) failures: u32,
    pub(super) failed_at: Option<i64>,
}

impl Item {
    pub(super) fn is_pending(&self) -> bool {
        !self.deleted && self.finished.is_none()
    }

    pub(super) fn end_attempt(&mut self, outcome: &'static str) {
        self.attempts.last_mut().unwrap().0 = Some(outcome);
        self.expires = None;
    }

    pub(super) fn set_status(&mut self, finished: Option<&'static str>) {
        self.finished = finished;
        self.asked = false;
        self.in_review = false;
        self.parked = false;
        self.failures = 0;
        self.failed_at = None;
    }

    /// Its holder acts on it, which takes back a lapse.
    pub(super) fn come_back(&mut self) {
        let (_, had_failed) = std::mem::take(self.attempts.last_mut().unwrap());
        self.parked = false;
        if had_failed {
            self.failures = self.failures.saturating_sub(1);
            self.failed_at = None;
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Queue {
    pub(super) items: Vec<Item>,
    pub(super) now: i64,
}

impl Queue {
    pub(super) fn all(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        Vec::from_iter((0..self.items.len()).filter(|index| test(*index)))
    }

    fn subtasks(&self, index: usize) -> Vec<usize> {
        self.all(|other| self.items[other].parent == Some(index))
    }

    /// The TODOs above one, nearest first.
    pub(super) fn above(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.items[index].parent, |parent| self.items[*parent].parent)
    }

    fn above_until_deleted(&self, index: usize) -> impl Iterator<Item = &Item> {
        self.above(index).map(|parent| &self.items[parent]).take_while(|item| !item.deleted)
    }

    fn is_blocked(&self, item: &Item) -> bool {
        item.depends_on.iter().any(|other| self.items[*other].is_pending())
    }

    pub(super) fn waiting(&self, index: usize) -> Option<&'static str> {
        let item = &self.items[index];
        let holds_back = |it: &Item| {
            let waits = it.asked || it.in_review || it.parked || it.start > self.now;
            it.finished == Some("cancelled") || it.is_pending() && (waits || self.is_blocked(it))
        };
        let reasons = [
            ("question", item.asked),
            ("review", item.in_review),
            ("parked", item.parked),
            ("parent", self.above_until_deleted(index).any(holds_back)),
            ("dependencies", self.is_blocked(item)),
            ("subtasks", self.subtasks(index).iter().any(|it| self.items[*it].is_pending())),
            ("start", item.start > self.now),
        ];
        let is_open = item.is_pending() && item.expires.is_none();
        reasons.into_iter().find(|(_, applies)| is_open && *applies).map(|(reason, _)| reason)
    }

    pub(super) fn lane(&self, index: usize) -> &'static str {
        let item = &self.items[index];
        match item.finished {
            _ if item.deleted => "deleted",
            Some(status) => status,
            None if item.expires.is_some() => "claimed",
            None if self.waiting(index).is_some() => "blocked",
            None => "ready",
        }
    }

    /// The unfinished TODOs, most urgent first.
    pub(super) fn in_order(&self) -> Vec<usize> {
        let mut pending = self.all(|index| self.items[index].is_pending());
        let mut waits = Vec::new();
        for index in pending.iter().copied() {
            let line = self.above_until_deleted(index).chain([&self.items[index]]);
            let needed = line.filter(|item| item.is_pending()).flat_map(|item| &item.depends_on);
            let blockers = needed.copied().chain(self.subtasks(index));
            waits.extend(blockers.filter(|it| self.items[*it].is_pending()).map(|it| (index, it)));
        }
        let mut urgency = Vec::from_iter(self.items.iter().map(|item| item.urgency));
        while let Some((from, to)) = waits.iter().find(|(from, to)| urgency[*from] < urgency[*to]) {
            urgency[*to] = urgency[*from];
        }
        pending.sort_by_key(|index| (urgency[*index], self.items[*index].urgency));
        pending
    }

    fn is_for(&self, index: usize, agent: &str, wants_label: bool) -> bool {
        let item = &self.items[index];
        item.assignee.is_none_or(|name| name == agent) && (item.is_labelled || !wants_label)
    }

    /// What a claim takes. Of two paths, one is a folder that holds the other, or they differ.
    pub(super) fn next(&self, agent: &str, wants_label: bool) -> Option<usize> {
        let live = self.items.iter().filter(|item| item.expires.is_some());
        let live = Vec::from_iter(live.filter_map(|item| item.path));
        let is_free =
            |path: &str| !live.iter().any(|it| it.starts_with(path) || path.starts_with(it));
        let can_take = |index: &usize| {
            self.lane(*index) == "ready"
                && self.is_for(*index, agent, wants_label)
                && self.items[*index].path.is_none_or(is_free)
        };
        let is_cooling = |index: &usize| self.items[*index].failed_at > Some(self.now - 300);
        self.in_order().into_iter().filter(can_take).min_by_key(is_cooling)
    }

    /// For a claim that finds nothing: plays out all that agents can do, to see if it ever would.
    pub(super) fn is_finished(&self, agent: &str, wants_label: bool) -> bool {
        let wanted = |lane| {
            self.all(|it| self.lane(it) == lane && (self.items[it].is_labelled || !wants_label))
        };
        let any_claimed = self.items.iter().any(|item| item.expires.is_some());
        if !wanted("claimed").is_empty() || (any_claimed && !wanted("ready").is_empty()) {
            return false;
        }
        let mut future = self.clone();
        loop {
            let doable = future.all(|index| ["ready", "claimed"].contains(&future.lane(index)));
            if doable.iter().any(|index| self.is_for(*index, agent, wants_label)) {
                return false;
            } else if doable.is_empty() {
                return true;
            }
            for index in doable {
                future.items[index].set_status(Some("done"));
            }
        }
    }

    /// Ends an attempt that has given up.
    pub(super) fn give_up(&mut self, index: usize, outcome: &'static str) {
        self.items[index].end_attempt(outcome);
        if self.lane(index) == "ready" {
            let item = &mut self.items[index];
            item.attempts.last_mut().unwrap().1 = true;
            item.failures += 1;
            item.failed_at = Some(self.now);
            item.parked = item.failures >= 3;
        }
    }

    /// Gives how many leases lapsed.
    pub(super) fn advance(&mut self, seconds: i64) -> usize {
        let mut lapses = 0;
        for _ in 0..seconds {
            self.now += 1;
            for index in self.all(|index| self.items[index].expires == Some(self.now)) {
                self.give_up(index, "lapsed");
                lapses += 1;
            }
        }
        lapses
    }

    pub(super) fn depends_on(&self, from: usize, to: usize) -> bool {
        from == to || self.items[from].depends_on.iter().any(|next| self.depends_on(*next, to))
    }

    /// Whether TODOs could wait for one another. `tangles.rs` tries those.
    pub(super) fn has_loop(&self) -> bool {
        let waits_for = |index: usize| {
            let line = self.above(index).chain([index]);
            let needed = line.flat_map(|it| self.items[it].depends_on.iter().copied());
            Vec::from_iter(needed.chain(self.subtasks(index)))
        };
        let mut left = Vec::from_iter((0..self.items.len()).map(|it| (it, waits_for(it))));
        while let Some(place) = left.iter().position(|(_, others)| others.is_empty()) {
            let (free, _) = left.swap_remove(place);
            left.iter_mut().for_each(|(_, others)| others.retain(|other| *other != free));
        }
        !left.is_empty()
    }
}
