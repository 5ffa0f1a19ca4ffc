//! Which rows of a list are ticked.

/// What is kept of a ticked row.
pub trait Tick: Sized {
    /// The list's rows.
    type Row;

    /// The row as it is shown, if it can be ticked.
    fn of_row(row: &Self::Row) -> Option<Self>;

    /// The row's id.
    fn id(&self) -> &str;
}

/// Ticked rows, in the order of ticking. They outlast a reload, since they are not positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticks<T>(Vec<T>);

impl<T> Default for Ticks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Tick> Ticks<T> {
    /// The rows, as they were last shown.
    pub fn rows(&self) -> &[T] {
        &self.0
    }

    /// Whether `id` is ticked.
    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|ticked| ticked.id() == id)
    }

    /// Ticks or unticks a row, if it can be ticked.
    pub fn toggle(&mut self, row: &T::Row) {
        let Some(tick) = T::of_row(row) else { return };
        if self.has(tick.id()) {
            self.untick(tick.id());
        } else {
            self.0.push(tick);
        }
    }

    /// Takes the tick off `id`, if it has one.
    pub fn untick(&mut self, id: &str) {
        self.0.retain(|ticked| ticked.id() != id);
    }

    /// Ticks every row from the one ticked last to `rows[to]`.
    pub fn extend_to(&mut self, rows: &[T::Row], to: usize) {
        let last = self.0.last().map(T::id);
        let is_last = |row| T::of_row(row).is_some_and(|tick| Some(tick.id()) == last);
        let from = rows.iter().position(is_last).unwrap_or(to);
        for tick in rows.iter().take(from.max(to) + 1).skip(from.min(to)).filter_map(T::of_row) {
            if !self.has(tick.id()) {
                self.0.push(tick);
            }
        }
    }

    /// Follows rows that were loaded anew: one that is no longer shown is no longer ticked.
    pub fn keep_among<'a>(&mut self, rows: impl IntoIterator<Item = &'a T::Row>)
    where
        T::Row: 'a,
    {
        if self.0.is_empty() {
            return;
        }
        let mut shown = Vec::from_iter(rows.into_iter().filter_map(T::of_row));
        let as_shown = |ticked: &T| {
            let place = shown.iter().position(|row| row.id() == ticked.id())?;
            Some(shown.swap_remove(place))
        };
        self.0 = self.0.iter().filter_map(as_shown).collect();
    }
}
