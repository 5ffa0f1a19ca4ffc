#!/usr/bin/env python3
"""Measures claims over HTTP on PostgreSQL, beside pgbench running a claim's bare statements.

The bare statements lock the workspace, pick the next TODO, change it, and record its counts and
its event. Dayshift also checks the caller and for lapsed leases, and reads the TODO's links,
comments and history for its answer. Commits are durable. Every run has a fresh copy of one
database, the two take turns, and each figure is the median of the rounds. CPU is for each claim.
Needs Linux, wrk and pgbench.
"""

import argparse
import json
import os
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fill import import_todos
from harness import environment, postgres_pid, postgres_url, program_path, serving
from process_stats import cpu_seconds

BARE_CLAIM = r"""
\set w random(:first, :last)
BEGIN;
SELECT last_event + 1 AS event FROM workspaces WHERE id = :w FOR NO KEY UPDATE \gset
SELECT number AS n FROM todos WHERE lane = 'ready' AND workspace = :w ORDER BY place LIMIT 1 \gset
UPDATE todos SET lane = 'claimed', status = 'claimed', holder = 'bench', lease = 'L-0',
    lease_expires = 4000000000000, version = version + 1, updated_at = 1
    WHERE workspace = :w AND number = :n;
INSERT INTO counters VALUES (:w, 'todos claimed', 1), (:w, 'todos ready', -1)
    ON CONFLICT (workspace, name) DO UPDATE SET value = counters.value + excluded.value;
INSERT INTO events VALUES (:w, :event, 1, 'todo.claimed', 'T-' || :n::bigint, 'Task', 'bench',
    'bench', '{"until": "2096-10-02T07:06:40.000Z"}');
UPDATE workspaces SET last_event = :event WHERE id = :w;
COMMIT;
"""

# Its arguments are whether to send a key, and then each workspace and its token.
CLAIMS = """
local given, sent = {}, 0
function init(arguments) given = arguments end
function request()
  sent = sent + 1
  local at = 2 * math.random((#given - 1) / 2)
  local headers = { Authorization = 'Bearer ' .. given[at + 1] }
  if given[1] == 'keyed' then headers['Idempotency-Key'] = 'claim-' .. sent end
  return wrk.format('POST', nil, headers, '{"workspace": "' .. given[at] .. '"}')
end
function done(summary, latency)
  local errors = summary.errors
  io.write(string.format('figures %d %d %d %d\\n', summary.requests, summary.duration,
    latency:percentile(99), errors.status + errors.connect + errors.read + errors.timeout))
end
"""

PLANNING = "-c jit=off -c enable_seqscan=off"


class Figures(NamedTuple):
    per_second: float
    p99_ms: float
    database_cpu_us: float
    server_cpu_us: float = 0


def run(*command: object, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        [str(word) for word in command],
        env=env,
        capture_output=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.decode()}")
    return done.stdout.decode()


class Bench:
    """A filled database, and the ways to drain a copy of it."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder = folder
        self.options = options
        self.program = program_path()
        self.owner = secrets.token_hex(32)
        self.tokens: dict[str, str] = {}
        (folder / "claim.sql").write_text(BARE_CLAIM)
        (folder / "claims.lua").write_text(CLAIMS)
        self.sql("postgres", "CREATE DATABASE filled")

    def url(self, database: str) -> str:
        return f"{postgres_url(database)}?sslmode=disable"

    def sql(self, database: str, *statements: str) -> str:
        commands = (f"--command={statement}" for statement in statements)
        return run("psql", "-AtqX", "-vON_ERROR_STOP=1", *commands, self.url(database)).strip()

    def settings(self, database: str) -> dict[str, str]:
        return environment(self.folder, DAYSHIFT_DATABASE_URL=self.url(database))

    def fill(self, workspace: str, todos: int) -> None:
        env = self.settings("filled") | {"DAYSHIFT_WORKSPACE": workspace}
        import_todos(["title"], ([f"Task {n}"] for n in range(todos)), env)
        token = run(self.program, "--json", "token", "create", "bench", env=env)
        self.tokens[workspace] = json.loads(token)["secret"]

    def make_durable(self) -> None:
        self.sql("filled", "VACUUM ANALYZE")
        self.sql("postgres", "ALTER SYSTEM SET fsync = on", "SELECT pg_reload_conf()")
        while self.sql("postgres", "SHOW fsync") != "on":
            time.sleep(0.1)

    def database_cpu(self) -> float:
        """The CPU seconds of PostgreSQL's sessions, once they have all ended."""
        sessions = "SELECT pid FROM pg_stat_activity WHERE datname = 'drained'"
        while self.sql("postgres", sessions):
            time.sleep(0.05)
        of_children = Path(f"/proc/{postgres_pid()}/stat").read_text().split()[15:17]
        return sum(map(int, of_children)) / os.sysconf("SC_CLK_TCK")

    @contextmanager
    def copy(self) -> Iterator[None]:
        self.sql("postgres", "CREATE DATABASE drained TEMPLATE filled", "CHECKPOINT")
        yield
        ready = "SELECT 1 FROM todos WHERE workspace = id AND lane = 'ready'"
        if self.sql("drained", f"SELECT name FROM workspaces WHERE NOT EXISTS ({ready})"):
            sys.exit("A workspace ran out of TODOs: raise --todos")
        self.sql("postgres", "DROP DATABASE drained WITH (FORCE)")

    def pgbench(self, workspaces: list[str], clients: int) -> Figures:
        with self.copy(), tempfile.TemporaryDirectory() as logs:
            first, last = (
                self.sql("drained", f"SELECT id FROM workspaces WHERE name = '{name}'")
                for name in (workspaces[0], workspaces[-1])
            )
            before = self.database_cpu()
            report = run(
                *("pgbench", "-n", "-Mprepared", f"-c{clients}", f"-T{self.options.seconds}"),
                *(f"-Dfirst={first}", f"-Dlast={last}", "-f", self.folder / "claim.sql"),
                *("--log", f"--log-prefix={logs}/log", self.url("drained")),
                env=environment(self.folder, PGOPTIONS=PLANNING),
            )
            cpu = self.database_cpu() - before
            (log,) = Path(logs).iterdir()
            micros = [int(line.split()[2]) for line in log.read_text().splitlines()]
        (rate,) = re.findall(r"tps = ([\d.]+)", report)
        p99 = statistics.quantiles(micros, n=100)[-1]
        return Figures(float(rate), p99 / 1000, cpu / len(micros) * 1e6)

    def dayshift(self, workspaces: list[str], keyed: bool) -> Figures:
        env = self.settings("drained") | {"DAYSHIFT_TOKEN": self.owner}
        # The limiter stays on, as it is for users, with room for every call.
        env["RATE_LIMIT"] = str(10**9)
        callers = [(name, self.tokens[name] if keyed else self.owner) for name in workspaces]
        with self.copy():
            before = self.database_cpu()
            with serving(env) as server:
                report = run(
                    *("wrk", "-t1", f"-c{self.options.clients}", f"-d{self.options.seconds}"),
                    *("--timeout=30", "-s", self.folder / "claims.lua"),
                    *(f"{server.url}/api/v1/todo_claim", "--", "keyed" if keyed else "plain"),
                    *(word for caller in callers for word in caller),
                )
                server_cpu = cpu_seconds(server.pid)
            cpu = self.database_cpu() - before
            claimed = int(self.sql("drained", "SELECT COUNT(*) FROM todos WHERE lane = 'claimed'"))
        answered, micros, p99, errors = map(int, report.split("figures")[1].split())
        if errors or claimed < answered:
            sys.exit(f"Of {answered} answers, {errors} were errors, and {claimed} were claims")
        return Figures(
            answered / micros * 1e6, p99 / 1000, cpu / claimed * 1e6, server_cpu / claimed * 1e6
        )


def compare(bench: Bench, workspaces: list[str]) -> None:
    clients = bench.options.clients
    # Clients that queue for one row only slow each other, so pgbench is also tried with few.
    counts = sorted({min(2 * len(workspaces), clients), clients})
    ways: dict[str, Callable[[], Figures]] = {
        f"pgbench, {count} clients": partial(bench.pgbench, workspaces, count) for count in counts
    }
    ways["Dayshift"] = partial(bench.dayshift, workspaces, keyed=False)
    ways["Dayshift, API token and Idempotency-Key"] = partial(bench.dayshift, workspaces, True)
    rounds = [[way() for way in ways.values()] for _ in range(bench.options.rounds)]
    medians = [
        Figures(*map(statistics.median, zip(*runs, strict=True)))
        for runs in zip(*rounds, strict=True)
    ]
    best = max(figures.per_second for figures in medians[: len(counts)])
    print(f"\n{len(workspaces)} workspace(s), {clients} clients")
    print(f"{'':42}{'claims/s':>9}{'p99 ms':>9}{'of pgbench':>12}  CPU µs: database, server")
    for name, (rate, p99, database, server) in zip(ways, medians, strict=True):
        print(f"{name:42}{rate:9.0f}{p99:9.1f}{rate / best:12.2f}{database:18.0f}{server:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=32_000, help="in one workspace, and in many")
    parser.add_argument("--workspaces", type=int, default=16)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=4, help="of each run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if missing := [name for name in ("wrk", "pgbench", "psql") if not shutil.which(name)]:
        sys.exit(f"Missing: {', '.join(missing)}. On Debian, install wrk and postgresql.")
    if not options.inside:
        wrapper = str(Path(__file__).parents[1] / "with-postgres")
        os.execv(wrapper, [wrapper, sys.executable, *sys.argv, "--inside"])
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        many = [f"team-{n}" for n in range(options.workspaces)]
        bench.fill("alone", options.todos)
        for workspace in many:
            bench.fill(workspace, options.todos // len(many))
        bench.make_durable()
        compare(bench, ["alone"])
        compare(bench, many)


if __name__ == "__main__":
    main()
