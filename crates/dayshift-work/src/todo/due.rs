//! Reading a due date ahead of saving it.

use dayshift_api::work::{DueReading, TodoReadDue};
use dayshift_api::{Due, Result};

use crate::call::{Call, Run};
use crate::workspace::Workspace;

impl Run for TodoReadDue {
    fn run(self, call: &mut Call<'_>) -> Result<DueReading> {
        let found = call.read(self.workspace.as_deref(), |work, _| Ok(work.workspace.clone()))?;
        let workspace =
            found.unwrap_or_else(|| Workspace::unsaved(String::new(), &call.service.time));
        let due = workspace.read_due(call, call.now, &self.due, "due")?.at;
        let due = Due::new(&due.to_zoned_datetime(workspace.zone.rules().clone()));
        Ok(DueReading { due, warnings: call.take_warnings() })
    }
}
