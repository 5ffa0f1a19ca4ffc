//! "Did you mean" for names that a caller got wrong.

/// The known name that `typed` most likely stands for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let typed = plain(&typed.chars().take(64).collect::<String>());
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &plain(name)), name))
        .filter(|(similarity, _)| *similarity >= 0.8)
        .max_by(|(one, _), (other, _)| one.total_cmp(other))
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_near() {
        let known = ["time", "timezone", "start_date"];
        for (typed, expected) in [
            ("time_zone", Some("timezone")),
            ("startDate", Some("start_date")),
            ("tiem", Some("time")),
            ("colour", None),
        ] {
            assert_eq!(nearest(typed, known), expected);
        }
    }
}
