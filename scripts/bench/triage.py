#!/usr/bin/env python3
"""Times filing a report with 1,000 stored and with 100,000, as a ratio within one run.

Exits 1 if the larger store costs more than ten times the smaller. Filling it takes half an hour.
Set DAYSHIFT_DATABASE_URL to measure PostgreSQL, where it leaves two workspaces behind.
"""

import argparse
import itertools
import os
import random
import statistics
import sys
import time
import uuid
from collections.abc import Callable

from mcp_client import Client
from process_stats import peak_mib

SMALL = 1_000
SAMPLES = 300
MAX_BODY_CHARS = 100_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]


class Reports:
    """Made-up reports whose words follow Zipf's law, as those of real text do."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        self.vocabulary = [
            "".join(self.random.choices(SYLLABLES, k=self.random.randint(2, 4)))
            for _ in range(200_000)
        ]
        ranks = range(1, len(self.vocabulary) + 1)
        self.cumulative = list(itertools.accumulate(1 / (rank + 2.7) ** 1.1 for rank in ranks))

    def words(self, count: int) -> list[str]:
        return self.random.choices(self.vocabulary, cum_weights=self.cumulative, k=count)

    def usual(self) -> tuple[str, str]:
        """About 80 words, and one time in five a stack trace."""
        body = " ".join(self.words(min(2_000, int(self.random.lognormvariate(4, 0.8)))))
        if self.random.random() < 0.2:
            body += "\njava.lang.IllegalStateException: " + " ".join(self.words(4))
            for line in range(8):
                package, first, second, method = self.words(4)
                name = first.title() + second.title()
                body += f"\n\tat {package}.{name}.{method}({name}.java:{line + 10})"
        return " ".join(self.words(self.random.randint(4, 12))), body

    def longest(self) -> tuple[str, str]:
        return " ".join(self.words(20)), " ".join(self.words(MAX_BODY_CHARS // 4))[:MAX_BODY_CHARS]

    def commonest(self) -> tuple[str, str]:
        """Only words that thousands of other reports have, which is the index's worst case."""
        words = self.random.sample(self.vocabulary[:300], 250)
        return " ".join(words[:10]), " ".join(words[10:])


def file(client: Client, workspace: str, report: tuple[str, str]) -> float:
    """Files a report, and says how many seconds that took."""
    started = time.perf_counter()
    client.call("triage_report", workspace=workspace, title=report[0], body=report[1])
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=100_000, help="the larger store's size")
    large: int = parser.parse_args().reports
    reports = Reports()
    run = uuid.uuid4().hex[:8]
    kinds: list[tuple[str, Callable[[], tuple[str, str]], int]] = [
        ("usual", reports.usual, SAMPLES),
        ("commonest words", reports.commonest, SAMPLES // 10),
        ("longest", reports.longest, SAMPLES // 10),
    ]
    env = {"DAYSHIFT_DATABASE_URL": os.environ.get("DAYSHIFT_DATABASE_URL", "")}
    with Client(env=env) as first, Client(env=env) as second:
        stores = [(first, f"bench-{run}-small", SMALL), (second, f"bench-{run}-large", large)]
        for client, workspace, size in stores:
            for count in range(1, size + 1):
                file(client, workspace, reports.usual())
                if count % 10_000 == 0:
                    print(f"Filed {count:,} of {size:,}", file=sys.stderr)
        print(f"{'median ms':16} {SMALL:>9,} {large:>9,}  ratio  slowest")
        worst = 0.0
        for name, make, samples in kinds:
            # In turns, so that a busy machine slows both alike.
            pairs = [
                [file(client, workspace, report) for client, workspace, _ in stores]
                for report in (make() for _ in range(samples))
            ]
            few, many = (statistics.median(seconds) for seconds in zip(*pairs, strict=True))
            slowest = max(map(max, pairs))
            worst = max(worst, many / few)
            costs = f"{few * 1e3:9.1f} {many * 1e3:9.1f}"
            print(f"{name:16} {costs} {many / few:5.1f}x {slowest * 1e3:8.1f}")
        few = peak_mib(first.pid)
        many = peak_mib(second.pid)
        print(f"{'peak MiB':16} {few:9.1f} {many:9.1f} {many / few:5.1f}x")
    sys.exit(worst > 10)


if __name__ == "__main__":
    main()
