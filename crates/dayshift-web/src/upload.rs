//! A file that came with a form. The pages hold no store, so the host lends them its importer.

use std::fmt;
use std::sync::Mutex;

use dayshift_api::Result;
use dayshift_api::work::Imported;
use dayshift_formats::Options;

use crate::{Host, Request, request};

/// Where the form that imports a file is sent, as `multipart/form-data`.
pub const UPLOAD_PATH: &str = "/transfer/upload";

/// The field of that form which holds the file.
pub const FILE_FIELD: &str = "file";

/// A host puts it in the request's extensions, in an `Arc`, and the other fields in its body.
pub struct Upload {
    /// The file's name, which is empty if none was chosen.
    pub name: String,
    /// Its content, which is taken out to be imported, since it may be large.
    pub bytes: Mutex<Vec<u8>>,
    /// Imports as the person who sent it.
    pub import: Box<dyn Fn(ImportRequest) -> Result<Imported> + Send + Sync>,
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Upload").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What to import, where, and how.
#[derive(Debug)]
pub struct ImportRequest {
    /// A name, or a repository's path.
    pub workspace: String,
    /// The content.
    pub file: Vec<u8>,
    /// What the list of imports calls it.
    pub name: String,
    /// The name under which its ids are remembered.
    pub source: Option<String>,
    /// Answers to what the file leaves open.
    pub reading: Options,
    /// Whether only to tell what would happen.
    pub dry_run: bool,
}

/// Whether a request may bring a file: it is that form, and one of our pages sent it.
pub fn is_upload(request: &Request, host: &Host) -> bool {
    request.uri().path() == UPLOAD_PATH
        && request::has_form(request)
        && request::is_from_our_page(request, host)
}
