//! TODOs as a client sees them, on both databases.

mod attempts;
mod briefings;
mod choosing;
mod claims;
mod clock;
mod editing;
mod finding;
mod history;
mod holders;
mod holds;
mod idle;
mod insight;
mod landing;
mod leases;
mod links;
mod lists;
mod loops;
mod model;
mod plans;
mod shortcuts;
mod steps;
mod tangles;
mod timing;
mod waiting;
