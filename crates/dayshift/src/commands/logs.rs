//! `dayshift logs`: what an attempt of `dayshift run` printed, or what it changed.
//!
//! The machine that ran it has the file, which is a second ahead of the copy that the run publishes.
//! Any other reads that copy.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::crew::CrewOutput;
use dayshift_api::work::{Attempt, OutputKind, TodoAttempts, WorkspaceGet};
use dayshift_api::{Client, Code, Error, Result, TodoId};
use dayshift_crew::Logs;

use crate::config::Config;
use crate::{environment, terminal};

const POLL: Duration = Duration::from_millis(100);
/// The queue is asked whether the attempt has ended once in so many polls, to spare a rate limit.
const POLLS_PER_CALL: usize = 10;
/// How often a published log is read, and how many reads its last lines may take after the attempt's end.
const PUBLISHED_POLL: Duration = Duration::from_secs(2);
const POLLS_AFTER_THE_END: u32 = 2;
const PART_BYTES: u32 = 1 << 20;

pub(super) fn define(command: Command) -> Command {
    command
        .about("Show the log of a TODO's latest attempt under `dayshift run`, and follow it while it runs")
        .arg(Arg::new("ID").required(true).help("Such as T-42"))
        .arg(
            Arg::new("attempt")
                .long("attempt")
                .value_name("NUMBER")
                .value_parser(value_parser!(u32).range(1..))
                .help("That attempt, counted from 1"),
        )
        .arg(super::switch("diff", "Show what it changed"))
        .arg(super::switch("no-follow", "Do not wait for more"))
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    let client: &dyn Client = &config.client()?;
    let id = TodoId::from_argument(flags.get_one::<String>("ID").map_or("", String::as_str), "id")?;
    let last = attempts_after(client, id, 0)?.0;
    let workspace = client.run(&WorkspaceGet::default())?.name;
    let logs = Logs::new(
        &environment::data_folder().unwrap_or_default(),
        &config.store_name(),
        &workspace,
    );
    let is_diff = flags.get_flag("diff");
    let kind = if is_diff { OutputKind::Diff } else { OutputKind::Log };
    let follows = !is_diff && !flags.get_flag("no-follow");
    let path = |number| if is_diff { logs.diff(id, number) } else { logs.log(id, number) };
    let asked = flags.get_one::<u32>("attempt").copied();
    let own =
        asked.map_or(1..=last, |number| number..=number).rfind(|number| path(*number).exists());
    let mut input = CrewOutput {
        id: id.to_string(),
        kind: Some(kind),
        attempt: asked,
        ..CrewOutput::default()
    };
    // A later attempt may have run on another machine.
    let may_be_elsewhere = own.is_none() || (asked.is_none() && own < Some(last));
    if may_be_elsewhere && (1..=last).contains(&asked.unwrap_or(last)) {
        let published = client.run(&CrewOutput { limit: Some(100), ..input.clone() })?;
        if published.exists && own < Some(published.attempt) {
            input.attempt = Some(published.attempt);
            follow_published(client, input, follows)?;
            return Ok(ExitCode::SUCCESS);
        }
    }
    let number = own.ok_or_else(|| {
        Error::new(Code::NotFound, format!("There is no {kind} of such an attempt at {id}")).with_hint(format!(
            "Only `dayshift run` keeps them, for up to 30 days. `dayshift todo attempts {id}` lists its attempts"
        ))
    })?;
    let is_running = || {
        Ok(follows && attempts_after(client, id, number - 1)?.1.is_some_and(|it| it.end.is_none()))
    };
    follow(&path(number), is_running)?;
    Ok(ExitCode::SUCCESS)
}

/// Prints what a run has published, and if it `follows`, what is added until the attempt ends.
fn follow_published(client: &dyn Client, mut input: CrewOutput, follows: bool) -> Result<()> {
    input.limit = Some(PART_BYTES);
    let mut unfinished = String::new();
    let mut polls_left = 0;
    loop {
        let part = client.run(&input)?;
        input.from = Some(part.end);
        unfinished += &part.text;
        let whole = unfinished.rfind('\n').map_or(0, |end| end + 1);
        for line in unfinished.drain(..whole).as_str().split_terminator('\n') {
            if !terminal::print_line_of_document(line.as_bytes())? {
                return Ok(());
            }
        }
        if part.end < part.bytes && !part.text.is_empty() {
            continue;
        }
        if part.running {
            polls_left = POLLS_AFTER_THE_END + 1;
        }
        if !follows || part.complete || polls_left == 0 {
            break;
        }
        polls_left -= 1;
        std::thread::sleep(PUBLISHED_POLL);
    }
    if !unfinished.is_empty() {
        terminal::print_line_of_document(unfinished.as_bytes())?;
    }
    Ok(())
}

/// How many attempts `id` has had, and the one after the number `after`.
fn attempts_after(client: &dyn Client, id: TodoId, after: u32) -> Result<(u32, Option<Attempt>)> {
    let input = TodoAttempts {
        id: id.to_string(),
        limit: Some(1),
        cursor: Some(after.to_string()),
        workspace: None,
    };
    let mut page = client.run(&input)?;
    Ok((page.total as u32, page.items.pop()))
}

/// Prints the file, and what is added to it for as long as `is_running`.
fn follow(path: &Path, is_running: impl Fn() -> Result<bool>) -> Result<()> {
    let unreadable = |error| terminal::failure(&format!("Cannot read {}", path.display()), &error);
    let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
    let mut line = Vec::new();
    let mut goes_on = true;
    for poll in 0.. {
        let is_last = !goes_on;
        while file.read_until(b'\n', &mut line).map_err(unreadable)? > 0
            || (is_last && !line.is_empty())
        {
            if line.pop_if(|byte| *byte == b'\n').is_none() && !is_last {
                break;
            }
            if !terminal::print_line_of_document(&std::mem::take(&mut line))? {
                return Ok(());
            }
        }
        if is_last {
            break;
        }
        // Once it has ended, one more poll gets the run's last words on it.
        goes_on = poll % POLLS_PER_CALL != 0 || is_running()?;
        if goes_on || poll > 0 {
            std::thread::sleep(POLL);
        }
    }
    Ok(())
}
