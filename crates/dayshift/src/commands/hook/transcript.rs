//! Finding out that Gemini CLI has compacted its context.
//!
//! No event says so: `PreCompress` comes before every turn, whether or not anything is compressed.
//! But the summary is added to the transcript.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const END_OF_SUMMARY: &str = "</state_snapshot>";
const MAX_BYTES: u64 = 16 << 20;

/// Whether a summary follows the bytes that were `read` before. It counts the rest as read.
pub(super) fn has_new_summary(path: &Path, read: &mut Option<u64>) -> Option<bool> {
    let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
    let start = read.replace(length)?.max(length.saturating_sub(MAX_BYTES));
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(start)).ok()?;
    let mut added = Vec::new();
    file.take(length.saturating_sub(start)).read_to_end(&mut added).ok()?;
    Some(String::from_utf8_lossy(&added).contains(END_OF_SUMMARY))
}
