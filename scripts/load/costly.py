"""Text that is costly to split, fold, match, escape or draw."""

from collections.abc import Callable
from itertools import count

# Each gives the nth piece of its text.
PIECES: dict[str, Callable[[int], str]] = {
    "distinct words": lambda n: f"w{n * 7919:x}z ",
    "emoji": lambda n: chr(0x1F600 + n % 64),
    "one word": lambda _: "a",
    "stacked accents": lambda n: "\u0301\u0323\u0327"[n % 3] if n else "e",
    "letters that fold to 18": lambda _: "\ufdfa",
    "distinct ideographs": lambda n: chr(0x4E00 + n * 7 % 20_000),
    "short lines": lambda _: "a\n",
    "stack frames": lambda n: f"  at m{n}.f (/a/{n}.js:{n}:1)\n" if n else "TypeError: x\n",
    "nested quotes": lambda _: "> ",
    "nested lists": lambda _: "- ",
    "open brackets": lambda _: "[a](",
    "open emphasis": lambda _: "*a _b ",
    "a wide table": lambda n: ("|a" * 200 + "\n", "|-" * 200 + "\n", "|\n")[min(n, 2)],
    "one long link used often": lambda n: "[a] " if n else f"[a]: http://b/{'c' * 9000}\n\n",
    "escapes": lambda _: '<&"\\',
    "digits": lambda _: "9",
    "amounts of time": lambda _: "1 day and ",
}


def kinds(quick: bool) -> list[str]:
    return list(PIECES)[: 2 if quick else None]


def text(kind: str, characters: int) -> str:
    pieces = []
    length = 0
    for number in count():
        if length >= characters:
            break
        pieces.append(PIECES[kind](number))
        length += len(pieces[-1])
    return "".join(pieces)[:characters]
