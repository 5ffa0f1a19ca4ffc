//! Half an emoji is what JavaScript makes of a string cut short. It is JSON, but it is not Unicode.

/// JSON text in which each escape of an unpaired surrogate has become U+FFFD, as a browser shows it.
pub(super) fn mend(mut json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    while let Some(start) = json.find('\\') {
        let (before, escape) = json.split_at(start);
        let (length, replacement) = match (code_unit(escape), escape.get(6..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\\ufffd")),
            _ if escape.starts_with("\\\\") => (2, None),
            _ => (1, None),
        };
        mended.push_str(before);
        mended.push_str(replacement.unwrap_or(&escape[..length]));
        json = &escape[length..];
    }
    mended + json
}

fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn replaces_only_unpaired_halves() {
        for (json, mended) in [
            (r"\ud83d\ude00 \u00e9 \n \é \", r"\ud83d\ude00 \u00e9 \n \é \"),
            (r"\ud83d\ud83d\ude00\ude00", r"\ufffd\ud83d\ude00\ufffd"),
            (r"\\ud83d \u12", r"\\ud83d \u12"),
        ] {
            assert_eq!(super::mend(json), mended);
        }
    }
}
