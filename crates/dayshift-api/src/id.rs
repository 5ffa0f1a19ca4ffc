//! The ids in results. Each is text in JSON, such as `T-42`.
//!
//! Arguments keep an id as it was typed, since a refusal quotes that, and comes only once the
//! caller's role is checked. An operation reads one with `from_argument`.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use dayshift_time::text::quoted;

use crate::as_text::serialize_as_text;
use crate::{Code, Error, Result};

macro_rules! numbered_ids {
    ($($(#[$help:meta])+ $name:ident = $prefix:literal;)+) => {$(
        $(#[$help])+
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(i64);

        impl $name {
            /// The id with this number.
            pub const fn new(number: i64) -> Self {
                Self(number)
            }

            /// Its number in its workspace.
            pub const fn number(self) -> i64 {
                self.0
            }

            /// Reads the argument `field`. The prefix may be left out, or be in any case.
            pub fn from_argument(text: &str, field: &str) -> Result<Self> {
                number_in(text, $prefix).map(Self).ok_or_else(|| Self::not_found(text, field))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&format!("{}-{}", $prefix, self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                Self::from_argument(text, "id")
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }

        serialize_as_text!($name);
    )+};
}

numbered_ids! {
    /// A TODO's id, such as `T-42`.
    TodoId = "T";
    /// A bug report's id, such as `R-7`.
    ReportId = "R";
    /// The id of a group of reports, such as `G-3`.
    GroupId = "G";
    /// A triage run's id, such as `RUN-2`.
    RunId = "RUN";
    /// The id of a decision about groups, such as `D-1`.
    DecisionId = "D";
    /// An API token's id, such as `K-1`.
    TokenId = "K";
    /// An import's id, such as `I-3`.
    ImportId = "I";
}

/// The number in `T-42`, `t42`, `#42` or `42`, if the prefix is `T`.
fn number_in(text: &str, prefix: &str) -> Option<i64> {
    let text = text.trim().trim_start_matches('#');
    let digits = match text.split_at_checked(prefix.len()) {
        Some((head, rest)) if head.eq_ignore_ascii_case(prefix) => {
            rest.trim_start_matches(['-', ' '])
        }
        _ => text,
    };
    digits.parse::<u32>().ok().map(i64::from)
}

fn not_found(noun: &str, text: &str, field: &str) -> Error {
    let message = format!("There is no {noun} {} in this workspace", quoted(text));
    Error::new(Code::NotFound, message).with_field(field)
}

impl TodoId {
    /// The refusal of the argument `field`, whose `text` names none.
    pub fn not_found(text: &str, field: &str) -> Error {
        not_found("TODO", text, field).with_hint("Ids look like T-42, and todo_list shows them")
    }
}

macro_rules! not_found_in_triage {
    ($($name:ident = $noun:literal),+) => {$(
        impl $name {
            /// The refusal of the argument `field`, whose `text` names none.
            pub fn not_found(text: &str, field: &str) -> Error {
                let hint = format!("Its id looks like {}. See triage_list and triage_get", Self(3));
                not_found($noun, text, field).with_hint(hint)
            }
        }
    )+};
}

not_found_in_triage!(
    ReportId = "report",
    GroupId = "group",
    RunId = "run",
    DecisionId = "decision"
);

impl ImportId {
    /// The refusal of the argument `field`, whose `text` names none.
    pub fn not_found(text: &str, field: &str) -> Error {
        not_found("import", text, field)
            .with_hint("Ids look like I-3, and workspace_imports shows them")
    }
}

impl TokenId {
    /// The refusal of the argument `field`. Its text is not repeated, in case it is the secret.
    pub fn not_found(_text: &str, field: &str) -> Error {
        Error::new(Code::NotFound, "There is no token with that id in this workspace")
            .with_field(field)
            .with_hint("Ids look like K-1, and token_list shows them")
    }
}

/// The id of anything in a list of triage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TriageId {
    /// A group's.
    Group(GroupId),
    /// A report's.
    Report(ReportId),
    /// A run's.
    Run(RunId),
    /// A TODO's.
    Todo(TodoId),
}

impl Default for TriageId {
    fn default() -> Self {
        Self::Group(GroupId::default())
    }
}

impl fmt::Display for TriageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Group(id) => id.fmt(f),
            Self::Report(id) => id.fmt(f),
            Self::Run(id) => id.fmt(f),
            Self::Todo(id) => id.fmt(f),
        }
    }
}

impl FromStr for TriageId {
    type Err = Error;

    /// A bare number is a group's.
    fn from_str(text: &str) -> Result<Self> {
        if let Ok(id) = text.parse() {
            Ok(Self::Group(id))
        } else if let Ok(id) = text.parse() {
            Ok(Self::Report(id))
        } else if let Ok(id) = text.parse() {
            Ok(Self::Run(id))
        } else if let Ok(id) = text.parse() {
            Ok(Self::Todo(id))
        } else {
            Err(GroupId::not_found(text, "id"))
        }
    }
}

serialize_as_text!(TriageId);

/// A requirement's id, such as `FR-AUTH-001`, as its maker spelt it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RequirementId(String);

serialize_as_text!(RequirementId);

impl FromStr for RequirementId {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::new(text))
    }
}

impl RequirementId {
    /// One that a requirement already has.
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RequirementId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl From<RequirementId> for String {
    fn from(id: RequirementId) -> Self {
        id.0
    }
}

/// Ids, or anything else that can be shown, with commas between.
pub fn comma_separated(items: &[impl fmt::Display]) -> String {
    let texts: Vec<String> = items.iter().map(ToString::to_string).collect();
    texts.join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn an_argument_is_read_leniently_and_written_one_way() {
        for text in ["T-42", "t42", "#42", "42", " T 42 ", "#t-042"] {
            let id = TodoId::from_argument(text, "parent").unwrap();
            assert_eq!(json!(id), json!("T-42"), "{text}");
            assert_eq!(format!("{id:?}"), "T-42");
        }
        for text in ["", "T-", "G-42", "-42", "T-4294967296", "é42"] {
            assert_eq!(TodoId::from_argument(text, "id").unwrap_err().code, Code::NotFound);
        }
    }

    #[test]
    fn a_refusal_quotes_what_was_typed_unless_it_may_be_a_secret() {
        assert_eq!(
            RunId::from_argument("r2", "run").unwrap_err().to_string(),
            "NOT_FOUND (run): There is no run \"r2\" in this workspace. \
             Its id looks like RUN-3. See triage_list and triage_get"
        );
        let refusal = TokenId::from_argument("dsk_secret", "id").unwrap_err();
        assert!(!refusal.to_string().contains("dsk_"));
    }

    #[test]
    fn a_triage_id_is_of_the_kind_that_its_prefix_says() {
        for (text, id) in [
            ("G-3", TriageId::Group(GroupId::new(3))),
            ("R-3", TriageId::Report(ReportId::new(3))),
            ("RUN-3", TriageId::Run(RunId::new(3))),
            ("T-3", TriageId::Todo(TodoId::new(3))),
        ] {
            assert_eq!(from_value::<TriageId>(json!(text)).unwrap(), id);
            assert_eq!(json!(id), json!(text));
        }
        assert_eq!("3".parse(), Ok(TriageId::Group(GroupId::new(3))));
        assert!("D-3".parse::<TriageId>().is_err());
    }
}
