"""What `operations.py` times. Reads come first, while the stores are still of their sizes."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from operation_setup import RUN, Arguments, Setup
from sample_store import RARE, WORDS, WORKSPACE


@dataclass(frozen=True)
class Case:
    operation: str
    # A function is called before each timed call, and is not timed itself.
    arguments: Arguments | Callable[[Setup], Arguments] = field(default_factory=dict)
    # What tells it from its operation's other cases, if its arguments do not.
    label: str = ""
    # The address that shows the same. It may name arguments in braces.
    page: str | None = None
    only_page: bool = False
    # A field of the answer that must not be empty.
    finds: str | None = None
    # Why it must cost more in a larger store, if it must.
    grows: str | None = None
    # Its command, if that is not its name, and what the command reads in place of flags.
    command: list[str] | None = None
    piped: Callable[[Arguments], str] | None = None

    @property
    def name(self) -> str:
        given = {} if callable(self.arguments) else self.arguments
        shown = " ".join(f"{name}={value}" for name, value in given.items())
        return f"{self.operation} {self.label or shown}".strip()

    @property
    def page_name(self) -> str:
        """Its address, with the arguments that are the same in every store."""
        address = self.page or ""
        return address if callable(self.arguments) else address.format_map(self.arguments)


def listing(operation: str, page: str | None = None, **arguments: Any) -> Case:
    return Case(operation, arguments, page=page, finds="items")


def todos(page: str | None = None, **arguments: Any) -> Case:
    return listing("todo_list", page, **arguments)


def later(operation: str, page: str | None = None, skipped: int = 200, **arguments: Any) -> Case:
    label = " ".join([*(f"{name}={value}" for name, value in arguments.items()), "(a later page)"])
    return Case(
        operation,
        lambda it: it.later_page(operation, arguments, skipped),
        label,
        page,
        finds="items",
    )


def page(operation: str, address: str, grows: str | None = None) -> Case:
    """Another page that is made from the operation."""
    return Case(operation, page=address, only_page=True, grows=grows)


def reviewed(it: Setup) -> Arguments:
    return it.reviewed


def epic(it: Setup) -> Arguments:
    return {"id": it.epic}


WHOLE = "as its answer does"
# Nearly every TODO has the first, and about one in twenty the second.
COMMON = WORDS[0]
USUAL = WORDS[60]
QUERIES = {
    "a rare word": RARE,
    "a usual word": USUAL,
    "a common word": COMMON,
    "two words": f"{COMMON} {WORDS[5]}",
    "half a word": RARE[:4],
    "a prefix of three letters": f"{USUAL[:3]}*",
    "a prefix of one letter": "s*",
    "a prefix of thousands of codes": "err*",
    "a long prefix of thousands of codes": "err1*",
    "a word and a prefix": f"{WORDS[5]} s*",
}
SORTS = ["urgency", "priority", "due", "created", "updated", "id"]

LISTS = [
    todos("/todos"),
    todos(limit=200),
    todos("/todos?done=on", status="all"),
    todos("/todos?only=ready", ready=True),
    todos("/todos?only=overdue", overdue=True),
    *(
        todos(f"/todos?only={status}", status=status)
        for status in ["blocked", "claimed", "done", "cancelled", "deleted"]
    ),
    *(todos(waiting=it) for it in ["question", "review", "parked", "dependencies", "start"]),
    *(todos(f"/todos?priority={it}", priority=it) for it in ["critical", "medium", "low"]),
    todos("/todos?priority=high&done=on", priority="high", status="all"),
    todos("/todos?label=area-1", label="area-1"),
    todos("/todos?label=area-2&priority=medium", label="area-2", priority="medium"),
    todos(label="area-1", overdue=True),
    todos("/todos?agent=agent-1", agent="agent-1"),
    todos("/todos?agent=agent-1&only=done", agent="agent-1", status="done"),
    todos(due_after="now", due_before="in 7 days"),
    todos(due_before="in 30 days", priority="high"),
    Case("todo_list", lambda it: {"parent": it.epic}, "parent", "/todos?parent={parent}"),
    *(todos(sort=sort) for sort in SORTS),
    *(todos(sort=sort, reverse=True) for sort in SORTS),
    todos(sort="updated", status="all"),
    todos(sort="due", label="area-2"),
    todos(sort="created", agent="agent-1"),
    later("todo_list", "/todos?from={cursor}"),
    later("todo_list", status="done"),
    later("todo_list", sort="due"),
    later("todo_list", sort="updated"),
    later("todo_list", query=COMMON),
    page("todo_list", "/todos/board"),
    page("todo_list", "/todos/board?priority=high"),
    page("todo_list", f"/todos/board?q={COMMON}"),
]

SEARCHES = [
    *(
        Case("todo_search", {"query": query}, f"for {label}", "/todos?q={query}", finds="items")
        for label, query in QUERIES.items()
    ),
    Case("todo_search", {"query": "nowhere"}, "for a word that none has"),
    todos(query="T-500"),
    todos(query=COMMON),
    todos(query=COMMON, ready=True),
    todos(query=COMMON, sort="updated"),
    todos(query=USUAL, priority="medium"),
    todos(query=COMMON, label="area-2"),
    *(page("todo_search", f"/find?q={text}") for text in ["T-500", RARE, COMMON, USUAL[:3], "s"]),
]

OTHER_READS = [
    Case("todo_get", epic),
    Case("todo_inspect", epic, page="/todos?id={id}"),
    Case("todo_inspect", epic, page="/todos?id={id}&form=edit", only_page=True),
    Case("todo_briefing", reviewed),
    Case("todo_attempts", reviewed, page="/crew?id={id}.1", finds="items"),
    Case("todo_history", reviewed, finds="items"),
    Case("todo_comments", reviewed, finds="items"),
    listing("todo_claims"),
    Case("todo_graph", page="/todos/graph"),
    Case("todo_graph", epic, "of one TODO"),
    Case("todo_read_due", {"due": "in 3 business days"}, page="/todos/due?due={due}"),
    Case("crew_status", page="/crew"),
    Case("crew_night", page="/crew/nights", finds="attempts"),
    Case("crew_output", reviewed),
    Case("requirement_get", {"id": "FR-7"}, page="/requirements?id={id}"),
    Case("requirement_links", {"id": "FR-7"}),
    listing("requirement_list", "/requirements"),
    listing("requirement_list", "/requirements?kind=functional", kind="functional", full=True),
    listing("requirement_list", "/requirements?gap=no_test", gap="no_test"),
    listing("requirement_list", gap="open_work"),
    listing("requirement_list", "/requirements?q={query}", query=COMMON),
    later("requirement_list", skipped=15),
    Case("requirement_generate", {"document": "matrix"}, grows=WHOLE),
    page("requirement_list", "/requirements/matrix"),
    page("requirement_generate", "/requirements/download?document=matrix&format=markdown", WHOLE),
    listing("triage_list", "/triage"),
    listing("triage_list", "/triage?all=on", section="reports"),
    listing("triage_list", section="reports", status="waiting"),
    listing("triage_list", section="runs"),
    Case("triage_list", {"section": "todos"}),
    listing("triage_list", "/triage?q={query}", query=COMMON),
    later("triage_list", skipped=25),
    Case("triage_get", {"id": "G-7"}, page="/triage?id={id}"),
    Case("triage_decisions", page="/triage/decisions"),
    Case("triage_settings"),
    listing("inbox_list", "/inbox"),
    later("inbox_list", skipped=10),
    Case("inbox_get", reviewed, page="/inbox?id={id}"),
    Case("inbox_count"),
    Case("voice_turn", {"text": "What's overdue?"}),
    Case("voice_turn", {"text": "What needs me?"}),
    Case("events_wait", {"after": "0"}, finds="events"),
    Case("events_wait", {"after": "0", "types": ["todo.completed"]}, finds="events"),
    Case(
        "events_wait",
        {"after": "0", "types": ["todo.reopened"], "timeout_seconds": 0},
        grows="with the events since its cursor",
    ),
    listing("workspace_list", "/workspaces"),
    Case("workspace_get", page="/settings"),
    page("workspace_get", "/time"),
    Case("workspace_status"),
    Case("workspace_activity", page="/overview"),
    Case("workspace_imports", page="/import"),
    Case("whoami"),
    Case("member_list"),
    Case("token_list"),
]


def plan(it: Setup) -> Arguments:
    parts = [{"title": it.title(), "parent": "epic"} for _ in range(3)]
    return {"todos": [{"key": "epic", "title": it.title()}, *parts]}


def asked(it: Setup) -> Arguments:
    return it.after("todo_ask", it.todo(), question="Which one?")


def handed_in(it: Setup) -> Arguments:
    return it.after("todo_complete", it.todo(), review=True)


def document(it: Setup) -> Arguments:
    text = f"# Functional requirements\n\n## {it.name('FR-NEW')}: {it.title()}\n"
    return {"documents": [{"text": text}]}


def dismissed(it: Setup) -> Arguments:
    return {"group": it.after("triage_dismiss", {"groups": it.groups(1)})["groups"][0]}


WRITES = [
    Case("todo_create", lambda it: {"title": it.title(), "labels": ["area-2"], "due": "in 9 days"}),
    Case("todo_plan", plan, piped=json.dumps),
    Case("todo_update", lambda it: it.todo() | {"priority": "high", "title": it.title()}),
    Case("todo_update", lambda it: it.todo() | {"add_depends_on": [it.epic]}, "with a link"),
    Case("todo_comment", lambda it: it.todo() | {"text": it.title()}),
    Case("todo_step", lambda it: it.todo() | {"action": "add", "step": it.title()}),
    Case("todo_claim", {"agent": "bench"}, finds="todo"),
    Case("todo_claim", {"agent": "agent-1", "label": "area-2"}, finds="todo"),
    Case("todo_release", Setup.claim),
    Case("todo_complete", Setup.claim),
    Case("todo_ask", lambda it: it.claim() | {"question": "Which one?"}),
    Case("todo_answer", lambda it: asked(it) | {"text": "The first"}),
    Case("todo_approve", handed_in),
    Case("todo_reject", lambda it: handed_in(it) | {"text": "It has no test"}),
    Case("todo_park", Setup.todo),
    Case("todo_resume", lambda it: it.after("todo_park", it.todo())),
    Case("todo_revoke", lambda it: {"id": it.claim()["id"]}),
    Case("todo_cancel", Setup.todo),
    Case("todo_reopen", lambda it: it.after("todo_cancel", it.todo())),
    Case("todo_delete", Setup.todo),
    Case("todo_restore", lambda it: it.after("todo_delete", it.todo())),
    Case("todo_move", lambda it: it.todo() | {"to": it.workspace()["workspace"]}),
    Case("todo_undo", lambda it: it.after("todo_update", it.todo(), priority="low")),
    Case("todo_annotate", lambda it: it.reviewed | {"attempt": 1, "branch": it.name("branch")}),
    Case("crew_pause", lambda it: it.after("crew_resume", {})),
    Case("crew_resume", lambda it: it.after("crew_pause", {})),
    Case("crew_stop", lambda it: {"id": it.claim()["id"]}),
    Case("crew_clear_limit", Setup.usage_limit),
    Case("crew_publish", lambda _: {"run": "other", "report": RUN}),
    Case("requirement_save", lambda it: {"title": it.title(), "links": ["FR-3"]}),
    Case("requirement_import", document, piped=lambda given: given["documents"][0]["text"]),
    Case("requirement_unlink", lambda it: it.requirement(links=["FR-6"]) | {"links": ["FR-6"]}),
    Case("requirement_delete", Setup.requirement),
    Case("requirement_restore", lambda it: it.after("requirement_delete", it.requirement())),
    Case("triage_report", lambda it: {"title": it.title(), "body": it.title()}),
    Case("triage_group", lambda it: {"reports": it.reports(2), "title": it.title()}),
    Case("triage_move", lambda it: {"reports": it.reports(1), "into": it.groups(1)[0]}),
    Case("triage_merge", lambda it: {"groups": it.groups(2)}),
    Case("triage_split", lambda it: {"reports": [it.duplicate()]}),
    Case("triage_dismiss", lambda it: {"groups": it.groups(1)}),
    Case("triage_undo", Setup.decision),
    Case("triage_run", lambda it: {"group": it.groups(1)[0]}),
    Case("triage_retry", dismissed),
    Case(
        "triage_configure",
        lambda it: it.after("triage_configure", {}, low="9 days") | {"low": "8 days"},
    ),
    Case("triage_run", label="of all that wait", grows="with the groups that it runs"),
    Case(
        "workspace_update",
        lambda it: it.after("workspace_update", {}, review=True) | {"review": False},
    ),
    Case("workspace_link", lambda it: {"workspace": it.repository(), "to": WORKSPACE}),
    Case("workspace_delete", Setup.workspace),
    Case("workspace_restore", lambda it: it.after("workspace_delete", it.workspace())),
    Case("workspace_undo_import", Setup.imported),
    Case("member_set", lambda it: it.member() | {"role": "viewer"}),
    Case("member_remove", Setup.member),
    Case("member_revoke", Setup.member),
    Case("token_create", lambda it: {"name": it.name("token")}),
    Case("token_revoke", Setup.token),
]

CASES = [*LISTS, *SEARCHES, *OTHER_READS, *WRITES]
