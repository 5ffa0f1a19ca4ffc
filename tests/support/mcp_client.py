"""A small MCP client over stdio, shared by the project's scripts.

with Client() as client:
    print(client.call("get_current_time", timezone="Asia/Tokyo")["iso"])
"""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any, Self

from harness import environment, program_path

PROTOCOL_VERSION = "2025-06-18"


class ToolError(Exception):
    """The tool refused the call. The text holds the code, the cause and what to try."""


class ProtocolError(Exception):
    """The server stopped, or answered with a JSON-RPC error."""


class Client:
    """One server process: in a new home, with every toolset and no rate limit, but for `env`."""

    def __init__(
        self, command: Sequence[str] | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        self._home = tempfile.TemporaryDirectory()
        usual = environment(self._home.name, RATE_LIMIT="off", DAYSHIFT_TOOLSETS="all")
        self._process = subprocess.Popen(
            command or [program_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**usual, **(env or {})},
        )
        assert self._process.stdin and self._process.stdout
        self._stdin = self._process.stdin
        self._stdout = self._process.stdout
        self._last_id = 0
        hello = {
            "protocolVersion": PROTOCOL_VERSION,
            "capabilities": {},
            "clientInfo": {"name": "dayshift-scripts", "version": "1"},
        }
        self.request("initialize", hello)
        self._send({"method": "notifications/initialized"})

    @property
    def pid(self) -> int:
        """The server's process id."""
        return self._process.pid

    def request(self, method: str, params: Mapping[str, Any] | None = None) -> Any:
        """Sends one request and returns its result."""
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params or {}})
        for line in self._stdout:
            message = json.loads(line)
            if "method" in message:
                continue
            if "error" in message:
                raise ProtocolError(message["error"])
            return message["result"]
        raise ProtocolError(f"The server exited with status {self._process.wait()}")

    def call(self, tool: str, /, **arguments: Any) -> Any:
        """Calls a tool and returns its answer: parsed JSON, or the text if it is not JSON."""
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise ToolError(text)
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            return text

    def close(self) -> None:
        """Ends the server's input and waits for it to exit."""
        self._stdin.close()
        try:
            self._process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._stdout.close()
        self._home.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, message: Mapping[str, Any]) -> None:
        self._stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._stdin.flush()
