//! Half an emoji is what JavaScript makes of a string cut short. It is JSON, but it is not Unicode,
//! and the JSON parsers refuse it.

/// JSON text with `replacement(escape)` in place of each escape of an unpaired surrogate.
pub fn replace_unpaired(mut json: &str, replacement: impl Fn(&str) -> String) -> String {
    const ESCAPE: usize = r"\ud83d".len();
    let mut replaced = String::with_capacity(json.len());
    while let Some(start) = json.find('\\') {
        let (before, rest) = json.split_at(start);
        replaced.push_str(before);
        let kept = match (code_unit(rest), rest.get(ESCAPE..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE,
            (Some(0xD800..=0xDFFF), _) => {
                replaced.push_str(&replacement(&rest[..ESCAPE]));
                json = &rest[ESCAPE..];
                continue;
            }
            _ if rest.starts_with(r"\\") => 2,
            _ => 1,
        };
        replaced.push_str(&rest[..kept]);
        json = &rest[kept..];
    }
    replaced + json
}

fn code_unit(escape: &str) -> Option<u16> {
    u16::from_str_radix(escape.strip_prefix(r"\u")?.get(..4)?, 16).ok()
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
            assert_eq!(super::replace_unpaired(json, |_| r"\ufffd".to_owned()), mended);
        }
    }
}
