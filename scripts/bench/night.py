#!/usr/bin/env python3
"""Measures what a night's work costs agents in context: the bytes of text in the replies that they read.

One agent plans the epic in `night.toml`, and four work it over MCP with the default tools. On each
TODO an agent comments twice, ticks its steps and completes it. One attempt fails, one asks a
question, and one files a bug. The agents take turns, so every run is the same.
"""

import json
import subprocess
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from harness import Failure, environment, program_path
from mcp_client import Client

AGENTS = ["shop-ada", "shop-bo", "shop-cy", "shop-di"]
EPIC = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
# A third of what a TODO cost when every write answered with its comments and history.
TARGET_BYTES_PER_TODO = 107_000 // 9 // 3


class Night:
    """The queue, and what its agents have read."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = env
        self.calls: Counter[str] = Counter()
        self.bytes: Counter[str] = Counter()
        self.scripts = {todo["title"]: dict(todo["script"]) for todo in EPIC["todos"]}

    def call(self, client: Client, tool: str, **arguments: Any) -> Any:
        result = client.request("tools/call", {"name": tool, "arguments": arguments})
        text = "".join(block["text"] for block in result["content"])
        if result["isError"]:
            raise Failure(f"{tool}: {text}")
        self.calls[tool] += 1
        self.bytes[tool] += len(text.encode())
        return json.loads(text)

    def command(self, *words: str) -> Any:
        """What a person runs, which costs no agent anything."""
        line = [program_path(), "--json", *words]
        return json.loads(subprocess.check_output(line, env=self.env))

    def plan(self, client: Client) -> None:
        todos = [{k: v for k, v in todo.items() if k != "script"} for todo in EPIC["todos"]]
        self.call(client, "todo_plan", todos=todos)

    def agent(self, client: Client) -> Iterator[None]:
        """The loop that the server's instructions teach. It yields where others may act."""
        while True:
            # A waiting claim costs one reply, however long it waits.
            while not self.is_ready() and self.command("todo", "list")["total"] > 0:
                yield
            claim = self.claim(client)
            if claim["todo"] is None:
                return
            yield
            yield from self.attempt(client, claim)

    def is_ready(self) -> bool:
        return bool(self.command("todo", "list", "--ready")["total"])

    def claim(self, client: Client) -> Any:
        return self.call(client, "todo_claim")

    def attempt(self, client: Client, claim: Mapping[str, Any]) -> Iterator[None]:
        todo = claim["todo"]
        held = {"id": todo["id"], "lease": claim["lease"]}
        script = self.scripts[todo["title"]]
        if question := script.pop("question", None):
            self.ask(client, held, question, script["answer"])
            return
        self.call(client, "todo_update", id=todo["id"], comment=script["plan"])
        yield
        if failure := script.pop("failure", None):
            self.call(client, "todo_release", **held, comment=failure)
            return
        if bug := script.pop("bug", None):
            self.call(client, "triage_report", **bug, todo=todo["id"])
        self.renew(client, held)
        steps = list(range(1, len(todo.get("checklist", [])) + 1))
        self.call(client, "todo_update", id=todo["id"], comment=script["progress"], check=steps)
        yield
        self.call(client, "todo_complete", **held, summary=script["summary"])

    def renew(self, client: Client, held: Mapping[str, str]) -> None:
        """Takes no call, since each comment has renewed the lease."""

    def ask(self, client: Client, held: Mapping[str, str], question: str, answer: str) -> None:
        self.call(client, "todo_ask", **held, question=question)
        self.command("todo", "answer", held["id"], answer)

    def run(self) -> None:
        with ExitStack() as stack:
            settings = [{**self.env, "DAYSHIFT_AGENT": name} for name in AGENTS]
            clients = [stack.enter_context(Client(env=env)) for env in settings]
            self.plan(clients[0])
            working = [self.agent(client) for client in clients]
            while working:
                working = [agent for agent in working if next(agent, "ended") is None]


def measure(kind: type[Night]) -> int:
    """Prints a night's cost, and gives it for each TODO."""
    with tempfile.TemporaryDirectory() as home:
        env = environment(home, DAYSHIFT_WORKSPACE="shop", DAYSHIFT_TOOLSETS="time,todos")
        night = kind(env | {"TZ": "Europe/Berlin"})
        night.run()
        done: int = night.command("todo", "list", "--status", "done")["total"]
    if done != len(EPIC["todos"]):
        raise Failure(f"Only {done} TODOs were done")
    print(f"{'tool':<16}{'calls':>6}{'bytes':>9}{'each':>7}")
    for tool, size in night.bytes.most_common():
        print(f"{tool:<16}{night.calls[tool]:>6}{size:>9,}{size // night.calls[tool]:>7,}")
    print(f"{'all':<16}{night.calls.total():>6}{night.bytes.total():>9,}")
    return night.bytes.total() // done


def main() -> None:
    each = measure(Night)
    verdict = "met" if each <= TARGET_BYTES_PER_TODO else "missed"
    print(f"\n{each:,} bytes for each TODO (target {TARGET_BYTES_PER_TODO:,}: {verdict})")


if __name__ == "__main__":
    main()
