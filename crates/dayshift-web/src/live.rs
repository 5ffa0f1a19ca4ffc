//! The listener's signals as server-sent events.

use dayshift_api::{Cancellation, Client};
use dayshift_views::listener::{Connection, Listener, Signal};
use dayshift_views::{ResolvedWorkspace, Tone};

use crate::{Host, Request, request};

/// Where a page follows its workspace.
pub const LIVE_PATH: &str = "/live";

/// Gives `send` the pieces of an event stream, until `stop` is cancelled, `send` answers false or
/// the person may no longer look. The page then asks again, after the last cursor that it saw.
///
/// With `brief` in the query it ends once it has caught up, for a tab that polls.
pub fn follow(
    request: &Request,
    host: &Host,
    client: &dyn Client,
    stop: &Cancellation,
    mut send: impl FnMut(String) -> bool,
) {
    let query = request::address(request).query;
    let Ok(resolved) = ResolvedWorkspace::resolve(client, query.get("workspace"), &host.workspace)
    else {
        return;
    };
    let mut listener = Listener::new(resolved.key);
    if let Some(cursor) = query.get("after") {
        listener = listener.after(cursor);
    }
    let is_brief = query.has("brief");
    // A page has room for one notice, so a burst of events is a single piece.
    let mut notice = None;
    listener.run(client, stop, |signal| {
        let (piece, goes_on) = match signal {
            Signal::Connection(connection) => {
                let name = if connection == Connection::Live { "live" } else { "lost" };
                let label = connection.label();
                (event(name, &label.text), label.tone != Tone::Bad)
            }
            Signal::Notice(summary) => {
                notice = Some(event("notice", &summary.with_title()));
                return;
            }
            Signal::Changed(cursor) => {
                (notice.take().unwrap_or_default() + &event("changed", &cursor), !is_brief)
            }
            Signal::Quiet => (event("quiet", ""), !is_brief),
            Signal::Notify(_) => return,
        };
        if !(send(piece) && goes_on) {
            stop.cancel();
        }
    });
}

fn event(name: &str, text: &str) -> String {
    format!("event: {name}\ndata: {}\n\n", text.replace(['\r', '\n'], " "))
}
