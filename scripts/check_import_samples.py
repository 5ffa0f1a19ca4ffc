"""Import real files of other trackers, and compare what arrives with their known counts.

Then import a small file for each kind of fault, and compare what is ready too.

Usage: check_import_samples.py FOLDER
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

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


@dataclass(frozen=True)
class Truth:
    """What importing one file must give."""

    # Figures of the import's answer.
    counts: dict[str, int] = field(default_factory=dict)
    # The titles of all the TODOs that may be claimed.
    ready: tuple[str, ...] = ()
    # Fields of `todo get`, by the TODO's title.
    todos: dict[str, dict[str, object]] = field(default_factory=dict)
    # Words of the error, if the file must be refused.
    refusal: str | None = None


KINDS = {
    "several-dependencies": Truth(
        {"imported": 3, "done": 1, "dependencies": 2}, ("Create the table",)
    ),
    "subfolders": Truth({"open": 3, "dependencies": 1}, ("Charge the card", "Write the guide")),
    "own-statuses": Truth(
        {"imported": 4, "done": 1},
        ("Follows", "With due"),
        {
            "Shipped long ago": {"status": "done"},
            "Only an idea": {"waiting": "parked"},
            "Follows": {
                "labels": ["milestone:Release 1.0"],
                "created_at": "2027-01-01T09:44:00.000+09:00",
            },
        },
    ),
    "own-folder": Truth({"imported": 1}, ("Real task",)),
    "github-links.json": Truth(
        {"imported": 4, "dependencies": 1, "subtasks": 1},
        ("Child",),
        {"Waits on another repository": {"waiting": "parked"}},
    ),
    "blocked-parent.json": Truth({"imported": 4}, ("Create the orders table",)),
    "deferred.json": Truth({"imported": 2}, ("Mend the footer link",)),
    "not-work.jsonl": Truth({"imported": 2}, ("Mend the footer link",)),
    "open-epic.jsonl": Truth({"imported": 2}, ("Charge the card",)),
    "beads-withheld.jsonl": Truth(
        {"imported": 10, "done": 1},
        ("Assigned to ada", "Design", "Spawned child"),
        {"Design": {"assignee": None}, "Assigned to ada": {"assignee": "ada"}},
    ),
    "completed-ignored.csv": Truth({"imported": 3, "done": 2}, ("Book the van",)),
    "jira-category.csv": Truth(
        {"imported": 5, "done": 1, "cancelled": 1},
        # The epic blocks its own subtask, so it comes first.
        ("Epic", "Not finished"),
        {"Not finished": {"status": "open"}, "Child": {"waiting": "review"}},
    ),
    "jira-language.csv": Truth(
        {"imported": 2, "done": 1, "dependencies": 1}, ("Afficher les commandes",)
    ),
    "trello.csv": Truth({"imported": 2, "done": 1}, ("Print the labels",)),
    "checklist.md": Truth({"imported": 3, "done": 1}, ("Add search", "Fix login")),
    "markdown-list.md": Truth(
        {"open": 3},
        ("Ada: check the sensor wiring", "rename the package (maybe)", "write the guide"),
    ),
    "stray-quote.csv": Truth(refusal="line 2"),
}

# Files in the folder of faults that are not for the importer.
OTHER_ENDINGS = (".ics", "README.md")


def run(home: Path, *arguments: str, given: bytes = b"") -> bytes:
    # A zone other than UTC shows a time that was read in the wrong one.
    settings = environment(home, DAYSHIFT_WORKSPACE="samples", TZ="Asia/Tokyo")
    command = [program_path(), *arguments]
    return subprocess.run(
        command, input=given, env=settings, capture_output=True, check=True
    ).stdout


def ask(home: Path, *arguments: str) -> Any:
    return json.loads(run(home, *arguments, "--json"))


def sample_faults(sample: Path, expected: tuple[object, ...], scratch: Path) -> list[str]:
    found = []
    home = scratch / "first"
    answer = ask(home, "import", str(sample))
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


def kind_faults(sample: Path, truth: Truth, home: Path) -> list[str]:
    if truth.refusal:
        try:
            run(home, "import", str(sample))
        except subprocess.CalledProcessError as error:
            message = error.stderr.decode()
            return [] if truth.refusal in message.lower() else [f"refused with {message}"]
        return ["it was not refused"]
    answer = ask(home, "import", str(sample))
    ready = ask(home, "todo", "list", "--ready")["items"]
    pairs: list[tuple[str, object, object]] = [
        ("ready", sorted(truth.ready), sorted(todo["title"] for todo in ready))
    ]
    pairs += [(name, count, answer[name]) for name, count in truth.counts.items()]
    everything = ask(home, "todo", "list", "--status", "all")["items"]
    ids = {todo["title"]: todo["id"] for todo in everything}
    for title, fields in truth.todos.items():
        if title not in ids:
            return [f"no TODO is called {title!r}"]
        todo = ask(home, "todo", "get", ids[title])
        pairs += [(f"{name} of {title!r}", value, todo.get(name)) for name, value in fields.items()]
    return [f"{name} should be {want}, but is {got}" for name, want, got in pairs if want != got]


def passes(name: str, check: Callable[[Path], list[str]]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            found = check(Path(scratch))
        except subprocess.CalledProcessError as error:
            found = [f"{error} {error.stderr.decode()}{error.stdout.decode()}"]
    print(f"{name}: {'; '.join(found) or 'ok'}")
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds work/imports and faults/imports")
    folder = parser.parse_args().folder
    results = []
    for name, expected in SAMPLES.items():
        sample = folder / "work/imports" / name
        results.append(passes(name, partial(sample_faults, sample, expected)))
    kinds = folder / "faults/imports"
    for name, truth in KINDS.items():
        results.append(passes(name, partial(kind_faults, kinds / name, truth)))
    for path in sorted(kinds.iterdir()):
        if path.name not in KINDS and not path.name.endswith(OTHER_ENDINGS):
            print(f"{path.name}: this script does not know its truth")
            results.append(False)
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
