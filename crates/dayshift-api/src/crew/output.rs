//! Reading what an attempt printed and changed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work::{Check, OutputKind};
use crate::{Effect, Operation, Role, Spec, TodoId};

/// Reads a part of an attempt's log, diff or check output.
///
/// Offsets count bytes. A part holds whole lines, unless one line is longer than the part. To follow
/// a log, pass each answer's `end` as the next `from`. `dayshift logs` does that.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewOutput {
    /// Such as T-42.
    pub id: String,
    /// Default: log.
    pub kind: Option<OutputKind>,
    /// The attempt's number. Default: the latest that has this output, or else the latest.
    #[schemars(range(min = 1))]
    pub attempt: Option<u32>,
    /// Where the part starts. Default 0.
    pub from: Option<u32>,
    /// Where the part ends, in place of from. A number past the end gives the last part.
    pub before: Option<u32>,
    /// The most bytes. Default 64,000.
    #[schemars(range(min = 100, max = 3_000_000))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewOutput {
    type Output = OutputPart;
    // Output may hold source code, and secrets that could not be recognised.
    const SPEC: Spec = Spec::command("crew_output")
        .changes(Effect::Reads, Role::Member)
        .positional(&["id", "kind"])
        .examples(&[r#"{"id":"T-1","kind":"diff"}"#]);
}

/// A part of an attempt's output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutputPart {
    /// The TODO.
    pub id: TodoId,
    /// The attempt's number.
    pub attempt: u32,
    /// Which output it is.
    pub kind: OutputKind,
    /// Whether there is any. There is none if no run published it, or if it has been deleted for its age.
    pub exists: bool,
    /// The part. It may hold terminal escapes and other control characters.
    pub text: String,
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
    /// The size of all that is stored.
    pub bytes: u32,
    /// Whether that is all of it. It is not while it is still arriving, or if it was too long to keep.
    pub complete: bool,
    /// Whether the attempt is still going on.
    pub running: bool,
    /// The attempt's last check, if its work was checked.
    pub check: Option<Check>,
}
