//! An item of the inbox, for the ear.

use dayshift_api::work::InboxKind;

use super::{brief, count, plain};
use crate::inbox::InboxDetail;

/// The most characters of a question or a summary that are read out.
const MAX_TEXT: usize = 700;

/// What a person must hear to decide, in whole sentences.
pub fn item(detail: &InboxDetail) -> String {
    let item = &detail.row.item;
    let title = brief(&item.title);
    let place = if detail.row.is_elsewhere {
        format!("In {}: ", brief(&item.workspace))
    } else {
        String::new()
    };
    let by = item.by.as_deref().map_or("Someone".to_owned(), brief);
    let opening = match item.kind {
        InboxKind::Question => format!("{by} asks about {title}"),
        InboxKind::Review => format!("{by} has finished {title}, for your review"),
        InboxKind::Parked => format!("{title} is parked"),
        InboxKind::FailedRun => format!("The triage of {title} failed"),
    };
    let mut sentences = vec![format!("{place}{opening}"), text(detail.row.text())];
    let options = item.options.iter().zip(1..);
    sentences.extend(options.map(|(option, number)| format!("Option {number}: {}", brief(option))));
    if item.kind == InboxKind::Review {
        sentences.extend(evidence(detail));
    }
    sentences.retain(|sentence| !sentence.is_empty());
    format!("{}.", sentences.join(". "))
}

/// What the person can say about it.
pub fn advice(detail: &InboxDetail) -> &'static str {
    let item = &detail.row.item;
    match item.kind {
        _ if item.read_only => "A member has to decide it.",
        InboxKind::Question if item.options.is_empty() => "Say answer, and then your answer.",
        InboxKind::Question => "Say an option, or answer and then your own words.",
        InboxKind::Review => "Say approve, or reject and why.",
        InboxKind::Parked => "Say resume to let the agents try again.",
        InboxKind::FailedRun => "You can retry or dismiss it on a screen.",
    }
}

fn text(written: &str) -> String {
    let text = plain(&written.chars().take(MAX_TEXT * 4).collect::<String>());
    let Some((end, _)) = text.char_indices().nth(MAX_TEXT) else { return text };
    let start = text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words);
    format!("{start}. The rest of that is best read on a screen")
}

fn evidence(detail: &InboxDetail) -> Vec<String> {
    let check = match detail.check.as_ref().map(|check| check.passed) {
        Some(true) => "Its check passed",
        Some(false) => "Its check failed",
        None => "It was not checked",
    };
    let mut sentences = vec![check.to_owned()];
    if let Some(Ok(diff)) = &detail.diff {
        let at_least = if diff.is_cut { "at least " } else { "" };
        let files = count(diff.files.len() as u64, "file");
        let added = count(diff.added(), "line");
        sentences.push(format!(
            "It changes {at_least}{files}, with {added} added and {} removed",
            diff.removed()
        ));
    }
    sentences
}
