//! Responses, with the headers that each must have.

use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, LOCATION, REFERRER_POLICY,
    X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderName, HeaderValue, StatusCode};
use maud::Markup;

use crate::address::Address;

/// No inline script or style, and nothing from another host.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; \
                      frame-ancestors 'none'";

/// A response, whose body is always text.
pub type Response = http::Response<String>;

pub(crate) fn text(status: StatusCode, media_type: &str, body: String) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    set_header(&mut response, CONTENT_TYPE, &format!("{media_type}; charset=utf-8"));
    set_header(&mut response, CONTENT_SECURITY_POLICY, POLICY);
    set_header(&mut response, CACHE_CONTROL, "no-store");
    set_header(&mut response, REFERRER_POLICY, "same-origin");
    set_header(&mut response, X_CONTENT_TYPE_OPTIONS, "nosniff");
    response
}

pub(crate) fn html(status: StatusCode, markup: Markup) -> Response {
    text(status, "text/html", markup.into_string())
}

pub(crate) fn see_other(address: &Address) -> Response {
    let mut response = text(StatusCode::SEE_OTHER, "text/plain", String::new());
    set_header(&mut response, LOCATION, &address.to_string());
    response
}

/// The status of a page that shows this refusal.
pub(crate) fn status_of(error: &dayshift_api::Error) -> StatusCode {
    StatusCode::from_u16(error.code.http_status()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

pub(crate) fn set_header(response: &mut Response, name: HeaderName, value: &str) {
    let value = HeaderValue::from_str(value).expect("our headers hold no control characters");
    response.headers_mut().insert(name, value);
}
