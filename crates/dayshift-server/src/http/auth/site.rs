//! The server as a browser sees it: its origin, its cookies, and where a request came from.

use axum::http::{HeaderMap, HeaderValue, header};
use cookie::Cookie;

use super::settings::PublicUrl;

pub(super) struct Site<'r> {
    /// Such as `https://work.example.com`. It may come from the request, so it is never an audience.
    pub(super) origin: String,
    headers: &'r HeaderMap,
}

impl<'r> Site<'r> {
    /// The guard has already passed the request's Host.
    pub(super) fn of(public: Option<&PublicUrl>, headers: &'r HeaderMap) -> Self {
        let origin = public.map(|url| url.origin().to_owned()).unwrap_or_else(|| {
            // Whoever forges this only gets stricter cookies.
            let is_secure =
                text(headers, "x-forwarded-proto").is_some_and(|it| it.starts_with("https"));
            let host = text(headers, "host").unwrap_or_default().to_lowercase();
            format!("{}://{host}", if is_secure { "https" } else { "http" })
        });
        Self { origin, headers }
    }

    fn is_secure(&self) -> bool {
        self.origin.starts_with("https:")
    }

    /// The prefix keeps a sibling host from planting the cookie. Cookies do not tell ports apart, so
    /// the port is in the name.
    fn cookie_name(&self, purpose: &str) -> String {
        let prefix = if self.is_secure() { "__Host-" } else { "" };
        match self.origin.rsplit(':').next().and_then(|port| port.parse::<u16>().ok()) {
            Some(port) => format!("{prefix}dayshift-{port}-{purpose}"),
            None => format!("{prefix}dayshift-{purpose}"),
        }
    }

    pub(super) fn cookie(&self, purpose: &str) -> Option<String> {
        let name = self.cookie_name(purpose);
        let cookie = cookies(self.headers).find(|cookie| cookie.name() == name)?;
        Some(cookie.value().to_owned())
    }

    /// A `Set-Cookie` value. Lax, because a strict cookie is not sent on the way back from the
    /// provider, nor with a link from elsewhere.
    pub(super) fn set_cookie(&self, purpose: &str, value: &str, seconds: u64) -> HeaderValue {
        let name = self.cookie_name(purpose);
        let secure = if self.is_secure() { "; Secure" } else { "" };
        let line =
            format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
        line.try_into().unwrap_or(HeaderValue::from_static(""))
    }

    /// Whether one of our pages, or the person, made the browser send this. None if it does not say.
    pub(super) fn is_own_request(&self) -> Option<bool> {
        if let Some(site) = text(self.headers, "sec-fetch-site") {
            return Some(["same-origin", "none"].contains(&site));
        }
        let origin = text(self.headers, "origin")?;
        let host = origin.split_once("://").map(|(_, host)| host);
        Some(origin == self.origin || (!self.is_secure() && host == text(self.headers, "host")))
    }

    /// Whether a person is about to see the answer as a page.
    pub(super) fn is_navigation(&self) -> bool {
        text(self.headers, "accept").is_some_and(|kinds| kinds.contains("text/html"))
            && text(self.headers, "sec-fetch-dest").is_none_or(|it| it == "document")
    }
}

/// The request's cookies. Another program's on this host may hold any bytes.
pub(in crate::http) fn cookies(headers: &HeaderMap) -> impl Iterator<Item = Cookie<'_>> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    lines.flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
}

fn text<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// The first value of `name` in a form or a query.
pub(super) fn field(form: &[u8], name: &str) -> Option<String> {
    let (_, value) = form_urlencoded::parse(form).find(|(key, _)| key == name)?;
    Some(value.into_owned())
}

/// Where a form or a query asks to go after signing in, if that is on this site.
pub(in crate::http) fn next_path(form: &[u8]) -> String {
    local_path(&field(form, "next").unwrap_or_default()).to_owned()
}

/// `next` if it is a path on this site, and else the first page. Browsers read `//host` and `/\host`
/// as other sites, and drop tabs and line ends first.
pub(super) fn local_path(next: &str) -> &str {
    let is_plain =
        next.len() <= 2000 && next.bytes().all(|it| it.is_ascii_graphic() && it != b'\\');
    let is_local = next.starts_with('/') && !next.starts_with("//") && !next.starts_with("/auth/");
    if is_plain && is_local { next } else { "/" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        let value = |text: &str| HeaderValue::from_bytes(text.as_bytes()).unwrap();
        let all = pairs.iter().chain(&[("host", "Work:7")]);
        all.map(|(name, text)| (name.parse().unwrap(), value(text))).collect()
    }

    #[test]
    fn only_a_local_path_is_returned_to() {
        assert_eq!(local_path("/todos?q=a%20b&next=//x"), "/todos?q=a%20b&next=//x");
        let long = "/a".repeat(1001);
        for next in [
            "",
            "todos",
            "//x.example",
            "/\\x.example",
            "/\t/x.example",
            "https://x.example",
            "/auth/login",
            &long,
        ] {
            assert_eq!(local_path(next), "/", "{next}");
        }
    }

    #[test]
    fn a_cookie_is_found_by_its_whole_name_and_is_strict_on_https() {
        let jar = "other=\u{e9}; dayshift-7-ab=1; dayshift-7-a=2; __Host-dayshift-7-a=3";
        let plain = headers(&[("cookie", jar)]);
        assert_eq!(Site::of(None, &plain).cookie("a").as_deref(), Some("2"));
        assert_eq!(Site::of(None, &plain).cookie("b"), None);
        let forwarded = headers(&[("cookie", jar), ("x-forwarded-proto", "https")]);
        assert_eq!(Site::of(None, &forwarded).cookie("a").as_deref(), Some("3"));
        assert_eq!(
            Site::of(Some(&"https://work.example".parse().unwrap()), &plain)
                .set_cookie("a", "b", 9),
            "__Host-dayshift-a=b; Path=/; Max-Age=9; HttpOnly; SameSite=Lax; Secure"
        );
    }

    #[test]
    fn a_cookie_that_the_browser_saw_with_no_prefix_does_not_gain_one() {
        let jar = "\u{2000}__Host-dayshift-7-a=planted; __Host-dayshift-7-a=ours";
        let sent = headers(&[("cookie", jar), ("x-forwarded-proto", "https")]);
        assert_eq!(Site::of(None, &sent).cookie("a").as_deref(), Some("ours"));
    }

    #[test]
    fn a_request_is_our_own_only_if_the_browser_says_so() {
        for (public, sent, verdict) in [
            ("", &[("sec-fetch-site", "same-origin")][..], Some(true)),
            ("", &[("sec-fetch-site", "none"), ("origin", "null")], Some(true)),
            ("", &[("sec-fetch-site", "same-site"), ("origin", "http://work:7")], Some(false)),
            ("", &[("origin", "http://work:7")], Some(true)),
            ("", &[("origin", "https://Work:7")], Some(true)),
            ("", &[("origin", "http://work:8")], Some(false)),
            ("", &[("origin", "null")], Some(false)),
            ("", &[], None),
            ("https://a.example", &[("origin", "https://a.example")], Some(true)),
            ("https://work:7", &[("origin", "http://Work:7")], Some(false)),
        ] {
            let public = public.parse().ok();
            let headers = headers(sent);
            assert_eq!(Site::of(public.as_ref(), &headers).is_own_request(), verdict, "{sent:?}");
        }
    }
}
