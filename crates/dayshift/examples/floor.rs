//! The least that an MCP server can do and still tell the time, for `./dev bench server`.
//!
//! It parses each line, looks the zone up and prints the time there. It checks nothing.

use std::error::Error;
use std::io::{self, BufRead, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::Value;

const TOOLS: &str = r#"{"tools":[{"name":"get_current_time","inputSchema":{"type":"object"}}]}"#;
const HELLO: &str = r#"{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"floor","version":"1"}}"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let Some(id) = request.get("id") else { continue };
        let result = match request["method"].as_str() {
            Some("initialize") => HELLO.to_owned(),
            Some("tools/list") => TOOLS.to_owned(),
            _ => {
                let zone = request["params"]["arguments"]["timezone"].as_str().unwrap_or("UTC");
                let now = Timestamp::now().to_zoned_datetime(TimeZone::get(zone)?);
                format!(r#"{{"content":[{{"type":"text","text":"{now}"}}]}}"#)
            }
        };
        out.write_all(
            format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":{result}}}\n").as_bytes(),
        )?;
    }
    Ok(())
}
