#!/usr/bin/env python3
"""Compares how Dayshift reads real calendars with `recurring-ical-events`.

The calendars are those that the tests of that package and of `icalendar` bring with them. Each is
pasted into next_occurrence, and read as a file of days off if all its events are whole days.
Exits 1 on any difference that is not explained below.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events
from harness import environment, program_path
from mcp_client import Client, ToolError

START = datetime(1971, 1, 1, tzinfo=UTC)
COUNT = 200
MOST_BYTES = 65_536

# Where Dayshift differs on purpose, and why.
SWAPPED = "the event ends before it starts, and the package swaps the two"
NO_ZONE = "the zone is neither known nor defined, and the package ignores it"
PERIOD = "a date in RDATE takes DTSTART's time, and the package takes midnight"
EXPLAINED = {
    "end_before_start_event.ics": SWAPPED,
    "issue_132_swapped_start_and_end.ics": SWAPPED,
    "issue_28_rrule_with_UTC_endinginZ.ics": "UNTIL is the last day's midnight in British summer",
    "issue_75_range_parameter.ics": "a date in UNTIL covers its whole day",
    "issue_1633_rdate_with_dates.ics": PERIOD,
    "issue_1633_rdate_with_dates_and_tzid.ics": PERIOD,
    "issue_178_custom_component_contains_other.ics": "there is no VCALENDAR",
    "issue_526_calendar_with_different_events.ics": NO_ZONE,
    "issue_526_calendar_with_event_subset.ics": NO_ZONE,
    "issue_526_calendar_with_events.ics": NO_ZONE,
    "issue_526_calendar_with_shuffeled_events.ics": NO_ZONE,
    "issue_722_missing_VTIMEZONE_custom.ics": NO_ZONE,
}


def files() -> list[Path]:
    folders = [
        Path(recurring_ical_events.__file__).parent / "test/calendars",
        Path(icalendar.__file__).parent / "tests/calendars",
    ]
    return [file for folder in folders for file in sorted(folder.glob("*.ics"))]


def instant(value: date) -> datetime:
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)


def events_of(file: Path) -> list[Any]:
    """The first occurrences that are not cancelled, or none if the package refuses the file."""
    try:
        calendar = icalendar.Calendar.from_ical(file.read_bytes())
        events = list(islice(recurring_ical_events.of(calendar).after(START), 5 * COUNT))
    except (ValueError, TypeError, KeyError, AttributeError):
        return []
    return [event for event in events if event.get("STATUS") != "CANCELLED"]


def compare_occurrences(client: Client, file: Path, events: list[Any]) -> str | None:
    starts = sorted({instant(event.start) for event in events})
    expected = [start for start in starts if start > START][:COUNT]
    text = file.read_bytes().decode(errors="replace")
    answer = client.call(
        "next_occurrence", rrule=text, start_from=START.isoformat(), timezone="UTC", count=COUNT
    )
    got = [datetime.fromisoformat(each) for each in answer["occurrences"]]
    return difference(set(got), set(expected))


def compare_days_off(file: Path, events: list[Any]) -> str | None:
    expected = set()
    for event in events:
        length = max((event.end - event.start).days, 1)
        expected |= {event.start + timedelta(days=n) for n in range(length)}
    last = max(event.start for event in events)
    got = set()
    with tempfile.TemporaryDirectory() as home:
        settings = environment(home, DAYSHIFT_CALENDARS=f"own={file}")
        for year in range(min(expected).year, min(last.year, 2100) + 1):
            # The command, since MCP cuts a year of daily events short.
            command = [program_path(), "--json", "list-holidays", "own", str(year)]
            ran = subprocess.run(command, check=False, env=settings, capture_output=True, text=True)
            if ran.returncode:
                return (ran.stdout + ran.stderr).strip()
            days = json.loads(ran.stdout)["holidays"]
            got |= {date.fromisoformat(day["date"]) for day in days}
    last = min(last, date(2100, 12, 31))
    return difference({day for day in got if day <= last}, {day for day in expected if day <= last})


def difference(got: set[Any], expected: set[Any]) -> str | None:
    extra, missing = (
        [str(each) for each in sorted(a)[:3]] for a in (got - expected, expected - got)
    )
    return f"extra {extra}, missing {missing}" if got != expected else None


def main() -> None:
    tally: Counter[tuple[str, str]] = Counter()
    with Client() as client, warnings.catch_warnings(action="ignore"):
        for file in files():
            events = events_of(file)
            uses = ["pasted"] if events and file.stat().st_size <= MOST_BYTES else []
            if events and not any(isinstance(event.start, datetime) for event in events):
                uses.append("days off")
            for use in uses:
                try:
                    if use == "pasted":
                        fault = compare_occurrences(client, file, events)
                    else:
                        fault = compare_days_off(file, events)
                except ToolError as error:
                    fault = str(error)
                verdict = "explained" if file.name in EXPLAINED else "different"
                tally[use, verdict if fault else "same"] += 1
                if fault:
                    print(f"{verdict}: {file.name}, {use}: {EXPLAINED.get(file.name, fault)}")
    for (use, verdict), count in sorted(tally.items()):
        print(f"{use}: {count} {verdict}")
    sys.exit(any(verdict == "different" for _, verdict in tally))


if __name__ == "__main__":
    main()
