//! Pieces of SQL that both databases take.

use std::borrow::Cow;
use std::fmt::Write;

use crate::connection::Dialect;

/// Formats a statement the first time that it is needed. It can hold constants, and no variable.
#[macro_export]
macro_rules! format_once {
    ($($arguments:tt)+) => {{
        static TEXT: std::sync::LazyLock<String> =
            std::sync::LazyLock::new(|| format!($($arguments)+));
        TEXT.as_str()
    }};
}

/// `sql` with the hints for `dialect` taken out of their comments.
pub(crate) fn hinted(sql: &str, dialect: Dialect) -> Cow<'_, str> {
    let mark = match dialect {
        Dialect::Sqlite => "/*sqlite",
        Dialect::Postgres => "/*postgres",
    };
    // Most have none, and this tells so much sooner than a split does.
    if !sql.contains(mark) {
        return Cow::Borrowed(sql);
    }
    let mut plain = String::with_capacity(sql.len());
    let mut parts = sql.split(mark);
    plain.extend(parts.next());
    plain.extend(parts.flat_map(|part| part.splitn(2, "*/")));
    Cow::Owned(plain)
}

/// `count` parameters from `?first` on, with commas.
pub fn placeholders(first: usize, count: usize) -> String {
    let mut list = String::with_capacity(4 * count);
    for index in first..first + count {
        let comma = if index == first { "" } else { "," };
        let _ = write!(list, "{comma}?{index}");
    }
    list
}

/// For the step of a recursive query: joins each row to those of `table` in the workspace `?1`
/// that `condition` finds, as `found`. It ends in a `WHERE` that more can be added to.
///
/// Left to itself, PostgreSQL may read a whole workspace at every step.
pub fn lookup(table: &str, condition: &str) -> String {
    format!(
        "CROSS JOIN /*postgres LATERAL (SELECT * FROM*/ {table}
         /*postgres AS found WHERE found.workspace = ?1 AND {condition} OFFSET 0)*/ AS found
         WHERE found.workspace = ?1 AND {condition}"
    )
}

/// Numbers as the inside of `IN (..)`. None at all match nothing.
pub fn number_list(numbers: &[i64]) -> String {
    match numbers {
        [] => "NULL".to_owned(),
        _ => numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(","),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_database_gets_its_own_hints() {
        let sql = "a /*sqlite B*/ /*postgres COUNT(*)*/ d /*sqlite E*/";
        assert_eq!(hinted(sql, Dialect::Sqlite), "a  B /*postgres COUNT(*)*/ d  E");
        assert_eq!(hinted(sql, Dialect::Postgres), "a /*sqlite B*/  COUNT(*) d /*sqlite E*/");
    }
}
