#!/usr/bin/env python3
"""Measures import, export and restore at two sizes, to show that each is linear.

The items of each imported file form one chain of dependencies. The store is SQLite.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from fill import PART
from harness import environment, program_path


def write_items(path: Path, numbers: range) -> None:
    with path.open("w") as file:
        for number in numbers:
            item = {
                "id": f"x-{number}",
                "title": f"Task {number}",
                "description": f"Some words about part {number % 997}",
                "status": "open" if number % 3 else "closed",
                "priority": number % 5,
                "issue_type": "bug",
                "labels": [f"area-{number % 20}"],
                "created_at": "2026-01-02T03:04:05Z",
                "dependencies": [{"depends_on_id": f"x-{number + 1}", "type": "blocks"}],
            }
            print(json.dumps(item), file=file)


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float


def run(home: Path, *arguments: str | Path) -> Cost:
    settings = environment(home, DAYSHIFT_WORKSPACE="bench")
    command = [program_path(), *arguments]
    with subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def import_all(home: Path, files: list[Path]) -> Cost:
    seconds, peaks = zip(*(run(home, "import", file) for file in files), strict=True)
    return Cost(sum(seconds), max(peaks))


def measure(count: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = []
        exported = folder / "export.jsonl"
        for first in range(0, count, PART):
            parts.append(folder / f"{first}.jsonl")
            write_items(parts[-1], range(first, min(count, first + PART)))
        return {
            "import": import_all(folder / "first", parts),
            "import again": import_all(folder / "first", parts),
            "export": run(folder / "first", "export", "--output", exported),
            "restore": run(folder / "second", "import", exported),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--todos", type=int, default=100_000, help="the larger size")
    count = parser.parse_args().todos
    small = measure(count // 10)
    large = measure(count)
    sizes = f"{count // 10:,} | {count:,}"
    print(f"| | CPU seconds at {sizes} | ratio for each TODO | peak MiB at {sizes} |")
    print("| --- | --: | --: | --: | --: | --: |")
    for step, many in large.items():
        few = small[step]
        seconds = f"{few.cpu_seconds:.2f} | {many.cpu_seconds:.2f}"
        ratio = many.cpu_seconds / few.cpu_seconds / 10
        print(f"| {step} | {seconds} | {ratio:.2f} | {few.peak_mib:.0f} | {many.peak_mib:.0f} |")


if __name__ == "__main__":
    main()
