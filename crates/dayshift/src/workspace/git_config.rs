//! Git's configuration file. Every call reads it, which is too often to run git.

/// Each setting's full name and value, in order. Files that it includes are not read.
pub(super) fn settings(text: &str) -> impl Iterator<Item = (String, String)> {
    let mut section = String::new();
    text.split(['\n', '\r']).filter_map(move |line| {
        let mut line = line.trim();
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            section = match header.split_once('"') {
                Some((name, sub)) => {
                    format!("{}.{}", name.trim().to_lowercase(), sub.trim_end_matches('"'))
                }
                None => header.trim().to_lowercase(),
            };
            line = rest;
        }
        let (name, value) = line.split_once('=')?;
        let is_comment = name.starts_with(['#', ';']);
        (!is_comment)
            .then(|| (format!("{section}.{}", name.trim().to_lowercase()), unquoted(value)))
    })
}

fn unquoted(value: &str) -> String {
    let mut signs = value.chars();
    let mut text = String::new();
    let mut quoted = false;
    while let Some(sign) = signs.next() {
        match sign {
            '"' => quoted = !quoted,
            '#' | ';' if !quoted => break,
            '\\' => text.extend(signs.next()),
            _ => text.push(sign),
        }
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_in_lower_case_and_values_lose_their_quotes_and_comments() {
        let text = "[Remote \"Origin\"]\rURL=\"/srv/shop #2\" ; moved\r\n#url = old\n\
                    [DayShift] workspace = Café\n\tpath = C:\\\\Repos\nbare";
        let found = Vec::from_iter(super::settings(text).map(|(name, to)| format!("{name}={to}")));
        let expected = [
            "remote.Origin.url=/srv/shop #2",
            "dayshift.workspace=Café",
            r"dayshift.path=C:\Repos",
        ];
        assert_eq!(found, expected);
    }
}
