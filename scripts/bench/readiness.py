#!/usr/bin/env python3
"""Measures what it costs to hand out only what is ready. Needs Linux.

A call over MCP at 100,000 TODOs, against the same call at 1,000, with 50 live claims on paths. Four
in five TODOs are urgent and cannot be had, so a scan would have to pass them all. Times are CPU,
with PostgreSQL's own. Each is the median of the rounds, and the two sides take turns.

Then a claim that waits: the CPU that it uses, and how soon another process's write wakes it.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from mcp_client import Client
from stores import SMALL, Store

Todo = dict[str, Any]

PLAN = 500
LIVE = 50
DEPTH = 50
TARGET = 2
# The first TODOs are the live claims, each on a folder. After them comes an epic that waits.
EPIC = f"T-{LIVE + 1}"


def free(number: int) -> Todo:
    return {"priority": "low", "paths": [f"lib/{number}.rs"]}


def in_deep_trees(number: int) -> Todo:
    """Each plan has four trees. Three wait at their tops, and the fourth has ready leaves."""
    tree, place = divmod(number % PLAN, PLAN // 5)
    if tree == 4:
        return {"parent": str(3 * PLAN // 5 + DEPTH), **free(number)}
    if place > 0:
        return {"parent": str(tree * PLAN // 5 + min(place, DEPTH)), "priority": "high"}
    tops: list[Todo] = [{"not_before": "in 30 days"}, {"depends_on": [EPIC]}, {"parent": EPIC}, {}]
    return tops[tree]


def mostly(fields: Callable[[int], Todo]) -> Callable[[int], Todo]:
    return lambda number: {"priority": "high", **fields(number)} if number % 5 else free(number)


@dataclass(frozen=True)
class Shape:
    todo: Callable[[int], Todo]
    # The links of the TODOs whose making is measured.
    new: Todo


SHAPES = {
    "deep trees": Shape(in_deep_trees, {"parent": f"T-{LIVE + 1 + DEPTH}"}),
    "in claimed paths": Shape(mostly(lambda it: {"paths": [f"src/{it % LIVE}/{it}.rs"]}), {}),
    "around claimed paths": Shape(mostly(lambda _: {"paths": ["src"]}), {}),
    "assigned to others": Shape(mostly(lambda it: {"assignee": f"agent {it % 100}"}), {}),
    "in one epic": Shape(mostly(lambda _: {"parent": EPIC}), {"parent": EPIC, "priority": "high"}),
    "behind one TODO": Shape(
        mostly(lambda _: {"depends_on": [EPIC]}), {"depends_on": [EPIC], "priority": "high"}
    ),
}


def fill(client: Client, shape: Shape, count: int) -> None:
    for number in range(LIVE):
        client.call("todo_create", title="Live", paths=[f"src/{number}"])
        client.call("todo_claim", agent=f"live {number}", lease_seconds=86_400)
    client.call("todo_create", title="Epic")
    client.call("todo_ask", id=EPIC, question="Shall we?")
    for first in range(0, count, PLAN):
        todos = [{"title": f"Task {it}", **shape.todo(it)} for it in range(first, first + PLAN)]
        client.call("todo_plan", todos=todos)


def claim(store: Store) -> Todo:
    answer = store.client.call("todo_claim", agent="bench")
    if not answer["todo"]:
        raise SystemExit(f"A claim found nothing: {answer}")
    return {"id": answer["todo"]["id"], "lease": answer["lease"]}


def one_round(store: Store, shape: Shape, calls: int) -> list[float]:
    """The microseconds of a claim, a completion and a creation."""
    held: list[Todo] = []
    acts: list[Callable[[], object]] = [
        lambda: held.append(claim(store)),
        lambda: store.client.call("todo_complete", **held.pop()),
        lambda: store.client.call("todo_create", title="New", not_before="tomorrow", **shape.new),
    ]
    return [store.cpu_us(act, calls) for act in acts]


def against_itself(database: str, name: str, todos: int, rounds: int, calls: int) -> bool:
    """Prints the rows for one kind of store, and says whether every target is met."""

    def row(call: str, small: float, large: float, target: str) -> None:
        figures = f"{small:,.0f} | {large:,.0f} | {large / small:.1f}x"
        print(f"| {database} | {name} | {call} | {figures} | {target} |", flush=True)

    shape = SHAPES[name]
    with ExitStack() as stack:

        def prepare(count: int) -> tuple[Store, float, float]:
            store = Store(stack, database)
            planning = store.cpu_us(lambda: fill(store.client, shape, count), 1) / count
            return store, planning, store.cpu_us(lambda: claim(store), 1)

        small, large = prepare(SMALL), prepare(todos)
        row("planning, for each TODO", small[1], large[1], "")
        row("the first claim", small[2], large[2], "")
        turns = [[one_round(it[0], shape, calls) for it in (small, large)] for _ in range(rounds)]
    met = True
    for index, call in enumerate(["claim", "complete", "create"]):
        few, many = (statistics.median(turn[side][index] for turn in turns) for side in (0, 1))
        fits = many <= few * TARGET
        row(call, few, many, f"{TARGET}x{'' if fits else ', missed'}")
        met &= fits
    return met


def waiting(database: str) -> None:
    dice = random.Random(1)
    with ExitStack() as stack:
        store = Store(stack, database)
        store.client.call("todo_create", title="Later", not_before="in 30 days")
        seconds = 10
        idle = store.cpu_us(lambda: store.client.call("todo_claim", wait_seconds=seconds), 1)
        writer = stack.enter_context(Client(env=store.env))
        pool = stack.enter_context(ThreadPoolExecutor())
        delays = []
        for _ in range(20):
            waiter = pool.submit(store.client.call, "todo_claim", wait_seconds=50)
            time.sleep(dice.uniform(0.4, 0.6))
            made = writer.call("todo_create", title="Now")
            written = time.monotonic()
            if waiter.result()["todo"]["id"] != made["id"]:
                raise SystemExit("A waiting claim took another TODO")
            delays.append((time.monotonic() - written) * 1e3)
    share = idle / 1e6 / seconds
    print(f"| {database} | {share:.2%} | {statistics.median(delays):.0f} | {max(delays):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["SQLite", "PostgreSQL"])
    parser.add_argument("--shape", choices=[*SHAPES, "none"], help="`none` measures only the wait")
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    options = parser.parse_args()
    if options.todos < SMALL or options.todos % PLAN:
        parser.error(f"--todos must be a multiple of {PLAN}, and at least {SMALL:,}")

    databases = [it for it in ("SQLite", "PostgreSQL") if options.only in (None, it)]
    shapes = [it for it in SHAPES if options.shape in (None, it)]
    sizes = f"µs at {SMALL:,} | µs at {options.todos:,}"
    print(f"| database | most TODOs are | call | {sizes} | ratio | target |")
    print("| --- | --- | --- | --: | --: | --: | --: |")
    met = [
        against_itself(database, shape, options.todos, rounds=7, calls=20)
        for database in databases
        for shape in shapes
    ]
    if options.shape in (None, "none"):
        print("\n| a waiting claim | share of a core | ms to wake, median | at most |")
        print("| --- | --: | --: | --: |")
        for database in databases:
            waiting(database)
    if not all(met):
        raise SystemExit("A target was missed.")


if __name__ == "__main__":
    main()
