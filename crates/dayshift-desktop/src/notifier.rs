//! Native notifications, from the shared event listener.

use std::sync::Arc;

use dayshift_api::{Cancellation, Client, Code};
use dayshift_views::label::escape_controls;
use dayshift_views::listener::{Connection, Listener, Signal};

use crate::platform;

/// Follows one workspace until it is dropped.
pub(crate) struct Notifier {
    pub(crate) workspace: String,
    stop: Arc<Cancellation>,
}

impl Notifier {
    /// `signed_out` is called when the sign-in has lapsed.
    pub(crate) fn start(
        client: Arc<dyn Client>,
        workspace: String,
        notifies: bool,
        signed_out: impl Fn() + Send + 'static,
    ) -> Self {
        let stop = Arc::new(Cancellation::default());
        let listener = Listener::new(&workspace);
        let until = stop.clone();
        std::thread::spawn(move || {
            listener.run(&*client, &until, |signal| match signal {
                Signal::Notify(news) if notifies => show(&news.title, &news.body),
                Signal::Connection(Connection::Lost(why)) if why.code == Code::Unauthorized => {
                    signed_out();
                }
                _ => {}
            });
        });
        Self { workspace, stop }
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

/// Raises a notification. It waits for the desktop, so keep it off the window's thread.
pub(crate) fn show(title: &str, body: &str) {
    let mut notification = notify_rust::Notification::new();
    notification.appname("Dayshift").icon("mcp-web").summary(&escape_controls(title));
    // A desktop with no notification service still has the page's own status line.
    let _ = notification.body(&platform::notification_body(&escape_controls(body))).show();
}
