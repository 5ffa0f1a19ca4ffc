//! Which other tables have rows about a TODO.
//!
//! The query that chooses a TODO also learns this, so a claim reads no table that has nothing to say.
//! For a TODO that stands alone, that spares PostgreSQL a round trip under the workspace's lock.

use dayshift_store::{Columns, Named, record};

/// The expressions that [`Ties`] reads, for a TODO called `found` in the workspace `?1`.
pub(super) static COLUMNS: Columns = Columns::of::<Ties>();

record! {
    /// Each order names an index, so that PostgreSQL uses it whatever its statistics say.
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Ties {
        #[column(Named(
            "(SELECT 1 FROM todo_comments WHERE workspace = ?1 AND todo = found.number
              ORDER BY number LIMIT 1) IS NOT NULL"
        ))]
        pub(super) has_comments: bool,
        /// Whether it depends on another TODO, or names one as related.
        #[column(Named(
            "(SELECT 1 FROM todo_links WHERE workspace = ?1 AND todo = found.number
              ORDER BY kind, target LIMIT 1) IS NOT NULL"
        ))]
        pub(super) has_links: bool,
        /// Whether another TODO does so to it.
        #[column(Named(
            "(SELECT 1 FROM todo_links WHERE target = found.number AND workspace = ?1
              ORDER BY kind, todo LIMIT 1) IS NOT NULL"
        ))]
        pub(super) is_linked_to: bool,
        /// Whether it is the TODO of a group of reports.
        #[column(Named(
            "(SELECT 1 FROM triage_groups WHERE todo = found.number AND workspace = ?1
              LIMIT 1) IS NOT NULL"
        ))]
        pub(super) has_group: bool,
    }
}

impl Ties {
    /// For a TODO of which nothing is known, so that every table is read.
    pub(super) const ANY: Self =
        Self { has_comments: true, has_links: true, is_linked_to: true, has_group: true };
}
