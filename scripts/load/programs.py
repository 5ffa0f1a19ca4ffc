"""The real programs, each on a throwaway store, and one way to call them."""

import json
import re
import secrets
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any, Protocol

from harness import (
    Failure,
    Server,
    environment,
    free_port,
    postgres_url,
    program_path,
    running,
    serving,
    wait_until,
)
from mcp_client import Client, ToolError

OWNER = secrets.token_hex(32)
DATABASES = ("sqlite", "postgres")
# Only a hang takes this long.
TIMEOUT_SECONDS = 300


class Refused(Exception):
    """An operation's refusal."""

    def __init__(self, error: Mapping[str, Any]) -> None:
        self.code: str = error["code"]
        self.field: str = error.get("field") or ""
        super().__init__(f"{self.code}: {error['message']}. {error.get('hint') or ''}")


class Caller(Protocol):
    def call(self, operation: str, /, **arguments: Any) -> Any: ...


def expect(holds: object, got: object) -> None:
    if not holds:
        raise Failure(f"got {str(got)[:400]}")


def refusal(caller: Caller, operation: str, /, **arguments: Any) -> Refused:
    """The refusal of a call that must not succeed."""
    try:
        answer = caller.call(operation, **arguments)
    except Refused as refused:
        return refused
    raise Failure(f"{operation} was not refused: {str(answer)[:200]}")


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def tool_call(tool: str, /, **arguments: Any) -> dict[str, Any]:
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params}


def psql(statement: str) -> str:
    server = postgres_url("postgres")
    return subprocess.check_output(["psql", "-AtqX", "-c", statement, server], text=True).strip()


@dataclass(frozen=True)
class Store:
    home: Path
    # The name of a PostgreSQL database, or nothing for SQLite.
    database: str

    def settings(self, **more: str) -> dict[str, str]:
        """An environment that leads to this store, with none of the user's own settings."""
        env = environment(self.home, DAYSHIFT_WORKSPACE="main", DAYSHIFT_TOOLSETS="all")
        env |= {"DEFAULT_TIMEZONE": "UTC", "RATE_LIMIT": "off"}
        if self.database:
            env["DAYSHIFT_DATABASE_URL"] = postgres_url(self.database)
        return env | more

    def serve(self, prefix: Sequence[str] = (), **more: str) -> AbstractContextManager[Server]:
        """A server of this store, whose token is OWNER."""
        return serving(self.settings(DAYSHIFT_TOKEN=OWNER, **more), prefix)


@contextmanager
def new_store(folder: Path, kind: str) -> Iterator[Store]:
    name = f"load_{secrets.token_hex(6)}"
    (folder / name).mkdir()
    if kind == "sqlite":
        yield Store(folder / name, "")
        return
    psql(f"CREATE DATABASE {name}")
    try:
        yield Store(folder / name, name)
    finally:
        psql(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def redis(folder: Path) -> Iterator[str]:
    """The URL of a throwaway Redis."""
    port = free_port()
    log = folder / "redis.log"
    log.touch()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running([*command, "--logfile", str(log)], cwd=folder):
        wait_until("Redis", lambda: "Ready to accept" in log.read_text())
        yield f"redis://127.0.0.1:{port}/0"


class Http:
    """One caller's connection to a server."""

    def __init__(self, port: int, token: str = OWNER) -> None:
        self.port = port
        self.token = token
        self.connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
        self._used = 0.0

    def begin(self, path: str, body: bytes | None = None, **headers: str) -> None:
        """Sends a request, which is a POST if it has a body."""
        # The server closes a connection that has been idle for 30 seconds.
        if time.monotonic() - self._used > 10:
            self.connection.close()
        self._used = time.monotonic()
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers = {"content-type": "application/json"} | headers
        headers["authorization"] = f"Bearer {self.token}"
        self.connection.request("GET" if body is None else "POST", path, body, headers)

    def open(self, path: str, body: bytes | None = None, **headers: str) -> HTTPResponse:
        self.begin(path, body, **headers)
        return self.connection.getresponse()

    def fetch(self, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        response = self.open(path, body, **headers)
        return response.status, response.read()

    def call(self, operation: str, /, **arguments: Any) -> Any:
        key = secrets.token_hex(16)
        status, body = self.fetch(f"/api/v1/{operation}", encode(arguments), idempotency_key=key)
        if status != 200:
            raise Refused(json.loads(body))
        return json.loads(body)

    def metric(self, name: str) -> float:
        (value,) = re.findall(rf"(?m)^dayshift_{name} (\S+)", self.fetch("/metrics")[1].decode())
        return float(value)

    def close(self) -> None:
        self.connection.close()


class Stdio(Client):
    """An MCP server that can also be sent any bytes."""

    def __init__(self, store: Store, prefix: Sequence[str] = (), **settings: str) -> None:
        super().__init__([*prefix, program_path()], store.settings(**settings))

    def call(self, operation: str, /, **arguments: Any) -> Any:
        try:
            return super().call(operation, **arguments)
        except ToolError as error:
            raise Refused(json.loads(str(error))) from None

    def write(self, *pieces: bytes) -> None:
        self._stdin.writelines(pieces)
        self._stdin.flush()

    def read(self) -> Any:
        line = self._stdout.readline()
        if not line:
            raise Failure(f"the server exited with status {self._process.wait()}")
        return json.loads(line)

    def exchange(self, line: bytes) -> Any:
        self.write(line, b"\n")
        return self.read()
