//! Work that takes long, and must not keep other workspaces' writers waiting.
//!
//! PostgreSQL locks one workspace at a time, so there all of this does nothing. `sqlite/long/` says
//! how SQLite manages.

use dayshift_api::Result;

use crate::connection::{LongWrite, Target};
use crate::error::busy;
use crate::tx::{Obstacle, Tx};

impl Tx {
    /// Lets other workspaces be written while this transaction goes on. It must have locked
    /// `targets`, and may change no others.
    ///
    /// What follows is still all or nothing, and unseen until it commits. What came before may
    /// commit now, but for the rows of a new workspace. Keep each statement short, and do not search.
    pub fn become_long(&self, targets: &[Target]) -> Result<()> {
        self.allow_long_work()?;
        self.long_writes(|long| long.start(targets))
    }

    /// Lets others in if their turn has come. Each statement does too, so this is for long
    /// computations between them.
    pub fn make_way(&self) -> Result<()> {
        self.long_writes(|long| long.make_way())
    }

    /// The long write that has `workspace`, if one does.
    pub fn long_write_of(&self, workspace: i64) -> Result<Option<LongWrite>> {
        self.long_writes(|long| long.find(Some(workspace)))
    }

    /// Makes a snapshot show nothing of the long writes that have yet to commit.
    pub fn hide_long_writes(&self) -> Result<()> {
        self.long_writes(|long| long.hide())
    }

    /// Refuses if a long write has `workspace`, or with `None` any workspace.
    /// [`Database::write_locked`](crate::Database::write_locked) then waits, and tries again.
    pub fn refuse_during_long_write(&self, workspace: Option<i64>) -> Result<()> {
        let Some(write) = self.long_writes(|long| long.find(workspace))? else { return Ok(()) };
        if write.is_abandoned {
            self.long_writes(|long| long.take_over(write.id))?;
        }
        self.obstacle.set(Some(if write.is_abandoned {
            Obstacle::TakenOver
        } else {
            Obstacle::Live
        }));
        Err(busy("An import, or other long work, is still changing this workspace".to_owned()))
    }
}
