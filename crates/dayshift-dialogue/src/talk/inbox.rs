//! Reading the inbox out, an item at a time.

use dayshift_api::{Code, Result};
use dayshift_views::inbox::{Inbox, InboxDetail, InboxRow};
use dayshift_views::{RowRange, Scope, spoken};
use jiff::Timestamp;

use super::{Conversation, MaybeReply};
use crate::language::grammar;
use crate::language::reference::{self, Likeness, Reference};
use crate::language::sentence::Sentence;
use crate::language::words::Word;
use crate::state::{HeardItem, InboxPlace, Listing};

/// How many items can be reached by ear.
const MAX_ITEMS: u32 = 50;

impl Conversation<'_> {
    pub(super) fn inbox(&mut self, said: &Sentence) -> MaybeReply {
        if said.is("inbox") {
            return self.read_inbox(None).map(Some);
        }
        if let Some(place) = self.state.inbox.clone()
            && said.is("inbox_next")
        {
            return self.read_inbox(Some(&place)).map(Some);
        }
        self.decide(said)
    }

    /// Reads the item after `place`, or else how many there are and the first.
    fn read_inbox(&mut self, place: Option<&InboxPlace>) -> Result<String> {
        self.intent = "inbox";
        let scope = self.scope()?;
        let list = Inbox::load(self.client, &scope, &RowRange::first(MAX_ITEMS))?.list;
        let index = place.map_or(0, |place| {
            let is_heard = |row: &InboxRow| place.item.as_ref().is_some_and(|it| it.key == row.key);
            // If the last one has left, the next has taken its place.
            list.rows.iter().position(is_heard).map_or(place.index, |index| index + 1)
        });
        let total = list.total;
        let Some(row) = list.rows.get(index) else {
            self.state.inbox = None;
            return Ok(match total.saturating_sub(index as u64) {
                _ if total == 0 => "Nothing needs you.".to_owned(),
                0 => "That is the end of your inbox.".to_owned(),
                left => format!("The other {left} are best read on a screen."),
            });
        };
        let detail = InboxDetail::load(self.client, &scope, &row.key)?;
        let mut sentences = Vec::new();
        if place.is_none() {
            let verb = if total == 1 { "needs" } else { "need" };
            sentences.push(format!("{} {verb} you.", spoken::count(total, "thing")));
        }
        sentences.push(self.read_item(&detail, index));
        sentences.push(spoken::inbox::advice(&detail).to_owned());
        if index as u64 + 1 < total {
            sentences.push("Say next to go on.".to_owned());
        }
        Ok(sentences.join(" "))
    }

    /// Words an item, and keeps what was read as all that a decision may be about.
    pub(super) fn read_item(&mut self, detail: &InboxDetail, index: usize) -> String {
        let InboxRow { key, item, is_elsewhere } = &detail.row;
        let heard = HeardItem { key: key.clone(), seen: item.cursor.clone() };
        self.state.inbox = Some(InboxPlace { index, item: Some(heard) });
        self.state.listing = Listing::default();
        let is_todo_here = !is_elsewhere && item.id.starts_with('T');
        self.state.focus = is_todo_here.then(|| item.id.clone());
        spoken::inbox::item(detail)
    }

    /// The item with this key, unless it needs nobody now.
    pub(super) fn inbox_item(&self, key: &str) -> Result<Option<InboxDetail>> {
        match InboxDetail::load(self.client, &self.scope()?, key) {
            Err(error) if error.code == Code::NotFound => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    /// The keys of the items that `words` may name. An id is of this workspace, unless it was just heard.
    pub(super) fn items_named(&self, words: &[Word]) -> Result<Vec<String>> {
        let heard = self.heard().map(|heard| heard.key.clone());
        Ok(match Reference::of(grammar::before("inbox_noun", words)) {
            Reference::Id(number) => {
                let id = format!("T-{number}");
                let is_heard = |key: &String| key.split('@').next() == Some(&id);
                vec![heard.filter(is_heard).unwrap_or(id)]
            }
            Reference::Focus => Vec::from_iter(heard.or(self.state.focus.clone())),
            Reference::Words(terms) => {
                let rows = Inbox::load(self.client, &self.scope()?, &RowRange::first(MAX_ITEMS))?
                    .list
                    .rows;
                let likeness = |row: &InboxRow| reference::likeness(&terms, &row.item.title);
                let best = rows.iter().map(likeness).fold(Likeness::Near, Likeness::max);
                rows.into_iter().filter(|row| likeness(row) == best).map(|row| row.key).collect()
            }
            Reference::Position(_) | Reference::Last | Reference::Several => Vec::new(),
        })
    }

    pub(super) fn heard(&self) -> Option<&HeardItem> {
        self.state.inbox.as_ref()?.item.as_ref()
    }

    fn scope(&self) -> Result<Scope> {
        let now = Timestamp::from_second(self.now).unwrap_or_default();
        Scope::load(self.client, &self.workspace.name, now)
    }
}
