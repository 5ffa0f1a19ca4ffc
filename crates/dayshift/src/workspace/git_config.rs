//! Git's configuration file.
//!
//! Every work call reads it, which is too often to run git, and git need not be installed.

/// Each setting's full name and value, in order. Files that it includes are not read.
pub(super) fn settings(text: &str) -> Vec<(String, String)> {
    let mut settings = Vec::new();
    let mut section = String::new();
    for line in text.split(['\n', '\r']) {
        let mut line = line.trim();
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            section = section_name(header);
            line = rest;
        }
        if let Some((name, value)) = line.split_once('=')
            && !name.starts_with(['#', ';'])
        {
            settings.push((format!("{section}.{}", name.trim().to_lowercase()), unquote(value)));
        }
    }
    settings
}

/// `Remote "Origin"` is `remote.Origin`.
fn section_name(header: &str) -> String {
    match header.split_once('"') {
        Some((name, subsection)) => {
            format!("{}.{}", name.trim().to_lowercase(), subsection.trim_end_matches('"'))
        }
        None => header.trim().to_lowercase(),
    }
}

fn unquote(value: &str) -> String {
    let mut characters = value.chars();
    let mut text = String::new();
    let mut is_quoted = false;
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => text.extend(characters.next()),
            _ => text.push(character),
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
        let settings = super::settings(text);
        let found: Vec<_> = settings.iter().map(|(name, to)| format!("{name}={to}")).collect();
        let expected = [
            "remote.Origin.url=/srv/shop #2",
            "dayshift.workspace=Café",
            r"dayshift.path=C:\Repos",
        ];
        assert_eq!(found, expected);
    }
}
