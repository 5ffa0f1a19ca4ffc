"""Compares random RRULEs and additions with python-dateutil, and cron lines with cronsim.

    ./dev differential recurrence [--cases N] [--seed N]

The generators stay clear of the places where a peer is wrong or departs from RFC 5545; each says so.
"""

import argparse
import random
import signal
import sys
import zoneinfo
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from cronsim import CronSim, CronSimError
from dateutil.relativedelta import relativedelta
from dateutil.rrule import rrulestr
from mcp_client import Client, ToolError

COUNT = 12
PATIENCE_SECONDS = 0.2
WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
# How far past its start each frequency is asked about.
REACH = {
    "YEARLY": timedelta(days=3000),
    "MONTHLY": timedelta(days=900),
    "WEEKLY": timedelta(days=200),
    "DAILY": timedelta(days=40),
    "HOURLY": timedelta(days=2),
    "MINUTELY": timedelta(hours=2),
    "SECONDLY": timedelta(minutes=2),
}
# Each zone, with wall times at which its clocks change or its year turns.
ZONES = {
    "America/New_York": ["2024-03-10T02:00", "2024-11-03T01:00"],
    "Europe/Berlin": ["2021-03-28T02:00", "2021-10-31T02:00"],
    "America/Santiago": ["2023-09-03T00:00", "2023-04-01T23:00"],
    "Australia/Lord_Howe": ["2022-10-02T02:00", "2022-04-03T01:30"],
    "Asia/Kathmandu": ["2021-01-01T00:00", "2025-01-01T00:00"],
}


@dataclass
class Case:
    tool: str
    arguments: dict[str, Any]
    expected: Callable[[], list[float]]


def random_start(rng: random.Random, reach: timedelta, zones: Iterable[str] = ZONES) -> datetime:
    name = rng.choice(list(zones))
    wall = datetime.fromisoformat(rng.choice(ZONES[name])) - reach * rng.uniform(-0.2, 1)
    if rng.random() < 0.3 and reach.days:
        wall = datetime.combine(wall, datetime.fromisoformat(rng.choice(ZONES[name])).time())
    return wall.replace(microsecond=0, tzinfo=zoneinfo.ZoneInfo(name))


def some(rng: random.Random, values: Iterable[object], most: int = 4) -> str:
    return ",".join(map(str, rng.sample(list(values), rng.randint(1, most))))


def signed(most: int) -> list[int]:
    return [number for number in range(-most, most + 1) if number]


def random_rule(rng: random.Random, frequency: str, start: datetime) -> dict[str, object]:
    choices: dict[str, object] = {
        "INTERVAL": rng.choice([2, 3, 5, 7, 18, 45]),
        "WKST": rng.choice(WEEKDAYS),
        "BYMONTH": some(rng, range(1, 13), 8),
        "BYDAY": some(rng, WEEKDAYS),
        "BYHOUR": some(rng, [0, 1, 2, 3, 9, 17, 23]),
        "BYMINUTE": some(rng, range(60)),
        "BYSECOND": some(rng, range(60)),
        "BYSETPOS": some(rng, [1, -1, 2, -2, 3]),
    }
    if frequency != "WEEKLY":
        choices["BYMONTHDAY"] = some(rng, signed(31), 8)
    if frequency in ("YEARLY", "HOURLY"):
        choices["BYYEARDAY"] = some(rng, signed(366), 8)
    if frequency in ("YEARLY", "MONTHLY") and rng.random() < 0.4:
        # All are numbered: dateutil intersects numbered weekdays with plain ones.
        choices["BYDAY"] = some(rng, [f"{n}{day}" for n in signed(5) for day in WEEKDAYS])
    rule = {name: value for name, value in choices.items() if rng.random() < 0.25}
    if frequency == "YEARLY" and rng.random() < 0.4:
        # dateutil takes the whole week if there is no BYDAY, and cuts weeks at New Year.
        cuts = "INTERVAL" in rule or "BYSETPOS" in rule
        weeks = [2, 20, 50, -3, -30] if cuts else [1, 2, 20, 52, 53, -1, -2]
        rule |= {"BYWEEKNO": some(rng, weeks), "BYDAY": some(rng, WEEKDAYS)}
    if frequency == "WEEKLY" and "BYSETPOS" in rule:
        # dateutil leaves the days before DTSTART out of the first week's positions.
        rule["WKST"] = WEEKDAYS[start.weekday()]
    if rng.random() < 0.2:
        rule["COUNT"] = rng.randint(1, 60)
    return rule


def rrule_case(rng: random.Random) -> Case:
    frequency, reach = rng.choice(list(REACH.items()))
    start = random_start(rng, reach)
    after = start.astimezone(UTC) + reach * rng.uniform(-0.2, 1)
    parts = {"FREQ": frequency, **random_rule(rng, frequency, start)}
    rule = ";".join(f"{name}={value}" for name, value in parts.items())
    text = f"DTSTART;TZID={start.tzinfo}:{start:%Y%m%dT%H%M%S}\nRRULE:{rule}"
    until = float("inf")
    if "COUNT" not in parts and rng.random() < 0.2:
        until = int((after + reach * rng.random()).timestamp())
        text += f";UNTIL={datetime.fromtimestamp(until, UTC):%Y%m%dT%H%M%SZ}"

    def expected() -> list[float]:
        # dateutil gives wall times, which a clock change can merge or put out of order.
        found: set[float] = set()
        for wall in rrulestr(rule, dtstart=start):
            earliest = min(wall.timestamp(), wall.replace(fold=1).timestamp())
            if earliest > until or sum(moment < earliest for moment in found) >= COUNT:
                break
            if after.timestamp() < wall.timestamp() <= until:
                found.add(wall.timestamp())
        return sorted(found)[:COUNT]

    arguments = {"rrule": text, "start_from": after.isoformat(), "count": COUNT}
    return Case("next_occurrence", arguments, expected)


def cron_field(rng: random.Random, low: int, high: int, stars: float, *extras: str) -> str:
    if rng.random() < stars:
        return "*"
    first, last = sorted(rng.sample(range(low, high + 1), 2))
    step = rng.randint(2, 6)
    listed = some(rng, range(low, high + 1))
    return rng.choice([listed, f"{first}-{last}", f"{first}-{last}/{step}", f"*/{step}", *extras])


def cron_case(rng: random.Random) -> Case:
    # cronsim loses runs where the clocks change by half an hour, or at midnight.
    zones = [name for name in ZONES if name not in ("Australia/Lord_Howe", "America/Santiago")]
    start = random_start(rng, rng.choice([timedelta(hours=3), timedelta(days=9)]), zones)
    start = start.astimezone(UTC).astimezone(start.tzinfo)
    fields = [
        cron_field(rng, 0, 59, 0.1, "0", "30"),
        cron_field(rng, 0, 23, 0.3, "0", "1", "2", "23"),
        cron_field(rng, 1, 31, 0.6, "L", "LW"),
        cron_field(rng, 1, 12, 0.7, "MAR-NOV"),
        cron_field(rng, 0, 7, 0.6, "MON-FRI", "5L", "0#2"),
    ]
    line = " ".join(fields)
    arguments = {"cron": line, "start_from": start.isoformat(), "timezone": str(start.tzinfo)}

    def expected() -> list[float]:
        # From inside a repeated hour, cronsim may offer a first reading that has passed.
        later = (run.timestamp() for run in CronSim(line, start))
        return list(islice((run for run in later if run > start.timestamp()), COUNT))

    return Case("next_occurrence", {**arguments, "count": COUNT}, expected)


def addition_case(rng: random.Random) -> Case:
    start = random_start(rng, timedelta(days=40))
    months = rng.choice([0, 1, 13])
    days = rng.randint(1, 40)
    minutes = rng.randint(0, 3000)
    tool, sign = rng.choice([("add_time", 1), ("subtract_time", -1)])
    arguments = {
        "time": f"{start:%Y-%m-%dT%H:%M:%S}",
        "duration": rng.choice(["P{}M{}DT{}M", "{} months {}d {}m"]).format(months, days, minutes),
        "timezone": str(start.tzinfo),
    }
    start = start.astimezone(UTC).astimezone(start.tzinfo)
    moved = start + relativedelta(months=sign * months, days=sign * days)
    return Case(tool, arguments, lambda: [moved.timestamp() + sign * minutes * 60])


def give_up(*_: object) -> None:
    raise TimeoutError


def judge(client: Client, case: Case) -> str:
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
        try:
            expected = case.expected()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return "too slow for the peer"
    except (ValueError, CronSimError):
        expected = []
    try:
        answer = client.call(case.tool, **case.arguments)
        texts = answer["occurrences"] if "occurrences" in answer else [answer["result"]]
    except ToolError as error:
        if "can never fire" not in str(error):
            raise
        texts = []
    if [datetime.fromisoformat(text).timestamp() for text in texts] == expected:
        return "agree" if expected else "agree on none"
    theirs = [datetime.fromtimestamp(moment, UTC).isoformat() for moment in expected]
    print(f"{case.tool} {case.arguments}\n  ours   {texts}\n  theirs {theirs}")
    return "differ"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=500, help="of each kind")
    parser.add_argument("--seed", type=int, default=5545)
    options = parser.parse_args()
    zoneinfo.reset_tzpath([])  # The pinned tzdata, not the host's.
    signal.signal(signal.SIGVTALRM, give_up)
    rng = random.Random(options.seed)
    failed = False
    with Client() as client:
        for kind, make in [("rrule", rrule_case), ("cron", cron_case), ("add", addition_case)]:
            tally = Counter(judge(client, make(rng)) for _ in range(options.cases))
            print(f"{kind}: " + ", ".join(f"{n} {verdict}" for verdict, n in tally.most_common()))
            failed |= tally["differ"] > 0 or tally["agree"] < options.cases / 2
    sys.exit(failed)


if __name__ == "__main__":
    main()
