#!/usr/bin/env python3
"""Measures `dayshift run`: how close a night comes to the ideal schedule, and what each TODO costs.

In a night, agents sleep for their task's length and then write a file. The ideal schedule hands out
the same tasks in the same order with no overhead, and checks each one by itself the moment it ends.

The cost is that of TODOs which take no time, beside a shell script that does the same job with git.
"""

import heapq
import json
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import Failure, environment, program_path

WORKERS = 8
TASKS = 56
MEAN_SECONDS = 4.5
NIGHT_TARGET = 1.15
COST_TARGET = 2.0

AGENT = 'echo done > "$DAYSHIFT_TODO.txt"'
BARE_GIT = f"""
set -e
git branch bare
for number in $(seq "$1"); do
  export DAYSHIFT_TODO=T-$number
  git worktree add -q -b task ../task bare
  cd ../task
  sh -c '{AGENT}'
  git add -A
  git commit -qm "$DAYSHIFT_TODO"
  git rebase -q bare
  /bin/sh -c true
  git update-ref refs/heads/bare HEAD
  cd ../repo
  git worktree remove ../task
  git branch -qD task
done
"""


@dataclass(frozen=True)
class Task:
    seconds: float
    # Places in the list of tasks.
    needs: Sequence[int]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float


class Project:
    """A repository and its queue."""

    def __init__(self, home: Path, files: int) -> None:
        self.home = home
        self.folder = home / "repo"
        self.env = environment(home, DAYSHIFT_WORKSPACE="bench")
        (home / ".gitconfig").write_text(
            "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n"
        )
        for number in range(files):
            path = self.folder / f"part{number // 100}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"File {number}\n" * 20)
        self.run("sh", "-c", "git init -q -b main && git add -A && git commit -qm Start")

    def run(self, *command: str) -> str:
        ended = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, check=False
        )
        if ended.returncode != 0:
            raise Failure(f"{command[:2]}: {ended.stdout[-500:]}{ended.stderr[-500:]}")
        return ended.stdout

    def measure(self, *command: str) -> Cost:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        began = time.monotonic()
        self.run(*command)
        seconds = time.monotonic() - began
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    def work(self, tasks: Sequence[Task], agent: str, *flags: str) -> Cost:
        """Has `dayshift run` land every task."""
        todos = [
            {"title": "A task", "depends_on": [str(place + 1) for place in task.needs]}
            for task in tasks
        ]
        self.run(program_path(), "todo", "plan", "--todos", json.dumps(todos))
        cost = self.measure(program_path(), "run", *flags, "--", "sh", "-c", agent)
        landed = int(self.run("git", "rev-list", "--count", "main..dayshift/landed"))
        if landed != len(tasks):
            raise Failure(f"{landed} of {len(tasks)} TODOs landed")
        return cost


@contextmanager
def project(files: int) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as home:
        yield Project(Path(home), files)


def draw_tasks() -> list[Task]:
    """Each but the first few needs one or two earlier ones."""
    draw = random.Random(1)
    return [
        Task(
            round(MEAN_SECONDS * draw.uniform(0.5, 1.5), 2),
            draw.sample(range(place), draw.randint(1, 2)) if place >= WORKERS else [],
        )
        for place in range(TASKS)
    ]


def ideal_seconds(tasks: Sequence[Task], check_seconds: float) -> float:
    """A worker is free when its task ends, and dependents can start once that has been checked."""
    ends: dict[int, float] = {}
    moments = [0.0]
    while len(ends) < len(tasks):
        now = heapq.heappop(moments)
        landed = {place for place, end in ends.items() if end + check_seconds <= now}
        free = WORKERS - sum(end > now for end in ends.values())
        ready = [
            place
            for place, task in enumerate(tasks)
            if place not in ends and landed.issuperset(task.needs)
        ]
        for place in ready[:free]:
            ends[place] = now + tasks[place].seconds
            heapq.heappush(moments, ends[place])
            heapq.heappush(moments, ends[place] + check_seconds)
    return max(ends.values()) + check_seconds


def night(check_seconds: float) -> bool:
    tasks = draw_tasks()
    with project(files=20) as it:
        for number, task in enumerate(tasks, 1):
            (it.home / f"T-{number}").write_text(f"{task.seconds}\n")
        agent = f'read -r seconds < "$HOME/$DAYSHIFT_TODO"; sleep "$seconds"; {AGENT}'
        cost = it.work(tasks, agent, "--workers", str(WORKERS), "--check", f"sleep {check_seconds}")
    ideal = ideal_seconds(tasks, check_seconds)
    ratio = cost.seconds / ideal
    print(
        f"{TASKS} tasks of about {MEAN_SECONDS} s, {WORKERS} workers, a check of {check_seconds} s: "
        f"{cost.seconds:.1f} s against {ideal:.1f} s, {ratio:.2f}x (target {NIGHT_TARGET}x)"
    )
    return ratio <= NIGHT_TARGET


def overhead(files: int, count: int) -> bool:
    with project(files) as it:
        bare = it.measure("sh", "-c", BARE_GIT, "bare", str(count))
        ours = it.work([Task(0, [])] * count, AGENT, "--check", "true")
    print(f"Each of {count} TODOs in a repository of {files:,} files:")
    pairs = {"time": (ours.seconds, bare.seconds), "CPU": (ours.cpu_seconds, bare.cpu_seconds)}
    for name, (own, floor) in pairs.items():
        print(
            f"  {name}: {own / count * 1000:.0f} ms against {floor / count * 1000:.0f} ms "
            f"for bare git, {own / floor:.2f}x (target {COST_TARGET}x)"
        )
    return all(own <= floor * COST_TARGET for own, floor in pairs.values())


def main() -> None:
    met = [
        overhead(files=20, count=50),
        overhead(files=20_000, count=5),
        night(check_seconds=0),
        night(check_seconds=MEAN_SECONDS / 3),
    ]
    print("\nAll targets are met" if all(met) else "\nA target was missed")


if __name__ == "__main__":
    main()
