//! The real program, in a home and an environment of its own.

mod database;
mod http;
mod stdio;

use std::path::Path;
use std::process::{Command, Stdio};

pub(crate) use database::on_both_databases;
pub use http::{HttpServer, Reply};
use serde_json::{Value, json};
pub use stdio::StdioServer;
use tempfile::TempDir;

pub struct Sandbox {
    home: TempDir,
    variables: Vec<(String, String)>,
    schema: Option<dayshift_testing::Schema>,
}

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { home: TempDir::new().unwrap(), variables: Vec::new(), schema: None }
            .with("TZ", "UTC")
    }

    /// Sets a variable for every command that follows.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    /// The home folder, which is also where commands run.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Any program, with nothing of the tester's environment but what coverage needs.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let kept =
            std::env::vars().filter(|(name, _)| name == "LLVM_PROFILE_FILE" || name == "PATH");
        command
            .env_clear()
            .envs(kept)
            .env("HOME", self.home())
            .envs(self.variables.iter().cloned());
        command.current_dir(self.home()).stdin(Stdio::null());
        command
    }

    /// Runs git in the home folder.
    #[track_caller]
    pub fn git(&self, arguments: &str) {
        let mut git = self.program("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_dayshift"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// What a command that succeeds prints.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(0), "{arguments:?}: {ran:?}");
        ran.out
    }

    /// What a command that succeeds prints with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[&["--json"], arguments].concat())).unwrap()
    }

    /// What a command that is refused says.
    #[track_caller]
    pub fn refused(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(1), "{arguments:?}: {ran:?}");
        ran.err
    }
}

pub fn request(id: u64, method: &str, params: Value) -> Value {
    // The id comes last, as the TypeScript SDK writes it.
    json!({"jsonrpc": "2.0", "method": method, "params": params, "id": id})
}

pub fn tool_call(id: u64, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({"name": tool, "arguments": arguments}))
}
