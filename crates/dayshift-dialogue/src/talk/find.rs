//! Finding the TODO that a speaker means.

use std::collections::BTreeMap;

use dayshift_api::work::{StatusFilter, TodoList, TodoRow};
use dayshift_api::{Code, Result, TodoId};
use dayshift_views::spoken;

use super::Conversation;
use super::listing::{KEPT, SPOKEN};
use crate::language::reference::{self, Likeness, Reference};
use crate::language::words::{self, Word};
use crate::language::{grammar, sound};
use crate::state::{Awaiting, Draft, Listing, Verb};

/// How many rows one search reads.
const ROWS: u32 = 100;
/// How many of the words are searched for by themselves, in case the others were misheard.
const MAX_LOOSE_TERMS: usize = 3;
const MAX_LOOSE_SEARCHES: u8 = 2;

pub(super) enum Found {
    One(String),
    /// These fit equally well. If it is not `sure`, even one alone has to be asked about.
    Rows {
        rows: Vec<TodoRow>,
        sure: bool,
        more: bool,
    },
    /// "It", with nothing for that to mean.
    Unnamed,
    Several,
    Nothing,
}

impl Found {
    pub(super) fn is_sure(&self) -> bool {
        matches!(self, Self::One(_) | Self::Rows { sure: true, .. })
    }
}

/// The TODOs that searches have turned up, by id.
#[derive(Default)]
struct Pool {
    rows: BTreeMap<TodoId, (Likeness, TodoRow)>,
    /// Whether the search for all the words had more than it gave.
    more: bool,
}

impl Pool {
    fn best(&self) -> Likeness {
        self.rows.values().map(|(likeness, _)| *likeness).max().unwrap_or(Likeness::None)
    }

    fn into_found(self) -> Found {
        let best = self.best();
        let rows = self.rows.into_values().filter(|(likeness, _)| *likeness == best);
        let rows: Vec<TodoRow> = rows.map(|(_, row)| row).collect();
        let sure = best > Likeness::Doubtful;
        let more = self.more && best < Likeness::Whole;
        match rows.as_slice() {
            _ if best == Likeness::None => Found::Nothing,
            [row] if sure && !more => Found::One(row.id.to_string()),
            _ => Found::Rows { rows, sure, more },
        }
    }
}

/// A search for the words that start as `term` does.
pub(super) fn prefix(term: &Word) -> String {
    if term.text.contains(char::is_numeric) {
        term.text.clone()
    } else {
        format!("{}*", sound::stem(&term.text).replace('\'', " "))
    }
}

impl Conversation<'_> {
    pub(super) fn find(&self, verb: Verb, words: &[Word]) -> Result<Found> {
        let listed = |position| self.listed(position).map_or(Found::Unnamed, Found::One);
        Ok(match Reference::of(words) {
            Reference::Id(number) => match self.get(&format!("T-{number}")) {
                Err(error) if matches!(error.code, Code::NotFound | Code::InvalidArgument) => {
                    Found::Nothing
                }
                todo => Some(todo?)
                    .filter(|it| it.deleted_at.is_none())
                    .map_or(Found::Nothing, |it| Found::One(it.id.to_string())),
            },
            Reference::Focus => self.state.focus.clone().map_or(Found::Unnamed, Found::One),
            Reference::Position(position) => listed(position),
            Reference::Last => listed(self.state.listing.heard.len()),
            Reference::Several => Found::Several,
            Reference::Words(terms) => self.search(verb, &terms)?,
        })
    }

    /// Whether `words` are an id, or all in the title of an unfinished TODO. It costs one search.
    pub(super) fn names_one(&self, words: &[Word]) -> Result<bool> {
        let Reference::Words(terms) = Reference::of(words) else {
            return Ok(self.find(Verb::Comment, words)?.is_sure());
        };
        let mut pool = Pool::default();
        self.gather(&mut pool, &terms, &[None], Some(all_of(&terms)))?;
        Ok(pool.best() >= Likeness::Exact)
    }

    /// The likelier status comes first, but an exact title in the other beats a misheard one.
    fn search(&self, verb: Verb, terms: &[Word]) -> Result<Found> {
        let mut scopes: [&[_]; 2] =
            [&[None], &[Some(StatusFilter::Done), Some(StatusFilter::Cancelled)]];
        if verb == Verb::Reopen {
            scopes.reverse();
        }
        let mut pools = [Pool::default(), Pool::default()];
        for (pool, scope) in pools.iter_mut().zip(scopes) {
            pool.more = self.gather(pool, terms, scope, Some(all_of(terms)))?;
            if pool.best() >= Likeness::Exact {
                return Ok(std::mem::take(pool).into_found());
            }
        }
        if self.loose_searches.replace(self.loose_searches.get() + 1) >= MAX_LOOSE_SEARCHES {
            return Ok(Found::Nothing);
        }
        let mut longest: Vec<&Word> = terms.iter().collect();
        longest.sort_by_key(|term| std::cmp::Reverse(term.text.len()));
        longest.truncate(MAX_LOOSE_TERMS);
        let start = |term: &&Word| format!("{}*", term.text.chars().take(3).collect::<String>());
        let mut queries = vec![None, Some(longest.iter().map(start).collect::<Vec<_>>().join(" "))];
        for (index, term) in longest.iter().enumerate().filter(|_| terms.len() > 1) {
            let others: Vec<_> = terms.iter().filter(|it| it.text != term.text).cloned().collect();
            queries.push(Some(all_of(&others)));
            // One word of many seldom picks a title out.
            if index == 0 || terms.len() <= MAX_LOOSE_TERMS {
                queries.push(Some(prefix(term)));
            }
        }
        for ((pool, scope), tries) in pools.iter_mut().zip(scopes).zip([queries.len(), 2]) {
            for query in &queries[..tries] {
                let more = self.gather(pool, terms, scope, query.clone())?;
                if query.is_none() && !more {
                    // Every title has been read.
                    break;
                }
            }
            if pool.best() >= Likeness::Near {
                return Ok(std::mem::take(pool).into_found());
            }
        }
        // A "not" that no title accounts for was meant for the verb.
        let [likelier, _] = pools;
        Ok(grammar::find("negation", terms)
            .map_or_else(|| likelier.into_found(), |_| Found::Nothing))
    }

    /// Adds what `query` finds to `pool`, and says whether there was more.
    fn gather(
        &self,
        pool: &mut Pool,
        terms: &[Word],
        scope: &[Option<StatusFilter>],
        query: Option<String>,
    ) -> Result<bool> {
        let mut more = false;
        for status in scope {
            let status = *status;
            let query = query.clone();
            let page =
                self.list(TodoList { status, query, limit: Some(ROWS), ..TodoList::default() })?;
            more |= page.next_cursor.is_some();
            for row in page.items {
                let position = pool.rows.entry(row.id);
                position.or_insert_with(|| (reference::likeness(terms, &row.title), row));
            }
        }
        Ok(more)
    }

    /// Goes on with `draft` for the TODO that `words` name.
    pub(super) fn find_and_advance(&mut self, draft: Draft, words: &[Word]) -> Result<String> {
        let found = self.find(draft.verb, words)?;
        self.advance_with(draft, words, found)
    }

    /// Goes on with `draft` for what `words` were found to name.
    pub(super) fn advance_with(
        &mut self,
        draft: Draft,
        words: &[Word],
        found: Found,
    ) -> Result<String> {
        self.intent = draft.verb.intent();
        if let Some(refusal) = self.refuse_viewer(draft.verb)? {
            return Ok(refusal);
        }
        let terms = words::joined(&reference::terms(words));
        let (rows, sure, more) = match (found, Reference::of(words)) {
            (Found::One(id), _) => return self.advance(Draft { todo: Some(id), ..draft }),
            (Found::Unnamed, _) => return self.advance(Draft { todo: None, ..draft }),
            (Found::Several, _) => return Ok("I can only take one task at a time.".to_owned()),
            (Found::Nothing, Reference::Id(number)) => {
                return Ok(format!("I couldn't find a task T-{number}."));
            }
            (Found::Nothing, _) => {
                return Ok(format!("I couldn't find a task about {}.", spoken::brief(&terms)));
            }
            (Found::Rows { rows, sure, more }, _) => (rows, sure, more),
        };
        let item = |(index, row): (usize, &TodoRow)| {
            let is_twin = rows.iter().filter(|other| other.title == row.title).count() > 1;
            let position = ["First, ", "Second, ", "Third, "].get(index).filter(|_| rows.len() > 1);
            let due = self.say_due_briefly(row.due, None);
            let apart = if is_twin { format!(", {}{due}", row.id) } else { String::new() };
            (
                Some(row.id.to_string()),
                format!("{}{}{apart}", position.unwrap_or(&""), spoken::brief(&row.title)),
            )
        };
        // Where the search gave only some, their number would mislead.
        let total = if more { rows.len().min(SPOKEN) } else { rows.len() };
        let items = rows.iter().enumerate().take(total.min(KEPT)).map(item).collect();
        let total = total as u64;
        let list = self.read_out(items, total);
        self.state.focus = None;
        let question = match (total, sure, more) {
            (1, ..) => format!("Did you mean {}?", list.trim_end_matches('.')),
            (_, false, _) => {
                format!("Nothing fits exactly, but these are close. {list} Which one?")
            }
            (.., true) => format!("Many tasks fit. {list} Which one, or what other words?"),
            _ => format!("{total} tasks fit. {list} Which one?"),
        };
        Ok(self.ask(draft, Awaiting::Todo(terms), question))
    }

    /// "Which task?", to be answered from the last list or afresh.
    pub(super) fn ask_which(&mut self, draft: Draft) -> String {
        if self.state.listing.heard.len() < 2 {
            self.state.listing = Listing::default();
        }
        self.ask(draft, Awaiting::Todo(String::new()), "Which task do you mean?".to_owned())
    }
}

fn all_of(terms: &[Word]) -> String {
    terms.iter().map(prefix).collect::<Vec<_>>().join(" ")
}
