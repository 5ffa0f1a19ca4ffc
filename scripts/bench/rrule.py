"""Times Dayshift's RRULE engine beside python-dateutil, each in its own process.

Each side reads the rule's text and finds the same occurrences as moments in the rule's zone.

    ./dev bench rrule
"""

import argparse
import statistics
import subprocess
import sys
import timeit
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

ROOT = Path(__file__).resolve().parents[2]
TARGET = 20
AFTER = "2026-01-05T00:00:00Z"
THIS_YEAR = "20260105T093000"
YEARS_AGO = "20210104T093000"
RULES = [
    "FREQ=DAILY",
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,FR",
    "FREQ=WEEKLY;COUNT=500",
    "FREQ=MONTHLY;BYMONTHDAY=1,15",
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1",
    "FREQ=YEARLY;BYMONTH=11;BYDAY=4TH",
    "FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO",
    "FREQ=HOURLY;INTERVAL=4;BYDAY=MO,WE",
]


def theirs(text: str, count: int) -> list[float]:
    rule = rrulestr(text, tzids=ZoneInfo)
    return [moment.timestamp() for moment in rule.xafter(datetime.fromisoformat(AFTER), count)]


def ours(text: str, count: int) -> tuple[float, list[int]]:
    """The seconds that a call takes, and its occurrences."""
    example = ["cargo", "run", "-q", "--release", "-p", "dayshift-time", "--example", "bench_rrule"]
    output = subprocess.check_output([*example, text, AFTER, str(count)], cwd=ROOT)
    nanoseconds, *occurrences = map(int, output.split())
    return nanoseconds / 1e9, occurrences


def ratio(start: str, rule: str, count: int) -> float:
    text = f"DTSTART;TZID=America/New_York:{start}\nRRULE:{rule}"
    our_time, occurrences = ours(text, count)
    if occurrences != theirs(text, count):
        sys.exit(f"The answers differ for {text!r}")
    their_time = min(timeit.repeat(partial(theirs, text, count), number=5, repeat=30)) / 5
    times = f"{our_time * 1e6:7.1f} µs {their_time * 1e6:9.1f} µs"
    print(f"  {rule:46}{times} {their_time / our_time:7.0f}x")
    return their_time / our_time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10, help="occurrences of each rule")
    count = parser.parse_args().count
    means = []
    for title, start in [("A rule that starts now", THIS_YEAR), ("Five years old", YEARS_AGO)]:
        print(f"{f'{title}, next {count}':48}{'dayshift':>10} {'dateutil':>12}")
        means.append(statistics.geometric_mean(ratio(start, rule, count) for rule in RULES))
        print(f"  geometric mean {means[-1]:.0f}x (target {TARGET}x)")
    sys.exit(min(means) < TARGET)


if __name__ == "__main__":
    main()
