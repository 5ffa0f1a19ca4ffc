#!/usr/bin/env python3
"""Measures the work queue's CPU time, beside Backlog.md and as it grows. Needs Linux.

`peer`: a cold command at 1,000 TODOs, against the same command of Backlog.md. Its native program
is run without npm's launcher, and with its checks of other branches off, both in its favour.

`scale`: a call over MCP at 100,000 TODOs, against the same call at 1,000. On PostgreSQL the time of
the server's processes for its connections is included.

Each figure is the median of the rounds, and the two sides take turns.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fill import PART, import_todos
from harness import ROOT, environment, postgres_pid, program_path
from mcp_client import Client
from process_stats import cpu_seconds, peak_mib

SMALL = 1_000
PEER_TARGET = 100
RARE = "zeppelin"
COMMON = "the"
TITLE = "Measure one more task"
COLUMNS = ["ID", "Title", "Description", "Priority", "Labels", "Status", "Depends on"]

# For each command: Dayshift's arguments, Backlog.md's, and a word that both must print.
COMMANDS = {
    "list": (["todo", "list"], ["task", "list", "--limit", "20", "--plain"], "Task"),
    "ready": (
        ["todo", "list", "--ready"],
        ["task", "list", "--ready", "--limit", "20", "--plain"],
        "Task",
    ),
    "create": (["todo", "create", TITLE], ["task", "create", TITLE, "--plain"], TITLE),
}

# For each call: its tool, its arguments, and how many times slower it may get.
CALLS: dict[str, tuple[str, dict[str, Any], int]] = {
    "create": ("todo_create", {"title": TITLE, "labels": ["new"]}, 2),
    "claim": ("todo_claim", {"agent": "bench"}, 2),
    "first page": ("todo_list", {}, 20),
    "first ready page": ("todo_list", {"ready": True}, 20),
    "search, rare word": ("todo_list", {"query": RARE}, 20),
    "search, common word": ("todo_list", {"query": COMMON}, 20),
    "search, common prefix": ("todo_list", {"query": "wor"}, 20),
}

# The shares of TODOs that are blocked and done.
SHAPES = {"mixed": (0.2, 0.2), "mostly blocked": (0.95, 0.0), "mostly done": (0.0, 0.95)}


@dataclass
class Task:
    number: int
    title: str
    body: str
    priority: str
    label: str
    done: bool
    depends_on: int | None

    @property
    def status(self) -> str:
        return "done" if self.done else "open"


def tasks(count: int, shape: str) -> Iterator[Task]:
    """The blocked and done ones are the oldest and most urgent, so a scan must pass them all.

    Ten of the ready ones have the rare word, and every one has the common word.
    """
    dice = random.Random(1)
    part = min(count, PART)
    blocked, done = (round(share * part) for share in SHAPES[shape])
    for number in range(1, count + 1):
        words = [f"word{int(5000 ** dice.random())}" for _ in range(16)]
        place = (number - 1) % part + 1
        is_ready = place > done + blocked
        yield Task(
            number,
            title=f"Task {number}: {' '.join(words[:4])}",
            body=" ".join([COMMON, *words[4:], RARE if number > count - 10 else "."]),
            priority=dice.choice(["medium", "low"]) if is_ready else "high",
            label=f"area-{dice.randrange(8)}",
            done=place <= done,
            depends_on=None if is_ready or place <= done else number - place + part - number % 10,
        )


def run(command: Sequence[str | Path], folder: Path, env: Mapping[str, str]) -> str:
    return subprocess.check_output(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, text=True
    )


def fill_dayshift(folder: Path, env: Mapping[str, str], count: int, shape: str) -> None:
    rows = (
        [it.number, it.title, it.body, it.priority, it.label, it.status, it.depends_on]
        for it in tasks(count, shape)
    )
    import_todos(COLUMNS, rows, env, folder)
    ready = json.loads(run([program_path(), "todo", "list", "--ready", "--json"], folder, env))
    if ready["total"] != round(count * (1 - sum(SHAPES[shape]))):
        raise SystemExit(f"{ready['total']} of {count} TODOs are ready, which is not {shape}")


def fill_backlog(program: Path, folder: Path, env: Mapping[str, str], count: int) -> None:
    offline = ["--check-branches", "false", "--include-remote", "false"]
    run(
        [program, "init", "bench", "--defaults", "--integration-mode", "none", *offline],
        folder,
        env,
    )
    for it in tasks(count, "mixed"):
        (folder / "backlog" / "tasks" / f"task-{it.number} - Task.md").write_text(
            f"---\nid: TASK-{it.number}\ntitle: '{it.title}'\n"
            f"status: {'Done' if it.done else 'To Do'}\ncreated_date: '2026-01-01 09:00'\n"
            f"labels: [{it.label}]\npriority: {it.priority}\n"
            f"dependencies: [{f'TASK-{it.depends_on}' if it.depends_on else ''}]\n"
            f"---\n\n## Description\n\n{it.body}\n"
        )


def command_ms(command: Sequence[str | Path], folder: Path, expected: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = run(command, folder, environment(folder))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if expected not in printed:
        raise SystemExit(f"{command} printed {printed!r}")
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1e3


def against_peer(folder: Path, count: int, rounds: int) -> bool:
    """Prints the table, and says whether every target is met."""
    peer = ROOT / "node_modules/backlog.md-linux-x64/backlog"
    if not peer.exists():
        raise SystemExit("Backlog.md is missing: run `./dev bench work_queue` on x86-64 Linux.")
    env = environment(folder)
    run(["git", "init", "--quiet"], folder, env)
    fill_dayshift(folder, env, count, "mixed")
    fill_backlog(peer, folder, env, count)
    print(f"| cold command at {count:,} | Dayshift, ms | Backlog.md, ms | share | target |")
    print("| --- | --: | --: | --: | --: |")
    met = True
    for name, (ours, theirs, expected) in COMMANDS.items():
        sides: list[list[str | Path]] = [[program_path(), *ours], [peer, *theirs]]
        turns = [[command_ms(side, folder, expected) for side in sides] for _ in range(rounds)]
        own, other = map(statistics.median, zip(*turns, strict=True))
        fits = own * PEER_TARGET <= other
        target = f"1/{PEER_TARGET}{'' if fits else ', missed'}"
        print(f"| {name} | {own:.1f} | {other:,.0f} | 1/{other / own:.0f} | {target} |")
        met &= fits
    print()
    return met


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

    def _cpu_seconds(self) -> dict[int, float]:
        """For each process at work on its calls. The MCP server may connect again at any time."""
        used = {}
        for pid in {self.client.pid, *(sessions(self._server) if self._server else ())}:
            with suppress(OSError):
                used[pid] = cpu_seconds(pid)
        return used

    def peak_mib(self) -> float:
        return peak_mib(self.client.pid)

    def cpu_us(self, act: Callable[[], object], times: int) -> float:
        before = self._cpu_seconds()
        for _ in range(times):
            act()
        spent = sum(now - before.get(pid, 0) for pid, now in self._cpu_seconds().items())
        return spent / times * 1e6

    def call_us(self, tool: str, arguments: Mapping[str, Any], calls: int) -> float:
        def call() -> None:
            answer = self.client.call(tool, **arguments)
            if not any(answer.get(field) for field in ("id", "todo", "items")):
                raise SystemExit(f"{tool} {arguments} found nothing: {answer}")

        return self.cpu_us(call, calls)


def filled(stack: ExitStack, database: str, count: int, shape: str) -> Store:
    store = Store(stack, database)
    fill_dayshift(store.folder, store.env, count, shape)
    store.client.call("todo_list")
    return store


def against_itself(database: str, shape: str, todos: int, rounds: int, calls: int) -> bool:
    """Prints the rows for one kind of store, and says whether every target is met."""
    with ExitStack() as stack:
        stores = [filled(stack, database, count, shape) for count in (SMALL, todos)]
        met = True
        for name, (tool, arguments, limit) in CALLS.items():
            turns = [[it.call_us(tool, arguments, calls) for it in stores] for _ in range(rounds)]
            small, large = map(statistics.median, zip(*turns, strict=True))
            fits = large <= small * limit
            figures = f"{small:,.0f} | {large:,.0f} | {large / small:.1f}x"
            target = f"{limit}x{'' if fits else ', missed'}"
            print(f"| {database} | {shape} | {name} | {figures} | {target} |", flush=True)
            met &= fits
        small, large = (it.peak_mib() for it in stores)
        figures = f"{small:,.0f} | {large:,.0f} | {large / small:.1f}x"
        print(f"| {database} | {shape} | Dayshift's peak MiB | {figures} | |")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peer", "SQLite", "PostgreSQL"])
    parser.add_argument("--shape", choices=SHAPES)
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    parser.add_argument("--peer-todos", type=int, default=SMALL, help="the size beside the peer")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--calls", type=int, default=20, help="calls of each kind in each round")
    options = parser.parse_args()
    if min(options.rounds, options.calls) < 1:
        parser.error("--rounds and --calls must be at least 1")
    if options.todos > PART and options.todos % PART:
        parser.error(f"Past {PART:,}, --todos must be a multiple of that")

    met = []
    if options.only in (None, "peer"):
        with tempfile.TemporaryDirectory() as folder:
            met.append(against_peer(Path(folder), options.peer_todos, options.rounds))
    if databases := [it for it in ("SQLite", "PostgreSQL") if options.only in (None, it)]:
        sizes = f"µs at {SMALL:,} | µs at {options.todos:,}"
        print(f"| database | TODOs | call | {sizes} | ratio | target |")
        print("| --- | --- | --- | --: | --: | --: | --: |")
    for database in databases:
        for shape in [options.shape] if options.shape else SHAPES:
            met.append(
                against_itself(database, shape, options.todos, options.rounds, options.calls)
            )
    if not all(met):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
