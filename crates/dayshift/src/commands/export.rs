//! `dayshift export`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::{Code, Error, Result};
use dayshift_formats::Layout;
use dayshift_views::label::counted_plainly;
use dayshift_work::{Storage, Transfer};

use crate::config::Config;
use crate::draft::{Draft, Readers};
use crate::team::{self, User};
use crate::terminal;

pub(super) fn define(command: Command) -> Command {
    command
        .about("Print the whole store as JSON Lines, or this workspace's TODOs in another format")
        .after_help("`dayshift import` restores the JSON Lines into an empty store of either kind.")
        .args([
            Arg::new("format")
                .long("format")
                .value_name("FORMAT")
                .value_parser(["jsonl", "csv", "markdown", "md", "ics", "ical"])
                .ignore_case(true)
                .help("[default: as the output's name ends, else jsonl]"),
            Arg::new("output")
                .long("output")
                .short('o')
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("Write this file, whole or not at all"),
            force(),
        ])
}

pub(super) fn force() -> Arg {
    super::switch(
        "force",
        "Replace the file even if it may hold something that this store has not seen",
    )
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let output = flags.get_one::<PathBuf>("output").filter(|path| path.as_os_str() != "-");
    let ending = output.and_then(|path| path.extension()?.to_str());
    let format = flags.get_one::<String>("format").map(String::as_str).or(ending);
    let layout = format.and_then(Layout::named);
    let config = Config::read(Some(flags))?;
    match output {
        Some(path) => save(&config, layout, path, flags),
        None => {
            let mut out = BufWriter::new(Watched { out: io::stdout().lock(), reader_left: false });
            match write(&config, &config.resolved_workspace()?, layout, &mut out, User::Command) {
                Err(error) if !out.get_ref().reader_left => Err(error),
                _ => Ok(ExitCode::SUCCESS),
            }
        }
    }
}

pub(crate) fn write(
    config: &Config,
    workspace: &str,
    layout: Option<Layout>,
    out: &mut dyn Write,
    user: User,
) -> Result<u64> {
    let Some(team) = &config.team else {
        let service = config.service_in(workspace)?;
        return match layout {
            Some(layout) => Transfer::new(&service).export_as(layout, out),
            None => Transfer::new(&service).export(out),
        };
    };
    let format = layout.map_or("jsonl", Layout::name);
    let query = [("format", format), ("workspace", workspace)];
    let remote = team.remote(&config.workspace, user)?;
    let file = match user {
        User::Command => team::signing_in(&remote, || remote.export(&query))?,
        _ => remote.export(&query)?,
    };
    let written = out.write_all(&file.bytes).and_then(|()| out.flush());
    written.map_err(|error| terminal::failure("Cannot write the export", &error))?;
    Ok(file.todos)
}

/// Writes the file whole or not at all.
pub(super) fn save(
    config: &Config,
    layout: Option<Layout>,
    path: &Path,
    flags: &ArgMatches,
) -> Result<ExitCode> {
    let failed =
        |error: io::Error| terminal::failure(&format!("Cannot write {}", path.display()), &error);
    let refused =
        |why: &str| Error::new(Code::InvalidArgument, format!("{} {why}", path.display()));
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) || is_database(config, &target) {
        return Err(refused("is not a file that an export may replace").with_hint("Name another"));
    }
    if old.as_ref().is_some_and(|old| old.len() > 0) && !flags.get_flag("force") {
        let is_safe = layout.is_none()
            && config.team.is_none()
            && Transfer::new(&*config.service_in_workspace()?)
                .has_seen(File::open(&target).map_err(failed)?)
                .map_err(|error| {
                    error.with_field("--output").with_hint("Name another file, or add --force")
                })?;
        if !is_safe {
            return Err(refused("exists, and may hold work that this store has not seen")
                .with_hint("Name another file, or add --force to replace it"));
        }
    }
    let draft = Draft::new(&target, Readers::Owner).map_err(failed)?;
    let workspace = config.resolved_workspace()?;
    let count =
        write(config, &workspace, layout, &mut BufWriter::new(draft.file()), User::Command)?;
    draft.commit().map_err(failed)?;
    let shown = path.display().to_string();
    terminal::print(&if flags.get_flag("json") {
        serde_json::json!({"path": shown, "todos": count}).to_string()
    } else {
        format!("Wrote {} to {}", counted_plainly(count, "TODO"), terminal::escape_controls(&shown))
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Whether `path` is the SQLite file, or one of those that it keeps beside it.
fn is_database(config: &Config, path: &Path) -> bool {
    let file = config.settings.storage.as_ref().and_then(Storage::file);
    let Some(file) = file.and_then(|file| file.canonicalize().ok()) else { return false };
    let ending =
        path.as_os_str().as_encoded_bytes().strip_prefix(file.as_os_str().as_encoded_bytes());
    matches!(ending, Some(b"" | b"-wal" | b"-shm" | b"-queue"))
}

/// Notices when the reader has left, as `head` does, which is no failure.
struct Watched<W> {
    out: W,
    reader_left: bool,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write_all(bytes).and_then(|()| self.out.flush());
        self.reader_left =
            written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        written?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
