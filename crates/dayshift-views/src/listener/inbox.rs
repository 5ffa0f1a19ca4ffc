//! Noticing that the inbox has changed, which another workspace's events may do.

use dayshift_api::Client;
use dayshift_api::work::InboxCount;

/// The inbox's digest when it was last looked at.
#[derive(Debug, Default)]
pub(super) struct InboxWatch(Option<String>);

impl InboxWatch {
    /// Whether it differs from the last look. A look that fails is made up for by the next.
    pub(super) fn has_changed(&mut self, client: &dyn Client) -> bool {
        let Ok(size) = client.run(&InboxCount::default()) else { return false };
        let before = self.0.replace(size.digest);
        before.is_some() && before != self.0
    }
}
