#!/usr/bin/env python3
"""Measures Dayshift beside a floor and the official Python time server, in one run.

The floor (crates/dayshift/examples/floor.rs) does the least that can be called answering
`get_current_time`. The servers take turns, so that a change in the machine's load falls on all.
Each figure is the median of the rounds. Needs Linux.

Most of a program's resident memory is its own file, which the kernel maps in larger pieces if the
file was just written. So Dayshift is measured both ways: read from disk, and just installed.
"""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from harness import environment, program_path
from mcp_client import PROTOCOL_VERSION
from process_stats import cpu_seconds, peak_mib

ZONE = "Asia/Tokyo"
WARM_UP_CALLS = 100
HELLO = {
    "protocolVersion": PROTOCOL_VERSION,
    "capabilities": {},
    "clientInfo": {"name": "dayshift-bench", "version": "1"},
}


class Figures(NamedTuple):
    cold_start_ms: float
    cpu_us_per_call: float
    peak_mib: float


def message(method: str, **members: Any) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "method": method, **members}).encode() + b"\n"


def one_way(kind: str) -> tuple[int, int]:
    """A reading and a writing end. Clients written for Node give their servers sockets."""
    if kind == "pipes":
        return os.pipe()
    first, second = socket.socketpair()
    return first.detach(), second.detach()


def measure(program: str, kind: str, calls: int) -> Figures:
    """Runs one fresh process. Cold start ends with the answer to the first tool call."""
    params = {"name": "get_current_time", "arguments": {"timezone": ZONE}}
    first, *rest = (
        message("tools/call", id=n, params=params) for n in range(1 + WARM_UP_CALLS + calls)
    )
    (its_input, our_output) = one_way(kind)
    (our_input, its_output) = one_way(kind)
    with tempfile.TemporaryDirectory() as home, open(our_input, "rb") as replies:
        # The limiter stays on, as it is for users, with room for every call.
        env = environment(home, RATE_LIMIT=str(calls * 1000))

        def exchange(request: bytes) -> bytes:
            os.write(our_output, request)
            return replies.readline()

        started = time.perf_counter()
        with subprocess.Popen([program], stdin=its_input, stdout=its_output, env=env) as server:
            try:
                os.close(its_input)
                os.close(its_output)
                exchange(message("initialize", id="hello", params=HELLO))
                answers = [exchange(message("notifications/initialized") + first)]
                cold_start = time.perf_counter() - started

                tools = exchange(message("tools/list", id="list"))
                answers += map(exchange, rest[:WARM_UP_CALLS])
                before = cpu_seconds(server.pid)
                answers += map(exchange, rest[WARM_UP_CALLS:])
                cpu = cpu_seconds(server.pid) - before
                peak = peak_mib(server.pid)
            finally:
                os.close(our_output)

    if b"get_current_time" not in tools:
        raise SystemExit(f"{program} did not list its tools: {tools[:200]!r}")
    for number, line in enumerate(answers):
        answer = json.loads(line)
        if answer["id"] != number or "+09:00" not in answer["result"]["content"][0]["text"]:
            raise SystemExit(f"{program} gave a wrong answer: {line[:200]!r}")
    return Figures(cold_start * 1e3, cpu / calls * 1e6, peak)


def compare(programs: dict[str, str], kind: str, rounds: int, calls: int) -> None:
    samples: dict[str, list[Figures]] = {name: [] for name in programs}
    names = list(programs)
    for number in range(rounds):
        shift = number % len(names)
        for name in names[shift:] + names[:shift]:
            samples[name].append(measure(programs[name], kind, calls))
    medians = {
        name: [statistics.median(column) for column in zip(*rows, strict=True)]
        for name, rows in samples.items()
    }
    print(f"| over {kind} | cold start, ms | CPU a call, µs | peak memory, MiB |")
    print("| --- | --: | --: | --: |")
    for name, row in medians.items():
        pairs = zip(row, medians["floor"], strict=True)
        cells = (f"{figure:,.1f} ({figure / floor:.1f}x)" for figure, floor in pairs)
        print(f"| {name} | {' | '.join(cells)} |")
    print()


def read_from_disk(program: Path) -> str:
    """Drops a program from the kernel's cache, as a restart of the machine would."""
    with program.open("rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return str(program)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="fresh processes of each server")
    parser.add_argument("--calls", type=int, default=1000, help="measured calls in each round")
    options = parser.parse_args()
    if min(options.rounds, options.calls) < 1:
        parser.error("--rounds and --calls must be at least 1")
    dayshift = Path(program_path())
    floor = dayshift.parent / "examples/floor"
    for program in (floor, dayshift, "mcp-server-time"):
        if not shutil.which(program):
            parser.error(f"{program} is missing: run this as ./dev bench server")
    with tempfile.TemporaryDirectory(dir=dayshift.parent) as folder:
        # Reading it to copy it would fill the cache again, so this comes first.
        installed = shutil.copy(dayshift, folder)
        programs = {
            "floor": read_from_disk(floor),
            "dayshift": read_from_disk(dayshift),
            "dayshift, just installed": str(installed),
            "mcp-server-time": "mcp-server-time",
        }
        for kind in ("pipes", "sockets"):
            compare(programs, kind, options.rounds, options.calls)


if __name__ == "__main__":
    main()
