//! What `dayshift setup` does about the hook, and what it says of that.

use std::path::Path;

use dayshift_api::{Code, Error, Result};
use serde_json::{Value, json};

use super::command::HookCommand;
use super::support::Support;
use super::{HookFile, TRUST, example};
use crate::commands::setup::clients::{Host, McpClient};
use crate::commands::setup::command_for;
use crate::commands::setup::entry::Entry;
use crate::commands::setup::launch::Launch;
use crate::commands::setup::servers::ServerList;

/// What was done, for people and for programs.
#[derive(Debug)]
pub(crate) struct Report {
    pub text: String,
    pub json: Value,
}

/// The hook for a client whose server's entry is in `servers`.
pub(crate) fn install(
    client: &'static McpClient,
    support: &'static Support,
    host: &Host,
    project: bool,
    servers: &Path,
    program: &str,
) -> Result<Report> {
    let path = support.file(host, project)?;
    let write = || {
        let list = ServerList::read(client, servers)?;
        let entry = list.dayshift().unwrap_or(Entry { client, value: &Value::Null });
        HookFile::read(support, &path)?
            .install(&HookCommand::like(entry, program, host.os), !project)
    };
    let changed = write().map_err(|reason| {
        let file = path.display();
        let message = format!(
            "{} has Dayshift's tools, but not its hook: {file} was left as it is, because {reason}",
            client.title
        );
        Error::new(Code::Unavailable, message)
            .with_hint("Mend that and try again, add the hook that --print shows, or use --no-hook")
    })?;
    let file = path.display().to_string();
    let mut text = format!("It already has the hook, in {file}");
    if changed {
        text = format!(
            "Added a hook, in {file}\n  It tells agents the date and their TODO, renews their \
             leases, and warns of others' paths.\n  To remove it, run {}",
            command_for(client, project, " --remove-hook")
        );
    }
    if changed && support.needs_trust {
        text += &format!("\n  {TRUST}.");
    }
    Ok(Report { text, json: json!({"file": file, "changed": changed}) })
}

/// What a file with nothing but the hook would hold.
pub(crate) fn show(
    client: &'static McpClient,
    support: &Support,
    host: &Host,
    project: bool,
    launch: &Launch,
) -> Result<Report> {
    let file = support.file(host, project)?.display().to_string();
    let value = Entry { client, value: &Value::Null }.updated_for(launch).unwrap_or_default();
    let command = HookCommand::like(Entry { client, value: &value }, &launch.program, host.os);
    let entry = example(support, &command);
    let text = format!("Its hook goes in {file}:\n{}", entry.trim_end());
    Ok(Report { text, json: json!({"file": file, "entry": entry}) })
}

pub(crate) fn remove(client: &McpClient, host: &Host, project: bool) -> Result<Report> {
    let title = client.title;
    let support = Support::of(client).ok_or_else(|| {
        Error::invalid("--remove-hook", format!("Dayshift has no hook for {title}"))
    })?;
    let path = support.file(host, project)?;
    let file = path.display().to_string();
    let changed = HookFile::read(support, &path).and_then(|it| it.remove()).map_err(|reason| {
        Error::new(Code::Unavailable, format!("{file} was left as it is, because {reason}"))
            .with_hint("Mend that and try again, or remove the hook by hand")
    })?;
    let text = if changed {
        format!("Removed Dayshift's hook from {title}, in {file}\nIts tools stay. Restart {title}.")
    } else {
        format!("{title} has no hook of Dayshift's, in {file}")
    };
    Ok(Report {
        text,
        json: json!({"client": client.name, "hook": {"file": file, "changed": changed}}),
    })
}
