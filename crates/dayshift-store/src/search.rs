//! The word index, which is the one place where the two databases need different SQL.
//!
//! Words are cut here and not by the database, so both find the same things.

use std::collections::HashSet;

use dayshift_api::{Code, Error, Result};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::connection::Dialect;
use crate::params;
use crate::sql::number_list;
use crate::tx::Tx;

const MAX_WORD_CHARS: usize = 40;
const MAX_QUERY_WORDS: usize = 32;

/// What is indexed of one item. PostgreSQL's `tsvector` holds less than a megabyte.
const MAX_INDEXED_BYTES: usize = 1_000_000;

/// How many words most items have at most.
const USUAL_WORDS: usize = 100;

/// SQLite keeps a list of matches for each prefix of up to this many letters, as for a whole word.
const INDEXED_PREFIX_CHARS: usize = 3;

/// A longer prefix that starts more words than this is left for the index to look up.
const MAX_COMPLETIONS: usize = 16;

/// What a key is divided by to leave its item's number, in SQL as `rowid % NUMBERS`.
pub const NUMBERS: i64 = 1 << 32;

/// An item's `rowid` in the table `search`.
///
/// Each workspace has 64 shelves, and each shelf is a range of keys, so that a search reads only
/// its own. TODOs use shelves 0 to 3, requirements 16, and triage 17 and 18.
pub fn key(workspace: i64, shelf: i64, number: i64) -> i64 {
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

/// Adds the prefixes to an index that has none. The texts are not stored, so their words are copied.
pub(super) fn with_prefixes(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Sqlite => {
            "CREATE VIRTUAL TABLE old_words USING fts5vocab(search, instance);
             CREATE VIRTUAL TABLE new_search USING fts5(
                words, content = '', contentless_delete = 1, detail = none, tokenize = ascii,
                prefix = '1 2 3');
             INSERT INTO new_search (rowid, words)
                SELECT doc, group_concat(term, ' ') FROM old_words GROUP BY doc ORDER BY doc;
             DROP TABLE old_words;
             DROP TABLE search;
             ALTER TABLE new_search RENAME TO search"
        }
        Dialect::Postgres => "SELECT 1",
    }
}

/// Makes each entry's texts findable under its key, which must not be in use.
pub fn add<'a>(
    tx: &Tx,
    entries: impl IntoIterator<Item = (i64, impl Iterator<Item = &'a str>)>,
) -> Result<()> {
    let cut = |(key, texts)| tx.make_way().map(|()| (key, indexed(texts)));
    let mut entries = entries.into_iter().map(cut).collect::<Result<Vec<_>>>()?;
    // SQLite writes a new segment whenever a key is below the one before.
    entries.sort_unstable();
    let rows: Vec<_> = entries.iter().map(|(key, words)| params![*key, *words]).collect();
    if let Some(queue) = word_queue(tx)? {
        let head = format!("INSERT INTO {queue} (key, words)");
        return tx.insert_many(&head, &rows, "ON CONFLICT DO UPDATE SET words = excluded.words");
    }
    let (head, tail) = match tx.dialect() {
        Dialect::Sqlite => ("INSERT INTO search (rowid, words)", ""),
        Dialect::Postgres => (
            "INSERT INTO search SELECT column1, array_to_tsvector(string_to_array(column2, ' ')) FROM (",
            ") AS added",
        ),
    };
    tx.insert_many(head, &rows, tail)
}

/// Takes the items with these keys out of the index.
pub fn remove(tx: &Tx, keys: &[i64]) -> Result<()> {
    if let Some(queue) = word_queue(tx)? {
        let rows: Vec<_> = keys.iter().map(|key| params![*key, true]).collect();
        let head = format!("INSERT INTO {queue} (key, replaces)");
        return tx.insert_many(
            &head,
            &rows,
            "ON CONFLICT DO UPDATE SET words = NULL, replaces = 1",
        );
    }
    match keys {
        [key] => tx.defer("DELETE FROM search WHERE rowid = ?1", &params![*key]),
        _ => tx.batch(&format!("DELETE FROM search WHERE rowid IN ({})", number_list(keys))),
    }
}

/// Where changes to the index wait, during a long write.
fn word_queue(tx: &Tx) -> Result<Option<String>> {
    tx.long_writes(|long| Ok(long.word_queue()))
}

/// The distinct words of `texts`, as many of the first as fit, with spaces between.
fn indexed<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut folded = String::new();
    for text in texts {
        fold(text, &mut folded);
        folded.push(' ');
    }
    let mut seen = HashSet::with_capacity(USUAL_WORDS);
    let mut indexed = String::with_capacity(folded.len().min(MAX_INDEXED_BYTES));
    for word in runs(&folded) {
        if indexed.len() + word.len() > MAX_INDEXED_BYTES + seen.len() {
            break;
        }
        if seen.insert(word) {
            indexed.extend([word, " "]);
        }
    }
    indexed.pop();
    indexed
}

/// Words that must all be found, in any order.
#[derive(Debug)]
pub struct Query(Vec<Term>);

#[derive(Debug)]
struct Term {
    word: String,
    is_prefix: bool,
    /// The whole words that it stands for. With none, it is for the index to find them.
    forms: Vec<String>,
}

impl Term {
    fn whole(word: String) -> Self {
        Self { forms: forms(&word), word, is_prefix: false }
    }

    fn prefix(tx: &Tx, word: String) -> Result<Self> {
        Ok(Self { forms: completions(tx, &word)?, word, is_prefix: true })
    }

    /// Whether it finds all that `other` does.
    fn covers(&self, other: &Self) -> bool {
        let is_own = |form| self.forms.contains(form);
        self.is_prefix || (!other.forms.is_empty() && other.forms.iter().all(is_own))
    }
}

impl Query {
    /// Reads the argument `query`. A word that ends in `*` is a prefix; nothing else is special.
    pub fn parse(text: &str) -> Result<Self> {
        let mut terms = Vec::new();
        for part in text.split_whitespace() {
            terms.extend(words(part).into_iter().map(|word| {
                if part.ends_with('*') {
                    Term { word, is_prefix: true, forms: Vec::new() }
                } else {
                    Term::whole(word)
                }
            }));
        }
        if terms.len() > MAX_QUERY_WORDS {
            let message = format!("A search takes at most {MAX_QUERY_WORDS} words");
            return Err(Error::new(Code::LimitExceeded, message).with_field("query"));
        }
        Ok(Self(terms))
    }

    /// Whether it has no word, and so can find nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the index can tell if one item matches, without gathering all that do.
    pub fn can_check_one(&self, tx: &Tx) -> bool {
        self.0.iter().all(|term| !term.forms.is_empty() || !is_gathered(tx, &term.word))
    }

    /// The same, made cheaper to run in `tx`.
    pub fn completed(mut self, tx: &Tx) -> Result<Self> {
        for term in self.0.iter_mut().filter(|term| term.is_prefix) {
            term.forms = completions(tx, &term.word)?;
        }
        Ok(self)
    }

    /// The same words, each as a prefix, unless that could find no more.
    pub fn widened(&self, tx: &Tx) -> Result<Option<Self>> {
        let wider = self.0.iter().map(|term| Term::prefix(tx, term.word.clone()));
        let wider = wider.collect::<Result<Vec<_>>>()?;
        let is_same = self.0.iter().zip(&wider).all(|(term, wider)| term.covers(wider));
        Ok((!is_same).then_some(Self(wider)))
    }

    /// A condition on the table `search`, and the value for the parameter `?index` in it.
    pub fn condition(&self, tx: &Tx, index: usize) -> (String, String) {
        let (condition, quote, star, or, and) = match tx.dialect() {
            Dialect::Sqlite => (format!("search MATCH ?{index}"), '"', "*", " OR ", " AND "),
            Dialect::Postgres => {
                (format!("search.words @@ ?{index}::tsquery"), '\'', ":*", "|", "&")
            }
        };
        let term = |term: &Term| match term.forms.as_slice() {
            [] => format!("{quote}{}{quote}{star}", term.word),
            forms => {
                let forms = forms.iter().map(|form| format!("{quote}{form}{quote}"));
                format!("({})", forms.collect::<Vec<_>>().join(or))
            }
        };
        (condition, self.0.iter().map(term).collect::<Vec<_>>().join(and))
    }
}

/// For a long prefix, SQLite gathers every match in the store before it gives the first. Whole words
/// it reads only as far as is needed.
fn is_gathered(tx: &Tx, prefix: &str) -> bool {
    tx.dialect() == Dialect::Sqlite && prefix.chars().count() > INDEXED_PREFIX_CHARS
}

/// The indexed words that start with `prefix`, if they are few and it pays to know them.
fn completions(tx: &Tx, prefix: &str) -> Result<Vec<String>> {
    if !is_gathered(tx, prefix) {
        return Ok(Vec::new());
    }
    // One step a word, however many items have it.
    let first_from = |start| {
        format!("(SELECT term FROM vocabulary WHERE term >= {start} AND term < ?2 LIMIT 1)")
    };
    let sql = format!(
        "WITH RECURSIVE found (word) AS (
             SELECT {} UNION ALL SELECT {} FROM found WHERE word IS NOT NULL
         ) SELECT word FROM found WHERE word IS NOT NULL LIMIT {MAX_COMPLETIONS} + 1",
        first_from("?1"),
        first_from("word || ' '"),
    );
    let found = tx.all(&sql, &params![prefix, format!("{prefix}{}", char::MAX)])?;
    Ok(if found.len() > MAX_COMPLETIONS { Vec::new() } else { found })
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
    let mut folded = String::new();
    fold(text, &mut folded);
    runs(&folded).map(str::to_owned).collect()
}

/// Adds `text` to `spaced`, in lower case and without accents.
fn fold(text: &str, spaced: &mut String) {
    if text.is_ascii() {
        let start = spaced.len();
        spaced.push_str(text);
        spaced[start..].make_ascii_lowercase();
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
}

fn runs(folded: &str) -> impl Iterator<Item = &str> {
    let runs = folded.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(|run| {
        let mut ends = run.char_indices().map(|(index, _)| index);
        let end = (run.len() > MAX_WORD_CHARS).then(|| ends.nth(MAX_WORD_CHARS)).flatten();
        &run[..end.unwrap_or(run.len())]
    })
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
