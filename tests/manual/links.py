"""Every relative link leads somewhere, and every page can be reached."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import page


def faults(start: Path, pages: list[Path]) -> list[str]:
    """Follows links from `start`, and names the broken ones and the `pages` that it never met."""
    found = []
    met = {start: page.read(start)}
    waiting = [start]
    while waiting:
        source = waiting.pop()
        for link in met[source].links:
            parts = urlsplit(link)
            if parts.scheme:
                continue
            target = (source.parent / unquote(parts.path)).resolve() if parts.path else source
            if not target.exists() or not target.is_relative_to(start.parent):
                found.append(f"{source.name}: there is no {link}")
            elif target.suffix == ".md":
                if target not in met:
                    met[target] = page.read(target)
                    waiting.append(target)
                if parts.fragment and unquote(parts.fragment) not in met[target].anchors:
                    found.append(f"{source.name}: there is no heading for {link}")
    return found + [f"no link leads to {path.name}" for path in pages if path not in met]
