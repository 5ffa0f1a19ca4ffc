"""Holds the libraries' public Rust items, as `cargo doc` shows them, to the recorded list.

Usage: public_items.py DOC_FOLDER [--record]

It exits with 1 if a recorded item, field, variant, method or trait is gone, or if a new one is not
recorded. With --record it writes the list again, unless something is gone. It reads names, not
signatures. An item that moves between public modules stays under its old path by `#[doc(inline)]`.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECORD = ROOT / "crates/dayshift/tests/all/promises/rust.txt"
ITEM = re.compile(r'<li><a href="([\w/]*?(\w+)\.\w+\.html)">([\w:]+)</a>')
MEMBER = re.compile(
    r'id="(?:structfield|variant|method|tymethod|associatedconstant|associatedtype)\.([\w.]+)'
)
TRAIT = re.compile(r'<section id="impl-(\w+)[^"]*?-for-')
# What follows an item's own members on its page: other types' methods, and then its traits.
END_OF_MEMBERS = re.compile(
    r'id="(?:deref-methods|(?:trait|synthetic|blanket)-implementations|foreign-impls|implementors)'
)
END_OF_TRAITS = re.compile(
    r'id="(?:(?:synthetic|blanket)-implementations|foreign-impls|implementors)'
)

Items = dict[str, set[str]]


def members(page: str) -> set[str]:
    """An item's fields, variants and methods, and with a plus, the traits that it implements."""
    own = MEMBER.findall(END_OF_MEMBERS.split(page)[0])
    traits = set(TRAIT.findall(END_OF_TRAITS.split(page)[0])) - {"StructuralPartialEq"}
    return {*own, *(f"+{name}" for name in traits)}


def documented(docs: Path) -> Items:
    """Each item of each library, by its path and kind."""
    items = {}
    for library in ROOT.glob("crates/*/src/lib.rs"):
        crate = library.parents[1].name.replace("-", "_")
        for page, kind, path in ITEM.findall((docs / crate / "all.html").read_text("utf-8")):
            items[f"{crate}::{path} ({kind})"] = members((docs / crate / page).read_text("utf-8"))
    return items


def read(text: str) -> Items:
    lines = (line.partition(")") for line in text.splitlines())
    return {item + bracket: set(rest.split()) for item, bracket, rest in lines}


def written(items: Items) -> str:
    return "".join(" ".join([item, *sorted(items[item])]) + "\n" for item in sorted(items))


def lacking(some: Items, others: Items) -> Items:
    """What `some` has and `others` does not."""
    return {
        item: its - others.get(item, set())
        for item, its in some.items()
        if item not in others or its - others[item]
    }


def main() -> None:
    promised, current = read(RECORD.read_text("utf-8")), documented(Path(sys.argv[1]))
    if gone := lacking(promised, current):
        sys.exit(f"These were public, and are gone:\n{written(gone)}")
    if "--record" in sys.argv[2:]:
        RECORD.write_text(written(current), "utf-8")
    elif new := lacking(current, promised):
        sys.exit(f"If these are meant to be public, run ./dev generate:\n{written(new)}")


if __name__ == "__main__":
    main()
