//! How an agent reaches the queue: through its run, which lets it do only what its TODO needs.
//!
//! So an agent holds no token or database address of ours, and not even the real lease. A call is one
//! line of JSON each way, on a loopback connection of its own.

mod policy;
mod server;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};

use dayshift_api::{Answer, Cancellation, Client, Code, Error, Invocation, Output, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::server::serve;

/// Holds the id of an agent's TODO.
pub const TODO_VARIABLE: &str = "DAYSHIFT_TODO";
/// Holds its lease.
pub const LEASE_VARIABLE: &str = "DAYSHIFT_LEASE";
/// Holds the address of its run.
pub const GATEWAY_VARIABLE: &str = "DAYSHIFT_RUN";

const MAX_LINE_BYTES: u64 = 8 << 20;

#[derive(Serialize, Deserialize)]
struct Request {
    lease: String,
    operation: String,
    arguments: Value,
}

/// An answer's JSON and its text form, or a refusal.
type Reply = Result<(String, Option<String>)>;

fn send(mut stream: &TcpStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line)
}

fn receive<T: DeserializeOwned>(stream: &TcpStream) -> io::Result<T> {
    let mut line = Vec::new();
    BufReader::new(stream.take(MAX_LINE_BYTES)).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}

/// The client of the run that started this process.
#[derive(Clone)]
pub struct Gateway {
    address: SocketAddr,
    lease: String,
}

impl Gateway {
    /// From the values of [`GATEWAY_VARIABLE`] and [`LEASE_VARIABLE`].
    pub fn new(address: &str, lease: String) -> Result<Self> {
        let address = address.parse().ok().filter(|it: &SocketAddr| it.ip().is_loopback());
        let address = address.ok_or_else(|| {
            Error::invalid(GATEWAY_VARIABLE, "It is not the address of a run on this machine")
                .with_hint("Only `dayshift run` sets it, for its agents")
        })?;
        Ok(Self { address, lease })
    }
}

impl std::fmt::Debug for Gateway {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gateway").field("address", &self.address).finish_non_exhaustive()
    }
}

impl Client for Gateway {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let operation = invocation.name().to_owned();
        let request =
            Request { lease: self.lease.clone(), operation, arguments: invocation.into_json()? };
        let exchange = |stream: TcpStream| {
            send(&stream, &request)?;
            receive::<Reply>(&stream)
        };
        let reply = TcpStream::connect(self.address).and_then(exchange).map_err(|error| {
            Error::new(Code::Unavailable, format!("The run that started this agent cannot be reached: {error}"))
                .with_hint("In a sandbox with no network, use the MCP tools. Your changes land without them too")
        })?;
        let (json, text) = reply?;
        Ok(Answer { json, text }.into())
    }
}
