//! Warning of an edit inside the paths of another agent's claim.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use dayshift_api::work::paths;

use super::context::{Context, named};
use super::session::Said;
use crate::workspace;

/// The most files of one patch that are looked at.
const MAX_FILES: usize = 200;
const MAX_WARNINGS: usize = 5;

/// One for each claim that the tool call's files are in. A file is warned of once.
pub(super) fn warnings(context: &mut Context<'_>) -> Vec<String> {
    let event = context.event;
    let edited = event.tool.edited_files().into_iter().take(MAX_FILES);
    let files = BTreeSet::from_iter(edited.filter_map(|it| in_repository(&event.folder.join(it))));
    if files.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for claim in context.other_claims() {
        let is_covered = |file: &&String| claim.paths.iter().any(|it| paths::covers(it, file));
        let mut covered = Vec::from_iter(files.iter().filter(is_covered));
        if covered.is_empty() || warnings.len() == MAX_WARNINGS || context.is_inherited(&claim) {
            continue;
        }
        context.session.keep();
        covered.retain(|file| {
            let subagent = event.subagent.clone();
            context.session.is_new(Said::Edit { id: claim.id, file: (*file).clone(), subagent })
        });
        let subject = match covered[..] {
            [] => continue,
            [file] => format!("{file:?} is"),
            [file, ..] => format!("{file:?} and {} more of these files are", covered.len() - 1),
        };
        warnings.push(format!(
            "Dayshift: {subject} in the paths of {}, which {:?} has claimed. Edits there may \
             conflict with that work. Keep out if you can, or else say what you changed in a \
             comment on {}.",
            named(&claim),
            claim.claimed_by,
            claim.id
        ));
    }
    warnings
}

/// The path from its checkout's root, if it is in any worktree of the agent's repository.
fn in_repository(file: &Path) -> Option<String> {
    let file = real_path(file)?;
    let here = Path::new(".").canonicalize().ok()?;
    let repository = |folder: &Path| workspace::resolve(&folder.to_string_lossy()).ok();
    let mut checkouts = file.ancestors().filter(|folder| folder.join(".git").exists());
    // A submodule's files are also its parent's.
    let own = checkouts.find(|checkout| repository(checkout) == repository(&here));
    let parts = file.strip_prefix(own.unwrap_or(&here)).ok()?.iter();
    Some(Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"))
}

/// With no symbolic link and no `..`, though its end may not exist yet.
fn real_path(file: &Path) -> Option<PathBuf> {
    const MAX_BYTES: usize = 4096;
    let file = std::path::absolute(file).ok().filter(|it| it.as_os_str().len() <= MAX_BYTES)?;
    let (existing, mut real) =
        file.ancestors().find_map(|it| Some((it, it.canonicalize().ok()?)))?;
    for part in file.strip_prefix(existing).ok()?.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
    }
    Some(real)
}
