//! Values as PostgreSQL takes and gives them.

use std::borrow::Cow;
use std::fmt::Write;

use tokio_postgres::types::{FromSql, Type};

use crate::value::{Param, Row, Value};

/// PostgreSQL's text cannot hold a NUL, so this noncharacter escapes it, and itself.
const ESCAPE: char = '\u{ffff}';

/// A query that gives `rows`, of which there must be some, and its parameters: an array for each
/// column. The server would parse and plan a list of `VALUES` cell by cell.
pub(crate) fn table<'a>(rows: &[impl AsRef<[Param<'a>]>]) -> (String, Vec<Param<'static>>) {
    let mut sources = Vec::new();
    let mut names = Vec::new();
    let mut arrays = Vec::new();
    for (at, first) in rows[0].as_ref().iter().enumerate() {
        let kind = match first {
            Param::Integer(_) => "bigint",
            Param::Real(_) => "float8",
            Param::Text(_) => "text",
        };
        // In a subquery, the array is not read a second time for planning.
        sources.push(format!("(SELECT ?{}::{kind}[])", at + 1));
        names.push(format!("column{}", at + 1));
        arrays.push(Param::Text(Some(array(rows.iter().map(|row| &row.as_ref()[at])).into())));
    }
    (format!("SELECT * FROM unnest({}) AS given ({})", sources.join(","), names.join(",")), arrays)
}

fn array<'a, 'p: 'a>(cells: impl Iterator<Item = &'a Param<'p>>) -> String {
    let mut array = String::new();
    for cell in cells {
        array.push(if array.is_empty() { '{' } else { ',' });
        let written = match cell {
            Param::Integer(Some(number)) => write!(array, "{number}"),
            Param::Real(Some(number)) => write!(array, "{number:?}"),
            Param::Text(Some(text)) => {
                write!(array, "\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#))
            }
            _ => write!(array, "NULL"),
        };
        written.expect("a string takes any text");
    }
    array + "}"
}

pub(super) fn rows(found: &[tokio_postgres::Row]) -> Vec<Row> {
    let read = |row: &tokio_postgres::Row| {
        Row::new((0..row.len()).map(|at| row.try_get(at).unwrap_or(Value::Other)).collect())
    };
    found.iter().map(read).collect()
}

type Decoded<T> = Result<T, Box<dyn std::error::Error + Sync + Send>>;

impl FromSql<'_> for Value {
    fn from_sql(kind: &Type, raw: &[u8]) -> Decoded<Self> {
        match *kind {
            Type::INT8 => i64::from_sql(kind, raw).map(Self::Integer),
            Type::INT4 => i32::from_sql(kind, raw).map(|value| Self::Integer(value.into())),
            Type::BOOL => bool::from_sql(kind, raw).map(|value| Self::Integer(value.into())),
            Type::FLOAT8 => f64::from_sql(kind, raw).map(Self::Real),
            Type::TEXT => String::from_sql(kind, raw).map(|text| Self::Text(unescaped(text))),
            _ => Ok(Self::Other),
        }
    }

    fn from_sql_null(_: &Type) -> Decoded<Self> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

pub(super) fn escaped<'a>(param: &'a Param<'_>) -> Param<'a> {
    match param {
        Param::Text(Some(text)) if text.contains('\0') || text.contains(ESCAPE) => {
            let text = text.replace(ESCAPE, "\u{ffff}1").replace('\0', "\u{ffff}0");
            Param::Text(Some(Cow::Owned(text)))
        }
        Param::Text(text) => Param::Text(text.as_deref().map(Cow::Borrowed)),
        number => number.clone(),
    }
}

fn unescaped(text: String) -> String {
    if text.contains(ESCAPE) {
        text.replace("\u{ffff}0", "\0").replace("\u{ffff}1", "\u{ffff}")
    } else {
        text
    }
}
