#!/usr/bin/env python3
"""Compares every market's trading days and minutes with `exchange_calendars`, day by day.

A day that Dayshift has closed and that package has open is right if `holidays` has it closed too.
Exits 1 on any other difference.
"""

import argparse
import random
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import exchange_calendars  # type: ignore[import-untyped]
import holidays
from mcp_client import Client, ToolError

FIRST_YEAR = 2002
# Later years of most markets come from `holidays`, which estimates the lunar dates.
LAST_YEAR: int = type(exchange_calendars.get_calendar("XSHG")).bound_max().year
# Markets that keep another's days and hours.
TWINS = {"XNAS": "XNYS", "XNSE": "XBOM", "XSHE": "XSHG"}


def load(code: str) -> Any:
    kind = type(exchange_calendars.get_calendar(TWINS.get(code, code)))
    earliest = kind.bound_min()
    start = max(date(FIRST_YEAR, 1, 1), earliest.date() if earliest else date.min)
    return kind(start=str(start), end=f"{LAST_YEAR}-12-31")


def session_minutes(calendar: Any) -> dict[date, int]:
    schedule = calendar.schedule
    whole = (schedule["close"] - schedule["open"]).dt.total_seconds()
    pause = (schedule["break_end"] - schedule["break_start"]).dt.total_seconds()
    pause = pause.where(schedule["break_end"] < schedule["close"], 0)
    return {day.date(): int(seconds // 60) for day, seconds in (whole - pause).items()}


def listed_closed(code: str, day: date) -> bool:
    return code in holidays.list_supported_financial() and day in holidays.financial_holidays(code)


def compare_days(client: Client, code: str, calendar: Any) -> Iterator[tuple[str, str]]:
    """For each date and each half-year, whether it agrees, and what was found."""
    sessions = session_minutes(calendar)
    years = range(min(sessions).year, LAST_YEAR + 1)
    # A whole year's rows are too long for one answer.
    halves = [((1, 1), (6, 30)), ((7, 1), (12, 31))]
    for first, last in [(date(year, *a), date(year, *b)) for year in years for a, b in halves]:
        # Some sessions open the evening before.
        start = max(first - timedelta(days=1), date(years.start, 1, 1))
        hours = {"start_time": str(start), "end_time": f"{last}T23:59", "holiday_calendar": code}
        open_days = 0
        for row in client.call("calculate_business_hours", **hours)["breakdown"]:
            day = date.fromisoformat(row["date"])
            if not first <= day <= last:
                continue
            got = row["business_minutes"]
            open_days += got > 0
            verdict = "same" if got == sessions.get(day, 0) else "different"
            if verdict == "different" and got == 0 and listed_closed(code, day):
                verdict = "closed in holidays"
            yield verdict, f"{day}: {got} minutes, not {sessions.get(day, 0)}"
        dates = {"start_date": str(first), "end_date": str(last), "holiday_calendar": code}
        counted = client.call("get_business_days", **dates)["business_days"]
        yield "same" if counted == open_days else "different", f"from {first}: {counted} days"


def compare_edges(
    client: Client, code: str, calendar: Any, rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Opening and closing times, of some short days and some others, as read from Tokyo."""
    short = list(calendar.early_closes) + list(calendar.late_opens)
    days = rng.sample(short, min(len(short), 20)) + rng.sample(list(calendar.sessions), 40)
    for day in days:
        if listed_closed(code, day.date()):
            continue
        for edge in ("open", "close"):
            text = f"{code} {edge} on {day.date()}"
            try:
                got = client.call("parse_time", text=text, timezone="Asia/Tokyo")["iso"]
                gap = datetime.fromisoformat(got) - calendar.schedule.at[day, edge]
                yield "same" if gap == timedelta() else "different", f"{text}: {got}"
            except ToolError as error:
                yield "different", f"{text}: {error}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    rng = random.Random(parser.parse_args().seed)
    names = exchange_calendars.get_calendar_names(include_aliases=False)
    codes = sorted({*TWINS, *(name for name in names if name.isalpha())})
    tally: Counter[str] = Counter()
    with Client() as client, warnings.catch_warnings(action="ignore"):
        for code in codes:
            calendar = load(code)
            days = compare_days(client, code, calendar)
            for verdict, found in [*days, *compare_edges(client, code, calendar, rng)]:
                tally[verdict] += 1
                if verdict != "same":
                    print(f"{verdict}: {code} {found}")
    print(f"{len(codes)} markets, {FIRST_YEAR} to {LAST_YEAR}: {dict(tally)}")
    sys.exit(tally["different"] > 0)


if __name__ == "__main__":
    main()
