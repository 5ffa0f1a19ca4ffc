//! `dayshift logs`: what an attempt of `dayshift run` printed, or what it changed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::work::{Attempt, TodoAttempts, WorkspaceGet};
use dayshift_api::{Client, Code, Error, Result, TodoId};
use dayshift_crew::Logs;

use crate::config::Config;
use crate::{environment, terminal};

const POLL: Duration = Duration::from_millis(100);
/// The queue is asked whether the attempt has ended once in so many polls, to spare a rate limit.
const POLLS_PER_CALL: usize = 10;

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
    let path = |number| if is_diff { logs.diff(id, number) } else { logs.log(id, number) };
    let mut wanted = flags.get_one("attempt").map_or(1..=last, |number: &u32| *number..=*number);
    let found = wanted.rfind(|number| path(*number).exists());
    let number = found.ok_or_else(|| {
        let what = if is_diff { "diff" } else { "log" };
        Error::new(Code::NotFound, format!("This machine has no {what} of such an attempt at {id}")).with_hint(format!(
            "They are kept for 30 days, where `dayshift run` ran. `dayshift todo attempts {id}` lists its attempts"
        ))
    })?;
    let follows = !is_diff && !flags.get_flag("no-follow");
    let is_running = || {
        Ok(follows && attempts_after(client, id, number - 1)?.1.is_some_and(|it| it.end.is_none()))
    };
    follow(&path(number), is_running)?;
    Ok(ExitCode::SUCCESS)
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
