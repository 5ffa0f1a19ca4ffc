use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use super::{Sandbox, tool_call};

/// The stdio server, which is killed when this is dropped.
pub struct StdioServer {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Sandbox {
    pub fn stdio(&self, arguments: &[&str]) -> StdioServer {
        StdioServer::start(self.stdio_command(arguments))
    }

    /// An MCP server has a workspace in the home folder only if it is given one.
    pub fn stdio_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        if !command.get_envs().any(|(name, _)| name == "DAYSHIFT_WORKSPACE") {
            command.env("DAYSHIFT_WORKSPACE", "~");
        }
        command
    }
}

impl StdioServer {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Kills it outright, and gives the whole messages that it had sent.
    pub fn kill(mut self) -> Vec<Value> {
        self.child.kill().unwrap();
        (&mut self.output)
            .lines()
            .map_while(|line| serde_json::from_str(&line.ok()?).ok())
            .collect()
    }

    pub fn send_line(&mut self, line: &[u8]) {
        self.child.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    pub fn send(&mut self, message: &Value) {
        self.send_line(message.to_string().as_bytes());
    }

    /// The next message, or `None` once the server has exited.
    pub fn receive(&mut self) -> Option<Value> {
        (&mut self.output).lines().next().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    pub fn ask(&mut self, message: &Value) -> Value {
        self.send(message);
        self.receive().unwrap()
    }

    /// A tool's result, or its refusal.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let mut answer = self.ask(&tool_call(0, tool, arguments));
        match answer["result"]["isError"].as_bool() {
            Some(false) => Ok(answer["result"]["structuredContent"].take()),
            Some(true) => {
                Err(serde_json::from_str(answer["result"]["content"][0]["text"].as_str().unwrap())
                    .unwrap())
            }
            None => panic!("{answer}"),
        }
    }

    /// Ends its input, and gives what it still had to say once it has exited with 0.
    pub fn finish(mut self) -> Vec<Value> {
        drop(self.child.stdin.take());
        let rest = std::iter::from_fn(|| self.receive()).collect();
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
        rest
    }
}

impl Drop for StdioServer {
    fn drop(&mut self) {
        // An exit of its own lets it write its coverage.
        drop(self.child.stdin.take());
        if !std::thread::panicking() {
            let _ = std::io::copy(&mut self.output, &mut std::io::sink());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
