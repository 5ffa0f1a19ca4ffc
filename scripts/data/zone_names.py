#!/usr/bin/env python3
"""Generate zone-names.tsv and zone-labels.tsv from Unicode CLDR.

zone-names.tsv reads Windows and English names: key, name, zone or offset, whether clocks change.
zone-labels.tsv prints them: zone, from, until, daylight offset, and the long and short names of
standard and daylight time.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from zone_tables import DATA, clocks, key, table

# Better left to the list of places, which knows that there are two.
AMBIGUOUS = {"Georgia Time"}

# Everyday names that CLDR lacks.
INFORMAL = {
    "America/New_York": ("Eastern", "East Coast"),
    "America/Chicago": ("Central",),
    "America/Denver": ("Mountain",),
    "America/Los_Angeles": ("Pacific", "West Coast"),
    "America/Halifax": ("Atlantic",),
}
INFORMAL_FORMS = ("{}", "{} Time", "US {}", "US {} Time", "{} US", "{} Time (US & Canada)")
SYNONYMS = {
    "Coordinated Universal Time": "UTC",
    "Universal Time": "UTC",
    "Universal Coordinated Time": "UTC",
    "Zulu Time": "UTC",
    "Greenwich Mean Time": "GMT",
    "Indian Standard Time": "Asia/Kolkata",
    "Central Europe": "Europe/Paris",
    "Central European": "Europe/Paris",
    "British Time": "Europe/London",
    "Irish Time": "Europe/Dublin",
    "British Summer Time": "+01:00",
    "Irish Standard Time": "+01:00",
}


class Cldr:
    """The parts of CLDR that name time zones."""

    def __init__(self, modules: Path) -> None:
        def load(path: str) -> Any:
            return json.loads((modules / path).read_text(encoding="utf-8"))

        windows = load("cldr-core/supplemental/windowsZones.json")["supplemental"]
        self.version: str = windows["version"]["_cldrVersion"]
        self.windows = windows["windowsZones"]["mapTimezones"]
        self.metazones = load("cldr-core/supplemental/metaZones.json")["supplemental"]["metaZones"]
        english = load("cldr-dates-full/main/en/timeZoneNames.json")["main"]["en"]
        self.names = english["dates"]["timeZoneNames"]["metazone"]
        for metazone, daylight in (("British", "Summer"), ("Irish", "Standard")):
            long = {"standard": "Greenwich Mean Time", "daylight": f"{metazone} {daylight} Time"}
            self.names.setdefault(metazone, {"long": long, "short": {"standard": "GMT"}})
        ids = load("cldr-bcp47/bcp47/timezone.json")["keyword"]["u"]["tz"].values()
        self.modern: dict[str, str] = {
            entry["_alias"].split()[0]: entry["_iana"]
            for entry in ids
            if isinstance(entry, dict) and "_iana" in entry
        }

    def main_zones(self, mappings: Any) -> Iterator[tuple[str, str]]:
        """Each name with the zone that stands for it worldwide, under today's IANA name."""
        for mapping in (entry["mapZone"] for entry in mappings):
            if mapping["_territory"] == "001":
                yield mapping["_other"], self.modern.get(mapping["_type"], mapping["_type"])

    def periods(self, tree: Any = None, path: str = "") -> Iterator[tuple[str, Any]]:
        """Each zone with each stretch of time in which it went by one set of names."""
        for part, branch in (tree or self.metazones["metazoneInfo"]["timezone"]).items():
            if isinstance(branch, dict):
                yield from self.periods(branch, f"{path}{part}/")
            else:
                zone = self.modern.get(path + part, path + part)
                yield from ((zone, period["usesMetazone"]) for period in branch)


def offset(seconds: int) -> str:
    return f"{'-' if seconds < 0 else '+'}{abs(seconds) // 3600:02}:{abs(seconds) // 60 % 60:02}"


def meanings(cldr: Cldr) -> Iterator[tuple[str, str]]:
    """Each name with its zone or offset. Where a name comes twice, the first counts."""
    # Windows' "UTC-11" and its like are read as offsets, and a key would lose their sign.
    yield from (pair for pair in cldr.main_zones(cldr.windows) if not pair[0].startswith("UTC"))
    yield from SYNONYMS.items()
    for zone, names in INFORMAL.items():
        yield from ((form.format(name), zone) for name in names for form in INFORMAL_FORMS)
    for metazone, zone in cldr.main_zones(cldr.metazones["metazones"]):
        long = cldr.names.get(metazone, {}).get("long", {})
        winter = min(clocks(zone))
        summer = max(clocks(zone))
        targets = {"generic": zone, "standard": zone}
        if winter != summer and "daylight" in long:
            targets |= {"standard": offset(winter), "daylight": offset(summer)}
        yield from ((long[kind], target) for kind, target in targets.items() if kind in long)


def name_rows(cldr: Cldr) -> list[tuple[str, ...]]:
    rows: dict[str, tuple[str, ...]] = {"#version": ("#version", cldr.version)}
    for name, target in meanings(cldr):
        # "Pacific Standard Time" is Windows' name for a zone that is on daylight time all summer.
        misleading = "Standard" in name and "/" in target and len(set(clocks(target))) > 1
        if name not in AMBIGUOUS:
            rows.setdefault(key(name), (key(name), name, target, "changes" if misleading else ""))
    return list(rows.values())


def label_rows(cldr: Cldr) -> Iterator[tuple[object, ...]]:
    def unix(text: str | None) -> object:
        return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()) if text else ""

    for zone, period in cldr.periods():
        if names := cldr.names.get(period["_mzone"]):
            hours, _, minutes = period.get("_dstOffset", "").partition(":")
            daylight = hours and int(hours) * 3600 + int(hours[0] + (minutes or "0")) * 60
            labels = (
                names.get(width, {}).get(kind, "")
                for width in ("long", "short")
                for kind in ("standard", "daylight")
            )
            yield zone, unix(period.get("_from")), unix(period.get("_to")), daylight, *labels


def main() -> None:
    cldr = Cldr(Path(__file__).resolve().parents[2] / "node_modules")
    (DATA / "zone-names.tsv").write_bytes(table(name_rows(cldr)))
    (DATA / "zone-labels.tsv").write_bytes(table(label_rows(cldr)))


if __name__ == "__main__":
    main()
