//! The spelling under which a name is filed. `scripts/data/zone_tables.py` must agree.

const PLAIN_LETTERS: [(&str, &str); 24] = [
    ("a", "àáâãäåāăąǎǝəạảấầẩẫậắằẳẵặ"),
    ("ae", "æ"),
    ("c", "çćĉċč"),
    ("d", "ðďđḍḏḑ"),
    ("e", "èéêëēĕėęěẹẻẽếềểễệ"),
    ("g", "ĝğġģ"),
    ("h", "ĥħḥḩḫẖ"),
    ("i", "ìíîïĩīĭįıǐḯỉị"),
    ("k", "ķ"),
    ("l", "ĺļľł"),
    ("n", "ñńņňṅṇ"),
    ("o", "òóôõöøōŏőơǒọỏốồổỗộớờởỡợ"),
    ("oe", "œ"),
    ("r", "ŕřṟ"),
    ("s", "śŝşšșṣ"),
    ("ss", "ß"),
    ("t", "ţťțṭ"),
    ("th", "þ"),
    ("u", "ùúûüũūŭůűųưǔụủứừửữự"),
    ("w", "ŵ"),
    ("y", "ýÿŷỳỵỷỹ"),
    ("z", "źżžẓẕ"),
    (" and ", "&"),
    ("", "‘’ʻʼʾʿ"),
];

/// `name` as lower-case words without accents or punctuation: `St. John’s` is `st johns`.
pub(super) fn key(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    for c in name.chars() {
        match c {
            '.' | '\'' | '`' => {}
            _ if c.is_ascii() && c != '&' => plain.push(c.to_ascii_lowercase()),
            _ => {
                for lower in c.to_lowercase() {
                    push_plain(&mut plain, lower);
                }
            }
        }
    }
    let mut key = String::with_capacity(plain.len());
    let mut words =
        plain.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).peekable();
    words.next_if_eq(&"the");
    for word in words {
        if !key.is_empty() {
            key.push(' ');
        }
        key.push_str(match word {
            "saint" => "st",
            "sainte" => "ste",
            "fort" => "ft",
            "mount" => "mt",
            _ => word,
        });
    }
    key
}

fn push_plain(plain: &mut String, c: char) {
    let is_combining_accent = ('\u{300}'..='\u{36f}').contains(&c);
    match PLAIN_LETTERS.iter().find(|(_, accented)| accented.contains(c)) {
        Some((letters, _)) => plain.push_str(letters),
        None if is_combining_accent => {}
        None => plain.push(c),
    }
}
