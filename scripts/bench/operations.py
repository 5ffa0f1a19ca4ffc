#!/usr/bin/env python3
"""Times every operation at 100,000 TODOs against the same at 1,000. Needs Linux.

The list of operations is the program's own, and one that has no case fails the run. Each case goes
through MCP, the command line, HTTP and its page, as far as it has them. Times are CPU, with
PostgreSQL's own except under a command, whose connection is gone before it can be read. Each is the
median of the rounds, and the two sizes take turns.

It fails if a case costs more than three times as much in the large store, or an MCP call takes
500 ms. `sample_store.py` has the data, and `operation_cases.py` the cases.
"""

import argparse
import datetime
import http.client
import json
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from harness import Failure, environment, program_path, serving
from operation_cases import CASES, Case
from operation_setup import Arguments, Setup
from process_stats import children_cpu_seconds, peak_mib
from sample_store import WORKSPACE, write_export
from stores import DATABASES, SMALL, Store

MAX_RATIO = 3
MAX_WAIT_MS = 500
WAYS = ("MCP", "command", "HTTP", "page")
# Starting a process takes far longer than a call, and varies less.
COMMAND_ROUNDS = 3


def run(command: list[str], env: dict[str, str] | None = None, given: str = "") -> None:
    done = subprocess.run(
        command, env=env, input=given, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise Failure(f"{command[:4]} failed: {done.stderr[-1000:]}")


def fill(store: Store, todos: int, kept: Path) -> None:
    """From today's copy in `kept`, or else anew. A run never changes that copy."""
    url = store.env.get("DAYSHIFT_DATABASE_URL")
    stem = f"{datetime.date.today()}-{todos}"
    copy = kept / f"{stem}.{'dump' if url else 'db'}"
    own_file = store.folder / "dayshift.db"
    if not copy.exists():
        export = kept / f"{stem}.jsonl"
        if not export.exists():
            write_export(store.folder / "sample", todos)
            shutil.move(store.folder / "sample", export)
        run([program_path(), "import", str(export)], store.env)
        saved = str(store.folder / copy.name)
        if url:
            run(["pg_dump", "--format=custom", "--compress=0", "--file", saved, url])
        else:
            with closing(sqlite3.connect(own_file)) as own, closing(sqlite3.connect(saved)) as new:
                own.backup(new)
        shutil.move(saved, copy)
    elif url:
        run(["pg_restore", "--dbname", url, str(copy)])
    else:
        shutil.copy(copy, own_file)
    if url:
        # The server would soon do this itself, in the middle of the measuring.
        run(["psql", "--command", "VACUUM ANALYZE", url])
    # This does any migration.
    run([program_path(), "triage", "configure", "--automatic=false"], store.env)


def fetch(server: http.client.HTTPConnection, path: str, arguments: object = None) -> bytes:
    if arguments is None:
        server.request("GET", path)
    else:
        server.request("POST", path, json.dumps(arguments))
    reply = server.getresponse()
    body = reply.read()
    if reply.status != 200 or b'class="error"' in body:
        raise Failure(f"{path} {arguments or ''} failed with {reply.status}: {body[:1000]!r}")
    return body


def offered_operations() -> dict[str, Any]:
    """Each operation's part of the OpenAPI document, by its name."""
    with tempfile.TemporaryDirectory() as home, serving(environment(home)) as server:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        paths = json.loads(fetch(connection, "/openapi.json"))["paths"]
    return {path["post"]["operationId"]: path["post"] for path in paths.values()}


def all_cases(operations: dict[str, Any]) -> list[Case]:
    """A time operation never opens the store, so its own example will do."""
    cases = []
    for name, operation in operations.items():
        if "time" in operation["tags"]:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            cases.append(Case(name, schema["examples"][0], command=[name.replace("_", "-")]))
    cases += CASES
    if unmatched := operations.keys() ^ {case.operation for case in cases}:
        raise SystemExit(f"Operations and cases differ in: {', '.join(sorted(unmatched))}")
    return cases


def flags(arguments: Arguments) -> list[str]:
    words = []
    for name, value in arguments.items():
        for item in value if isinstance(value, list) else [value]:
            text = item if isinstance(item, str) else json.dumps(item)
            words.append(f"--{name.replace('_', '-')}={text}")
    return words


class Side:
    """A filled store of one size, and each way into it."""

    def __init__(self, stack: ExitStack, database: str, todos: int, kept: Path) -> None:
        self.store = Store(stack, database)
        fill(self.store, todos, kept)
        quiet = {"DAYSHIFT_LOG": "off", "RATE_LIMIT": "off"}
        self.server = stack.enter_context(serving(self.store.env | quiet))
        self.connection = http.client.HTTPConnection("127.0.0.1", self.server.port)
        self.tools = {tool["name"] for tool in self.store.client.request("tools/list")["tools"]}
        self.setup = Setup(self.call, self.store.folder, self.command)
        self.longest_wait = (0.0, "")

    def call(self, operation: str, /, **arguments: Any) -> Any:
        return json.loads(fetch(self.connection, f"/api/v1/{operation}", arguments))

    def command(self, words: list[str], given: str = "") -> None:
        run([program_path(), *words], self.store.env, given)

    def has(self, way: str, case: Case) -> bool:
        if way == "MCP":
            return case.operation in self.tools and not case.only_page
        return case.page is not None if way == "page" else not case.only_page

    def reconnect(self) -> None:
        """The server drops a connection that has been idle."""
        self.connection.close()
        self.call("whoami")

    def cpu_us(self, way: str, case: Case) -> float:
        arguments = case.arguments(self.setup) if callable(case.arguments) else case.arguments
        ways: dict[str, Callable[[Case, Arguments], float]] = {
            "MCP": self._over_mcp,
            "command": self._by_command,
            "HTTP": self._over_http,
            "page": self._as_page,
        }
        return ways[way](case, arguments)

    def _over_mcp(self, case: Case, arguments: Arguments) -> float:
        started = time.perf_counter()
        used = self.store.cpu_us(lambda: self.store.client.call(case.operation, **arguments), 1)
        waited = (time.perf_counter() - started) * 1e3
        self.longest_wait = max(self.longest_wait, (waited, case.name))
        return used

    def _by_command(self, case: Case, arguments: Arguments) -> float:
        words = case.command or [word.replace("_", "-") for word in case.operation.split("_", 1)]
        before = children_cpu_seconds()
        if case.piped:
            self.command([*words, "/dev/stdin"], case.piped(arguments))
        else:
            self.command([*words, *flags(arguments)])
        return (children_cpu_seconds() - before) * 1e6

    def _over_http(self, case: Case, arguments: Arguments) -> float:
        def call() -> None:
            answer = self.call(case.operation, **arguments)
            if case.finds and not answer[case.finds]:
                raise Failure(f"{case.name} found nothing, so it measures nothing")

        return self.store.cpu_us(call, 1, self.server.pid)

    def _as_page(self, case: Case, arguments: Arguments) -> float:
        assert case.page
        address = case.page.format_map(arguments).replace(" ", "+")
        address += ("&" if "?" in address else "?") + urlencode({"workspace": WORKSPACE})
        return self.store.cpu_us(lambda: fetch(self.connection, address), 1, self.server.pid)


@dataclass(frozen=True)
class Figure:
    database: str
    way: str
    case: Case
    small: float
    large: float

    @property
    def ratio(self) -> float:
        return self.large / self.small

    @property
    def is_missed(self) -> bool:
        return self.ratio > MAX_RATIO and not self.case.grows

    def __str__(self) -> str:
        name = self.case.page_name if self.way == "page" else self.case.name
        note = ", missed" if self.is_missed else f", {self.case.grows}" if self.case.grows else ""
        costs = f"{self.small:,.0f} | {self.large:,.0f} | {self.ratio:.1f}x{note}"
        return f"| {name} | {self.way} | {self.database} | {costs} |"


def measure(sides: list[Side], way: str, case: Case, rounds: int) -> list[float]:
    """The cost on each side. A first round fills the caches, and does not count."""
    for side in sides:
        side.reconnect()
    if way == "command":
        rounds = min(rounds, COMMAND_ROUNDS)
    turns = [[side.cpu_us(way, case) for side in sides] for _ in range(rounds + 1)]
    return [statistics.median(costs) for costs in zip(*turns[1:], strict=True)]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern that a case's name or page has")
    parser.add_argument("--database", choices=DATABASES, action="append")
    parser.add_argument("--way", choices=WAYS, action="append")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the filled stores for a day")
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--worst", type=int, default=60, help="how many rows to print")
    options = parser.parse_args()
    if options.rounds < 1 or options.todos < SMALL:
        parser.error(f"--rounds must be at least 1, and --todos at least {SMALL}")
    return options


def main() -> None:
    options = read_options()
    cases = all_cases(offered_operations())
    cases = [case for case in cases if re.search(options.only, f"{case.name} {case.page_name}")]
    if not cases:
        raise SystemExit(f"No case has {options.only!r}")
    figures = []
    notes = []
    is_slow = False
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for database in options.database or DATABASES:
            with ExitStack() as stack:
                print(f"Filling {database}", file=sys.stderr)
                sides = [Side(stack, database, todos, kept) for todos in (SMALL, options.todos)]
                print(f"Measuring {len(cases)} cases", file=sys.stderr)
                for case in cases:
                    for way in (way for way in options.way or WAYS if sides[0].has(way, case)):
                        costs = measure(sides, way, case, options.rounds)
                        figures.append(Figure(database, way, case, *costs))
                peaks = " and ".join(f"{peak_mib(side.server.pid):.0f}" for side in sides)
                notes.append(f"On {database}, the servers' peak memory was {peaks} MiB.")
                waited, name = max(side.longest_wait for side in sides)
                if name:
                    notes.append(f"The longest wait over MCP was {waited:.0f} ms, for {name}.")
                is_slow |= waited >= MAX_WAIT_MS

    print(f"| case | way | database | µs at {SMALL:,} | µs at {options.todos:,} | ratio |")
    print("| --- | --- | --- | --: | --: | --: |")
    figures.sort(key=lambda figure: -figure.ratio)
    print(*figures[: options.worst], "", *notes, sep="\n")
    missed = sum(figure.is_missed for figure in figures)
    print(f"{missed} of {len(figures)} figures miss the target of {MAX_RATIO}x.")
    sys.exit(missed > 0 or is_slow)


if __name__ == "__main__":
    main()
