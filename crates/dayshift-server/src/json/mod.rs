//! Reads a message from a client within fixed bounds of time and memory.

mod scan;

use dayshift_api::surrogates;
use serde::de::IgnoredAny;
use serde_json::Value;

pub(crate) use scan::Scanner;

/// The longest message.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// The most values in a message. A parsed value costs some 70 bytes, however short its text.
const MAX_VALUES: usize = 50_000;

/// Why a message was not read, and its JSON-RPC id if that could still be found.
#[derive(Debug, PartialEq)]
pub(crate) struct Unreadable {
    pub(crate) cause: String,
    pub(crate) over_limit: bool,
    pub(crate) id: Value,
}

impl Unreadable {
    pub(crate) fn too_long(id: Value) -> Self {
        Self { cause: "The message is longer than the limit of 1 MiB".into(), over_limit: true, id }
    }
}

/// Parses a message of at most [`MAX_BYTES`].
pub(crate) fn parse(bytes: &[u8]) -> Result<Value, Unreadable> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if bytes.len() > MAX_VALUES {
        let scanner = Scanner::over(bytes);
        if scanner.values() > MAX_VALUES {
            let cause = format!("The message holds more than the limit of {MAX_VALUES} values");
            return Err(Unreadable { cause, over_limit: true, id: scanner.id() });
        }
    }
    let unreadable = |cause, id| Unreadable { cause, over_limit: false, id };
    let text = str::from_utf8(bytes).map_err(|error| {
        let cause = format!("The message is not UTF-8 at byte {}", error.valid_up_to());
        unreadable(cause, Scanner::over(bytes).id())
    })?;
    if let Ok(message) = serde_json::from_str(text) {
        return Ok(message);
    }
    let mended = surrogates::replace_unpaired(text, |_| r"\ufffd".to_owned());
    let error = match serde_json::from_str(&mended) {
        Ok(message) => return Ok(message),
        Err(error) => error,
    };
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        return Err(unreadable(format!("The message is not valid JSON: {error}"), Value::Null));
    }
    // Very deep nesting and numbers such as 1e999 are well formed, so their id can be trusted.
    let cause = format!("The message's JSON cannot be read: {error}");
    Err(unreadable(cause, Scanner::over(bytes).id()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn takes_a_byte_order_mark_and_half_an_emoji() {
        assert_eq!(parse("\u{feff}[1]".as_bytes()), Ok(json!([1])));
        assert_eq!(parse(br#"["a\ud83d"]"#), Ok(json!(["a\u{fffd}"])));
    }

    #[test]
    fn names_the_cause_and_keeps_the_id_where_it_can_be_trusted() {
        let with_id = |value: &str| format!(r#"{{"a":{value},"id":7}}"#).into_bytes();
        for (message, cause, id) in [
            (b"{\"id\":7,".to_vec(), "not valid JSON", json!(null)),
            (b"{\"a\":\"\xff\",\"id\":7}".to_vec(), "not UTF-8 at byte 6", json!(7)),
            (with_id("1e999"), "number out of range", json!(7)),
            (with_id(&("[".repeat(200) + &"]".repeat(200))), "recursion limit", json!(7)),
            (with_id(&format!("[{}0]", "0,".repeat(MAX_VALUES))), "50000 values", json!(7)),
        ] {
            let error = parse(&message).unwrap_err();
            assert!(error.cause.contains(cause), "{error:?}");
            assert_eq!(error.id, id);
        }
    }

    #[test]
    fn commas_in_text_are_not_values() {
        let text = ",".repeat(MAX_VALUES * 2);
        assert_eq!(parse(json!(text).to_string().as_bytes()), Ok(json!(text)));
    }
}
