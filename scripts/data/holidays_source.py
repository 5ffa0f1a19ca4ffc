"""Reads every calendar of Python's `holidays`, and finds the years for which it is whole."""

from __future__ import annotations

import functools
import importlib
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from holidays.holiday_base import HolidayBase

FIRST_YEAR = 1901
LAST_YEAR = 2100
# A calendar's years are the unbroken run of whole ones around this.
ANCHOR_YEAR = 2026

# What a row says of its date. crates/dayshift-time/src/holiday/data.rs reads these letters.
HOLIDAY = "H"
OBSERVED = "O"  # Off only where substitute days are observed.
UNMOVED = "U"  # Off only where they are not.
HALF_DAY = "P"
MAKE_UP = "M"  # A weekend day that is worked.
WEEKEND = "W"  # From here on the weekend is the row's name: day numbers, 0 for Sunday.
ZONE = "Z"  # The row's name is a market's time zone.
# The names of these two are times of opening and closing, in minutes from the day's midnight.
REGULAR_HOURS = "R"  # A market's hours from here on.
DAY_HOURS = "E"  # This day's own hours. Without regular ones, the part of it that is worked.
DISPUTED = "D"  # A trading day on which another source has the market closed.

Row = tuple[str, str, date]

LUNAR_TABLES = {
    "balinese_saka": "_BalineseSakaLunar",
    "buddhist": "_BuddhistLunisolar",
    "chinese": "_ChineseLunisolar",
    "hebrew": "_HebrewLunisolar",
    "hindu": "_HinduLunisolar",
    "islamic": "_IslamicLunar",
    "mongolian": "_MongolianLunisolar",
    "tibetan": "_TibetanLunisolar",
}

years_past_a_table: set[int] = set()


@dataclass
class Days:
    """A calendar's rows, and the years that they cover."""

    first_year: int
    last_year: int
    rows: set[Row]


@functools.cache
def table_years(tables: type, holiday: str) -> range:
    found = (getattr(tables, name) for name in dir(tables) if name.startswith(f"{holiday}_DATES"))
    years = [year for table in found if isinstance(table, dict) for year in table]
    return range(min(years, default=0), max(years, default=0) + 1)


def watched(look_up: Callable[..., Any]) -> Callable[..., Any]:
    def watching(self: object, holiday: str, year: int, *args: Any, **kwargs: Any) -> Any:
        tables: type = type(self)
        known = table_years(tables, holiday)
        if ANCHOR_YEAR in known and year not in known:
            years_past_a_table.add(year)
        return look_up(self, holiday, year, *args, **kwargs)

    return watching


@functools.cache
def watch_lunar_tables() -> None:
    """Past the end of a table of lunar dates, `holidays` leaves the holiday out in silence."""
    for module, name in LUNAR_TABLES.items():
        tables = getattr(importlib.import_module(f"holidays.calendars.{module}"), name)
        for method in ("_get_holiday", "_get_holiday_set"):
            if hasattr(tables, method):
                setattr(tables, method, watched(getattr(tables, method)))


def weekends(calendar: HolidayBase, first_year: int, last_year: int) -> set[Row]:
    varies = type(calendar)._get_weekend is not HolidayBase._get_weekend
    day = date(first_year, 1, 1)
    last = date(last_year, 12, 31) if varies else day
    rows: set[Row] = set()
    current = None
    while day <= last:
        weekend = calendar._get_weekend(day)
        if weekend != current:
            rows.add((WEEKEND, "".join(sorted(str((each + 1) % 7) for each in weekend)), day))
        current = weekend
        day = day + timedelta(days=1)
    return rows


def spell(minutes: Iterable[int]) -> str:
    return " ".join(map(str, minutes))


def closing_minute(name: str) -> int | None:
    """When a half day ends, if its name says: "(from 1pm)" or "(markets close at 14:05 CET)"."""
    if "shortened by 3 hours" in name:
        return 14 * 60
    found = re.search(r"(?:from|close at|pause at) (\d+)(?::(\d+))? ?(p\.?m)?", name)
    if not found:
        return None
    hour = int(found[1]) % 12 + 12 if found[3] else int(found[1])
    return hour * 60 + int(found[2] or 0)


def read(entity: type[HolidayBase], subdivision: str | None, category: str = "public") -> Days:
    """The days of one country, subdivision or market."""
    watch_lunar_tables()
    years = range(max(entity.start_year, FIRST_YEAR), min(entity.end_year, LAST_YEAR) + 1)
    own = entity.default_language or ""
    language = own if own.startswith("en") else "en_US"

    def populate(categories: str, observed: bool = True) -> HolidayBase:
        with warnings.catch_warnings(action="ignore"):
            return entity(
                years=years,
                expand=False,
                subdiv=subdivision,
                language=language,
                categories=categories,
                observed=observed,
            )

    years_past_a_table.clear()
    observed = populate(category)
    broken = years_past_a_table | {years.start - 1, years.stop}
    first = max(year for year in broken if year < max(ANCHOR_YEAR, years.start)) + 1
    last = min(year for year in broken if year > ANCHOR_YEAR) - 1
    actual = populate(category, observed=False)

    worked = {day for day in observed.weekend_workdays if observed.is_weekend(day)}
    rows = {(MAKE_UP, "Make-up working day", day) for day in worked}
    for day in observed.keys() - worked:
        rows.add((HOLIDAY if day in actual else OBSERVED, observed[day], day))
    rows |= {(UNMOVED, actual[day], day) for day in actual.keys() - observed.keys() - worked}
    # China's half days are only for women, the young and soldiers.
    if "half_day" in entity.supported_categories and getattr(entity, "country", "") != "CN":
        halves = populate("half_day")
        for day in halves.keys() - observed.keys():
            rows.add((HALF_DAY, halves[day], day))
            if closing := closing_minute(halves[day]):
                rows.add((DAY_HOURS, spell([0, closing]), day))
    rows = {row for row in rows if first <= row[2].year <= last}
    return Days(first, last, rows | weekends(observed, first, last))
