//! JSON, one record at a time. A tree of a whole file would take many times the file's size.
//!
//! A value that is too large to parse at once is outlined: its objects are read, and each of its
//! lists is left in the text, to be gone through later.

use dayshift_api::{Error, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::Object;
use crate::read::budget::{Budget, MAX_RECORD, record_too_large};
use crate::read::draft::into_elements;
use crate::read::refusal;
use crate::read::source::Source;

/// A value that ends within this many bytes is parsed without being measured first.
const WINDOW: usize = 64 << 10;
/// How deep outlines and their objects may nest. Each level goes through the text again.
const MAX_DEPTH: usize = 8;
/// What an outline counts for each of its keys, against [`MAX_RECORD`].
const KEY_BYTES: usize = 64;

/// A value of the file.
pub(super) struct Part {
    pub(super) value: Value,
    pub(super) detail: Detail,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Whole,
    /// Each list that is not empty holds one object, which says where the list is.
    Outline {
        depth: usize,
    },
}

/// The entries of a list, which [`Stream::next`] hands out.
pub(super) enum List {
    Parsed(std::vec::IntoIter<Value>),
    InText { position: usize, is_started: bool, depth: usize },
}

impl List {
    /// `value` is of a part with that `detail`.
    pub(super) fn new(value: Value, detail: Detail) -> Self {
        match (detail, value.get(0).and_then(|first| first["position"].as_u64())) {
            (Detail::Outline { depth }, Some(position)) => Self::at(position as usize, depth),
            (Detail::Outline { .. }, None) => Self::Parsed(Vec::new().into_iter()),
            (Detail::Whole, _) => Self::Parsed(into_elements(value).into_iter()),
        }
    }

    /// The list whose bracket is at `position`.
    pub(super) fn at(position: usize, depth: usize) -> Self {
        Self::InText { position: position + 1, is_started: false, depth }
    }

    /// How far it has been read in the text, if it is there.
    pub(super) fn position(&self) -> Option<usize> {
        match self {
            Self::Parsed(_) => None,
            Self::InText { position, .. } => Some(*position),
        }
    }
}

pub(super) struct Stream {
    source: Source,
    budget: Budget,
}

impl Stream {
    pub(super) fn new(text: String, budget: &Budget) -> Result<Self> {
        Ok(Self { source: Source::new(text.into_bytes(), budget)?, budget: budget.part() })
    }

    /// The first sign from `position` on, and where it is.
    pub(super) fn sign(&self, position: usize) -> (Option<u8>, usize) {
        let rest = self.source.after(position);
        let trimmed = rest.trim_ascii_start();
        (trimmed.first().copied(), position + rest.len() - trimmed.len())
    }

    /// Whether no value follows `position`.
    pub(super) fn is_end(&self, position: usize) -> bool {
        matches!(self.source.after(position).trim_ascii(), b"" | b"]")
    }

    /// Lets go of the text before `position`, and gives the number of its line.
    pub(super) fn advance_to(&mut self, position: usize) -> usize {
        self.source.advance_to(position);
        self.source.line()
    }

    /// A list's next entry. The text before it is let go, so lists are read in the file's order.
    pub(super) fn next(&mut self, list: &mut List) -> Result<Option<Part>> {
        if let Some(position) = list.position() {
            self.source.advance_to(position);
        }
        self.next_keeping_text(list)
    }

    /// The same, for lists that are read in another order.
    pub(super) fn next_keeping_text(&self, list: &mut List) -> Result<Option<Part>> {
        let (position, is_started, depth) = match list {
            List::InText { position, is_started, depth } => (position, is_started, *depth),
            List::Parsed(values) => {
                return Ok(values.next().map(|value| Part { value, detail: Detail::Whole }));
            }
        };
        let start = match self.sign(*position) {
            (Some(b']'), end) => {
                *position = end + 1;
                return Ok(None);
            }
            (Some(b','), comma) if *is_started => self.sign(comma + 1).1,
            (_, start) if !*is_started => start,
            (_, other) => return Err(self.malformed("expected `,` or `]`", other)),
        };
        let (part, end) = self.part(start, depth)?;
        *position = end;
        *is_started = true;
        Ok(Some(part))
    }

    /// The value that starts at `start` inside `depth` outlines, and where it ends.
    pub(super) fn part(&self, start: usize, depth: usize) -> Result<(Part, usize)> {
        let whole = |(value, end)| (Part { value, detail: Detail::Whole }, end);
        let rest = self.source.after(start);
        if rest.len() > WINDOW {
            let mut values = serde_json::Deserializer::from_slice(&rest[..WINDOW]).into_iter();
            match values.next() {
                Some(Ok(value)) if values.byte_offset() < WINDOW => {
                    return Ok(whole((value, start + values.byte_offset())));
                }
                Some(Err(error)) if !error.is_eof() => return Err(self.failed(&error, start)),
                _ => {}
            }
            let (IgnoredAny, end) = self.parse(start)?;
            if self.budget.check_record(&rest[..end - start], "").is_err() {
                let value = self.outline(start, depth, &mut 0)?.0;
                return Ok((Part { value, detail: Detail::Outline { depth: depth + 1 } }, end));
            }
        }
        self.parse(start).map(whole)
    }

    /// `size` counts the bytes that the outline holds.
    fn outline(&self, start: usize, depth: usize, size: &mut usize) -> Result<(Value, usize)> {
        let too_large = || record_too_large(&format!("line {}", self.source.line_at(start).0));
        if depth > MAX_DEPTH {
            return Err(too_large());
        }
        if self.sign(start).0 == Some(b'{') {
            return self.outline_object(start, depth, size);
        }
        let (IgnoredAny, end) = self.parse(start)?;
        let is_list = self.sign(start).0 == Some(b'[');
        *size += if is_list { KEY_BYTES } else { end - start };
        if *size > MAX_RECORD {
            Err(too_large())
        } else if !is_list {
            self.parse(start)
        } else if self.sign(start + 1).0 == Some(b']') {
            Ok((json!([]), end))
        } else {
            Ok((json!([{ "position": start }]), end))
        }
    }

    /// The object is known to be valid JSON.
    fn outline_object(
        &self,
        start: usize,
        depth: usize,
        size: &mut usize,
    ) -> Result<(Value, usize)> {
        let mut object = Object::new();
        let mut position = start + 1;
        loop {
            position = match self.sign(position) {
                (Some(b'}'), end) => return Ok((object.into(), end + 1)),
                (Some(b','), comma) => self.sign(comma + 1).1,
                (_, key) => key,
            };
            *size += KEY_BYTES;
            let (key, end) = self.outline(position, depth, size)?;
            let colon = self.sign(end).1;
            let (value, end) = self.outline(self.sign(colon + 1).1, depth + 1, size)?;
            object.insert(key.as_str().unwrap_or_default().to_owned(), value);
            position = end;
        }
    }

    fn parse<T: DeserializeOwned>(&self, start: usize) -> Result<(T, usize)> {
        let mut values = serde_json::Deserializer::from_slice(self.source.after(start)).into_iter();
        match values.next() {
            Some(Ok(value)) => Ok((value, start + values.byte_offset())),
            Some(Err(error)) => Err(self.failed(&error, start)),
            None => Err(self.malformed("expected a value", self.sign(start).1)),
        }
    }

    /// The parser counts its lines and columns from `start`.
    fn failed(&self, error: &serde_json::Error, start: usize) -> Error {
        let rest = self.source.after(start);
        let lines = rest.split_inclusive(|byte| *byte == b'\n');
        let before: usize = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
        let offset = before + error.column().saturating_sub(1);
        let offset = if error.is_eof() { rest.len() } else { offset.min(rest.len()) };
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        self.malformed(cause, start + offset)
    }

    fn malformed(&self, cause: &str, position: usize) -> Error {
        let (line, line_start) = self.source.line_at(position);
        let column = position - line_start + 1;
        let hint = match self.source.after(position) {
            [] => "The file is cut short. Export it again",
            rest if rest.starts_with(b"<<<<<<<") => "Resolve the merge conflict first",
            _ => "Mend that line",
        };
        refusal(format!("The file is not valid JSON: {cause} at line {line} column {column}"))
            .with_hint(hint)
    }
}
