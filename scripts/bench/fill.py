"""Fills a workspace of any size through `dayshift import`."""

import csv
import itertools
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from harness import program_path

# One import has a limit, so a large workspace arrives in parts. A TODO depends only on its own part.
PART = 100_000


def import_todos(
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    env: Mapping[str, str],
    folder: Path | None = None,
) -> None:
    """The workspace is the one that `env` names, or else that of `folder`."""
    rest = iter(rows)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "todos.csv")
        while part := list(itertools.islice(rest, PART)):
            with path.open("w", newline="") as file:
                csv.writer(file).writerows([columns, *part])
            command = [program_path(), "import", str(path)]
            subprocess.run(command, env=env, cwd=folder, check=True, stdout=subprocess.DEVNULL)
