//! `POST /transfer/import` and `POST /transfer/export`: whole files, in and out.
//!
//! A file is held in memory, so that a slow peer never holds a transaction open.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use dayshift_api::{Code, Error};
use dayshift_formats::{DateOrder, Layout, MAX_BYTES, check_size};
use dayshift_work::{Caller, Import, Transfer};
use futures_util::{StreamExt, stream};
use serde_json::json;
use tokio::sync::{Semaphore, SemaphorePermit, mpsc};
use tokio::time::timeout;

use super::reply::{self, Refusal};
use super::state::{Peer, Shared};
use crate::limit::Usage;
use crate::mcp::rpc::shortened;

/// The files that this process may hold at once.
static FILES: Semaphore = Semaphore::const_new(2);
pub(super) const TRAVEL_TIME: Duration = Duration::from_secs(600);
const CHUNK_BYTES: usize = 64 << 10;

pub(super) async fn import(
    State(shared): State<Arc<Shared>>,
    Extension(Peer { caller, .. }): Extension<Peer>,
    uri: Uri,
    body: Body,
) -> Result<Response, Refusal> {
    let mut options = Import::default();
    let mut workspace = None;
    for (name, value) in parameters(&uri) {
        match (name.as_str(), value.to_lowercase().as_str(), value.split_once('=')) {
            ("workspace", ..) => workspace = Some(value),
            ("source", ..) => options.source = Some(value),
            ("name", ..) => options.name = Some(value),
            ("encoding", ..) => options.reading.encoding = Some(value),
            ("dry_run", word @ ("true" | "false"), _) => options.dry_run = word == "true",
            ("date_order", "dmy", _) => options.reading.date_order = Some(DateOrder::Dmy),
            ("date_order", "mdy", _) => options.reading.date_order = Some(DateOrder::Mdy),
            ("column", _, Some((field, column))) => {
                options.reading.columns.push((field.to_owned(), column.to_owned()));
            }
            _ => {
                let known = "workspace, source, name, encoding, dry_run=true, date_order=dmy or mdy, \
                             and column=FIELD=NAME";
                return Err(unknown(&name, &value, known));
            }
        }
    }
    let permit = admit_import(&shared, caller.clone(), workspace.clone()).await?;
    let file = timeout(TRAVEL_TIME, receive(body)).await.unwrap_or(Err(broken_off()))?;
    let imported = shared.blocking(move |service| {
        let _permit = permit;
        Transfer::by(service, caller, workspace).import_bytes(file, &options, &mut |_, _| {})
    });
    Ok(reply::json(StatusCode::OK, json!(imported.await?).to_string()))
}

/// Refuses a caller who may not import now, before their file is received.
pub(super) async fn admit_import(
    shared: &Shared,
    caller: Caller,
    workspace: Option<String>,
) -> Result<SemaphorePermit<'static>, Error> {
    let limiter = shared.limiter.clone();
    let allowed = shared.blocking(move |service| {
        limiter.count(&caller.id, Usage::Transfer)?;
        Transfer::by(service, caller, workspace).may_import()
    });
    allowed.await?;
    file_permit()
}

/// A browser that is refused gets a page.
pub(super) async fn export(
    State(shared): State<Arc<Shared>>,
    Extension(Peer { caller, .. }): Extension<Peer>,
    request: Request,
) -> Response {
    let request = dayshift_web::Request::from_parts(request.into_parts().0, Vec::new());
    match write_export(&shared, caller, request.uri()).await {
        Ok(file) => file,
        Err(Refusal(_, error)) if reply::is_for_browser(request.headers()) => {
            dayshift_web::refuse(&request, &shared.pages, &error).into_response()
        }
        Err(refusal) => refusal.into_response(),
    }
}

/// Such as `shop-todos.csv`.
fn file_name(workspace: Option<&str>, layout: Option<Layout>) -> String {
    let ending = match layout {
        None => return "dayshift.jsonl".to_owned(),
        Some(Layout::Markdown) => "md",
        Some(layout) => layout.name(),
    };
    let name = workspace.and_then(|key| key.rsplit(['/', '\\']).next()).unwrap_or("dayshift");
    format!("{}-todos.{ending}", name.replace(|it: char| !it.is_ascii_alphanumeric(), "-"))
}

async fn write_export(shared: &Shared, caller: Caller, uri: &Uri) -> Result<Response, Refusal> {
    let mut layout = None;
    let mut workspace = None;
    for (name, value) in parameters(uri) {
        match (name.as_str(), Layout::named(&value)) {
            ("workspace", _) => workspace = Some(value),
            ("format", named) if named.is_some() || value == "jsonl" => layout = named,
            _ => return Err(unknown(&name, &value, "workspace, and format=jsonl, csv, md or ics")),
        }
    }
    let name = file_name(workspace.as_deref(), layout);
    let permit = file_permit()?;
    let limiter = shared.limiter.clone();
    let written = shared.blocking(move |service| {
        limiter.count(&caller.id, Usage::Transfer)?;
        let transfer = Transfer::by(service, caller, workspace);
        let mut file =
            BoundedFile { bytes: Vec::new(), max_bytes: MAX_BYTES as usize, is_full: false };
        let todos = match layout {
            Some(layout) => transfer.export_as(layout, &mut file),
            None => transfer.export(&mut file),
        };
        Ok((file.finish(todos)?, permit))
    });
    let ((file, todos), permit) = written.await?;
    let headers = [
        (header::CONTENT_TYPE.as_str(), "application/octet-stream".to_owned()),
        (header::CONTENT_LENGTH.as_str(), file.len().to_string()),
        (header::CONTENT_DISPOSITION.as_str(), format!("attachment; filename=\"{name}\"")),
        ("dayshift-todos", todos.to_string()),
    ];
    Ok((headers, send(file, permit)).into_response())
}

fn parameters(uri: &Uri) -> Vec<(String, String)> {
    form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect()
}

fn unknown(name: &str, value: &str, known: &str) -> Refusal {
    let message = format!("The query cannot hold {:?}", shortened(&format!("{name}={value}")));
    Error::new(Code::InvalidArgument, message).with_hint(format!("It takes {known}")).into()
}

fn file_permit() -> Result<SemaphorePermit<'static>, Error> {
    FILES.try_acquire().map_err(|_| {
        let mut error = Error::new(Code::Unavailable, "Other imports or exports are under way")
            .with_hint("Try again when they have finished");
        error.retry_after_ms = Some(1000);
        error
    })
}

pub(super) fn broken_off() -> Error {
    Error::new(Code::InvalidArgument, "The file broke off or took over ten minutes")
        .with_hint("Nothing was changed")
}

async fn receive(body: Body) -> Result<Vec<u8>, Error> {
    let mut chunks = body.into_data_stream();
    let mut file = Vec::new();
    while let Some(chunk) = chunks.next().await {
        file.extend_from_slice(&chunk.map_err(|_| broken_off())?);
        check_size(file.len() as u64)?;
    }
    Ok(file)
}

/// A body that gives up its permit once it is sent, or once the peer has had long enough.
fn send(file: Vec<u8>, permit: SemaphorePermit<'static>) -> Body {
    let (sender, mut receiver) = mpsc::channel(1);
    tokio::spawn(timeout(TRAVEL_TIME, async move {
        let _permit = permit;
        for chunk in file.chunks(CHUNK_BYTES) {
            sender.send(io::Result::Ok(Bytes::copy_from_slice(chunk))).await.ok()?;
        }
        Some(())
    }));
    Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)))
}

/// An export that takes no more than an import could bring back.
struct BoundedFile {
    bytes: Vec<u8>,
    max_bytes: usize,
    is_full: bool,
}

impl BoundedFile {
    fn finish(self, todos: Result<u64, Error>) -> Result<(Vec<u8>, u64), Error> {
        if self.is_full {
            let message = format!("An export over HTTP holds at most {} MB", self.max_bytes >> 20);
            return Err(Error::new(Code::LimitExceeded, message)
                .with_hint("Run `dayshift export` where the server runs"));
        }
        Ok((self.bytes, todos?))
    }
}

impl Write for BoundedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_full |= bytes.len() > self.max_bytes - self.bytes.len();
        if self.is_full { Err(io::ErrorKind::FileTooLarge.into()) } else { self.bytes.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_past_its_bound_is_refused_and_not_cut_short() {
        for (size, expected) in [(3, Ok(3)), (4, Err(Code::LimitExceeded))] {
            let mut file = BoundedFile { bytes: Vec::new(), max_bytes: 3, is_full: false };
            assert_eq!(file.write_all(&vec![0; size]).is_ok(), expected.is_ok());
            let finished = file.finish(Ok(1)).map(|(bytes, _)| bytes.len());
            assert_eq!(finished.map_err(|error| error.code), expected);
        }
    }

    #[test]
    fn only_two_files_are_held_at_once() {
        let held = [file_permit().unwrap(), file_permit().unwrap()];
        assert_eq!(file_permit().unwrap_err().retry_after_ms, Some(1000));
        drop(held);
        assert!(file_permit().is_ok());
    }
}
