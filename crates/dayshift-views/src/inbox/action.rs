//! What a person can do about an item of the inbox, and in which words.

/// A decision that takes an item out of the inbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InboxAction {
    /// Answer a question.
    Answer,
    /// Approve work.
    Approve,
    /// Send work back.
    Reject,
    /// Let a parked TODO be handed out again.
    Resume,
    /// Cancel a parked TODO.
    Cancel,
    /// Run a failed group again.
    Retry,
    /// Dismiss a failed group.
    Dismiss,
}

impl InboxAction {
    /// Every action.
    pub const ALL: [Self; 7] = [
        Self::Answer,
        Self::Approve,
        Self::Reject,
        Self::Resume,
        Self::Cancel,
        Self::Retry,
        Self::Dismiss,
    ];

    /// The words on its button.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Answer => "Answer",
            Self::Approve => "Approve",
            Self::Reject => "Reject",
            Self::Resume => "Resume",
            Self::Cancel => "Cancel the TODO",
            Self::Retry => "Retry",
            Self::Dismiss => "Dismiss",
        }
    }

    /// What to write in the box that goes with it, if it takes any text.
    pub const fn prompt(self) -> Option<&'static str> {
        match self {
            Self::Answer => Some("Your answer"),
            Self::Approve => Some("A note, if you like"),
            Self::Reject => Some("What should change? The next agent is told"),
            Self::Resume => Some("What has changed? The next agent is told"),
            Self::Cancel | Self::Dismiss => Some("Why, if you like"),
            Self::Retry => None,
        }
    }

    /// Why it is refused with no text, if it is.
    pub const fn when_blank(self) -> Option<&'static str> {
        match self {
            Self::Answer => Some("Write the answer first"),
            Self::Reject => Some("Say what should change, so that the next agent knows"),
            _ => None,
        }
    }
}
