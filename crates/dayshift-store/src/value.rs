//! Values on their way into and out of SQL.

use std::borrow::Cow;

use dayshift_api::Result;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A statement's parameter. A null keeps its type, which PostgreSQL needs.
#[derive(Clone, Debug, PartialEq)]
pub enum Param<'a> {
    /// A `BIGINT`.
    Integer(Option<i64>),
    /// A `DOUBLE PRECISION`.
    Real(Option<f64>),
    /// A `TEXT`.
    Text(Option<Cow<'a, str>>),
}

impl Param<'_> {
    /// The same, borrowing nothing.
    pub fn into_owned(self) -> Param<'static> {
        match self {
            Self::Integer(value) => Param::Integer(value),
            Self::Real(value) => Param::Real(value),
            Self::Text(text) => Param::Text(text.map(|text| Cow::Owned(text.into_owned()))),
        }
    }
}

/// Makes an array of [`Param`]s that borrow from the given values.
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { [$($crate::ToParam::to_param(&$value)),*] };
}

/// What can be a parameter.
pub trait ToParam {
    /// A null of this type.
    const NULL: Param<'static>;
    /// This as a parameter.
    fn to_param(&self) -> Param<'_>;
}

/// A column's value as the database gave it.
#[derive(Debug)]
pub enum Value {
    /// No value.
    Null,
    /// A whole number or a boolean.
    Integer(i64),
    /// A floating-point number.
    Real(f64),
    /// Text.
    Text(String),
    /// A type that no column of ours has.
    Other,
}

/// What a column can be read as.
pub trait Column: Default {
    /// `None` if the value is not of this type.
    fn from_value(value: Value) -> Option<Self>;
}

/// Says how a type is written to a column and read from one.
macro_rules! stored_as {
    ($type:ty, $variant:ident, |$this:ident| $write:expr, |$value:ident| $read:expr) => {
        impl ToParam for $type {
            const NULL: Param<'static> = Param::$variant(None);
            fn to_param(&self) -> Param<'_> {
                let $this = self;
                Param::$variant(Some($write))
            }
        }

        impl Column for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant($value) = value { $read } else { None }
            }
        }
    };
}

stored_as!(i64, Integer, |this| *this, |value| Some(value));
stored_as!(u32, Integer, |this| i64::from(*this), |value| value.try_into().ok());
stored_as!(bool, Integer, |this| i64::from(*this), |value| Some(value != 0));
stored_as!(f64, Real, |this| *this, |value| Some(value));
stored_as!(String, Text, |this| Cow::Borrowed(this.as_str()), |value| Some(value));
stored_as!(Timestamp, Integer, |this| this.as_millisecond(), |value| {
    Timestamp::from_millisecond(value).ok()
});

impl ToParam for str {
    const NULL: Param<'static> = Param::Text(None);
    fn to_param(&self) -> Param<'_> {
        Param::Text(Some(Cow::Borrowed(self)))
    }
}

impl<T: ToParam + ?Sized> ToParam for &T {
    const NULL: Param<'static> = T::NULL;
    fn to_param(&self) -> Param<'_> {
        T::to_param(self)
    }
}

impl<T: ToParam> ToParam for Option<T> {
    const NULL: Param<'static> = T::NULL;
    fn to_param(&self) -> Param<'_> {
        self.as_ref().map_or(T::NULL, T::to_param)
    }
}

impl<T: Column> Column for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Null => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

/// A value that is stored as JSON text.
#[derive(Clone, Debug, Default)]
pub struct Json<T>(pub T);

impl<T: Serialize> ToParam for Json<T> {
    const NULL: Param<'static> = Param::Text(None);
    fn to_param(&self) -> Param<'_> {
        Param::Text(serde_json::to_string(&self.0).ok().map(Cow::Owned))
    }
}

impl<T: DeserializeOwned + Default> Column for Json<T> {
    fn from_value(value: Value) -> Option<Self> {
        serde_json::from_str(&String::from_value(value)?).ok().map(Json)
    }
}

/// One row, whose columns are taken in order.
#[derive(Debug)]
pub struct Row {
    values: std::vec::IntoIter<Value>,
    fits: bool,
}

impl Row {
    pub(super) fn new(values: Vec<Value>) -> Self {
        Self { values: values.into_iter(), fits: true }
    }

    /// The next column. One that is no `T` fails the whole query.
    pub fn take<T: Column>(&mut self) -> T {
        let value = self.values.next().and_then(T::from_value);
        self.fits &= value.is_some();
        value.unwrap_or_default()
    }

    /// The remaining columns. One that `convert` refuses fails the whole query.
    pub fn take_rest<T>(&mut self, convert: impl Fn(Value) -> Option<T>) -> Vec<T> {
        let values: Option<Vec<T>> = self.values.by_ref().map(convert).collect();
        self.fits &= values.is_some();
        values.unwrap_or_default()
    }

    pub(super) fn decode<T: FromRow>(mut self) -> Result<T> {
        let decoded = T::from_row(&mut self);
        if self.fits {
            Ok(decoded)
        } else {
            Err(crate::error::damaged("a value has the wrong type"))
        }
    }
}

/// What a row can be read as.
pub trait FromRow {
    /// Takes the columns that it needs, in order.
    fn from_row(row: &mut Row) -> Self;
}

impl<T: Column> FromRow for T {
    fn from_row(row: &mut Row) -> Self {
        row.take()
    }
}

macro_rules! tuples {
    ($(($($part:ident),+))+) => {$(
        impl<$($part: FromRow),+> FromRow for ($($part,)+) {
            fn from_row(row: &mut Row) -> Self {
                ($($part::from_row(row),)+)
            }
        }
    )+};
}

tuples!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));
