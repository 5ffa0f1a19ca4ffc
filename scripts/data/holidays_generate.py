#!/usr/bin/env python3
"""Writes crates/dayshift-time/data/holidays.bin.

The file is the index's length (four bytes, little-endian), the index, and then each calendar.
Every part is tab-separated text, deflated by itself.

- The index has the versions of its two sources on its first line, and then a line for each
  calendar: code, kind, name, country, first and last year, offset, length, and the names that find it.
- A calendar has a line for each holiday: its letter (see holidays_source.py), its name, and its
  dates as steps in days from 1970-01-01. A subdivision holds only how it differs from its country:
  its lines take away the rows that the country has, and add the others.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import holidays
import holidays_source as source
import markets_source as markets
from babel import Locale
from holidays.holiday_base import HolidayBase
from holidays.registry import COUNTRIES, FINANCIAL
from holidays_source import Days, Row

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "crates/dayshift-time/data/holidays.bin"
SUBDIVISION_NAMES = ROOT / "node_modules/cldr-subdivisions-full/subdivisions/en/en.json"

EURONEXT_CITIES = {
    "XAMS": "Amsterdam",
    "XATH": "Athens",
    "XBRU": "Brussels",
    "XDUB": "Dublin",
    "XLIS": "Lisbon",
    "XMIL": "Milan",
    "XOSL": "Oslo",
    "XPAR": "Paris",
}
RENAMED = {"HK": "Hong Kong", "MO": "Macao", "XNAS": "Nasdaq", "XETR": "Xetra"}
OTHER_NAMES = {
    "CD": ["Democratic Republic of the Congo"],
    "CZ": ["Czech Republic"],
    "GB": ["Britain", "Great Britain"],
    "GB-ENG": ["UK", "England and Wales"],
    "KR": ["Korea"],
    "NL": ["Holland"],
    "AE": ["UAE"],
    "US": ["United States of America", "US federal"],
    "US-DC": ["Washington DC"],
    "XECB": ["TARGET", "TARGET2"],
    "XETR": ["Frankfurt Stock Exchange"],
    "XJPX": ["Tokyo Stock Exchange", "XTKS"],
    "XATH": ["ASEX"],
    "XCME": ["CMES"],
    "XSAU": ["Tadawul"],
}


@dataclass
class Calendar:
    code: str
    kind: str
    name: str
    other_names: list[str]
    days: Days
    country: Calendar | None = None


def entity_named(name: str) -> type[HolidayBase]:
    entity: type[HolidayBase] = getattr(holidays, name).get_entity()
    return entity


def english_subdivisions() -> dict[str, str]:
    file = json.loads(SUBDIVISION_NAMES.read_bytes())
    names = file["subdivisions"]["localeDisplayNames"]["subdivisions"]
    return {code: name.rstrip("¹²³") for code, name in names.items()}


def national_days(code: str, entity: type[HolidayBase]) -> Days:
    """A country's days, where CA and AU mean what callers of other time servers expect."""
    days = source.read(entity, None, "government" if code == "CA" else "public")
    if code == "AU":
        days.rows |= {row for row in source.read(entity, "NSW").rows if row[0] == source.OBSERVED}
    if code == "VE":
        days.rows = {(k, "06" if k == source.WEEKEND else name, d) for k, name, d in days.rows}
    return days


def countries() -> Iterator[Calendar]:
    territories = Locale("en").territories
    english = english_subdivisions()
    for class_name, code, *aliases in COUNTRIES.values():
        entity = entity_named(class_name)
        spelt = re.sub(r"(?<=.)(?=[A-Z][a-z])", " ", class_name)
        others = [spelt, *(alias for alias in aliases if alias != "UK")]
        country = Calendar(code, "country", territories[code], others, national_days(code, entity))
        yield country
        for part in entity.subdivisions:
            local = [name for name, of in entity.subdivisions_aliases.items() if of == part]
            name = english.get(f"{code}{part}".lower()) or max(local, key=len, default=part)
            days = source.read(entity, part)
            yield Calendar(f"{code}-{part}", "subdivision", name, local, days, country)


def exchanges() -> Iterator[Calendar]:
    for class_name, code, *aliases in FINANCIAL.values():
        entity = entity_named(class_name)
        title = (entity.__doc__ or "").split(" holidays")[0]
        name = re.sub(r" \(.*\)", "", title)
        others = [name, *(alias for alias in aliases if alias not in entity.subdivisions)]
        days = markets.with_sessions(code, source.read(entity, None))
        yield Calendar(code, "market", name, others, days)
        for part in entity.subdivisions:
            name = f"Euronext {EURONEXT_CITIES[part]}"
            days = markets.with_sessions(part, source.read(entity, part))
            yield Calendar(part, "market", name, [f"{code}-{part}"], days)
    for code, (name, *others) in markets.NAMES.items():
        yield Calendar(code, "market", name, others, markets.with_sessions(code, None))


def keys(names: list[str]) -> list[str]:
    """Each name as the reader folds what it is asked for, with and without its accents."""
    found = set()
    for name in names:
        name = name.lower().replace("&", "and")
        bare = "".join(
            c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c)
        )
        found |= {" ".join(re.findall(r"[^\W_]+", each)) for each in (name, bare)}
    return sorted(found)


def lines(rows: set[Row]) -> str:
    dates = defaultdict(list)
    for kind, name, day in sorted(rows):
        dates[kind, name].append((day - date(1970, 1, 1)).days)
    return "".join(
        f"{kind}\t{name}\t{' '.join(str(b - a) for a, b in pairwise([0, *days]))}\n"
        for (kind, name), days in dates.items()
    )


def deflate(text: str) -> bytes:
    return zlib.compress(text.encode(), level=9, wbits=-15)


def pack(calendars: list[Calendar]) -> bytes:
    index = [f"{version('holidays')}\t{version('exchange_calendars')}"]
    body = b""
    for each in sorted(calendars, key=lambda calendar: calendar.code):
        days = each.days
        country = each.country
        part = deflate(lines(days.rows ^ country.days.rows if country else days.rows))
        name = RENAMED.get(each.code, each.name)
        names = "|".join(keys([name, *each.other_names, *OTHER_NAMES.get(each.code, [])]))
        fields = [each.code, each.kind, name, country.code if country else ""]
        numbers = [days.first_year, days.last_year, len(body), len(part)]
        index.append("\t".join([*fields, *map(str, numbers), names]))
        body += part
    head = deflate("\n".join(index))
    return len(head).to_bytes(4, "little") + head + body


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the holiday calendars.")
    parser.add_argument("--check", action="store_true", help="fail if the file would change")
    check = parser.parse_args().check
    packed = pack([*countries(), *exchanges()])
    if not check:
        OUTPUT.write_bytes(packed)
    elif packed != OUTPUT.read_bytes():
        sys.exit(f"{OUTPUT} is out of date: run this script without --check")


if __name__ == "__main__":
    main()
