//! One requirement's title, body, scope and acceptance criteria.

use std::collections::HashMap;

use dayshift_api::requirement::Criterion;

use super::inline::{self, plain};
use super::outline::{self, Kind, Line};
use super::requirements::Start;
use super::tick::State;
use crate::Requirement;
use crate::read::text::{cut, keyword};

/// A longer title is cut, and whole in the body.
const MAX_TITLE: usize = 300;

const CRITERIA: [&str; 18] = [
    "acceptancecriteria",
    "acceptancescenarios",
    "acceptance",
    "criteriosdeaceptación",
    "critériosdeaceitação",
    "critériosdeaceite",
    "critèresdacceptation",
    "akzeptanzkriterien",
    "受け入れ基準",
    "受入基準",
    "受け入れ条件",
    "受け入れシナリオ",
    "验收标准",
    "验收场景",
    "驗收標準",
    "驗收情境",
    "escenariosdeaceptación",
    "cenáriosdeaceitação",
];

pub(super) fn is_criteria_label(text: &str) -> bool {
    let head = text.split('(').next().unwrap_or(text);
    head.len() < 60 && CRITERIA.contains(&keyword(head).trim_start_matches(char::is_numeric))
}

/// The requirement that starts at `lines[first]`, and has the lines at `own` after that.
pub(super) fn from_lines(
    lines: &[Line<'_>],
    first: usize,
    start: &Start,
    own: &[usize],
) -> Requirement {
    let (text, wrapped) = outline::sentence(lines, first);
    let mut reader = Reader { lines, ..Reader::default() };
    let (title, rest) = split_title(&text, &start.text);
    let (title, _) = reader.take_trailers(title);
    let mut parts = vec![rest.to_owned()];
    let own = own.iter().skip_while(|index| **index <= first + wrapped);
    let body = Vec::from_iter(own.filter_map(|index| reader.read(*index)));
    parts.push(outline::source(&body));
    let story = || body.iter().find_map(|line| wish(&plain(line.text)));
    let title = Some(title.to_owned()).filter(|title| !title.is_empty()).or_else(story);
    let first_line = || body.first().filter(|it| it.kind != Kind::Code).map(|it| plain(it.text));
    let title = title.or_else(first_line).unwrap_or_default();
    // A user story may stand above the requirements that serve it.
    let above = lines[first].parent.map(|parent| lines[parent].text);
    parts.extend(above.filter(|text| text.len() <= 2000).map(str::to_owned));
    complete(title, parts, reader.requirement)
}

/// The requirement in a table's row, whose first cell is its id.
pub(super) fn from_row(header: &str, row: &str) -> Requirement {
    let names = outline::cells(cut(header, 2000).0);
    let cells = outline::cells(row);
    let mut requirement = Requirement::default();
    let mut title = inline::first_word(&plain(&cells[0])).2.to_owned();
    let mut parts = Vec::new();
    for (at, cell) in cells.iter().enumerate().skip(1).filter(|(_, cell)| !cell.is_empty()) {
        let name = plain(names.get(at).map_or("", String::as_str));
        let is_aside =
            ["priority", "status", "type", "category"].contains(&keyword(&name).as_str());
        if is_criteria_label(&name) {
            let texts = cell.split("<br>").map(|text| plain(text.trim_start_matches(['-', ' '])));
            requirement.criteria.extend(texts.map(|text| criterion(&text, false)));
        } else if title.is_empty() && !is_aside {
            title = plain(cell);
        } else {
            parts.push(format!("{name}: {cell}"));
        }
    }
    complete(title, parts, requirement)
}

fn complete(
    mut title: String,
    mut parts: Vec<String>,
    mut requirement: Requirement,
) -> Requirement {
    if !cut(&title, MAX_TITLE).1.is_empty() {
        let short = format!("{}…", cut(&title, MAX_TITLE - 1).0);
        parts.insert(0, std::mem::replace(&mut title, short));
    }
    parts.retain(|part| !part.is_empty());
    requirement.criteria.retain(|criterion| !criterion.text.is_empty());
    Requirement { title, body: parts.join("\n\n"), ..requirement }
}

/// Parts `text`, which follows the id, where the bold of `**FR-1: Title** More` ends.
fn split_title<'a>(markdown: &str, text: &'a str) -> (&'a str, &'a str) {
    let more = markdown.strip_prefix("**").and_then(|rest| rest.split_once("**"));
    let more = more.map(|(_, more)| plain(more)).unwrap_or_default();
    match text.strip_suffix(&more).map(str::trim_end).filter(|title| title.len() > 1) {
        Some(title) if !title.starts_with(['(', '[']) => {
            let rest = text[title.len()..].trim_start_matches([':', '-', '—', '–', ' ']);
            (title.trim_end_matches(':'), rest)
        }
        _ => (text, ""),
    }
}

/// The wish in "As a user, I want to log in, so that …".
fn wish(story: &str) -> Option<String> {
    let (_, rest) = story.split_once("I want ")?;
    let wish = rest.split(" so that ").next()?.trim_end_matches([',', '.']);
    let (initial, rest) = cut(wish.strip_prefix("to ").unwrap_or(wish), 1);
    Some(initial.to_uppercase() + rest)
}

fn criterion(text: &str, met: bool) -> Criterion {
    let with_evidence = text.strip_suffix(')').and_then(|text| text.split_once(" (evidence: "));
    let (text, evidence) = with_evidence.map_or((text, None), |(text, it)| (text, Some(it)));
    Criterion { text: text.to_owned(), evidence: evidence.map(str::to_owned), met }
}

#[derive(Default)]
struct Reader<'a> {
    lines: &'a [Line<'a>],
    requirement: Requirement,
    /// Whether a label has said that the list which follows is of criteria.
    is_in_criteria: bool,
    /// For each line that is a part of a criterion, which.
    criteria: HashMap<usize, usize>,
}

impl<'a> Reader<'a> {
    /// Takes what a line says, and gives back what is left of it for the body.
    fn read(&mut self, index: usize) -> Option<Line<'a>> {
        let mut line = self.lines[index];
        if matches!(line.kind, Kind::Code | Kind::Row) {
            return Some(line);
        }
        let text = plain(line.text);
        let above = if line.is_wrapped { Some(index - 1) } else { line.parent };
        if let Some(at) = above.and_then(|above| self.criteria.get(&above)).copied() {
            self.extend(at, index, &text);
            return None;
        }
        if is_criteria_label(&text) {
            self.is_in_criteria = true;
            return None;
        }
        let is_scenario = line.is_heading() && text.starts_with("Scenario");
        if is_scenario || (line.kind == Kind::Item && self.is_criterion(&line, &text)) {
            self.add(index, &text);
            return None;
        }
        if let Some((name, value)) = inline::labelled(&text) {
            if is_criteria_label(name) {
                self.add(index, value);
                return None;
            } else if name == "Scope" && !value.ends_with(':') {
                self.requirement.scope = Some(value.to_owned());
                return None;
            }
        }
        let (rest, introduces_criteria) = self.take_trailers(line.raw);
        line.raw = rest;
        self.is_in_criteria =
            introduces_criteria || (self.is_in_criteria && line.kind == Kind::Item);
        Some(line)
    }

    fn is_criterion(&self, line: &Line<'_>, text: &str) -> bool {
        let word = inline::first_word(text).0;
        let is_clause =
            ["WHEN", "GIVEN", "Given", "IF", "WHILE", "WHERE", "THEN", "AND"].contains(&word);
        let is_numbered = inline::is_id(word) && inline::prefix(word) == "AC";
        let is_field = line.text.starts_with("**") && inline::labelled(text).is_some();
        let is_listed = self.is_in_criteria && !(is_field && self.follows_nested_list(line));
        is_listed || line.has_box() || is_clause || is_numbered || text.contains("SHALL")
    }

    /// Whether the criteria were a list under a label, which `line` stands beside.
    fn follows_nested_list(&self, line: &Line<'_>) -> bool {
        let at = self.lines.partition_point(|other| other.number < line.number);
        let previous = &self.lines[at - 1];
        let label = previous.parent.map(|parent| &self.lines[parent]);
        label.is_some_and(|it| {
            it.parent == line.parent && is_criteria_label(&plain(cut(it.text, 80).0))
        })
    }

    fn add(&mut self, index: usize, text: &str) {
        let line = &self.lines[index];
        let criteria = &self.requirement.criteria;
        // The clauses of one sentence may each have a bullet.
        let previous = self.criteria.get(&(index - 1)).copied().filter(|at| {
            let before = &criteria[*at].text;
            let word = inline::first_word(text).0.to_uppercase();
            before.ends_with(',')
                || ["THEN", "AND"].contains(&word.as_str())
                || (self.lines[index - 1].is_heading() && !line.is_heading())
                || (word == "WHEN" && is_only_given(self.lines[index - 1].text))
        });
        if let Some(at) = previous {
            return self.extend(at, index, text);
        }
        let met = line.tick.is_some_and(|tick| tick.state == State::Done);
        self.criteria.insert(index, criteria.len());
        self.requirement.criteria.push(criterion(text, met));
    }

    fn extend(&mut self, at: usize, index: usize, text: &str) {
        self.criteria.insert(index, at);
        let criterion = &mut self.requirement.criteria[at];
        match inline::labelled(text) {
            Some(("Evidence", evidence)) => criterion.evidence = Some(evidence.to_owned()),
            _ => criterion.text.extend([" ", text]),
        }
    }

    /// Takes `Scope: web` and `Acceptance Criteria:` off the end of a paragraph, where they stand
    /// when a page was saved as text. Says whether there was the latter.
    fn take_trailers<'t>(&mut self, text: &'t str) -> (&'t str, bool) {
        let label = text.rmatch_indices(' ').nth(1).map(|(at, _)| text.split_at(at));
        let label = label.filter(|(_, label)| label.ends_with(':') && is_criteria_label(label));
        let text = label.map_or(text, |(text, _)| text);
        self.is_in_criteria |= label.is_some();
        match text.rsplit_once(" Scope: ").filter(|(_, scope)| scope.split(' ').count() <= 3) {
            Some((text, scope)) => {
                self.requirement.scope = Some(scope.to_owned());
                (text, label.is_some())
            }
            None => (text, label.is_some()),
        }
    }
}

fn is_only_given(markdown: &str) -> bool {
    let text = plain(markdown).to_uppercase();
    (text.starts_with("GIVEN") || text.starts_with("AND")) && !text.contains("THEN")
}
