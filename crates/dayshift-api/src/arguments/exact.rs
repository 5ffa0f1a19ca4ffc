//! Writes into a schema the limits that [`super::coerce`] enforces without its saying so.

use serde_json::Value;

use super::Shape;

impl Shape {
    /// `schema` is the one that this shape was made of.
    pub(crate) fn state_limits(&self, schema: &mut Value) {
        match self {
            Self::Text { max_chars, .. } => schema["maxLength"] = (*max_chars).into(),
            Self::Number { whole: true, min, max } => {
                schema["minimum"] = (*min as i64).into();
                schema["maximum"] = (*max as i64).into();
            }
            Self::List { item, max_items, .. } => {
                schema["maxItems"] = (*max_items).into();
                item.state_limits(&mut schema["items"]);
            }
            Self::Record { fields, .. } => {
                schema["additionalProperties"] = false.into();
                for field in fields {
                    let property = &mut schema["properties"][&field.name];
                    field.shape.state_limits(property);
                    // What is empty counts as left out.
                    match (field.required, &field.shape) {
                        (true, Self::Text { keep_empty: false, .. }) => {
                            property["minLength"] = 1.into()
                        }
                        (true, Self::List { .. }) => property["minItems"] = 1.into(),
                        _ => {}
                    }
                }
            }
            Self::Choice(_) | Self::Number { .. } | Self::Boolean | Self::FreeForm => {}
        }
    }
}
