//! Readers of text that need no service.

use dayshift_api::Toolsets;
use dayshift_match::{Query, Terms, Weights};
use dayshift_remote::ServerUrl;
use dayshift_server::http::PublicUrl;
use dayshift_views::todo::Draft;
use dayshift_work::Storage;

use super::lines;

/// A bug report: a title, an error's signature and a body, which may hold a stack trace.
pub(super) fn report(input: &[u8]) {
    let [title, signature, body] = lines(input);
    let keys = |body: &str| dayshift_match::keys(&title, body, Some(&signature));
    let found = keys(&body);
    assert!(
        found.strong.iter().chain(&found.weak).all(|key| !key.reason().contains(char::is_control)),
        "{found:?}"
    );
    if !body.contains(['\r', '\u{1b}']) {
        let pasted = format!("\u{feff}\u{1b}[31m{}\u{1b}[0m", body.replace('\n', "\r\n"));
        assert_eq!(keys(&pasted), found);
    }
    let terms = Terms::new(&title, &body, None);
    assert_eq!(&Weights::decode(&terms.weights().encode()), terms.weights());
    let likeness = Query::new(&terms, 10, 100, |_| 1).similarity(&Weights::decode(&signature));
    assert!((0.0..=1.0).contains(&likeness), "{likeness}");
}

pub(super) fn markdown(input: &[u8]) {
    const TAGS: &str = "a blockquote br code del em h4 h5 h6 hr input li ol p pre strong table \
                        tbody td th thead tr ul";
    let [source] = lines(input);
    let html = dayshift_formats::markdown::to_html(&source);
    assert!(html.len() <= 100 + 100 * source.len(), "{} bytes", html.len());
    for tag in html.split('<').skip(1).map(|rest| rest.trim_start_matches('/')) {
        let name = tag.split([' ', '>']).next().unwrap();
        assert!(TAGS.split(' ').any(|known| known == name), "{html}");
        if let Some(link) = tag.to_ascii_lowercase().strip_prefix("a href=\"") {
            assert!(["http:", "https:", "mailto:"].iter().any(|it| link.starts_with(it)), "{html}");
        }
    }
}

/// The file in which a person edits a TODO.
pub(super) fn draft(input: &[u8]) {
    let Ok(draft) = Draft::default().with_file(input) else { return };
    assert_eq!(Draft::default().with_file(draft.to_file(&[]).as_bytes()), Ok(draft));
}

/// Settings that name a server or a database. Nothing is connected to.
pub(super) fn address(input: &[u8]) {
    let [text] = lines(input);
    // Only one `/mcp` is dropped.
    if let Some(url) = text.parse::<ServerUrl>().ok().filter(|it| !it.as_str().ends_with("/mcp")) {
        assert_eq!(url.as_str().parse().as_ref(), Ok(&url), "{text:?}");
    }
    if let Ok(toolsets) = text.parse::<Toolsets>() {
        assert_eq!(
            toolsets.to_string().parse::<Toolsets>().unwrap().to_string(),
            toolsets.to_string()
        );
    }
    drop(text.parse::<PublicUrl>());
    drop(Storage::at_url(&text).to_string());
    // No part of a password is shown. One that holds `?name=` cannot be told from options.
    let password = text.replace('=', "%3D");
    let shown = Storage::at_url(&format!("postgres://ada:{password}@localhost/work")).to_string();
    assert!(shown == "postgres://localhost:5432/work" || shown.contains("invalid"), "{shown}");
}
