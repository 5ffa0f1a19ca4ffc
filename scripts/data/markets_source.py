"""Gives markets their trading days and hours, from Python's `exchange_calendars`.

That package has the closures that were announced up to its release. `holidays` names them, and
supplies the years before and after, since it goes on estimating lunar dates.
"""

from __future__ import annotations

import functools
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import exchange_calendars  # type: ignore[import-untyped]
import holidays_source as source
from holidays_source import Days, Row

# The package's lists of one-off and lunar closures are whole for every market from this year on.
FIRST_YEAR = 2002
# Shanghai's closures are listed by hand, for as many years as have been announced.
LAST_ANNOUNCED_YEAR: int = exchange_calendars.get_calendar("XSHG").bound_max().year
# Its tables of lunar dates end here.
LAST_YEAR = 2049

# Our code, where the package has the market under another or has only one that keeps its days.
SOURCE_CODES = {
    "ENX": "XPAR",
    "XATH": "ASEX",
    "XCME": "CMES",
    "XJPX": "XTKS",
    "XNAS": "XNYS",
    "XNSE": "XBOM",
    "XSHE": "XSHG",
}
# The markets that `holidays` lacks, and the names that find them.
NAMES = {
    "AIXK": ["Astana International Exchange", "AIX"],
    "IEPA": ["ICE Futures US", "ICE US"],
    "XBDA": ["Bermuda Stock Exchange", "BSX"],
    "XBEL": ["Belgrade Stock Exchange", "BELEX"],
    "XBRA": ["Bratislava Stock Exchange"],
    "XBSE": ["Bucharest Stock Exchange", "BVB"],
    "XCBF": ["Cboe Futures Exchange", "CFE"],
    "XCYS": ["Cyprus Stock Exchange"],
    "XDUS": ["Düsseldorf Stock Exchange"],
    "XEEE": ["European Energy Exchange", "EEX"],
    "XEUR": ["Eurex"],
    "XHAM": ["Hamburg Stock Exchange"],
    "XLIM": ["Lima Stock Exchange", "BVL"],
    "XLIT": ["Nasdaq Vilnius"],
    "XLUX": ["Luxembourg Stock Exchange", "LuxSE"],
    "XMOS": ["Moscow Exchange", "MOEX"],
    "XRIS": ["Nasdaq Riga"],
    "XSGO": ["Santiago Stock Exchange"],
    "XSTU": ["Stuttgart Stock Exchange"],
    "XTAE": ["Tel Aviv Stock Exchange", "TASE"],
}
# Where `holidays` knows of closures that the package lacks: elections, typhoons, new holidays.
# Elsewhere a day that only `holidays` has closed is open, and marked as disputed.
MORE_CLOSURES = {"XBOG", "XIDX", "XJSE", "XKLS", "XKRX", "XMEX", "XPHS", "XTAI", "XTAL", "XTSE"}
RENAMED_ZONES = {"Asia/Tel_Aviv": "Asia/Jerusalem"}

# Each opening and closing, in minutes from the session's midnight.
Minutes = tuple[int, ...]


@dataclass
class Exchange:
    """What the package says of one market."""

    zone: str
    first_year: int
    last_year: int
    sessions: dict[date, Minutes]
    names: dict[date, str]
    calendar: Any

    def regular_hours(self, day: date) -> Minutes:
        calendar = self.calendar
        changes = (
            calendar.open_times,
            calendar.break_start_times,
            calendar.break_end_times,
            calendar.close_times,
        )
        minutes = []
        for each in filter(None, changes):
            in_force = [time for since, time in each if since is None or since.date() <= day]
            time = in_force[-1] if in_force else each[0][1]
            if time:
                minutes.append(time.hour * 60 + time.minute)
        minutes[0] += calendar.open_offset * 24 * 60
        return tuple(minutes)

    def hours_until(self, day: date, closing: int) -> Minutes:
        """The hours of a day that closes early, in a year that the package does not reach."""
        within = min(max(day, date(self.first_year, 1, 1)), date(self.last_year, 12, 31))
        before = [minute for minute in self.regular_hours(within) if minute < closing]
        return (*before, closing) if len(before) % 2 else tuple(before)


def source_code(code: str) -> str | None:
    """The package's code for a market, if it has one."""
    own = SOURCE_CODES.get(code, code)
    return own if own in exchange_calendars.get_calendar_names(include_aliases=False) else None


def sessions_of(calendar: Any) -> dict[date, Minutes]:
    schedule = calendar.schedule
    columns = []
    for name in ("open", "break_start", "break_end", "close"):
        wall = schedule[name].dt.tz_convert(calendar.tz).dt.tz_localize(None)
        columns.append((wall - schedule.index).dt.total_seconds() / 60)
    sessions = {}
    for day, start, pause, resume, end in zip(schedule.index, *columns, strict=True):
        # A session with no break has NaN for it.
        times = (start, pause, resume, end) if start < pause < resume < end else (start, end)
        sessions[day.date()] = tuple(map(int, times))
    return sessions


@functools.cache
def exchange(code: str) -> Exchange:
    kind = type(exchange_calendars.get_calendar(code))
    earliest = kind.bound_min()
    latest = kind.bound_max()
    first_year = max(FIRST_YEAR, earliest.year if earliest else FIRST_YEAR)
    last_year = min(LAST_YEAR, latest.year if latest else LAST_YEAR)
    start = max(date(first_year, 1, 1), earliest.date() if earliest else date.min)
    end = date(last_year, 12, 31)
    with warnings.catch_warnings(action="ignore"):
        calendar = kind(start=str(start), end=str(end))
        rules = calendar.regular_holidays
        named = rules.holidays(str(start), str(end), return_name=True).items() if rules else []
    names = {day.date(): name for day, name in named}
    zone = RENAMED_ZONES.get(str(calendar.tz), str(calendar.tz))
    return Exchange(zone, first_year, last_year, sessions_of(calendar), names, calendar)


def days_of(first_year: int, last_year: int) -> list[date]:
    first = date(first_year, 1, 1)
    return [first + timedelta(days=n) for n in range((date(last_year, 12, 31) - first).days + 1)]


def own_weekends(market: Exchange) -> set[Row]:
    """For each year, the weekdays on which the market hardly ever trades."""
    traded = Counter((day.year, day.isoweekday() % 7) for day in market.sessions)
    rows: set[Row] = set()
    current = None
    for year in range(market.first_year, market.last_year + 1):
        weekend = "".join(str(number) for number in range(7) if traded[year, number] < 26)
        if weekend != current:
            rows.add((source.WEEKEND, weekend, date(year, 1, 1)))
        current = weekend
    return rows


def closures(code: str, market: Exchange, days: list[date], known: set[Row]) -> set[Row]:
    """The rows that make just the market's sessions working days."""
    weekends = sorted((day, name) for kind, name, day in known if kind == source.WEEKEND)
    off = {row[2]: row for row in known if row[0] in (source.HOLIDAY, source.OBSERVED)}
    rows: set[Row] = set()
    for day in days:
        weekend = [name for since, name in weekends if since <= day][-1]
        is_weekend = str(day.isoweekday() % 7) in weekend
        if day not in market.sessions:
            if day in off:
                kind, name, _ = off[day]
                rows.add((kind, name.replace(" (estimated)", "").replace(", estimated", ""), day))
            elif not is_weekend:
                rows.add((source.HOLIDAY, market.names.get(day, "Market closed"), day))
        elif is_weekend:
            rows.add((source.MAKE_UP, "Make-up working day", day))
        elif day in off and code in MORE_CLOSURES:
            rows.add(off[day])
        elif day in off:
            rows.add((source.DISPUTED, off[day][1], day))
    return rows


def length(minutes: Minutes) -> int:
    return sum(minutes[1::2]) - sum(minutes[::2])


def hours(market: Exchange, names: dict[date, str]) -> set[Row]:
    """The regular hours from each change on, the days that differ, and which of those are short."""
    usual: defaultdict[tuple[int, int], Counter[Minutes]] = defaultdict(Counter)
    for day, minutes in market.sessions.items():
        usual[day.year, day.weekday()][minutes] += 1
    rows: set[Row] = set()
    current = None
    for day, minutes in market.sessions.items():
        regular = market.regular_hours(day)
        if regular != current:
            since = day if current else date(market.first_year, 1, 1)
            rows.add((source.REGULAR_HOURS, source.spell(regular), since))
        current = regular
        if minutes == regular:
            continue
        rows.add((source.DAY_HOURS, source.spell(minutes), day))
        # Tel Aviv closes early on one day of every week, which is no half day.
        [(weekly, _)] = usual[day.year, day.weekday()].most_common(1)
        if length(minutes) < length(regular) and minutes != weekly:
            unnamed = "Early close" if minutes[-1] < regular[-1] else "Late open"
            rows.add((source.HALF_DAY, names.get(day, unnamed), day))
    return rows


def with_sessions(code: str, listed: Days | None) -> Days:
    """A market's days: those that `holidays` has `listed`, corrected and given their hours."""
    own = source_code(code)
    if own is None:
        assert listed, f"exchange_calendars no longer has {code}"
        return listed
    market = exchange(own)
    if listed is None:
        listed = Days(market.first_year, market.first_year - 1, own_weekends(market))
    first_year = min(listed.first_year, market.first_year)
    last_year = max(listed.last_year, market.last_year)
    # For the CME, `holidays` closes days on which only some products rest.
    has_later_years = listed.last_year >= market.last_year and code != "XCME"
    until = min(market.last_year, LAST_ANNOUNCED_YEAR) if has_later_years else market.last_year

    first_day = date(first_year, 1, 1)
    weekends = {row for row in listed.rows if row[0] == source.WEEKEND}
    earliest = min(weekends, key=lambda row: row[2])
    weekends = weekends - {earliest} | {(source.WEEKEND, earliest[1], first_day)}
    rows = weekends | {(source.ZONE, market.zone, first_day)}
    rows |= closures(code, market, days_of(market.first_year, until), listed.rows | weekends)

    # Markets do not open on the weekend days that a government has offices work.
    replaced = (source.WEEKEND, source.MAKE_UP)
    for kind, name, day in listed.rows:
        last_replaced = market.last_year if kind in (source.HALF_DAY, source.DAY_HOURS) else until
        if kind in replaced or market.first_year <= day.year <= last_replaced:
            continue
        if kind == source.DAY_HOURS:
            name = source.spell(market.hours_until(day, int(name.split()[-1])))
        rows.add((kind, name, day))

    closed = {day for kind, _, day in rows if kind in (source.HOLIDAY, source.OBSERVED)}
    halves = {
        day: name.split(" (")[0] for kind, name, day in listed.rows if kind == source.HALF_DAY
    }
    for row in hours(market, halves):
        if row[0] == source.REGULAR_HOURS or row[2] not in closed:
            rows.add(row)
    return Days(first_year, last_year, rows)
