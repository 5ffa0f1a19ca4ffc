#!/usr/bin/env python3
"""Works a steady mixed load, and fails on a wrong answer or on growth after warm-up.

A server on SQLite shares its store with a stdio server, Director, a `dayshift run` and a backup
each minute. Another runs on PostgreSQL with Redis. Needs Linux.
"""

import argparse
import os
import pty
import re
import subprocess
import sys
import tempfile
import termios
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from growth import trend
from harness import Server, program_path, running, wait_until
from process_stats import cpu_seconds
from programs import (
    Http,
    Stdio,
    Store,
    expect,
    new_store,
    psql,
    redis,
)
from soak_crew import crew
from soak_mix import ARCHIVE, ARCHIVED, SHARED, Agent, HttpAgent, StdioAgent

AGENTS_A_SERVER = 3
SAMPLE_SECONDS = 3
CREW_SECONDS = 4
# In a shorter run, caches are still filling at the end.
FEWEST_MINUTES = 10
# With no more in use, the allocator still keeps or gives back a few MiB from minute to minute.
MEMORY_MIB = 4


@dataclass
class Gauge:
    name: str
    read: Callable[[], float]
    allowance: float
    samples: list[float] = field(default_factory=list)


def status(pid: int, name: str) -> int:
    (value,) = re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(value)


def process_gauges(name: str, pid: int) -> list[Gauge]:
    return [
        # Without the pages of the program's file, which the kernel takes and gives back at will.
        Gauge(f"{name}: resident MiB", lambda: status(pid, "RssAnon") / 1024, MEMORY_MIB),
        Gauge(f"{name}: descriptors", lambda: len(os.listdir(f"/proc/{pid}/fd")), 6),
        Gauge(f"{name}: threads", lambda: status(pid, "Threads"), 6),
    ]


def store_gauges(sqlite: Store, postgres: Store) -> list[Gauge]:
    log = sqlite.home / "dayshift.db-wal"
    sessions = f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{postgres.database}'"
    return [
        Gauge("SQLite: WAL MiB", lambda: log.stat().st_size / 2**20, 16),
        Gauge("PostgreSQL: connections", lambda: int(psql(sessions)), 4),
    ]


@contextmanager
def director(store: Store) -> Iterator[int]:
    """The id of a Director that shows the shared workspace on a terminal that nobody watches."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))

    def discard() -> None:
        with suppress(OSError):
            while os.read(ours, 65536):
                pass

    threading.Thread(target=discard, daemon=True).start()
    program = program_path("director")
    env = store.settings(TERM="xterm-256color", DAYSHIFT_NOTIFY="off")
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with running(["setsid", "--ctty", program], env=env, **terminal) as process:
        os.close(theirs)
        yield process.pid


def fill(server: Server) -> None:
    http = Http(server.port)
    file = "title\n" + "".join(f"Kept {number}\n" for number in range(ARCHIVED))
    answer = http.fetch(f"/transfer/import?workspace={ARCHIVE}", file.encode())
    expect(answer[0] == 200, answer)
    http.call("todo_complete", id=http.call("todo_create", title="First")["id"])
    http.close()


def back_up(store: Store) -> None:
    command = [program_path(), "export"]
    subprocess.run(command, env=store.settings(), stdout=subprocess.DEVNULL, check=True)


def check_at_rest(server: Server, shared_todos: int) -> None:
    """With every caller gone, nothing is still held for one, and no write was lost."""
    http = Http(server.port)
    held = ("event_streams", "event_waiters", "calls_under_way", "database_queue")
    wait_until("streams and waits to end", lambda: not any(map(http.metric, held)))
    expect(not http.metric("rate_limit_fallbacks_total"), "a call that Redis did not count")
    counts = http.call("workspace_get", workspace=SHARED)["todos"]
    expect(counts["done"] == sum(counts.values()) == shared_todos + 1, (counts, shared_todos))
    http.close()


def work_for(seconds: float, jobs: list[tuple[Callable[[], None], float]]) -> bool:
    """Repeats each job at its interval, on a thread of its own. Tells whether none failed."""
    failed = threading.Event()
    end = time.monotonic() + seconds

    def repeat(job: Callable[[], None], interval: float) -> None:
        due = time.monotonic()
        try:
            while due < end and not failed.wait(due - time.monotonic()):
                job()
                # A job that is late does not hurry, which would make a burst.
                due = max(due + interval, time.monotonic())
        except Exception:  # noqa: BLE001
            traceback.print_exc()
            failed.set()

    threads = [threading.Thread(target=repeat, args=job, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return not failed.is_set()


def sample(gauges: list[Gauge]) -> None:
    for gauge in gauges:
        gauge.samples.append(gauge.read())
    if len(gauges[0].samples) % (60 // SAMPLE_SECONDS) == 0:
        memory = [f"{gauge.samples[-1]:.1f}" for gauge in gauges if "resident" in gauge.name]
        print(time.strftime("%H:%M"), "resident MiB:", *memory, flush=True)


def report(gauges: list[Gauge]) -> bool:
    """Prints each trend, and tells whether all are flat."""
    print(f"\n{'':40}{'early':>8}{'late':>8}{'peak':>8}{'may grow':>10}")
    trends = [(gauge, trend(gauge.samples)) for gauge in gauges]
    for gauge, found in trends:
        figures = "".join(f"{figure:8.1f}" for figure in found)
        verdict = "  GREW" if found.grew(gauge.allowance) else ""
        print(f"{gauge.name:40}{figures}{gauge.allowance:10}{verdict}")
    return not any(found.grew(gauge.allowance) for gauge, found in trends)


def soak(stack: ExitStack, minutes: float, pace: float) -> str | None:
    """Gives what went wrong, if anything did."""
    start = stack.enter_context
    folder = Path(start(tempfile.TemporaryDirectory(prefix="dayshift-soak-")))
    sqlite = start(new_store(folder, "sqlite"))
    postgres = start(new_store(folder, "postgres"))
    # The limiter counts every call, and refuses none.
    limit = "1000000"
    single = start(sqlite.serve(RATE_LIMIT=limit))
    replica = start(postgres.serve(RATE_LIMIT=limit, DAYSHIFT_REDIS_URL=start(redis(folder))))
    fill(single)
    fill(replica)
    stdio = start(Stdio(sqlite, RATE_LIMIT=limit))
    callers = {
        server: [HttpAgent(f"agent{number}", server.port) for number in range(AGENTS_A_SERVER)]
        for server in (single, replica)
    }
    local = StdioAgent("local", stdio)
    run = start(crew(folder, sqlite, single.port))
    programs: list[tuple[str, int, list[Agent]]] = [
        ("serve on SQLite", single.pid, [*callers[single]]),
        ("serve on PostgreSQL", replica.pid, [*callers[replica]]),
        ("stdio", stdio.pid, [local]),
        ("Director", start(director(sqlite)), []),
        ("run", run.pid, []),
    ]
    gauges = [gauge for name, pid, _ in programs for gauge in process_gauges(name, pid)]
    gauges += store_gauges(sqlite, postgres)

    jobs: list[tuple[Callable[[], None], float]] = [
        (agent.act, len(agents) / pace) for _, _, agents in programs for agent in agents
    ]
    jobs += [(partial(back_up, store), 60) for store in (sqlite, postgres)]
    jobs.append((run.act, CREW_SECONDS))
    for agent in (callers[single][0], callers[replica][0], local):
        agent.warm_up()
    print("Watching", ", ".join(name for name, _, _ in programs), flush=True)
    if not work_for(minutes * 60, [*jobs, (partial(sample, gauges), SAMPLE_SECONDS)]):
        return (
            "A caller failed. The servers said:\n"
            + single.log.read_text()
            + replica.log.read_text()
        )

    is_flat = report(gauges)
    for name, pid, agents in programs:
        calls = sum(agent.calls for agent in agents)
        print(f"{name}: {calls:,} calls, {cpu_seconds(pid):.1f} s of CPU")
    run.check_landed()
    print(f"run: {run.todos:,} TODOs landed")
    for server, remote in callers.items():
        for caller in remote:
            caller.close()
        writers = [*remote, local] if server is single else [*remote]
        check_at_rest(server, sum(agent.shared_todos for agent in writers))
    if minutes < FEWEST_MINUTES:
        print(f"Every answer was right. Growth is judged only from {FEWEST_MINUTES} minutes on.")
        return None
    return None if is_flat else "Something grew after warm-up."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=20)
    parser.add_argument("--pace", type=float, default=35, help="actions a second on each server")
    options = parser.parse_args()
    if options.minutes * 60 < 5 * SAMPLE_SECONDS:
        parser.error(f"a run takes at least {5 * SAMPLE_SECONDS / 60} minutes")
    with ExitStack() as stack:
        fault = soak(stack, options.minutes, options.pace)
    sys.exit(fault)


if __name__ == "__main__":
    main()
