//! The assumptions made on the way to an answer.

/// The assumptions behind an answer, each a sentence, in order and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<String>);

impl Warnings {
    /// No assumptions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records an assumption, unless it is already there.
    pub fn add(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    /// Records each of `other`'s assumptions.
    pub fn add_all(&mut self, other: &Self) {
        for warning in &other.0 {
            self.add(warning);
        }
    }

    /// Takes back the assumptions that start with these words.
    pub(crate) fn retract(&mut self, start: &str) {
        self.0.retain(|warning| !warning.starts_with(start));
    }

    /// The assumptions so far.
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    /// The assumptions, for an answer.
    pub fn into_vec(self) -> Vec<String> {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_order_and_drops_repeats() {
        let mut warnings = Warnings::new();
        for warning in ["b", "a", "b"] {
            warnings.add(warning);
        }
        assert_eq!(warnings.as_slice(), ["b", "a"]);
    }
}
