//! The one list of migrations.
//!
//! A released migration never changes: add another. These words stand for what differs:
//!
//! | word | meaning |
//! | --- | --- |
//! | `{serial}` | A primary key that numbers itself. |
//! | `{bytewise}` | Text that sorts by its bytes, whatever the server's locale. |
//! | `{compact}` | After a table of short rows: keep them in the primary key's own index. |
//! | `{search}` | The word index of [`super::search`]. |
//! | `{prefixes}` | Adding short prefixes to that index. |

use dayshift_api::{Error, Result};

use crate::connection::Dialect;
use crate::search;
use crate::tx::{Observer, Tx};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/0001_queue.sql"),
    include_str!("../migrations/0002_similar.sql"),
    include_str!("../migrations/0003_requirements.sql"),
    include_str!("../migrations/0004_triage.sql"),
    include_str!("../migrations/0005_flow.sql"),
    include_str!("../migrations/0006_access.sql"),
    include_str!("../migrations/0007_people.sql"),
    include_str!("../migrations/0008_repositories.sql"),
    include_str!("../migrations/0009_holders.sql"),
    include_str!("../migrations/0010_triage_keys.sql"),
    include_str!("../migrations/0011_idempotency.sql"),
    include_str!("../migrations/0012_unattended.sql"),
    include_str!("../migrations/0013_crew.sql"),
    include_str!("../migrations/0014_triage_search.sql"),
    include_str!("../migrations/0015_long_writes.sql"),
    include_str!("../migrations/0016_lists.sql"),
    include_str!("../migrations/0017_prefixes.sql"),
];

/// The version of the schema that this program uses.
pub const VERSION: i64 = MIGRATIONS.len() as i64;

/// The first version that has the table `long_writes`.
pub(super) const LONG_WRITES_SINCE: i64 = 15;

/// Brings the schema up from `version`, which `tx` read under the lock that it holds.
pub(super) fn migrate(tx: Tx, version: i64, observer: &dyn Observer) -> Result<()> {
    if version >= VERSION {
        return Ok(());
    }
    let (serial, bytewise, compact, record) = match tx.dialect() {
        Dialect::Sqlite => {
            ("INTEGER PRIMARY KEY", "TEXT", "WITHOUT ROWID", "PRAGMA user_version =")
        }
        Dialect::Postgres => (
            "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            r#"TEXT COLLATE "C""#,
            "",
            // Under logical replication, a table with no key could not be changed otherwise.
            "ALTER TABLE dayshift_schema REPLICA IDENTITY FULL;
             DELETE FROM dayshift_schema; INSERT INTO dayshift_schema SELECT",
        ),
    };
    for migration in MIGRATIONS.iter().skip(usize::try_from(version).unwrap_or(0)) {
        let sql = migration
            .replace("{serial}", serial)
            .replace("{bytewise}", bytewise)
            .replace("{compact}", compact)
            .replace("{search}", search::definition(tx.dialect()))
            .replace("{prefixes}", search::with_prefixes(tx.dialect()));
        tx.batch(&sql)?;
    }
    observer.migrated(&tx, version)?;
    tx.batch(&format!("{record} {VERSION}"))?;
    tx.commit()
}

pub(super) fn too_new(version: i64) -> Error {
    crate::error::unavailable(
        format!(
            "A newer Dayshift has upgraded the database: its schema is version {version}, and this program knows up to {VERSION}"
        ),
        "Upgrade Dayshift, or restart it if you already have",
    )
}
