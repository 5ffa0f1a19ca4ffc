//! Where the requirements of somebody else's document start and end.

use std::collections::{HashMap, HashSet};

use dayshift_api::Result;
use dayshift_api::requirement::Kind as RequirementKind;
use dayshift_time::text::quoted;

use super::document::{Document, short_digest};
use super::inline::{self, plain};
use super::outline::{self, Kind, Line};
use super::requirement::{self, is_criteria_label};
use super::sections::STORIES;
use crate::read::draft::check_count;
use crate::read::text::{cut, keyword};
use crate::{Report, Requirement};

const PREFIXES: [&str; 13] =
    ["FR", "NFR", "TR", "REQ", "SR", "BR", "UR", "SC", "US", "RF", "RNF", "TEST", "TC"];
/// Names that look like ids.
const STANDARDS: [&str; 12] =
    ["ISO", "UTF", "SHA", "RFC", "AES", "IEEE", "HTTP", "TLS", "GPT", "CVE", "WCAG", "ES"];
const NAMES: [&str; 7] =
    ["requirement", "requisito", "requerimiento", "anforderung", "exigence", "要件", "需求"];

pub(super) fn is_requirement_id(word: &str) -> bool {
    inline::is_id(word) && PREFIXES.contains(&inline::prefix(word))
}

/// A requirement's first line.
pub(super) struct Start {
    pub(super) id: String,
    /// What follows the id, as plain text.
    pub(super) text: String,
}

type Finder = fn(&Document<'_>, usize, bool) -> Option<Start>;

/// A document's requirements: those with ids, or else its sections that have criteria or numbers.
/// One that is not known to be a specification has only those whose ids leave no doubt.
pub(super) fn read(
    document: &Document<'_>,
    is_specification: bool,
    report: &mut Report,
) -> Result<Vec<Requirement>> {
    let finders: &[Finder] =
        if is_specification { &[by_id, by_criteria, by_number] } else { &[by_id] };
    for (find, rank) in finders.iter().zip(0..) {
        let indices = 0..document.lines.len();
        let starts = indices.filter_map(|at| Some((at, find(document, at, is_specification)?)));
        let starts = HashMap::<usize, Start>::from_iter(starts);
        check_count(starts.len())?;
        if let Some(first) = starts.keys().min() {
            if rank > 0 {
                let reason =
                    "With no ids in the document, its sections were taken for requirements";
                report.assume(reason, &document.place(document.lines[*first].number));
            }
            return Ok(gather(document, starts, report));
        }
    }
    Ok(Vec::new())
}

fn by_id(document: &Document<'_>, index: usize, is_specification: bool) -> Option<Start> {
    let line = &document.lines[index];
    let text = match line.kind {
        Kind::Heading(_) | Kind::Item | Kind::Text if !line.is_wrapped => {
            plain(&outline::sentence(&document.lines, index).0)
        }
        Kind::Row => plain(&outline::cells(line.text).into_iter().next()?),
        _ => return None,
    };
    let start = |id, text: &str| Some(Start { id, text: text.to_owned() });
    let (word, is_apart, rest) = inline::first_word(&text);
    let stands_out = line.is_heading() || line.text.starts_with("**") || line.kind == Kind::Row;
    if stands_out && line.kind != Kind::Row {
        if let Some((number, rest)) = inline::numbered(&text, &NAMES) {
            return start(format!("REQ-{number}"), rest);
        }
        if let Some((number, rest)) = inline::numbered(&text, &STORIES) {
            return start(format!("US{number}"), rest).filter(|_| is_specification);
        }
        if let Some(title) = text.strip_prefix("Requirement: ").filter(|_| line.is_heading()) {
            return start(id_from(title), title);
        }
    }
    // "FR-1 and FR-2 need a login" only speaks of them.
    let is_sentence = text.ends_with('.') && rest.starts_with(char::is_lowercase);
    let is_in_a_list = [",", "and ", "or ", "to "].iter().any(|word| rest.starts_with(word));
    let is_subject = stands_out || is_apart || !(is_sentence || is_in_a_list);
    let is_other_id = is_specification
        && inline::is_id(word)
        && (word.contains('-') || inline::prefix(word) == "R")
        && (stands_out || is_apart)
        && !STANDARDS.contains(&inline::prefix(word))
        && !["AC", "T"].contains(&inline::prefix(word));
    let is_one = (is_requirement_id(word) && is_subject) || is_other_id;
    start(word.to_owned(), rest).filter(|_| is_one)
}

fn by_criteria(document: &Document<'_>, index: usize, _: bool) -> Option<Start> {
    let line = document.lines[index];
    let is_label = |line: &Line<'_>| is_criteria_label(&plain(line.text));
    if !line.is_heading() || is_label(&line) {
        return None;
    }
    let next = document.lines[index + 1..].iter().find(|line| line.is_heading() || is_label(line));
    let text = next.filter(|line| is_label(line)).map(|_| plain(line.text))?;
    by_number(document, index, true).or_else(|| Some(Start { id: id_from(&text), text }))
}

fn by_number(document: &Document<'_>, index: usize, _: bool) -> Option<Start> {
    let text = Some(document.lines[index]).filter(Line::is_heading).map(|line| plain(line.text))?;
    let (number, is_apart, rest) = inline::first_word(&text);
    let is_one = inline::is_number(number) && (is_apart || number.contains('.'));
    is_one.then(|| Start { id: format!("REQ-{number}"), text: rest.to_owned() })
}

fn id_from(title: &str) -> String {
    format!("REQ-{}", short_digest(title, 8))
}

/// A requirement whose lines are being gathered.
struct Found<'a> {
    start: Start,
    index: usize,
    /// The requirement that it stands in.
    parent: Option<usize>,
    /// The headings above it, from the nearest.
    headings: Vec<&'a str>,
    /// The header of the table that it is a row of.
    header: Option<&'a str>,
    lines: Vec<usize>,
}

fn gather(
    document: &Document<'_>,
    mut starts: HashMap<usize, Start>,
    report: &mut Report,
) -> Vec<Requirement> {
    let lines = &document.lines;
    let mut found: Vec<Found<'_>> = Vec::new();
    // For each line, the requirement that it and the list under it are part of.
    let mut owners: Vec<Option<usize>> = Vec::with_capacity(lines.len());
    let mut headings: Vec<(u8, &str, Option<usize>)> = Vec::new();
    let mut paragraph = None;
    let mut header = None;
    let mut strays: Vec<(usize, &Line<'_>)> = Vec::new();
    let mut section = 0;
    for (index, line) in lines.iter().enumerate() {
        if let Kind::Heading(level) = line.kind {
            // The criteria's heading may be of the requirement's own level.
            let level = level + u8::from(is_criteria_label(&plain(line.text)));
            headings.retain(|(above, ..)| *above < level);
            paragraph = None;
            section = index;
        }
        header = header.or(Some(line.text)).filter(|_| line.kind == Kind::Row);
        let in_heading = headings.last().and_then(|(.., owner)| *owner);
        let mut owner = line.parent.map_or(paragraph.or(in_heading), |parent| owners[parent]);
        if let Some(start) = starts.remove(&index) {
            let is_paragraph = line.kind == Kind::Text && line.parent.is_none();
            let above = headings.iter().rev().map(|(_, heading, _)| *heading).collect();
            let parent = if is_paragraph { in_heading } else { owner };
            owner = Some(found.len());
            paragraph = if is_paragraph { owner } else { paragraph };
            found.push(Found { start, index, parent, headings: above, header, lines: Vec::new() });
        } else if matches!(line.kind, Kind::Rule | Kind::Comment) {
            paragraph = paragraph.filter(|_| line.kind == Kind::Comment);
        } else if let Some(owner) = owner {
            found[owner].lines.push(index);
        } else if !line.is_heading() {
            strays.push((section, line));
        }
        if let Kind::Heading(level) = line.kind {
            headings.push((level, line.text, owner));
        }
        owners.push(owner);
    }
    let introductions = found.iter().filter_map(|found| lines[found.index].parent);
    let introductions = HashSet::<usize>::from_iter(introductions.map(|at| lines[at].number));
    strays.retain(|(_, line)| !introductions.contains(&line.number));
    strays.dedup_by(|later, first| later.0 == first.0 && !later.1.has_box());
    for (_, line) in strays {
        let example = format!("{} {}", document.place(line.number), quoted(line.text));
        report.leave_out("Text that is part of no requirement", &example);
    }
    finish(document, &found, report)
}

fn finish(document: &Document<'_>, found: &[Found<'_>], report: &mut Report) -> Vec<Requirement> {
    let ids = HashSet::<&str>::from_iter(found.iter().map(|found| found.start.id.as_str()));
    let mut requirements: Vec<Requirement> = Vec::new();
    let mut firsts: HashMap<String, usize> = HashMap::new();
    for one in found {
        let line = &document.lines[one.index];
        let mut requirement = match one.header {
            Some(header) => requirement::from_row(header, line.text),
            None => requirement::from_lines(&document.lines, one.index, &one.start, &one.lines),
        };
        let id = &one.start.id;
        requirement.id = document.requirement_id(id);
        requirement.place = document.place(line.number);
        requirement.kind = kind(id, &one.headings);
        if requirement.title.is_empty() {
            requirement.title.clone_from(id);
        }
        let is_subject = |heading: &&&str| !keyword(cut(heading, 200).0).contains("requirement");
        let below_title = one.headings.split_last().map_or(&[][..], |(_, rest)| rest);
        let subject = below_title.first().filter(is_subject).filter(|_| one.parent.is_none());
        let subject = subject.map(|heading| plain(cut(heading, 200).0));
        requirement.scope = requirement.scope.or(subject.filter(|_| !line.is_heading()));
        let criteria = requirement.criteria.iter().map(|criterion| &criterion.text);
        let texts = [&requirement.title, &requirement.body].into_iter().chain(criteria);
        let named = texts.flat_map(|text| inline::words(text)).filter(|word| ids.contains(word));
        let linked = named.chain(one.parent.map(|parent| found[parent].start.id.as_str()));
        let linked = linked.filter(|other| other != id).map(|id| document.requirement_id(id));
        requirement.links = linked.collect();
        let at = *firsts.entry(id.to_uppercase()).or_insert(requirements.len());
        let Some(first) = requirements.get_mut(at) else {
            requirements.push(requirement);
            continue;
        };
        // A list of contents or a table of traces names an id that has its own entry too.
        if weight(&requirement) > weight(first) {
            std::mem::swap(first, &mut requirement);
        }
        let reason = "Shorter entries for a requirement that has another";
        report.leave_out(reason, &format!("{} {id}", requirement.place));
    }
    requirements
}

fn weight(requirement: &Requirement) -> (usize, usize) {
    (requirement.criteria.len(), requirement.title.len() + requirement.body.len())
}

fn kind(id: &str, headings: &[&str]) -> RequirementKind {
    let by_heading = |heading: &&str| {
        let word = keyword(cut(heading, 200).0);
        let word = word.trim_start_matches(char::is_numeric);
        let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
        if starts(&["nonfunctional", "technical"]) {
            Some(RequirementKind::Technical)
        } else {
            starts(&["testing", "testreq"]).then_some(RequirementKind::Testing)
        }
    };
    match inline::prefix(id) {
        "FR" | "US" | "RF" => RequirementKind::Functional,
        "NFR" | "TR" | "RNF" => RequirementKind::Technical,
        "TEST" | "TC" | "SC" => RequirementKind::Testing,
        _ => headings.iter().find_map(by_heading).unwrap_or_default(),
    }
}

/// Markdown whose line ends were lost in copying, with one before each heading, item and fence.
pub(super) fn unflattened(text: &str) -> Option<String> {
    let is_flat = |line: &str| line.starts_with('#') && line.matches(" ## ").count() >= 2;
    text.lines().any(is_flat).then(|| {
        let restore =
            |line: &str| if is_flat(line) { with_line_ends(line) } else { line.to_owned() };
        Vec::from_iter(text.lines().map(restore)).join("\n")
    })
}

fn with_line_ends(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut is_code = false;
    let mut was_fence = false;
    for word in line.split(' ') {
        let is_fence = word.starts_with("```");
        let is_mark = word == "-" || (word.len() > 1 && word.bytes().all(|byte| byte == b'#'));
        text.push(if is_fence || was_fence || (is_mark && !is_code) { '\n' } else { ' ' });
        text.push_str(word);
        is_code ^= is_fence;
        was_fence = is_fence;
    }
    text.trim_start().to_owned()
}
