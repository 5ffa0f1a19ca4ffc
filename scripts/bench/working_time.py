#!/usr/bin/env python3
"""Times the working-time tools over stdio, as ratios within one run.

Exits 1 if counting a century of business days costs more than ten times a decade.
"""

import statistics
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from mcp_client import Client

ROUNDS, CALLS = 9, 500


def days(last: str) -> tuple[str, dict[str, Any]]:
    return "get_business_days", {
        "start_date": "2000-01-01",
        "end_date": last,
        "holiday_calendar": "US",
    }


def meeting(*zones: str) -> tuple[str, dict[str, Any]]:
    return "find_meeting_times", {"participants": zones, "start_time": "2027-01-11"}


CALLS_TIMED: dict[str, tuple[str, dict[str, Any]]] = {
    "current time": ("get_current_time", {}),
    "a month of days": days("2000-01-31"),
    "a decade of days": days("2009-12-31"),
    "a century of days": days("2099-12-31"),
    "a week of hours": (
        "calculate_business_hours",
        {
            "start_time": "2027-01-11T10:00",
            "end_time": "2027-01-15T15:00",
            "holiday_calendar": "US",
        },
    ),
    "a year's holidays": ("list_holidays", {"calendar": "DE-BY", "year": 2027}),
    "a meeting": meeting("Europe/London", "Europe/Berlin", "America/New_York"),
    "a meeting with no window": meeting("Asia/Tokyo", "Europe/Berlin", "America/New_York"),
}


def server_seconds(client: Client) -> float:
    """The server's CPU time where Linux tells it, so that the client's own work is left out."""
    threads = list(Path(f"/proc/{client.pid}/task").glob("*/schedstat"))
    if not threads:
        return time.perf_counter()
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def main() -> None:
    samples: dict[str, list[float]] = {name: [] for name in CALLS_TIMED}
    with Client(env={"DEFAULT_TIMEZONE": "UTC"}) as client:
        for _ in range(ROUNDS):
            for name, (tool, arguments) in CALLS_TIMED.items():
                before = server_seconds(client)
                for _ in range(CALLS):
                    client.call(tool, **arguments)
                samples[name].append((server_seconds(client) - before) / CALLS)
    cost = {name: statistics.median(seconds) for name, seconds in samples.items()}
    for name, seconds in cost.items():
        print(f"{name:26} {seconds * 1e6:8.1f} µs {seconds / cost['current time']:6.1f}x")
    growth = cost["a century of days"] / cost["a decade of days"]
    print(f"A century costs {growth:.1f} times a decade")
    sys.exit(growth > 10)


if __name__ == "__main__":
    main()
