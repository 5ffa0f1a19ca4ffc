//! The settings of sign-in.

use std::str::FromStr;

use dayshift_api::{Error, Result};
use dayshift_remote::{is_private, parse_base_url};

use super::roles::{Grant, RoleRules};
use super::token::Expected;
use crate::http::Token;

const ISSUER: &str = "DAYSHIFT_OIDC_ISSUER";
const CLIENT: &str = "DAYSHIFT_OIDC_CLIENT_ID";
const WEB_CLIENT: &str = "DAYSHIFT_OIDC_WEB_CLIENT_ID";
const WEB_SECRET: &str = "DAYSHIFT_OIDC_WEB_CLIENT_SECRET";
const AUDIENCE: &str = "DAYSHIFT_OIDC_AUDIENCE";
const SCOPES: &str = "DAYSHIFT_OIDC_SCOPES";
const ROLES_CLAIM: &str = "DAYSHIFT_OIDC_ROLES_CLAIM";
const ROLE_MAP: &str = "DAYSHIFT_OIDC_ROLE_MAP";
const DEFAULT_ROLE: &str = "DAYSHIFT_OIDC_DEFAULT_ROLE";

/// The OpenID provider that a server trusts, and how to read its tokens.
#[derive(Clone, Debug)]
pub struct Oidc {
    /// As the setting spells it.
    pub(super) issuer: String,
    pub(super) client: String,
    pub(super) web_client: String,
    pub(super) web_secret: Option<Token>,
    pub(super) audiences: Vec<String>,
    pub(super) scopes: Vec<String>,
    pub(super) roles: RoleRules,
}

impl Oidc {
    /// Reads the `DAYSHIFT_OIDC_*` settings, which `setting` gives by name. None if none is set.
    pub fn read(setting: impl Fn(&str) -> Option<String>) -> Result<Option<Self>> {
        let Some(issuer) = setting(ISSUER) else {
            // To go on would be to serve with no sign-in someone who believes that there is one.
            for name in [
                CLIENT,
                WEB_CLIENT,
                WEB_SECRET,
                AUDIENCE,
                SCOPES,
                ROLES_CLAIM,
                ROLE_MAP,
                DEFAULT_ROLE,
            ] {
                if setting(name).is_some() {
                    return Err(Error::invalid(ISSUER, format!("{name} is set, but no issuer is")));
                }
            }
            return Ok(None);
        };
        let issuer = issuer.trim_end_matches("/.well-known/openid-configuration").to_owned();
        if parse_base_url(&issuer).is_err() || !is_private(&issuer) {
            let message = "Expected the issuer's https:// address (http:// only on this machine)";
            return Err(Error::invalid(ISSUER, message));
        }
        let words = |name| -> Vec<String> {
            let text = setting(name).unwrap_or_default();
            text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
        };
        let mut scopes = words(SCOPES);
        if scopes.is_empty() {
            scopes = ["openid", "profile", "email"].map(str::to_owned).into();
        }
        // They go inside the quotes of a header.
        let is_scope_byte = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
        if let Some(scope) = scopes.iter().find(|scope| !scope.bytes().all(is_scope_byte)) {
            return Err(bad(SCOPES, scope, "scopes with spaces between them, and no quotes"));
        }
        let client = setting(CLIENT).unwrap_or_else(|| "dayshift".to_owned());
        let web_client = setting(WEB_CLIENT).unwrap_or(client.clone());
        let audiences = words(AUDIENCE);
        let mut own_names = [&[client.clone(), web_client.clone()], &*audiences].concat();
        own_names.dedup();
        let roles = role_rules(&setting, own_names)?;
        let web_secret = setting(WEB_SECRET).map(Token::new);
        Ok(Some(Self { issuer, client, web_client, web_secret, audiences, scopes, roles }))
    }

    /// What tokens must say to a server whose own addresses are `origins`.
    pub(super) fn expected(&self, origins: &[String]) -> Expected {
        let issuer = self.issuer.trim_end_matches('/');
        let mut issuers = vec![issuer.to_owned(), format!("{issuer}/")];
        // Entra ID gives version 1 tokens, under this other name, until an API asks for version 2.
        let entra = issuer.strip_prefix("https://login.microsoftonline.com/");
        if let Some(tenant) = entra.and_then(|rest| rest.strip_suffix("/v2.0")) {
            issuers.push(format!("https://sts.windows.net/{tenant}/"));
        }

        let mut audiences = self.audiences.clone();
        for audience in &self.audiences {
            // It also names an API `api://ID` in the first version, and `ID` in the second.
            let id = audience.trim_start_matches("api://");
            if id.len() == 36 && id.chars().all(|it| it.is_ascii_hexdigit() || it == '-') {
                audiences.extend([id.to_owned(), format!("api://{id}")]);
            }
        }
        for origin in origins {
            audiences.extend(["", "/", "/mcp"].map(|path| format!("{origin}{path}")));
        }
        Expected { issuers, audiences, clients: vec![self.client.clone(), self.web_client.clone()] }
    }

    /// The scopes that MCP clients are told of. Whether to stay signed in is their own business.
    pub(super) fn resource_scopes(&self) -> Vec<&str> {
        self.scopes.iter().map(String::as_str).filter(|scope| *scope != "offline_access").collect()
    }

    /// The scopes, with `more` among them.
    pub(super) fn scope_with(&self, more: &[&str]) -> String {
        let missing = more.iter().filter(|scope| !self.scopes.iter().any(|it| it == *scope));
        let scopes: Vec<_> =
            self.scopes.iter().map(String::as_str).chain(missing.copied()).collect();
        scopes.join(" ")
    }

    /// The parameter that asks for a token meant for us. Auth0 needs `audience`, which the others
    /// pass over, while Entra ID refuses a `resource` that it does not know.
    pub(super) fn target<'a>(&'a self, origin: &'a str) -> (&'static str, &'a str) {
        match self.audiences.first() {
            Some(audience) => ("audience", audience),
            None => ("resource", origin),
        }
    }
}

fn role_rules(
    setting: &impl Fn(&str) -> Option<String>,
    clients: Vec<String>,
) -> Result<RoleRules> {
    let entries = setting(ROLE_MAP).unwrap_or_default();
    let mut map = Vec::new();
    for entry in entries.split(',').filter(|entry| !entry.trim().is_empty()) {
        let expected = "NAME=ROLE or NAME=WORKSPACE:ROLE";
        map.push(role_mapping(entry).ok_or_else(|| bad_role(ROLE_MAP, entry, expected))?);
    }
    let default = match setting(DEFAULT_ROLE) {
        Some(text) if !text.eq_ignore_ascii_case("none") => {
            let expected = "ROLE or WORKSPACE:ROLE";
            Some(Grant::read(&text).ok_or_else(|| bad_role(DEFAULT_ROLE, &text, expected))?)
        }
        _ => None,
    };
    Ok(RoleRules { clients, claim: setting(ROLES_CLAIM), map, default })
}

/// Reads `NAME=ROLE` or `NAME=WORKSPACE:ROLE`.
fn role_mapping(entry: &str) -> Option<(String, Grant)> {
    let (name, grant) = entry.rsplit_once('=')?;
    let name = name.trim();
    if name.is_empty() {
        return None;
    }
    Some((name.to_owned(), Grant::read(grant)?))
}

fn bad(name: &str, value: &str, expected: &str) -> Error {
    Error::invalid(name, format!("Expected {expected}, but got {value:?}"))
}

fn bad_role(name: &str, value: &str, expected: &str) -> Error {
    bad(name, value, expected).with_hint("A role is viewer, member or admin")
}

/// The address at which clients and browsers reach a server, such as `https://work.example.com`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl(String);

impl PublicUrl {
    /// As a browser writes it in `Origin`.
    pub(in crate::http) fn origin(&self) -> &str {
        &self.0
    }

    /// The host, and the port unless it is the usual one.
    pub(in crate::http) fn authority(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

impl FromStr for PublicUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        match parse_base_url(text.trim_end_matches('/').trim_end_matches("/mcp")) {
            Ok(url) if url.path() == "/" => Ok(Self(url.origin().ascii_serialization())),
            _ => {
                let message = "Expected an address with no path, such as https://work.example.com";
                Err(Error::invalid("DAYSHIFT_PUBLIC_URL", message))
            }
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// The settings with these endings, beside an issuer unless they give one.
    pub(in crate::http::auth) fn read(given: &[(&str, &str)]) -> Result<Option<Oidc>> {
        Oidc::read(|name| {
            let mut all = given.iter().chain(&[("ISSUER", "https://id.example")]);
            let (_, value) = all.find(|(ending, _)| name == format!("DAYSHIFT_OIDC_{ending}"))?;
            Some(value.to_string()).filter(|value| !value.is_empty())
        })
    }

    fn expected(given: &[(&str, &str)]) -> Expected {
        read(given).unwrap().unwrap().expected(&[])
    }

    #[test]
    fn a_bad_setting_is_named_and_no_secret_is() {
        for (name, value) in [
            ("ISSUER", "http://id.example"),
            ("ISSUER", "http://localhost.example"),
            ("ISSUER", "http://192.0.2.1"),
            ("ISSUER", "id.example"),
            ("ISSUER", "ftp://localhost"),
            ("ISSUER", "https://:443"),
            ("ISSUER", "https://me:s3cret@id.example"),
            ("ISSUER", ""),
            ("SCOPES", "openid \"api\""),
            ("SCOPES", "caf\u{e9}"),
            ("ROLE_MAP", "staff"),
            ("ROLE_MAP", "=admin"),
            ("ROLE_MAP", "staff=owner"),
            ("ROLE_MAP", "staff=:admin"),
            ("DEFAULT_ROLE", "guest"),
        ] {
            let error = read(&[(name, value), ("WEB_CLIENT_SECRET", "s3cret")]).unwrap_err();
            assert_eq!(error.field, Some(format!("DAYSHIFT_OIDC_{name}")), "{value}");
            assert!(!format!("{error:?}").contains("s3cret"));
        }
        assert!(read(&[("ISSUER", "")]).unwrap().is_none());
        assert!(!format!("{:?}", read(&[("WEB_CLIENT_SECRET", "s3cret")])).contains("s3cret"));
    }

    #[test]
    fn an_issuer_is_known_by_each_of_its_names() {
        for (setting, name) in [
            ("https://team.auth0.example", "https://team.auth0.example/"),
            ("https://id.example/realms/a/", "https://id.example/realms/a"),
            ("http://localhost:8080/.well-known/openid-configuration", "http://localhost:8080"),
            ("http://[::1]:8080", "http://[::1]:8080"),
            ("https://login.microsoftonline.com/t1/v2.0", "https://sts.windows.net/t1/"),
        ] {
            assert!(expected(&[("ISSUER", setting)]).issuers.contains(&name.into()), "{setting}");
        }
    }

    #[test]
    fn only_an_application_id_has_two_spellings() {
        let id = "0a1b2c3d-0000-4000-8000-00000000abcd";
        let accepts = |setting: &str, audience: &str| {
            expected(&[("AUDIENCE", setting)]).audiences.contains(&audience.into())
        };
        assert!(accepts(id, &format!("api://{id}")) && accepts(&format!("a, api://{id}"), id));
        assert!(!accepts("api://default", "default") && !accepts("a", "dayshift"));
        assert!(!accepts(&format!("api://{}", "z".repeat(36)), &"z".repeat(36)));
    }

    #[test]
    fn a_public_url_is_kept_as_a_browser_writes_it() {
        for (text, origin) in [
            ("HTTPS://Work.Example.com:443/", Some("https://work.example.com")),
            ("https://work.example.com/mcp", Some("https://work.example.com")),
            ("http://192.0.2.1:80", Some("http://192.0.2.1")),
            ("http://work:8080", Some("http://work:8080")),
            ("https://example.com/work", None),
            ("work.example.com", None),
            ("https://a b", None),
        ] {
            assert_eq!(text.parse().ok().as_ref().map(PublicUrl::origin), origin, "{text}");
        }
    }
}
