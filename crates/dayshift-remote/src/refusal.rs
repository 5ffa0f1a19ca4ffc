//! What a failed exchange means: to the caller, and for trying again.

use dayshift_api::{Code, Error};
use serde_json::Value;

use crate::web::Failure;
use crate::{Reply, ServerUrl, url};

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

#[derive(Debug)]
pub(crate) struct Setback {
    pub(crate) error: Error,
    pub(crate) reach: Reach,
    /// Whether another try may go better.
    pub(crate) passing: bool,
}

impl Setback {
    /// The same failure, of a request that only prepared the call.
    pub(crate) fn before_call(self) -> Self {
        Self { reach: Reach::NotRun, ..self }
    }
}

/// A failure on this side.
impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self { error, reach: Reach::NotRun, passing: false }
    }
}

/// What a server says when it lost its database while committing.
const LOST_COMMIT: &str = "may or may not be saved";
const CHECK_URL: &str = "Check DAYSHIFT_SERVER, or run `dayshift doctor`";

pub(crate) fn no_reply(server: &ServerUrl, failure: &Failure) -> Setback {
    let hint = match failure.cause.contains("certificate") {
        true => {
            "Add the server's certificate authority to the system's, or name it in SSL_CERT_FILE"
        }
        false => "Time tools still work. Try again later, or check DAYSHIFT_SERVER",
    };
    let message = format!("No answer from the server {server}: {}", failure.cause);
    Setback {
        error: Error::new(Code::Unavailable, message).with_hint(hint),
        reach: if failure.sent { Reach::Unknown } else { Reach::NotRun },
        passing: !failure.lasting,
    }
}

/// For a success that is not Dayshift's, such as a hotel's sign-in page.
pub(crate) fn stranger(server: &ServerUrl) -> Setback {
    let message = format!("What answers at {server} is not a Dayshift server");
    Error::new(Code::Unavailable, message).with_hint(CHECK_URL).into()
}

/// For a reply that is no success.
pub(crate) fn of(server: &ServerUrl, reply: &Reply) -> Setback {
    let (mut error, reach) = match own(reply) {
        Some(error) if error.hint.as_ref().is_some_and(|hint| hint.contains(LOST_COMMIT)) => {
            (error, Reach::Unknown)
        }
        Some(error) if matches!(reply.status, 401 | 403 | 408 | 429 | 500..) => {
            (error, Reach::NotRun)
        }
        Some(error) => (error, Reach::Refused),
        None if reply.status >= 500 => (proxy(server, reply), Reach::Unknown),
        None => (proxy(server, reply), Reach::NotRun),
    };
    let asked = reply.header("retry-after").and_then(|seconds| seconds.trim().parse::<u64>().ok());
    error.retry_after_ms = error.retry_after_ms.or(asked.map(|it| it.saturating_mul(1000)));
    Setback { error, reach, passing: matches!(reply.status, 408 | 502..=504) }
}

/// Dayshift's own refusal. A newer server's code is kept in the message.
fn own(reply: &Reply) -> Option<Error> {
    reply.json().or_else(|| {
        let body: Value = reply.json()?;
        let code = body["code"].as_str()?;
        let message = body["message"].as_str()?;
        let mut error = Error::new(code_of(reply.status), format!("{message} ({code})"));
        error.hint = body.get("hint")?.as_str().map(str::to_owned);
        Some(error)
    })
}

/// The body is left out: it is a page for a browser, and may repeat the request.
fn proxy(server: &ServerUrl, reply: &Reply) -> Error {
    let status = reply.status;
    let (what, hint) = match status {
        300..400 => {
            let target = url::shown(reply.header("location").unwrap_or_default());
            (format!("redirects to {target}"), "No redirect is followed. Correct DAYSHIFT_SERVER")
        }
        413 => (
            "is behind a proxy that takes no request this large".to_owned(),
            "Raise the proxy's limit, which nginx calls client_max_body_size",
        ),
        500.. => (
            format!("is not answering: the proxy in front of it gave status {status}"),
            "Time tools still work. Try again in a moment",
        ),
        _ => (format!("answered with status {status}, and not as Dayshift does"), CHECK_URL),
    };
    Error::new(code_of(status), format!("The server {server} {what}")).with_hint(hint)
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
