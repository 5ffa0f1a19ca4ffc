//! What is said while there is no sign-in: as a page at first, and later over the page on show.

use dayshift::connect::SignInCode;
use dayshift_api::Error;
use maud::{DOCTYPE, Markup, html};
use serde_json::{Value, json};

/// A link to this starts the sign-in again.
pub(crate) const TRY_AGAIN: &str = "mcp-web:try-again";

pub(crate) enum Notice {
    Code(SignInCode),
    Failure(Error),
}

/// Where a sign-in is approved.
pub(crate) fn approval(code: &SignInCode) -> &str {
    code.url_with_code.as_ref().unwrap_or(&code.url)
}

impl Notice {
    /// A whole page, for a window that has none yet.
    pub(crate) fn page(&self, origin: &str) -> String {
        match self {
            Self::Code(code) => {
                let body = html! {
                    @if let Some(caution) = &code.caution { p { (caution) "." } }
                    p { "Approve this sign-in in your browser. It should show this code:" }
                    p { code #code { (code.code) } }
                    p { "If no browser has opened, go to " a href=(approval(code)) { (code.url) } "." }
                };
                framed(origin, "Sign in", body)
            }
            Self::Failure(error) => {
                let body = html! {
                    p.error { (error.message) }
                    @if let Some(hint) = &error.hint { p { (hint) } }
                    a.button href=(TRY_AGAIN) { "Try again" }
                };
                framed(origin, "Cannot connect", body)
            }
        }
    }

    fn offer(&self) -> Value {
        let (text, action, href) = match self {
            Self::Code(code) => {
                let text = format!("You are signed out. Approve {} in your browser.", code.code);
                let caution = code.caution.as_ref().map(|caution| format!(" {caution}."));
                (text + &caution.unwrap_or_default(), "Open it", approval(code))
            }
            Self::Failure(error) => (format!("{}.", error.message), "Try again", TRY_AGAIN),
        };
        json!({"text": text, "action": action, "href": href})
    }
}

/// A script that has the page on show display `notice`, or with none, carry on.
pub(crate) fn script(notice: Option<&Notice>) -> String {
    let options = json!({"detail": notice.map(Notice::offer)});
    format!(r#"document.dispatchEvent(new CustomEvent("dayshift:sign-in", {options}))"#)
}

fn framed(origin: &str, title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src " (origin) "; img-src " (origin) };
            title { (title) " · Dayshift" }
            link rel="stylesheet" href={ (origin) "/assets/app.css" };
            main.signin { h1 { (title) } (body) }
        }
    };
    page.into_string()
}
