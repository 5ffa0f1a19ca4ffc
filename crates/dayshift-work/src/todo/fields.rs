//! Checking and tidying what callers put in a TODO's fields.

use std::collections::HashSet;

use dayshift_api::work::Step;
use dayshift_api::{Code, Error, Result};

const MAX_LABELS: usize = 50;

pub(super) fn title(text: &str) -> Result<String> {
    text_in(Some(text)).ok_or_else(|| Error::invalid("title", "The title is blank"))
}

/// Trimmed text, unless nothing is left.
pub(super) fn text_in(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Trimmed names in their order, without blanks or repeats in any case.
pub(super) fn names<'a>(given: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let trimmed = given.into_iter().filter_map(|name| text_in(Some(name)));
    trimmed.filter(|name| seen.insert(name.to_lowercase())).collect()
}

pub(super) fn labels(kept: &[String], added: &[String], removed: &[String]) -> Result<Vec<String>> {
    let removed: Vec<String> = removed.iter().map(|label| label.trim().to_lowercase()).collect();
    let mut labels = names(kept.iter().chain(added));
    labels.retain(|label| !removed.contains(&label.to_lowercase()));
    if labels.len() > MAX_LABELS.max(kept.len()) {
        let message = format!("A TODO has at most {MAX_LABELS} labels");
        return Err(Error::new(Code::LimitExceeded, message).with_field("add_labels"));
    }
    Ok(labels)
}

/// Steps from lines that may start with a box. One with no box keeps its tick from `earlier`.
pub(super) fn checklist(lines: &[String], earlier: &[Step]) -> Vec<Step> {
    let step = |line: &String| {
        let line = line.trim();
        let boxed = line.strip_prefix("- ").unwrap_or(line).split_at_checked("[x]".len());
        let (done, text) = match boxed {
            Some(("[x]" | "[X]", text)) => (true, text),
            Some(("[ ]", text)) => (false, text),
            _ => (earlier.iter().any(|step| step.done && step.text == line), line),
        };
        text_in(Some(text)).map(|text| Step { text, done })
    };
    lines.iter().filter_map(step).collect()
}

/// A step as a line that [`checklist`] reads back.
pub(super) fn with_box(step: &Step) -> String {
    format!("[{}] {}", if step.done { 'x' } else { ' ' }, step.text)
}

pub(super) fn tick(steps: &mut [Step], numbers: &[u32], done: bool, field: &str) -> Result<()> {
    let count = steps.len();
    for number in numbers {
        let step = steps.get_mut((*number as usize).wrapping_sub(1)).ok_or_else(|| {
            Error::invalid(field, format!("There is no step {number}: the checklist has {count}"))
                .with_hint("Steps are counted from 1")
        })?;
        step.done = done;
    }
    Ok(())
}
