#!/usr/bin/env python3
"""Compares Dayshift's working days with numpy's and with Python's `holidays`, on seeded cases.

Exits 1 on any difference.
"""

import argparse
import random
import sys
import warnings
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, Literal

import holidays
import numpy as np
from holidays.holiday_base import HolidayBase
from mcp_client import Client, ToolError

# Dayshift gives these codes the meaning that callers of other time servers expect.
OWN_MEANING = {"AU", "CA", "UK", "VE"}
# Where the weekend has always been Saturday and Sunday, which is all that numpy can express.
NUMPY_CALENDARS = ["US", "GB-ENG", "DE-BY", "FR", "JP", "BR-SP", "AU-VIC", "ZA", "XNYS"]

# A tool, its arguments, a field of its answer, and what that should start with or equal.
Case = tuple[str, dict[str, Any], str, int | str]


def source(code: str, years: range | None = None) -> HolidayBase:
    entity, _, subdivision = code.partition("-")
    calendar: HolidayBase = getattr(holidays, entity)(subdiv=subdivision or None, years=years)
    return calendar


def numpy_cases(rng: random.Random, count: int) -> Iterator[Case]:
    """Counts and additions, with any weekend and extra days off."""
    days_off = {code: list(source(code, range(1992, 2100))) for code in NUMPY_CALENDARS}
    for _ in range(count):
        code = rng.choice(NUMPY_CALENDARS)
        start = date(2005, 1, 1) + timedelta(days=rng.randrange(25_000))
        weekend = rng.choice([[0, 6], rng.sample(range(7), rng.randint(1, 4))])
        extra = [start + timedelta(days=rng.randint(-40, 40)) for _ in range(rng.randrange(5))]
        week = [(monday_zero + 1) % 7 not in weekend for monday_zero in range(7)]
        oracle = np.busdaycalendar(weekmask=week, holidays=days_off[code] + extra)
        shared = {
            "timezone": "UTC",
            "holiday_calendar": code,
            "weekend": weekend,
            "holidays": [str(day) for day in extra],
        }

        end = start + timedelta(days=rng.randrange(rng.choice([10, 400, 9000])))
        counted = int(np.busday_count(start, end + timedelta(days=1), busdaycal=oracle))
        dates = {"start_date": str(start), "end_date": str(end)}
        yield "get_business_days", shared | dates, "business_days", counted

        amount = rng.choice([-1, 1]) * rng.randint(1, rng.choice([5, 1000]))
        roll: Literal["backward", "forward"] = "backward" if amount > 0 else "forward"
        reached = np.busday_offset(start, amount, roll=roll, busdaycal=oracle)
        step = {"time": f"{start}T10:00", "amount": amount, "unit": "business_days"}
        yield "add_time", shared | step, "result", f"{reached}T10:00"


def calendar_cases(rng: random.Random) -> Iterator[Case]:
    """A year of every country and region, with its own weekends and make-up days."""
    countries = holidays.list_supported_countries(include_aliases=False)
    regions = [f"{country}-{part}" for country, parts in countries.items() for part in parts]
    for code in sorted({*countries, *regions} - OWN_MEANING):
        year = rng.randint(max(source(code).start_year, 2012), 2027)
        calendar = source(code, range(year - 1, year + 2))
        first = date(year, 1, 1)
        last = date(year, 12, 31)
        dates = {"start_date": str(first), "end_date": str(last), "timezone": "UTC"}
        expected = calendar.get_working_days_count(first, last)
        yield "get_business_days", dates | {"holiday_calendar": code}, "business_days", expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=2000, help="of each kind against numpy")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    with warnings.catch_warnings(action="ignore"):
        cases = [*numpy_cases(rng, options.cases), *calendar_cases(rng)]
    differences = 0
    with Client() as client:
        for tool, arguments, field, expected in cases:
            try:
                got = client.call(tool, **arguments)[field]
            except ToolError as error:
                got = str(error)
            if not (got.startswith(str(expected)) if isinstance(got, str) else got == expected):
                differences += 1
                print(f"{tool} {arguments}\n  expected {expected}, got {got}")
    print(f"{len(cases) - differences} of {len(cases)} agree")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
