//! What has happened lately.

use dayshift_api::Result;
use dayshift_api::work::{Activity, WorkspaceActivity, event_type};
use dayshift_store::params;

use crate::call::{Call, Run};
use crate::todo;
use crate::transaction::Work;
use crate::transaction::event::{COLUMNS, Stored};

/// How far back to look for something other than renewals.
const MAX_SEARCHED: i64 = 5000;

impl Run for WorkspaceActivity {
    fn run(self, call: &mut Call<'_>) -> Result<Activity> {
        let read = |work: &Work<'_>, _: &mut Call<'_>| {
            let sql = format!(
                "SELECT {COLUMNS} FROM events WHERE workspace = ?1 AND number > ?2 AND type <> '{}'
                 ORDER BY number DESC LIMIT ?3",
                event_type::TODO_RENEWED
            );
            let after = work.workspace.last_event - MAX_SEARCHED;
            let limit = i64::from(self.limit.unwrap_or(20));
            let latest: Vec<Stored> = work.tx.all(&sql, &params![work.id(), after, limit])?;
            Ok(Activity {
                events: latest.into_iter().map(|event| event.brief(work)).collect(),
                days: todo::flow::days(work, self.days.unwrap_or(14))?,
            })
        };
        call.read(self.workspace.as_deref(), read).map(Option::unwrap_or_default)
    }
}
