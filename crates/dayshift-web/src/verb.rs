//! What a form does, as its field `do` says.

use maud::{Markup, Render, html};

/// One of an area's actions. [`verbs!`] declares them.
pub(crate) trait Verb: Copy + Render {
    fn parse(value: &str) -> Option<Self>;

    fn value(self) -> &'static str;

    /// The hidden field that makes a form do this.
    fn field(self) -> Markup {
        html! { input type="hidden" name="do" value=(self); }
    }
}

/// Declares an area's verbs, whose values no other area may have.
///
/// A page may stay open across an upgrade, so a value stays when its button's wording changes.
macro_rules! verbs {
    ($name:ident { $($verb:ident = $value:literal,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name {
            $($verb,)+
        }

        impl $crate::verb::Verb for $name {
            fn parse(value: &str) -> Option<Self> {
                match value {
                    $($value => Some(Self::$verb),)+
                    _ => None,
                }
            }

            fn value(self) -> &'static str {
                match self {
                    $(Self::$verb => $value,)+
                }
            }
        }

        impl maud::Render for $name {
            fn render_to(&self, buffer: &mut String) {
                $crate::verb::Verb::value(*self).render_to(buffer);
            }
        }
    };
}

pub(crate) use verbs;
