#!/usr/bin/env python3
"""Measures a large import on SQLite: its CPU, and how long it keeps another workspace waiting.

The floor is the sqlite3 shell loading the same CSV into a table with one index, with an event for
each row and an FTS5 index of its words, as durably. Needs Linux and sqlite3.
"""

import argparse
import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import environment, program_path
from mcp_client import Client
from process_stats import children_cpu_seconds
from sample_store import Sample

CPU_TARGET = 2
WAIT_TARGET = 0.02

FLOOR = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE todos (id, title, description, status, priority, labels, due);
CREATE INDEX todos_by_status ON todos (status, priority);
CREATE TABLE events (number INTEGER PRIMARY KEY, at, type, subject, title);
CREATE VIRTUAL TABLE search USING fts5(title, description, content = '');
BEGIN;
.import --csv --skip 1 {file} todos
INSERT INTO events SELECT NULL, 1800000000000, 'todo.created', 'T-' || rowid, title FROM todos;
INSERT INTO search (rowid, title, description) SELECT rowid, title, description FROM todos;
COMMIT;
"""


def write_rows(path: Path, count: int) -> Path:
    sample = Sample(count)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "title", "description", "status", "priority", "labels", "due"])
        for number in range(1, count + 1):
            status = sample.weighted({"open": 3, "done": 2})
            priority = sample.weighted({"low": 2, "medium": 5, "high": 2, "critical": 1})
            due = f"2031-{number % 12 + 1:02}-{number % 28 + 1:02}" if sample.chance(0.2) else ""
            texts = [sample.text(3, 9), sample.text(0, 60)]
            writer.writerow([f"APP-{number}", *texts, status, priority, f"area-{number % 20}", due])
    return path


def cpu_of(command: list[str], env: dict[str, str], script: str = "") -> float:
    before = children_cpu_seconds()
    subprocess.run(command, input=script.encode(), env=env, stdout=subprocess.DEVNULL, check=True)
    return children_cpu_seconds() - before


def cpu_round(file: Path) -> tuple[float, float]:
    """The CPU seconds of the shell, and of Dayshift."""
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, DAYSHIFT_WORKSPACE="large")
        floor = cpu_of(["sqlite3", "-bail", f"{home}/bare.db"], env, FLOOR.format(file=file))
        return floor, cpu_of([program_path(), "import", str(file)], env)


def wait_round(file: Path) -> tuple[float, float]:
    """An import's seconds, and those of the slowest of the renewals that are made meanwhile."""
    with (
        tempfile.TemporaryDirectory() as home,
        Client(env=environment(home, DAYSHIFT_WORKSPACE="neighbour")) as agent,
    ):
        agent.call("todo_create", title="Keep going")
        lease = agent.call("todo_claim")["lease"]
        command = [program_path(), "import", str(file)]
        env = environment(home, DAYSHIFT_WORKSPACE="large")
        start = time.monotonic()
        worst = 0.0
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as importing:
            while importing.poll() is None:
                asked = time.monotonic()
                agent.call("todo_claim", id="T-1", lease=lease)
                worst = max(worst, time.monotonic() - asked)
                time.sleep(0.02)
        if importing.returncode:
            sys.exit("The import failed")
        return time.monotonic() - start, worst


def report(what: str, rounds: list[tuple[float, float]], ratio_format: str, target: float) -> None:
    against, measured = (statistics.median(side) for side in zip(*rounds, strict=True))
    ratio = statistics.median(ours / other for other, ours in rounds)
    ratios = f"{ratio_format.format(ratio)} | {ratio_format.format(target)}"
    print(f"| {what} | {measured:.3f} s | {against:.3f} s | {ratios} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000, help="the wait has twice as many")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not shutil.which("sqlite3"):
        sys.exit("Missing: sqlite3")
    print("| what | measured | against | ratio | target |")
    print("| --- | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        file = write_rows(Path(folder, "rows.csv"), options.rows)
        rounds = [cpu_round(file) for _ in range(options.rounds)]
        report(f"CPU of {options.rows:,} rows, against sqlite3", rounds, "{:.2f}x", CPU_TARGET)
        write_rows(file, 2 * options.rows)
        rounds = [wait_round(file) for _ in range(options.rounds)]
        what = f"The worst wait elsewhere, against {2 * options.rows:,} rows"
        report(what, rounds, "{:.1%}", WAIT_TARGET)


if __name__ == "__main__":
    main()
