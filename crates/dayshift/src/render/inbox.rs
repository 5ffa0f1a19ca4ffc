//! What needs a person, in all workspaces.

use dayshift_api::work::{InboxItem, Page};
use dayshift_views::terse::moment;
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paged};

pub(super) fn list(result: &Value) -> Option<String> {
    let page = Page::<InboxItem>::deserialize(result).ok()?;
    let row = |item: &InboxItem| {
        vec![
            item.workspace.clone(),
            item.id.clone(),
            item.kind.to_string().replace('_', " "),
            moment(item.since),
            item.title.clone(),
        ]
    };
    let rows = headed("WORKSPACE ID NEEDS SINCE TITLE", page.items.iter().map(row));
    Some(paged(&page, rows, "Nothing needs you"))
}
