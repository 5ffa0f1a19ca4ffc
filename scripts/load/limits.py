#!/usr/bin/env python3
"""Tries each stated limit under caps on memory and CPU time, and names the slowest cases.

At a limit, a call with costly content must succeed or be properly refused. Just past it and far
past it, the refusal must name the limit, the server must live on, and nothing may change. CPU time
includes PostgreSQL's; memory and the caps are Dayshift's alone. Needs Linux.
"""

import argparse
import io
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path

import limits_files
import limits_messages
import limits_schema
import limits_time
import limits_work
from meter import FAULTS, HEADING, Cost, Meter
from programs import DATABASES, new_store

PARTS: dict[str, Callable[[Meter], None]] = {
    "schema": limits_schema.run,
    "time": limits_time.run,
    "work": limits_work.run,
    "messages": limits_messages.run,
    "files": limits_files.run,
}


def try_part(part: str, database: str, quick: bool) -> Meter:
    print(f"\n{HEADING}  {part}, on {database}", flush=True)
    with (
        tempfile.TemporaryDirectory(prefix="dayshift-limits-") as folder,
        new_store(Path(folder), database) as store,
    ):
        meter = Meter(store, quick)
        try:
            PARTS[part](meter)
        except FAULTS as fault:
            meter.fail(f"the rest of {part}", fault)
    return meter


def try_quickly(run: tuple[str, str]) -> Meter:
    with redirect_stdout(io.StringIO()):
        return try_part(*run, quick=True)


def show_slowest(title: str, costs: list[Cost]) -> None:
    by_cpu = sorted(costs, key=lambda cost: -cost.cpu_ms)[:5]
    largest = max(costs, key=lambda cost: cost.mib)
    print(f"\n{HEADING}  the slowest of {len(costs)} {title}")
    print(*by_cpu, *([] if largest in by_cpu else [largest]), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {' '.join(PARTS)}")
    parser.add_argument("--database", choices=DATABASES, help="only this one")
    parser.add_argument("--quick", action="store_true", help="fewer cases, for a debug build")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")

    def is_due(part: str, database: str) -> bool:
        """PostgreSQL repeats the parts that use a store, or in a quick run those that most do."""
        repeated = ("schema", "work") if options.quick else set(PARTS) - {"time"}
        return database == "sqlite" or part in repeated

    runs = [
        (part, database)
        for database in DATABASES
        for part in options.parts or PARTS
        if options.database == database or (not options.database and is_due(part, database))
    ]
    names = [f"{part}, on {database}" for part, database in runs]
    if options.quick:
        # Its figures are not for reading, so two parts may disturb each other.
        with ProcessPoolExecutor(2) as pool:
            meters = dict(zip(names, pool.map(try_quickly, runs), strict=True))
    else:
        meters = {name: try_part(*run, quick=False) for name, run in zip(names, runs, strict=True)}
    for name, meter in meters.items():
        if meter.costs:
            show_slowest(f"cases of {name}", meter.costs)
    failures = [f"{name}: {it}" for name, meter in meters.items() for it in meter.failures]
    print(f"\n{sum(len(meter.costs) for meter in meters.values())} cases, {len(failures)} failed")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
