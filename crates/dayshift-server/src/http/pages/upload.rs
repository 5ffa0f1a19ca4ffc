//! Receiving the form that imports a file, within the limits of `POST /transfer/import`.

use std::sync::{Arc, Mutex};

use axum::body::{Body, BodyDataStream};
use axum::http::header;
use dayshift_api::{Code, Error, Result};
use dayshift_formats::MAX_BYTES;
use dayshift_web::{FILE_FIELD, ImportRequest, Request, Upload};
use dayshift_work::{Caller, Import, Transfer};
use futures_util::StreamExt;
use multer::{Constraints, Multipart, SizeLimit};
use tokio::time::timeout;

use crate::http::state::{MAX_DISCARDED_BYTES, Shared};
use crate::http::transfer::{TRAVEL_TIME, admit_import, broken_off};

/// Pasted text is sent back in the page, so it has a lower limit than a file.
const MAX_TEXT_BYTES: u64 = 2 << 20;
const MAX_FIELDS: usize = 16;

#[derive(Default)]
struct Received {
    fields: Vec<(String, String)>,
    file_name: String,
    file: Vec<u8>,
}

/// Gives `request` the form's text fields as its body, and its file as an [`Upload`].
pub(super) async fn receive(
    shared: &Shared,
    caller: &Caller,
    request: &mut Request,
    body: Body,
) -> Result<()> {
    let mut chunks = body.into_data_stream();
    let receiving = async {
        let outcome = accept(shared, caller, request, &mut chunks).await;
        discard(chunks).await;
        outcome
    };
    timeout(TRAVEL_TIME, receiving).await.unwrap_or(Err(broken_off()))
}

async fn accept(
    shared: &Shared,
    caller: &Caller,
    request: &mut Request,
    chunks: &mut BodyDataStream,
) -> Result<()> {
    let query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    let workspace = query.into_owned().find(|(name, _)| name == "workspace").map(|pair| pair.1);
    let permit = admit_import(shared, caller.clone(), workspace).await?;
    let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let received = read(kind.unwrap_or_default(), chunks).await.map_err(refusal)?;

    let service = shared.service.clone();
    let caller = caller.clone();
    let import = move |asked: ImportRequest| {
        // The permit lasts as long as the file is held.
        let _permit = &permit;
        let ImportRequest { workspace, file, name, source, reading, dry_run } = asked;
        let how = Import { reading, source, name: Some(name), dry_run };
        let transfer = Transfer::by(&service, caller.clone(), Some(workspace));
        transfer.import_bytes(file, &how, &mut |_, _| {})
    };
    let mut form = form_urlencoded::Serializer::new(String::new());
    *request.body_mut() = form.extend_pairs(received.fields).finish().into();
    request.extensions_mut().insert(Arc::new(Upload {
        name: received.file_name,
        bytes: Mutex::new(received.file),
        import: Box::new(import),
    }));
    Ok(())
}

async fn read(content_type: &str, chunks: &mut BodyDataStream) -> multer::Result<Received> {
    let limit = SizeLimit::new()
        .whole_stream(MAX_BYTES + 2 * MAX_TEXT_BYTES)
        .per_field(MAX_TEXT_BYTES)
        .for_field(FILE_FIELD, MAX_BYTES);
    let boundary = multer::parse_boundary(content_type)?;
    let mut form =
        Multipart::with_constraints(chunks, boundary, Constraints::new().size_limit(limit));
    let mut received = Received::default();
    while received.fields.len() < MAX_FIELDS
        && let Some(field) = form.next_field().await?
    {
        let name = field.name().unwrap_or_default().to_owned();
        if name == FILE_FIELD {
            received.file_name = field.file_name().unwrap_or_default().to_owned();
            received.file = field.bytes().await?.into();
        } else {
            received.fields.push((name, field.text().await?));
        }
    }
    Ok(received)
}

fn refusal(error: multer::Error) -> Error {
    use multer::Error::{FieldSizeExceeded, StreamSizeExceeded};
    let message = match error {
        FieldSizeExceeded { limit: MAX_TEXT_BYTES, .. } => {
            format!("Pasted text holds at most {} MB. Choose it as a file", MAX_TEXT_BYTES >> 20)
        }
        FieldSizeExceeded { .. } | StreamSizeExceeded { .. } => {
            format!("A file holds at most {} MB. Split it", MAX_BYTES >> 20)
        }
        _ => return broken_off(),
    };
    Error::new(Code::LimitExceeded, message)
}

/// A browser that is cut off while it is still sending would not show the refusal.
async fn discard(mut chunks: BodyDataStream) {
    let mut size = 0;
    while size < MAX_DISCARDED_BYTES
        && let Some(Ok(chunk)) = chunks.next().await
    {
        size += chunk.len();
    }
}
