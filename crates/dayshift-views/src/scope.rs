//! What every view knows: the workspace, the person and the time.

use dayshift_api::access::{Identity, Whoami};
use dayshift_api::work::{EventsWait, InboxCount, Workspace, WorkspaceGet};
use dayshift_api::{Client, Operation, Result};
use dayshift_time::Warnings;
use dayshift_time::zone::Zones;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

/// One workspace, as one person sees it at one moment.
#[derive(Clone, Debug)]
pub struct Scope {
    /// What to pass as `workspace`: a name, or a repository's path.
    pub key: String,
    /// Its name, settings and counts.
    pub workspace: Workspace,
    /// Who is looking, and their role here.
    pub identity: Identity,
    /// Its latest event, which was read before anything that is shown with this scope.
    pub cursor: String,
    /// How many items the inbox has, in all the person's workspaces.
    pub inbox: u64,
    /// The time in the workspace's zone.
    pub now: ZonedDateTime,
}

impl Scope {
    /// Looks the workspace up. One that does not exist yet is empty, and one that was renamed is
    /// found by its old name too.
    pub fn load(client: &dyn Client, key: &str, now: Timestamp) -> Result<Self> {
        let get = |key: &str| client.run(&WorkspaceGet { workspace: Some(key.to_owned()) });
        let workspace = get(key)?;
        if let Some(name) = &workspace.renamed_to {
            return Self::of(client, name, get(name)?, now);
        }
        Self::of(client, key, workspace, now)
    }

    fn of(client: &dyn Client, key: &str, workspace: Workspace, now: Timestamp) -> Result<Self> {
        let identity = client.run(&Whoami { workspace: Some(key.to_owned()) })?;
        let after = Some("now".to_owned());
        let latest = EventsWait { after, workspace: Some(key.to_owned()), ..EventsWait::default() };
        let cursor = client.run(&latest)?.cursor;
        let inbox = client.run(&InboxCount::default())?.total;
        let now = now.to_zoned_datetime(zone(&workspace.timezone));
        Ok(Self { key: key.to_owned(), workspace, identity, cursor, inbox, now })
    }

    /// Whether the person's role allows the operation `O`. The service has the last word.
    pub fn may<O: Operation>(&self) -> bool {
        self.identity.role >= Some(O::SPEC.role)
    }

    /// An instant in the workspace's zone.
    pub fn zoned(&self, moment: Timestamp) -> ZonedDateTime {
        moment.to_zoned_datetime(self.now.time_zone().clone())
    }

    /// The argument `workspace` for a call.
    pub fn argument(&self) -> Option<String> {
        Some(self.key.clone())
    }
}

/// The rules of a zone that an answer named. A newer server's newest zone is taken as UTC.
pub(crate) fn zone(name: &str) -> TimeZone {
    let found = Zones::bundled().find(name, &mut Warnings::new());
    found.map_or(TimeZone::UTC, |zone| zone.rules().clone())
}

/// What a person typed into a box, unless it is blank.
pub(crate) fn non_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}
