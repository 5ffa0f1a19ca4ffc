//! The listener's signals as server-sent events.

use dayshift_api::{Cancellation, Client};
use dayshift_views::listener::{Connection, Listener, Signal};
use dayshift_views::{ResolvedWorkspace, Tone};

use crate::{Host, Request, request};

/// Where a page follows its workspace.
pub const LIVE_PATH: &str = "/live";

/// Gives `send` the pieces of an event stream, until `stop` is cancelled, `send` answers false or
/// the person may no longer look. The page then asks again, after the last cursor that it saw.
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
    // A page has room for one notice, so a burst of events is a single piece.
    let mut notice = None;
    listener.run(client, stop, |signal| {
        let mut goes_on = true;
        let piece = match signal {
            Signal::Connection(connection) => {
                goes_on = connection.label().tone != Tone::Bad;
                let name = if connection == Connection::Live { "live" } else { "lost" };
                event(name, &connection.label().text)
            }
            Signal::Notice(summary) => {
                notice = Some(event("notice", &summary.with_title()));
                return;
            }
            Signal::Changed(cursor) => {
                notice.take().unwrap_or_default() + &event("changed", &cursor)
            }
            Signal::Quiet => event("quiet", ""),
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
