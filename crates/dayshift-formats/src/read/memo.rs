//! A file has few statuses, names and due dates, and has them on every row.

use std::collections::HashMap;

const MAX_ENTRIES: usize = 2000;
const MAX_TEXT: usize = 100;

/// Remembers what short texts were found to mean.
#[derive(Debug)]
pub(super) struct Memo<T>(HashMap<String, T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Copy> Memo<T> {
    pub(super) fn get(&self, text: &str) -> Option<T> {
        self.0.get(text).copied()
    }

    pub(super) fn insert(&mut self, text: &str, meaning: T) {
        if self.0.len() < MAX_ENTRIES && text.len() <= MAX_TEXT {
            self.0.insert(text.to_owned(), meaning);
        }
    }

    pub(super) fn get_or(&mut self, text: &str, find: impl FnOnce(&str) -> T) -> T {
        self.get(text).unwrap_or_else(|| {
            let meaning = find(text);
            self.insert(text, meaning);
            meaning
        })
    }
}
