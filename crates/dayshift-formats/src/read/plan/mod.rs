//! Plans and requirement documents in Markdown.
//!
//! Any text is valid Markdown, so a file is taken only for what it shows or says itself to be: it
//! has boxes, or requirements with ids, or its name or a heading calls it a list of things to do.

mod document;
mod drafts;
mod export;
pub(crate) mod files;
mod inline;
mod keys;
mod order;
mod outline;
mod requirement;
mod requirements;
mod sections;
mod statements;
mod states;
mod table;
mod task;
mod tasks;
#[cfg(test)]
mod tests;
mod tick;

use std::borrow::Cow;

use dayshift_api::Result;
use dayshift_time::phrase::Reader;

use self::document::Document;
use self::outline::Kind;
use super::draft::Drafts;
use super::text::{clean, decode};
use super::{Options, backlog, finish, json, refusal, todo_yaml, yaml};
use crate::{Batch, Format, Report, Requirement};

/// Reads what [`files::Found::pack`] made, after its first bytes.
pub(super) fn read_packed(packed: &[u8], dates: &Reader, options: &Options) -> Result<Batch> {
    let files = files::unpack(packed)?;
    let is_alone = files.iter().filter(|(_, bytes)| bytes.is_some()).count() == 1;
    let mut drafts = Drafts::new(options)?;
    for (name, bytes) in files {
        let name = &clean(name);
        let Some(bytes) = bytes else {
            drafts.report.leave_out("Files that are no plan by their name", name);
            continue;
        };
        let text = decode(bytes, options, name, &mut drafts.report)?;
        if is_alone && is_of_another_format(name, &text, &drafts) {
            return super::read_bytes(bytes, dates, options);
        }
        if !read_file(name, &text, &mut drafts)? {
            if is_alone {
                return Err(refusal(format!("There are no tasks or requirements in {name}"))
                    .with_hint("Write each task as `- [ ] Task`, or list them under `# TODO`"));
            }
            drafts.report.leave_out("Files with no tasks or requirements", name);
        }
    }
    finish::batch(Format::Markdown, drafts, dates, options)
}

/// Whether a file with a plan's name is for another reader.
fn is_of_another_format(name: &str, text: &str, drafts: &Drafts) -> bool {
    let is_only_a_table = || {
        let lines = outline::lines(text);
        let has_structure = lines.iter().any(|line| line.is_heading() || line.kind == Kind::Item);
        !has_structure && super::table::has_header(text, &drafts.names)
    };
    let is_backlog_task = || backlog::is_like(text) && !Document::new(name, text).is_todo_list();
    export::is_like(text) || is_json(text) || is_backlog_task() || is_only_a_table()
}

/// A list whose boxes have no bullets starts with a bracket too.
fn is_json(text: &str) -> bool {
    let (tick, rest) = tick::leading(text.trim_start());
    json::is_like(text) && (tick.is_none() || rest.is_empty())
}

/// Reads text that came with no name, if it is a plan beyond doubt.
pub(super) fn read_unnamed(text: &str, drafts: &mut Drafts) -> Result<Option<Format>> {
    if export::is_like(text) {
        export::read(text, drafts)?;
        return Ok(Some(Format::DayshiftMarkdown));
    }
    if is_json(text) || backlog::is_like(text) || is_table_or_yaml(text, drafts) {
        return Ok(None);
    }
    // Another reader may yet take it, and must not report what this one left out.
    let report = drafts.report.clone();
    if read_file("", text, drafts)? {
        return Ok(Some(Format::Markdown));
    }
    drafts.report = report;
    Ok(None)
}

/// These may have a comment that looks like a heading, and a checklist in a value.
fn is_table_or_yaml(text: &str, drafts: &Drafts) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_headed = lines.clone().next().is_some_and(|line| line.starts_with("# "));
    let first = lines.find(|line| !line.starts_with('#')).unwrap_or_default();
    let starts_as_a_list = first.starts_with("- ") && !first.starts_with("- title:");
    if super::table::has_header(text, &drafts.names) {
        let has_pipes = text.lines().any(|line| line.contains("|--") || line.contains("| --"));
        return !(starts_as_a_list || (is_headed && has_pipes));
    }
    let is_yaml_list = first.starts_with("- id:");
    todo_yaml::is_like(text) && (is_yaml_list || !starts_as_a_list) && yaml::parse(text, "").is_ok()
}

/// Takes one file's requirements or tasks, and says whether it had any.
fn read_file(name: &str, text: &str, drafts: &mut Drafts) -> Result<bool> {
    let text = mended(text);
    let document = Document::new(name, &text);
    let requirements = requirements_in(&document, &mut drafts.report)?;
    let count = drafts.list.len();
    if requirements.is_empty() {
        let mut plan = tasks::read(&document, drafts)?;
        states::settle(&mut plan, drafts);
        let links = statements::read(&mut plan, &mut drafts.report)?;
        order::apply(&mut plan, &links, &mut drafts.report);
        drafts::push_all(&plan, drafts)?;
    } else {
        check_no_conflict(&document)?;
        drafts.requirements.extend(requirements);
        return Ok(true);
    }
    let has_tasks = drafts.list.len() > count;
    if has_tasks {
        check_no_conflict(&document)?;
    }
    Ok(has_tasks)
}

/// Text without what copying it from a terminal or a page did to its lines.
fn mended(text: &str) -> Cow<'_, str> {
    let text = requirements::unflattened(text).map_or(Cow::Borrowed(text), Cow::Owned);
    if !text.contains('\u{1b}') {
        return text;
    }
    // The signs keep its indentation from being trimmed.
    let uncoloured = clean(&format!("|{text}|"));
    uncoloured
        .strip_prefix('|')
        .and_then(|it| it.strip_suffix('|'))
        .unwrap_or(&text)
        .to_owned()
        .into()
}

/// Both sides of a merge conflict would be imported.
fn check_no_conflict(document: &Document<'_>) -> Result<()> {
    let mut lines = document.lines.iter().filter(|line| line.kind != Kind::Code);
    match lines.find(|line| line.raw.starts_with("<<<<<<< ")) {
        None => Ok(()),
        Some(line) => {
            let place = document.place(line.number);
            Err(refusal(format!("A merge conflict is unresolved at {place}"))
                .with_hint("Resolve it first"))
        }
    }
}

/// A document's requirements, unless it is a plan that only names some.
fn requirements_in(document: &Document<'_>, report: &mut Report) -> Result<Vec<Requirement>> {
    let is_specification = document.is_specification() && !tasks::has_numbered_boxes(document);
    let has_boxes = document.lines.iter().any(outline::Line::has_box);
    if document.is_todo_list()
        || document.is_about_the_project()
        || (has_boxes && !is_specification)
    {
        return Ok(Vec::new());
    }
    requirements::read(document, is_specification, report)
}

/// The requirements of a document that Dayshift did not write, whose path in its repository is
/// `name`. `report` gets what was left out.
pub fn read_requirements(name: &str, text: &str, report: &mut Report) -> Result<Vec<Requirement>> {
    let text = mended(text);
    let document = Document::new(name, &text);
    check_no_conflict(&document)?;
    requirements::read(&document, document.is_specification(), report)
}
