//! What the mapping and the matrix say, apart from how it is written.

use dayshift_api::TodoId;
use dayshift_api::requirement::{Document, Gap, Kind};

use super::{Traced, of_kind};
use crate::transaction::page::shortened;

/// The most TODOs of one status, and pieces of evidence, that a cell names.
const MAX_NAMED: usize = 10;

pub(super) struct Table<'a> {
    pub(super) heading: &'static str,
    /// What a reader needs to know to read it.
    pub(super) note: &'static str,
    pub(super) columns: &'static [&'static str],
    pub(super) rows: Vec<Vec<Cell<'a>>>,
}

pub(super) enum Cell<'a> {
    /// The id and title of the requirement that a row is about.
    Subject(&'a Traced),
    Ids(Vec<&'a str>),
    /// Plain texts, one below the other.
    Lines(Vec<String>),
    Gaps(Vec<Gap>),
}

/// The tables of the mapping or of the matrix.
pub(super) fn of(document: Document, all: &[Traced]) -> Vec<Table<'_>> {
    if document == Document::Mapping {
        return mapping(all);
    }
    [summary(all)].into_iter().chain(Kind::ALL.map(|kind| matrix(all, kind))).collect()
}

pub(super) const fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Functional => "Functional",
        Kind::Technical => "Technical",
        Kind::Testing => "Testing",
    }
}

pub(super) const fn gap_name(gap: Gap) -> &'static str {
    match gap {
        Gap::NoTest => "No test",
        Gap::TestsNothing => "Tests nothing",
        Gap::NoEvidence => "No evidence",
        Gap::NotMet => "Not met",
        _ => "Open work",
    }
}

fn text<'a>(text: impl ToString) -> Cell<'a> {
    Cell::Lines(vec![text.to_string()])
}

fn mapping<'a>(all: &'a [Traced]) -> Vec<Table<'a>> {
    let row = |traced: &'a Traced| {
        let technical = traced.linked(&[Kind::Technical]);
        let testing = traced.linked(&[Kind::Testing]);
        vec![Cell::Subject(traced), Cell::Ids(technical), Cell::Ids(testing)]
    };
    let others = of_kind(all, Kind::Technical).chain(of_kind(all, Kind::Testing));
    let unmapped = others.filter(|traced| traced.linked(&[Kind::Functional]).is_empty());
    let columns = &["Requirement", "Technical", "Testing"];
    vec![
        Table {
            heading: "By functional requirement",
            note: "Each functional requirement, with those that say how it is built and tested.",
            columns,
            rows: of_kind(all, Kind::Functional).map(row).collect(),
        },
        Table {
            heading: "Linked to no functional requirement",
            note: "",
            columns,
            rows: unmapped.map(row).collect(),
        },
    ]
}

fn summary(all: &[Traced]) -> Table<'_> {
    let row = |name: &str, kinds: &[Kind]| {
        let chosen = all.iter().filter(|traced| kinds.contains(&traced.record.content.kind));
        let gaps: Vec<Vec<Gap>> = chosen.map(Traced::gaps).collect();
        let complete = gaps.iter().filter(|gaps| gaps.is_empty()).count();
        let counts = [Gap::NoTest, Gap::TestsNothing, Gap::NoEvidence, Gap::NotMet, Gap::OpenWork]
            .map(|gap| gaps.iter().filter(|gaps| gaps.contains(&gap)).count());
        let counts = [gaps.len(), complete].into_iter().chain(counts).map(text);
        [text(name)].into_iter().chain(counts).collect()
    };
    let kinds = Kind::ALL.map(|kind| row(kind_name(kind), &[kind]));
    Table {
        heading: "Summary",
        note: "A requirement is complete when it is linked to a test (or, being a test, to what it \
               tests), has acceptance criteria that are all met and all have evidence, and has no \
               unfinished TODO.",
        columns: &[
            "Kind",
            "Total",
            "Complete",
            "No test",
            "Tests nothing",
            "No evidence",
            "Not met",
            "Open work",
        ],
        rows: kinds.into_iter().chain([row("All", &Kind::ALL)]).collect(),
    }
}

fn matrix(all: &[Traced], kind: Kind) -> Table<'_> {
    let columns: &[&str] = match kind {
        Kind::Testing => &["Requirement", "Verifies", "Criteria", "Evidence", "Work", "Status"],
        _ => &["Requirement", "Tested by", "Criteria", "Evidence", "Work", "Status"],
    };
    Table {
        heading: kind_name(kind),
        note: "",
        columns,
        rows: of_kind(all, kind).map(row).collect(),
    }
}

fn row(traced: &Traced) -> Vec<Cell<'_>> {
    let criteria = &traced.record.content.criteria;
    let met = criteria.iter().filter(|criterion| criterion.met).count();
    let met = (!criteria.is_empty()).then(|| format!("{met} of {} met", criteria.len()));
    let mut evidence: Vec<&String> = Vec::new();
    for given in criteria.iter().filter_map(|criterion| criterion.evidence.as_ref()) {
        if !evidence.contains(&given) {
            evidence.push(given);
        }
    }
    let work = [("Open", &traced.open), ("Done", &traced.done), ("Cancelled", &traced.cancelled)];
    let work = work.into_iter().filter(|(_, todos)| !todos.is_empty()).map(|(status, todos)| {
        format!(
            "{status}: {}",
            some_of(todos, |number| TodoId::new(*number).to_string()).join(", ")
        )
    });
    let mut evidence = some_of(&evidence, |evidence| shortened(evidence, 200));
    evidence.extend(some_of(&traced.commits, |(number, commit)| {
        format!("Commit {commit:.12} for {}", TodoId::new(*number))
    }));
    vec![
        Cell::Subject(traced),
        Cell::Ids(traced.counterparts()),
        Cell::Lines(Vec::from_iter(met)),
        Cell::Lines(evidence),
        Cell::Lines(work.collect()),
        Cell::Gaps(traced.gaps()),
    ]
}

fn some_of<T>(items: &[T], name: impl Fn(&T) -> String) -> Vec<String> {
    let more = (items.len() > MAX_NAMED).then(|| format!("and {} more", items.len() - MAX_NAMED));
    items.iter().take(MAX_NAMED).map(name).chain(more).collect()
}
