//! Groups of MCP tools. Clients cap tools and pay for every schema in tokens.

use std::fmt;
use std::str::FromStr;

use crate::{Code, Error};

/// The group that an MCP tool belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolset {
    /// The official time server's two tools. Choosing [`Self::Time`] includes them.
    Clock,
    /// Every other time tool.
    Time,
    /// What an agent needs to work the queue.
    Todos,
    /// The other work tools.
    Manage,
}

impl Toolset {
    const ALL: [Self; 4] = [Self::Clock, Self::Time, Self::Todos, Self::Manage];

    /// The name by which settings choose it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Clock => "clock",
            Self::Time => "time",
            Self::Todos => "todos",
            Self::Manage => "manage",
        }
    }

    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A choice of toolsets, written as `time,todos` (the default) or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Toolsets(u8);

impl Toolsets {
    /// No tool, as on the command line.
    pub const NONE: Self = Self(0);

    /// Every tool.
    pub const ALL: Self = Self((1 << Toolset::ALL.len()) - 1);

    /// Whether `toolset`'s tools are offered.
    pub const fn contains(self, toolset: Toolset) -> bool {
        self.0 & toolset.bit() != 0
    }

    /// Whether any tool of the work queue is offered.
    pub const fn has_work_tools(self) -> bool {
        self.contains(Toolset::Todos) || self.contains(Toolset::Manage)
    }

    const fn with(self, toolset: Toolset) -> Self {
        match toolset {
            Toolset::Time => Self(self.0 | toolset.bit() | Toolset::Clock.bit()),
            _ => Self(self.0 | toolset.bit()),
        }
    }
}

impl Default for Toolsets {
    fn default() -> Self {
        Self::NONE.with(Toolset::Time).with(Toolset::Todos)
    }
}

impl FromStr for Toolsets {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut chosen = Self::NONE;
        for name in text.split([',', ' ']).filter(|name| !name.is_empty()) {
            chosen = match Toolset::ALL.iter().find(|set| name.eq_ignore_ascii_case(set.name())) {
                Some(toolset) => chosen.with(*toolset),
                None if name.eq_ignore_ascii_case("all") => Self::ALL,
                None => {
                    let message = format!("There is no toolset {name:?}");
                    return Err(Error::new(Code::InvalidArgument, message)
                        .with_hint("Choose from clock, time, todos, manage and all"));
                }
            };
        }
        Ok(if chosen.0 == 0 { Self::default() } else { chosen })
    }
}

impl fmt::Display for Toolsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let implied = |set: Toolset| set == Toolset::Clock && self.contains(Toolset::Time);
        let chosen = Toolset::ALL.into_iter().filter(|set| self.contains(*set) && !implied(*set));
        f.write_str(&chosen.map(Toolset::name).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_prints_choices() {
        for (text, printed) in [
            ("", "time,todos"),
            ("clock", "clock"),
            ("Manage, clock,", "clock,manage"),
            ("ALL", "time,todos,manage"),
        ] {
            assert_eq!(text.parse::<Toolsets>().unwrap().to_string(), printed);
        }
        assert!("time".parse::<Toolsets>().unwrap().contains(Toolset::Clock));
        assert!("time,todo".parse::<Toolsets>().unwrap_err().message.contains("\"todo\""));
    }
}
