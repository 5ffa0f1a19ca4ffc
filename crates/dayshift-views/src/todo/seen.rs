//! Naming a TODO or a step as the person saw it, since the screen may be older than the queue.

use dayshift_api::work::Step;

/// A TODO as it was shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    /// Its id.
    pub id: String,
    /// The latest event that the screen knew of. With none, the TODO is taken as it is.
    pub cursor: Option<String>,
}

/// A step, by what it says. Its number changes whenever another is put before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepName {
    /// Its text.
    pub text: String,
    /// Which of the steps with that text it is, from 1.
    pub occurrence: u32,
}

impl StepName {
    /// The first step with this text, or new steps.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), occurrence: 1 }
    }

    /// The name of each of a checklist's steps.
    pub fn of_each(steps: &[Step]) -> Vec<Self> {
        let name = |(place, step): (usize, &Step)| {
            let earlier = steps[..place].iter().filter(|other| other.has_text(&step.text));
            Self { text: step.text.clone(), occurrence: earlier.count() as u32 + 1 }
        };
        steps.iter().enumerate().map(name).collect()
    }
}
