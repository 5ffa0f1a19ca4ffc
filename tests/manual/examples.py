"""Runs a page's examples in order. docs/development.md tells a page's author the rules."""

import json
import re
import shlex
import subprocess
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import usage
from page import Block, Fault, Page, read
from terminal import Terminal

# Leases, API tokens and the state of a conversation are random. A page shows any value of the kind,
# and from then on that stands for the one that was really printed.
RANDOM = re.compile(r"\b(L-|dsk_|v1ey)[0-9A-Za-z]{4,}…?")
# Whatever is on the manual's port is not ours, so a page's server takes a free one.
PORT = "7420"
SERVE = re.compile(r"(\w+=(\$\(.*?\)|\S*) +)*\S*dayshift serve\b")
LISTENING = re.compile(r"http://127\.0\.0\.1:(\d+)\s")
PARSERS: dict[str, Callable[[str], Any]] = {"json": json.loads, "toml": tomllib.loads}
HANDSHAKE: list[dict[str, Any]] = [
    {
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "manual", "version": "1"},
        },
    },
    {"method": "tools/list"},
]


def is_whole(command: str) -> bool:
    if command.endswith("\\"):
        return False
    parsed = subprocess.run(
        ["bash", "-n"], input=command, text=True, capture_output=True, check=False
    )
    return parsed.returncode == 0 and not parsed.stderr


def steps(block: Block) -> list[tuple[str, str]]:
    """Each command of a shell block, with the output that is shown for it."""
    found: list[tuple[str, str]] = []
    lines = iter(block.text.splitlines())
    for line in lines:
        if block.language == "sh" or line.startswith("$ "):
            command = line.removeprefix("$ ")
            while not is_whole(command):
                if (more := next(lines, None)) is None:
                    raise Fault(f"the shell cannot read this: {command}")
                command += f"\n{more}"
            found.append((command, ""))
        elif found:
            found[-1] = (found[-1][0], f"{found[-1][1]}{line}\n")
        else:
            raise Fault("a console block starts with `$ `")
    return found


def tidy(output: str) -> str:
    return "".join(f"{line.rstrip()}\n" for line in output.rstrip().splitlines())


def match(shown: str, printed: str) -> dict[str, str] | None:
    """The real value of each random one, if the output is as shown. `…` is whatever is left out."""
    pattern = ""
    names = []
    for index, piece in enumerate(re.split(rf"(?m)(^…\n|{RANDOM.pattern}|…)", tidy(shown))):
        # Splitting gives text, then what was matched, then the prefix if that was a random value.
        if index % 3 == 0:
            pattern += re.escape(piece)
        elif index % 3 == 1 and (value := RANDOM.fullmatch(piece)):
            pattern += rf"({value[1]}[\w.-]+)"
            names.append(piece)
        elif index % 3 == 1:
            pattern += ".*" if piece == "…" else r"(?:.*\n)*?"
    found = re.fullmatch(pattern, tidy(printed))
    return dict(zip(names, found.groups(), strict=True)) if found else None


class Reader:
    """Someone who types in all that one page shows."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.server: int | None = None
        self.real = {PORT: terminal.closed_port, "/home/you": str(terminal.home)}

    def fill(self, text: str, **instead: str) -> str:
        real = self.real | instead
        shown = "|".join(map(re.escape, sorted(real, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{shown})(?!\w)", lambda found: real[found[0]], text)

    def serve(self, command: str) -> None:
        if self.server:
            self.terminal.stop(self.server)
        command = f"DAYSHIFT_LISTEN=127.0.0.1:0 {self.fill(command, **{PORT: '0'})}"
        self.server, printed = self.terminal.start(command, LISTENING.search)
        self.real[PORT] = LISTENING.findall(printed)[0]
        self.terminal.run(f"export DAYSHIFT_LISTEN=127.0.0.1:{self.real[PORT]}")

    def type(self, command: str, shown: str = "") -> str:
        status, printed = self.terminal.run(self.fill(command))
        refused = any(line.startswith("error: ") for line in shown.splitlines())
        if status != int(refused):
            raise Fault(f"`{command}` ended with {status}:\n{printed}")
        if shown:
            values = match(self.fill(shown), printed)
            if values is None:
                raise Fault(f"`{command}` is shown to print:\n{shown}\nbut it printed:\n{printed}")
            self.real |= values
        return printed

    def watch(self, command: str, shown: str) -> None:
        if not shown:
            raise Fault("a command that keeps running must show how its output starts")
        start = self.fill(shown) + "…\n"
        group, _ = self.terminal.start(
            self.fill(command), lambda text: match(start, text) is not None
        )
        self.terminal.stop(group)

    def start_as_a_client(self, entry: dict[str, Any]) -> None:
        variables = [f"{name}={value}" for name, value in entry.get("env", {}).items()]
        command = shlex.join(["env", *variables, entry["command"], *entry.get("args", [])])
        requests = [json.dumps({"jsonrpc": "2.0", "id": 1} | request) for request in HANDSHAKE]
        printed = self.type(f"printf '%s\\n' {shlex.join(requests)} | {command}")
        if '"inputSchema"' not in printed:
            raise Fault(f"`{command}` listed no tools:\n{printed}")

    def follow(self, block: Block) -> None:
        markers = block.markers
        is_shell = block.language in ("sh", "console")
        parse = PARSERS.get(block.language)
        try:
            data = parse(block.text) if parse else None
        except ValueError as error:
            raise Fault(f"it is not {block.language}: {error}") from None
        if "stand-in" in markers:
            shown, real = markers["stand-in"].split()
            self.real[shown] = self.terminal.expand(self.fill(real))
        if "file" in markers:
            path = Path(self.terminal.expand("$PWD"), self.terminal.expand(markers["file"]))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block.text)
        if block.language == "markdown":
            for span in read(Path(), block.text).spans:
                usage.check_span(span)

        if "not run" in markers:
            if not markers["not run"]:
                raise Fault("`not run` needs its reason")
            for command, _ in steps(block) if is_shell else []:
                usage.check(command)
        elif isinstance(data, dict):
            for key in ("mcpServers", "mcp_servers", "servers"):
                for entry in data.get(key, {}).values():
                    self.start_as_a_client(entry)
        elif "file" in markers or parse:
            pass
        elif is_shell:
            for command, shown in steps(block):
                if SERVE.match(command):
                    self.serve(command)
                elif "keeps running" in markers:
                    self.watch(command, shown)
                else:
                    self.type(command, shown)
                # A run takes only some of the branches.
                if re.match(r"(if|for|while|until)\s", command):
                    usage.check(command)
        else:
            raise Fault("nothing runs this block: mark it as a file or as not run")


def run(page: Page) -> None:
    with Terminal() as terminal:
        reader = Reader(terminal)
        for block in page.blocks:
            try:
                reader.follow(block)
            except Fault as fault:
                raise Fault(f"{page.path.name}:{block.line}: {fault}") from None
