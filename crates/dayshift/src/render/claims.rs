//! Who holds which TODO.

use dayshift_api::work::{ClaimRow, Claims};
use dayshift_views::terse::moment;
use serde::Deserialize;
use serde_json::Value;

use super::table::headed;

pub(super) fn list(result: &Value) -> Option<String> {
    let claims = Claims::deserialize(result).ok()?;
    if claims.items.is_empty() {
        return Some("Nothing is claimed".to_owned());
    }
    let row = |claim: &ClaimRow| {
        vec![
            claim.id.to_string(),
            claim.claimed_by.clone(),
            claim.lease_expires.map_or("lapsed".to_owned(), moment),
            claim.title.clone(),
            claim.paths.join(", "),
        ]
    };
    Some(headed("ID AGENT UNTIL TITLE PATHS", claims.items.iter().map(row)))
}
