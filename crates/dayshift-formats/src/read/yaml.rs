//! YAML as JSON values whose scalars all stay text, so that the id `3.10` is not the number 3.1.

use std::collections::HashMap;

use dayshift_api::{Code, Error, Result};
use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::budget::{Budget, YAML};
use super::refusal;

const MAX_DEPTH: usize = 32;
/// About how many bytes anchors and aliases may copy.
const MAX_COPIED: usize = 4 << 20;

/// The documents in `text`. `name` is for messages.
pub(super) fn parse(text: &str, name: &str) -> Result<Vec<Value>> {
    Budget::default().check_room(YAML.of(text.as_bytes()))?;
    let parser = Parser::new_from_str(text);
    let mut loader = Loader { parser, name, anchors: HashMap::new(), copied: 0 };
    let mut documents = Vec::new();
    loop {
        match loader.next()? {
            Event::StreamEnd => return Ok(documents),
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => documents.push(loader.value(event, 0)?),
        }
    }
}

struct Loader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    name: &'a str,
    anchors: HashMap<usize, Value>,
    copied: usize,
}

impl Loader<'_> {
    fn next(&mut self) -> Result<Event> {
        self.parser.next_token().map(|(event, _)| event).map_err(|error| {
            let line = error.marker().line();
            let cause = error.info();
            refusal(format!("Line {line} of {} is not valid YAML: {cause}", self.name))
                .with_hint("Indent with spaces, and put quotes around text that holds \": \"")
        })
    }

    fn value(&mut self, event: Event, depth: usize) -> Result<Value> {
        if depth > MAX_DEPTH {
            return Err(self.too_much("nests more than 32 deep"));
        }
        let (value, anchor) = match event {
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if matches!(&*text, "" | "~" | "null") =>
            {
                (Value::Null, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value::String(text), anchor),
            Event::SequenceStart(anchor, _) => (Value::Array(self.children(depth)?), anchor),
            Event::MappingStart(anchor, _) => (self.mapping(depth)?, anchor),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.charge(&value, depth)?;
                (value, 0)
            }
            _ => (Value::Null, 0),
        };
        if anchor != 0 {
            self.charge(&value, depth)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(value)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd | Event::MappingEnd => return Ok(values),
                event => values.push(self.value(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value> {
        let mut object = Map::new();
        let mut merged = Map::new();
        let mut children = self.children(depth)?.into_iter();
        while let Some((key, value)) = children.next().zip(children.next()) {
            match (super::draft::text(&key), value) {
                (key, Value::Object(defaults)) if key == "<<" => merged.extend(defaults),
                (key, _) if object.contains_key(&key) => {
                    let key = dayshift_time::text::quoted(&key);
                    return Err(refusal(format!("The key {key} is there twice in {}", self.name))
                        .with_hint("Join the two, or rename one"));
                }
                (key, value) => {
                    object.insert(key, value);
                }
            }
        }
        merged.extend(object);
        Ok(Value::Object(merged))
    }

    /// Counts a copy of `value` against the limits.
    fn charge(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.copied += 32 + value.as_str().map_or(0, str::len);
        if self.copied > MAX_COPIED || depth > MAX_DEPTH {
            return Err(self.too_much("has aliases that expand too far"));
        }
        match value {
            Value::Array(list) => {
                for element in list {
                    self.charge(element, depth + 1)?;
                }
            }
            Value::Object(object) => {
                for (key, member) in object {
                    self.copied += key.len();
                    self.charge(member, depth + 1)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn too_much(&self, how: &str) -> Error {
        Error::new(Code::LimitExceeded, format!("The YAML of {} {how}", self.name))
    }
}
