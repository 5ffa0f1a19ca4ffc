"""Runs cases under caps on memory and CPU time, and keeps what each one cost."""

import json
import math
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple

from harness import Failure, postgres_pid, program_path
from process_stats import cpu_seconds, peak_mib
from programs import TIMEOUT_SECONDS, Http, Refused, Stdio, Store, expect

FAULTS = (Failure, Refused, OSError, HTTPException)


class Caps(NamedTuple):
    mib: int
    cpu_seconds: int
    # A command fails if more than this was in use at its peak.
    resident_mib: float = math.inf

    def prlimit(self) -> list[str]:
        # Linux enforces no cap on resident memory, so this is on all that is writable.
        return ["prlimit", f"--data={self.mib << 20}", "--core=0"]


CALL = Caps(mib=384, cpu_seconds=3)
# A refused file may be read up to its limit first, into a buffer that doubles.
FILE = Caps(mib=768, cpu_seconds=15, resident_mib=512)
IMPORT = Caps(mib=1024, cpu_seconds=120, resident_mib=512)
UNOPTIMISED_SLOWDOWN = 30


class Sessions:
    """The CPU time that PostgreSQL spends on a store from now on. On SQLite there is none."""

    def __init__(self, store: Store) -> None:
        self.name = store.database.encode()
        self.latest = dict[str, float]()
        self.before = 0.0
        self.before = self.spent()

    def spent(self) -> float:
        if not self.name:
            return 0
        server = postgres_pid()
        for pid in Path(f"/proc/{server}/task/{server}/children").read_text().split():
            with suppress(OSError):
                if self.name in Path(f"/proc/{pid}/cmdline").read_bytes():
                    self.latest[pid] = cpu_seconds(int(pid))
        return sum(self.latest.values()) - self.before


@dataclass
class Cost:
    name: str
    cpu_ms: float = 0
    wall_ms: float = 0
    mib: float = 0

    def __str__(self) -> str:
        return f"{self.cpu_ms:9.1f}{self.wall_ms:9.0f}{self.mib:8.1f}  {self.name}"


HEADING = f"{'CPU ms':>9}{'wall ms':>9}{'MiB':>8}"


@dataclass
class Meter:
    """Measures cases on one store. `quick` is for a debug build, and leaves out the largest."""

    store: Store
    quick: bool
    costs: list[Cost] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def fail(self, name: str, fault: Exception) -> None:
        self.failures.append(f"{name}: {type(fault).__name__}: {fault}")
        print(f"FAILED {self.failures[-1]}", flush=True)

    def seconds(self, caps: Caps) -> int:
        return caps.cpu_seconds * (UNOPTIMISED_SLOWDOWN if self.quick else 1)

    @contextmanager
    def case(self, name: str, pid: int, caps: Caps = CALL, shown: bool = True) -> Iterator[None]:
        """Measures a running server. A fault is noted, and the next case goes on if it lives."""

        def allow(seconds: int) -> None:
            soft = math.ceil(cpu_seconds(pid)) + seconds
            resource.prlimit(pid, resource.RLIMIT_CPU, (soft, resource.RLIM_INFINITY))

        allow(self.seconds(caps))
        # This starts the peak afresh.
        Path(f"/proc/{pid}/clear_refs").write_text("5")
        sessions = Sessions(self.store)
        cpu = cpu_seconds(pid)
        began = time.monotonic()
        try:
            yield
        except FAULTS as fault:
            self.fail(name, fault)
        try:
            used = cpu_seconds(pid) - cpu + sessions.spent()
            wall = time.monotonic() - began
            self.costs.append(Cost(name, used * 1000, wall * 1000, peak_mib(pid)))
        except (OSError, ValueError):
            raise Failure(f"the server died of {name}") from None
        if shown:
            print(self.costs[-1], flush=True)
        allow(TIMEOUT_SECONDS)

    @contextmanager
    def server(self, caps: Caps = CALL, **settings: str) -> Iterator["Served"]:
        """A capped `dayshift serve`, which must end with the TODO that it began with."""
        with (
            self.store.serve(caps.prlimit(), **settings) as server,
            closing(Served(self, server.pid, server.port, caps)) as served,
        ):
            made = served.call("todo_create", title="Keep me", workspace="kept")
            kept = served.call("todo_get", id=made["id"], workspace="kept")
            yield served
            served.close()
            expect(served.call("todo_get", id=kept["id"], workspace="kept") == kept, "a change")

    def stdio(self, **settings: str) -> Stdio:
        return Stdio(self.store, CALL.prlimit(), **settings)

    def command(
        self,
        name: str,
        *arguments: object,
        refused: str | None = None,
        stdin: Iterable[bytes] = (),
        caps: Caps = FILE,
        settings: Mapping[str, str] | None = None,
    ) -> Any:
        """Runs a command, which must succeed unless the words of a refusal are given."""
        command = [*caps.prlimit(), f"--cpu={self.seconds(caps)}", program_path(), "--json"]
        cost = Cost(name)
        sessions = Sessions(self.store)
        began = time.monotonic()
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                [*command, *map(str, arguments)],
                env=self.store.settings(**settings or {}),
                cwd=self.store.home,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=errors,
            )
            threading.Thread(target=feed, args=(process, stdin), daemon=True).start()
            # The kernel's own figure at exit would count the memory of this script too.
            while process.poll() is None:
                with suppress(OSError, ValueError):
                    used = cpu_seconds(process.pid) + sessions.spent()
                    cost.cpu_ms = used * 1000
                    cost.mib = peak_mib(process.pid)
                if time.monotonic() - began > TIMEOUT_SECONDS + caps.cpu_seconds:
                    process.kill()
                time.sleep(0.002 + cost.cpu_ms / 100_000)
            cost.wall_ms = (time.monotonic() - began) * 1000
            out.seek(0)
            errors.seek(0)
            printed = out.read().decode()
            said = errors.read().decode()
        self.costs.append(cost)
        print(cost, flush=True)
        if cost.mib > caps.resident_mib:
            self.fail(name, Failure(f"{cost.mib:.0f} MiB is over {caps.resident_mib}"))
        if process.returncode != (1 if refused else 0) or (refused or "") not in printed + said:
            self.fail(name, Failure(f"status {process.returncode}: {(printed + said)[:400]}"))
            return None
        return None if refused else json.loads(printed or "null")


def feed(process: subprocess.Popen[bytes], pieces: Iterable[bytes]) -> None:
    assert process.stdin
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.writelines(pieces)


class Served(Http):
    """The owner's connection to a capped server."""

    def __init__(self, meter: Meter, pid: int, port: int, caps: Caps) -> None:
        super().__init__(port)
        self.meter = meter
        self.pid = pid
        self.caps = caps
        self.workspace = ""

    def call(self, operation: str, /, **arguments: Any) -> Any:
        own = {"workspace": self.workspace} if self.workspace else {}
        return super().call(operation, **own | arguments)

    def case(self, name: str, shown: bool = True) -> AbstractContextManager[None]:
        return self.meter.case(name, self.pid, self.caps, shown)

    def takes(self, name: str, operation: str, /, **arguments: Any) -> Any:
        with self.case(f"{operation}: {name}"):
            return self.call(operation, **arguments)
        return None

    def refuses(self, name: str, words: str, operation: str, /, **arguments: Any) -> None:
        """The refusal must have those words, and the workspace must stay as it was."""
        before = self.last_event()
        with self.case(f"{operation}: {name} (refused)"):
            self.check_refusal(words, operation, arguments)
            expect(self.last_event() == before, "a change")

    def check_refusal(self, words: str, operation: str, arguments: dict[str, Any]) -> None:
        try:
            answer = self.call(operation, **arguments)
        except Refused as refused:
            expect(words in str(refused).replace(",", "") and len(str(refused)) < 2000, refused)
        else:
            raise Failure(f"it was not refused: {str(answer)[:200]}")

    def call_or_refuse(self, words: str, operation: str, /, **arguments: Any) -> None:
        try:
            self.call(operation, **arguments)
        except Refused as refused:
            expect(words in str(refused).replace(",", ""), refused)

    def last_event(self) -> str | None:
        return self.call("events_wait", after="now")["cursor"] if self.workspace else None

    def page(self, name: str, path: str, body: bytes | None = None) -> None:
        with self.case(f"{path} of {name}", shown=False):
            status, page = self.fetch(f"{path}&workspace={self.workspace}", body)
            expect(status == 200, (status, page))

    @contextmanager
    def slowest(self) -> Iterator[None]:
        """Shows only the slowest of the cases inside."""
        first = len(self.meter.costs)
        yield
        if costs := self.meter.costs[first:]:
            print(
                max(costs, key=lambda cost: cost.cpu_ms), f"(slowest of {len(costs)})", flush=True
            )
