"""What every Python test and script shares: the program in DAYSHIFT_BIN, an environment apart from
the user's own, and servers on loopback. `./dev` puts this folder on PYTHONPATH.
"""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LISTENING = re.compile(r"http://127\.0\.0\.1:(\d+)\D")
DOWNLOAD_SETTING = re.compile(r"HF_(ENDPOINT|HUB_.*)|SSL_CERT_.*|.*_PROXY", re.IGNORECASE)


class Failure(Exception):
    """The program did not do what it promises."""


def program_path(name: str = "dayshift") -> str:
    """The path of one of the programs that are being tested."""
    if not os.environ.get("DAYSHIFT_BIN"):
        raise SystemExit("Set DAYSHIFT_BIN, or run this through ./dev")
    dayshift = Path(os.environ["DAYSHIFT_BIN"]).resolve()
    return str(dayshift if name == "dayshift" else dayshift.parent / name)


def environment(home: Path | str, **settings: str) -> dict[str, str]:
    """A whole environment. Of the user's own it has only PATH, and where coverage is written."""
    kept = {name: os.environ[name] for name in ("PATH", "LLVM_PROFILE_FILE") if name in os.environ}
    return kept | {"HOME": str(home), "DAYSHIFT_HOME": str(home)} | settings


def download_settings() -> dict[str, str]:
    """How this machine reaches the models' hub."""
    return {name: value for name, value in os.environ.items() if DOWNLOAD_SETTING.fullmatch(name)}


def postgres_url(database: str) -> str:
    """A database on the server of `scripts/with-postgres`."""
    server = os.environ["DAYSHIFT_TEST_POSTGRES_URL"].rpartition("/")[0]
    return f"{server}/{database}"


def postgres_pid(folder: str | None = None) -> int:
    """The first process of that server, or of the one in another folder."""
    lock = Path(folder or os.environ["DAYSHIFT_TEST_POSTGRES_DIR"], "data/postmaster.pid")
    return int(lock.read_text().split()[0])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(what: str, holds: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise Failure(f"waited {seconds} s for {what}")
        time.sleep(0.02)


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A program that is stopped at the end."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    # All that it has printed. The file goes when the server does.
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def serving(env: Mapping[str, str], prefix: Sequence[str] = ()) -> Iterator[Server]:
    """`dayshift serve` on a free port, in a new folder. It must stop cleanly at the end."""
    command = [*prefix, program_path(), "serve", "--listen", "127.0.0.1:0"]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "serve.log")
        with (
            log.open("wb") as output,
            running(command, env=env, cwd=folder, stdout=output, stderr=output) as process,
        ):

            def has_started_or_ended() -> bool:
                return bool(LISTENING.search(log.read_text())) or process.poll() is not None

            wait_until("the server", has_started_or_ended)
            address = LISTENING.search(log.read_text())
            if not address:
                raise Failure(f"the server did not listen: {log.read_text()}")
            yield Server(process.pid, int(address[1]), log)
        if process.returncode != 0:
            raise Failure(f"status {process.returncode}: {log.read_text()[-300:]}")
