//! Ending what a command started that has left its process group, as agents' shells do.
//!
//! Such a process still has the command's environment, or a parent that is known for the command's.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, kill_process};

/// Those that are killed may have started others meanwhile.
const MAX_ROUNDS: usize = 200;

/// Too short for process ids to come all the way round.
const BRIEF: Duration = Duration::from_secs(2);

struct Process {
    id: i32,
    parent: i32,
    group: i32,
}

/// Kills every process in this one's group or with the variable `mark`, and all below those.
/// `age` is how long ago this process began, which was before any of them.
pub(super) fn kill(mark: &str, age: Duration) {
    for _ in 0..MAX_ROUNDS {
        let found = find(mark, age);
        if found.is_empty() {
            return;
        }
        for id in found.into_iter().filter_map(Pid::from_raw) {
            // It fails if it has gone, or has become another user's.
            let _ = kill_process(id, Signal::KILL);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

fn find(mark: &str, age: Duration) -> BTreeSet<i32> {
    let own = getpid().as_raw_pid();
    let latest = fs::read_to_string("/proc/loadavg").ok();
    let latest = latest.and_then(|text| text.split_whitespace().last()?.parse::<i32>().ok());
    // After a brief command, that spares reading every process of the machine.
    let first = if age < BRIEF && latest >= Some(own) { own } else { 0 };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    let living = Vec::from_iter(ids.filter(|id| *id > first && *id != own).filter_map(read));
    let is_marked = |id: i32| {
        let environment = fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
        environment
            .split(|byte| *byte == 0)
            .any(|entry| entry.strip_suffix(b"=1") == Some(mark.as_bytes()))
    };
    let known = living.iter().filter(|it| it.group == own || is_marked(it.id));
    let mut found = BTreeSet::from_iter(known.map(|it| it.id));
    while let Some(child) =
        living.iter().find(|it| found.contains(&it.parent) && !found.contains(&it.id))
    {
        found.insert(child.id);
    }
    found
}

/// `None` for one that has ended.
fn read(id: i32) -> Option<Process> {
    let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // Its name, in brackets, may hold anything.
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace();
    fields.next().filter(|state| !["Z", "X"].contains(state))?;
    Some(Process { id, parent: fields.next()?.parse().ok()?, group: fields.next()?.parse().ok()? })
}
