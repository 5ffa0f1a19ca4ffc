#!/usr/bin/env python3
"""Measures `dayshift hook` on each kind of event, beside two commands that start cold.

The queue has 1,000 TODOs, and 50 live claims on paths. The cases take turns, and each figure is
the median of the rounds, from the spawn to the exit.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Failure, environment, program_path

TODOS = 1000
PLAN = 500
CLAIMS = 50
REFERENCE = "`dayshift todo get`"


class Project:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "shop"
        self.folder.mkdir()
        self.elapsed = 0.0

    def run(self, *arguments: str, given: str = "") -> str:
        command = [program_path(), *arguments]
        env = environment(self.home)
        started = time.perf_counter()
        ran = subprocess.run(
            command,
            input=given,
            env=env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        self.elapsed = time.perf_counter() - started
        if ran.returncode or ran.stderr:
            raise Failure(f"{arguments[:2]}: {ran.stderr}")
        return ran.stdout

    def hook(self, name: str, expected: str, **more: Any) -> None:
        event = {"hook_event_name": name, "session_id": "one", "cwd": str(self.folder)} | more
        answer = self.run("hook", "--timeout", "60", given=json.dumps(event))
        if expected not in answer:
            raise Failure(f"{name} was answered with {answer}")

    def fill(self) -> None:
        for start in range(0, TODOS, PLAN):
            numbers = range(start + 1, start + PLAN + 1)
            todos = [{"key": f"k{n}", "title": f"Task {n}", "paths": [f"p{n}"]} for n in numbers]
            self.run("todo", "plan", "--todos", json.dumps(todos))
        for number in range(1, CLAIMS):
            self.run("todo", "claim", f"T-{number}", "--agent", f"agent-{number}")
        claim = self.run("todo", "claim", f"T-{CLAIMS}", "--json")
        self.hook("PostToolUse", "{}", tool_name="todo_claim", tool_response=claim)

    def edit_session(self, change: Callable[[dict[str, Any]], object]) -> None:
        path = self.home / "sessions/one.json"
        state = json.loads(path.read_text())
        change(state)
        path.write_text(json.dumps(state))

    def renew(self) -> None:
        self.edit_session(lambda state: state["claims"][0].update(renewed_at=0))
        self.hook("PostToolUse", "{}", tool_name="Bash")

    def afresh(self, name: str, expected: str, **more: Any) -> None:
        self.edit_session(lambda state: state.update(said=[], briefed=None))
        self.hook(name, expected, **more)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="fresh processes of each case")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    with tempfile.TemporaryDirectory() as home:
        shop = Project(Path(home))
        shop.fill()
        edit = {"tool_name": "Edit", "tool_input": {"file_path": "p1/a.rs"}}
        cases: dict[str, Callable[[], object]] = {
            "`dayshift get-current-time`": lambda: shop.run("get-current-time", "UTC"),
            REFERENCE: lambda: shop.run("todo", "get", "T-1"),
            "after a tool call": lambda: shop.hook("PostToolUse", "{}", tool_name="Bash"),
            "the same, with a renewal": shop.renew,
            "before an edit, with a warning": lambda: shop.afresh("PreToolUse", "T-1", **edit),
            "at the start, with a briefing": lambda: shop.afresh("SessionStart", "# T-"),
            "at a stop, with an objection": lambda: shop.afresh("Stop", "block"),
        }
        samples: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(options.rounds):
            for name, case in cases.items():
                case()
                samples[name].append(shop.elapsed * 1e3)
    medians = {name: statistics.median(times) for name, times in samples.items()}
    print(f"| | ms | against {REFERENCE} |")
    print("| --- | --: | --: |")
    for name, median in medians.items():
        print(f"| {name} | {median:.1f} | {median / medians[REFERENCE]:.2f}x |")


if __name__ == "__main__":
    main()
