"""What the two zone generators share: keys, the zone rules and the table format."""

from __future__ import annotations

import re
import unicodedata
import zoneinfo
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import tzdata  # type: ignore[import-untyped]

DATA = Path(__file__).resolve().parents[2] / "crates/dayshift-time/data"

# Only the pinned `tzdata` package counts, never the host's copy.
zoneinfo.reset_tzpath([])

_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "&": " and "} | dict(
    zip("øłđðħıəǝ", "olddhiaa", strict=True)
)
_SILENT = ".'`‘’ʻʼʾʿ"
_WORDS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}


def key(name: str) -> str:
    """The spelling under which a name is filed. `zone/key.rs` must agree, and a test holds it."""
    letters = unicodedata.normalize("NFD", name.lower())
    plain = "".join(
        _LETTERS.get(c, c) for c in letters if c not in _SILENT and not unicodedata.combining(c)
    )
    words = [_WORDS.get(word, word) for word in re.findall(r"[^\W_]+", plain)]
    return " ".join(words[1:] if words[:1] == ["the"] else words)


@cache
def clocks(zone: str) -> tuple[int, ...]:
    """A zone's offset on each day of the year after the rules' release, in seconds."""
    rules = zoneinfo.ZoneInfo(zone)
    start = datetime(int(tzdata.IANA_VERSION[:4]) + 1, 1, 1, 12, tzinfo=UTC)
    offsets = ((start + timedelta(day)).astimezone(rules).utcoffset() for day in range(365))
    return tuple(int((offset or timedelta()).total_seconds()) for offset in offsets)


def country_zones() -> list[tuple[str, str]]:
    """Each country code with each of its zones."""
    text = (Path(tzdata.__file__).parent / "zoneinfo/zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
    return [(row[0], row[2]) for row in rows]


def table(rows: Iterable[Sequence[object]]) -> bytes:
    """Tab-separated rows, sorted by their first column and otherwise left in order."""
    ordered = sorted(rows, key=lambda row: str(row[0]).encode())
    return "".join("\t".join(map(str, row)) + "\n" for row in ordered).encode()
