//! A requirement as a Markdown file with front matter, for a person's own editor.

use dayshift_api::requirement::Kind;
use dayshift_api::{Error, Result};

use super::{CriterionDraft, RequirementDraft};
use crate::front_matter::{FrontMatter, Head};
use crate::{Conflict, box_text};

const GUIDE: &str = "\
Kind is functional, technical or testing. [x] marks a criterion as met.
To remove a criterion, delete its line. To add more, go on counting.";

/// A criterion has a number, so that rewording it keeps its place.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Title,
    Kind,
    Scope,
    Criterion(u16),
    Evidence(u16),
}

impl Head for Line {
    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let (word, number) = name.split_once(' ').unwrap_or((&name, ""));
        let place = || number.trim().parse::<u16>().ok()?.checked_sub(1);
        match (word, number) {
            ("title", "") => Some(Self::Title),
            ("kind", "") => Some(Self::Kind),
            ("scope", "") => Some(Self::Scope),
            ("criterion", _) => place().map(Self::Criterion),
            ("evidence", _) => place().map(Self::Evidence),
            _ => None,
        }
    }

    fn caption(&self) -> String {
        match self {
            Self::Title => "Title".to_owned(),
            Self::Kind => "Kind".to_owned(),
            Self::Scope => "Scope".to_owned(),
            Self::Criterion(place) => format!("Criterion {}", place + 1),
            Self::Evidence(place) => format!("Evidence {}", place + 1),
        }
    }

    fn listed() -> String {
        "Title, Kind, Scope, Criterion 1, Evidence 1 and so on".to_owned()
    }
}

impl RequirementDraft {
    /// The file to edit. What another person wrote in `conflicts` stands in it as comments.
    pub fn to_file(&self, conflicts: &[Conflict]) -> String {
        let mut fields = vec![
            (Line::Title, one_line(&self.title)),
            (Line::Kind, self.kind.to_string()),
            (Line::Scope, one_line(&self.scope)),
        ];
        let spare = CriterionDraft::default();
        for (criterion, place) in self.criteria.iter().chain([&spare]).zip(0..) {
            let mark = if criterion.met { "[x]" } else { "[ ]" };
            fields.push((Line::Criterion(place), format!("{mark} {}", one_line(&criterion.text))));
            fields.push((Line::Evidence(place), one_line(&criterion.evidence)));
        }
        let theirs = conflicts.iter().map(|conflict| (conflict.title, conflict.theirs.as_str()));
        FrontMatter { fields, body: self.body.clone() }.write(GUIDE, theirs)
    }

    /// This draft with what a saved file says. A criterion whose line is gone is removed.
    pub fn with_file(&self, file: &[u8]) -> Result<Self> {
        let FrontMatter { fields, body } = FrontMatter::read(file)?;
        let mut draft = Self { body: box_text(&body), ..self.clone() };
        for (criterion, place) in draft.criteria.iter_mut().zip(0..) {
            if !fields.iter().any(|(line, _)| *line == Line::Criterion(place)) {
                criterion.text.clear();
            }
        }
        for (line, value) in fields {
            match line {
                Line::Title => retype(&mut draft.title, &value),
                Line::Kind => draft.kind = kind(&value)?,
                Line::Scope => retype(&mut draft.scope, &value),
                Line::Criterion(place) => {
                    let typed = CriterionDraft::of_line(&value);
                    let criterion = draft.criterion(place);
                    criterion.met = typed.met;
                    retype(&mut criterion.text, &typed.text);
                }
                Line::Evidence(place) => retype(&mut draft.criterion(place).evidence, &value),
            }
        }
        Ok(draft)
    }

    fn criterion(&mut self, place: u16) -> &mut CriterionDraft {
        let place = usize::from(place);
        self.criteria.resize(self.criteria.len().max(place + 1), CriterionDraft::default());
        &mut self.criteria[place]
    }
}

impl CriterionDraft {
    /// One that was typed on a line, which starts with `[x]` if it is met.
    pub fn of_line(line: &str) -> Self {
        let line = line.trim();
        let ticked = line.strip_prefix("[x]").or_else(|| line.strip_prefix("[X]"));
        let text = ticked.or_else(|| line.strip_prefix("[ ]")).unwrap_or(line);
        Self { text: text.trim().to_owned(), evidence: String::new(), met: ticked.is_some() }
    }
}

fn one_line(text: &str) -> String {
    text.trim().replace(['\n', '\r'], " ")
}

/// A text that was not touched keeps the line breaks that the file could not show.
fn retype(text: &mut String, typed: &str) {
    if one_line(text) != typed {
        typed.clone_into(text);
    }
}

fn kind(name: &str) -> Result<Kind> {
    let found = Kind::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::invalid("kind", "Kind is functional, technical or testing"))
}
