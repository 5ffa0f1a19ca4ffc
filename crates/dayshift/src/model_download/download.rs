//! Fetching one file over HTTP, from a server that may be busy or may fall silent.

use std::io;
use std::time::Duration;

use dayshift_api::jittered;
use dayshift_remote::http::{Response, StatusCode, header};
use dayshift_remote::{Body, HttpClient, RequestOptions};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

use crate::terminal;

/// The slowest download that is waited for.
const SECONDS_PER_MEGABYTE: u64 = 4;
const MAX_RETRIES: u32 = 5;
/// Hugging Face counts requests over five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// For a download that gives up after `silence` with no byte. The hub redirects to its storage.
pub(super) fn options(silence: Duration, largest_megabytes: u64) -> RequestOptions {
    RequestOptions {
        connect_timeout: Duration::from_secs(15),
        timeout: silence,
        body_timeout: Some(Duration::from_secs(largest_megabytes * SECONDS_PER_MEGABYTE)),
        follow_redirects: true,
        use_proxy: true,
    }
}

/// The body at `url`, or `None` if it is missing or private, which the hub does not tell apart.
///
/// While the server asks for patience, `pause` is given each time to wait.
pub(super) fn get(
    url: &str,
    options: RequestOptions,
    mut pause: impl FnMut(Duration),
) -> io::Result<Option<Body>> {
    let http = HttpClient::default();
    let mut retries = 0;
    loop {
        let response = http.open(url, options)?;
        let status = response.status();
        let backoff = || jittered(Duration::from_secs(2 << retries));
        let wait = match status {
            _ if status.is_success() => return Ok(Some(response.into_body())),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => {
                return Ok(None);
            }
            StatusCode::TOO_MANY_REQUESTS => Some(retry_after(&response).unwrap_or_else(backoff)),
            StatusCode::SERVICE_UNAVAILABLE => retry_after(&response),
            _ => None,
        };
        let answered = format!("the server answered {status}");
        let Some(wait) = wait.filter(|_| retries < MAX_RETRIES) else {
            return Err(io::Error::other(answered));
        };
        let seconds = wait.as_secs_f64().ceil();
        if wait > LONGEST_WAIT {
            return Err(io::Error::other(format!(
                "{answered}, and asks for a wait of {seconds} s"
            )));
        }
        terminal::note(&format!("The server is busy. Trying again in {seconds} s"));
        pause(wait);
        retries += 1;
    }
}

/// The header holds seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let text = response.headers().get(header::RETRY_AFTER)?.to_str().ok()?.trim();
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = DateTimeParser::new().parse_timestamp(text).ok()?;
    Some(date.duration_since(Timestamp::now()).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpListener;
    use std::thread;
    use std::time::Instant;

    use super::*;

    const FILE: &str = "200 OK\r\nContent-Length: 2\r\n\r\n{}";

    /// Gives each reply to one request, and keeps its connection open until the client leaves.
    fn serve(replies: Vec<String>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/file", listener.local_addr().unwrap());
        thread::spawn(move || {
            for reply in replies {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 {reply}").unwrap();
                thread::spawn(move || stream.read(&mut [0]));
            }
        });
        url
    }

    fn refusal(status: u16, retry_after: Option<&str>) -> String {
        let header = retry_after.map(|text| format!("Retry-After: {text}\r\n")).unwrap_or_default();
        format!("{status} No\r\n{header}Connection: close\r\nContent-Length: 0\r\n\r\n")
    }

    /// The file or the failure, and each wait.
    fn fetch(replies: Vec<String>) -> (String, Vec<Duration>) {
        let mut waits = Vec::new();
        let options = options(Duration::from_secs(30), 100);
        let outcome = match get(&serve(replies), options, |wait| waits.push(wait)) {
            Ok(Some(mut body)) => body.read_to_string().unwrap(),
            Ok(None) => "missing".to_owned(),
            Err(error) => error.to_string(),
        };
        (outcome, waits)
    }

    #[test]
    fn a_busy_server_is_asked_again_when_it_says() {
        let (file, waits) = fetch(vec![
            refusal(429, Some("7")),
            refusal(503, Some("Sun, 06 Nov 1994 08:49:37 GMT")),
            refusal(429, Some("soon")),
            FILE.to_owned(),
        ]);
        assert_eq!(file, "{}");
        assert_eq!(waits[..2], [Duration::from_secs(7), Duration::ZERO]);
        assert!(waits[2] >= Duration::from_secs(1), "{waits:?}");
    }

    #[test]
    fn waiting_has_an_end() {
        for (replies, said, retries) in [
            (vec![refusal(429, None); 6], "429 Too Many Requests", 5),
            (vec![refusal(429, Some("3600"))], "a wait of 3600 s", 0),
            (vec![refusal(429, Some("Fri, 01 Jan 2100 00:00:00 GMT"))], "a wait of", 0),
            (vec![refusal(503, None)], "503", 0),
            (vec![refusal(500, Some("1"))], "500", 0),
            (vec![refusal(404, None)], "missing", 0),
        ] {
            let (outcome, waits) = fetch(replies);
            assert!(outcome.contains(said), "{outcome}");
            assert_eq!(waits.len(), retries, "{outcome}");
        }
    }

    #[test]
    fn a_body_that_stalls_times_out() {
        let url = serve(vec!["200 OK\r\nContent-Length: 99\r\n\r\n{".to_owned()]);
        let began = Instant::now();
        let body = get(&url, options(Duration::from_secs(2), 15), drop).unwrap().unwrap();
        let error = body.into_reader().read_to_end(&mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains("timeout"), "{error}");
        assert!(began.elapsed() < Duration::from_secs(30));
    }
}
