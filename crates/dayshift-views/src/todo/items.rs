//! A list in one line of text, such as `api, "needs: a, b", src/{a,b}.rs`.

use crate::scope::non_blank;

/// The items between commas. A comma within quotes or braces is part of its item.
pub(crate) fn split(text: &str) -> Vec<String> {
    let mut items = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (item, after) = quoted(rest).unwrap_or_else(|| bare(rest));
        items.extend(non_blank(&item));
        rest = after.trim_start();
    }
    items
}

/// The items as [`split`] reads them back.
pub(crate) fn join(items: &[impl AsRef<str>]) -> String {
    let written = |item: &str| {
        // What follows it could close a quote or a brace that it leaves open.
        if !item.starts_with('"') && split(&format!("{item}, }}")) == [item, "}"] {
            item.to_owned()
        } else {
            format!("\"{}\"", item.replace('"', "\"\""))
        }
    };
    Vec::from_iter(items.iter().map(|item| written(item.as_ref()))).join(", ")
}

/// The first item and what follows its comma, if all of it is in quotes. Two quotes stand for one.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut item = String::new();
    let mut rest = text.strip_prefix('"')?;
    loop {
        let (piece, after) = rest.split_once('"')?;
        item += piece;
        match after.strip_prefix('"') {
            Some(after) => rest = after,
            None if after.trim().is_empty() => return Some((item, "")),
            None => return Some((item, after.trim_start().strip_prefix(',')?)),
        }
        item.push('"');
    }
}

fn bare(text: &str) -> (String, &str) {
    let last_brace = text.rfind('}').unwrap_or(0);
    let mut depth = 0_u32;
    for (at, sign) in text.char_indices() {
        match sign {
            '{' if at < last_brace => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => return (text[..at].to_owned(), &text[at + 1..]),
            _ => {}
        }
    }
    (text.to_owned(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_people_type_is_split_where_they_mean() {
        for (typed, items) in [
            (" a b,, c ,", &["a b", "c"][..]),
            ("\"a, b\" , c", &["a, b", "c"]),
            ("src/{a,b}.rs, docs/**", &["src/{a,b}.rs", "docs/**"]),
            ("5\" disk, \"open, {open, x", &["5\" disk", "\"open", "{open", "x"]),
            ("\"so\" called, b", &["\"so\" called", "b"]),
        ] {
            assert_eq!(split(typed), items, "{typed}");
        }
    }

    #[test]
    fn any_two_items_read_back() {
        let items = ["a", "a, b", "\"", "\"a\"", "a\", \"b", "{", "}", "{a,b}", "a{{b}", ","];
        for first in items {
            for second in items {
                assert_eq!(split(&join(&[first, second])), [first, second]);
            }
        }
        assert_eq!(join(&["needs: a, b", "src/{a,b}"]), "\"needs: a, b\", src/{a,b}");
    }
}
