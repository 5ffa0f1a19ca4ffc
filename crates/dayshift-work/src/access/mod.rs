//! Who may do what.
//!
//! An adapter turns a credential into a [`Caller`]. `role.rs` then decides, and every way of
//! getting hold of a `Workspace` asks it, so an operation has nothing to remember.

mod caller;
mod credential;
mod holders;
mod members;
mod people;
mod role;
pub(crate) mod secret;
#[cfg(test)]
mod tests;
mod tokens;
mod whoami;

use dayshift_api::Role;

pub use self::caller::Caller;
use dayshift_store::{Column, Param, ToParam, Value};

use crate::call::Call;
use crate::transaction::Work;

impl Work<'_> {
    /// Lest a slip in a name pass for access to the workspace that was meant.
    fn warn_if_new(&self, call: &mut Call<'_>) {
        if self.workspace.last_event == 0 {
            call.warnings.add(format!("The workspace {} is new", self.workspace.name));
        }
    }
}

/// A role as a column holds it: a number, so that SQL can compare two.
#[derive(Clone, Copy, Debug)]
struct Rank(Role);

impl Default for Rank {
    fn default() -> Self {
        Self(Role::Viewer)
    }
}

impl ToParam for Rank {
    const NULL: Param<'static> = Param::Integer(None);
    fn to_param(&self) -> Param<'_> {
        Param::Integer(Some(self.0 as i64))
    }
}

impl Column for Rank {
    fn from_value(value: Value) -> Option<Self> {
        let rank = i64::from_value(value)?;
        let mut roles = [Role::Viewer, Role::Member, Role::Admin].into_iter();
        roles.find(|role| *role as i64 == rank).map(Self)
    }
}
