//! What a failed exchange means: to the caller, and for trying again.

use dayshift_api::{Code, Error};
use serde_json::Value;

use crate::transport::TransportError;
use crate::{Reply, ServerUrl, address};

/// How far a call got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The operation itself refused, so no earlier try of it succeeded either.
    Refused,
    /// This try did not run.
    NotRun,
    /// This try may have run.
    Unknown,
}

/// Why one try of a call failed.
#[derive(Debug)]
pub(crate) struct CallError {
    pub(crate) error: Error,
    pub(crate) reach: Reach,
    /// Whether another try may go better.
    pub(crate) is_transient: bool,
}

impl CallError {
    /// The same failure, of a request that only prepared the call.
    pub(crate) fn before_call(self) -> Self {
        Self { reach: Reach::NotRun, ..self }
    }
}

/// A failure on this side.
impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self { error, reach: Reach::NotRun, is_transient: false }
    }
}

/// What a server says when it lost its database while committing.
const LOST_COMMIT: &str = "may or may not be saved";
const CHECK_URL: &str = "Check DAYSHIFT_SERVER, or run `dayshift doctor`";

pub(crate) fn no_reply(server: &ServerUrl, failure: &TransportError) -> CallError {
    let hint = if failure.cause.contains("certificate") {
        "Add the server's certificate authority to the system's, or name it in SSL_CERT_FILE"
    } else {
        "Time tools still work. Try again later, or check DAYSHIFT_SERVER"
    };
    let message = format!("No answer from the server {server}: {}", failure.cause);
    CallError {
        error: Error::new(Code::Unavailable, message).with_hint(hint),
        reach: if failure.may_have_arrived { Reach::Unknown } else { Reach::NotRun },
        is_transient: !failure.is_permanent,
    }
}

/// For a success that is not Dayshift's, such as a hotel's sign-in page.
pub(crate) fn not_dayshift(server: &ServerUrl) -> CallError {
    let message = format!("What answers at {server} is not a Dayshift server");
    Error::new(Code::Unavailable, message).with_hint(CHECK_URL).into()
}

/// For a reply that is no success.
pub(crate) fn from_reply(server: &ServerUrl, reply: &Reply) -> CallError {
    let own = dayshift_error(reply);
    let reach = match &own {
        Some(error) if is_lost_commit(error) => Reach::Unknown,
        Some(_) if matches!(reply.status, 401 | 403 | 408 | 429 | 500..) => Reach::NotRun,
        Some(_) => Reach::Refused,
        None if reply.status >= 500 => Reach::Unknown,
        None => Reach::NotRun,
    };
    let mut error = own.unwrap_or_else(|| proxy_error(server, reply));
    if error.retry_after_ms.is_none() {
        error.retry_after_ms = retry_after_ms(reply);
    }
    CallError { error, reach, is_transient: matches!(reply.status, 408 | 502..=504) }
}

fn is_lost_commit(error: &Error) -> bool {
    error.hint.as_ref().is_some_and(|hint| hint.contains(LOST_COMMIT))
}

fn retry_after_ms(reply: &Reply) -> Option<u64> {
    let seconds: u64 = reply.header("retry-after")?.trim().parse().ok()?;
    Some(seconds.saturating_mul(1000))
}

/// Dayshift's own refusal. A newer server's code is kept in the message.
fn dayshift_error(reply: &Reply) -> Option<Error> {
    if let Some(error) = reply.json() {
        return Some(error);
    }
    let body: Value = reply.json()?;
    let code = body["code"].as_str()?;
    let message = body["message"].as_str()?;
    let mut error = Error::new(code_of(reply.status), format!("{message} ({code})"));
    error.hint = body.get("hint")?.as_str().map(str::to_owned);
    Some(error)
}

/// The body is left out: it is a page for a browser, and may repeat the request.
fn proxy_error(server: &ServerUrl, reply: &Reply) -> Error {
    let status = reply.status;
    let error = |what: &str| Error::new(code_of(status), format!("The server {server} {what}"));
    match status {
        300..400 => {
            let location = reply.header("location").unwrap_or_default();
            let target = server.url().join(location).map(String::from).unwrap_or_default();
            error(&format!("redirects to {}", address::redacted(&target)))
                .with_hint("No redirect is followed. Correct DAYSHIFT_SERVER")
        }
        413 => error("is behind a proxy that takes no request this large")
            .with_hint("Raise the proxy's limit, which nginx calls client_max_body_size"),
        500.. => error(&format!("is not answering: the proxy in front of it gave status {status}"))
            .with_hint("Time tools still work. Try again in a moment"),
        _ => error(&format!("answered with status {status}, and not as Dayshift does"))
            .with_hint(CHECK_URL),
    }
}

fn code_of(status: u16) -> Code {
    match status {
        400 | 409 => Code::InvalidArgument,
        401 => Code::Unauthorized,
        403 => Code::Forbidden,
        413 => Code::LimitExceeded,
        429 => Code::RateLimitExceeded,
        _ => Code::Unavailable,
    }
}
