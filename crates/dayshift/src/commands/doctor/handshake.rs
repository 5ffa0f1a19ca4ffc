//! Talks to the stdio server as a client does.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::Result;
use serde_json::Value;

use crate::terminal;

const REQUESTS: &str = concat!(
    r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","#,
    r#""capabilities":{},"clientInfo":{"name":"dayshift-doctor","version":"1"}}}"#,
    "\n",
    r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
    "\n",
    r#"{"jsonrpc":"2.0","id":2,"method":"tools/list"}"#,
    "\n",
);

/// Starts `server`, which must shake hands, list its tools and exit within `timeout`.
pub(super) fn check(server: &mut Command, timeout: Duration) -> Result<String> {
    let started = Instant::now();
    let failed = |error: io::Error| terminal::failure("The handshake failed", &error);
    let output = exchange(server, timeout).map_err(failed)?;
    let Some((revision, tools)) = parse_answers(&output) else {
        return Err(failed(io::Error::other("its answers were not MCP")));
    };
    Ok(format!(
        "spoke MCP {revision} and listed {tools} tools in {} ms",
        started.elapsed().as_millis()
    ))
}

fn exchange(server: &mut Command, timeout: Duration) -> io::Result<Vec<u8>> {
    // The requests fit in the pipe, so they can be there before the server is.
    let (input, mut requests) = io::pipe()?;
    requests.write_all(REQUESTS.as_bytes())?;
    drop(requests);
    let mut child = server.stdin(input).stdout(Stdio::piped()).spawn()?;
    let answers = child.stdout.take().expect("it was piped");
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_all(answers)));
    let Ok(output) = receiver.recv_timeout(timeout) else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!("it had not finished after {timeout:?}")));
    };
    match child.wait()? {
        status if status.success() => output,
        status => Err(io::Error::other(format!("it ended with {status}"))),
    }
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The revision that was agreed, and how many tools there are.
fn parse_answers(output: &[u8]) -> Option<(String, usize)> {
    let mut answers = serde_json::Deserializer::from_slice(output).into_iter::<Value>().flatten();
    let revision = answers.next()?["result"]["protocolVersion"].as_str()?.to_owned();
    Some((revision, answers.next()?["result"]["tools"].as_array()?.len()))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_misbehaves_is_described() {
        for (script, timeout_ms, expected) in [
            ("exit 3", 20_000, "exit status: 3"),
            ("echo starting", 20_000, "not MCP"),
            ("cat", 20_000, "not MCP"),
            ("exec sleep 20", 1, "not finished after 1ms"),
        ] {
            let timeout = Duration::from_millis(timeout_ms);
            let error = check(Command::new("sh").args(["-c", script]), timeout).unwrap_err();
            assert!(error.message.contains(expected), "{script}: {error}");
        }
    }
}
