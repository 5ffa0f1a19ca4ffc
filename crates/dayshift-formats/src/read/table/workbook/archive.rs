//! Checks a workbook's ZIP archive, before any of its parts is parsed.

use std::io::{self, Cursor, Read, Write};

use dayshift_api::Result;
use zip::ZipArchive;

use super::{damaged, too_much};
use crate::read::budget::{Budget, MAX_RECORD};
use crate::read::{MAX_BYTES, refusal};

const MAX_PARTS: usize = 20_000;
/// A parsed style or name takes many times the room of its XML.
const MAX_STYLE_BYTES: u64 = 16 << 20;
/// What the parser may keep for each tag of the parts that it reads whole.
const TAG: usize = 24;

/// Refuses another kind of archive, and one that unpacks past the limits. `budget` pays for what
/// the parser will hold.
pub(super) fn check(bytes: &[u8], budget: &mut Budget) -> Result<()> {
    // Opening it makes an entry in memory for each of these.
    if bytes.windows(4).filter(|mark| *mark == b"PK\x01\x02").count() > MAX_PARTS {
        return Err(too_much(format!("has at most {MAX_PARTS} parts")));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let has = |end: &[u8]| archive.file_names_raw().any(|name| name.ends_with(end));
    if !has(b"workbook.xml") {
        return Err(refusal("Cannot read the file: it is a ZIP archive, but no .xlsx workbook")
            .with_hint("Save an .ods, .xlsb or Numbers file as .xlsx or CSV. Unpack an archive"));
    }
    let mut unpacked = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        unpacked = unpacked.saturating_add(part.size());
        if unpacked > MAX_BYTES {
            return Err(too_much(format!("unpacks to at most {} MB", MAX_BYTES >> 20)));
        }
        let name = part.name_raw().to_ascii_lowercase();
        let is_setup = ["styles.xml", "workbook.xml", ".rels"]
            .iter()
            .any(|end| name.ends_with(end.as_bytes()));
        if is_setup && part.size() > MAX_STYLE_BYTES {
            let limit = format!("has at most {} MB of styles or names", MAX_STYLE_BYTES >> 20);
            return Err(too_much(limit));
        }
    }
    // Those sizes are only what the archive claims.
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = part.name_raw().to_ascii_lowercase();
        let claimed = part.size();
        let mut shape = XmlShape::default();
        if io::copy(&mut part.take(claimed + 1), &mut shape).map_err(damaged)? > claimed {
            return Err(damaged("a part is larger than it claims"));
        }
        if name.ends_with(b".xml") && shape.longest > MAX_RECORD {
            return Err(too_much(format!("has at most {} MB in a cell", MAX_RECORD >> 20)));
        }
        if name.ends_with(b"sharedstrings.xml") {
            budget.spend(claimed as usize + TAG * shape.tags)?;
        }
    }
    Ok(())
}

/// How many tags some XML has, and the most bytes from one to the next.
#[derive(Default)]
struct XmlShape {
    tags: usize,
    longest: usize,
    since_tag: usize,
}

impl Write for XmlShape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let tags = bytes.iter().filter(|byte| **byte == b'<').count();
        self.tags += tags;
        // This is exact to the size of a buffer.
        self.since_tag = if tags == 0 { self.since_tag + bytes.len() } else { 0 };
        self.longest = self.longest.max(self.since_tag);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
