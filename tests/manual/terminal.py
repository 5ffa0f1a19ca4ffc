"""A reader's terminal: one shell, in a new home and a new Git repository, at a fixed time."""

import os
import re
import select
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from harness import environment, postgres_url
from page import Fault
from usage import PROGRAMS

# A Wednesday, in UTC. The clock stands still, so that what a page shows can be exact.
NOW = "2027-03-03 10:00:00"
TIMEOUT_SECONDS = 60
# An example has no other program, so one that needs cargo, docker or sudo must be marked.
TOOLS = "bash cat chmod cp curl cut diff env git grep head jq ls mkdir mv openssl rm sh test true"
OPENING = """
set -Eo pipefail
trap 'failure=$?' ERR
git init -q -b main && git commit -q --allow-empty -m Start
"""


def check_stays_on_loopback(command: str) -> None:
    for host in re.findall(r"\b[a-z]+://(?:[^\s/@]*@)?([\w.-]+)", command):
        if host not in ("localhost", "127.0.0.1"):
            raise Fault(f"it names {host}: give it a stand-in, or mark it as not run")


def find(tool: str) -> str:
    if path := shutil.which(tool):
        return path
    raise FileNotFoundError(f"{tool} is missing: `./dev test manual` installs it")


class Terminal(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory())).resolve()
        self.home = self.scratch / "home"
        self.count = 0
        programs = self.home / ".local/bin"
        repository = self.home / "shop"
        programs.mkdir(parents=True)
        repository.mkdir()
        for name, path in (PROGRAMS | {tool: Path(find(tool)) for tool in TOOLS.split()}).items():
            (programs / name).symlink_to(path)
        (self.home / ".gitconfig").write_text("[user]\nname = You\nemail = you@example.com\n")

        # This port is ours and refuses everyone. As the proxy, it keeps any download from leaving.
        closed = self.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))
        self.closed_port = str(closed.getsockname()[1])
        env = environment(self.home) | {
            "DAYSHIFT_TEST_POSTGRES_URL": postgres_url("postgres"),
            "PATH": str(programs),
            "TZ": "UTC",
            "LANG": "C.UTF-8",
            "ALL_PROXY": f"http://127.0.0.1:{self.closed_port}",
            "NO_PROXY": "localhost,127.0.0.1",
            "HF_HUB_OFFLINE": "1",
            "DAYSHIFT_LISTEN": f"127.0.0.1:{self.closed_port}",
        }
        # The pages show the usual data folder.
        del env["DAYSHIFT_HOME"]
        shell = subprocess.Popen(
            [find("faketime"), "--exclude-monotonic", "-f", NOW, "bash"],
            cwd=repository,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        )
        self.shell = self.enter_context(shell)
        self.send(OPENING + "echo")

    def send(self, line: str) -> str:
        """Sends the shell something that prints one line."""
        assert self.shell.stdin and self.shell.stdout
        self.shell.stdin.write(f"{line}\n".encode())
        if not select.select([self.shell.stdout], [], [], TIMEOUT_SECONDS)[0]:
            os.killpg(self.shell.pid, signal.SIGKILL)
            raise Fault(f"it did not end in {TIMEOUT_SECONDS} s")
        if answer := self.shell.stdout.readline():
            return str(answer.decode().removesuffix("\n"))
        raise Fault("it ended the shell")

    def prepare(self, command: str) -> tuple[str, Path]:
        check_stays_on_loopback(command)
        self.count += 1
        script, output = (self.scratch / f"{self.count}.{kind}" for kind in ("sh", "out"))
        script.write_text(command)
        output.touch()
        return f"source {shlex.quote(str(script))} </dev/null &>{shlex.quote(str(output))}", output

    def run(self, command: str) -> tuple[int, str]:
        """The status of any part of the command that failed, and all that it printed."""
        line, output = self.prepare(command)
        return int(self.send(f"failure=0; {line}; echo $failure")), output.read_text()

    def start(self, command: str, is_ready: Callable[[str], object]) -> tuple[int, str]:
        """Leaves a command running once its output is ready. Gives its group and that output."""
        line, output = self.prepare(command)
        group = int(self.send(f"set -m; {line} & set +m; echo $!"))
        self.callback(self.stop, group)
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not is_ready(text := output.read_text()):
            if time.monotonic() > deadline or not self.send(f"kill -0 {group} && echo -n y; echo"):
                raise Fault(f"it printed only:\n{output.read_text()}")
            time.sleep(0.02)
        return group, text

    def stop(self, group: int) -> None:
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGTERM)

    def expand(self, word: str) -> str:
        """A word as the shell reads it, with `~` and variables filled in."""
        return self.send(f"echo {word}")
