mod checklists;
mod requirements;
mod specs;

use dayshift_api::Result;
use dayshift_api::work::{Priority, Status};

use super::files::PACKED;
use crate::read::tests::with_dates;
use crate::{Batch, Item, Options, read_bytes};

fn try_files(files: &[(&str, &str)]) -> Result<Batch> {
    let mut packed = PACKED.to_vec();
    for (name, text) in files {
        packed.extend(format!("{name}\0{}\0{text}", text.len()).bytes());
    }
    with_dates(|dates| read_bytes(packed, dates, &Options::default()))
}

#[track_caller]
fn file(name: &str, text: &str) -> Batch {
    try_files(&[(name, text)]).unwrap()
}

fn find<'a>(batch: &'a Batch, key: &str) -> &'a Item {
    batch.items.iter().find(|item| item.key == key).unwrap()
}

/// Each task's title, with its status, priority, labels and parent where it has them.
fn brief(batch: &Batch) -> Vec<String> {
    let line = |item: &Item| {
        let mut parts = vec![item.title.clone()];
        parts.extend((item.status != Status::Open).then(|| item.status.to_string()));
        parts.extend(item.parked.iter().map(|_| "parked".to_owned()));
        parts.extend((item.priority != Priority::Medium).then(|| item.priority.to_string()));
        parts.extend(item.labels.iter().map(|label| format!("#{label}")));
        parts.extend(item.parent.iter().map(|key| format!("in {}", find(batch, key).title)));
        parts.join(", ")
    };
    batch.items.iter().map(line).collect()
}

/// What can be handed out in each round, if all of a round is done before the next.
fn rounds(batch: &Batch) -> Vec<String> {
    let mut open = Vec::from_iter(batch.items.iter().filter(|item| item.status == Status::Open));
    let mut rounds = Vec::new();
    while !open.is_empty() {
        let is_open = |key: &String| open.iter().any(|item| item.key == *key);
        let is_ready = |item: &Item| {
            let mut above = std::iter::successors(Some(item), |item| {
                Some(find(batch, item.parent.as_ref()?)).filter(|parent| is_open(&parent.key))
            });
            let has_subtask = open.iter().any(|other| other.parent.as_ref() == Some(&item.key));
            !has_subtask && !above.any(|item| item.depends_on.iter().any(is_open))
        };
        let (ready, rest): (Vec<&Item>, _) = open.iter().partition(|item| is_ready(item));
        assert!(!ready.is_empty(), "{rest:?}");
        rounds.push(Vec::from_iter(ready.iter().map(|item| &*item.title)).join(" "));
        open = rest;
    }
    rounds
}

/// How often the report left something out for a reason that starts so.
fn left_out(batch: &Batch, reason: &str) -> usize {
    let notes = batch.report.left_out.iter().filter(|note| note.reason.starts_with(reason));
    notes.map(|note| note.count).sum()
}
