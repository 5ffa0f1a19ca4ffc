//! Plans and requirement documents in Markdown.
//!
//! Any text is valid Markdown, so a file is taken only for what it shows or says itself to be: it
//! has boxes, or requirements with ids, or its name or a heading calls it a list of things to do.

mod document;
mod drafts;
pub(super) mod export;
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

use dayshift_api::{Code, Result};

use self::document::Document;
use self::outline::Kind;
use super::budget::{ITEM, MARKDOWN, PLAN, list_weight};
use super::draft::{Drafts, check_count};
use super::text::{clean, decode};
use super::{Options, backlog, json, refusal, source, todo_yaml, yaml};
use crate::{Format, Report, Requirement};

/// Reads what [`files::Found::pack`] made.
pub(super) fn read_packed(
    packed: Vec<u8>,
    options: &Options,
    drafts: &mut Drafts,
) -> Result<Format> {
    let mut plans = Vec::new();
    for (name, content) in files::unpack(&packed)? {
        match content {
            Some(content) => plans.push((clean(name), content)),
            None => drafts.report.leave_out("Files that are no plan by their name", &clean(name)),
        }
    }
    if let [(name, content)] = plans.as_slice() {
        return read_alone(name, source::only(packed, content.clone()), options, drafts);
    }
    drafts.budget.spend(packed.len())?;
    for (name, content) in plans {
        let bytes = &packed[content];
        drafts.budget.check_room(MARKDOWN.of(bytes))?;
        let text = decode(bytes.to_vec(), options, &name, &mut drafts.report)?;
        if !read_file(&name, &text, drafts)? {
            drafts.report.leave_out("Files with no tasks or requirements", &name);
        }
    }
    Ok(Format::Markdown)
}

fn read_alone(
    name: &str,
    bytes: Vec<u8>,
    options: &Options,
    drafts: &mut Drafts,
) -> Result<Format> {
    let text = decode(bytes, options, name, &mut drafts.report)?;
    if is_of_another_format(name, &text, drafts)? {
        super::read_text(text, drafts)
    } else if read_file(name, &text, drafts)? {
        Ok(Format::Markdown)
    } else {
        let mut message = format!("There are no tasks or requirements in {name}");
        if let Some(word) = Document::new(name, &text).named_for() {
            message += &format!(
                ". With {word:?} in its name or title, a plain list is not taken for tasks"
            );
        }
        Err(refusal(message)
            .with_hint("Write each task as `- [ ] Task`, or list them under `# TODO`"))
    }
}

/// Whether a file with a plan's name is for another reader.
fn is_of_another_format(name: &str, text: &str, drafts: &Drafts) -> Result<bool> {
    if export::is_like(text) || is_json(text) {
        return Ok(true);
    }
    check_room(text, drafts)?;
    let has_structure =
        || outline::lines(text).iter().any(|line| line.is_heading() || line.kind == Kind::Item);
    let is_backlog_task = backlog::is_like(text) && !Document::new(name, text).is_todo_list();
    Ok(is_backlog_task || (super::table::has_header(text, &drafts.names) && !has_structure()))
}

/// Refuses Markdown that would take too much memory to parse.
fn check_room(text: &str, drafts: &Drafts) -> Result<()> {
    drafts.budget.check_room(MARKDOWN.of(text.as_bytes()))
}

/// A list whose boxes have no bullets starts with a bracket too.
fn is_json(text: &str) -> bool {
    let (tick, rest) = tick::leading(text.trim_start());
    json::is_like(text) && (tick.is_none() || rest.is_empty())
}

/// Reads text that came with no name, and says whether it is a plan beyond doubt.
pub(super) fn read_unnamed(text: &str, drafts: &mut Drafts) -> Result<bool> {
    if is_json(text) || backlog::is_like(text) || is_table_or_yaml(text, drafts) {
        return Ok(false);
    }
    // A table whose only known column is its titles may be far larger than any plan.
    let is_unmarked = !text.trim_start().starts_with(['#', '-', '*']);
    if is_unmarked && check_room(text, drafts).is_err() {
        return Ok(false);
    }
    // Another reader may yet take it, and must not report what this one left out.
    let report = drafts.report.clone();
    let is_plan = read_file("", text, drafts)?;
    if !is_plan {
        drafts.report = report;
    }
    Ok(is_plan)
}

/// These may have a comment that looks like a heading, and a checklist in a value.
fn is_table_or_yaml(text: &str, drafts: &Drafts) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_headed = lines.clone().next().is_some_and(|line| line.starts_with("# "));
    let first = lines.find(|line| !line.starts_with('#')).unwrap_or_default();
    let starts_as_a_list = first.starts_with("- ") && !first.starts_with("- title:");
    if super::table::has_header(text, &drafts.names) {
        let has_pipes = || text.lines().any(|line| line.contains("|--") || line.contains("| --"));
        return !(starts_as_a_list || (is_headed && has_pipes()));
    }
    let is_yaml_list = first.starts_with("- id:");
    // YAML that is past a limit is to be refused, and not read as something else.
    let is_valid = || yaml::parse(text, "").err().is_none_or(|it| it.code == Code::LimitExceeded);
    todo_yaml::is_like(text) && (is_yaml_list || !starts_as_a_list) && is_valid()
}

/// Takes one file's requirements or tasks, and says whether it had any.
fn read_file(name: &str, text: &str, drafts: &mut Drafts) -> Result<bool> {
    check_room(text, drafts)?;
    let text = mended(text);
    let mut lines = drafts.budget.part();
    lines.spend(PLAN.of(text.as_bytes()))?;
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
        check_count(drafts.requirements.len() + requirements.len())?;
        let links: usize = requirements.iter().map(|it| list_weight(&it.links)).sum();
        drafts.budget.spend(2 * text.len() + links + ITEM * requirements.len())?;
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
