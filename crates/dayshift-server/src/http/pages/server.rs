//! The pages as `dayshift serve` has them: behind its sign-in, with each caller's own client.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Extension;
use axum::extract::{Request, State};
use axum::response::Response;
use dayshift_api::{Cancellation, Client, Effect, Invocation, Output, Result};
use dayshift_web::Host;
use dayshift_work::Allowance;
use tokio::sync::OwnedSemaphorePermit;

use super::Visitor;
use crate::http::state::{Peer, Shared};

struct Caller {
    shared: Arc<Shared>,
    peer: Peer,
}

pub(in crate::http) async fn visit(
    State(shared): State<Arc<Shared>>,
    Extension(mut peer): Extension<Peer>,
    request: Request,
) -> Response {
    peer.caller.interactive = true;
    super::answer(Caller { shared, peer }, request).await
}

impl Visitor for Caller {
    fn host(&self) -> Host {
        let mut host = self.shared.pages.clone();
        host.can_sign_out = self.peer.has_session();
        host
    }

    fn stream_place(&self) -> Result<OwnedSemaphorePermit> {
        self.shared.take(&self.shared.streams)
    }

    async fn run<T: Send + 'static>(
        &self,
        may_change: bool,
        work: impl FnOnce(&dyn Client, &Cancellation) -> T + Send + 'static,
    ) -> Result<T> {
        let counted = self.shared.client(&self.peer);
        let peer = Peer { rate_limited: false, ..self.peer.clone() };
        let owes = AtomicBool::new(may_change);
        let service = self.shared.service.clone();
        let caller = self.peer.caller.clone();
        let work = move |free: &dyn Client, until: &Cancellation| {
            match service.spend(&caller, Allowance::Pages) {
                Ok(()) => Ok(work(&Metered { free, counted: &counted, owes }, until)),
                // To refuse a form outright would lose what was typed, so each of its calls counts.
                Err(_) if may_change => Ok(work(&counted, until)),
                Err(error) => Err(error),
            }
        };
        self.shared.run(peer, work).await?
    }
}

/// Counts a form as one call against the rate limit, and a page's reads as none.
struct Metered<'a> {
    free: &'a dyn Client,
    counted: &'a dyn Client,
    owes: AtomicBool,
}

impl Client for Metered<'_> {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let changes = invocation.entry().spec.effect != Effect::Reads;
        if !(changes && self.owes.load(Ordering::Relaxed)) {
            return self.free.invoke(invocation, until);
        }
        // A refused call settles nothing, or the form's next call would get past the limit.
        let answer = self.counted.invoke(invocation, until);
        self.owes.store(answer.is_err(), Ordering::Relaxed);
        answer
    }
}
