"""Read calendars as files of days off, and check the working days that they leave in March 2027.

Usage: check_calendar_samples.py FOLDER
"""

import argparse
import sys
from pathlib import Path

from mcp_client import Client, ToolError

# The month has 23 weekdays.
WORKING_DAYS = {"empty-rule.ics": 22, "observance.ics": 22}


def working_days(file: Path) -> int | str:
    month = {"start_date": "2027-03-01", "end_date": "2027-03-31", "holiday_calendar": "own"}
    with Client(env={"DAYSHIFT_CALENDARS": f"own={file.resolve()}"}) as client:
        try:
            return int(client.call("get_business_days", **month)["business_days"])
        except ToolError as error:
            return str(error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    right = 0
    for name, expected in WORKING_DAYS.items():
        got = working_days(folder / name)
        if got == expected:
            right += 1
        else:
            print(f"{name}: expected {expected} working days, got {got}")
    print(f"{right} of {len(WORKING_DAYS)} calendars are right")
    return 0 if right == len(WORKING_DAYS) else 1


if __name__ == "__main__":
    sys.exit(main())
