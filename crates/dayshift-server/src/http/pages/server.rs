//! The pages as `dayshift serve` has them: behind its sign-in, with each caller's own client.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use dayshift_api::{Cancellation, Client, Effect, Invocation, Output, Result};
use dayshift_web::Host;
use tokio::sync::OwnedSemaphorePermit;

use super::{Visitor, upload};
use crate::http::client::PeerClient;
use crate::http::state::{Peer, Shared};
use crate::limit::Usage;

struct PeerVisitor {
    shared: Arc<Shared>,
    peer: Peer,
}

pub(in crate::http) async fn visit(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> Response {
    let visitor = PeerVisitor { shared, peer };
    let (head, body) = request.into_parts();
    let mut request = dayshift_web::Request::from_parts(head, Vec::new());
    if !dayshift_web::is_upload(&request, &visitor.host()) {
        return super::answer(visitor, Request::from_parts(request.into_parts().0, body)).await;
    }
    match upload::receive(&visitor.shared, &visitor.peer.caller, &mut request, body).await {
        Ok(()) => super::draw(visitor, request).await,
        Err(error) => dayshift_web::refuse(&request, &visitor.host(), &error).into_response(),
    }
}

impl Visitor for PeerVisitor {
    fn host(&self) -> Host {
        let mut host = self.shared.pages.clone();
        host.can_sign_out = self.peer.has_session();
        host
    }

    fn stream_place(&self) -> Result<OwnedSemaphorePermit> {
        self.shared.permit(&self.shared.streams)
    }

    async fn run<T: Send + 'static>(
        &self,
        may_change: bool,
        work: impl FnOnce(&dyn Client, &Cancellation) -> T + Send + 'static,
    ) -> Result<T> {
        let work = move |client: &PeerClient, until: &Arc<Cancellation>| {
            if may_change {
                return Ok(work(&FormClient::new(client), until));
            }
            client.count_page()?;
            Ok(work(client, until))
        };
        self.shared.run(self.peer.clone(), work).await?
    }
}

/// Counts a form as a page, and as one call when it first changes something.
///
/// A refusal comes from the call itself, so that the form can show it and keep what was typed.
struct FormClient<'a> {
    client: &'a PeerClient,
    /// Past the limit on pages, each of the form's calls counts.
    is_past_page_limit: bool,
    is_counted: AtomicBool,
}

impl<'a> FormClient<'a> {
    fn new(client: &'a PeerClient) -> Self {
        let is_past_page_limit = client.count_page().is_err();
        Self { client, is_past_page_limit, is_counted: AtomicBool::new(false) }
    }
}

impl Client for FormClient<'_> {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let changes = invocation.entry().spec.effect != Effect::Reads;
        let is_first_change = changes && !self.is_counted.load(Ordering::Relaxed);
        if is_first_change || self.is_past_page_limit {
            self.client.count_call(invocation.name(), Usage::PersonCall)?;
            self.is_counted.store(true, Ordering::Relaxed);
        }
        self.client.invoke(invocation, until)
    }
}
