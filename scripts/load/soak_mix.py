"""What the soak's callers do. Each action checks its answers, and leaves no work unfinished."""

import json
import random
import socket
import struct
import zoneinfo
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from typing import Any

from programs import Caller, Http, Stdio, encode, expect, refusal, tool_call

AREAS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Pacific/")
ZONES = sorted(zone for zone in zoneinfo.available_timezones() if zone.startswith(AREAS))
CITIES = {
    "Seattle": "America/Los_Angeles",
    "Munich": "Europe/Berlin",
    "Osaka": "Asia/Tokyo",
    "Portland, Maine": "America/New_York",
    "Mumbai": "Asia/Kolkata",
}
PAGES = (
    *("/overview?", "/todos?", "/todos?done=on&", "/todos?q=task&", "/todos?id=T-1&"),
    *("/todos/board?", "/todos/graph?", "/triage?", "/requirements/matrix?", "/time?"),
)
MALFORMED = (b"{", b'{"id":7,"a":"\xff"}', b"[" * 500, b"\0" * 100, b'"' + b"x" * 1_100_000 + b'"')
# Every caller writes to this one too, so that they contend, and listeners have something to hear.
SHARED = "main"
# This one never changes, since a server holds an export in memory.
ARCHIVE = "archive"
ARCHIVED = 300
ACTIONS_IN_A_WORKSPACE = 300

Actions = dict[Callable[[], None], float]


class Agent:
    """Asks the time and works a queue, in a workspace of its own that it often changes."""

    def __init__(self, name: str, caller: Caller) -> None:
        self.name = name
        self.caller = caller
        self.random = random.Random(name)
        self.calls = self.actions = self.shared_todos = 0
        self.calendars = [row["code"] for row in self.call("list_holidays")["calendars"]]
        self.workspace = ""
        self.cursor = 0
        self.done = 0

    def mix(self) -> Actions:
        return {
            self.convert: 20,
            self.find_city: 8,
            self.count_days: 10,
            self.recur: 5,
            self.meet: 2,
            self.work_a_todo: 10,
            self.lapse: 0.2,
            self.triage: 2,
            self.contend: 3,
            self.misspell: 3,
        }

    def warm_up(self) -> None:
        """Loads every calendar and zone, which chance alone would go on doing for many minutes."""
        for calendar in self.calendars:
            self.call("list_holidays", calendar=calendar, year=2026)
        for zone in ZONES:
            self.call("time", timezone=zone)

    def act(self) -> None:
        if self.actions % ACTIONS_IN_A_WORKSPACE == 0:
            self.move_on()
        self.actions += 1
        mix = self.mix()
        self.random.choices(list(mix), list(mix.values()))[0]()

    def call(self, operation: str, /, **arguments: Any) -> Any:
        self.calls += 1
        return self.caller.call(operation, **arguments)

    def work(self, operation: str, /, **arguments: Any) -> Any:
        return self.call(operation, workspace=self.workspace, **arguments)

    def word(self) -> str:
        return "".join(self.random.choices("bcdfghklmnpqrtvwxz", k=12))

    def move_on(self) -> None:
        if self.workspace:
            counts = self.work("todo_list", status="done", limit=1)
            expect(counts["total"] == self.done, (counts, self.done))
        self.workspace = f"{self.name}-{self.actions}"
        self.cursor = 0
        self.done = 0
        self.begin_workspace()
        self.work_a_todo()

    def begin_workspace(self) -> None:
        self.work("requirement_save", kind="functional", title=self.word())

    def convert(self) -> None:
        zone = self.random.choice(ZONES)
        moment = datetime.fromtimestamp(self.random.randrange(1_400_000_000, 1_600_000_000), UTC)
        answer = self.call(
            "convert_timezone", time=moment.isoformat(), from_timezone="UTC", to_timezone=zone
        )
        converted = datetime.fromisoformat(answer["converted"])
        offset = moment.astimezone(zoneinfo.ZoneInfo(zone)).utcoffset()
        expect(converted == moment and converted.utcoffset() == offset, answer)

    def find_city(self) -> None:
        city, zone = self.random.choice(list(CITIES.items()))
        days = self.random.randrange(1, 3000)
        answer = self.call(
            "parse_time", text=f"in {days} days", reference="2024-01-01T12:00", timezone=city
        )
        day = date(2024, 1, 1) + timedelta(days)
        expect((answer["timezone"], answer["date"]) == (zone, str(day)), answer)

    def count_days(self) -> None:
        first = date(2026, 1, 1) + timedelta(self.random.randrange(240))
        days = self.random.randrange(14, 120)
        answer = self.call(
            "get_business_days",
            start_date=str(first),
            end_date=str(first + timedelta(days - 1)),
            holiday_calendar="+".join(self.random.sample(self.calendars, 2)),
        )
        parts = answer["business_days"] + answer["weekend_days"] + answer["holiday_count"]
        expect(parts == answer["total_days"] == days, answer)

    def recur(self) -> None:
        minute = self.random.randrange(60)
        rules = [{"cron": f"{minute} 9 * * 1-5"}, {"rrule": f"FREQ=WEEKLY;BYMINUTE={minute}"}]
        zone = self.random.choice(list(CITIES))
        answer = self.call("next_occurrence", count=20, timezone=zone, **self.random.choice(rules))
        minutes = [datetime.fromisoformat(time).minute for time in answer["occurrences"]]
        expect(minutes == [minute] * 20, answer)

    def meet(self) -> None:
        answer = self.call("find_meeting_times", participants=self.random.sample(ZONES, 3))
        expect(answer["windows"] or answer["least_bad"], answer)

    def misspell(self) -> None:
        refused = refusal(self.caller, "get_current_time", timezone=self.word())
        expect(refused.code == "INVALID_TIMEZONE", refused)

    def finish(self, todo: str, lease: str | None = None) -> None:
        self.work("todo_complete", id=todo, lease=lease, summary="Done")
        self.done += 1

    def work_a_todo(self) -> None:
        word = self.word()
        todo = self.work(
            "todo_create", title=f"Task {word}", body="Text " * 60, labels=[word], due="in 3 days"
        )["id"]
        claim = self.work("todo_claim", agent=self.word())
        expect(claim["todo"]["id"] == todo, claim)
        self.work("todo_claim", id=todo, lease=claim["lease"])
        self.work("todo_update", id=todo, comment=word)
        commented = self.work("todo_get", id=todo)
        expect(commented["comments"][-1]["text"] == word, commented)
        found = self.work("todo_list", query=word)
        expect([row["id"] for row in found["items"]] == [todo], found)
        self.finish(todo, claim["lease"])
        self.read_events()

    def read_events(self, **waiting: Any) -> list[str]:
        events = self.work("events_wait", after=str(self.cursor), **waiting)["events"]
        for event in events:
            self.cursor += 1
            expect(event["cursor"] == str(self.cursor), (event, self.cursor))
        return [event["type"] for event in events]

    def lapse(self) -> None:
        todo = self.work("todo_create", title="Left behind")["id"]
        lost = self.work("todo_claim", id=todo, lease_seconds=1)["lease"]
        while "todo.lease_expired" not in (heard := self.read_events(timeout_seconds=60)):
            expect(heard, "no event")
        lease = self.work("todo_claim", id=todo)["lease"]
        late = refusal(self.caller, "todo_complete", id=todo, lease=lost, workspace=self.workspace)
        expect(late.code == "LEASE_LOST", late)
        self.finish(todo, lease)

    def triage(self) -> None:
        bug = {"title": f"Export drops {self.word()}", "fingerprint": self.word()}
        first, second = (self.work("triage_report", **bug) for _ in range(2))
        expect(second["merged"] and second["group"] == first["group"], second)
        (run,) = self.work("triage_run", group=first["group"])["runs"]
        self.finish(run["todo"])

    def contend(self) -> None:
        self.call("todo_create", title=self.word(), workspace=SHARED)
        self.shared_todos += 1
        claim = self.call("todo_claim", agent=self.name, workspace=SHARED)
        self.call("todo_complete", id=claim["todo"]["id"], lease=claim["lease"], workspace=SHARED)


class StdioAgent(Agent):
    """Also sends broken lines, and cancels waits."""

    def __init__(self, name: str, stdio: Stdio) -> None:
        super().__init__(name, stdio)
        self.stdio = stdio

    def mix(self) -> Actions:
        return super().mix() | {self.garble: 2, self.cancel_a_wait: 2}

    def garble(self) -> None:
        self.calls += 1
        answer = self.stdio.exchange(self.random.choice(MALFORMED))
        expect("error" in answer, answer)

    def cancel_a_wait(self) -> None:
        wait = tool_call("events_wait", after="now", timeout_seconds=600, workspace=ARCHIVE)
        wait["id"] = self.word()
        params = {"requestId": wait["id"]}
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}
        self.stdio.write(encode(wait), b"\n", encode(cancel), b"\n")
        self.calls += 1
        self.convert()


class HttpAgent(Agent):
    """Is a new caller in each workspace, and also uses the server's other routes."""

    def __init__(self, name: str, port: int) -> None:
        self.owner = Http(port)
        self.http = Http(port)
        self.listeners: list[Http] = []
        super().__init__(name, self.owner)

    def mix(self) -> Actions:
        return super().mix() | {
            self.use_mcp: 8,
            self.view_a_page: 3,
            self.speak: 1,
            self.listen: 2,
            self.garble: 2,
            self.break_off: 1,
            self.forge_a_token: 1,
            self.export: 0.2,
        }

    def begin_workspace(self) -> None:
        self.http.close()
        self.http.token = self.owner.token
        super().begin_workspace()
        self.http.token = self.work("token_create", name=self.name)["secret"]

    def work(self, operation: str, /, **arguments: Any) -> Any:
        self.calls += 1
        return self.http.call(operation, workspace=self.workspace, **arguments)

    def lapse(self) -> None:
        # A lease is its claimant's, so the same caller must try the lost one.
        self.caller = self.http
        try:
            super().lapse()
        finally:
            self.caller = self.owner

    def fetch(self, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        self.calls += 1
        return self.owner.fetch(path, body)

    def use_mcp(self) -> None:
        call = tool_call("todo_list", status="done", limit=5, workspace=self.workspace)
        answer = json.loads(self.fetch("/mcp", encode(call))[1])
        expect(answer["result"]["structuredContent"]["total"] == self.done, answer)

    def view_a_page(self) -> None:
        status, page = self.fetch(f"{self.random.choice(PAGES)}workspace={self.workspace}")
        expect(status == 200 and self.workspace.encode() in page, (status, page))

    def speak(self) -> None:
        answer = self.work("voice_turn", text="What is due today?")
        expect(answer["intent"] == "due", answer)

    def listen(self) -> None:
        """Opens a stream or a long poll. The oldest of four leaves, or is cut off."""
        self.calls += 1
        listener = Http(self.http.port)
        kind = self.random.randrange(3)
        if kind == 0:
            last = int(self.call("events_wait", after="now", workspace=SHARED)["cursor"])
            line = listener.open(f"/events?workspace={SHARED}&after={last - 1}").readline()
            expect(line == b"id: %d\n" % last, line)
        elif kind == 1:
            line = listener.open(f"/live?workspace={SHARED}").readline()
            expect(line.startswith(b"event: "), line)
        else:
            wait = {"after": "now", "timeout_seconds": 3600, "workspace": ARCHIVE}
            listener.begin("/api/v1/events_wait", encode(wait))
        self.listeners.append(listener)
        if len(self.listeners) > 3:
            self.hang_up(self.listeners.pop(0))

    def hang_up(self, http: Http) -> None:
        if http.connection.sock and self.random.randrange(2):
            reset = struct.pack("ii", 1, 0)
            http.connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset)
        http.close()

    def garble(self) -> None:
        path = self.random.choice(["/mcp", "/api/v1/echo"])
        for target, body in ((path, self.random.choice(MALFORMED)), (f"/{self.word()}", None)):
            status, answer = self.fetch(target, body)
            expect(400 <= status < 500, (status, answer))

    def break_off(self) -> None:
        http = Http(self.http.port)
        http.begin("/api/v1/echo", b'{"text": "', content_length="5000")
        self.hang_up(http)
        self.calls += 1

    def forge_a_token(self) -> None:
        with closing(Http(self.http.port, f"dsk_{self.random.randbytes(32).hex()}")) as http:
            refused = refusal(http, "whoami")
        expect(refused.code == "UNAUTHORIZED", refused)
        self.calls += 1

    def export(self) -> None:
        status, file = self.fetch(f"/transfer/export?workspace={ARCHIVE}&format=csv", b"")
        expect(status == 200 and file.count(b"Kept") == ARCHIVED, (status, file))

    def close(self) -> None:
        for http in (self.owner, self.http, *self.listeners):
            http.close()
