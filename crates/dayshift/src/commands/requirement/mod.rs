//! The two requirement commands that also read and write the caller's files.

mod files;
pub(super) mod generate;
pub(crate) mod import;
