//! The web pages, over any source of a `Client`: the server's callers, or the desktop's one person.

mod loopback;
mod server;
mod upload;

use std::convert::Infallible;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::handler::Handler;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use dayshift_api::{Cancellation, Client, Code, Error, Result};
use dayshift_web::{self as web, Host};
use futures_util::stream;
use jiff::Timestamp;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tower_http::compression::CompressionLayer;

pub use loopback::LoopbackPages;
pub(super) use server::visit;

use super::reply::{self, Refusal};
use super::state::read_body;

/// A stream whose peer falls this many pieces behind is ended. The page then resumes by its cursor.
const MAX_UNSENT: usize = 16;

/// Who is looking at the pages, and how their calls are made.
trait Visitor: Send + Sync + 'static {
    fn host(&self) -> Host;

    /// One of a limited number of places for streams.
    fn stream_place(&self) -> Result<OwnedSemaphorePermit>;

    /// Runs `work` on a thread of its own, and cancels it when the future is dropped or we stop.
    /// `may_change` is false for a request that only looks.
    fn run<T: Send + 'static>(
        &self,
        may_change: bool,
        work: impl FnOnce(&dyn Client, &Cancellation) -> T + Send + 'static,
    ) -> impl Future<Output = Result<T>> + Send;
}

/// Every page's route, each leading to `visit`.
pub(super) fn routes<T: 'static, S: Clone + Send + Sync + 'static>(
    visit: impl Handler<T, S>,
) -> Router<S> {
    let asset = async |uri: Uri| web::asset(uri.path());
    // Pages are not compressed: their length would tell of private text beside what was asked.
    let router = Router::new()
        .route("/assets/{*file}", get(asset).layer(CompressionLayer::new()))
        .route(web::LIVE_PATH, get(visit.clone()));
    web::PATHS
        .iter()
        .fold(router, |router, path| router.route(path, get(visit.clone()).post(visit.clone())))
}

async fn answer(visitor: impl Visitor, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let host = visitor.host();
    let mut request = web::Request::from_parts(head, Vec::new());
    if request.uri().path() == web::LIVE_PATH {
        return follow(visitor, request, host).into_response();
    }
    if request.method() == Method::POST {
        let Ok(Ok(form)) = read_body(body).await else {
            let error = Error::new(Code::LimitExceeded, "That is too long, or did not all arrive");
            return Refusal(StatusCode::PAYLOAD_TOO_LARGE, error).into_response();
        };
        *request.body_mut() = form;
    }
    draw(visitor, request).await
}

/// Answers a request whose body has arrived.
async fn draw(visitor: impl Visitor, request: web::Request) -> Response {
    let host = visitor.host();
    let has_form = request.method() == Method::POST;
    let asked = request.clone();
    let at = host.clone();
    let page =
        visitor.run(has_form, move |client, _| web::respond(&asked, &at, client, Timestamp::now()));
    match page.await {
        Ok(page) => page.into_response(),
        Err(error) => {
            reply::retry_after(web::refuse(&request, &host, &error).into_response(), &error)
        }
    }
}

fn follow(visitor: impl Visitor, request: web::Request, host: Host) -> Result<Response, Refusal> {
    let place = visitor.stream_place()?;
    let (sender, receiver) = mpsc::channel(MAX_UNSENT);
    let watched = sender.clone();
    tokio::spawn(async move {
        let listening = visitor.run(false, move |client, stop| {
            let _place = place;
            web::follow(&request, &host, client, stop, |piece| sender.try_send(piece).is_ok());
        });
        tokio::select! {
            _ = listening => {}
            () = watched.closed() => {}
        }
    });
    let pieces = stream::unfold(receiver, async |mut receiver| {
        receiver.recv().await.map(|piece| (Ok::<_, Infallible>(piece), receiver))
    });
    let headers = [
        ("content-type", "text/event-stream"),
        ("cache-control", "no-store"),
        ("x-accel-buffering", "no"),
    ];
    Ok((headers, Body::from_stream(pieces)).into_response())
}
