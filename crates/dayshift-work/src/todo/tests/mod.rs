//! TODOs as a client sees them, on both databases.

mod clock;
mod editing;
mod history;
mod insight;
mod leases;
mod links;
mod lists;
mod model;
mod tangles;
mod timing;
