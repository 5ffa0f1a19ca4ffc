#!/usr/bin/env python3
"""Measures the terminal UI at two sizes of workspace, and what it uses when idle.

Each time runs from the start, or from a key, until the text that it brings reaches the terminal.
The store is SQLite, and the two sizes take turns.
"""

import argparse
import os
import pty
import select
import statistics
import tempfile
import termios
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fill import import_todos
from harness import environment, program_path, running
from process_stats import cpu_seconds, peak_mib

TARGET = 3
KEYSTROKES = 10


def settings(home: Path) -> dict[str, str]:
    return environment(home, DAYSHIFT_WORKSPACE="bench", DAYSHIFT_NOTIFY="off")


def mark(number: int) -> str:
    """Text that shares no cell with that of the TODO before, so that it is sent whole."""
    return chr(ord("A") + number % 26) * 12


def fill(home: Path, count: int) -> None:
    rows = (
        [f"Task {n}", mark(n), "high" if n < 100 else "low", f"area-{n % 20}"] for n in range(count)
    )
    import_todos(["title", "description", "priority", "labels"], rows, settings(home))


class Screen:
    def __init__(self, terminal: int, pid: int) -> None:
        self.terminal = terminal
        self.pid = pid

    def wait_for(self, text: str) -> None:
        seen = b""
        while text.encode() not in seen:
            if not select.select([self.terminal], [], [], 30)[0]:
                raise SystemExit(f"No {text} in {seen!r}")
            seen += os.read(self.terminal, 65536)

    def press(self, key: str, brings: str) -> float:
        self.drain(0.02)
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        self.wait_for(brings)
        return time.perf_counter() - start

    def drain(self, seconds: float) -> int:
        """Reads for so long, and counts the bytes."""
        end = time.monotonic() + seconds
        count = 0
        while select.select([self.terminal], [], [], max(0, end - time.monotonic()))[0]:
            count += len(os.read(self.terminal, 65536))
        return count


@contextmanager
def director(home: Path) -> Iterator[Screen]:
    ours, its = pty.openpty()
    termios.tcsetwinsize(its, (40, 140))
    command = [program_path("director")]
    env = settings(home)
    with running(command, stdin=its, stdout=its, env=env, start_new_session=True) as process:
        yield Screen(ours, process.pid)
    os.close(ours)
    os.close(its)


def visit(home: Path) -> Iterator[tuple[str, float]]:
    start = time.perf_counter()
    with director(home) as screen:
        screen.wait_for("Task")
        yield "first frame with rows", time.perf_counter() - start
        screen.drain(0.3)
        for number in range(1, KEYSTROKES + 1):
            yield "a key, to the next TODO's detail", screen.press("j", mark(number))
        yield "a key, to the Overview", screen.press("1", "overdue")
        yield "a key, to the TODOs again", screen.press("2", "Show")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--idle-seconds", type=float, default=30)
    arguments = parser.parse_args()
    sizes = (1_000, arguments.todos)
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    with tempfile.TemporaryDirectory() as folder:
        homes = [Path(folder, "small"), Path(folder, "large")]
        for home, size in zip(homes, sizes, strict=True):
            fill(home, size)
        for _ in range(arguments.runs):
            for index, home in enumerate(homes):
                for name, seconds in visit(home):
                    times[name][index].append(seconds)
        with director(homes[1]) as screen:
            screen.wait_for("live")
            screen.drain(1)
            before = cpu_seconds(screen.pid)
            drawn = screen.drain(arguments.idle_seconds)
            share = (cpu_seconds(screen.pid) - before) / arguments.idle_seconds
            memory = peak_mib(screen.pid)
    print(f"{'median ms':34}{sizes[0]:>9,}{sizes[1]:>9,}  ratio (target: {TARGET} or less)")
    worst = 0.0
    for name, samples in times.items():
        small, large = (statistics.median(sample) * 1000 for sample in samples)
        worst = max(worst, large / small)
        print(f"{name:34}{small:9.1f}{large:9.1f}{large / small:7.2f}")
    print(f"idle: {share:.2%} of a core, {drawn} bytes drawn, {memory:.0f} MiB at most")
    if worst > TARGET:
        raise SystemExit("A ratio is over its target.")


if __name__ == "__main__":
    main()
