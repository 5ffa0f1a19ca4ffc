"""Reports the coverage of a test run, and fails if it is under what policy.toml asks.

`./dev coverage` runs this. Every file's gaps are written to `uncovered.txt` beside the profiles.
"""

import argparse
import json
import subprocess
import tomllib
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from measure import KINDS, Coverage, Position, merge, product_only
from workspace import published_crates

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORST_FILES = 12
# Not regions: each `?` is one, and code gets bent to avoid those that no test can reach.
CRITICAL_KINDS = ("lines", "functions", "branches")


def export(llvm: Path, run: Path) -> dict[str, Coverage]:
    """Reads the profiles that the programs of one run wrote."""
    merged = run / "merged.profdata"
    profiles = sorted((run / "profiles").glob("*.profraw"))
    subprocess.run(
        [llvm / "llvm-profdata", "merge", "-sparse", "-o", merged, *profiles], check=True
    )
    programs = (run / "programs").read_text().splitlines()
    command = [str(llvm / "llvm-cov"), "export", f"-instr-profile={merged}", "-skip-expansions"]
    command += [f"-object={program}" for program in programs]
    report = json.loads(subprocess.check_output(command))
    lcov = subprocess.check_output([*command, "-format=lcov", "-skip-functions"], text=True)
    (run / "lcov.info").write_text(lcov)
    files = merge(report["data"][0]["functions"], lcov)
    crates = [Path(crate["manifest_path"]).parent for crate in published_crates()]
    return product_only(files, ROOT, crates)


def tally(files: Iterable[Coverage], kind: str) -> tuple[int, int]:
    """How many positions of a kind were reached, and how many there are."""
    reached = [value for coverage in files for value in coverage.positions[kind].values()]
    return sum(reached), len(reached)


def ranges(lines: Iterable[int]) -> str:
    """Writes 1, 2, 3, 7 as `1-3, 7`."""
    groups = groupby(enumerate(sorted(set(lines))), lambda pair: pair[1] - pair[0])
    runs = [[line for _, line in group] for _, group in groups]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def starts(positions: Iterable[Position]) -> str:
    """Writes each as `line:column`."""
    return ", ".join(f"{position[0]}:{position[1]}" for position in positions)


def gaps(name: str, coverage: Coverage) -> str:
    """Names the lines that never ran, then what else was missed on the lines that did."""
    never = {position[0] for position in coverage.missed("lines")}
    regions = [position for position in coverage.missed("regions") if position[0] not in never]
    branches = [position for position in coverage.missed("branches") if position[0] not in never]
    rows = {
        "lines": ranges(never),
        "regions": starts(regions),
        "never true": starts(branch for branch in branches if branch[-1]),
        "never false": starts(branch for branch in branches if not branch[-1]),
    }
    return "\n".join([name, *(f"  {label}: {text}" for label, text in rows.items() if text)])


def misses(coverage: Coverage, kinds: Sequence[str] = KINDS) -> int:
    return sum(len(coverage.missed(kind)) for kind in kinds)


def failures(files: dict[str, Coverage], minimum: int, critical: Sequence[str]) -> list[str]:
    """Each way in which the coverage is under the policy."""
    found = []
    for kind in KINDS:
        reached, total = tally(files.values(), kind)
        if not total or reached * 100 < minimum * total:
            found.append(f"{reached} of {total} {kind} are covered, which is under {minimum}%")
    for name in critical:
        if name not in files or not files[name].positions["lines"]:
            found.append(f"{name} is listed as critical, but is missing or holds no compiled code")
        elif misses(files[name], CRITICAL_KINDS):
            found.append(f"a critical path is not covered whole: {gaps(name, files[name])}")
    return found


def table(files: dict[str, Coverage]) -> str:
    """One row for each crate, and the total."""
    crates = groupby(files.items(), lambda item: item[0].split("/")[1])
    groups = {crate: [coverage for _, coverage in items] for crate, items in crates}
    rows = [" " * 20 + "".join(f"{kind:>20}" for kind in KINDS)]
    for name, group in {**groups, "total": list(files.values())}.items():
        counts = (tally(group, kind) for kind in KINDS)
        cells = (f"{reached / total:.1%} of {total}" if total else "-" for reached, total in counts)
        rows.append(f"{name:20}" + "".join(f"{cell:>20}" for cell in cells))
    return "\n".join(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="the folder of llvm-cov and llvm-profdata")
    parser.add_argument("run", type=Path, help="the folder of `profiles/` and `programs`")
    options = parser.parse_args()
    policy = tomllib.loads((HERE / "policy.toml").read_text())
    files = export(options.llvm, options.run)

    worst = sorted(files.items(), key=lambda item: -misses(item[1]))
    uncovered = [gaps(name, coverage) for name, coverage in worst if misses(coverage)]
    listing = options.run / "uncovered.txt"
    listing.write_text("\n".join(uncovered) + "\n")
    print(*uncovered[:WORST_FILES], f"Every file's gaps are in {listing}\n", table(files), sep="\n")
    found = failures(files, policy["minimum"], policy["critical"])
    for failure in found:
        print(f"error: {failure}")
    return 1 if found else 0


if __name__ == "__main__":
    raise SystemExit(main())
