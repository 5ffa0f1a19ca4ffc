//! Running an agent in its worktree.

use std::fs;
use std::path::Path;

use dayshift_api::Result;
use dayshift_api::crew::Stage;
use dayshift_runner::supervise;

use crate::agent::{Agent, Ending, Launch};
use crate::crew::Crew;
use crate::event::Event;
use crate::files;
use crate::gateway::{GATEWAY_VARIABLE, LEASE_VARIABLE, TODO_VARIABLE};
use crate::job::{Job, Site};
use crate::shell::{self, Tail};

/// How an agent's process ended.
pub(super) struct Run {
    pub(super) ending: Ending,
    /// Such as "exited with 1".
    pub(super) how: String,
    pub(super) tail: Tail,
}

impl Run {
    fn not_started(ending: Ending) -> Self {
        Self { ending, how: "was not started".to_owned(), tail: Tail::default() }
    }
}

pub(super) fn run(
    crew: &Crew,
    job: &Job,
    agent: &dyn Agent,
    site: &Site,
    prompt: String,
) -> Result<Run> {
    // Another worker may have met the limit since this TODO was claimed.
    if let Some(reset) = crew.limits.reset(agent) {
        return Ok(Run::not_started(Ending::Limited(Some(reset))));
    }
    if job.stop.is_cancelled() {
        return Ok(Run::not_started(Ending::Failed(None)));
    }
    let folder = &site.worktree.folder;
    let scratch = folder.with_extension("scratch");
    let _ = fs::remove_dir_all(&scratch);
    files::private_folder(&scratch)?;
    let variables = [
        (TODO_VARIABLE, job.id().to_string()),
        (LEASE_VARIABLE, job.secret.clone()),
        (GATEWAY_VARIABLE, crew.gateway.clone()),
    ];
    let options = &crew.options;
    let mut command = shell::command(options, agent.program(), folder);
    command.envs(variables.iter().cloned());
    let launch =
        Launch { folder, scratch: &scratch, program: &options.program, variables: &variables };
    let mut transcript = agent.prepare(&mut command, &launch)?;
    job.report().stage = Stage::Working;
    let mut tail = Tail::default();
    let ended =
        supervise(command, prompt.into_bytes(), options.timeout, &job.stop, &mut |stream, line| {
            // Before it is read, since that may shorten a secret past knowing.
            let text = transcript.read(stream, &crew.secrets.mask(line));
            for shown in text.iter().flat_map(|text| text.split('\n')) {
                tail.push(shown);
                log(crew, job, shown);
            }
            let (tokens, cost) = transcript.usage();
            report_usage(job, tokens, cost);
            if transcript.has_given_up() {
                job.stop.cancel();
            }
        });
    job.report().stage = Stage::Ending;
    let _ = fs::remove_dir_all(&scratch);
    let ended = match ended {
        Ok(ended) => ended,
        Err(error) => {
            return Ok(Run::not_started(Ending::Unusable(format!(
                "it could not be started: {error}"
            ))));
        }
    };
    let report = transcript.finish(ended, &*crew.queue.client);
    // A command may have given them with its summary.
    let given = job.progress().facts.clone();
    let tokens = report.tokens.or(given.tokens);
    let cost = report.cost.or(given.cost);
    report_usage(job, tokens, cost);
    let mut summary = crew.summary();
    summary.tokens += u64::from(tokens.unwrap_or(0));
    summary.cost += cost.unwrap_or(0.0);
    drop(summary);
    // At once, so that no other worker starts it while this one's work is being committed.
    if let Ending::Limited(Some(reset)) = report.ending {
        crew.limits.hold(agent, reset)?;
    }
    crew.record(job, |progress| {
        progress.facts.tokens = tokens;
        progress.facts.cost = cost;
        if report.ending == Ending::Finished {
            progress.summary = progress.summary.take().or(report.last_message);
        }
    })?;
    Ok(Run { ending: report.ending, how: shell::describe(options, ended), tail })
}

fn report_usage(job: &Job, tokens: Option<u32>, cost: Option<f64>) {
    let mut report = job.report();
    report.tokens = tokens;
    report.cost = cost;
}

/// Writes the file that `agent` needs in the worktree, and says whether it needs one.
pub(super) fn furnish(crew: &Crew, agent: &dyn Agent, folder: &Path) -> Result<bool> {
    let Some((name, text)) = agent.file(&crew.options.program) else { return Ok(false) };
    let path = folder.join(name);
    let parent = path.parent().unwrap_or(folder);
    // A link in the repository must not lead the write out of the worktree.
    if parent.is_symlink() {
        fs::remove_file(parent).map_err(files::at(parent))?;
    }
    files::private_folder(parent)?;
    files::replace(&path, text.as_bytes())?;
    Ok(true)
}

pub(super) fn log(crew: &Crew, job: &Job, line: &str) {
    if job.log().output(line) {
        crew.tell(Event::Output { id: job.id(), line: line.to_owned() });
    }
}
