//! Beads' folder, whose export may be behind its database.

use std::path::{Path, PathBuf};

use dayshift_api::Result;
use serde_json::Value;

use crate::read::draft::{named, text};
use crate::read::{has_ending, peek, refusal, yaml};

const NAME: &str = ".beads";

/// Beads' folder in or at `folder`, if it has issues.
pub(in crate::read) fn find(folder: &Path) -> Option<PathBuf> {
    let beads = if is_beads(folder) { folder.to_owned() } else { folder.join(NAME) };
    let has_issues = export(&beads).is_some() || has_database(&beads) || is_redirected(&beads);
    has_issues.then_some(beads)
}

/// The export in Beads' folder, if Beads keeps it up to date.
pub(in crate::read) fn current_export(beads: &Path) -> Result<PathBuf> {
    let command = "Run `bd export | dayshift import -`";
    match export(beads) {
        Some(file) if is_kept_current(beads) => Ok(file),
        Some(file) => {
            let file = file.display();
            Err(refusal(format!(
                "Beads keeps its issues in a database, so {file} may be out of date"
            ))
            .with_hint(format!("{command}. To import the file as it is, name it")))
        }
        None => {
            let message = format!("Beads keeps the issues of {} in a database", beads.display());
            Err(refusal(message).with_hint(command))
        }
    }
}

/// Why a file in Beads' folder may be out of date.
pub(in crate::read) fn doubt(file: &Path) -> Option<&'static str> {
    let file = file.canonicalize().ok().filter(|file| has_ending(file, "jsonl"))?;
    let beads = file.parent().filter(|folder| is_beads(folder))?;
    if has_database(beads) || is_redirected(beads) {
        Some(
            "Beads' database may be ahead of this file. `bd export | dayshift import -` adds what is new",
        )
    } else if !setting(beads, "sync-branch").is_empty() {
        Some(
            "Beads commits its issues to a branch of its own, so this file may be behind. Run `bd sync` first",
        )
    } else {
        None
    }
}

fn is_beads(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.ends_with(NAME)) || folder.ends_with(NAME)
}

fn export(beads: &Path) -> Option<PathBuf> {
    let chosen = [setting(beads, "export.path"), text(&metadata(beads)["jsonl_export"])];
    let names = chosen.iter().map(String::as_str).chain(["issues.jsonl", "beads.jsonl"]);
    // Only the name counts, so that the settings cannot lead out of the folder.
    let files = names.filter_map(|name| Some(beads.join(Path::new(name).file_name()?)));
    files.into_iter().find(|file| file.is_file())
}

/// With Dolt, Beads writes the export only if it is told to. With SQLite it always did.
fn is_kept_current(beads: &Path) -> bool {
    !is_redirected(beads) && (!has_database(beads) || setting(beads, "export.auto") == "true")
}

/// Whether the project uses Dolt. A fresh clone has the settings, and not the database.
fn has_database(beads: &Path) -> bool {
    named(&metadata(beads), &["backend", "database"]) == "dolt"
        || ["dolt", "embeddeddolt"].iter().any(|name| beads.join(name).is_dir())
}

/// Whether the folder only points to another, as that of a worktree does.
fn is_redirected(beads: &Path) -> bool {
    beads.join("redirect").is_file()
}

fn metadata(beads: &Path) -> Value {
    let file = peek(&beads.join("metadata.json"));
    file.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

/// A setting, which `config.yaml` may have under a dotted key or nested.
fn setting(beads: &Path, key: &str) -> String {
    let file = peek(&beads.join("config.yaml"));
    let config = file.and_then(|text| yaml::parse(&text, "").ok()?.pop()).unwrap_or_default();
    let nested = key.split(['.', '-']).fold(&config, |value, part| &value[part]);
    text(config.get(key).unwrap_or(nested))
}
