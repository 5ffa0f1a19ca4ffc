#!/usr/bin/env python3
"""Times each page with 1,000 TODOs and with 100,000, as a ratio within one run.

Exits 1 if a page of the larger store costs more than five times that of the smaller.
"""

import argparse
import contextlib
import datetime
import http.client
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator

from fill import import_todos
from harness import Server, environment, serving
from process_stats import peak_mib

SMALL = 1_000
SAMPLES = 31
MAX_RATIO = 5
COLUMNS = ["id", "title", "status", "priority", "labels", "due", "depends_on"]
PRIORITIES = ["critical", "high", "medium", "medium", "low"]
# Of low priority, so that no agent has claimed it.
REVIEWED = "T-14"
PAGES = [
    "/inbox",
    f"/inbox?id={REVIEWED}",
    "/overview",
    "/crew",
    "/crew/nights",
    f"/crew?id={REVIEWED}.1",
    "/todos",
    "/todos?done=on",
    "/todos?id=T-500",
    "/todos?id=T-500&form=edit",
    "/todos?q=invoice",
    "/todos?q=part500",
    "/todos?q=men",
    "/todos?only=overdue",
    "/todos?priority=low",
    "/todos?label=area3",
    "/todos?agent=agent-1",
    "/todos/board",
    "/todos/graph",
    "/triage",
    "/requirements",
    "/requirements/matrix",
    "/time",
    "/settings",
    "/workspaces",
]


def todos(count: int) -> Iterator[list[object]]:
    """All made today, which is the worst case for the chart. A third are done, a tenth wait for
    another, and a quarter are due within a month either way."""
    today = datetime.datetime.now(datetime.UTC).date()
    for number in range(1, count + 1):
        yield [
            f"T-{number}",
            f"Mend the {['invoice', 'basket', 'search'][number % 7 % 3]} in part{number}",
            "done" if number % 3 == 0 else "open",
            PRIORITIES[number % len(PRIORITIES)],
            f"area{number % 11}",
            today + datetime.timedelta(days=number % 61 - 30) if number % 4 == 0 else "",
            f"T-{number - 1}" if number % 10 == 0 else "",
        ]


def fetch(server: http.client.HTTPConnection, path: str, arguments: object = None) -> bytes:
    if arguments is None:
        server.request("GET", path + ("&" if "?" in path else "?") + "workspace=bench")
    else:
        server.request("POST", path, json.dumps(arguments))
    reply = server.getresponse()
    body = reply.read()
    if reply.status != 200 or b'class="error"' in body:
        sys.exit(f"{path} failed with {reply.status}: {body[:2000]!r}")
    return body


def publish_a_run(server: http.client.HTTPConnection) -> None:
    """Gives each claim a run and a log, and hands one in for review with a diff."""
    claims = json.loads(fetch(server, "/api/v1/todo_claims", {}))["items"]
    attempts = [{"id": claim["id"], "attempt": 1} for claim in claims]
    lease = json.loads(fetch(server, "/api/v1/todo_claim", {"id": REVIEWED}))["lease"]
    log = {"kind": "log", "from": 0, "text": "A line of an agent's log\n" * 1000}
    diff = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,200 @@\n" + "+A new line\n" * 200
    reviewed = {"id": REVIEWED, "attempt": 1}
    outputs = [attempt | log for attempt in [*attempts, reviewed]]
    outputs.append(reviewed | {"kind": "diff", "from": 0, "text": diff, "complete": True})
    jobs = [attempt | {"stage": "working"} for attempt in attempts]
    report = {"machine": "bench", "branch": "dayshift/landed", "workers": 10, "jobs": jobs}
    fetch(server, "/api/v1/crew_publish", {"run": "bench", "report": report, "outputs": outputs})
    fetch(server, "/api/v1/todo_complete", {"id": REVIEWED, "lease": lease, "review": True})


@contextlib.contextmanager
def filled_server(count: int) -> Iterator[Server]:
    """A server with that many TODOs, some claimed, and some reports."""
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, DAYSHIFT_WORKSPACE="bench", DAYSHIFT_LOG="off", RATE_LIMIT="off")
        import_todos(COLUMNS, todos(count), env)
        with serving(env) as server:
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            for number in range(10):
                claim = {"agent": f"agent-{number}", "lease_seconds": 3600}
                fetch(connection, "/api/v1/todo_claim", claim)
                fetch(connection, "/api/v1/triage_report", {"title": f"Fault {'x' * number}"})
                fetch(connection, "/api/v1/requirement_save", {"title": f"Need {number}"})
                if number == 5:
                    fetch(connection, "/api/v1/triage_run", {})
            publish_a_run(connection)
            yield server


def milliseconds(server: http.client.HTTPConnection, path: str) -> float:
    start = time.perf_counter()
    fetch(server, path)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    large = parser.parse_args().todos
    worst = 0.0
    with filled_server(large) as large_server, filled_server(SMALL) as small_server:
        ports = [small_server.port, large_server.port]
        pair = [http.client.HTTPConnection("127.0.0.1", port) for port in ports]
        print(f"{'page':28}{SMALL:>9,} ms{large:>9,} ms  ratio     KB")
        for path in PAGES:
            # In turns, so that a busy moment falls on both alike.
            turns = [[milliseconds(server, path) for server in pair] for _ in range(SAMPLES)]
            few, many = (statistics.median(times) for times in zip(*turns, strict=True))
            size = len(fetch(pair[1], path)) / 1000
            print(f"{path:28}{few:12.2f}{many:12.2f}{many / few:7.1f}{size:7.0f}")
            worst = max(worst, many / few)
        few = peak_mib(small_server.pid)
        many = peak_mib(large_server.pid)
        print(f"{'peak memory, MiB':28}{few:12.0f}{many:12.0f}{many / few:7.1f}")
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
