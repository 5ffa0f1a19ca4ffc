//! For a server that runs outside any project, where a default workspace would be one queue for
//! all of them and the queue of none.

use dayshift_api::work::WorkspaceList;
use dayshift_api::{Cancellation, Client, Error, Invocation, Output, Result};

const MAX_LISTED: u32 = 20;

/// Refuses work that names no workspace, and says which there are.
pub struct NamedWorkspaceOnly<'a> {
    /// What carries out the rest.
    pub client: &'a dyn Client,
    /// Whether it runs on the agent's machine, and so knows which repository a path is in.
    pub knows_folders: bool,
}

impl Client for NamedWorkspaceOnly<'_> {
    fn invoke(&self, mut invocation: Invocation, until: &Cancellation) -> Result<Output> {
        if !invocation.entry().spec.ignores_workspace {
            // Agents write `.` for their own folder, which is not this server's.
            invocation.resolve_workspaces(".", |workspace| {
                if is_here(workspace) {
                    return Err(self.refusal()?);
                }
                Ok(workspace.to_owned())
            })?;
        }
        self.client.invoke(invocation, until)
    }
}

fn is_here(path: &str) -> bool {
    matches!(path.trim(), "." | "./" | ".\\")
}

impl NamedWorkspaceOnly<'_> {
    fn refusal(&self) -> Result<Error> {
        let page =
            self.client.run(&WorkspaceList { limit: Some(MAX_LISTED), ..Default::default() })?;
        let mut listed = Vec::new();
        for workspace in &page.items {
            listed.push(match workspace.folders.first() {
                Some(folder) => format!("{} ({folder})", workspace.name),
                None => workspace.name.clone(),
            });
        }
        let more = page.total.saturating_sub(listed.len() as u64);
        if more > 0 {
            listed.push(format!("and {more} more"));
        }
        let names = listed.join(", ");
        let hint = match (self.knows_folders, listed.is_empty()) {
            (true, true) => "Pass your project's absolute path. There is no workspace yet".into(),
            (true, false) => format!("Pass your project's absolute path, or one of: {names}"),
            (false, true) => "Pass your project's name. There is no workspace yet".into(),
            (false, false) => format!("Pass one of these names: {names}"),
        };
        let message =
            "This server was not started in a project, so each call must name its workspace";
        Ok(Error::invalid("workspace", message).with_hint(hint))
    }
}
