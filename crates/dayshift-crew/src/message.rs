//! The message of a landed commit, and its trailer, by which landed work is known again.

use dayshift_api::Result;
use dayshift_api::work::Outcome;
use jiff::SignedDuration;

use crate::crew::Crew;
use crate::job::{Held, Job};

const TRAILER: &str = "Dayshift-Attempt: ";

/// How far the clocks of the queue and of a committer may differ.
const SKEW: SignedDuration = SignedDuration::from_hours(48);

fn todo_mark(claim: &Held) -> String {
    format!("({} of {})", claim.id, claim.created)
}

/// For work that an agent left uncommitted, or did in several commits.
pub(crate) fn own(job: &Job) -> String {
    let title = job.claim.title.replace(char::is_control, " ");
    match &job.progress().summary {
        Some(summary) => format!("{title}\n\n{}\n", summary.trim()),
        None => format!("{title}\n"),
    }
}

/// For all of a job's work as one commit. `messages` are those of the commits that it stands for.
pub(crate) fn landed(job: &Job, messages: &[String]) -> String {
    let text = match messages {
        [only] => only.clone(),
        _ => {
            let own = own(job);
            let subjects = messages.iter().filter_map(|message| message.lines().next());
            let others = subjects.filter(|subject| Some(*subject) != own.lines().next());
            let list = String::from_iter(others.map(|subject| format!("\n- {subject}")));
            own + &list
        }
    };
    // No agent's words may pass for another TODO's trailer.
    let text = text.replace(TRAILER, "Dayshift attempt: ");
    format!("{}\n\n{TRAILER}{} {}\n", text.trim_end(), job.claim.attempt, todo_mark(&job.claim))
}

/// The commit in `tip` that holds work on this job's TODO, if that landed and was never recorded.
pub(crate) fn find_landed(crew: &Crew, job: &Job, tip: &str) -> Result<Option<String>> {
    let mark = todo_mark(&job.claim);
    let since = job.claim.created.checked_sub(SKEW).unwrap_or_default();
    let attempt_of = |(commit, message): (String, String)| {
        let trailer = message
            .lines()
            .rev()
            .find_map(|line| line.trim().strip_prefix(TRAILER)?.strip_suffix(&mark))?;
        Some((commit, trailer.trim().parse::<u32>().ok()?))
    };
    let Some((commit, attempt)) =
        crew.repository.search(tip, &mark, since)?.into_iter().find_map(attempt_of)
    else {
        return Ok(None);
    };
    // A TODO that was done since has been reopened, and wants new work.
    let earlier = crew.queue.attempts_before(job.id(), job.claim.attempt)?;
    let is_recorded =
        earlier.iter().any(|it| it.number >= attempt && it.outcome == Some(Outcome::Done));
    Ok((!is_recorded).then_some(commit))
}
