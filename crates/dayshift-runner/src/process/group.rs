//! A command and all that it starts: a process group on Unix, and a job object on Windows.

use std::io::{self, Write};
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

/// Dropping it ends every process in it.
pub(super) struct Group {
    /// The guardian, or the command if there is none.
    leader: Box<dyn ChildWrapper>,
    /// The command, if a guardian leads.
    member: Option<Box<dyn ChildWrapper>>,
}

impl Group {
    /// The guardian starts first, so that the command is never without it.
    #[cfg(unix)]
    pub(super) fn spawn(command: Command, guardian: Option<Command>) -> io::Result<Self> {
        use std::process::Stdio;

        use process_wrap::std::ProcessGroup;

        let lead = |command: Command| -> io::Result<Self> {
            let leader = CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn()?;
            Ok(Self { leader, member: None })
        };
        if let Some(mut guardian) = guardian {
            guardian.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            // A command without a guardian is better than no command.
            if let Ok(mut group) = lead(guardian) {
                let join = ProcessGroup::attach_to(group.leader.id());
                group.member = Some(CommandWrap::from(command).wrap(join).spawn()?);
                return Ok(group);
            }
        }
        lead(command)
    }

    /// Windows has no guardian.
    #[cfg(windows)]
    pub(super) fn spawn(command: Command, _guardian: Option<Command>) -> io::Result<Self> {
        use process_wrap::std::{CreationFlags, JobObject};

        /// Without it, a command opens a console over `mcp-web`, or shares Director's and its Ctrl+C.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;

        let mut command = CommandWrap::from(command);
        let leader = command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(JobObject).spawn()?;
        Ok(Self { leader, member: None })
    }

    /// Tells the guardian the variable that all the command's processes have.
    pub(super) fn mark(&mut self, variable: &str) {
        if let (Some(_), Some(pipe)) = (&self.member, self.leader.stdin()) {
            // If the guardian has gone, the group is still ended.
            let _ = pipe.write_all(variable.as_bytes());
        }
    }

    /// Ends it, after the guardian has had up to `patience` to end what has left it.
    pub(super) fn end(mut self, patience: Duration) {
        let Some(mut output) = self.leader.stdout().take_if(|_| self.member.is_some()) else {
            return;
        };
        drop(self.leader.stdin().take());
        let (sender, ended) = mpsc::channel();
        thread::spawn(move || sender.send(io::copy(&mut output, &mut io::sink())));
        let _ = ended.recv_timeout(patience);
    }

    /// The command's own process. Its wrapper would wait for the whole group.
    pub(super) fn command(&mut self) -> &mut dyn ChildWrapper {
        self.member.as_mut().unwrap_or(&mut self.leader).inner_mut()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only if they have all gone already.
        let _ = self.leader.start_kill();
        if let Some(member) = &mut self.member {
            reap(member.inner_mut());
        }
        reap(self.leader.inner_mut());
    }
}

/// Waits for a process, which is killed first in case it has left the group.
fn reap(process: &mut dyn ChildWrapper) {
    // The id of one that has been waited for may be another's by now.
    if let Ok(None) = process.try_wait() {
        let _ = process.kill();
    }
}
