//! A piece of evidence, as it is stored and compared.

use crate::words::hash;

const MAX_QUOTED_CHARS: usize = 120;

/// What two reports have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KeyKind {
    /// The same title and body, but for case and spacing.
    IdenticalText,
    /// The same failed tests.
    FailedTest,
    /// The same complaints of a compiler, about the same places.
    Diagnostic,
    /// The same error, raised through the same functions of the project's own code.
    StackTrace,
    /// The same error message.
    Error,
}

impl KeyKind {
    /// A name that never changes, such as `stack_trace`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::IdenticalText => "identical_text",
            Self::FailedTest => "failed_test",
            Self::Diagnostic => "diagnostic",
            Self::StackTrace => "stack_trace",
            Self::Error => "error",
        }
    }
}

/// Something that reports about one bug share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    kind: KeyKind,
    hash: String,
    reason: String,
    details: Vec<Detail>,
}

/// A fact that one output shows and another may leave out, such as the statement that failed.
///
/// Two reports with one key are apart if both have a detail's [`aspect`](Self::aspect), with
/// different [`value`](Self::value)s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Detail {
    name: &'static str,
    aspect: String,
    value: String,
}

/// A [`Detail`] before it is hashed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fact {
    pub(super) name: &'static str,
    /// Facts of one name are compared only within a scope.
    pub(super) scope: String,
    pub(super) value: String,
}

impl Fact {
    pub(super) fn new(name: &'static str, value: impl Into<String>) -> Self {
        Self { name, scope: String::new(), value: value.into() }
    }

    pub(super) fn within(mut self, scope: &str) -> Self {
        self.scope = format!("{scope}\n{}", self.scope);
        self
    }
}

impl Key {
    pub(super) fn new(kind: KeyKind, evidence: &str, reason: String) -> Self {
        let hash = digest(&format!("{}\n{evidence}", kind.as_str()));
        Self { kind, hash, reason, details: Vec::new() }
    }

    pub(super) fn with(mut self, facts: &[Fact]) -> Self {
        for Fact { name, scope, value } in facts {
            let aspect = digest(&format!("{}\n{name}\n{scope}", self.hash));
            if self.details.iter().all(|known| known.aspect != aspect) {
                let value = digest(&format!("{aspect}\n{value}"));
                self.details.push(Detail { name, aspect, value });
            }
        }
        self
    }

    /// What sort of evidence it is.
    pub fn kind(&self) -> KeyKind {
        self.kind
    }

    /// Sixteen hexadecimal digits to store and compare. They cover the kind too, and are the same
    /// on every platform.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// A sentence that says what two reports with this key share. It may quote the report.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What else must agree, where both reports show it. The first narrows a search the most.
    pub fn details(&self) -> &[Detail] {
        &self.details
    }
}

impl Detail {
    /// What it is, in a word or two: `folder`, `statement`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A hash that says a report shows this detail of this key.
    pub fn aspect(&self) -> &str {
        &self.aspect
    }

    /// A hash of the aspect together with what the report shows.
    pub fn value(&self) -> &str {
        &self.value
    }
}

fn digest(text: &str) -> String {
    format!("{:016x}", hash(text))
}

/// The start of `text`, on one line.
pub(super) fn quote(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut quoted: String = chars.by_ref().take(MAX_QUOTED_CHARS).collect();
    if chars.next().is_some() {
        quoted.push('…');
    }
    quoted
}
