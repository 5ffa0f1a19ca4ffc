//! The word index, which is the one place where the two databases need different SQL.
//!
//! Words are cut here and not by the database, so both find the same things.

use std::collections::BTreeSet;

use dayshift_api::{Code, Error, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Dialect, Tx, params};

const MAX_WORD_CHARS: usize = 40;
const MAX_QUERY_WORDS: usize = 32;

/// What a key is divided by to leave its item's number, in SQL as `rowid % NUMBERS`.
pub(crate) const NUMBERS: i64 = 1 << 32;

/// An item's `rowid` in the table `search`.
///
/// Each workspace has 64 shelves, and each shelf is a range of keys, so that a search reads only
/// its own. TODOs use shelves 0 to 3, and requirements 16.
pub(crate) fn key(workspace: i64, shelf: i64, number: i64) -> i64 {
    (workspace * 64 + shelf) * NUMBERS + number
}

pub(super) fn definition(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Sqlite => {
            "CREATE VIRTUAL TABLE search USING fts5(
                words, content = '', contentless_delete = 1, detail = none, tokenize = ascii)"
        }
        Dialect::Postgres => {
            "CREATE TABLE search (rowid BIGINT PRIMARY KEY, words tsvector NOT NULL);
             CREATE INDEX search_by_word ON search USING gin (words)
                WITH (gin_pending_list_limit = 256)"
        }
    }
}

/// Makes `texts` findable under a key that is not in use.
pub(crate) fn add<'a>(tx: &Tx, key: i64, texts: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let words: BTreeSet<String> = texts.into_iter().flat_map(words).collect();
    let sql = match tx.dialect() {
        Dialect::Sqlite => "INSERT INTO search (rowid, words) VALUES (?1, ?2)",
        Dialect::Postgres => {
            "INSERT INTO search VALUES (?1, array_to_tsvector(string_to_array(?2, ' ')))"
        }
    };
    tx.execute(sql, &params![key, Vec::from_iter(words).join(" ")]).map(drop)
}

/// Like [`add`], for many keys in few statements.
pub(crate) fn add_many<'a>(
    tx: &Tx,
    entries: impl Iterator<Item = (i64, impl Iterator<Item = &'a str>)>,
) -> Result<()> {
    let joined =
        |texts| Vec::from_iter(BTreeSet::from_iter(Iterator::flat_map(texts, words))).join(" ");
    let mut entries: Vec<(i64, String)> =
        entries.map(|(key, texts)| (key, joined(texts))).collect();
    // SQLite writes a new segment whenever a key is below the one before.
    entries.sort_unstable();
    let (head, tail) = match tx.dialect() {
        Dialect::Sqlite => ("INSERT INTO search (rowid, words)", ""),
        Dialect::Postgres => (
            "INSERT INTO search SELECT column1, array_to_tsvector(string_to_array(column2, ' ')) FROM (",
            ") AS added",
        ),
    };
    let rows: Vec<_> = entries.iter().map(|(key, words)| params![*key, *words]).collect();
    tx.insert_many(head, &rows, tail)
}

pub(crate) fn remove(tx: &Tx, key: i64) -> Result<()> {
    tx.execute("DELETE FROM search WHERE rowid = ?1", &params![key]).map(drop)
}

/// Words that must all be found, in any order.
#[derive(Debug)]
pub(crate) struct Query(Vec<Term>);

#[derive(Debug)]
struct Term {
    word: String,
    is_prefix: bool,
}

impl Query {
    /// Reads the argument `query`. A word that ends in `*` is a prefix; nothing else is special.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut terms = Vec::new();
        for part in text.split_whitespace() {
            let is_prefix = part.ends_with('*');
            terms.extend(words(part).into_iter().map(|word| Term { word, is_prefix }));
        }
        if terms.len() > MAX_QUERY_WORDS {
            let message = format!("A search takes at most {MAX_QUERY_WORDS} words");
            return Err(Error::new(Code::LimitExceeded, message).with_field("query"));
        }
        Ok(Self(terms))
    }

    /// Whether it has no word, and so can find nothing.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same words, each as a prefix.
    pub(crate) fn as_prefixes(&self) -> Self {
        Self(self.0.iter().map(|term| Term { word: term.word.clone(), is_prefix: true }).collect())
    }

    /// A condition on the table `search`, and the value for the parameter `?index` in it.
    pub(crate) fn condition(&self, tx: &Tx, index: usize) -> (String, String) {
        let (condition, quote, star, or, and) = match tx.dialect() {
            Dialect::Sqlite => (format!("search MATCH ?{index}"), '"', "*", " OR ", " AND "),
            Dialect::Postgres => {
                (format!("search.words @@ ?{index}::tsquery"), '\'', ":*", "|", "&")
            }
        };
        let term = |term: &Term| match term.is_prefix {
            true => format!("{quote}{}{quote}{star}", term.word),
            false => {
                let forms =
                    forms(&term.word).into_iter().map(|form| format!("{quote}{form}{quote}"));
                format!("({})", forms.collect::<Vec<_>>().join(or))
            }
        };
        (condition, self.0.iter().map(term).collect::<Vec<_>>().join(and))
    }
}

/// A word with what may be its English singular or plural.
fn forms(word: &str) -> Vec<String> {
    let mut forms = vec![word.to_owned()];
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        let endings = [("", "s"), ("y", "ies"), ("x", "xes"), ("h", "hes"), ("ss", "sses")];
        for (from, to) in endings.into_iter().flat_map(|(one, many)| [(one, many), (many, one)]) {
            let stem =
                word.strip_suffix(from).filter(|stem| stem.len() + to.len().min(from.len()) > 2);
            forms.extend(stem.map(|stem| format!("{stem}{to}")));
        }
    }
    forms
}

/// Runs of letters and digits, in lower case and without accents.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    if text.is_ascii() {
        spaced = text.to_ascii_lowercase();
    } else {
        // One ligature unfolds into as many as 18 letters. No real text has two for each byte.
        let unfolded = text.nfkd().take(2 * text.len() + 100);
        for letter in unfolded.filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase) {
            match letter {
                // Thai, kana and Han are written without spaces, so each sign is a word.
                '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' => {
                    spaced.extend([' ', letter, ' '])
                }
                'ß' => spaced.push_str("ss"),
                'ς' => spaced.push('σ'),
                _ => spaced.push(letter),
            }
        }
    }
    let runs = spaced.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(|run| run.chars().take(MAX_WORD_CHARS).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unfolding_is_whole_for_real_text_and_bounded_for_any() {
        assert_eq!(words(&"한 ½ ".repeat(2000)).len(), 6000);
        assert_eq!(words("\u{fdfa}").len(), 4);
        assert!(words(&"\u{fdfa}".repeat(10_000)).len() < 11_000);
    }
}
