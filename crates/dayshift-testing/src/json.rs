//! Comparing answers.

use serde_json::Value;

/// Asserts that `actual` has each value that `expected` has, at any depth. Lists must be as long.
#[track_caller]
pub fn assert_has(actual: &Value, expected: &Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => expected
                .iter()
                .all(|(key, value)| actual.get(key).is_some_and(|got| has(got, value))),
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual.iter().zip(expected).all(|(a, e)| has(a, e))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, expected), "\n  expected {expected}\n  to be in {actual}");
}
