//! Links from one item to another.

use crate::{Label, Location, Scope, Tab};

/// Another item, which can be opened.
#[derive(Clone, Debug)]
pub struct Link {
    /// Its id.
    pub id: String,
    /// The title and state of a dependency, a dependent or a subtask.
    pub about: Option<(String, Label)>,
    /// Where it is shown.
    pub target: Location,
}

impl Link {
    pub(crate) fn new(scope: &Scope, tab: Tab, id: String) -> Self {
        let target = Location::new(&scope.key, tab.view()).selecting(&id);
        Self { id, about: None, target }
    }

    pub(crate) fn to_each(scope: &Scope, tab: Tab, ids: &[impl ToString]) -> Vec<Self> {
        ids.iter().map(|id| Self::new(scope, tab, id.to_string())).collect()
    }
}
