//! Signing in by a code that the person approves in a browser (RFC 8628).

use std::fmt;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::metadata::{Metadata, Registration, Target};
use crate::secret::Secret;
use crate::tokens::{self, Grant, Refusal, Tokens};
use crate::{Provider, Web, url};

const GRANT: &str = "urn:ietf:params:oauth:grant-type:device_code";
/// The pause between polls if none is named, and what `slow_down` adds to it.
const STEP: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// As far as an outage stretches it.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const USUAL_LIFE: Duration = Duration::from_secs(600);

/// What a person needs in order to approve a sign-in in a browser.
#[derive(Clone, Debug, Deserialize)]
pub struct SignInCode {
    /// The page to open.
    #[serde(rename = "verification_uri", alias = "verification_url")]
    pub url: String,
    /// What to type there.
    #[serde(rename = "user_code")]
    pub code: String,
    /// A page that has the code filled in.
    #[serde(rename = "verification_uri_complete")]
    pub url_with_code: Option<String>,
    /// What the person should know before they approve: that the token is for a name other than
    /// the server's address, and so may open more than the server.
    #[serde(skip)]
    pub caution: Option<String>,
}

impl fmt::Display for SignInCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { url, code, url_with_code, caution } = self;
        caution.iter().try_for_each(|caution| write!(f, "{caution}. "))?;
        match url_with_code {
            Some(url) => {
                write!(f, "To sign in, open {url} and check that it shows the code {code}")
            }
            None => write!(f, "To sign in, open {url} and enter the code {code}"),
        }
    }
}

impl SignInCode {
    /// Whether a terminal may print it and a browser may open it.
    fn is_safe(&self) -> bool {
        self.url_with_code.iter().chain([&self.url]).all(|page| url::is_private(page))
            && !self.to_string().contains(char::is_control)
    }
}

#[derive(Deserialize)]
struct Started {
    #[serde(flatten)]
    shown: SignInCode,
    device_code: Secret,
    #[serde(default)]
    expires_in: Value,
    #[serde(default)]
    interval: Value,
}

/// Runs the flow. `pause` sleeps, and says whether to stop, which gives `None`.
pub(crate) fn sign_in(
    web: &Web,
    metadata: &Metadata,
    show: impl FnOnce(&SignInCode),
    mut pause: impl FnMut(Duration) -> bool,
) -> Result<Option<Tokens>> {
    let provider = Provider::discover(web, &metadata.issuer)?;
    let endpoints = provider.device_authorization_endpoint.zip(provider.token_endpoint);
    let (first, second) = endpoints.ok_or_else(|| {
        Error::new(Code::Unauthorized, "The identity server does not offer the device flow")
            .with_hint("Have it turned on, or set DAYSHIFT_TOKEN to an API token")
    })?;
    let mut started = start(web, &first, &metadata.client)?;
    started.shown.caution = metadata.other_audience.as_ref().map(|audience| {
        format!("The server will get your token for {audience:?}, so approve only if you trust it")
    });
    show(&started.shown);
    let deadline = Instant::now() + tokens::seconds(&started.expires_in).unwrap_or(USUAL_LIFE);
    let mut interval = tokens::seconds(&started.interval).unwrap_or(STEP).max(SHORTEST_PAUSE);
    while !pause(interval.min(deadline.saturating_duration_since(Instant::now()))) {
        let grant = (GRANT, "device_code", &started.device_code);
        let at_the_end = match tokens::request(web, &second, &metadata.client, grant) {
            Ok(Grant::Given(tokens)) => return Ok(Some(tokens)),
            Ok(Grant::Refused(refusal)) => {
                match refusal.error.as_str() {
                    "authorization_pending" => {}
                    "slow_down" => interval += STEP,
                    _ => return Err(refused(&refusal)),
                }
                expired()
            }
            // The person may be half way through, so an outage is waited out.
            Err(error) => {
                interval = interval.max(LONGEST_PAUSE.min(interval * 2));
                error
            }
        };
        if Instant::now() >= deadline {
            return Err(at_the_end);
        }
    }
    Ok(None)
}

fn start(web: &Web, endpoint: &str, client: &Registration) -> Result<Started> {
    let mut form = vec![("client_id", &*client.client_id), ("scope", &client.scope)];
    let Target { resource, audience } = &client.parameters;
    form.extend(resource.as_deref().map(|resource| ("resource", resource)));
    form.extend(audience.as_deref().map(|audience| ("audience", audience)));
    let reply = web.post_form(endpoint, &form, None)?;
    if let Some(refusal) = Refusal::of(&reply) {
        return Err(refused(&refusal));
    }
    let started = reply.json().filter(|started: &Started| started.shown.is_safe());
    started.ok_or_else(|| tokens::faulty(endpoint, &reply))
}

fn expired() -> Error {
    Error::new(Code::Unauthorized, "The code expired before anyone approved it")
        .with_hint("Run `dayshift login` for a new one")
}

fn refused(refusal: &Refusal) -> Error {
    match refusal.error.as_str() {
        "expired_token" => expired(),
        "access_denied" | "authorization_declined" => {
            Error::new(Code::Unauthorized, "The sign-in was denied")
                .with_hint("Run `dayshift login` to try again")
        }
        other => {
            let why = format!("{other} {}", refusal.error_description.as_deref().unwrap_or(""));
            let why: String = why.trim().chars().take(300).collect();
            Error::new(Code::Unauthorized, format!("The identity server refused: {why}")).with_hint(
                "Its administrator must allow the device flow for DAYSHIFT_OIDC_CLIENT_ID",
            )
        }
    }
}
