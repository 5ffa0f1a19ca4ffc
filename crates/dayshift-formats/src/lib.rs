//! Other trackers' files, read into one neutral list of [`Item`]s, and TODOs written for other
//! programs.
//!
//! ```
//! use dayshift_formats::{Format, Options, read_bytes};
//! use dayshift_time::{phrase::Reader, zone::Zones};
//!
//! let zones = Zones::bundled();
//! let dates = Reader::new("2026-03-11T10:30[UTC]".parse()?, &zones);
//! let batch = read_bytes(b"Task;Due\nShip it;31.03.2026\n", &dates, &Options::default())?;
//! assert_eq!(batch.format, Format::Spreadsheet);
//! assert_eq!(batch.items[0].title, "Ship it");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod item;
pub mod markdown;
mod read;
mod write;

pub use dayshift_api::work::ImportReport as Report;
pub use dayshift_time::phrase::DateOrder;
pub use item::{Batch, Comment, Due, Format, Item, Requirement};
pub use read::plan::files::{name_in_repository, pack_upload};
pub use read::plan::read_requirements;
pub use read::{
    MAX_BYTES, MAX_ITEMS, Options, check_size, needs_packing, pack, read_bytes, read_path,
};
pub use write::{Layout, Writer};
