//! How the contract's types are stored.

use dayshift_api::requirement::Kind;
use dayshift_api::triage::{GroupStatus, RunResult, RunStatus};
use dayshift_api::work::{CommentKind, Outcome, OutputKind, Priority, Status};

use crate::value::{Column, Param, ToParam, Value};

/// Stores an enum by the name that it has in JSON.
macro_rules! stored_by_name {
    ($($type:ty),+) => {$(
        impl ToParam for $type {
            const NULL: Param<'static> = Param::Text(None);
            fn to_param(&self) -> Param<'_> {
                serde_json::json!(self).as_str().to_param().into_owned()
            }
        }

        impl Column for $type {
            fn from_value(value: Value) -> Option<Self> {
                serde_json::from_value(String::from_value(value)?.into()).ok()
            }
        }
    )+};
}

stored_by_name!(CommentKind, GroupStatus, Kind, Outcome, OutputKind, RunStatus, RunResult);

const STATUSES: [(Status, &str); 4] = [
    (Status::Open, "open"),
    (Status::Claimed, "claimed"),
    (Status::Done, "done"),
    (Status::Cancelled, "cancelled"),
];

impl ToParam for Status {
    const NULL: Param<'static> = Param::Text(None);
    fn to_param(&self) -> Param<'_> {
        STATUSES[*self as usize].1.to_param()
    }
}

impl Column for Status {
    fn from_value(value: Value) -> Option<Self> {
        let text = String::from_value(value)?;
        STATUSES.into_iter().find(|(_, name)| *name == text).map(|(status, _)| status)
    }
}

impl ToParam for Priority {
    const NULL: Param<'static> = Param::Integer(None);
    fn to_param(&self) -> Param<'_> {
        Param::Integer(Some(*self as i64))
    }
}

impl Column for Priority {
    fn from_value(value: Value) -> Option<Self> {
        let rank = i64::from_value(value)?;
        [Self::Critical, Self::High, Self::Medium, Self::Low]
            .into_iter()
            .find(|it| *it as i64 == rank)
    }
}
