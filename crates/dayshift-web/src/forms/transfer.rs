//! The forms that import, and take an import back.

use std::sync::PoisonError;

use dayshift_api::requirement::{Document, RequirementImport, Source};
use dayshift_api::work::WorkspaceUndoImport;
use dayshift_api::{Error, Result, encoding};
use dayshift_formats::{DateOrder, Options, pack_upload};
use dayshift_views::Outcome;
use dayshift_views::import::Account;

use super::{Form, Perform, Success, incomplete};
use crate::ImportRequest;
use crate::address::Fields;
use crate::verb::verbs;

/// What the list of imports calls text that was pasted.
const PASTED: &str = "Pasted text";

verbs!(TransferVerb {
    Check = "check-import",
    Import = "import",
    Undo = "undo-import",
});

impl Perform for TransferVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let account = match self {
            Self::Check => import(form, true)?,
            Self::Import => import(form, false)?,
            Self::Undo => Account::of_undoing(&form.client.run(&WorkspaceUndoImport {
                import: Some(form.fields.get("item").ok_or_else(incomplete)?.to_owned()),
                dry_run: None,
                workspace: Some(form.workspace.to_owned()),
            })?),
        };
        let message = match self {
            Self::Check => "Checked it, and changed nothing".to_owned(),
            _ => account.headline.clone(),
        };
        let success = form.success(Outcome { message, ..Outcome::default() });
        Ok(Success { next: success.next.at("/import"), account: Some(account), ..success })
    }
}

fn import(form: &Form<'_>, dry_run: bool) -> Result<Account> {
    let (name, bytes) = content(form)?;
    if Document::starts(&bytes) {
        let text = encoding::decode(&bytes).text.into_owned();
        let imported = form.client.run(&RequirementImport {
            documents: vec![Source { name: Some(name), text }],
            dry_run: Some(dry_run),
            force: None,
            workspace: Some(form.workspace.to_owned()),
        })?;
        return Ok(Account::of_documents(&imported, dry_run));
    }
    let upload = form.upload.ok_or_else(|| {
        Error::invalid("text", "That is no requirements document")
            .with_hint("One starts with a heading such as “# Functional requirements”")
    })?;
    let imported = (upload.import)(ImportRequest {
        workspace: form.workspace.to_owned(),
        file: pack_upload(&name, bytes),
        name,
        source: form.fields.get("source").map(|source| source.trim().to_owned()),
        reading: reading(form.fields)?,
        dry_run,
    })?;
    Ok(Account::of(&imported))
}

/// The name and content of the file, or else the pasted text.
fn content(form: &Form<'_>) -> Result<(String, Vec<u8>)> {
    let pasted = form.fields.text("text");
    let file = form.upload.filter(|upload| !upload.name.is_empty());
    match (file, pasted.trim().is_empty()) {
        (Some(file), true) => {
            let mut bytes = file.bytes.lock().unwrap_or_else(PoisonError::into_inner);
            Ok((file.name.clone(), std::mem::take(&mut *bytes)))
        }
        (None, false) => Ok((PASTED.to_owned(), pasted.into())),
        (None, true) => Err(Error::invalid("text", "Choose a file, or paste something")),
        (Some(_), false) => Err(Error::invalid("text", "There is both a file and pasted text")
            .with_hint("Import one at a time")),
    }
}

fn reading(fields: &Fields) -> Result<Options> {
    Ok(Options {
        date_order: match fields.text("date_order") {
            "dmy" => Some(DateOrder::Dmy),
            "mdy" => Some(DateOrder::Mdy),
            _ => None,
        },
        encoding: fields.get("encoding").map(|label| label.trim().to_owned()),
        columns: dayshift_views::import::columns(fields.text("column"))?,
    })
}
