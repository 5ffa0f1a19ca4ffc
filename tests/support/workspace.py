"""The workspace's crates, as Cargo sees them. Run as a program, it prints some of their names."""

import argparse
import json
import subprocess
from typing import Any

from harness import ROOT


def published_crates() -> list[dict[str, Any]]:
    """The crates that users get. One with `publish = false` only serves tests."""
    command = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    return [package for package in packages if package["publish"] != []]


def has_program(crate: dict[str, Any]) -> bool:
    return any("bin" in target["kind"] for target in crate["targets"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["published", "programs"])
    which = parser.parse_args().which
    for crate in published_crates():
        if which == "published" or has_program(crate):
            print(crate["name"])
