#!/usr/bin/env python3
"""Measures import, export and restore at two sizes, to show that each is linear.

The items form one chain of dependencies. The store is SQLite.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from mcp_client import dayshift_binary


def write_items(path: Path, count: int) -> None:
    with path.open("w") as file:
        for number in range(count):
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


def cpu_seconds(home: Path, *arguments: str) -> float:
    settings = {name: value for name, value in os.environ.items() if "DAYSHIFT_" not in name}
    settings |= {"DAYSHIFT_HOME": str(home), "DAYSHIFT_WORKSPACE": "bench"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(dayshift_binary()), *arguments]
    subprocess.run(command, env=settings, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        items, exported = folder / "issues.jsonl", folder / "export.jsonl"
        write_items(items, count)
        return {
            "import": cpu_seconds(folder / "first", "import", str(items)),
            "import again": cpu_seconds(folder / "first", "import", str(items)),
            "export": cpu_seconds(folder / "first", "export", "--output", str(exported)),
            "restore": cpu_seconds(folder / "second", "import", str(exported)),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000, help="the larger size")
    count = parser.parse_args().items
    small, large = measure(count // 10), measure(count)
    print(f"{'CPU seconds':<14}{count // 10:>9,}{count:>9,}  ratio per item")
    for step, seconds in large.items():
        print(f"{step:<14}{small[step]:>9.2f}{seconds:>9.2f}  {seconds / small[step] / 10:.2f}")


if __name__ == "__main__":
    main()
