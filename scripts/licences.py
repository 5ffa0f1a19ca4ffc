"""Prints the licence of every crate that the programs for a target are built from.

Their terms ask that these go with a built program. A text that several crates share is given once.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from workspace import published_crates

LICENCE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", "--locked", *arguments], encoding="utf-8")


def texts(folder: Path) -> set[str]:
    """With those of what the crate bundles, such as whisper.cpp."""
    files = (file for file in [*folder.glob("*"), *folder.glob("*/*")] if LICENCE.match(file.name))
    return {
        file.read_text(encoding="utf-8", errors="replace").strip()
        for file in files
        if file.is_file() and file.suffix != ".rs"
    }


def main(target: str) -> None:
    ours = [f"--package={crate['name']}" for crate in published_crates()]
    tree = cargo("tree", *ours, "--edges=normal", "--prefix=none", f"--target={target}")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    crates_of = defaultdict(list)
    for crate in metadata["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in linked:
            found = texts(Path(crate["manifest_path"]).parent)
            authors = ", ".join(crate["authors"]) or "its authors"
            for text in sorted(found) or [f"By {authors}. It comes with no licence file."]:
                crates_of[text].append(f"{name} ({crate['license']})")
    for text, crates in crates_of.items():
        sys.stdout.buffer.write("\n".join(["=" * 80, *crates, "", text, "", ""]).encode())


if __name__ == "__main__":
    main(sys.argv[1])
