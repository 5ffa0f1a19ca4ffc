"""The limits on messages and connections, over stdio and HTTP."""

import json
import resource
import select
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from typing import Any

from harness import wait_until
from meter import FILE, Caps, Meter, Served
from programs import OWNER, TIMEOUT_SECONDS, Http, encode, expect, refusal, tool_call

MIB = 1 << 20
# Each waiting call has a thread, whose 2 MiB of stack count towards the cap even if unused.
CROWD = Caps(mib=2560, cpu_seconds=30)


def ping(padding: bytes) -> bytes:
    """The id comes last, so that a refusal has to find it."""
    return b'{"jsonrpc":"2.0","method":"ping","params":{"a":%s},"id":7}' % padding


def of_length(length: int) -> bytes:
    return ping(b'"%s"' % (b"x" * (length - len(ping(b'""')))))


def messages() -> Iterator[tuple[str, bytes, str | None]]:
    """Each with the words of its refusal, if it is past a limit."""
    yield "1 MiB", of_length(MIB), None
    yield "1 MiB and a byte", of_length(MIB + 1), "1 MiB"
    yield "32 MiB", of_length(32 * MIB), "1 MiB"
    yield "1 MiB of half emoji", ping(b'"%s"' % (b"\\ud83d" * 174_000)), None
    for count, words in ((49_980, None), (50_001, "50000"), (340_000, "50000")):
        yield f"{count} values", ping(b'[%s""]' % (b'"",' * (count - 1))), words
    for depth, words in ((120, None), (129, "limit"), (40_000, "limit"), (500_000, "limit")):
        yield f"{depth} levels", ping(b"[" * depth + b"]" * depth), words


def check(answer: Any, words: str | None) -> None:
    expect(answer["id"] == 7, answer)
    expect(words in answer["error"]["message"] if words else "result" in answer, answer)


def over_stdio(meter: Meter) -> None:
    with meter.stdio() as stdio:
        for name, message, words in messages():
            with meter.case(f"stdio: {name}", stdio.pid):
                check(stdio.exchange(message), words)
        size = 64 if meter.quick else 1024
        with meter.case(f"stdio: a line of {size} MiB", stdio.pid, FILE):
            head, tail = ping(b'"@"').split(b"@")
            stdio.write(head, *[b"x" * MIB] * size)
            check(stdio.exchange(tail), "1 MiB")
        stdio.call("todo_create", title="Wait")
        with meter.case("stdio: 32 waiting calls, and 100 more", stdio.pid):
            wait = tool_call("events_wait", after="now", timeout_seconds=3600)
            stdio.write(*(encode(wait | {"id": number}) + b"\n" for number in range(32)))
            for number in range(32, 132):
                expect(stdio.exchange(encode(wait | {"id": number}))["id"] == number, "a wait")
    with meter.stdio(RATE_LIMIT="") as stdio, meter.case("stdio: 101 calls", stdio.pid):
        for _ in range(100):
            stdio.call("time")
        refused = refusal(stdio, "time")
        expect(refused.code == "RATE_LIMIT_EXCEEDED" and "100" in str(refused), refused)


def connect(port: int, path: str, header: str) -> socket.socket:
    """A POST whose headers have been sent."""
    peer = socket.create_connection(("127.0.0.1", port), TIMEOUT_SECONDS)
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {OWNER}"]
    with suppress(ConnectionError):
        peer.sendall(
            "\r\n".join([*lines, "Content-Type: application/json", header, "\r\n"]).encode()
        )
    return peer


def send_without_end(http: Served, path: str, most_mib: int, words: str) -> None:
    with (
        http.case(f"POST {path}: an endless body"),
        connect(http.port, path, "Transfer-Encoding: chunked") as peer,
    ):
        sent = 0
        with suppress(ConnectionError):
            while sent < most_mib and not select.select([peer], [], [], 0)[0]:
                peer.sendall(b"100000\r\n" + b"x" * MIB + b"\r\n")
                sent += 1
        expect(sent < most_mib, f"no answer after {sent} MiB")
        answer = peer.recv(65536)
        expect(answer.startswith(b"HTTP/1.1 4") and words.encode() in answer, answer)


def over_http(meter: Meter) -> None:
    with meter.server() as http:
        for name, message, words in messages():
            with http.case(f"POST /mcp: {name}"):
                check(json.loads(http.fetch("/mcp", message)[1]), words)
        tools = {"jsonrpc": "2.0", "method": "tools/list"}
        for size in (100, 101, 10_000):
            with http.case(f"POST /mcp: a batch of {size}"):
                batch = encode([tools | {"id": number} for number in range(size)])
                answer = json.loads(http.fetch("/mcp", batch, mcp_protocol_version="2025-03-26")[1])
                expect(len(answer) == 100 if size == 100 else "100" in str(answer["error"]), answer)
        for path in ("/mcp", "/api/v1/echo"):
            send_without_end(http, path, 128, "1 MiB")
        with http.case("POST /todos: a form past 1 MiB"):
            page = http.fetch("/todos?workspace=kept", b"title=" + b"x" * MIB)
            expect(page[0] == 413, page)
        with (
            http.case("a header of 8 MiB"),
            connect(http.port, "/mcp", "A: " + "x" * 8 * MIB) as peer,
        ):
            expect((answer := peer.recv(100)).startswith(b"HTTP/1.1 431"), answer)
        if not meter.quick:
            stall(http)
    with meter.server(FILE) as http:
        send_without_end(http, "/transfer/import?workspace=kept", 320, "256 MB")


def stall(http: Served) -> None:
    with http.case("headers that never come, and 100 bodies that stall"), ExitStack() as stack:
        silent = socket.create_connection(("127.0.0.1", http.port), TIMEOUT_SECONDS)
        stack.enter_context(silent)
        peers = [connect(http.port, "/mcp", f"Content-Length: {MIB}") for _ in range(100)]
        for peer in peers:
            stack.enter_context(peer).sendall(b" " * (MIB - 1))
        for peer in peers:
            expect((answer := peer.recv(100)).startswith(b"HTTP/1.1 408"), answer)
        expect(not silent.recv(100), "an answer")


def crowd(meter: Meter) -> None:
    """As many streams and long polls as a server takes, which all hear of one change."""
    calls = 64 if meter.quick else 1024
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))
    settings = {"DAYSHIFT_MAX_CALLS": str(calls)} if meter.quick else {}
    with meter.server(CROWD, **settings) as http, ExitStack() as stack:
        cursor = http.call("events_wait", after="now", workspace="kept")["cursor"]
        events = f"/events?workspace=kept&after={cursor}"
        wait = encode({"after": cursor, "timeout_seconds": 3600, "workspace": "kept"})

        def peer() -> Http:
            return stack.enter_context(closing(Http(http.port)))

        def check_full(send: Callable[[Http], Any]) -> None:
            response = send(peer())
            expect(response.status == 503 and response.headers["Retry-After"], response.status)

        with http.case(f"{calls // 2} streams and {calls // 2} long polls, and one more of each"):
            streams = [peer().open(events) for _ in range(calls // 2)]
            expect(all(stream.status == 200 for stream in streams), "a refused stream")
            check_full(lambda late: late.open(events))
            polls = [peer() for _ in range(calls // 2)]
            for poll in polls:
                poll.begin("/api/v1/events_wait", wait)
            wait_until("every call to wait", lambda: http.metric("event_waiters") == calls)
            check_full(lambda late: late.open("/api/v1/events_wait", wait))
            expect(http.fetch("/healthz")[0] == 200, "a failed probe")
            with meter.stdio() as stdio:
                stdio.call("todo_create", title="News", workspace="kept")
            for stream in streams:
                expect((line := stream.readline()).startswith((b"id: ", b":")), line)
            for poll in polls:
                expect(b"News" in (answer := poll.connection.getresponse().read()), answer)
        stack.close()
        wait_until("the calls to end", lambda: not http.metric("calls_under_way"))


def run(meter: Meter) -> None:
    over_stdio(meter)
    over_http(meter)
    crowd(meter)
