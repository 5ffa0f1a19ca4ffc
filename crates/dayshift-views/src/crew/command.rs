//! What a person can do to the crew.

use dayshift_api::Moment;

/// A change to the crew.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CrewCommand {
    /// Pauses it, for this reason or for none.
    Pause(String),
    /// Ends the pause that began then.
    Resume(Moment),
    /// Stops an attempt, and parks its TODO.
    Stop {
        /// The TODO.
        id: String,
        /// The attempt that the person saw.
        attempt: u32,
        /// Why, or nothing.
        reason: String,
    },
    /// Clears a usage limit.
    ClearLimit {
        /// The agent that is at it.
        agent: String,
        /// The limit that the person saw.
        key: String,
    },
}
