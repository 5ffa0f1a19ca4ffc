"""Turns llvm-cov's exports into coverage of the product's source, leaving tests out.

A crate is compiled once for its own tests and again for its users, and a generic function once for
each type. llvm-cov's summary rates the best single copy. Here a position in the source is covered when
any copy reached it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

KINDS = ("lines", "regions", "functions", "branches")
CODE_REGION = 0
TEST_ONLY = re.compile(r"(\s*)#\[cfg\((test|all\(test,.*\))\)\]")
MODULE = re.compile(r"\s*(?:pub\S* )?mod (\w+)(;| \{)")

# A line, then whatever else tells two positions of one kind apart.
Position = tuple[int, ...]


@dataclass
class Coverage:
    """Whether each position in one file was reached, by kind."""

    positions: dict[str, dict[Position, bool]] = field(
        default_factory=lambda: {k: {} for k in KINDS}
    )

    def add(self, kind: str, position: Position, count: int) -> None:
        self.positions[kind][position] = count > 0 or self.positions[kind].get(position, False)

    def missed(self, kind: str) -> list[Position]:
        return sorted(position for position, reached in self.positions[kind].items() if not reached)

    def drop(self, lines: set[int]) -> None:
        for kind, positions in self.positions.items():
            self.positions[kind] = {
                at: reached for at, reached in positions.items() if at[0] not in lines
            }


def merge(functions: Iterable[dict[str, Any]], lcov: str) -> dict[Path, Coverage]:
    """Joins the `functions` of the JSON export with the lines of the lcov export."""
    files: dict[str, Coverage] = defaultdict(Coverage)
    for function in functions:
        names = function["filenames"]
        files[names[0]].add("functions", tuple(function["regions"][0][:2]), function["count"])
        for *span, count, file, _, kind in function["regions"]:
            if kind == CODE_REGION:
                files[names[file]].add("regions", tuple(span), count)
        for *span, if_true, if_false, file, _, _ in function["branches"]:
            files[names[file]].add("branches", (*span, True), if_true)
            files[names[file]].add("branches", (*span, False), if_false)
    name = ""
    for record in lcov.splitlines():
        if record.startswith("SF:"):
            name = record.removeprefix("SF:")
        elif record.startswith("DA:"):
            line, count = record.removeprefix("DA:").split(",")[:2]
            files[name].add("lines", (int(line),), int(count))
    return {Path(name).resolve(): coverage for name, coverage in files.items()}


def find_tests(source: str) -> tuple[set[int], list[str]]:
    """The lines of a formatted Rust file that exist only for tests, and its test-only modules."""
    lines = source.splitlines()
    numbers: set[int] = set()
    modules = []
    for start, line in enumerate(lines):
        if not (attribute := TEST_ONLY.fullmatch(line)):
            continue
        indent = attribute[1]
        item = next(n for n in range(start, len(lines)) if not lines[n].lstrip().startswith("#["))
        module = MODULE.fullmatch(lines[item])
        if module and module[2] == ";":
            modules.append(module[1])
        closes = re.compile(rf"{indent}(\S.*)?[;,}}]")
        end = next(n for n in range(item, len(lines)) if closes.fullmatch(lines[n]))
        if module and module[1] == "tests" and module[2] != ";" and not indent:
            # Clippy keeps this module last, and its sample texts may hold a lone brace.
            end = len(lines) - 1
        numbers.update(range(start + 1, end + 2))
    return numbers, modules


def product_only(
    files: dict[Path, Coverage], root: Path, crates: Iterable[Path]
) -> dict[str, Coverage]:
    """Keeps what is under `src` in those crates' folders, and is compiled without `cfg(test)`."""
    kept = {}
    test_modules: set[Path] = set()
    sources = [path for crate in crates for path in crate.resolve().glob("src/**/*.rs")]
    for path in sources:
        lines, modules = find_tests(path.read_text(encoding="utf-8"))
        folder = path.parent if path.stem in ("lib", "main", "mod") else path.with_suffix("")
        test_modules.update(folder / name for name in modules)
        if path in files:
            files[path].drop(lines)
            kept[path] = files[path]
    return {
        path.relative_to(root).as_posix(): coverage
        for path, coverage in sorted(kept.items())
        if test_modules.isdisjoint([path.with_suffix(""), *path.parents])
    }
