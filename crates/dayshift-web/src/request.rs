//! What the pages read from a request.

use http::Method;
use http::header::{AsHeaderName, HOST, ORIGIN};

use crate::Host;
use crate::address::{Address, FORM_KEY, Fields};

/// A request, with its whole body.
pub type Request = http::Request<Vec<u8>>;

pub(crate) fn address(request: &Request) -> Address {
    let uri = request.uri();
    let query = Fields::parse(uri.query().unwrap_or_default().as_bytes());
    // Without the script, a form that has buttons of both kinds puts its key into the address.
    Address { path: uri.path().to_owned(), query }.without(&[FORM_KEY])
}

pub(crate) fn has_form(request: &Request) -> bool {
    request.method() == Method::POST
}

/// Whether our script sent it, and will show the answer in place.
pub(crate) fn is_scripted(request: &Request) -> bool {
    request.headers().contains_key("x-dayshift-script")
}

/// The server's address, as this browser knows it.
pub(crate) fn origin(request: &Request, host: &Host) -> String {
    match &host.public_url {
        Some(url) => url.clone(),
        None => format!("http://{}", header(request, HOST).unwrap_or("localhost")),
    }
}

/// Whether the browser vouches that one of our pages sent it. No page can set these headers.
pub(crate) fn is_from_our_page(request: &Request, host: &Host) -> bool {
    match header(request, "sec-fetch-site") {
        Some(site) => site == "same-origin",
        None => header(request, ORIGIN) == Some(&origin(request, host)),
    }
}

fn header(request: &Request, name: impl AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}
