"""Import real files of other trackers, and compare what arrives with their known counts.

Usage: check_import_samples.py FOLDER
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import environment, program_path

COUNTS = ("imported", "done", "cancelled", "dependencies", "subtasks")

# Open messages, open archived items and resolutions such as Duplicate count as cancelled.
SAMPLES = {
    "beads/issues.jsonl": ("beads", 217, 121, 1, 86, 81),
    "taskmaster/tasks.json": ("taskmaster", 145, 91, 0, 187, 111),
    "backlog-md": ("backlog-md", 11, 8, 0, 7, 6),
    "todo-yaml/todo.yaml": ("todo-yaml", 9, 9, 0, 7, 0),
    "linear/linear-export.csv": ("linear", 10, 1, 3, 0, 2),
    "jira/hadoop-100.csv": ("jira", 100, 61, 10, 0, 0),
}


def run(home: Path, *arguments: str, given: bytes = b"") -> bytes:
    settings = environment(home, DAYSHIFT_WORKSPACE="samples", TZ="UTC")
    command = [program_path(), *arguments]
    return subprocess.run(
        command, input=given, env=settings, stdout=subprocess.PIPE, check=True
    ).stdout


def faults(sample: Path, expected: tuple[object, ...], scratch: Path) -> list[str]:
    found = []
    home = scratch / "first"
    answer = json.loads(run(home, "import", "--json", str(sample)))
    counts = (answer["format"], *(answer[name] for name in COUNTS))
    if counts != expected:
        found.append(f"expected {expected}, but got {counts}")
    exported = run(home, "export")
    run(home, "import", str(sample))
    if run(home, "export") != exported:
        found.append("a second import changed the store")
    run(scratch / "restored", "import", "-", given=exported)
    if run(scratch / "restored", "export") != exported:
        found.append("the export did not restore to the same bytes")
    table = run(home, "export", "--format", "csv")
    run(scratch / "from-csv", "import", "-", given=table)
    if run(scratch / "from-csv", "export", "--format", "csv") != table:
        found.append("the CSV did not read back to the same bytes")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    failed = False
    for name, expected in SAMPLES.items():
        with tempfile.TemporaryDirectory() as scratch:
            found = faults(arguments.folder / name, expected, Path(scratch))
        print(f"{name}: {'; '.join(found) or 'ok'}")
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
