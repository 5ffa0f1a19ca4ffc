"""Puts a store in the state that an operation needs, before that operation is timed."""

import itertools
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from sample_store import WORDS

Arguments = dict[str, Any]

RUN = {"machine": "bench", "branch": "dayshift/landed", "workers": 10}
LOG = "A line of an agent's log\n" * 1000
DIFF = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,200 @@\n" + "+A new line\n" * 200


class Setup:
    """Each method makes something new, and gives the arguments that name it."""

    def __init__(
        self, call: Callable[..., Any], folder: Path, command: Callable[[list[str]], None]
    ) -> None:
        self.call = call
        self._folder = folder
        self._command = command
        self._numbers = itertools.count(1)
        self.reviewed = self._publish_a_run()

    def _publish_a_run(self) -> Arguments:
        """Gives ten claims a run and a log, and hands one more in for review, with a diff."""
        claims = self.call("todo_claims")["items"][:10]
        attempts = [{"id": claim["id"], "attempt": 1} for claim in claims]
        claim = self.claim()
        handed_in = {"id": claim["id"], "attempt": 1}
        outputs = [it | {"kind": "log", "from": 0, "text": LOG} for it in [*attempts, handed_in]]
        outputs.append(handed_in | {"kind": "diff", "from": 0, "text": DIFF, "complete": True})
        jobs = [attempt | {"stage": "working"} for attempt in attempts]
        self.call("crew_publish", run="bench", report=RUN | {"jobs": jobs}, outputs=outputs)
        self.call("todo_comment", text=self.title(), **claim)
        self.call("todo_complete", review=True, **claim)
        return {"id": claim["id"]}

    def after(self, operation: str, arguments: Arguments, **more: Any) -> Arguments:
        """The same arguments, once `operation` has been done with them."""
        self.call(operation, **arguments, **more)
        return arguments

    def later_page(self, operation: str, arguments: Arguments, skipped: int = 200) -> Arguments:
        cursor = self.call(operation, **arguments, limit=skipped)["next_cursor"]
        return arguments | {"cursor": cursor}

    def name(self, start: str) -> str:
        return f"{start}-{next(self._numbers)}"

    def title(self) -> str:
        number = next(self._numbers)
        return " ".join(WORDS[number * step % len(WORDS)] for step in (0, 1, 7, 31, 211))

    @cached_property
    def epic(self) -> str:
        """A parent from the sample."""
        parents = self.call("workspace_status")["parents"]
        return str(min(parents, key=lambda parent: abs(parent["total"] - 12))["id"])

    def todo(self) -> Arguments:
        return {"id": self.call("todo_create", title=self.title(), labels=["area-2"])["id"]}

    def claim(self) -> Arguments:
        todo = self.todo()
        return todo | {"lease": self.call("todo_claim", agent="bench", **todo)["lease"]}

    def requirement(self, **fields: Any) -> Arguments:
        return {"id": self.call("requirement_save", title=self.title(), **fields)["id"]}

    def report(self, fingerprint: str | None = None) -> Any:
        fingerprint = fingerprint or self.name("fault")
        return self.call("triage_report", title=self.title(), fingerprint=fingerprint)

    def reports(self, count: int) -> list[str]:
        return [self.report()["id"] for _ in range(count)]

    def groups(self, count: int) -> list[str]:
        return [self.report()["group"] for _ in range(count)]

    def duplicate(self) -> str:
        """The second report of a group."""
        fingerprint = self.name("fault")
        self.report(fingerprint)
        return str(self.report(fingerprint)["id"])

    def decision(self) -> Arguments:
        self.call("triage_merge", groups=self.groups(2))
        return {}

    def workspace(self) -> Arguments:
        return self.after("todo_create", {"workspace": self.name("other")}, title=self.title())

    def repository(self) -> str:
        folder = self._folder / self.name("repository")
        (folder / ".git").mkdir(parents=True)
        return str(folder)

    def imported(self) -> Arguments:
        path = self._folder / f"{self.name('list')}.csv"
        path.write_text(f"Title\n{self.title()}\n{self.title()}\n")
        self._command(["import", str(path)])
        return {}

    def member(self) -> Arguments:
        address = f"{self.name('person')}@example.com"
        return self.after("member_set", {"member": address}, role="member")

    def token(self) -> Arguments:
        return {"id": self.call("token_create", name=self.name("token"))["id"]}

    def usage_limit(self) -> Arguments:
        limit = {"agent": "claude", "key": self.name("limit"), "until": "2100-01-01T00:00:00Z"}
        self.call("crew_publish", run="limited", report=RUN | {"limits": [limit]})
        return {"agent": "claude"}
