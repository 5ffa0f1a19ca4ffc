//! Backlog.md: one Markdown file for each task, with YAML above it.

mod folder;
mod settings;
mod task;

use std::collections::HashMap;

use dayshift_api::{Code, Result};

pub(super) use self::folder::Backlog;
use self::settings::Settings;
use self::task::TaskFile;
use super::Options;
use super::budget::YAML;
use super::draft::{Draft, Drafts, check_inherited, text};
use super::field::Field;
use super::packed::{self, Entry};
use super::text::decode;
use super::words::{self, Stage};
use crate::Format;

// The roles in a packed backlog. Any other is the folder that a task was in.
const SETTINGS: &str = "settings";
const MILESTONE: &str = "milestone";
/// Marks a pack of all the backlog's tasks, so that one which is not there does not exist.
const WHOLE: &str = "whole";

/// Whether `text` is a task, and not some other Markdown with YAML above it.
pub(super) fn is_like(text: &str) -> bool {
    TaskFile::split(text).is_some_and(|file| file.is_surely_a_task())
}

/// Reads a task's file for which [`is_like`] holds, with the default settings.
pub(super) fn read(text: &str, drafts: &mut Drafts) -> Result<Format> {
    check_size(text.as_bytes(), "the file", drafts)?;
    if let Some(file) = TaskFile::split(text) {
        let draft = Project::default().task(&file, "the file", "", drafts)?;
        drafts.push(draft)?;
    }
    Ok(Format::Backlog)
}

/// Reads a packed backlog, whose settings and milestones come before its tasks.
pub(super) fn read_packed(
    bytes: Vec<u8>,
    options: &Options,
    drafts: &mut Drafts,
) -> Result<Format> {
    let mut project = Project::default();
    packed::consume(bytes, &drafts.budget.part(), |entry| {
        check_size(entry.content, entry.name, drafts)?;
        let text = decode(entry.content.to_vec(), options, entry.name, &mut drafts.report)?;
        match project.take(entry, &text, drafts) {
            // Backlog.md passes over such a file too.
            Err(error) if error.code == Code::InvalidArgument && entry.role != SETTINGS => {
                drafts.report.leave_out("Files whose YAML cannot be read", &error.message);
                Ok(())
            }
            outcome => outcome,
        }
    })?;
    Ok(Format::Backlog)
}

fn check_size(file: &[u8], name: &str, drafts: &Drafts) -> Result<()> {
    drafts.budget.check_record(file, name)?;
    drafts.budget.check_room(YAML.of(file))
}

/// What a backlog says about all its tasks.
#[derive(Default)]
struct Project {
    settings: Settings,
    /// Each milestone's title, by its id in lower case.
    milestones: HashMap<String, String>,
    is_whole: bool,
}

impl Project {
    fn take(&mut self, entry: &Entry, content: &str, drafts: &mut Drafts) -> Result<()> {
        match (entry.role, TaskFile::split(content)) {
            (WHOLE, _) => self.is_whole = true,
            (SETTINGS, _) => self.settings = Settings::read(content, entry.name)?,
            (_, None) => {
                drafts.report.leave_out("Files with no task's YAML at the top", entry.name)
            }
            (MILESTONE, Some(file)) => {
                let fields = file.fields(entry.name)?;
                let field = |name| fields.get(name).map(text).unwrap_or_default();
                check_inherited(&field("title"))?;
                drafts.budget.spend(128 + field("id").len() + field("title").len())?;
                self.milestones.entry(field("id").to_lowercase()).or_insert_with(|| field("title"));
                drafts.report.leave_out("Milestones, whose titles became labels", entry.name);
            }
            (_, Some(file)) if file.is_a_document() => {
                drafts.report.leave_out(folder::NO_TASKS, entry.name);
            }
            (folder, Some(file)) => {
                let draft = self.task(&file, entry.name, folder, drafts)?;
                drafts.push(draft)?;
            }
        }
        Ok(())
    }

    fn task(
        &self,
        file: &TaskFile,
        name: &str,
        folder: &str,
        drafts: &mut Drafts,
    ) -> Result<Draft> {
        let mut fields = file.fields(name)?;
        if let Some(milestone) = fields.get_mut("milestone")
            && let Some(title) = self.milestone(&text(milestone))
        {
            *milestone = title.as_str().into();
        }
        if let Some(priority) = fields.get_mut("priority")
            && let Some(level) = self.settings.priority(&text(priority))
        {
            *priority = level.into();
        }
        let mut draft = Draft::at(name);
        file.fill(fields, &mut draft, drafts);
        draft.add(Field::Archived, folder.starts_with("archive"));
        let status = draft.word(Field::Status).unwrap_or_default().into_owned();
        if folder == "drafts" {
            draft.park("It is a draft in Backlog.md");
        } else if folder != "completed" {
            self.settings.apply_status(&status, &mut draft);
        } else if words::stage(&status) != Some(Stage::Cancelled) {
            draft.stage = Some(Stage::Done);
        }
        if self.is_whole {
            draft.required = draft.list(Field::DependsOn);
        }
        Ok(draft)
    }

    /// The title of the milestone `m-3`, which a task may also call `3`.
    fn milestone(&self, id: &str) -> Option<&String> {
        let by_number = || self.milestones.get(&format!("m-{id}"));
        self.milestones.get(&id.to_lowercase()).or_else(by_number)
    }
}
