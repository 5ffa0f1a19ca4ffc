//! Pieces of SQL that both databases take.

/// `count` parameters from `?first` on, with commas.
pub fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).map(|index| format!("?{index}")).collect::<Vec<_>>().join(",")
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
