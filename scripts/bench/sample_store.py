"""A seeded workspace of any size, as the export that `dayshift import` restores.

Work arrives at a steady pace, so a larger store has a longer past. Its backlog, comments, attempts,
requirements and reports grow in proportion. Only the live claims do not, since they are a crew's.
"""

import itertools
import json
import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

WORKSPACE = "bench"
SCHEMA = 14
MINUTE = 60_000
DAY = 24 * 60 * MINUTE
# The time from one TODO to the next.
PACE = 20 * MINUTE
LIVE_CLAIMS = 60
TODOS_FOR_A_REQUIREMENT = 25
TODOS_FOR_A_GROUP = 20

STATES = {
    "open": 43,
    "done": 42,
    "cancelled": 5,
    "deleted": 4,
    "asked": 2,
    "review": 2,
    "parked": 2,
}
PRIORITIES = {0: 4, 1: 20, 2: 50, 3: 26}
GROUP_STATES = {"waiting": 45, "triaged": 45, "dismissed": 10}
LABELS = [f"area-{number}" for number in range(1, 41)]
AGENTS = [f"agent-{number}" for number in range(1, 13)]
# Ten TODOs have this word, at any size.
RARE = "zeppelin"


def vocabulary() -> list[str]:
    """Made-up words, the commonest first."""
    dice = random.Random(1)
    syllables = [start + vowel for start in "bcdfghklmnprstvw" for vowel in "aeiou"]
    words = ("".join(dice.choices(syllables, k=dice.randint(2, 4))) for _ in range(30_000))
    return list(dict.fromkeys(words))


WORDS = vocabulary()


def row(table: str, **columns: object) -> Row:
    return {"table": table, "workspace": 1, **columns}


class Sample:
    def __init__(self, todos: int) -> None:
        self.todos = todos
        self.now = int(time.time() * 1000)
        self.dice = random.Random(2)
        self.counters = Counter({"last todo": todos})
        self.events: list[Row] = []

    def ranked(self, choices: list[str]) -> str:
        """By Zipf's law, as words and labels are used."""
        return choices[int((len(choices) + 1) ** self.dice.random()) - 1]

    def text(self, least: int, most: int) -> str:
        return " ".join(self.ranked(WORDS) for _ in range(self.dice.randint(least, most)))

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def weighted(self, weights: dict[Any, int]) -> Any:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def made_at(self, number: int) -> int:
        return self.now - (self.todos + 6 - number) * PACE

    def event(self, kind: str, todo: Row, at: int, **details: object) -> None:
        about = {"subject": f"T-{todo['number']}", "title": todo["title"], "actor": "local"}
        self.events.append(row("events", at=at, type=kind, **about, details=json.dumps(details)))

    def todo(self, number: int) -> Row:
        """An open one. Restoring derives its lane and place."""
        made = self.made_at(number)
        labels = {self.ranked(LABELS) for _ in range(self.dice.randint(0, 3))}
        todo = row("todos", number=number, lane="", place="", blockers=0, status="open", version=1)
        todo |= {
            "title": self.text(3, 9),
            "body": self.text(0, 40),
            "priority": self.weighted(PRIORITIES),
            "labels": json.dumps(sorted(labels)),
            "created_at": made,
            "created_by": "local",
            "updated_at": made,
            "due_all_day": 0,
            "requirements": "[]",
            "checklist": "[]",
            "attempts": 0,
            "in_review": 0,
        }
        # Rows with the same columns are restored together.
        todo |= dict.fromkeys(["parent", "assignee", "due", "alarm", "holder", "lease", "summary"])
        todo |= dict.fromkeys(["lease_expires", "finished_at", "deleted_at", "question", "parked"])
        todo |= dict.fromkeys(["not_before", "wakes"])
        if self.chance(0.3):
            todo["body"] += f" err{self.dice.randrange(self.todos)}"
        if number % (self.todos // 10) == 0:
            todo["body"] += f" {RARE}"
        if self.chance(0.15):
            todo["assignee"] = self.ranked(AGENTS)
        if self.chance(0.3):
            todo["due"] = self.now + self.dice.randint(-30 * DAY, 60 * DAY)
        if self.chance(0.2):
            served = self.dice.randint(1, self.todos // TODOS_FOR_A_REQUIREMENT)
            todo["requirements"] = json.dumps([f"FR-{served}"])
        # Every fiftieth is an epic, and has some of the next ones as subtasks.
        if number > 50 and number % 50 and self.chance(0.25):
            todo["parent"] = number - number % 50
        self.event("todo.created", todo, made)
        return todo

    def move_on(self, todo: Row, state: str) -> None:
        at = todo["created_at"] + self.dice.randint(2 * MINUTE, 5 * PACE)
        agent = self.ranked(AGENTS)
        question = {"text": self.text(5, 20), "options": [], "asked_by": agent}
        worked = {"holder": agent, "attempts": 1}
        changes: dict[str, tuple[str, Row]] = {
            "done": ("completed", {"status": "done", "finished_at": at, **worked}),
            "cancelled": ("cancelled", {"status": "cancelled", "finished_at": at}),
            "deleted": ("deleted", {"deleted_at": at}),
            "asked": ("asked", {"question": json.dumps(question)}),
            "review": ("submitted", {"in_review": 1, "summary": self.text(5, 20), **worked}),
            "parked": ("parked", {"parked": self.text(3, 9)}),
            "claimed": ("claimed", {"status": "claimed", "lease": f"L-{at:016x}", **worked}),
        }
        kind, fields = changes[state]
        todo |= fields | {"updated_at": at, "version": 2}
        if state == "claimed":
            todo["lease_expires"] = self.now + 7 * DAY
        self.event(f"todo.{kind}", todo, at)

    def attempt(self, todo: Row) -> Row:
        attempt = row("todo_attempts", todo=todo["number"], number=1, agent=todo["holder"])
        has_ended = todo["status"] != "claimed"
        outcome = "submitted" if todo["in_review"] else "done"
        return attempt | {
            "started_at": todo["created_at"] + MINUTE,
            "ended_at": todo["updated_at"] if has_ended else None,
            "outcome": outcome if has_ended else None,
            "tokens": self.dice.randrange(200_000),
            "cost": self.dice.random(),
        }

    def comments(self, todo: Row) -> Iterator[Row]:
        for number in range(1, self.weighted({0: 75, 1: 15, 2: 7, 6: 3}) + 1):
            at = todo["created_at"] + number * MINUTE
            said = {"author": self.ranked(AGENTS), "text": self.text(4, 25)}
            self.event("todo.commented", todo, at, comment=said["text"])
            yield row("todo_comments", todo=todo["number"], number=number, at=at, **said)

    def queue(self) -> Iterator[Row]:
        todos = [self.todo(number) for number in range(1, self.todos + 1)]
        claimed = set(self.dice.sample(range(self.todos - 500, self.todos), LIVE_CLAIMS))
        for todo in todos:
            state = "claimed" if todo["number"] in claimed else self.weighted(STATES)
            if state != "open":
                self.move_on(todo, state)
            elif self.chance(0.03):
                todo["not_before"] = todo["wakes"] = self.now + self.dice.randint(DAY, 30 * DAY)
            if state not in ("done", "cancelled", "deleted") and (todo["due"] or 0) > self.now:
                todo["alarm"] = todo["due"]
        yield from todos
        for number in range(2, self.todos + 1):
            if self.chance(0.2):
                target = self.dice.randint(max(1, number - 200), number - 1)
                yield row("todo_links", todo=number, kind="depends_on", target=target)
        yield from itertools.chain.from_iterable(map(self.comments, todos))
        yield from (self.attempt(todo) for todo in todos if todo["attempts"])

    def requirements(self) -> Iterator[Row]:
        count = self.todos // TODOS_FOR_A_REQUIREMENT
        self.counters.update({"requirements": count, "last requirement": count})
        for number in range(1, count + 1):
            name = f"FR-{number}"
            criteria = [{"text": self.text(4, 12), "evidence": "a test", "met": self.chance(0.7)}]
            body = self.text(5, 40)
            self.counters["bytes of requirements"] += len(body)
            yield row("requirements", number=number, id=name, id_key=name, version=1) | {
                "place": f"FR-{len(str(number)):02}{number} {name}",
                "kind": self.weighted({"functional": 6, "technical": 2, "testing": 2}),
                "created_at": self.made_at(number),
                "updated_at": self.made_at(number),
                "title": self.text(3, 9),
                "criteria": json.dumps(criteria if self.chance(0.8) else []),
                "body": body,
            }
        for number in range(1, count, 3):
            for one, other in [(number, number + 1), (number + 1, number)]:
                yield row("requirement_links", requirement=one, target=other, linked=1)

    def triage(self) -> Iterator[Row]:
        groups: list[Row] = []
        reports: list[Row] = []
        members: list[Row] = []
        runs: list[Row] = []
        for number in range(1, self.todos // TODOS_FOR_A_GROUP + 1):
            at = self.made_at(number * TODOS_FOR_A_GROUP)
            status = self.weighted(GROUP_STATES)
            size = self.weighted({1: 80, 2: 15, 5: 5})
            filed = {"severity": self.weighted(PRIORITIES), "created_at": at}
            group = row("triage_groups", number=number, status=status, reports=size, **filed)
            group |= {"title": self.text(3, 9), "last_report_at": at, "crashes": 0}
            group |= {"waiting_since": at if status == "waiting" else None, "todo": None}
            groups.append(group)
            self.counters.update({"triage groups": 1, f"triage groups {status}": 1})
            self.counters.update({"triage reports": size, f"triage reports {status}": size})
            for report in range(len(reports) + 1, len(reports) + size + 1):
                texts = {"title": group["title"], "body": self.text(5, 40), "reporter": "local"}
                lists = {"alike": "[]", "paths": "[]"}
                reports.append(row("triage_reports", number=report, **filed, **texts, **lists))
                members.append(row("triage_members", report=report, grp=number, **filed))
            if status == "triaged":
                group["todo"] = number * TODOS_FOR_A_GROUP
                run = row("triage_runs", number=len(runs) + 1, grp=number, todo=group["todo"])
                run |= {"status": "finished", "result": "todo", "reports": size, "input": "{}"}
                runs.append(run | {"started_at": at, "ended_at": at})
        self.counters.update({"last group": len(groups), "last report": len(reports)})
        self.counters.update({"last run": len(runs), "triage runs": len(runs)})
        yield from [*groups, *reports, *members, *runs]

    def rows(self) -> list[Row]:
        items = [*self.queue(), *self.requirements(), *self.triage()]
        self.events.sort(key=lambda event: event["at"])
        events = [event | {"number": number} for number, event in enumerate(self.events, 1)]
        workspace = {"table": "workspaces", "id": 1, "name": WORKSPACE, "name_key": WORKSPACE}
        workspace |= {"timezone": "Etc/UTC", "working_time": "{}", "last_event": len(events)}
        workspace |= {"created_at": self.made_at(0)}
        counters = [
            row("counters", name=name, value=value) for name, value in self.counters.items()
        ]
        return [workspace, *counters, *items, *events]


def write_export(path: Path, todos: int) -> None:
    rows = Sample(todos).rows()
    lines = [{"dayshift_export": 1, "schema": SCHEMA}, *rows, {"end": True, "rows": len(rows)}]
    with path.open("w") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
