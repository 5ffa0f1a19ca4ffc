//! The few pages of signing in.

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use dayshift_api::Error;
use maud::{DOCTYPE, Markup, html};

const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; \
                      base-uri 'none'; frame-ancestors 'none'";

fn page(status: StatusCode, title: &str, body: Markup) -> Response {
    let html = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) " · Dayshift" }
            link rel="stylesheet" href="/assets/app.css";
            main.signin { h1 { (title) } (body) }
        }
    };
    let headers =
        [(header::CONTENT_SECURITY_POLICY, POLICY), (header::REFERRER_POLICY, "same-origin")];
    (status, headers, Html(html.into_string())).into_response()
}

/// The address that signs in and then goes to `next`.
pub(super) fn login_url(next: &str) -> String {
    format!(
        "/auth/login?next={}",
        form_urlencoded::byte_serialize(next.as_bytes()).collect::<String>()
    )
}

fn status_of(error: &Error) -> StatusCode {
    StatusCode::from_u16(error.code.http_status()).unwrap_or(StatusCode::BAD_REQUEST)
}

fn alert(error: &Error) -> Markup {
    html! {
        p.error role="alert" { (error.message) "." }
        @if let Some(hint) = &error.hint { p { (hint) "." } }
    }
}

pub(super) fn token_form(next: &str, error: Option<&Error>) -> Response {
    let body = html! {
        @if let Some(error) = error { (alert(error)) }
        p { "Paste an API token, or the server's own: its " code { "DAYSHIFT_TOKEN" } ", or the one in the file that it named as it started." }
        form method="post" action="/auth/token" {
            input type="hidden" name="next" value=(next);
            label for="token" { "Token" }
            input #token name="token" type="password" autocomplete="current-password" required autofocus;
            button { "Sign in" }
        }
    };
    page(error.map_or(StatusCode::OK, status_of), "Sign in to Dayshift", body)
}

/// Why the person is not signed in, and the ways to try again.
pub(super) fn failure(error: &Error, next: &str) -> Response {
    page(status_of(error), "Not signed in", html! { (alert(error)) (ways_in(next)) })
}

/// A refusal that signing in would not mend.
pub(super) fn error(error: &Error) -> Response {
    page(status_of(error), "That did not work", alert(error))
}

pub(super) fn signed_out() -> Response {
    page(StatusCode::OK, "Signed out", ways_in("/"))
}

fn ways_in(next: &str) -> Markup {
    html! {
        p { a.button href=(login_url(next)) { "Sign in" } }
        p { a href="/auth/token" { "Use a token" } }
    }
}
