"""Compares random lines with Quartz, Spring, Kubernetes' robfig/cron and systemd-analyze.

    ./dev differential schedules [--cases N] [--seed N]

A line that one side refuses must have no run on the other. AWS cannot be run, so its lines are
checked against Quartz, whose fields it documents. Debian's Spring is 4.3, which has no L, W or #.
The generators stay clear of the places where a peer is wrong; each says so.
"""

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from mcp_client import Client, ToolError

COUNT = 8
HERE = Path(__file__).parent / "schedulers"
JARS = "/usr/share/java/quartz2.jar:/usr/share/java/spring3-context.jar"
JARS += ":/usr/share/java/spring3-core.jar"
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
# Each zone, with wall times at which its clocks change or its year turns.
ZONES = {
    "America/New_York": ["2024-03-10T02:00", "2024-11-03T01:00"],
    "Europe/Berlin": ["2021-03-28T02:00", "2021-10-31T02:00"],
    "Asia/Kathmandu": ["2024-01-01T00:00", "2024-02-29T00:00"],
}
STEADY = ["Asia/Kathmandu"]


@dataclass
class Case:
    line: str
    start: datetime


def random_start(rng: random.Random, zones: list[str]) -> datetime:
    name = rng.choice(zones)
    # Never inside a repeated hour, from which Quartz and systemd go on in ways of their own.
    before = timedelta(minutes=rng.randint(1, rng.choice([200, 5000, 500_000])))
    start = (datetime.fromisoformat(rng.choice(ZONES[name])) - before).replace(
        tzinfo=ZoneInfo(name)
    )
    is_plain = start.utcoffset() == start.replace(fold=1).utcoffset()
    return start if is_plain else random_start(rng, zones)


def field(rng: random.Random, low: int, high: int, stars: float, *extras: str) -> str:
    if rng.random() < stars:
        return "*"
    first, last = rng.sample(range(low, high + 1), 2)
    if rng.random() < 0.9:
        first, last = sorted((first, last))
    step = rng.randint(1, 6)
    forms = [f"{first}", f"{first},{last}", f"{first}-{last}", f"{first}-{last}/{step}"]
    return rng.choice([*forms, f"{first}/{step}", f"*/{step}", *extras])


def clock(rng: random.Random) -> list[str]:
    return [field(rng, 0, 59, 0.05, "0", "30", "0", "30"), field(rng, 0, 23, 0.3, "1", "2", "1-3")]


def kubernetes(rng: random.Random) -> Case:
    month_day = field(rng, 1, 28, 0.4, "?", "*,3", "31", "L")
    weekday = field(rng, 0, 7, 0.4, "?", "mon-fri", "SUN,SAT", "1#2")
    line = " ".join([*clock(rng), month_day, field(rng, 1, 12, 0.7, "MAR-NOV"), weekday])
    if rng.random() < 0.05:
        line = rng.choice(["@weekly", "@midnight", "@hourly", "@every 1h30m", "@every 36h1.5s"])
    return Case(line, random_start(rng, list(ZONES)))


def quartz_fields(rng: random.Random) -> list[str]:
    # Quartz misreads W and L-n in a month that is too short for them.
    near = f"{rng.randint(1, 28)}W"
    back = f"L-{rng.randint(1, 20)}"
    day = rng.randint(1, 7)
    month_day = field(rng, 1, 31, 0.2, "L", "LW", near, back, f"{back}W")
    weekday = field(rng, 1, 7, 0.1, "L", f"{day}L", f"{day}#{rng.randint(1, 5)}", "FRI-MON", "0")
    days = rng.choices([(month_day, "?"), ("?", weekday), (month_day, weekday)], [10, 10, 1])[0]
    month = field(rng, 1, 12, 0.7, "MAR-NOV")
    return [*clock(rng), days[0], month, days[1], field(rng, 2020, 2030, 0.7, "2020-2030")]


def quartz(rng: random.Random) -> Case:
    second = field(rng, 0, 59, 0, "/20") if rng.random() < 0.2 else "0"
    fields = quartz_fields(rng)[: rng.choice([5, 6])]
    return Case(" ".join([second, *fields]), random_start(rng, list(ZONES)))


def aws(rng: random.Random) -> Case:
    return Case(" ".join(quartz_fields(rng)), random_start(rng, STEADY))


def spring(rng: random.Random) -> Case:
    # Before 5.3, steps over all days start at 0, no range starts at 7, and the search is short.
    weekday = field(rng, 0, 7, 0.4, "?", "MON-FRI").replace("*/", "0/").replace("7-", "0-")
    month_day = field(rng, 1, 28, 0.6, "?").replace("*/", "1/")
    month = field(rng, 1, 12, 0.7, "MAR-NOV")
    if weekday != "*" and month_day != "*":
        month_day = rng.choice(["1-7", "8-14", "10-20", "1/2"])
    return Case(" ".join(["0", *clock(rng), month_day, month, weekday]), random_start(rng, STEADY))


def systemd(rng: random.Random) -> Case:
    def part(low: int, high: int, stars: float, *extras: str) -> str:
        text = field(rng, low, high, stars, *extras).replace("-", "..")
        return text.replace("*/", f"{low}/") if rng.random() < 0.9 else text

    def bounded(low: int, high: int, stars: float, *extras: str) -> str:
        # Version 252 loses runs where a step with no end carries past midnight or New Year.
        return re.sub(r"^(\d+)/", rf"\1..{high}/", part(low, high, stars, *extras))

    first, last = rng.sample(DAYS, 2)
    weekdays = rng.choice(["", "", "", first, f"{first},{last}", f"{first}..{last}"])
    year = rng.choice(["", "*-", "*-", part(2020, 2030, 0, "24..40") + "-"])
    day = "-" + part(1, 31, 0.4) if rng.random() < 0.8 else "~" + part(1, 20, 0)
    date = rng.choice(["", year + bounded(1, 12, 0.7) + day])
    second = rng.choice(["", ":00", ":" + part(0, 59, 0)])
    hour = bounded(0, 23, 0.3, "1", "2", "1..3")
    time = f"{hour}:{part(0, 59, 0.05, '0', '30')}{second}"
    line = " ".join(filter(None, [weekdays, date, time]))
    if rng.random() < 0.05:
        line = rng.choice(["hourly", "weekly", "quarterly", "semiannually", "daily Asia/Tokyo"])
    # Which of a repeated hour's readings it takes depends on the last date that mktime was given.
    return Case(line, random_start(rng, STEADY if "~" in line else list(ZONES)))


def ask(command: list[str], cases: list[Case], prefix: str = "") -> list[list[int]]:
    questions = [
        f"{c.start.tzinfo}\t{c.start.timestamp():.0f}\t{COUNT}\t{prefix}{c.line}\n" for c in cases
    ]
    go = {"GOPATH": "/usr/share/gocode", "GO111MODULE": "off"}
    answers = subprocess.check_output(
        command, input="".join(questions), text=True, env=os.environ | go
    )
    return [[int(run) for run in answer.split()] for answer in answers.splitlines()]


def ask_systemd(case: Case) -> list[int]:
    start = f"--base-time=@{case.start.timestamp():.0f}"
    command = ["systemd-analyze", "calendar", f"--iterations={COUNT}", start, case.line]
    env = os.environ | {"TZ": str(case.start.tzinfo)}
    answer = subprocess.run(command, capture_output=True, text=True, env=env, check=False)
    runs = re.findall(r"\(in UTC\): \w+ (.*) UTC", answer.stdout)
    return [int(datetime.fromisoformat(run + "Z").timestamp()) for run in runs]


def java(dialect: str) -> list[str]:
    return ["java", "--class-path", JARS, str(HERE / "Runs.java"), dialect]


Peer = Callable[[list[Case]], list[list[int]]]
DIALECTS: dict[str, tuple[Callable[[random.Random], Case], Peer]] = {
    "kubernetes": (kubernetes, lambda cases: ask(["go", "run", str(HERE / "runs.go")], cases)),
    "quartz": (quartz, lambda cases: ask(java("quartz"), cases)),
    "aws": (aws, lambda cases: ask(java("quartz"), cases, prefix="0 ")),
    "spring": (spring, lambda cases: ask(java("spring"), cases)),
    "systemd": (systemd, lambda cases: [ask_systemd(case) for case in cases]),
}


def judge(client: Client, dialect: str, case: Case, theirs: list[int]) -> str:
    arguments = {"cron": case.line, "start_from": case.start.isoformat(), "count": COUNT}
    try:
        answer = client.call(
            "next_occurrence", dialect=dialect, timezone=str(case.start.tzinfo), **arguments
        )
        texts = answer["occurrences"]
    except ToolError as error:
        if "INVALID_RECURRENCE_PATTERN" not in str(error):
            raise
        texts = []
    if [datetime.fromisoformat(text).timestamp() for text in texts] == theirs:
        return "agree" if theirs else "agree on none"
    shown = [datetime.fromtimestamp(run, UTC).astimezone(case.start.tzinfo) for run in theirs]
    print(f"{dialect} {arguments}\n  ours   {texts}\n  theirs {[run.isoformat() for run in shown]}")
    return "differ"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=500, help="of each dialect")
    parser.add_argument("--seed", type=int, default=1975)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    failed = False
    with Client() as client:
        for dialect, (make, peer) in DIALECTS.items():
            cases = [make(rng) for _ in range(options.cases)]
            pairs = zip(cases, peer(cases), strict=True)
            tally = Counter(judge(client, dialect, case, theirs) for case, theirs in pairs)
            print(
                f"{dialect}: " + ", ".join(f"{n} {verdict}" for verdict, n in tally.most_common())
            )
            failed |= tally["differ"] > 0 or tally["agree"] < options.cases / 2
    sys.exit(failed)


if __name__ == "__main__":
    main()
