//! Requirements as documents. Nothing here reads the clock, so the same data gives the same text.

mod body;
mod html;
mod markdown;
mod plain;
pub(super) mod read;
mod tables;
#[cfg(test)]
mod tests;

use dayshift_api::Result;
use dayshift_api::requirement::{Document, Format, Generated, Kind, RequirementGenerate};

use super::store;
use super::trace::{self, Traced};
use crate::call::{Call, Run};

impl Run for RequirementGenerate {
    fn run(self, call: &mut Call<'_>) -> Result<Generated> {
        let found = call.read(self.workspace.as_deref(), |work, _| {
            let records = store::select(work, "deleted_at IS NULL")?;
            Ok((work.workspace.name.clone(), trace::trace(work, records)?))
        })?;
        let (project, all) = match found {
            Some(found) => found,
            None => (call.locate(self.workspace.as_deref())?.name(), Vec::new()),
        };
        let document = self.document.unwrap_or_default();
        let text = match self.format.unwrap_or_default() {
            Format::Markdown => markdown::write(document, &all),
            Format::Html => html::write(document, &project, &all),
        };
        Ok(Generated { text })
    }
}

/// The documents that one is made of.
fn parts(document: Document) -> Vec<Document> {
    let is_wanted = |part: &Document| document == Document::All || document == *part;
    Document::PARTS.into_iter().filter(is_wanted).collect()
}

/// The kind of requirement that a document describes, if it is not one of tables.
fn kind_in(document: Document) -> Option<Kind> {
    Document::PARTS.into_iter().zip(Kind::ALL).find(|(part, _)| *part == document).map(|it| it.1)
}

fn of_kind(all: &[Traced], kind: Kind) -> impl Iterator<Item = &Traced> {
    all.iter().filter(move |traced| traced.record.content.kind == kind)
}

/// What a document or table with nothing in it says.
const NONE: &str = "There are none.";
