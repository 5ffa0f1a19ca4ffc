//! Rows as structs. The struct's fields are the only list of its columns.

use std::fmt;
use std::sync::LazyLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::value::{Column, FromRow, Json, Param, Row, ToParam};

/// Declares a struct that is read from a row, and written to one.
///
/// A field is the column of its own name, unless `#[column(..)]` gives another [`Mapping`]:
/// [`Named`], [`AsJson`], [`Flatten`] or one of your own.
///
/// ```
/// use dayshift_store::{AsJson, Columns, Named, record};
///
/// record! {
///     struct Note {
///         number: i64,
///         #[column(Named("grp"))]
///         group: Option<i64>,
///         #[column(AsJson)]
///         labels: Vec<String>,
///     }
/// }
///
/// static COLUMNS: Columns = Columns::of::<Note>();
/// assert_eq!(format!("SELECT {COLUMNS} FROM notes"), "SELECT number, grp, labels FROM notes");
/// ```
#[macro_export]
macro_rules! record {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $(
                $(#[doc = $doc:literal])*
                $(#[column($mapping:expr)])?
                $field_visibility:vis $field:ident: $type:ty,
            )+
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[doc = $doc])* $field_visibility $field: $type,)+
        }

        impl $crate::FromRow for $name {
            fn from_row(row: &mut $crate::Row) -> Self {
                Self { $($field: $crate::Mapping::read(&$crate::record!(@ $($mapping)?), row),)+ }
            }
        }

        impl $crate::ToRow for $name {
            fn columns() -> Vec<&'static str> {
                let mut names = Vec::new();
                $(
                    let mapping = $crate::record!(@ $($mapping)?);
                    names.extend($crate::Mapping::<$type>::columns(&mapping, stringify!($field)));
                )+
                names
            }

            fn write<'a>(&'a self, values: &mut Vec<$crate::Param<'a>>) {
                $($crate::Mapping::write(&$crate::record!(@ $($mapping)?), &self.$field, values);)+
            }
        }
    };
    (@) => { $crate::Plain };
    (@ $mapping:expr) => { $mapping };
}

/// What can be written as a row. [`record!`] implements it.
pub trait ToRow {
    /// The names of its columns, in order.
    fn columns() -> Vec<&'static str>;

    /// Appends a value for each.
    fn write<'a>(&'a self, values: &mut Vec<Param<'a>>);

    /// `leading`, such as the workspace's id, and then a value for each column.
    fn values_after<'a>(&'a self, leading: &[Param<'_>]) -> Vec<Param<'a>> {
        let mut values = Vec::with_capacity(32);
        for value in leading {
            values.push(value.clone().into_owned());
        }
        self.write(&mut values);
        values
    }
}

/// The columns of a record, which print as the list that SQL wants.
#[derive(Debug)]
pub struct Columns {
    names: LazyLock<Vec<&'static str>>,
    list: LazyLock<String>,
}

impl Columns {
    /// Those of `T`, for a `static`.
    pub const fn of<T: ToRow>() -> Self {
        Self { names: LazyLock::new(T::columns), list: LazyLock::new(|| T::columns().join(", ")) }
    }

    /// Their names, in order.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// The list, with the SQL that `select` gives in place of each name.
    pub fn map(&self, select: impl Fn(&str) -> String) -> String {
        let selected: Vec<String> = self.names.iter().map(|name| select(name)).collect();
        selected.join(", ")
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.list)
    }
}

/// How a field of type `T` is kept in columns.
pub trait Mapping<T> {
    /// The columns of the field called `field`.
    fn columns(&self, field: &'static str) -> Vec<&'static str> {
        vec![field]
    }

    /// Takes those columns.
    fn read(&self, row: &mut Row) -> T;

    /// Appends a value for each.
    fn write<'a>(&self, value: &'a T, values: &mut Vec<Param<'a>>);
}

/// One column of the field's own name.
#[derive(Clone, Copy, Debug)]
pub struct Plain;

impl<T: Column + ToParam> Mapping<T> for Plain {
    fn read(&self, row: &mut Row) -> T {
        row.take()
    }

    fn write<'a>(&self, value: &'a T, values: &mut Vec<Param<'a>>) {
        values.push(value.to_param());
    }
}

/// One column of another name. In a record that is only read, it may be any expression.
#[derive(Clone, Copy, Debug)]
pub struct Named(pub &'static str);

impl<T: Column + ToParam> Mapping<T> for Named {
    fn columns(&self, _: &'static str) -> Vec<&'static str> {
        vec![self.0]
    }

    fn read(&self, row: &mut Row) -> T {
        row.take()
    }

    fn write<'a>(&self, value: &'a T, values: &mut Vec<Param<'a>>) {
        values.push(value.to_param());
    }
}

/// One column of JSON text. `None` is SQL's null.
#[derive(Clone, Copy, Debug)]
pub struct AsJson;

impl<T: Serialize + DeserializeOwned + Default> Mapping<T> for AsJson {
    fn read(&self, row: &mut Row) -> T {
        row.take::<Option<Json<T>>>().unwrap_or_default().0
    }

    fn write<'a>(&self, value: &'a T, values: &mut Vec<Param<'a>>) {
        let text = serde_json::to_string(value).ok().filter(|text| text != "null");
        values.push(Param::Text(text.map(Into::into)));
    }
}

/// The columns of another record.
#[derive(Clone, Copy, Debug)]
pub struct Flatten;

impl<T: FromRow + ToRow> Mapping<T> for Flatten {
    fn columns(&self, _: &'static str) -> Vec<&'static str> {
        T::columns()
    }

    fn read(&self, row: &mut Row) -> T {
        T::from_row(row)
    }

    fn write<'a>(&self, value: &'a T, values: &mut Vec<Param<'a>>) {
        value.write(values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    record! {
        #[derive(Debug, PartialEq)]
        struct Inner {
            #[column(AsJson)]
            labels: Vec<String>,
            #[column(AsJson)]
            extra: Option<Vec<i64>>,
        }
    }

    record! {
        #[derive(Debug, PartialEq)]
        struct Outer {
            /// Documented.
            #[column(Named("grp"))]
            group: i64,
            #[column(Flatten)]
            inner: Inner,
            title: String,
        }
    }

    #[test]
    fn a_record_names_writes_and_reads_its_columns_in_one_order() {
        static COLUMNS: Columns = Columns::of::<Outer>();
        assert_eq!(COLUMNS.to_string(), "grp, labels, extra, title");
        assert_eq!(COLUMNS.map(|name| format!("t.{name}")), "t.grp, t.labels, t.extra, t.title");

        let inner = Inner { labels: vec!["a".into()], extra: None };
        let outer = Outer { group: 7, inner, title: "null".into() };
        let written = outer.values_after(&crate::params![true]);
        assert_eq!(written, crate::params![1_i64, 7_i64, "[\"a\"]", None::<String>, "null"]);

        let text = |text: &str| Value::Text(text.into());
        let row = Row::new(vec![Value::Integer(7), text("[\"a\"]"), Value::Null, text("null")]);
        assert_eq!(row.decode(), Ok(outer));
    }
}
