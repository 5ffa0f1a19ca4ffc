"""The everyday tasks of ./dev, with the real tools, on a project of one small program."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAIN = "crates/dayshift/src/main.rs"
MANIFEST = """\
[package]
name = "dayshift"
edition = "2024"
rust-version = "1.85"

[[bin]]
name = "dayshift"
path = "crates/dayshift/src/main.rs"
"""
PROGRAM = """\
fn main() {
    let task = std::env::args().nth(1).unwrap_or_default();
    println!("first {task} in {}.", std::process::id());
    if task == "serve" {
        std::thread::park();
    }
}

#[test]
fn passes() {}
"""
QUEUE_TESTS = """\
#[test]
fn on_postgres() {
    panic!("there is no server");
}

#[test]
fn reads_its_data() {
    assert_eq!(std::fs::read_to_string("data").unwrap(), "good");
}
"""
UNTIDY = "fn  main( ) {}\n"
CLUMSY = "fn main() {\n    return;\n}\n"
TIDY = "fn main() {}\n"
# The checks that came before this one have installed the tools.
INSTALLED = """
need_postgres() { :; }
need_system_libraries() { :; }
need_cargo_deny() { :; }
"""


class Tasks(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.log = self.root / "log"
        self.env = {name: it for name, it in os.environ.items() if not name.startswith("GIT_")}
        self.env["GIT_CONFIG_GLOBAL"] = os.devnull
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]:
            self.env[name] = str(self.root / "target")
        for name in ["dev", "pyproject.toml", "constraints.txt", "package-lock.json"]:
            shutil.copy(ROOT / name, self.root)
        for folder in ["scripts/dev", ".githooks"]:
            shutil.copytree(ROOT / folder, self.root / folder)
        self.write("scripts/dev/tools.sh", (ROOT / "scripts/dev/tools.sh").read_text() + INSTALLED)
        self.write("scripts/with-postgres", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
        self.write("Cargo.toml", MANIFEST)
        self.write(MAIN, PROGRAM)
        self.write("fuzz/Cargo.toml", '[package]\nname = "fuzz"\nedition = "2024"\n')
        self.write("fuzz/src/main.rs", TIDY)
        self.write("crates/page.js", "let a;\n")
        (self.root / "node_modules").symlink_to(ROOT / "node_modules")
        self.ok("cargo", "generate-lockfile", "--offline")

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run_here(self, *command: str) -> tuple[int, str]:
        done = subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, text=True, check=False
        )
        return done.returncode, done.stdout + done.stderr

    def ok(self, *command: str) -> str:
        status, said = self.run_here(*command)
        self.assertEqual(status, 0, said)
        return said

    def fails(self, check: str, *command: str) -> None:
        status, said = self.run_here(*command)
        self.assertTrue(status and f"failed: {check}\n" in said, said)

    @contextmanager
    def running(self, *arguments: str) -> Iterator[None]:
        with self.log.open("w") as log:
            task = subprocess.Popen(
                ["./dev", *arguments],
                cwd=self.root,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(task.pid, signal.SIGKILL)
            task.wait()

    def wait_for(self, text: str) -> str:
        """Waits until the running task has said `text`, and gives what follows that."""
        deadline = time.monotonic() + 90
        while text not in (said := self.log.read_text()):
            self.assertLess(time.monotonic(), deadline, f"no {text} in {said}")
            time.sleep(0.05)
        return said.partition(text)[2]

    def test_build_and_run(self) -> None:
        self.ok("./dev", "build")
        self.assertIn("first", self.ok("target/debug/dayshift"))
        self.assertIn("first errand", self.ok("./dev", "run", "errand"))

    def test_watch_runs_the_tests_or_a_build_after_each_change(self) -> None:
        for command, failure in [([], "That failed"), (["./dev", "build"], "could not compile")]:
            self.write(MAIN, PROGRAM)
            with self.running("watch", *command):
                self.wait_for("Waiting for a change")
                self.assertEqual("1 passed" in self.log.read_text(), not command)
                self.write(MAIN, "not Rust")
                self.wait_for(failure)

    def test_serve_restarts_after_each_change(self) -> None:
        with self.running("serve"):
            first = int(self.wait_for("first serve in ").partition(".")[0])
            self.write(MAIN, PROGRAM.replace("first", "second"))
            self.wait_for("second serve")
            self.assertRaises(ProcessLookupError, os.kill, first, 0)

    def test_check_leaves_out_tests_by_name_and_runs_a_crate_again_once_it_changes(self) -> None:
        self.write("Cargo.toml", MANIFEST + '[workspace]\nmembers = ["crates/queue"]\n')
        self.write("crates/queue/Cargo.toml", '[package]\nname = "queue"\nedition = "2024"\n')
        self.write("crates/queue/src/lib.rs", QUEUE_TESTS)
        self.write("crates/queue/data", "good")
        self.ok("cargo", "generate-lockfile", "--offline")

        said = self.ok("./dev", "check")
        self.assertRegex(said, "not run: .* postgres")
        self.assertNotIn("not run again", said)
        self.assertIn("queue: not run again", self.ok("./dev", "check"))

        self.write("crates/queue/data", "bad")
        self.fails("Rust tests on SQLite", "./dev", "check")
        # A failure is not remembered as a pass.
        self.fails("Rust tests on SQLite", "./dev", "check")

    def test_lint_finds_what_format_and_fix_mend(self) -> None:
        for source, check, task in [(UNTIDY, "rustfmt", "format"), (CLUMSY, "clippy", "fix")]:
            main = self.write(MAIN, source)
            script = self.write("crates/page.js", "let  a")
            self.fails(check, "./dev", "lint", "rust")
            self.ok("./dev", task)
            self.assertEqual([main.read_text(), script.read_text()], [TIDY, "let a;\n"])

    def test_the_hook_refuses_a_commit_that_lint_would(self) -> None:
        commit = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a"]
        for command in [["git", "init"], ["git", "add", "crates"], commit, ["./dev", "hooks"]]:
            self.ok(*command)
        for name, source, check in [("crates/page.js", "a", "prettier"), (MAIN, UNTIDY, "rustfmt")]:
            self.write(name, source)
            self.fails(check, *commit, name)
        self.write(MAIN, TIDY)
        self.ok(*commit, MAIN)
