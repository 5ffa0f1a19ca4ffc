#!/usr/bin/env python3
"""Measures the CPU of a claim and its completion over MCP, beside the sqlite3 shell.

For each of the two, the shell commits one update and one event row as durably as Dayshift does: in
a write-ahead log, synced at every commit. Its tables are the least that a queue could have, with
one index, by status. Dayshift runs as an agent's client starts it, in a clone of a repository.
Every run has a fresh copy of its database, the two take turns, and each figure is the median of
the rounds. Needs Linux, git and sqlite3.
"""

import argparse
import contextlib
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from fill import import_todos
from harness import environment
from mcp_client import Client
from process_stats import cpu_seconds

TARGET = 2
SUMMARY = "Done, and its tests pass"

TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE todos (number INTEGER PRIMARY KEY, title, body, status, holder, lease, expires, summary);
CREATE INDEX todos_by_status ON todos (status, number);
CREATE TABLE events (number INTEGER PRIMARY KEY, at, type, subject, actor, details);
"""

COMMIT = """BEGIN IMMEDIATE;
UPDATE todos SET {changes} WHERE number = {number};
INSERT INTO events VALUES (NULL, 1800000000000, '{event}', 'T-{number}', 'shop', '{details}');
COMMIT;
"""


def texts(number: int) -> list[str]:
    return [f"Task {number} of the night", f"Change part {number}, and add a test that shows it"]


def claim_and_completion(number: int) -> str:
    claim = COMMIT.format(
        number=number,
        changes=f"status = 'claimed', holder = 'shop', lease = 'L-{number:016x}', expires = 1",
        event="todo.claimed",
        details='{"until": "2027-01-15T08:30:00Z"}',
    )
    completion = COMMIT.format(
        number=number,
        changes=f"status = 'done', expires = NULL, summary = '{SUMMARY}'",
        event="todo.completed",
        details=f'{{"summary": "{SUMMARY}"}}',
    )
    return claim + completion


def shell(database: Path, script: str) -> float:
    """Runs a script, and gives the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = ["sqlite3", "-bail", str(database)]
    subprocess.run(command, input=script.encode(), stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    """The same TODOs in two databases, and the ways to work through a copy of each."""

    def __init__(self, folder: Path, todos: int, claims: int) -> None:
        self.claims = claims
        self.filled = folder / "filled"
        self.copy = folder / "copy"
        self.repository = folder / "shop"
        self.filled.mkdir()
        self.make_repository()
        rows = [texts(number) for number in range(1, todos + 1)]
        import_todos(["title", "body"], rows, environment(self.filled), self.repository)
        insert = "INSERT INTO todos (title, body, status) VALUES ('{}', '{}', 'open');"
        inserts = "".join(insert.format(*row) for row in rows)
        shell(self.filled / "bare.db", f"{TABLES} BEGIN; {inserts} COMMIT;")

    def make_repository(self) -> None:
        self.repository.mkdir()
        for command in (
            "init -q",
            "remote add origin https://git.example/acme/shop.git",
            "-c user.name=Ada -c user.email=ada@example.com commit -q --allow-empty -m Start",
        ):
            git = ["git", *command.split()]
            subprocess.run(git, cwd=self.repository, env=environment(self.filled), check=True)

    def fresh_copy(self) -> Path:
        shutil.rmtree(self.copy, ignore_errors=True)
        return shutil.copytree(self.filled, self.copy)

    def floor(self) -> float:
        """The shell's CPU seconds, less those of starting it."""
        database = self.fresh_copy() / "bare.db"
        start = "PRAGMA synchronous = FULL; SELECT * FROM todos LIMIT 1;\n"
        work = "".join(map(claim_and_completion, range(1, self.claims + 1)))
        return shell(database, start + work) - shell(database, start)

    def dayshift(self) -> float:
        """The server's CPU seconds, once it has started."""
        # The limiter stays on, as it is for users, with room for every call.
        env = environment(self.fresh_copy(), RATE_LIMIT=str(10**9))
        with contextlib.chdir(self.repository), Client(env=env) as client:
            client.call("todo_list", limit=1)
            before = cpu_seconds(client.pid)
            for _ in range(self.claims):
                claim = client.call("todo_claim")
                held = {"id": claim["todo"]["id"], "lease": claim["lease"]}
                completion = client.call("todo_complete", summary=SUMMARY, **held)
                if completion["status"] != "done":
                    sys.exit(f"A TODO was not completed: {completion}")
            return cpu_seconds(client.pid) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=10_000, help="in the queue")
    parser.add_argument("--claims", type=int, default=1000, help="in each run")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not 1 <= options.claims <= options.todos or options.rounds < 1:
        parser.error("--rounds and --claims must be at least 1, and --claims at most --todos")
    if missing := [name for name in ("git", "sqlite3") if not shutil.which(name)]:
        sys.exit(f"Missing: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.todos, options.claims)
        rounds = [(bench.floor(), bench.dayshift()) for _ in range(options.rounds)]
    print("| a claim and its completion | CPU, µs |")
    print("| --- | --: |")
    for name, seconds in zip(("sqlite3", "Dayshift"), zip(*rounds, strict=True), strict=True):
        print(f"| {name} | {statistics.median(seconds) / options.claims * 1e6:,.0f} |")
    ratio = statistics.median(ours / floor for floor, ours in rounds)
    print(f"| ratio (target {TARGET}x) | {ratio:.2f}x |")


if __name__ == "__main__":
    main()
