//! Makes every form safe to send twice.
//!
//! A form carries a key, which becomes the request key of each write that it makes. The service
//! then answers a repeat as it answered the first, and changes nothing.

use maud::{Markup, PreEscaped, html};

use crate::address::{FORM_KEY, Fields};

/// The key that came with a form.
pub(crate) fn key_of(form: &Fields) -> Option<&str> {
    // It may travel on as a header.
    let is_plain = |key: &&str| key.len() <= 64 && key.bytes().all(|it| it.is_ascii_hexdigit());
    form.get(FORM_KEY).filter(is_plain)
}

/// `page`, with a new key in each form that can change something. The script brings its own.
pub(crate) fn with_keys(page: Markup) -> Markup {
    // A user's `<` and `"` are escaped by now, so these match only our own tags.
    const END: &str = "</form>";
    let page = page.into_string();
    let mut keyed = String::with_capacity(page.len());
    for piece in page.split_inclusive(END) {
        match piece.strip_suffix(END).filter(|form| form.contains("method=\"post\"")) {
            Some(form) => {
                let field = html! { input type="hidden" name=(FORM_KEY) value=(new_key()); };
                keyed.extend([form, &field.into_string(), END]);
            }
            None => keyed.push_str(piece),
        }
    }
    PreEscaped(keyed)
}

/// Nobody may guess it, since a new token's secret is kept encrypted under it.
fn new_key() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system gives random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
