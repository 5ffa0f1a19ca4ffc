//! Signing in by a code that the person approves in a browser (RFC 8628).

use std::fmt;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::metadata::{Registration, ResourceMetadata};
use crate::secret::Secret;
use crate::tokens::{self, Decision, Grant, OAuthError, Tokens};
use crate::{HttpClient, ProviderMetadata, address};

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
        if let Some(caution) = caution {
            write!(f, "{caution}. ")?;
        }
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
        address::is_private(&self.url)
            && self.url_with_code.as_deref().is_none_or(address::is_private)
            && !self.to_string().contains(char::is_control)
    }
}

#[derive(Deserialize)]
struct DeviceAuthorization {
    #[serde(flatten)]
    code: SignInCode,
    device_code: Secret,
    #[serde(default)]
    expires_in: Value,
    #[serde(default)]
    interval: Value,
}

/// Runs the flow. `pause` sleeps, and says whether to stop, which gives `None`.
pub(crate) fn sign_in(
    http: &HttpClient,
    metadata: &ResourceMetadata,
    show: impl FnOnce(&SignInCode),
    mut pause: impl FnMut(Duration) -> bool,
) -> Result<Option<Tokens>> {
    let provider = ProviderMetadata::discover(http, &metadata.issuer)?;
    let (Some(device_endpoint), Some(token_endpoint)) =
        (provider.device_authorization_endpoint, provider.token_endpoint)
    else {
        let message = "The identity server does not offer the device flow";
        return Err(Error::new(Code::Unauthorized, message)
            .with_hint("Have it turned on, or set DAYSHIFT_TOKEN to an API token"));
    };
    let mut started = start(http, &device_endpoint, &metadata.client)?;
    started.code.caution = metadata.other_audience.as_ref().map(|audience| {
        format!("The server will get your token for {audience:?}, so approve only if you trust it")
    });
    show(&started.code);

    let grant = Grant::DeviceCode(&started.device_code);
    let deadline = Instant::now() + tokens::seconds(&started.expires_in).unwrap_or(USUAL_LIFE);
    let mut interval = tokens::seconds(&started.interval).unwrap_or(STEP).max(SHORTEST_PAUSE);
    loop {
        let time_left = deadline.saturating_duration_since(Instant::now());
        if pause(interval.min(time_left)) {
            return Ok(None);
        }
        let mut outage = None;
        match tokens::exchange(http, &token_endpoint, &metadata.client, grant) {
            Ok(Decision::Issued(tokens)) => return Ok(Some(tokens)),
            Ok(Decision::Refused(refusal)) => match refusal.error.as_str() {
                "authorization_pending" => {}
                "slow_down" => interval += STEP,
                _ => return Err(refused(&refusal)),
            },
            // The person may be half way through, so an outage is waited out.
            Err(error) => {
                interval = interval.max(LONGEST_PAUSE.min(interval * 2));
                outage = Some(error);
            }
        }
        if Instant::now() >= deadline {
            return Err(outage.unwrap_or_else(expired));
        }
    }
}

fn start(http: &HttpClient, endpoint: &str, client: &Registration) -> Result<DeviceAuthorization> {
    let mut form = vec![("client_id", &*client.client_id), ("scope", &client.scope)];
    if let Some(resource) = &client.parameters.resource {
        form.push(("resource", resource));
    }
    if let Some(audience) = &client.parameters.audience {
        form.push(("audience", audience));
    }
    let reply = http.post_form(endpoint, &form, None)?;
    if let Some(refusal) = OAuthError::in_reply(&reply) {
        return Err(refused(&refusal));
    }
    match reply.json::<DeviceAuthorization>() {
        Some(started) if started.code.is_safe() => Ok(started),
        _ => Err(tokens::unusable_reply(endpoint, &reply)),
    }
}

fn expired() -> Error {
    Error::new(Code::Unauthorized, "The code expired before anyone approved it")
        .with_hint("Run `dayshift login` for a new one")
}

fn refused(refusal: &OAuthError) -> Error {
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
