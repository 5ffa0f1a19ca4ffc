//! The protocol's revisions.

/// A revision that we speak. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(&'static str);

impl Revision {
    /// The first with no handshake: each request names its own revision.
    pub(crate) const STATELESS: Self = Self("2026-07-28");
    /// The last with a handshake.
    pub(crate) const LAST_HANDSHAKE: Self = Self("2025-11-25");
    /// The only one with batches, and what HTTP assumes of a client that names none.
    pub(crate) const WITH_BATCHES: Self = Self("2025-03-26");

    pub(crate) const NAMES: [&str; 5] = [
        Self::STATELESS.0,
        Self::LAST_HANDSHAKE.0,
        "2025-06-18",
        Self::WITH_BATCHES.0,
        "2024-11-05",
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|known| *known == name).map(Self)
    }

    /// What we answer to an `initialize` that asks for `name`.
    pub(crate) fn negotiate(name: &str) -> Self {
        Self::named(name).filter(|asked| !asked.is_stateless()).unwrap_or(Self::LAST_HANDSHAKE)
    }

    pub(crate) fn name(self) -> &'static str {
        self.0
    }

    pub(crate) fn is_stateless(self) -> bool {
        self >= Self::STATELESS
    }
}
