//! TODOs for other programs and for people.

mod calendar;
mod markdown;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use dayshift_api::work::Step;
use dayshift_time::text::iso_seconds;
use jiff::Timestamp;
use jiff::tz::TimeZone;

pub(crate) use self::table::is_formula;
use crate::{Due, Item};

/// How items are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A row for each item, which [`crate::read_bytes`] reads back. No cell is a formula.
    Csv,
    /// A section for each item.
    Markdown,
    /// An iCalendar `VTODO` for each item.
    Calendar,
}

impl Layout {
    /// The layout with this name or file ending, in any case.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "markdown" | "md" => Some(Self::Markdown),
            "ics" | "ical" => Some(Self::Calendar),
            _ => None,
        }
    }

    /// A name that [`Self::named`] knows it by.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Markdown => "markdown",
            Self::Calendar => "ics",
        }
    }
}

/// Writes items one at a time.
///
/// ```
/// use dayshift_formats::{Item, Layout, Writer};
///
/// let mut item = Item::default();
/// item.key = "T-1".into();
/// item.title = "Ship it".into();
/// let mut writer = Writer::new(Layout::Markdown, "shop", jiff::tz::TimeZone::UTC, Vec::new())?;
/// writer.write(&item)?;
/// assert!(String::from_utf8(writer.finish()?)?.starts_with("# shop\n\n## T-1 Ship it\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    layout: Layout,
    zone: TimeZone,
    out: W,
}

impl<W: Write> Writer<W> {
    /// Starts the list called `name`, whose times are shown in `zone`.
    pub fn new(layout: Layout, name: &str, zone: TimeZone, mut out: W) -> io::Result<Self> {
        let start = match layout {
            Layout::Csv => table::header()?,
            Layout::Markdown => markdown::header(name).into_bytes(),
            Layout::Calendar => calendar::header(name).into_bytes(),
        };
        out.write_all(&start)?;
        Ok(Self { layout, zone, out })
    }

    /// Adds an item.
    pub fn write(&mut self, item: &Item) -> io::Result<()> {
        let bytes = match self.layout {
            Layout::Csv => table::row(item, &self.zone)?,
            Layout::Markdown => without_controls(&markdown::section(item, &self.zone)).into_bytes(),
            Layout::Calendar => without_controls(&calendar::todo(item, &self.zone)).into_bytes(),
        };
        self.out.write_all(&bytes)
    }

    /// Ends the list.
    pub fn finish(mut self) -> io::Result<W> {
        if self.layout == Layout::Calendar {
            self.out.write_all(calendar::FOOTER.as_bytes())?;
        }
        self.out.flush()?;
        Ok(self.out)
    }
}

/// Steps as a Markdown task list.
pub(crate) fn checklist(steps: &[Step]) -> String {
    let line = |step: &Step| format!("- [{}] {}", if step.done { 'x' } else { ' ' }, step.text);
    steps.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Text that is safe to show in a terminal, where an export may be bound.
fn without_controls(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t'), "")
}

fn moment(at: Option<Timestamp>, zone: &TimeZone) -> String {
    at.map(|at| iso_seconds(&at.to_zoned_datetime(zone.clone()))).unwrap_or_default()
}

fn due(item: &Item, zone: &TimeZone) -> String {
    match item.due {
        Some(Due::Day(day)) => day.to_string(),
        Some(Due::At(at)) => moment(Some(at), zone),
        None => String::new(),
    }
}
