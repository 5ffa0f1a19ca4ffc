//! Where an address is opened.

/// Where a link leads.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// One of our pages.
    Window,
    /// The person's browser or mail program.
    System,
    /// Anything else could start a program or open a file, so it goes nowhere.
    Nowhere,
}

pub(crate) fn destination(address: &str, origin: &str) -> Destination {
    let scheme = address.split_once(':').unwrap_or_default().0.to_ascii_lowercase();
    match address.strip_prefix(origin) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Destination::Window,
        // The sign-in page is loaded as text, under this address.
        _ if address == "about:blank" => Destination::Window,
        _ if ["http", "https", "mailto"].contains(&scheme.as_str()) => Destination::System,
        _ => Destination::Nowhere,
    }
}

pub(crate) fn open_in_system(address: &str) {
    if let Err(error) = open::that_detached(address) {
        crate::report::note(&format!("The system's browser could not be started: {error}"));
    }
}

/// The workspace that one of our pages shows.
pub(crate) fn workspace_in(address: &str) -> Option<String> {
    let query = address.split('#').next()?.split_once('?')?.1;
    let mut pairs = form_urlencoded::parse(query.as_bytes());
    pairs.find(|(name, _)| name == "workspace").map(|(_, value)| value.into_owned())
}

#[cfg(test)]
mod tests {
    use super::Destination::*;

    #[test]
    fn only_our_own_pages_stay_in_the_window() {
        for (address, expected) in [
            ("http://127.0.0.1:7420", Window),
            ("http://127.0.0.1:7420/todos?id=T-1", Window),
            ("about:blank", Window),
            ("http://127.0.0.1:74201/", System),
            ("http://127.0.0.1:7420@other.example/", System),
            ("HTTPS://other.example", System),
            ("mailto:team@other.example", System),
            ("file:///etc/hosts", Nowhere),
            ("javascript:close()", Nowhere),
            ("--help", Nowhere),
        ] {
            assert_eq!(super::destination(address, "http://127.0.0.1:7420"), expected, "{address}");
        }
    }

    #[test]
    fn the_workspace_is_read_from_the_query() {
        let read = super::workspace_in;
        assert_eq!(read("http://a/todos?q=x&workspace=my+caf%C3%A9#top").unwrap(), "my café");
        assert_eq!(read("/?workspace=a%26b+%231").unwrap(), "a&b #1");
        assert_eq!((read("http://a/todos?q=workspace"), read("about:blank")), (None, None));
    }
}
