//! Tells whether a typed input is already as [`super::coerce`] would leave it, without copying it.
//!
//! It may say no to one that is, which only costs the coercion. It must never say yes to another.

use std::fmt;

use serde::Serialize;
use serde::ser::{self, Impossible, SerializeMap, SerializeSeq, SerializeStruct, Serializer};
use serde_json::Value;

use super::coerce::is_absent_text;
use super::{Field, Shape};

impl Shape {
    pub(crate) fn accepts(&self, input: &impl Serialize) -> bool {
        input.serialize(self).is_ok()
    }
}

/// What a value amounts to.
#[derive(PartialEq)]
pub(crate) enum Presence {
    /// Nothing, or an empty list.
    Absent,
    Present,
}

/// The value must be coerced, or refused.
#[derive(Debug)]
pub(crate) struct Mismatch;

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value does not have its shape")
    }
}

impl std::error::Error for Mismatch {}

impl ser::Error for Mismatch {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

type CheckResult<T = Presence> = Result<T, Mismatch>;

fn present_if(holds: bool) -> CheckResult {
    if holds { Ok(Presence::Present) } else { Err(Mismatch) }
}

macro_rules! numbers {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, number: $type) -> CheckResult {
            self.serialize_f64(number as f64)
        }
    )+};
}

/// The forms that no argument has.
macro_rules! unsupported {
    ($($method:ident($($argument:ty),*) -> $output:ty;)+) => {$(
        fn $method(self, $(_: $argument),*) -> CheckResult<$output> {
            Err(Mismatch)
        }
    )+};
}

impl<'a> Serializer for &'a Shape {
    type Ok = Presence;
    type Error = Mismatch;
    type SerializeSeq = List<'a>;
    type SerializeMap = Record<'a>;
    type SerializeStruct = Record<'a>;
    type SerializeTuple = Impossible<Presence, Mismatch>;
    type SerializeTupleStruct = Impossible<Presence, Mismatch>;
    type SerializeTupleVariant = Impossible<Presence, Mismatch>;
    type SerializeStructVariant = Impossible<Presence, Mismatch>;

    numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    numbers!(serialize_f32: f32);

    unsupported! {
        serialize_char(char) -> Presence;
        serialize_bytes(&[u8]) -> Presence;
        serialize_unit() -> Presence;
        serialize_unit_struct(&str) -> Presence;
        serialize_tuple(usize) -> Self::SerializeTuple;
        serialize_tuple_struct(&str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> Self::SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> Self::SerializeStructVariant;
    }

    fn serialize_bool(self, _: bool) -> CheckResult {
        present_if(matches!(self, Shape::Boolean))
    }

    fn serialize_f64(self, number: f64) -> CheckResult {
        let Shape::Number { min, max, .. } = self else { return Err(Mismatch) };
        present_if((*min..=*max).contains(&number))
    }

    fn serialize_str(self, text: &str) -> CheckResult {
        present_if(match self {
            Shape::Text { max_chars, .. } => text.len() <= *max_chars && !is_absent_text(text),
            Shape::Choice(choices) => choices.iter().any(|choice| choice == text),
            _ => false,
        })
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> CheckResult {
        self.serialize_str(variant)
    }

    fn serialize_none(self) -> CheckResult {
        Ok(Presence::Absent)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> CheckResult {
        present_if(value.serialize(self)? == Presence::Present)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> CheckResult {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        _: &str,
        _: &T,
    ) -> CheckResult {
        Err(Mismatch)
    }

    fn serialize_seq(self, _: Option<usize>) -> CheckResult<List<'a>> {
        let Shape::List { item, max_items, .. } = self else { return Err(Mismatch) };
        Ok(List { item, max_items: *max_items, items: 0 })
    }

    fn serialize_map(self, _: Option<usize>) -> CheckResult<Record<'a>> {
        let Shape::Record { fields, .. } = self else { return Err(Mismatch) };
        let missing = fields.iter().filter(|field| field.required).count();
        Ok(Record { fields, missing, key: String::new() })
    }

    fn serialize_struct(self, _: &str, _: usize) -> CheckResult<Record<'a>> {
        self.serialize_map(None)
    }
}

pub(crate) struct List<'a> {
    item: &'a Shape,
    max_items: usize,
    items: usize,
}

impl SerializeSeq for List<'_> {
    type Ok = Presence;
    type Error = Mismatch;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> CheckResult<()> {
        self.item.serialize_some(value)?;
        self.items += 1;
        Ok(())
    }

    fn end(self) -> CheckResult {
        match self.items {
            0 => Ok(Presence::Absent),
            items => present_if(items <= self.max_items),
        }
    }
}

pub(crate) struct Record<'a> {
    fields: &'a [Field],
    /// How many required fields are still to come.
    missing: usize,
    /// The name of the next field, in a record that has a flattened part.
    key: String,
}

impl Record<'_> {
    fn check<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> CheckResult<()> {
        let field = self.fields.iter().find(|field| field.name == name).ok_or(Mismatch)?;
        if value.serialize(&field.shape)? == Presence::Present && field.required {
            self.missing -= 1;
        }
        Ok(())
    }
}

impl SerializeStruct for Record<'_> {
    type Ok = Presence;
    type Error = Mismatch;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> CheckResult<()> {
        self.check(name, value)
    }

    fn end(self) -> CheckResult {
        present_if(self.missing == 0)
    }
}

impl SerializeMap for Record<'_> {
    type Ok = Presence;
    type Error = Mismatch;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> CheckResult<()> {
        let Ok(Value::String(name)) = serde_json::to_value(key) else { return Err(Mismatch) };
        self.key = name;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> CheckResult<()> {
        let name = std::mem::take(&mut self.key);
        self.check(&name, value)
    }

    fn end(self) -> CheckResult {
        present_if(self.missing == 0)
    }
}
