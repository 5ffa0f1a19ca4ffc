//! Backlog.md's `config.yml`.

use std::collections::HashMap;

use dayshift_api::Result;
use serde_json::Value;

use crate::read::draft::{Draft, into_elements, text};
use crate::read::field::Field;
use crate::read::text::{keyword, slug};
use crate::read::words::{self, Stage};
use crate::read::{waits, yaml};

/// The settings that say what a task's fields mean.
#[derive(Default)]
pub(super) struct Settings {
    /// What each status of the project's own says, by its keyword.
    statuses: HashMap<String, Meaning>,
    /// Our priority for each that has no usual name, by its keyword.
    priorities: HashMap<String, &'static str>,
}

#[derive(Clone, Copy)]
enum Meaning {
    /// It sounds held back, as "Triage" does, but it is what every new task gets.
    Open,
    Done,
    /// It sounds finished, as "Merged" does, but the last status is yet to come.
    AlmostDone,
    /// It is last, so Backlog.md hands out no such task, but it does not sound finished.
    SetAside,
}

impl Settings {
    pub(super) fn read(config: &str, name: &str) -> Result<Self> {
        let list = |key| -> Result<Vec<String>> {
            Ok(into_elements(setting(config, key, name)?).iter().map(text).collect())
        };
        let mut statuses = statuses(&list("statuses")?);
        let default = text(&setting(config, "default_status", name)?);
        if waits::is_holding(&default) && keyword(&default) != "draft" {
            statuses.insert(keyword(&default), Meaning::Open);
        }
        Ok(Self { statuses, priorities: priorities(&list("priorities")?) })
    }

    pub(super) fn apply_status(&self, status: &str, draft: &mut Draft) {
        match self.statuses.get(&keyword(status)) {
            Some(Meaning::Open) => {
                draft.add(Field::Status, "open");
                draft.add(Field::Kind, slug(status));
            }
            Some(Meaning::Done) => draft.stage = Some(Stage::Done),
            Some(Meaning::AlmostDone) => {
                draft.stage = Some(Stage::Marked);
                draft.add(Field::InReview, true);
            }
            Some(Meaning::SetAside) => draft.park("Its status is the last one in Backlog.md"),
            None => {}
        }
    }

    pub(super) fn priority(&self, priority: &str) -> Option<&'static str> {
        self.priorities.get(&keyword(priority)).copied()
    }
}

/// One setting. Backlog.md reads them line by line, so the file as a whole need not be valid YAML.
pub(super) fn setting(config: &str, key: &str, name: &str) -> Result<Value> {
    let is_start = |line: &str| line.split_once(':').is_some_and(|(own, _)| own.trim_end() == key);
    let Some(start) = config.lines().position(is_start) else { return Ok(Value::Null) };
    let mut lines = config.lines().skip(start);
    // Blank lines keep the line numbers of a refusal right.
    let mut block = "\n".repeat(start);
    block.extend(lines.next());
    for line in lines.take_while(|line| !line.starts_with(char::is_alphabetic)) {
        block.extend(["\n", line]);
    }
    let mut documents = yaml::parse(&block, name)?;
    Ok(documents.first_mut().and_then(|it| it.get_mut(key)).map(Value::take).unwrap_or_default())
}

/// To Backlog.md the last status means finished. People also put "Won't Do" or "Blocked" there.
fn statuses(names: &[String]) -> HashMap<String, Meaning> {
    let mut meanings = HashMap::new();
    let Some((last, earlier)) = names.split_last() else { return meanings };
    let sounds_done = |name: &&String| words::status(name) == Some(Stage::Done);
    let sounds_unfinished =
        matches!(words::stage(last), Some(Stage::Open | Stage::Marked)) || waits::is_parking(last);
    if sounds_unfinished && earlier.iter().any(|name| sounds_done(&name)) {
        meanings.insert(keyword(last), Meaning::SetAside);
    } else if !matches!(
        words::stage(last),
        Some(Stage::Cancelled | Stage::Archived | Stage::Deleted)
    ) {
        // A status after "Done" says what became of finished work.
        let before_done = earlier.iter().take_while(|name| keyword(name) != "done");
        meanings
            .extend(before_done.filter(sounds_done).map(|it| (keyword(it), Meaning::AlmostDone)));
        meanings.insert(keyword(last), Meaning::Done);
    }
    meanings
}

/// The list is in order, the most urgent first.
fn priorities(names: &[String]) -> HashMap<String, &'static str> {
    const LEVELS: [&str; 3] = ["high", "medium", "low"];
    let steps = names.len().saturating_sub(1).max(1);
    let unusual = names.iter().enumerate().filter(|(_, name)| words::priority(name).is_none());
    unusual.map(|(at, name)| (keyword(name), LEVELS[(4 * at + steps) / (2 * steps)])).collect()
}
