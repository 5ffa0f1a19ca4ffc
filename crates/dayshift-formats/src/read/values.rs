//! The named texts of one item, in a single buffer: an import holds millions of them.

use std::borrow::Cow;

use super::field::{Field, Meaning};

/// Clean texts that are not blank, the foremost first.
#[derive(Debug, Default)]
pub(super) struct Values {
    buffer: String,
    slots: Vec<Slot>,
    /// A bit for each field that may be here. Most that are asked for are not.
    fields: u64,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    name: &'static str,
    rank: u32,
    field: Field,
    shape: Shape,
    start: u32,
    end: u32,
}

impl Slot {
    fn meaning(&self) -> Meaning {
        Meaning { field: self.field, rank: self.rank, name: self.name }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Text that may be a list, with separators or as JSON.
    Cell,
    /// The first entry of a list. No entry is split again.
    First,
    /// A later entry of the same list.
    Next,
}

impl Values {
    pub(super) fn with_capacity(count: usize, bytes: usize) -> Self {
        Self { buffer: String::with_capacity(bytes), slots: Vec::with_capacity(count), fields: 0 }
    }

    /// Adds a text after the others of its rank.
    pub(super) fn push(&mut self, meaning: Meaning, shape: Shape, text: &str) {
        let at = self.slots.partition_point(|slot| slot.rank <= meaning.rank);
        self.insert(at, meaning, shape, text);
    }

    /// Adds a list after the others of its rank.
    pub(super) fn push_list(
        &mut self,
        meaning: Meaning,
        entries: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let later = self.slots.partition_point(|slot| slot.rank <= meaning.rank);
        let start = self.slots.len();
        for entry in entries {
            let shape = if self.slots.len() == start { Shape::First } else { Shape::Next };
            self.insert(self.slots.len(), meaning, shape, entry.as_ref());
        }
        self.slots[later..].rotate_left(start - later);
    }

    /// Adds a cell before all others.
    pub(super) fn push_first(&mut self, field: Field, text: &str) {
        self.insert(0, field.into(), Shape::Cell, text);
    }

    fn insert(&mut self, at: usize, meaning: Meaning, shape: Shape, text: &str) {
        if text.is_empty() {
            return;
        }
        let Meaning { field, rank, name } = meaning;
        let (start, end) = self.store(text);
        self.slots.insert(at, Slot { name, rank, field, shape, start, end });
        self.fields |= bit(field);
    }

    /// The limit on a file's size keeps these within 32 bits.
    fn store(&mut self, text: &str) -> (u32, u32) {
        let start = self.buffer.len();
        self.buffer.push_str(text);
        (start as u32, self.buffer.len() as u32)
    }

    fn text(&self, slot: &Slot) -> &str {
        &self.buffer[slot.start as usize..slot.end as usize]
    }

    fn slots_if_it_has(&self, field: Field) -> &[Slot] {
        if self.fields & bit(field) == 0 { &[] } else { &self.slots }
    }

    /// A field's cells, and the entries of its lists.
    pub(super) fn entries(&self, field: Field) -> impl Iterator<Item = (Shape, &str)> {
        let own = self.slots_if_it_has(field).iter().filter(move |slot| slot.field == field);
        own.map(|slot| (slot.shape, self.text(slot)))
    }

    /// A field's values, each with the name that it came under. A list is one, in Markdown.
    pub(super) fn texts(&self, field: Field) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
        let lists = self.slots_if_it_has(field).chunk_by(|_, slot| slot.shape == Shape::Next);
        lists.filter(move |list| list[0].field == field).map(|list| match list {
            [only] => (only.name, self.text(only).into()),
            _ => {
                let lines = list.iter().map(|slot| format!("- {}", self.text(slot)));
                (list[0].name, Vec::from_iter(lines).join("\n").into())
            }
        })
    }

    /// Lets `change` give each text of a field another field, or return another text for it.
    pub(super) fn change(
        &mut self,
        field: Field,
        mut change: impl FnMut(&mut Meaning, &str) -> Option<String>,
    ) {
        for at in 0..self.slots_if_it_has(field).len() {
            let mut slot = self.slots[at];
            if slot.field != field {
                continue;
            }
            let mut meaning = slot.meaning();
            if let Some(text) = change(&mut meaning, self.text(&slot)) {
                (slot.start, slot.end) = self.store(&text);
            }
            self.slots[at] = Slot { field: meaning.field, ..slot };
            self.fields |= bit(meaning.field);
        }
    }

    /// Takes out the texts that `is_taken` picks.
    pub(super) fn take_if(
        &mut self,
        is_taken: impl Fn(Meaning, &str) -> bool,
    ) -> Vec<(Meaning, String)> {
        let mut taken = Vec::new();
        if !self.slots.iter().any(|slot| is_taken(slot.meaning(), self.text(slot))) {
            return taken;
        }
        let mut kept = Self::with_capacity(self.slots.len(), self.buffer.len());
        for slot in &self.slots {
            let text = self.text(slot);
            if is_taken(slot.meaning(), text) {
                taken.push((slot.meaning(), text.to_owned()));
            } else {
                kept.insert(kept.slots.len(), slot.meaning(), slot.shape, text);
            }
        }
        *self = kept;
        taken
    }

    /// All its texts, run together.
    pub(super) fn as_bytes(&self) -> &[u8] {
        self.buffer.as_bytes()
    }

    pub(super) fn shrink(&mut self) {
        self.buffer.shrink_to_fit();
        self.slots.shrink_to_fit();
    }

    /// The memory that it takes once it has shrunk.
    pub(super) fn weight(&self) -> usize {
        self.buffer.len() + size_of_val(self.slots.as_slice()) + 32
    }
}

fn bit(field: Field) -> u64 {
    1 << field as u8
}
