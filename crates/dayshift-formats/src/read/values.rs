//! The named texts of one item. An import holds millions of them, so none has memory of its own.
//!
//! Neighbouring items share one block of text, which is freed whole. Blocks for single items would
//! leave holes all over the heap, each a little too small for what comes next.

use std::borrow::Cow;
use std::rc::Rc;

use super::field::{Field, Meaning};

/// How many items are pooled at a time.
pub(super) const BATCH: usize = 256;
/// About how large a shared block is, at most.
const BLOCK: usize = 1 << 20;

/// Clean texts that are not blank, the foremost first.
#[derive(Debug, Default)]
pub(super) struct Values {
    block: Option<Rc<String>>,
    /// What was added since it was last pooled.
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
    is_in_block: bool,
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
        Self {
            buffer: String::with_capacity(bytes),
            slots: Vec::with_capacity(count),
            ..Self::default()
        }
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
        self.slots.insert(at, Slot { name, rank, field, shape, is_in_block: false, start, end });
        self.fields |= bit(field);
    }

    /// The limit on a file's size keeps these within 32 bits.
    fn store(&mut self, text: &str) -> (u32, u32) {
        let start = self.buffer.len();
        self.buffer.push_str(text);
        (start as u32, self.buffer.len() as u32)
    }

    fn text(&self, slot: &Slot) -> &str {
        let text = self.block.as_deref().filter(|_| slot.is_in_block).unwrap_or(&self.buffer);
        &text[slot.start as usize..slot.end as usize]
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
                slot.is_in_block = false;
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
        let mut slots = std::mem::take(&mut self.slots);
        slots.retain(|slot| {
            let is_taken = is_taken(slot.meaning(), self.text(slot));
            if is_taken {
                taken.push((slot.meaning(), self.text(slot).to_owned()));
            }
            !is_taken
        });
        self.slots = slots;
        taken
    }

    /// All its texts, run together.
    pub(super) fn joined(&self) -> String {
        self.slots.iter().map(|slot| self.text(slot)).collect()
    }

    /// The bytes of its texts.
    pub(super) fn len(&self) -> usize {
        self.slots.iter().map(|slot| (slot.end - slot.start) as usize).sum()
    }

    /// The memory that it takes once it is pooled.
    pub(super) fn weight(&self) -> usize {
        self.len() + size_of_val(self.slots.as_slice()) + 16
    }

    pub(super) fn is_pooled(&self) -> bool {
        self.buffer.is_empty()
    }

    /// Makes room for exactly `count` more texts.
    pub(super) fn reserve(&mut self, count: usize) {
        self.slots.reserve_exact(count);
    }

    /// Copies its texts to the end of `block`, which must then become its own.
    fn move_to(&mut self, block: &mut String) {
        for at in 0..self.slots.len() {
            let slot = self.slots[at];
            let start = block.len() as u32;
            block.push_str(self.text(&slot));
            self.slots[at] = Slot { is_in_block: true, start, end: block.len() as u32, ..slot };
        }
        self.buffer = String::new();
        if self.slots.capacity() > self.slots.len() {
            self.slots = self.slots.clone();
        }
    }
}

/// Moves the texts of neighbouring items into shared blocks, without what was taken or changed.
pub(super) fn pool<'a>(all: impl Iterator<Item = &'a mut Values>) {
    let mut all = all.peekable();
    while all.peek().is_some() {
        let mut group = Vec::new();
        let mut size = 0;
        while let Some(values) = all.next_if(|_| size < BLOCK) {
            size += values.len();
            group.push(values);
        }
        let mut block = String::with_capacity(size);
        for values in &mut group {
            values.move_to(&mut block);
        }
        let block = Rc::new(block);
        for values in group {
            values.block = Some(Rc::clone(&block));
        }
    }
}

/// The last entries of a growing list, each time that they make a batch.
pub(super) fn latest_batch<T>(list: &mut [T]) -> &mut [T] {
    let length = list.len();
    let is_due = length > 0 && length.is_multiple_of(BATCH);
    &mut list[if is_due { length - BATCH } else { length }..]
}

fn bit(field: Field) -> u64 {
    1 << field as u8
}
