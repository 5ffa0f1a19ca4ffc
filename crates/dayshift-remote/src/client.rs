//! Operations over HTTP.

use std::sync::Arc;
use std::time::{Duration, Instant};

use dayshift_api::{
    Answer, Cancellation, Client, Code, Effect, Entry, Error, Invocation, Output, Result,
};
use serde::de::IgnoredAny;
use serde_json::Value;
use ureq::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, EXPECT, WWW_AUTHENTICATE};

use crate::account::Account;
use crate::failure::{self, CallError, Reach};
use crate::retry::{self, Retries, Timeouts};
use crate::secret::Secret;
use crate::{
    Credential, Login, Logout, Reply, RequestOptions, ServerUrl, SignInCode, address, agent,
    launch, wait,
};

/// A result's JSON on one line, and then its text form.
const WITH_TEXT: &str = "application/vnd.dayshift.answer";
const CALL: Limits = Limits { timeout: Duration::from_secs(30), reply_bytes: 64 << 20 };
const TRANSFER: Limits = Limits { timeout: Duration::from_secs(600), reply_bytes: 256 << 20 };

/// Which server to use, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where it is.
    pub server: ServerUrl,
    /// Where the token comes from.
    pub credential: Credential,
    /// Whether a token may cross a network in plain HTTP.
    pub allow_http: bool,
    /// Set for a person, whose reads are counted as a screen's and whose changes come before their
    /// agents'. The rate limit is then waited out, and this is told of each wait.
    pub interactive: Option<fn(Duration)>,
}

impl Options {
    /// For an agent, with plain HTTP on loopback only.
    pub fn new(server: ServerUrl, credential: Credential) -> Self {
        Self { server, credential, allow_http: false, interactive: None }
    }
}

/// A [`Client`] of a server. Its clones share their connections.
///
/// A call that fails on the way is sent again for a few seconds. A write keeps one idempotency key
/// through all its tries, so it happens at most once.
#[derive(Clone, Debug)]
pub struct Remote {
    account: Arc<Account>,
    interactive: Option<fn(Duration)>,
    pub(crate) timeouts: Timeouts,
}

/// An export.
#[derive(Debug)]
pub struct Download {
    /// The file.
    pub bytes: Vec<u8>,
    /// How many TODOs it holds.
    pub todos: u64,
}

#[derive(Clone, Copy)]
struct Limits {
    timeout: Duration,
    reply_bytes: u64,
}

struct Post<'a> {
    path: &'a str,
    headers: &'a [(&'a str, &'a str)],
    body: &'a [u8],
    limits: Limits,
}

impl Remote {
    /// Opens nothing yet.
    pub fn new(options: Options) -> Result<Self> {
        let Options { server, credential, allow_http, interactive } = options;
        if !allow_http && !address::is_private(server.as_str()) {
            let message = format!("{server} is plain HTTP, so others could read your token");
            return Err(Error::invalid("DAYSHIFT_SERVER", message).with_hint(
                "Use https, or on a network that you trust set DAYSHIFT_ALLOW_HTTP=on",
            ));
        }
        let account = Arc::new(Account::new(server, credential)?);
        Ok(Self { account, interactive, timeouts: Timeouts::default() })
    }

    /// The cached sign-in that calls use, renewed if need be.
    pub fn login(&self) -> Result<Option<Login>> {
        self.retries(false).run(|| self.account.login(None))
    }

    /// Signs in by the device flow, with `show` telling the person what to do.
    ///
    /// It does nothing, and gives `false`, with a fixed token, with a server that has no identity
    /// server, or with a valid cached sign-in unless `afresh` is set.
    pub fn sign_in(
        &self,
        afresh: bool,
        show: impl FnOnce(&SignInCode),
        until: &Cancellation,
    ) -> Result<bool> {
        if self.account.has_fixed_token() || (!afresh && self.login()?.is_some()) {
            return Ok(false);
        }
        let Some(metadata) = self.retries(false).run(|| self.account.metadata())? else {
            return Ok(false);
        };
        self.account.sign_in(&metadata, show, until)?;
        Ok(true)
    }

    /// Deletes and revokes the sign-in that calls use, or those of every workspace on this server.
    pub fn sign_out(&self, everywhere: bool) -> Result<Vec<Logout>> {
        self.account.sign_out(everywhere)
    }

    /// Whether the server says that it is ready. No token is sent.
    pub fn check_ready(&self) -> Result<()> {
        let Account { server, http, .. } = &*self.account;
        let reply = http.get(&format!("{server}/readyz"));
        let reply = reply.map_err(|error| failure::no_reply(server, &error).error)?;
        if reply.status != 200 {
            return Err(failure::from_reply(server, &reply).error);
        }
        if reply.json::<IgnoredAny>().is_none() {
            return Err(failure::not_dayshift(server).error);
        }
        Ok(())
    }

    /// Sends a file to `/transfer/import`, once, and gives the report.
    pub fn import(&self, query: &[(&str, &str)], file: &[u8]) -> Result<Answer> {
        // A server that refuses while the file is still on its way would only be seen to hang up.
        let headers = &[
            (CONTENT_TYPE.as_str(), "application/octet-stream"),
            (EXPECT.as_str(), "100-continue"),
        ];
        let path = &format!("/transfer/import?{}", address::form(query));
        let sent = self.attempt(&Post { path, headers, body: file, limits: TRANSFER });
        sent.and_then(|reply| self.answer(reply)).map_err(|failure| match failure.reach {
            Reach::Unknown => retry::unknown_outcome(&failure.error)
                .with_hint("Import it again: what has already arrived is left alone"),
            _ => failure.error,
        })
    }

    /// Fetches a file from `/transfer/export`.
    pub fn export(&self, query: &[(&str, &str)]) -> Result<Download> {
        let path = &format!("/transfer/export?{}", address::form(query));
        let post = Post { path, headers: &[], body: &[], limits: TRANSFER };
        let reply = self.retries(false).run(|| self.attempt(&post))?;
        let todos = reply.header("dayshift-todos").and_then(|count| count.parse().ok());
        let todos = todos.ok_or_else(|| failure::not_dayshift(&self.account.server).error)?;
        Ok(Download { bytes: reply.body, todos })
    }

    /// Calls an operation. The server may hold one that waits until `waits_until`.
    fn send(
        &self,
        entry: &Entry,
        mut arguments: Value,
        agent_headers: &[(&str, String)],
        key: &str,
        waits_until: Option<Instant>,
    ) -> Result<Answer> {
        let writes = entry.spec.effect != Effect::Reads;
        let reads_work = !writes && !entry.is_time();
        let route = if reads_work && self.interactive.is_some() { "/view" } else { "/api/v1" };
        let accepted = format!("application/json, {WITH_TEXT}");
        let mut headers =
            vec![(CONTENT_TYPE.as_str(), "application/json"), (ACCEPT.as_str(), &*accepted)];
        if writes && !entry.spec.is_telemetry {
            headers.push(("idempotency-key", key));
        }
        headers.extend(agent_headers.iter().map(|(name, value)| (*name, value.as_str())));
        let path = format!("{route}/{}", entry.spec.name);
        let mut limits = CALL;
        let mut is_fixed = false;
        self.retries(writes).run(|| {
            if let (Some(wait), Some(deadline)) = (entry.spec.wait, waits_until)
                && !is_fixed
            {
                let slice = wait::slice(deadline, writes, self.account.login(None)?);
                arguments[wait.timeout] = slice.as_secs_f64().into();
                limits.timeout = CALL.timeout + slice;
                // The server knows a repeated write by its key and its arguments.
                is_fixed = writes;
            }
            let body = arguments.to_string();
            let post = Post { path: &path, headers: &headers, body: body.as_bytes(), limits };
            self.answer(self.attempt(&post)?)
        })
    }

    fn retries(&self, writes: bool) -> Retries {
        Retries { timeouts: self.timeouts, writes, on_limit: self.interactive }
    }

    /// One try, or two if the first token is refused and another can be had.
    fn attempt(&self, post: &Post<'_>) -> Result<Reply, CallError> {
        let mut token = self.account.token(None)?;
        let mut reply = self.post(post, token.as_ref())?;
        if reply.status == 401 {
            self.account.forget_metadata();
            token = self.account.token(token.as_ref())?;
            if token.is_some() {
                reply = self.post(post, token.as_ref())?;
            }
        }
        if reply.status == 200 {
            return Ok(reply);
        }
        let failure = failure::from_reply(&self.account.server, &reply);
        match reply.status {
            401 => Err(self.account.explain(failure.error, token.is_some())),
            // One bad credential too many, which no wait would mend.
            429 if reply.header(WWW_AUTHENTICATE.as_str()).is_some() => {
                let refusal = Error::new(Code::Unauthorized, failure.error.message);
                Err(self.account.explain(refusal, token.is_some()))
            }
            _ => Err(failure),
        }
    }

    fn post(&self, post: &Post<'_>, token: Option<&Secret>) -> Result<Reply, CallError> {
        let Account { server, http, .. } = &*self.account;
        let mut url = format!("{server}{}", post.path);
        let mut authorization = token.map(bearer);
        if token.is_none()
            && let Some((folder, _)) = self.account.cache()
            && let Some((address, secret)) = launch::find(folder, server)
        {
            url = format!("http://{address}{}", post.path);
            authorization = Some(bearer(&secret));
        }
        let mut headers = post.headers.to_vec();
        if let Some(authorization) = &authorization {
            headers.push((AUTHORIZATION.as_str(), authorization));
        }
        if self.interactive.is_some() {
            headers.push(("dayshift-interactive", "1"));
        }
        let options = RequestOptions { timeout: post.limits.timeout, ..RequestOptions::default() };
        http.post(&url, &headers, post.body, options, post.limits.reply_bytes)
            .map_err(|error| failure::no_reply(server, &error))
    }

    fn answer(&self, reply: Reply) -> Result<Answer, CallError> {
        let has_text = reply.header(CONTENT_TYPE.as_str()) == Some(WITH_TEXT);
        let body = String::from_utf8(reply.body).unwrap_or_default();
        let answer = match body.split_once('\n') {
            Some((json, text)) if has_text => {
                Answer { json: json.to_owned(), text: Some(text.to_owned()) }
            }
            _ => Answer { json: body, text: None },
        };
        // The JSON is passed on as it is, inside messages that a line break would end.
        let is_line = answer.json.starts_with('{') && !answer.json.contains('\n');
        if !is_line || serde_json::from_str::<IgnoredAny>(&answer.json).is_err() {
            let failure = failure::not_dayshift(&self.account.server);
            return Err(CallError { reach: Reach::Unknown, ..failure });
        }
        Ok(answer)
    }
}

fn bearer(token: &Secret) -> String {
    format!("Bearer {}", token.reveal())
}

fn request_key() -> String {
    dayshift_api::random::hex::<16>()
}

impl Client for Remote {
    fn invoke(&self, mut invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let entry = invocation.entry();
        let headers = agent::headers(&invocation);
        let key = invocation.request_key.take();
        let arguments = invocation.into_json()?;
        let Some(wait) = entry.spec.wait else {
            let key = key.unwrap_or_else(request_key);
            return Ok(self.send(entry, arguments, &headers, &key, None)?.into());
        };
        let remote = self.clone();
        let send = move |arguments, deadline| {
            remote.send(entry, arguments, &headers, &request_key(), deadline)
        };
        Ok(wait::in_slices(entry, wait, arguments, until, send)?.into())
    }
}
