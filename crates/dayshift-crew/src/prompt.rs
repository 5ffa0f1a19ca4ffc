//! What an agent is told.

use dayshift_api::work::{Attempt, Outcome, Todo};

use crate::crew::Crew;
use crate::job::Job;

/// The latest work that earlier attempts left.
pub(crate) struct Earlier {
    pub(crate) attempt: Attempt,
    pub(crate) commit: String,
    /// If it was put in the worktree: the files that were left out, since they conflict.
    pub(crate) carried: Option<Vec<String>>,
}

pub(crate) fn write(
    crew: &Crew,
    job: &Job,
    todo: &Todo,
    briefing: &str,
    earlier: Option<&Earlier>,
    base: &str,
) -> String {
    let id = todo.id;
    let lease = &job.secret;
    let check = match &crew.options.check {
        Some(check) => format!("It lands only if this passes, so run it first if you can: {check}"),
        None => "No check is run on it, so test it yourself.".to_owned(),
    };
    let (title, briefing) = briefing.split_once('\n').unwrap_or((briefing, ""));
    let steps = todo
        .checklist
        .iter()
        .map(|step| format!("- [{}] {}\n", if step.done { 'x' } else { ' ' }, step.text));
    let paths = (!todo.paths.is_empty())
        .then(|| format!("It is expected to touch: {}", todo.paths.join(", ")));
    let parts = [
        format!(
            "Do the one TODO below, in this git worktree. Nobody is watching, and other agents work beside you.\n\
             - Leave your changes here, committed or not. Do not push, merge or switch branches: Dayshift lands \
               the work once you exit. {check}\n\
             - Follow the repository's AGENTS.md or CLAUDE.md, but claim no other TODO.\n\
             - When it is done, call Dayshift's todo_complete with id {id}, lease {lease} and a short summary, and exit.\n\
             - If only a person can decide something, call todo_ask with that id and lease, and exit. Do not guess.\n\
             - If you cannot finish, call todo_release with a comment for the next agent, and exit.\n\
             - File other bugs with triage_report and other work with todo_create, and keep to this TODO.\n\
             With no MCP tools, use the commands, such as: dayshift todo complete {id} --lease {lease} --summary TEXT"
        ),
        // The briefing's own title may be cut short.
        if title.ends_with('…') { format!("# {id} {}", todo.title) } else { title.to_owned() },
        todo.body().to_owned(),
        String::from_iter(steps),
        paths.unwrap_or_default(),
        briefing.to_owned(),
        earlier.map(|earlier| earlier_work(earlier, base)).unwrap_or_default(),
    ];
    let parts = parts.iter().map(|part| part.trim()).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join("\n\n") + "\n"
}

fn earlier_work(Earlier { attempt, commit, carried }: &Earlier, base: &str) -> String {
    let branch = attempt.facts.branch.as_deref().unwrap_or(commit);
    let diff = format!("git diff {base}...{commit}");
    let mut text = format!("## The work of attempt {}\n", attempt.number);
    text += &match carried {
        None => format!(
            "It left unlanded work on {branch}, which is not in this worktree. See it with `{diff}`. \
             To go on from it, run `{diff} | git apply`."
        ),
        Some(conflicts) if conflicts.is_empty() => {
            "It is in this worktree, on top of what has landed since. Mend it.".to_owned()
        }
        Some(conflicts) => format!(
            "It is in this worktree, but for these files, which conflict with what has landed since and are as they \
             landed: {}. Make your changes to them again. `{diff}` shows what those were.",
            conflicts.join(", ")
        ),
    };
    // The briefing may have cut it short.
    if let (Some(Outcome::CheckFailed | Outcome::BranchFailing), Some(note)) =
        (attempt.outcome, &attempt.note)
    {
        text += &format!("\n\n{note}");
    }
    text
}
