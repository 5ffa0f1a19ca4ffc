"""A Markdown page as its reader's renderer sees it: blocks, code spans, links and anchors."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

MARKER = re.compile(r"<!--\s*(not run|file|stand-in|keeps running|hidden)\b:?(.*?)-->", re.DOTALL)


class Fault(AssertionError):
    """Something that a page says is not so."""


@dataclass
class Block:
    """An example. `markers` are the comments just above it, by their first words."""

    line: int
    language: str
    text: str
    markers: dict[str, str] = field(default_factory=dict)


@dataclass
class Page:
    path: Path
    blocks: list[Block] = field(default_factory=list)
    spans: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    anchors: set[str] = field(default_factory=set)


def anchor(heading: Token) -> str:
    """GitHub's name for a heading."""
    text = "".join(child.content for child in heading.children or [])
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def read(path: Path, text: str | None = None) -> Page:
    page = Page(path)
    tokens = MarkdownIt().enable("table").parse(path.read_text() if text is None else text)
    markers: dict[str, str] = {}
    headings: Counter[str] = Counter()
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "html_block":
            for name, value in MARKER.findall(token.content):
                if name == "hidden":
                    script = value.strip()
                    page.blocks.append(
                        Block(line, "console" if script[:1] == "$" else "sh", script)
                    )
                else:
                    markers[name] = value.strip()
        elif token.type in ("fence", "code_block"):
            page.blocks.append(Block(line, token.info.strip(), token.content, markers))
            markers = {}
        elif markers:
            raise Fault(f"{path.name}:{line}: the marker above this is above no block")
        elif token.type == "heading_open":
            name = anchor(tokens[index + 1])
            page.anchors.add(f"{name}-{headings[name]}" if headings[name] else name)
            headings[name] += 1
        for child in token.children or []:
            if child.type == "code_inline":
                page.spans.append(child.content)
            elif child.type in ("link_open", "image"):
                page.links.append(str(child.attrs.get("href") or child.attrs["src"]))
    return page
