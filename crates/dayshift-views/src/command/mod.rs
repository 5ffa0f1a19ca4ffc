//! What a person can change. Each area has its commands in a file of its own.

mod crew;
mod inbox;
mod requirement;
mod runs;
mod todo;
mod todo_change;
mod triage;

use dayshift_api::{Client, Result};

pub use self::inbox::{Decision, InboxCommand};
pub use self::requirement::RequirementCommand;
pub use self::todo::TodoCommand;
pub use self::todo_change::TodoChange;
pub use self::triage::TriageCommand;
pub use crate::crew::CrewCommand;

/// Declares [`Command`], with a variant for each area's commands.
macro_rules! areas {
    ($($area:ident($commands:ty),)+) => {
        /// A change to one workspace.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Command {
            $(#[doc = concat!("A [`", stringify!($commands), "`].")] $area($commands),)+
        }

        impl Command {
            /// Carries it out in `workspace`, which is a [`crate::Scope::key`].
            pub fn run(&self, client: &dyn Client, workspace: &str) -> Result<Outcome> {
                let target = Target { client, workspace };
                match self {
                    $(Self::$area(command) => command.run(&target),)+
                }
            }
        }

        $(impl From<$commands> for Command {
            fn from(command: $commands) -> Self {
                Self::$area(command)
            }
        })+
    };
}

areas! {
    Crew(CrewCommand),
    Inbox(InboxCommand),
    Requirement(RequirementCommand),
    Todo(TodoCommand),
    Triage(TriageCommand),
}

/// What a command did.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// In a sentence with no full stop.
    pub message: String,
    /// The TODO or group that it made or changed.
    pub subject: Option<String>,
    /// What takes it back.
    pub undo: Option<Command>,
    /// What was assumed, or changed besides.
    pub warnings: Vec<String>,
}

/// Where a command is carried out.
struct Target<'a> {
    client: &'a dyn Client,
    workspace: &'a str,
}

impl Target<'_> {
    fn argument(&self) -> Option<String> {
        Some(self.workspace.to_owned())
    }
}
