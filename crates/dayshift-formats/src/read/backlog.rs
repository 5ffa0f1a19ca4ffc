//! Backlog.md: one Markdown file for each task, with YAML above it.

use std::path::{Path, PathBuf};

use dayshift_api::Result;
use serde_json::Value;

use super::draft::{self, Draft, DraftComment, Drafts};
use super::field::Field;
use super::text::{clean, decode, keyword};
use super::{MAX_BYTES, Options, check_size, has_ending, list, load, refusal, yaml};

/// Live tasks come first, since an archived task's id may have been given out again.
const FOLDERS: [&str; 6] = ["", "tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];

/// How a packed folder starts. Then each file has its folder, name and size, each ended by a zero
/// byte, and its content.
pub(super) const PACKED: &[u8] = b"\0dayshift folder\0";

/// The backlog in or at `folder`.
pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    let is_task = |file: &Path| {
        let bytes = load(file, 1 << 20).unwrap_or_default();
        let text = decode(&bytes, &Options::default(), "", &mut crate::Report::default());
        text.is_ok_and(|text| split(&text).is_some())
    };
    let holds_tasks = |root: &PathBuf| {
        FOLDERS
            .iter()
            .flat_map(|name| markdown(&root.join(name)))
            .flatten()
            .any(|file| is_task(&file))
    };
    [folder.join("backlog"), folder.join(".backlog"), folder.into()].into_iter().find(holds_tasks)
}

fn markdown(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = if folder.is_dir() { list(folder)? } else { Vec::new() };
    files.retain(|file| has_ending(file, "md") && file.is_file());
    // By number, so that task-2 comes before task-10.
    files.sort_by_cached_key(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let numbers = name.split(' ').next().unwrap_or_default().split(['-', '.']);
        numbers.filter_map(|part| part.parse().ok()).collect::<Vec<u64>>()
    });
    Ok(files)
}

pub(super) fn pack(root: &Path) -> Result<Vec<u8>> {
    let mut packed = PACKED.to_vec();
    for folder in FOLDERS {
        let files = markdown(&root.join(folder))?;
        draft::check_count(files.len())?;
        for file in files {
            let bytes = load(&file, MAX_BYTES - packed.len() as u64)?;
            let name = file.strip_prefix(root).unwrap_or(&file).display();
            packed.extend(format!("{folder}\0{name}\0{}\0", bytes.len()).bytes());
            packed.extend(bytes);
            check_size(packed.len() as u64)?;
        }
    }
    Ok(packed)
}

pub(super) fn read_packed(mut files: &[u8], options: &Options, drafts: &mut Drafts) -> Result<()> {
    while !files.is_empty() {
        let (folder, name, bytes) =
            next_file(&mut files).ok_or_else(|| refusal("The packed folder is damaged"))?;
        let text = decode(bytes, options, name, &mut drafts.report)?;
        let Some(parts) = split(&text) else {
            drafts.report.leave_out("Files with no task's YAML at the top", name);
            continue;
        };
        let mut draft = task(parts, Draft::at(name), drafts)?;
        draft.add(Field::Archived, folder.starts_with("archive"));
        if folder == "completed" {
            draft.add(Field::StatusCategory, "done");
        }
        drafts.push(draft)?;
    }
    Ok(())
}

/// Takes a file's folder, name and content from the front of `files`.
fn next_file<'a>(files: &mut &'a [u8]) -> Option<(&'a str, &'a str, &'a [u8])> {
    let mut parts = files.splitn(4, |byte| *byte == 0);
    let mut word = || str::from_utf8(parts.next()?).ok();
    let folder = word()?;
    let name = word()?;
    let size = word()?.parse().ok()?;
    let (bytes, rest) = parts.next()?.split_at_checked(size)?;
    *files = rest;
    Some((folder, name, bytes))
}

/// A task file's YAML, with its lines numbered as in the file, and its Markdown.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start().strip_prefix("---")?;
    let end = rest.find("\n---")?;
    let is_task = rest[..end].lines().any(|line| line.starts_with("title:"));
    is_task.then(|| (&rest[..end], &rest[end + 4..]))
}

pub(super) fn task(parts: (&str, &str), mut draft: Draft, drafts: &mut Drafts) -> Result<Draft> {
    let (head, markdown) = parts;
    let head: Vec<String> = head.lines().map(quote_handles).collect();
    let Some(Value::Object(object)) = yaml::parse(&head.join("\n"), &draft.location)?.pop() else {
        return Err(refusal(format!("The YAML of {} holds no fields", draft.location)));
    };
    drafts.fill(&mut draft, object);
    for (heading, lines) in sections(markdown) {
        let is_box =
            |line: &&str| ["- [ ]", "- [x]", "- [X]"].iter().any(|mark| line.starts_with(mark));
        match keyword(heading).as_str() {
            "" | "description" => draft.add(Field::Body, lines.join("\n")),
            "finalsummary" => draft.add(Field::Summary, lines.join("\n")),
            "comments" => draft.comments.extend(comments(&lines)),
            name => {
                let has_steps = matches!(name, "acceptancecriteria" | "definitionofdone");
                let (boxes, prose): (Vec<&str>, _) =
                    lines.into_iter().partition(|line| has_steps && is_box(line));
                draft
                    .steps
                    .extend(boxes.into_iter().map(step).filter(|step| !step.text.is_empty()));
                let prose = prose.join("\n");
                if !prose.trim().is_empty() {
                    draft.add(Field::Appendix, format!("## {heading}\n\n{}", prose.trim()));
                }
            }
        }
    }
    Ok(draft)
}

/// Backlog.md accepts `assignee: @ada` and `[@ada, @bo]`, which YAML does not.
fn quote_handles(line: &str) -> String {
    let line = line.trim_end();
    let is_people =
        ["assignee:", "reporter:", "- @"].iter().any(|key| line.trim().starts_with(key));
    if !is_people || line.contains(['"', '\'']) {
        return line.to_owned();
    }
    let mut parts = line.split('@');
    let mut quoted = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if quoted.ends_with([' ', '[', ',']) {
            let (name, rest) = part.split_at(part.find([',', ']']).unwrap_or(part.len()));
            quoted.extend(["'@", name, "'", rest]);
        } else {
            quoted.extend(["@", part]);
        }
    }
    quoted
}

/// The lines under each second-level heading that is outside code and outside marker comments.
fn sections(markdown: &str) -> Vec<(&str, Vec<&str>)> {
    let mut sections = Vec::new();
    let mut current = ("", Vec::new());
    let mut in_marks = false;
    let mut in_code = false;
    for line in markdown.lines().map(str::trim_end) {
        let mark = line.strip_prefix("<!--").and_then(|line| line.strip_suffix(" -->"));
        if let Some(mark) = mark.filter(|mark| mark.ends_with(":BEGIN") || mark.ends_with(":END")) {
            in_marks = mark.ends_with(":BEGIN");
            in_code = false;
        } else if let Some(heading) = line.strip_prefix("## ").filter(|_| !in_marks && !in_code) {
            sections.push(std::mem::replace(&mut current, (heading, Vec::new())));
        } else {
            in_code ^= line.starts_with("```");
            current.1.push(line);
        }
    }
    sections.push(current);
    sections
}

/// A step without the number that Backlog.md gives it.
fn step(line: &str) -> dayshift_api::work::Step {
    let mut step = draft::step(&clean(line));
    let numbered = step.text.strip_prefix('#').and_then(|rest| rest.split_once(' '));
    if let Some((_, text)) = numbered.filter(|(number, _)| number.parse::<u32>().is_ok()) {
        step.text = text.to_owned();
    }
    step
}

/// Each comment is its `author:` and `created:` lines, and then its text between rules.
fn comments(lines: &[&str]) -> Vec<DraftComment> {
    let mut remarks = Vec::new();
    let mut next = DraftComment::default();
    for block in lines.split(|line| *line == "---") {
        let mut text = Vec::new();
        for line in block {
            match line.split_once(": ").filter(|_| text.iter().all(|line: &&str| line.is_empty())) {
                Some(("author", author)) => next.author = clean(author),
                Some(("created", at)) => next.at = clean(at),
                _ => text.push(*line),
            }
        }
        next.text = clean(&text.join("\n"));
        if !next.text.is_empty() {
            remarks.push(std::mem::take(&mut next));
        }
    }
    remarks
}
