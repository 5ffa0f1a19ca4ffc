//! Which request goes where, and what stands in front of each.

use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use dayshift_api::{Code, Error};

use super::reply::{self, Refusal};
use super::state::{Peer, Shared};
use super::{api, auth, events, mcp, openapi, pages, trace, transfer};
use crate::mcp::rpc::shortened;

pub(super) fn router(shared: Arc<Shared>) -> Router {
    Router::new()
        .route("/mcp", post(mcp::post))
        .route("/api/v1/{operation}", post(api::call))
        .route("/view/{operation}", post(api::view))
        .route("/transfer/import", post(transfer::import))
        .route("/transfer/export", post(transfer::export))
        .route("/events", get(events::follow))
        .route("/openapi.json", get(describe))
        .route("/metrics", get(metrics))
        .route("/healthz", get(alive))
        .route("/readyz", get(ready))
        .merge(auth::routes())
        .merge(pages::routes(pages::visit))
        .fallback(no_such_path)
        .method_not_allowed_fallback(no_such_method)
        // Every route goes above this line.
        .layer(from_fn_with_state(shared.clone(), auth::authenticate))
        .layer(from_fn_with_state(shared.clone(), admit))
        .layer(from_fn_with_state(shared.clone(), trace::observe))
        .with_state(shared)
}

async fn admit(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let mut response = match shared.guard.check_source(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => Refusal::from(error).into_response(),
    };
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

async fn describe() -> Response {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| openapi::document().to_string());
    reply::json(StatusCode::OK, DOCUMENT.as_str())
}

async fn metrics(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], super::metrics::render(&shared))
}

async fn alive() -> Response {
    reply::json(StatusCode::OK, r#"{"status":"ok"}"#)
}

async fn ready(State(shared): State<Arc<Shared>>) -> Result<Response, Refusal> {
    if shared.draining.load(Ordering::Relaxed) {
        return Err(Error::new(Code::Unavailable, "The server is stopping").into());
    }
    if shared.probes.run(&shared, |service| Ok(service.check_storage())).await?.is_err() {
        // The cause may name a path or a host, which is not for callers with no token.
        let error = Error::new(Code::Unavailable, "The database cannot be read");
        return Err(error
            .with_hint("Time tools still work. Run `dayshift doctor` on the server")
            .into());
    }
    Ok(alive().await)
}

async fn no_such_path(
    shared: State<Arc<Shared>>,
    peer: Extension<Peer>,
    request: Request,
) -> Response {
    if reply::is_for_browser(request.headers()) {
        return pages::visit(shared, peer, request).await;
    }
    let message = format!("There is nothing at {:?}", shortened(request.uri().path()));
    let error = Error::new(Code::NotFound, message)
        .with_hint("MCP is at /mcp, and /openapi.json describes the API");
    Refusal::from(error).into_response()
}

async fn no_such_method(method: Method) -> Refusal {
    let message = format!("This path does not take {}", shortened(method.as_str()));
    let error = Error::new(Code::InvalidArgument, message)
        .with_hint("The Allow header names what it takes");
    Refusal(StatusCode::METHOD_NOT_ALLOWED, error)
}
