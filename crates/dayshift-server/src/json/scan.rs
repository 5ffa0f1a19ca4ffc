//! Finds a message's id without keeping the message.
//!
//! A client waits for ever on an error that does not carry its id, and the TypeScript SDK writes
//! the id last, after however many megabytes of arguments.

use serde_json::Value;

const MAX_MEMBER_BYTES: usize = 256;

/// Follows the structure of JSON that is fed to it in pieces.
#[derive(Debug, Default)]
pub(crate) struct Scanner {
    depth: usize,
    in_text: bool,
    escaped: bool,
    values: usize,
    /// The start of the outer object's current `"key": value`.
    member: Vec<u8>,
    id: Value,
}

impl Scanner {
    pub(crate) fn over(bytes: &[u8]) -> Self {
        let mut scanner = Self::default();
        scanner.feed(bytes);
        scanner
    }

    pub(crate) fn feed(&mut self, mut bytes: &[u8]) {
        while let Some((&byte, rest)) = bytes.split_first() {
            bytes = rest;
            if self.in_text {
                self.in_text = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else if self.ends_member(byte) {
                self.finish_member();
                continue;
            }
            if self.member.len() < MAX_MEMBER_BYTES {
                self.member.push(byte);
            } else if self.in_text && !self.escaped {
                let plain = bytes.iter().take_while(|byte| !matches!(byte, b'"' | b'\\')).count();
                bytes = &bytes[plain..];
            }
        }
    }

    /// Follows a byte outside text, and tells whether it parts the outer object's members.
    fn ends_member(&mut self, byte: u8) -> bool {
        match byte {
            b'{' | b'[' => {
                self.values += 1;
                self.depth += 1;
                self.depth == 1
            }
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                self.depth == 0
            }
            b',' => {
                self.values += 1;
                self.depth == 1
            }
            _ => {
                self.in_text = byte == b'"';
                false
            }
        }
    }

    fn finish_member(&mut self) {
        let value = self.member.trim_ascii().strip_prefix(b"\"id\"");
        let value = value.and_then(|rest| rest.trim_ascii().strip_prefix(b":"));
        if let Some(Ok(id @ (Value::String(_) | Value::Number(_)))) =
            value.map(serde_json::from_slice)
        {
            self.id = id;
        }
        self.member.clear();
    }

    /// About how many values there have been.
    pub(crate) fn values(&self) -> usize {
        self.values
    }

    /// The outer object's `id`, or null.
    pub(crate) fn id(self) -> Value {
        self.id
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_only_the_outer_id_wherever_the_pieces_break() {
        let long = format!(r#"{{"a":"{}\"x\\x\\","id":4}}"#, "x".repeat(300));
        for (message, id) in [
            (r#"{"id":1,"params":{"id":2}}"#, json!(1)),
            (r#"{"params":{"a":1,"id":2,"b":"\",\"id\":3\\"}, "id" : "a,}" }"#, json!("a,}")),
            (&long, json!(4)),
            (r#"{"id":{"a":1},"idea":2}"#, json!(null)),
            (r#"[{"id":1}]]"#, json!(null)),
        ] {
            for cut in 0..message.len() {
                let mut scanner = Scanner::over(&message.as_bytes()[..cut]);
                scanner.feed(&message.as_bytes()[cut..]);
                assert_eq!(scanner.id(), id, "{message}");
            }
        }
    }
}
