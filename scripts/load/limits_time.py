"""The time tools' limits that no schema shows, with the arguments that make them slowest."""

from datetime import date, timedelta
from typing import Any

from meter import Meter, Served
from programs import expect

CALENDARS = ["US", "DE-BY", "GB-SCT", "FR", "IT", "CA-QC", "BR", "AT", "AU-NSW", "CH-ZH", "MX"]
ZONES = [
    "Lord Howe",
    "Casablanca",
    "New York",
    "Berlin",
    "Santiago",
    "Pacific/Chatham",
    "Kathmandu",
]
EVERY_SECOND = ";".join(
    f"{part}={','.join(map(str, range(most)))}"
    for part, most in (("BYHOUR", 24), ("BYMINUTE", 60), ("BYSECOND", 60))
)


def days(count: int, step: int = 3) -> list[str]:
    return [str(date(2027, 1, 1) + timedelta(step * number)) for number in range(count)]


def shifts(count: int) -> str:
    return ",".join(f"{hour:02}:00-{hour:02}:45" for hour in range(6, 6 + count))


def working_time(http: Served) -> None:
    costly: dict[str, Any] = {
        "holiday_calendar": "+".join(CALENDARS[:10]),
        "holidays": days(1000),
        "business_hours": shifts(12),
        "timezone": "Casablanca",
    }
    hours = "calculate_business_hours"
    http.takes("3660 days", hours, start_time="2027-01-01", end_time="2037-01-08T00:00", **costly)
    for end in ("2037-01-10", "9999-01-01"):
        http.refuses(f"to {end}", "3660", hours, start_time="2027-01-01", end_time=end, **costly)
    count = "get_business_days"
    http.takes("ten calendars", count, start_date="2001-01-01", end_date="2099-12-31", **costly)
    answer = http.takes("every year", count, start_date="0001-01-01", end_date="9999-12-01")
    expect(answer["total_days"] == date(9999, 12, 1).toordinal(), answer)
    week = {"start_date": "2027-01-01", "end_date": "2027-01-08"}
    http.refuses("11 calendars", "10", count, holiday_calendar="+".join(CALENDARS), **week)
    http.refuses("13 shifts", "12", count, business_hours=shifts(13), **week)
    add: dict[str, Any] = {"time": "2001-01-01", "unit": "business_hours"}
    http.takes("90 years of hours", "add_time", amount=170_000, **add, **costly)
    for amount, words in ((220_000, "100 years"), (10**9, "9999")):
        http.refuses(f"{amount} hours", words, "add_time", amount=amount, **add)
    http.takes("2 million working days", "add_time", amount=2_000_000, unit="business_days")


def meetings(http: Served) -> None:
    def people(holidays: int, **same: Any) -> list[dict[str, Any]]:
        own = {"holiday_calendar": "+".join(CALENDARS[:10]), "holidays": days(holidays, 17)}
        return [{"timezone": ZONES[n % len(ZONES)], **own, **same} for n in range(50)]

    find = "find_meeting_times"
    year = {"start_time": "2027-01-01", "end_time": "2028-01-01"}
    apart = people(20, business_hours=shifts(12))
    together = people(20, business_hours=shifts(12), timezone="Berlin")
    for name, participants in (("apart", apart), ("together", together)):
        for minutes in (1, 600):
            label = f"50 people {name}, 366 days, {minutes} minutes"
            http.takes(label, find, participants=participants, duration_minutes=minutes, **year)
    http.refuses("1050 days off", "1000", find, participants=people(21))
    for end in ("2028-01-03", "9999-01-01"):
        http.refuses(f"to {end}", "366", find, participants=ZONES, **year | {"end_time": end})


def recurrence(http: Served) -> None:
    find = "next_occurrence"
    start = "DTSTART:19700101T000000\n"
    costly: dict[str, Any] = {"count": 1000, "timezone": "Lord Howe", "start_from": "2027-01-01"}
    dense = f"RRULE:FREQ=YEARLY;BYDAY=MO,TU,WE,TH,FR,SA,SU;{EVERY_SECOND}"
    answer = http.takes("8 dense rules", find, rrule=start + f"{dense}\n" * 8, **costly)
    expect(len(answer["occurrences"]) == 1000, answer)
    http.refuses("9 rules", "8", find, rrule=start + f"{dense}\n" * 9, **costly)
    http.takes("the last second of 1000 years", find, rrule=f"{dense};BYSETPOS=-1", **costly)
    excluded = ",".join(day.replace("-", "") + "T000000" for day in days(4090, 1))
    rule = f"{start}RRULE:FREQ=DAILY\nEXDATE:{excluded}"
    http.takes("64 KB of exceptions", find, rrule=rule, **costly)
    http.takes("1000 leap days", find, cron="0 0 29 2 *", **costly)
    rare = "RRULE:FREQ=SECONDLY;INTERVAL=86399;BYMONTH=2;BYMONTHDAY=29;BYHOUR=0;BYMINUTE=0\n"
    counted = "RRULE:FREQ=SECONDLY;BYSECOND=1,2;COUNT=2000000000\n"
    for name, rule in (("rare", rare), ("counted", counted)):
        with http.case(f"{find}: 8 {name} rules"):
            http.call_or_refuse("2000000", find, rrule=start + rule * 8, **costly)


def run(meter: Meter) -> None:
    with meter.server() as http:
        working_time(http)
        meetings(http)
        recurrence(http)
        http.takes("256 characters", "parse_time", text="tomorrow" + " " * 244 + "noon")
        http.refuses("257 characters", "256", "parse_time", text="tomorrow" + " " * 245 + "noon")
