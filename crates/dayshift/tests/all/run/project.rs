//! A repository and its queue. The folder `repo` is in the sandbox's home, as are the tests' marks.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use dayshift_testing::eventually;
use serde_json::Value;

use super::runner::Runner;
use crate::support::Sandbox;

/// A check that fails while there is a file `bad`.
pub const NO_BAD_FILE: &str = "if [ -e bad ]; then echo found a bad file; exit 1; fi";
/// A check that says that it has begun, and waits for the mark `go`.
pub const HELD_CHECK: &str = "touch ~/checking; until [ -e ~/go ]; do sleep 0.02; done";

pub struct Project {
    pub sandbox: Sandbox,
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

impl Project {
    pub fn new() -> Self {
        Self::on(Sandbox::on_sqlite())
    }

    pub fn on(sandbox: Sandbox) -> Self {
        let path = format!("{}/bin:{}", sandbox.home().display(), std::env::var("PATH").unwrap());
        let project =
            Self { sandbox: sandbox.with("DAYSHIFT_WORKSPACE", "shop").with("PATH", &path) };
        project.write("agent.sh", include_str!("agent.sh"));
        fs::create_dir(project.path("repo")).unwrap();
        project.sh(
            "git init -q -b main; echo start > shared.txt; echo build > .gitignore; commit Start",
        );
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.sandbox.home().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn mark(&self, name: &str) {
        self.write(name, "");
    }

    #[track_caller]
    pub fn until_marked(&self, name: &str) {
        eventually(|| self.path(name).exists());
    }

    /// What a shell line prints in the repository. It has `commit MESSAGE`.
    #[track_caller]
    pub fn sh(&self, line: &str) -> String {
        let git = "git -c user.name=Test -c user.email=test@example.com";
        let script =
            format!("set -e; cd repo; commit() {{ git add -A; {git} commit -qm \"$1\"; }}; {line}");
        let output = self.sandbox.program("sh").args(["-c", &script]).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// Commits what `line` changes to the landing branch, as a person would.
    pub fn land_by_hand(&self, line: &str) {
        self.sh(&format!(
            "git worktree add -q --detach ../by-hand dayshift/landed; cd ../by-hand; {line}; commit 'By hand'
             git update-ref refs/heads/dayshift/landed HEAD; cd ../repo; git worktree remove ../by-hand"
        ));
    }

    /// Has each git command run `script` first, in which `$REAL` is git itself.
    pub fn wrap_git(&self, script: &str) {
        let real = self.sh("command -v git");
        self.install("git", &format!("REAL={real}\n{script}\nexec $REAL \"$@\""));
    }

    /// Puts a shell script first on the path.
    pub fn install(&self, name: &str, script: &str) {
        fs::create_dir_all(self.path("bin")).unwrap();
        let path = self.path("bin").join(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Adds a TODO, on which the agent runs `script`. It has the functions of `agent.sh`.
    pub fn add(&self, script: &str) {
        self.add_with(script, &["A task"]);
    }

    pub fn add_with(&self, script: &str, arguments: &[&str]) {
        // A run that watches may start the agent before its id is known here.
        let next = (1..).find(|number| !self.path(&format!("T-{number}.sh")).exists()).unwrap();
        self.write(&format!("T-{next}.sh"), script);
        let todo = self.sandbox.json(&[&["todo", "create"], arguments].concat());
        assert_eq!(todo["id"], format!("T-{next}"));
    }

    pub fn command(&self, flags: &[&str]) -> Command {
        let mut command = self.sandbox.command(&[&["--json", "run"], flags].concat());
        command.args(["--", "sh"]).arg(self.path("agent.sh")).current_dir(self.path("repo"));
        command
    }

    pub fn start(&self, flags: &[&str]) -> Runner {
        Runner::start(&mut self.command(flags))
    }

    /// What a run that succeeds prints.
    #[track_caller]
    pub fn run(&self, flags: &[&str]) -> String {
        self.start(flags).succeeds()
    }

    /// Runs `dayshift todo` with these words.
    #[track_caller]
    pub fn todo(&self, words: &str) -> Value {
        self.sandbox.json(&Vec::from_iter(["todo"].into_iter().chain(words.split(' '))))
    }

    /// What a TODO waits for, or else its status.
    pub fn state(&self, id: &str) -> String {
        let todo = self.todo(&format!("get {id}"));
        todo["waiting"].as_str().or(todo["status"].as_str()).unwrap().to_owned()
    }

    pub fn attempts(&self, id: &str) -> Vec<Value> {
        self.todo(&format!("attempts {id} --limit 100"))["items"].as_array().unwrap().clone()
    }

    /// How each attempt ended. A failure has a `!` after it.
    pub fn outcomes(&self, id: &str) -> Vec<String> {
        let word = |attempt: &Value| {
            let mark = if attempt["failed"] == true { "!" } else { "" };
            format!("{}{mark}", attempt["outcome"].as_str().unwrap_or("live"))
        };
        self.attempts(id).iter().map(word).collect()
    }

    /// The note on the attempt with this number.
    pub fn note(&self, id: &str, number: usize) -> String {
        self.attempts(id)[number - 1]["note"].as_str().unwrap().to_owned()
    }

    /// How often an agent was started on a TODO.
    pub fn starts(&self, id: &str) -> usize {
        fs::read(self.path(&format!("{id}.starts"))).map_or(0, |lines| lines.len())
    }

    /// The TODO of each commit on `branch` that a run made, oldest first.
    pub fn landed_on(&self, branch: &str) -> Vec<String> {
        let format = "--format='%(trailers:key=Dayshift-Attempt,valueonly)'";
        let trailers = self.sh(&format!("git log --reverse {format} {branch} --"));
        let ids = trailers.lines().filter_map(|line| line.split([' ', '(']).nth(2));
        ids.map(str::to_owned).collect()
    }

    pub fn landed(&self) -> Vec<String> {
        self.landed_on("dayshift/landed")
    }

    /// The names at the top of a commit, with spaces between.
    pub fn files(&self, commit: &str) -> String {
        self.sh(&format!("git ls-tree --name-only {commit}")).replace('\n', " ")
    }

    /// Every commit that the landing branch has pointed at.
    pub fn tips(&self) -> Vec<String> {
        let log = self.sh("git log -g --format=%H dayshift/landed --");
        log.lines().map(str::to_owned).collect()
    }

    pub fn branches(&self) -> String {
        self.sh("git branch --format='%(refname:short)'").replace('\n', " ")
    }

    /// Asserts that no worktree or journal entry is left.
    #[track_caller]
    pub fn assert_tidy(&self) {
        assert_eq!(self.sh("git worktree list").lines().count(), 1);
        assert_eq!(self.sh("find ~ -name '*.job' -o -name 'worker-*' -o -name 'check-*'"), "");
    }
}
