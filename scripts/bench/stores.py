"""A store of either kind to measure, and the CPU time of all that works on its calls."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from harness import ROOT, environment, postgres_pid
from mcp_client import Client
from process_stats import cpu_seconds

DATABASES = ("SQLite", "PostgreSQL")
# The size that a large store is compared with.
SMALL = 1_000


@contextmanager
def postgres() -> Iterator[tuple[str, int]]:
    """A server of its own: its URL, and the id of its first process."""
    script = "echo $DAYSHIFT_TEST_POSTGRES_URL; echo $DAYSHIFT_TEST_POSTGRES_DIR; cat >/dev/null"
    command = [str(ROOT / "scripts" / "with-postgres"), "sh", "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:
        assert it.stdout
        url, folder = (it.stdout.readline().strip() for _ in range(2))
        if not url:
            raise SystemExit("PostgreSQL did not start")
        yield url, postgres_pid(folder)


def sessions(server: int) -> set[int]:
    """The processes in which a PostgreSQL server is serving its clients."""
    found = set()
    for child in Path(f"/proc/{server}/task/{server}/children").read_text().split():
        with suppress(FileNotFoundError, ProcessLookupError):
            if "127.0.0.1" in Path(f"/proc/{child}/cmdline").read_text():
                found.add(int(child))
    return found


class Store:
    """An empty database, and an MCP server that is connected to it."""

    def __init__(self, stack: ExitStack, database: str) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.env = environment(self.folder, DAYSHIFT_WORKSPACE="bench")
        self._server = None
        if database == "PostgreSQL":
            self.env["DAYSHIFT_DATABASE_URL"], self._server = stack.enter_context(postgres())
        self.client = stack.enter_context(Client(env=self.env))

    def _cpu_seconds(self, program: int) -> dict[int, float]:
        """For each process at work on its calls. The program may connect again at any time."""
        used = {}
        for pid in {program, *(sessions(self._server) if self._server else ())}:
            with suppress(OSError):
                used[pid] = cpu_seconds(pid)
        return used

    def cpu_us(self, act: Callable[[], object], times: int, program: int | None = None) -> float:
        """What each act costs the database and `program`, which by default is the MCP server."""
        program = program or self.client.pid
        before = self._cpu_seconds(program)
        for _ in range(times):
            act()
        after = self._cpu_seconds(program)
        spent = sum(now - before.get(pid, 0) for pid, now in after.items())
        return spent / times * 1e6
