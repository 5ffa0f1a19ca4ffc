//! TODOs as a client sees them, on both databases.

mod editing;
