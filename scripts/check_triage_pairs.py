"""File pairs of reports, and check that the two merge if and only if they are one bug.

Usage: check_triage_pairs.py PAIRS.jsonl

Each line has an `id`, the reports `a` and `b`, and whether they are the `same` bug.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import environment, program_path


def is_merged(home: str, report: dict[str, str]) -> bool:
    settings = environment(home, DAYSHIFT_WORKSPACE="pairs")
    flags = [f"--{name.replace('_', '-')}={report[name]}" for name in report if name != "title"]
    command = [program_path(), "--json", "triage", "report", *flags, "--", report["title"]]
    ran = subprocess.run(command, env=settings, stdout=subprocess.PIPE, check=True)
    return bool(json.loads(ran.stdout)["merged"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    arguments = parser.parse_args()
    pairs = [json.loads(line) for line in arguments.pairs.read_bytes().splitlines()]
    right = 0
    for pair in pairs:
        with tempfile.TemporaryDirectory() as home:
            is_merged(home, pair["a"])
            merged = is_merged(home, pair["b"])
        if merged == pair["same"]:
            right += 1
        else:
            print(f"{pair['id']}: {'two bugs were merged' if merged else 'one bug was split'}")
    print(f"{right} of {len(pairs)} pairs are right")
    return 0 if pairs and right == len(pairs) else 1


if __name__ == "__main__":
    sys.exit(main())
