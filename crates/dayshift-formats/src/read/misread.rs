//! The keys that earlier releases gave to rows whose titles it read wrongly.

use super::finish::MAX_TITLE;
use super::links::digest;
use super::text::{cut, one_line};
use crate::{Format, Item};

impl Item {
    /// The key that it has under the source `csv`, if an earlier release misread it.
    pub fn misread_key(&self, format: Format) -> Option<String> {
        let title = match format {
            // A translated export was taken for a plain table, with descriptions for titles.
            Format::Jira => one_line(self.body.split("\n\n## Environment\n").next()?),
            // The quotes of a quotation that started a cell were dropped.
            Format::Spreadsheet if self.title.starts_with('"') => self.title.replacen('"', "", 2),
            _ => return None,
        };
        if cut(&title, MAX_TITLE).1.is_empty() {
            return Some(digest(&title));
        }
        Some(digest(&format!("{}…", cut(&title, MAX_TITLE - 1).0)))
    }
}
