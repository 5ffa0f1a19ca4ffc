//! Running the person's editor on a private file.

use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::{fs, thread};

use dayshift_api::{Code, Error};
use tempfile::TempDir;

use crate::app::editing::{Edited, Editing};

/// An editor that is running.
pub(super) struct Editor {
    #[cfg_attr(windows, expect(dead_code, reason = "a console that closes ends its programs"))]
    process: Option<u32>,
}

/// The shell reads the setting, as it does for Git, so it may have arguments and quotes.
fn command(editor: &str, file: &Path) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(
        &mut command,
        format!("/S /C \"{editor} \"{}\"\"", file.display()),
    );
    #[cfg(not(windows))]
    command.args(["-c", &format!("exec env {editor} \"$@\""), "editor"]).arg(file);
    command
}

/// The folder is private too, since many editors save by making a new file.
fn start(editor: &str, name: &str, contents: &[u8]) -> io::Result<(TempDir, Child)> {
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = folder.prefix("director-").tempdir()?;
    let file = folder.path().join(name);
    fs::write(&file, contents)?;
    Ok((folder, command(editor, &file).spawn()?))
}

impl Editor {
    /// Starts `editor`, and calls `ended` on another thread when it has.
    pub(super) fn open(
        editor: &str,
        editing: Box<Editing>,
        ended: impl FnOnce(Box<Editing>, Edited) + Send + 'static,
    ) -> Self {
        let name = editing.name().replace(|c: char| !c.is_ascii_alphanumeric(), "-") + ".md";
        let started = start(editor, &name, &editing.file);
        let process = started.as_ref().ok().map(|(_, child)| child.id());
        let editor = editor.to_owned();
        thread::spawn(move || {
            let mut file = None;
            let status = started.and_then(|(folder, mut child)| {
                let status = child.wait();
                file = fs::read(folder.path().join(name)).ok();
                status
            });
            let failure = match status {
                Ok(status) if status.success() => None,
                Ok(status) if status.code() == Some(127) => Some("was not found".to_owned()),
                Ok(status) => Some(format!("ended with {status}")),
                Err(error) => Some(format!("could not be run: {error}")),
            };
            let failure = failure.map(|how| {
                Error::new(Code::Unavailable, format!("The editor `{editor}` {how}"))
                    .with_hint("VISUAL or EDITOR names the one to use")
            });
            ended(editing, Edited { file, failure });
        });
        Self { process }
    }

    /// Asks it to end, so that it does not stay behind on a terminal that is the shell's again.
    pub(super) fn end(&self) {
        #[cfg(unix)]
        if let Some(id) = self.process.and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
            let _ = rustix::process::kill_process(id, rustix::process::Signal::TERM);
        }
    }
}
