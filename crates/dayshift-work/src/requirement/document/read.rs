//! Reading documents back, as they were generated or as people have edited them.

use std::collections::BTreeMap;

use dayshift_api::requirement::{Criterion, Document, Kind, Source};
use dayshift_api::{Code, Error, Result};
use dayshift_formats::Report;
use dayshift_time::text::quoted;

use super::{NONE, body, html, kind_in, plain, store};
use crate::requirement::content::{self, Content};
use crate::requirement::foreign;
use crate::requirement_id;

const MAX_BYTES: usize = 32_000_000;

/// Parsing takes memory for each line, however short.
const MAX_LINE_BREAKS: usize = 4_000_000;

/// All that some documents hold.
#[derive(Debug, Default)]
pub(in crate::requirement) struct Documents {
    /// By the keys of their ids.
    pub(crate) entries: BTreeMap<String, Entry>,
    /// The kinds whose documents are among them.
    pub(crate) kinds: Vec<Kind>,
    /// The ids that tables and web pages are about, each with its place.
    pub(crate) mentions: Vec<(String, String)>,
    /// Notes on text that belongs to no requirement.
    pub(crate) stray: Vec<String>,
}

/// One requirement in a document.
#[derive(Debug, Default)]
pub(in crate::requirement) struct Entry {
    pub(crate) id: String,
    /// Where its heading is, in words.
    pub(crate) place: String,
    /// The digest of what it said when it was generated.
    pub(crate) base: Option<String>,
    /// Whether its document is not of our making.
    pub(crate) is_foreign: bool,
    pub(crate) content: Content,
    pub(crate) links: Vec<Link>,
}

#[derive(Debug, PartialEq)]
pub(in crate::requirement) struct Link {
    pub(crate) id: String,
    /// The kind whose document it points at.
    pub(crate) kind: Option<Kind>,
}

/// Puts a place in front of a refusal.
pub(in crate::requirement) fn at(place: &str, mut error: Error) -> Error {
    error.message = format!("{place}: {}", error.message);
    error.with_field("documents")
}

fn refusal(message: impl Into<String>, hint: &str) -> Error {
    Error::invalid("documents", message).with_hint(hint)
}

pub(in crate::requirement) fn all(sources: &[Source]) -> Result<Documents> {
    check_size(sources)?;
    let mut documents = Documents::default();
    for (source, number) in sources.iter().zip(1..) {
        let name = source.name.clone().unwrap_or_else(|| format!("document {number}"));
        let text = content::unix_lines(source.text.trim_start_matches('\u{feff}'));
        match html::mentions(&text) {
            Some(ids) => documents.mentions.extend(ids.map(|id| (id.to_owned(), name.clone()))),
            None if documents.read_foreign(&name, &text)? => {}
            None => documents.read(&name, &text)?,
        }
    }
    Ok(documents)
}

fn check_size(sources: &[Source]) -> Result<()> {
    let texts = || sources.iter().map(|source| source.text.as_str());
    let limit = if texts().map(str::len).sum::<usize>() > MAX_BYTES {
        format!("{MAX_BYTES} bytes")
    } else if texts().flat_map(|text| text.matches(['\n', '\r'])).count() > MAX_LINE_BREAKS {
        format!("{MAX_LINE_BREAKS} line breaks")
    } else {
        return Ok(());
    };
    Err(Error::new(Code::LimitExceeded, format!("An import takes at most {limit} of documents"))
        .with_hint("Import fewer of them at once"))
}

/// Whether a document was generated, or written by hand in the same shape.
fn is_ours(text: &str) -> bool {
    let parts = Vec::from_iter(text.lines().filter_map(Document::headed_by));
    let is_entry = |line: &str| {
        let word = line.strip_prefix("##").and_then(|rest| rest.split_whitespace().next());
        word.is_some_and(|word| word.ends_with(':') || word.contains(|c: char| c.is_ascii_digit()))
    };
    let has_tables = parts.iter().any(|part| kind_in(*part).is_none());
    text.contains("<!-- Generated")
        || has_tables
        || (!parts.is_empty() && text.lines().any(is_entry))
}

impl Documents {
    /// Takes the requirements of somebody else's document, and says whether there were any.
    fn read_foreign(&mut self, name: &str, text: &str) -> Result<bool> {
        if is_ours(text) {
            return Ok(false);
        }
        let mut report = Report::default();
        let requirements = dayshift_formats::read_requirements(name, text, &mut report)?;
        for given in &requirements {
            self.insert(Entry {
                id: given.id.clone(),
                place: given.place.clone(),
                base: None,
                is_foreign: true,
                content: foreign::content(given)?,
                links: given.links.iter().map(|id| Link { id: id.clone(), kind: None }).collect(),
            })?;
        }
        for note in report.left_out {
            self.stray.push(format!(
                "{} ({}): {}",
                note.reason,
                note.count,
                note.examples.join("; ")
            ));
        }
        Ok(!requirements.is_empty())
    }

    fn read(&mut self, name: &str, text: &str) -> Result<()> {
        let mut part = None;
        let mut draft = None::<Draft<'_>>;
        for (line, number) in text.lines().map(str::trim_end).zip(1..) {
            let place = || format!("{name}, line {number}");
            let here = |error| at(&place(), error);
            if line.starts_with("<<<<<<<") {
                return Err(here(refusal("A merge conflict is unresolved", "Resolve it first")));
            }
            let is_fenced = draft.as_ref().is_some_and(|draft| draft.fence.is_some());
            let heading = |marks| line.strip_prefix(marks).filter(|_| !is_fenced);
            let kind = part.and_then(kind_in);
            if let Some(next) = heading("#").and_then(|_| Document::headed_by(line)) {
                self.add(draft.take())?;
                self.kinds.extend(kind_in(next).filter(|kind| !self.kinds.contains(kind)));
                part = Some(next);
            } else if let Some((title, kind)) =
                heading("##").filter(|it| !it.starts_with('#')).zip(kind)
            {
                self.add(draft.take())?;
                draft = Some(Draft::new(title, kind, place()).map_err(here)?);
            } else if let Some(draft) = &mut draft {
                draft.read_line(line).map_err(here)?;
            } else if part.is_some() && kind.is_none() {
                let subject = line.strip_prefix("| **").and_then(|row| row.split_once("**"));
                self.mentions.extend(subject.map(|(id, _)| (id.to_owned(), place())));
            } else if !["", NONE].contains(&line)
                && !line.starts_with("<!-- Generated")
                && self.stray.len() < 100
            {
                self.stray.push(format!("{}: {} is part of no requirement", place(), quoted(line)));
            }
        }
        if part.is_none() {
            let hint = "One has entries with ids, such as `## FR-001: Title`";
            return Err(refusal(format!("{name} is not a requirements document"), hint));
        }
        self.add(draft)
    }

    fn add(&mut self, draft: Option<Draft<'_>>) -> Result<()> {
        let Some(draft) = draft else { return Ok(()) };
        let place = draft.entry.place.clone();
        self.insert(draft.finish().map_err(|error| at(&place, error))?)
    }

    fn insert(&mut self, mut entry: Entry) -> Result<()> {
        let key = requirement_id::key(&entry.id);
        match self.entries.get_mut(&key) {
            // The whole and its parts may be given together.
            Some(first) if first.content == entry.content => first.links.append(&mut entry.links),
            Some(first) => {
                let message = format!("{} is also at {}, and differs", entry.id, first.place);
                return Err(at(
                    &entry.place,
                    refusal(message, "Keep one, or give each its own id"),
                ));
            }
            None => {
                self.entries.insert(key, entry);
            }
        }
        store::check_limit(store::COUNT, self.entries.len() as u64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Scope,
    Links,
    Criteria,
    Evidence,
}

/// The label that starts a line, in bold or not, and what follows it.
pub(super) fn label(line: &str) -> Option<(Label, &str)> {
    let line = line.trim();
    let (name, rest) = line.split_once(':').unwrap_or((line, ""));
    let is_in_bold = name.starts_with("**") && !name.ends_with("**");
    let value = rest.strip_prefix("**").filter(|_| is_in_bold).unwrap_or(rest).trim();
    let mut words = name.trim_matches(['*', '#']).split_whitespace().map(str::to_ascii_lowercase);
    let label = match (words.next()?.as_str(), words.next().as_deref(), words.next()) {
        ("scope", None, _) if line.contains(':') => Label::Scope,
        ("links", None, _) if line.contains(':') => Label::Links,
        ("evidence", None, _) if line.contains(':') => Label::Evidence,
        ("acceptance", Some("criteria"), None) if value.is_empty() => Label::Criteria,
        _ => return None,
    };
    Some((label, value))
}

/// An entry that is being read. Its criteria hold Markdown until it is finished.
struct Draft<'a> {
    entry: Entry,
    body: Vec<&'a str>,
    /// The line of backticks or tildes that opened the code that the body is in.
    fence: Option<&'a str>,
    in_criteria: bool,
}

impl<'a> Draft<'a> {
    fn new(heading: &str, kind: Kind, place: String) -> Result<Self> {
        let heading = heading.trim();
        let (word, title) = heading.split_once(char::is_whitespace).unwrap_or((heading, ""));
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let id = word.strip_suffix(':').or(has_digit.then(|| word.trim_end_matches('.')));
        let id = id.ok_or_else(|| {
            let hint = "Write `## FR-001: Title`, or use ### for a heading inside a requirement";
            refusal(format!("The heading {} starts with no id", quoted(heading)), hint)
        })?;
        // Formatters escape underscores.
        let id = plain::unescape(id);
        requirement_id::check(&id)?;
        let title = content::line(&plain::unescape(title)).unwrap_or_default();
        let content = Content { kind, title, ..Content::default() };
        let entry = Entry { id, place, content, ..Entry::default() };
        Ok(Self { entry, body: Vec::new(), fence: None, in_criteria: false })
    }

    fn read_line(&mut self, line: &'a str) -> Result<()> {
        if self.in_criteria {
            return self.read_criterion(line);
        }
        let mark = line.strip_prefix("<!-- dayshift ").and_then(|rest| rest.strip_suffix(" -->"));
        match (label(line).filter(|_| self.fence.is_none()), self.body.is_empty()) {
            (Some((Label::Criteria, _)), _) => self.in_criteria = true,
            (Some((Label::Scope, scope)), true) if self.entry.content.scope.is_none() => {
                self.entry.content.scope = content::line(&plain::unescape(scope));
            }
            (Some((Label::Links, list)), true) => {
                let words = list.split(|c: char| c == ',' || c == ';' || c.is_whitespace());
                self.entry.links.extend(words.filter(|word| !word.is_empty()).map(link));
            }
            (_, true) if line.is_empty() => {}
            (_, true) if mark.is_some() => self.entry.base = mark.map(str::to_owned),
            _ => {
                self.follow_fence(line.trim_start());
                self.body.push(line);
            }
        }
        Ok(())
    }

    fn follow_fence(&mut self, line: &'a str) {
        let Some(sign) = ['`', '~'].into_iter().find(|sign| line.starts_with(*sign)) else {
            return;
        };
        let rest = line.trim_start_matches(sign);
        let run = &line[..line.len() - rest.len()];
        match self.fence {
            Some(open) if run.starts_with(open) && rest.is_empty() => self.fence = None,
            None if run.len() >= 3 && !rest.contains('`') => self.fence = Some(run),
            _ => {}
        }
    }

    fn read_criterion(&mut self, line: &str) -> Result<()> {
        let text = line.trim_start();
        let is_indented = line.starts_with(char::is_whitespace);
        let unnumbered = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let bullets: &[char] =
            if unnumbered == text { &['-', '*', '+', '•'] } else { &['.', ')'] };
        let item =
            unnumbered.strip_prefix(bullets).filter(|it| it.starts_with(char::is_whitespace));
        let item = item.map(str::trim_start);
        let criteria = &mut self.entry.content.criteria;
        match (label(item.unwrap_or(text)), item, criteria.last_mut()) {
            _ if text.is_empty() => {}
            (Some((Label::Evidence, given)), _, Some(last)) => {
                last.evidence = Some(match &last.evidence {
                    Some(earlier) => format!("{earlier}<br>{given}"),
                    None => given.to_owned(),
                });
            }
            (_, Some(item), _) => {
                let boxed = item.strip_prefix('[').and_then(|rest| rest.split_once(']'));
                let (met, text) = match boxed.map(|(tick, text)| (tick.trim(), text)) {
                    Some((tick @ ("x" | "X" | ""), text)) => (!tick.is_empty(), text),
                    _ => (false, item),
                };
                criteria.push(Criterion { text: text.to_owned(), evidence: None, met });
            }
            // An editor has wrapped a long line.
            (_, None, Some(last)) if is_indented => {
                last.evidence.as_mut().unwrap_or(&mut last.text).extend([" ", text]);
            }
            _ => {
                let hint = "Start a criterion with `- [ ]`, and put other text above the criteria";
                return Err(refusal(format!("{} is not a criterion", quoted(text)), hint));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Entry> {
        let mut entry = self.entry;
        if self.fence.is_some() {
            let message = format!("A code fence in {} is never closed", entry.id);
            return Err(refusal(message, "Close it, or it takes in every requirement after it"));
        }
        if entry
            .links
            .iter()
            .any(|link| requirement_id::key(&link.id) == requirement_id::key(&entry.id))
        {
            return Err(refusal(format!("{} links to itself", entry.id), "Take that link out"));
        }
        let body = body::read(self.body.join("\n").trim_end());
        entry.content.body = content::markdown(&body).unwrap_or_default();
        let tidy = |markdown: &str| content::lines(&plain::unescape(markdown));
        let criteria = entry.content.criteria.iter().map(|Criterion { text, evidence, met }| {
            let text = tidy(text).ok_or_else(|| {
                refusal(format!("A criterion of {} is blank", entry.id), "Write it, or take it out")
            })?;
            Ok(Criterion { text, evidence: evidence.as_deref().and_then(tidy), met: *met })
        });
        entry.content.criteria = criteria.collect::<Result<_>>()?;
        entry.content.check()?;
        Ok(entry)
    }
}

/// Reads `TR-001` or `[TR-001](technical.md)`.
fn link(word: &str) -> Link {
    let linked = word.strip_prefix('[').and_then(|rest| rest.split_once("]("));
    let (id, target) = linked.unwrap_or((word, ""));
    let kind = Kind::ALL.into_iter().find(|kind| target.starts_with(&format!("{kind}.md")));
    Link { id: plain::unescape(id), kind }
}
