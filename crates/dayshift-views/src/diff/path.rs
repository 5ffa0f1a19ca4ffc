//! Paths as git writes them in a diff.

/// The path in `a/PATH b/PATH`. Where the two differ, later lines of the header name them.
pub(super) fn in_header(both: &str) -> String {
    let second = both.get(both.len() / 2 + 1..).unwrap_or(both);
    let path = unquoted(second);
    path.strip_prefix("b/").unwrap_or(&path).to_owned()
}

/// A path with unusual characters stands between quotes, with C's escapes.
pub(super) fn unquoted(path: &str) -> String {
    let Some(inner) = path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return path.to_owned();
    };
    let mut bytes = Vec::new();
    let mut rest = inner.bytes();
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match rest.next().unwrap_or(b'\\') {
            b'a' => 0x07,
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => b'\r',
            first @ b'0'..=b'3' => {
                let digits = [first].into_iter().chain(rest.by_ref().take(2));
                digits.fold(0, |value, digit| (value << 3) | (digit & 7))
            }
            other => other,
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
