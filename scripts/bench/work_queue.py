#!/usr/bin/env python3
"""Measures the CPU time of a cold command, against the same command of Backlog.md. Needs Linux.

Backlog.md's native program is run without npm's launcher, and with its checks of other branches
off, both in its favour. Each figure is the median of the rounds, and the two sides take turns.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fill import PART, import_todos
from harness import ROOT, environment, program_path
from process_stats import children_cpu_seconds

PEER_TARGET = 100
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

# The share of TODOs that are blocked, and the share that are done.
SHARE = 0.2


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


def tasks(count: int) -> Iterator[Task]:
    """The blocked and done ones are the oldest and most urgent, so a scan must pass them all."""
    dice = random.Random(1)
    done = round(SHARE * count)
    for number in range(1, count + 1):
        words = [f"word{int(5000 ** dice.random())}" for _ in range(16)]
        is_ready = number > 2 * done
        yield Task(
            number,
            title=f"Task {number}: {' '.join(words[:4])}",
            body=" ".join(words[4:]),
            priority=dice.choice(["medium", "low"]) if is_ready else "high",
            label=f"area-{dice.randrange(8)}",
            done=number <= done,
            depends_on=None if is_ready or number <= done else count - number % 10,
        )


def run(command: Sequence[str | Path], folder: Path, env: Mapping[str, str]) -> str:
    return subprocess.check_output(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, text=True
    )


def fill_dayshift(folder: Path, env: Mapping[str, str], count: int) -> None:
    rows = (
        [it.number, it.title, it.body, it.priority, it.label, it.status, it.depends_on]
        for it in tasks(count)
    )
    import_todos(COLUMNS, rows, env, folder)
    ready = json.loads(run([program_path(), "todo", "list", "--ready", "--json"], folder, env))
    if ready["total"] != count - 2 * round(SHARE * count):
        raise SystemExit(f"{ready['total']} of {count} TODOs are ready")


def fill_backlog(program: Path, folder: Path, env: Mapping[str, str], count: int) -> None:
    offline = ["--check-branches", "false", "--include-remote", "false"]
    run(
        [program, "init", "bench", "--defaults", "--integration-mode", "none", *offline],
        folder,
        env,
    )
    for it in tasks(count):
        (folder / "backlog" / "tasks" / f"task-{it.number} - Task.md").write_text(
            f"---\nid: TASK-{it.number}\ntitle: '{it.title}'\n"
            f"status: {'Done' if it.done else 'To Do'}\ncreated_date: '2026-01-01 09:00'\n"
            f"labels: [{it.label}]\npriority: {it.priority}\n"
            f"dependencies: [{f'TASK-{it.depends_on}' if it.depends_on else ''}]\n"
            f"---\n\n## Description\n\n{it.body}\n"
        )


def command_ms(command: Sequence[str | Path], folder: Path, expected: str) -> float:
    before = children_cpu_seconds()
    printed = run(command, folder, environment(folder))
    after = children_cpu_seconds()
    if expected not in printed:
        raise SystemExit(f"{command} printed {printed!r}")
    return (after - before) * 1e3


def against_peer(folder: Path, count: int, rounds: int) -> bool:
    """Prints the table, and says whether every target is met."""
    peer = ROOT / "node_modules/backlog.md-linux-x64/backlog"
    if not peer.exists():
        raise SystemExit("Backlog.md is missing: run `./dev bench work_queue` on x86-64 Linux.")
    env = environment(folder)
    run(["git", "init", "--quiet"], folder, env)
    fill_dayshift(folder, env, count)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not 10 <= options.todos <= PART:
        parser.error(f"--todos must be from 10 to {PART:,}")
    with tempfile.TemporaryDirectory() as folder:
        if not against_peer(Path(folder), options.todos, options.rounds):
            raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
