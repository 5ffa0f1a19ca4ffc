//! What clients and browsers send.

use std::io::{self, Read};

use dayshift_api::{Answer, Cancellation, Client, Code, Error, Invocation, Output, Result};
use dayshift_server::mcp::stdio;
use dayshift_web::{Host, respond};
use http::Request;
use serde_json::{Value, json};

use super::lines;
use super::store::Store;

/// Gives its arguments back, so that the protocol alone is tried.
struct Mirror;

impl Client for Mirror {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let arguments = invocation.into_json()?;
        match arguments.is_object() {
            true => Ok(Answer { json: arguments.to_string(), text: None }.into()),
            false => Err(Error::new(Code::NotFound, name)),
        }
    }
}

/// Hands over at most so many bytes at a time.
struct Trickle<'a>(&'a [u8], u64);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(self.1).read(buffer)
    }
}

/// The answers, sorted, since a call that waits may be overtaken.
fn answers(input: impl Read) -> Vec<Value> {
    let mut output = Vec::new();
    stdio::serve(&Mirror, stdio::Options::default(), input, &mut output).unwrap();
    let mut lines = Vec::from_iter(str::from_utf8(&output).unwrap().split_terminator('\n'));
    lines.sort_unstable();
    lines.into_iter().map(|line| serde_json::from_str(line).expect(line)).collect()
}

pub(super) fn stdio(input: &[u8]) {
    let whole = answers(input);
    let singly =
        |answer: &Value| answer.as_array().cloned().unwrap_or_else(|| vec![answer.clone()]);
    for answer in whole.iter().flat_map(singly) {
        let is_fault = answer["error"]["code"].is_i64() && answer["error"]["message"].is_string();
        assert!(answer["jsonrpc"] == "2.0" && answer["result"].is_object() != is_fault, "{answer}");
    }
    let text = String::from_utf8_lossy(input);
    assert!(whole.len() <= text.split('\n').count());
    // Whether a cancelled call is answered is a race.
    if text.contains("cancelled") {
        return;
    }
    assert_eq!(answers(Trickle(input, 1 + input.len() as u64 % 7)), whole);

    let mut unclaimed = Vec::from_iter(whole.iter().map(|answer| &answer["id"]));
    for line in input.split(|byte| *byte == b'\n') {
        let request: Value = serde_json::from_slice(line).unwrap_or(json!({}));
        let id = &request["id"];
        if request.get("method").is_some() && (id.is_string() || id.is_i64()) {
            let place = unclaimed.iter().position(|answered| *answered == id);
            unclaimed.swap_remove(place.unwrap_or_else(|| panic!("{request} got no answer")));
        }
    }
}

/// A page's address, and a form to post there.
pub(super) fn page(input: &[u8]) {
    let [target, form] = lines(input);
    let (store, _) = Store::shared();
    let method = if form.is_empty() { "GET" } else { "POST" };
    // A browser encodes these before it sends them.
    let target = target.replace('<', "%3C").replace('>', "%3E").replace(' ', "%20");
    let request = Request::builder().method(method).uri(target);
    // What is no URI never gets past the server.
    let Ok(request) = request.header("sec-fetch-site", "same-origin").body(form.into_bytes())
    else {
        return;
    };
    let now = super::time::now("").timestamp();
    let response = respond(&request, &Host::new("default"), &*store, now);
    let body = response.body();
    assert!(!response.status().is_server_error(), "{body}");
    for (name, value) in response.headers() {
        let is_printable = value.as_bytes().iter().all(|byte| matches!(byte, b' '..=b'~'));
        assert!(is_printable, "{name}: {value:?}");
    }
    let is_page = response.headers()["content-type"].as_bytes().starts_with(b"text/html");
    assert!(!is_page || !body.contains("<blink"), "{body}");
}
