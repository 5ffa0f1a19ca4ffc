//! The parts of the queue.

/// The part of the queue that a TODO is in. Each has its own range of the indexes, and its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Ready,
    /// Ready, but not for every claim. `Derived::aside` says why.
    Aside,
    /// Waiting for other TODOs, or for its start.
    Blocked,
    /// Waiting for a person.
    Held,
    Claimed,
    Done,
    Cancelled,
    Deleted,
}

impl Lane {
    pub(crate) const ALL: &[Self] = &[
        Self::Ready,
        Self::Aside,
        Self::Blocked,
        Self::Held,
        Self::Claimed,
        Self::Done,
        Self::Cancelled,
        Self::Deleted,
    ];
    pub(crate) const READY: &[Self] = &[Self::Ready, Self::Aside];
    pub(crate) const WAITING: &[Self] = &[Self::Blocked, Self::Held];
    pub(crate) const OPEN: &[Self] = &[Self::Ready, Self::Aside, Self::Blocked, Self::Held];
    pub(crate) const PENDING: &[Self] =
        &[Self::Ready, Self::Aside, Self::Blocked, Self::Held, Self::Claimed];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Aside => "aside",
            Self::Blocked => "blocked",
            Self::Held => "held",
            Self::Claimed => "claimed",
            Self::Done => "done",
            Self::Cancelled => "cancelled",
            Self::Deleted => "deleted",
        }
    }

    pub(crate) fn is_pending(self) -> bool {
        Self::PENDING.contains(&self)
    }

    /// An SQL condition: that the column `lane` is one of `lanes`.
    pub(crate) fn condition(lanes: &[Self]) -> String {
        let names = Vec::from_iter(lanes.iter().map(|lane| format!("'{}'", lane.name())));
        format!("lane IN ({})", if names.is_empty() { "NULL".to_owned() } else { names.join(",") })
    }

    /// Its shelf of the word index. The pending lanes share one, so a claim rewrites no words.
    pub(super) const fn shelf(self) -> i64 {
        match self {
            Self::Ready | Self::Aside | Self::Blocked | Self::Held | Self::Claimed => 3,
            Self::Done => 2,
            Self::Cancelled => 1,
            Self::Deleted => 0,
        }
    }
}
