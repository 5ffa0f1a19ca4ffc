//! One task's file.

use dayshift_api::Result;
use serde_json::{Map, Value};

use crate::read::draft::{self, Draft, DraftComment, Drafts, into_elements, text};
use crate::read::field::Field;
use crate::read::text::{clean, keyword};
use crate::read::{refusal, yaml};

const DATES: [&str; 4] = ["created_date", "updated_date", "completed_date", "due_date"];

/// Markdown with YAML above it that has a title.
pub(super) struct TaskFile<'a> {
    /// The YAML, with its lines numbered as in the file.
    head: &'a str,
    markdown: &'a str,
}

impl<'a> TaskFile<'a> {
    pub(super) fn split(text: &'a str) -> Option<Self> {
        let rest = text.trim_start().strip_prefix("---")?;
        let (head, markdown) = rest.split_once("\n---")?;
        Some(Self { head, markdown }).filter(|file| file.line("title").is_some())
    }

    /// Whether it has more of a task than the title that any page of a site has.
    pub(super) fn is_surely_a_task(&self) -> bool {
        let has = |key| self.line(key).is_some();
        let others = ["id", "assignee", "dependencies", "priority", "created_date"];
        let is_task = match self.prefix() {
            Some(prefix) => prefix == "task" || has("status") || has("dependencies"),
            None => has("status") && others.into_iter().any(has),
        };
        is_task && !self.is_a_document()
    }

    /// Whether its id is that of one of Backlog.md's documents or decisions.
    pub(super) fn is_a_document(&self) -> bool {
        let is_named_so = matches!(self.prefix().as_deref(), Some("doc" | "decision"));
        // A project may give its tasks such a prefix too.
        is_named_so && self.line("dependencies").is_none()
    }

    /// What stands before the number in its id.
    fn prefix(&self) -> Option<String> {
        let id = self.line("id")?.trim_matches([' ', '"', '\'']);
        let (prefix, number) = id.split_once('-')?;
        number.starts_with(|sign: char| sign.is_ascii_digit()).then(|| prefix.to_lowercase())
    }

    /// What follows a key on its line.
    fn line(&self, key: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))
    }

    /// What its YAML holds. `name` is for messages.
    pub(super) fn fields(&self, name: &str) -> Result<Map<String, Value>> {
        let head: Vec<String> = self.head.lines().map(quote_handles).collect();
        match yaml::parse(&head.join("\n"), name)?.pop() {
            Some(Value::Object(fields)) => Ok(fields),
            _ => Err(refusal(format!("The YAML of {name} holds no fields"))),
        }
    }

    pub(super) fn fill(
        &self,
        mut fields: Map<String, Value>,
        draft: &mut Draft,
        drafts: &mut Drafts,
    ) {
        for (_, date) in fields.iter_mut().filter(|(name, _)| DATES.contains(&name.as_str())) {
            *date = stored_date(&text(date)).into();
        }
        let mut take = |name| fields.shift_remove(name).unwrap_or_default();
        draft.add(Field::Paths, take("modified_files"));
        draft.subtasks = into_elements(take("subtasks")).iter().map(text).collect();
        drafts.fill(draft, fields);
        add_sections(self.markdown, draft);
    }
}

/// Backlog.md writes times in UTC and without a zone, and once wrote days as `31-12-25`.
fn stored_date(date: &str) -> String {
    let shape: String =
        date.chars().map(|sign| if sign.is_ascii_digit() { '0' } else { sign }).collect();
    match shape.replace('T', " ").as_str() {
        "0000-00-00 00:00" | "0000-00-00 00:00:00" => format!("{}Z", date.replace(' ', "T")),
        "00-00-00" | "00/00/00" | "00.00.00" => {
            format!("20{}-{}-{}", &date[6..], &date[3..5], &date[..2])
        }
        _ => date.to_owned(),
    }
}

fn add_sections(markdown: &str, draft: &mut Draft) {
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
                Some(("created", at)) => next.at = stored_date(&clean(at)),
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
