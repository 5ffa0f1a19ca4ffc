"""Checks the commands and flags of an example against `--help`, without running the example."""

import functools
import re
import shlex
import subprocess
from pathlib import Path

from harness import ROOT, program_path
from page import Fault

PROGRAM_NAMES = ("dayshift", "director", "mcp-web", "dayshift-voice")
PROGRAMS = {name: Path(program_path(name)) for name in PROGRAM_NAMES}
# What may stand before a program's name.
LEAD_IN = re.compile(r"\w+=.*|\$|sudo|env|exec|if|while|until|do|then|else|!", re.DOTALL)
PLACEHOLDER = re.compile(r"[A-Z_.\[\]…]+")


@functools.cache
def help_of(program: Path, *words: str) -> str:
    return subprocess.check_output([program, *words, "--help"], text=True)


def subcommands(usage: str) -> set[str]:
    sections = re.findall(r"^(?:C|\w.* c)ommands:\n((?:.+\n)+)", usage, re.MULTILINE)
    return set(re.findall(r"(?:^  |\[alias: )([a-z][\w-]*)", "".join(sections), re.MULTILINE))


def simple_commands(script: str) -> list[list[str]]:
    lexer = shlex.shlex(script.replace("\\\n", " "), posix=True, punctuation_chars="();|&\n")
    # Its own comments would swallow the end of the line.
    lexer.whitespace = " \t"
    lexer.whitespace_split = True
    lexer.commenters = ""
    commands: list[list[str]] = [[]]
    for word in lexer:
        if word and not word.strip("();|&\n"):
            commands.append([])
        elif commands[-1] or not LEAD_IN.fullmatch(word):
            commands[-1].append(word)
    return [words for words in commands if words]


def check_arguments(program: Path, arguments: list[str]) -> None:
    path: list[str] = []
    words = iter(arguments)
    for word in words:
        usage = help_of(program, *path)
        name = word.partition("=")[0].replace("_", "-")
        where = " ".join([program.name, *path])
        if re.fullmatch(r"--?[a-z][\w-]*", name):
            flag = re.search(rf"(?m)^ +(?:-\w, )?{name}(?![\w-])(?:, --[\w-]+)?( <)?", usage)
            if not flag:
                raise Fault(f"`{where}` has no flag {name}")
            if flag[1] and "=" not in word:
                next(words, None)
        elif name in subcommands(usage):
            path.append(name)
        elif PLACEHOLDER.fullmatch(word) and subcommands(usage):
            return
        elif subcommands(usage) and word[:1] not in "<>":
            raise Fault(f"`{where}` has no command {word}")


def check(script: str) -> None:
    for first, *rest in simple_commands(re.sub(r"(?m)(^|\s)#\s.*", "", script)):
        if first == "./dev" and rest and not PLACEHOLDER.fullmatch(rest[0]):
            if not re.search(rf"^  {re.escape(rest[0])} ", help_of(ROOT / "dev"), re.MULTILINE):
                raise Fault(f"`./dev` has no task {rest[0]}")
        elif program := PROGRAMS.get(Path(first).name):
            check_arguments(program, rest)


def check_span(span: str) -> None:
    """A code span in a sentence is checked if it starts as a command of ours does."""
    if span.partition(" ")[0] in (*PROGRAMS, "./dev"):
        check(span)
