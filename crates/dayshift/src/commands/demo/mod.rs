//! `dayshift demo`: sample work in a workspace of its own, and a real run of it in a throwaway
//! repository, with scripted agents.

mod address_form;
mod agent;
mod sample;

use std::path::Path;
use std::process::{ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::work::{TodoList, WorkspaceGet};
use dayshift_api::{Client, Code, Error, Result};
use dayshift_crew::{Control, CustomAgent, Event, Options};

use super::run;
use crate::config::Config;
use crate::team::User;
use crate::terminal;

/// It fails for a space at the end of any line that was added since the repository was made.
const CHECK: &str = "git diff --check start HEAD";

/// Every call names it, so that no setting can point the demo at real work.
const WORKSPACE: &str = "dayshift-demo";

fn workspace() -> Option<String> {
    Some(WORKSPACE.to_owned())
}

pub(super) fn define(command: Command) -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    command
        .about("Fill the workspace dayshift-demo with sample work, and run it with scripted agents")
        .arg(super::switch("no-agents", "Only fill it"))
        .arg(super::switch("as-agent", "Be one of its agents").hide(true))
        .arg(
            flag("pace", "How long each step of an agent takes")
                .value_name("SECONDS")
                .value_parser(seconds)
                .default_value("1"),
        )
        .arg(
            flag("moves", "Start no agent after this many starts and ends of attempts")
                .value_name("COUNT")
                .value_parser(value_parser!(u32))
                .default_value("150"),
        )
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds));
    number.map(Duration::from_secs_f64).ok_or("expected a number from 0 to 60")
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let mut config = Config::read(Some(flags))?;
    WORKSPACE.clone_into(&mut config.workspace);
    let pace = flags.get_one("pace").copied().unwrap_or_default();
    let client: &dyn Client = &config.client()?;
    if flags.get_flag("as-agent") {
        agent::work(client, pace)?;
        return Ok(ExitCode::SUCCESS);
    }
    if needs_work(client)? {
        sample::fill(client)?;
    }
    let open = client.run(&WorkspaceGet { workspace: workspace() })?.todos;
    terminal::note(&format!(
        "The workspace {WORKSPACE} has {} open sample TODOs. No other workspace is touched.\n\
         Watch it from another terminal, with one of:\n\n  \
         director --workspace {WORKSPACE}\n  dayshift serve --workspace {WORKSPACE}\n",
        open.ready + open.blocked + open.claimed
    ));
    if flags.get_flag("no-agents") {
        return Ok(ExitCode::SUCCESS);
    }
    terminal::note(
        "This is `dayshift run` in a throwaway repository, with four scripted agents and no model.\n",
    );
    run_agents(flags, &config, pace)
}

fn run_agents(flags: &ArgMatches, config: &Config, pace: Duration) -> Result<ExitCode> {
    let folder =
        tempfile::tempdir().map_err(|error| terminal::failure("Cannot make a folder", &error))?;
    make_repository(folder.path())?;
    let usual = run::defaults(config)?;
    let arguments =
        ["demo", "--as-agent", &format!("--pace={}", pace.as_secs_f64())].map(Into::into);
    let agent = CustomAgent::new(usual.program.clone(), arguments.into()).named("demo");
    let options = Options {
        folder: folder.path().to_owned(),
        workers: 4,
        agents: vec![Arc::new(agent)],
        check: Some(CHECK.to_owned()),
        label: Some(sample::LABEL.to_owned()),
        ..usual
    };
    let control = Arc::new(Control::default());
    let moves = flags.get_one("moves").copied().unwrap_or(0_u32);
    if moves == 0 {
        control.drain();
    }
    let made = AtomicU32::new(0);
    let own_control = control.clone();
    let count_moves = move |event: &Event| {
        let is_move = matches!(event, Event::Started { .. } | Event::Ended { .. });
        if is_move && made.fetch_add(1, Ordering::SeqCst) + 1 >= moves {
            own_control.drain();
        }
    };
    let client = Arc::new(config.client_of(config.service()?, User::Screen));
    let summary = run::work(client, options, control, flags.get_flag("json"), count_moves)?;
    let landed = git(folder.path(), &["log", "--format=  %h  %s", "start..dayshift/landed"])?;
    terminal::note(&format!(
        "\nWhat landed, each checked:\n\n{landed}\nThe morning page: dayshift status --workspace {WORKSPACE}\n\
         What is left for you is in the Inbox of `dayshift serve`, and of `director`."
    ));
    Ok(if summary.fault.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn make_repository(folder: &Path) -> Result<()> {
    std::fs::write(folder.join(agent::SHARED_FILE), "# Changes\n")
        .map_err(|error| terminal::failure("Cannot write the sample repository", &error))?;
    address_form::create(folder)?;
    for arguments in [
        &["init", "--quiet", "--template="][..],
        &["config", "user.name", "Dayshift"],
        &["config", "user.email", "dayshift@localhost"],
        &["config", "core.whitespace", "blank-at-eol"],
        &["add", "--all"],
        &["-c", "core.hooksPath=none", "commit", "--quiet", "--no-gpg-sign", "--message=Start"],
        &["update-ref", "refs/tags/start", "HEAD"],
    ] {
        git(folder, arguments)?;
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let mut command = std::process::Command::new("git");
    // Under a git hook, these would point at the user's own repository.
    for name in dayshift_crew::GIT_LOCATIONS {
        command.env_remove(name);
    }
    let output =
        command.current_dir(folder).args(arguments).stdin(Stdio::null()).output().map_err(
            |error| {
                terminal::failure("The demo's agents need git", &error)
                    .with_hint("Install it, or pass --no-agents")
            },
        )?;
    if !output.status.success() {
        let message = format!("git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        return Err(Error::new(Code::Unavailable, message));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether no agent has anything to take, now or once a lease from an earlier run lapses.
fn needs_work(client: &dyn Client) -> Result<bool> {
    let label = Some(sample::LABEL.to_owned());
    let left = client.run(&TodoList { label, workspace: workspace(), ..TodoList::default() })?;
    Ok(left.items.iter().all(|todo| todo.waiting.is_some()))
}
