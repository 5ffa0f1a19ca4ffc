"""Writes constraints.txt: one version of each package that a group of pyproject.toml installs.

A package that is pinned already keeps its version, unless it is named as an argument.
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONSTRAINTS = ROOT / "constraints.txt"
HEADER = (
    "# The version of every Python package that pyproject.toml leads to. `./dev lock` writes it.\n"
)


def normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def parse_pins(text: str) -> dict[str, str]:
    pins = re.findall(r"^([\w.-]+)==(\S+)$", text, re.MULTILINE)
    return {normalize(name): version for name, version in pins}


def format_pins(pins: dict[str, str]) -> str:
    return "".join(f"{name}=={version}\n" for name, version in sorted(pins.items()))


def groups() -> dict[str, list[str]]:
    """The packages that each group names itself."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    return {group: [each for each in listed[group] if isinstance(each, str)] for group in listed}


def resolve(pins: dict[str, str]) -> dict[str, str]:
    """What pip would install for all the groups together, when held to those pins."""
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", "install"]
    command += ["--dry-run", "--ignore-installed", "--report=-"]
    command += [f"--group={group}" for group in groups()]
    with tempfile.TemporaryDirectory() as folder:
        held = Path(folder, "constraints.txt")
        held.write_text(format_pins(pins))
        report = json.loads(subprocess.check_output([*command, f"--constraint={held}"], cwd=ROOT))
    packages = [each["metadata"] for each in report["install"]]
    return {normalize(each["name"]): each["version"] for each in packages}


def lock(upgrade: Iterable[str]) -> None:
    """Raises those packages to their newest releases, pins any new ones, and names what moved."""
    before = parse_pins(CONSTRAINTS.read_text())
    freed = {normalize(name) for name in upgrade}
    after = resolve({name: version for name, version in before.items() if name not in freed})
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name):
            print(f"{name} {before.get(name, 'none')} -> {after.get(name, 'none')}")
    CONSTRAINTS.write_text(HEADER + format_pins(after))


if __name__ == "__main__":
    lock(sys.argv[1:])
