//! How a role is stored.

use dayshift_api::Role;
use dayshift_store::{Column, Param, ToParam, Value};

/// A role as a column holds it: a number, so that SQL can compare two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank(pub(crate) Role);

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
