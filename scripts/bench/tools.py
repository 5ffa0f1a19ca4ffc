#!/usr/bin/env python3
"""Measures the server's CPU time for each time tool's typical call, after its first use.

Each is shown against `get_current_time` in the same run, and a century of business days against a
decade. Each figure is the median of the rounds. Needs Linux.
"""

import argparse
import statistics
import time
from typing import Any

from mcp_client import Client
from process_stats import cpu_seconds

BASELINE = "get_current_time"
DECADE = "a decade of business days"
CENTURY = "a century of business days"
CENTURY_START = {"start_date": "2000-01-01", "timezone": "UTC", "holiday_calendar": "US"}
AT = {"time": "2027-03-12T15:30:00", "timezone": "America/New_York"}
WEEK = {"start_time": "2027-03-08T00:00:00", "end_time": "2027-03-13T00:00:00", "timezone": "UTC"}

# A label is a tool's name, and then whatever tells its calls apart.
CALLS: dict[str, dict[str, Any]] = {
    BASELINE: {"timezone": "Asia/Tokyo"},
    "get_current_time of a city": {"timezone": "San Francisco"},
    "echo": {"text": "hello"},
    "time": {"timezone": "Asia/Tokyo"},
    "get_server_info": {},
    "convert_time": {
        "source_timezone": "Europe/London",
        "time": "09:30",
        "target_timezone": "Asia/Tokyo",
    },
    "convert_timezone": {
        "time": AT["time"],
        "from_timezone": "Europe/London",
        "to_timezone": "Asia/Tokyo",
    },
    "get_timezone_info": {"timezone": "Europe/Berlin"},
    "add_time": {**AT, "amount": 3, "unit": "months"},
    "add_time in business days": {
        **AT,
        "amount": 10,
        "unit": "business_days",
        "holiday_calendar": "US",
    },
    "subtract_time": {**AT, "amount": 90, "unit": "minutes"},
    "calculate_duration": WEEK,
    "days_until": {"target_date": "2030-01-01", "timezone": "UTC"},
    "format_time": {**AT, "format": "custom", "custom_format": "EEEE, MMMM do yyyy 'at' h:mm a"},
    "parse_time": {"text": "next Friday at 3pm", "timezone": "America/New_York"},
    "parse_time of a period": {"text": "last 7 days", "timezone": "America/New_York"},
    "parse_time of a range": {"text": "tomorrow 10 to 2pm", "timezone": "America/New_York"},
    "get_business_days": {
        "start_date": "2027-05-01",
        "end_date": "2027-05-31",
        "timezone": "Europe/Berlin",
        "holiday_calendar": "DE-BY",
    },
    "calculate_business_hours": WEEK,
    "list_holidays": {"calendar": "US", "year": 2027},
    "find_meeting_times": {
        **WEEK,
        "participants": [{"timezone": "Europe/Berlin"}, {"timezone": "America/New_York"}],
        "duration_minutes": 30,
    },
    "find_meeting_times with no shared hours": {
        **WEEK,
        "participants": ["Asia/Tokyo", "Europe/Berlin", "America/New_York"],
    },
    "next_occurrence": {"pattern": "weekly", "day_of_week": 1, "time": "09:00", "timezone": "UTC"},
    "next_occurrence by cron": {"cron": "30 9 * * MON-FRI", "timezone": "Europe/Berlin"},
    "next_occurrence by Quartz or Spring": {"cron": "0 15 10 ? * FRI#3", "timezone": "Asia/Tokyo"},
    "next_occurrence by AWS": {"cron": "cron(45 6 L * ? 2020-2199)", "timezone": "UTC"},
    "next_occurrence by systemd": {"cron": "OnCalendar=Mon..Fri 09:00", "timezone": "Asia/Tokyo"},
    "next_occurrence by rrule": {
        "rrule": "DTSTART:20260105T090000\nRRULE:FREQ=MONTHLY;BYDAY=-1FR",
        "timezone": "Europe/Berlin",
    },
    f"get_business_days: {DECADE}": {**CENTURY_START, "end_date": "2009-12-31"},
    f"get_business_days: {CENTURY}": {**CENTURY_START, "end_date": "2099-12-31"},
}


def tool_of(label: str) -> str:
    return label.split()[0].removesuffix(":")


def cpu_us_per_call(client: Client, label: str, calls: int) -> float:
    before = cpu_seconds(client.pid)
    for _ in range(calls):
        client.call(tool_of(label), **CALLS[label])
    return (cpu_seconds(client.pid) - before) / calls * 1e6


def first_call_ms(label: str) -> float:
    """What a fresh server takes to answer, with whatever it must load first."""
    with Client() as client:
        started = time.perf_counter()
        client.call(tool_of(label), **CALLS[label])
        return (time.perf_counter() - started) * 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--calls", type=int, default=300, help="calls of each kind in each round")
    options = parser.parse_args()
    if min(options.rounds, options.calls) < 1:
        parser.error("--rounds and --calls must be at least 1")

    with Client(env={"DAYSHIFT_TOOLSETS": "time"}) as client:
        offered = {tool["name"] for tool in client.request("tools/list")["tools"]}
        if differing := offered ^ set(map(tool_of, CALLS)):
            raise SystemExit(
                f"CALLS and the time toolset differ in: {', '.join(sorted(differing))}"
            )
        for label in CALLS:
            cpu_us_per_call(client, label, 1)
        rounds = [
            {label: cpu_us_per_call(client, label, options.calls) for label in CALLS}
            for _ in range(options.rounds)
        ]
    cost = {label: statistics.median(costs[label] for costs in rounds) for label in CALLS}

    print(f"| call | CPU a call, µs | against {BASELINE} | first call, ms |")
    print("| --- | --: | --: | --: |")
    for label, micros in cost.items():
        first = statistics.median(first_call_ms(label) for _ in range(options.rounds))
        print(f"| {label} | {micros:,.1f} | {micros / cost[BASELINE]:.1f}x | {first:.1f} |")
    ratio = cost[f"get_business_days: {CENTURY}"] / cost[f"get_business_days: {DECADE}"]
    print(f"\nThe cost of {CENTURY} is {ratio:.1f}x that of {DECADE}.")


if __name__ == "__main__":
    main()
