#!/usr/bin/env python3
"""Times every MCP tool as a client sees it, and fails if any call takes 500 ms.

The store is SQLite, with a long queue. Each round starts a new server, so first calls count too.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from mcp_client import Client
from tools import CALLS, tool_of

BOUND_MS = 500
Call = Callable[..., Any]


def fill(call: Call, todos: int) -> None:
    for number in range(todos):
        words = f"part {number % 997} of module {number % 31}"
        call("todo_create", title=f"Mend {words}", labels=[f"area-{number % 20}"], due="in 3 days")
        if number % 10 == 0:
            call("triage_report", title=f"A crash in {words}", error_signature=f"E{number}x")
        if number % 50 == 0:
            call("requirement_save", id=f"FR-{number}", title=f"Offer {words}")


def use_every_tool(call: Call, turn: int) -> None:
    for label, arguments in CALLS.items():
        call(tool_of(label), **arguments)
    made = call("todo_create", title=f"Mend the lid, round {turn}", depends_on=["T-1"])["id"]
    call("todo_update", id=made, priority="high", comment="Soon")
    call("todo_get", id=made)
    for query in [{}, {"query": "mend module"}, {"label": "area-7"}, {"status": "all"}]:
        call("todo_list", limit=100, **query)
    for finish in ["todo_release", "todo_complete"]:
        claim = call("todo_claim", agent="bench")
        call(finish, id=claim["todo"]["id"], lease=claim["lease"])
    for part in ["lid", "hinge"]:
        call("triage_report", title=f"A crash in the {part}", fingerprint=f"{part} {turn}")
    for section in ["reports", "groups", "runs", "todos"]:
        call("triage_list", section=section, limit=100)
    groups = [row["id"] for row in call("triage_list", section="groups", limit=2)["items"]]
    call("triage_group", groups=groups[1:], into=groups[0])
    call("triage_run", group=groups[0])
    call("triage_run")
    call("requirement_save", id="FR-0", title=f"Offer a lid, round {turn}")
    call("requirement_list", full=True, limit=100)
    call("requirement_generate")
    call("events_wait", after="0", timeout_seconds=0)
    call("workspace_list")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    slowest: dict[str, float] = defaultdict(float)

    def timed(tool: str, /, **arguments: Any) -> Any:
        started = time.perf_counter()
        answer = client.call(tool, **arguments)
        slowest[tool] = max(slowest[tool], (time.perf_counter() - started) * 1e3)
        return answer

    with tempfile.TemporaryDirectory() as home:
        env = {"DAYSHIFT_HOME": home, "DAYSHIFT_WORKSPACE": "bench"}
        with Client(env=env) as client:
            offered = {tool["name"] for tool in client.request("tools/list")["tools"]}
            fill(client.call, options.todos)
        for turn in range(options.rounds):
            with Client(env=env) as client:
                use_every_tool(timed, turn)
    if unused := offered - slowest.keys():
        raise SystemExit(f"These tools were not called: {', '.join(sorted(unused))}")

    print(f"| tool | slowest call, ms | of {BOUND_MS} ms |\n| --- | --: | --: |")
    for tool, ms in sorted(slowest.items(), key=lambda item: -item[1]):
        print(f"| {tool} | {ms:.1f} | {ms / BOUND_MS:.1%} |")
    if max(slowest.values()) >= BOUND_MS:
        raise SystemExit(f"A call took {BOUND_MS} ms or more.")


if __name__ == "__main__":
    main()
