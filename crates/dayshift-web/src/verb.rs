//! What a form does, as its field `do` says.

use maud::{Markup, Render, html};

macro_rules! verbs {
    ($($verb:ident = $value:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Verb {
            $($verb,)+
        }

        impl Verb {
            pub(crate) fn parse(value: &str) -> Option<Self> {
                match value {
                    $($value => Some(Self::$verb),)+
                    _ => None,
                }
            }

            const fn value(self) -> &'static str {
                match self {
                    $(Self::$verb => $value,)+
                }
            }
        }
    };
}

// A page may stay open across an upgrade, so a value stays when its button's wording changes.
verbs! {
    Create = "create",
    Save = "save",
    Complete = "complete",
    Revoke = "release",
    Cancel = "cancel",
    Reopen = "reopen",
    Delete = "delete",
    Restore = "restore",
    Reprioritise = "priority",
    Comment = "comment",
    Check = "check",
    Uncheck = "uncheck",
    Group = "group",
    Run = "run",
    RunAll = "run-all",
    Retry = "retry",
    Dismiss = "dismiss",
    Undo = "undo",
    SaveCalendar = "calendar",
    SaveDeadlines = "deadlines",
    SetMember = "set-member",
    RemoveMember = "remove-member",
    CreateToken = "create-token",
    RevokeToken = "revoke-token",
}

impl Verb {
    /// The hidden field that makes a form do this.
    pub(crate) fn field(self) -> Markup {
        html! { input type="hidden" name="do" value=(self); }
    }
}

impl Render for Verb {
    fn render_to(&self, buffer: &mut String) {
        self.value().render_to(buffer);
    }
}
