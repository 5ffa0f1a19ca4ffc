"""The limits on TODOs, triage, requirements and tokens that no one argument shows."""

from typing import Any

import costly
from meter import CALL, FILE, Meter, Served
from programs import encode, expect


def ids(prefix: str, first: int, last: int) -> list[str]:
    return [f"{prefix}-{number}" for number in range(first, last + 1)]


def fill(http: Served, workspace: str, rows: list[str]) -> None:
    http.workspace = workspace
    answer = http.fetch(f"/transfer/import?workspace={workspace}", "\n".join(rows).encode())
    expect(answer[0] == 200, answer)


def full_records(http: Served) -> None:
    """Every field at its limit at once, and then each way of showing it."""
    for number, kind in enumerate(costly.kinds(http.meter.quick)):
        http.workspace = f"full-{number}"

        def text(characters: int, kind: str = kind) -> str:
            return f"a{costly.text(kind, characters - 2)}z"

        todo = {
            "title": "A " + "x" * 498,
            "body": text(100_000),
            "labels": [f"{n:0100}" for n in range(50)],
            "checklist": [f"{n:03}{text(700)}" for n in range(200)],
        }
        report = {"body": text(100_000), "steps": text(20_000), "error_signature": text(20_000)}
        criteria = [{"text": f"{n:02}{text(1000)}", "evidence": text(1000)} for n in range(100)]
        requirement = {"id": "FR-1", "body": text(50_000), "acceptance_criteria": criteria}
        calls: list[tuple[str, dict[str, Any]]] = [
            ("todo_create", todo),
            *[("todo_update", {"id": "T-1", "comment": text(20_000)})] * 3,
            ("todo_complete", {"id": "T-1", "summary": text(20_000)}),
            *[("triage_report", {"title": f"Bug {n}", **report}) for n in range(3)],
            ("triage_run", {}),
            ("requirement_save", {"title": "Full", **requirement}),
            ("requirement_generate", {"format": "html"}),
            ("events_wait", {"after": "0"}),
        ]
        with http.slowest():
            for operation, arguments in calls:
                with http.case(f"{operation} full of {kind}", shown=False):
                    http.call(operation, **arguments)
            for page in ("/todos?id=T-1", "/triage?id=G-1", "/requirements?id=FR-1"):
                http.page(kind, page)
            for layout in ("csv", "md", "ics"):
                http.page(kind, f"/transfer/export?format={layout}", b"")


def dependencies(http: Served) -> None:
    fill(http, "links", ["title", *(f"Task {n}" for n in range(1001))])
    hub = http.takes("1000 dependencies", "todo_create", title="Hub", depends_on=ids("T", 1, 1000))
    expect(len(hub["depends_on"]) == 1000, hub)
    http.refuses("1001 dependencies", "1000", "todo_update", id=hub["id"], add_depends_on="T-1001")
    http.takes("1000 related", "todo_update", id=hub["id"], related=ids("T", 1, 1000))
    http.takes("200 nodes", "todo_graph", id=hub["id"], depth=1000, limit=200)
    http.takes("50 labels", "todo_update", id="T-1", labels=ids("label", 1, 50))
    http.refuses("51 labels", "50", "todo_update", id="T-1", add_labels="more")
    page = http.takes("the largest page", "todo_list", limit=10**6)
    expect(len(page["items"]) <= 500 and len(encode(page)) < 66_000 and page["next_cursor"], page)
    words = [f"t{chr(97 + n // 26)}{chr(97 + n % 26)}*" for n in range(33)]
    http.takes("32 prefixes", "todo_list", query=" ".join(words[:32]))
    http.refuses("33 words", "32", "todo_list", query=" ".join(words))

    size = 1000 if http.meter.quick else 11_000
    fill(http, "fan", ["id,title,depends on", "0,Root,", *(f"{n},Task,0" for n in range(1, size))])
    http.takes(f"{size} dependents", "todo_complete", id="T-1")
    found = http.takes(f"{size} matches", "todo_list", query="task")
    expect(found["total"] == min(size - 1, 10_000), found["total"])
    links = (f"{n},Task,{n - 1}" for n in range(1, size))
    fill(http, "chain", ["id,title,depends on", "0,Root,", *links])
    http.refuses(f"a cycle of {size}", "", "todo_update", id="T-1", depends_on=f"T-{size}")


def moves(http: Served) -> None:
    body = costly.text("distinct words", 200 if http.meter.quick else 100_000)
    rows = (f"{n},Task,{n - 1},{body}" for n in range(1, 201))
    fill(http, "family", ["id,title,parent,body", "0,Root,,", *rows])
    http.refuses("201 TODOs", "200", "todo_move", id="T-1", to="kept")
    http.takes(f"200 TODOs of {len(body)} characters", "todo_move", id="T-2", to="kept")


def triage(http: Served) -> None:
    http.workspace = "reports"
    http.call("triage_configure", automatic=False)
    for number in range(310):
        http.call("triage_report", title=f"Export drops row w{number:x}z", fingerprint=f"f{number}")
    http.takes("50 groups", "triage_merge", groups=ids("G", 1, 50))
    http.takes("a merge of 50", "triage_undo")
    http.takes("100 reports", "triage_group", reports=ids("R", 1, 100), title="One")
    http.takes("a group of 100", "triage_undo")
    ran = http.takes("310 groups", "triage_run")
    expect(len(ran["runs"]) <= 300 and len(ran["runs"]) + ran["waiting"] == 310, ran["waiting"])
    if http.meter.quick:
        return
    http.workspace = "crowd"
    for fingerprint in ["one", *["many"] * 2000, "another"]:
        http.call("triage_report", title=f"Bug {fingerprint}", fingerprint=fingerprint)
    http.takes("2000 reports", "triage_merge", groups=["G-1", "G-2"], into="G-1")
    http.refuses("2001 reports", "2000", "triage_merge", groups=["G-1", "G-3"], into="G-3")
    http.takes("a merge of 2000", "triage_undo")


def requirements(http: Served) -> None:
    def add(first: int, last: int, body: str) -> None:
        sections = "".join(f"## {it}: Title\n\n{body}\n\n" for it in ids("FR", first, last))
        text = f"# Functional requirements\n\n{sections}"
        name = f"{last - first + 1} of {len(body)} characters"
        http.takes(name, "requirement_import", documents=[{"text": text}])

    def show(name: str) -> None:
        for form in ("markdown", "html"):
            http.takes(f"{name} as {form}", "requirement_generate", format=form)
        http.takes(name, "requirement_list", query="absent", full=True)
        with http.slowest():
            http.page(name, "/requirements?")
            http.page(name, "/requirements/matrix?")

    http.workspace = "many"
    add(1, 5000, "Text")
    http.refuses("the 5001st", "5000", "requirement_save", id="FR-5001", title="More")
    if http.meter.quick:
        return
    for number in range(1, 101):
        http.call("requirement_save", id=f"FR-{number}", links=ids("FR", 201, 400))
    http.refuses("the 20001st link", "20000", "requirement_save", id="FR-101", links="FR-102")
    show("5000 with 20000 links")

    http.workspace = "long"
    body = costly.text("open emphasis", 49_900)
    for first in range(1, 101, 20):
        add(first, first + 19, body)
    http.refuses("past 5 MB", "5", "requirement_save", id="FR-101", title="More", body=body)
    show("5 MB")


def tokens(http: Served) -> None:
    http.workspace = "kept"
    http.refuses("two years", "a year", "token_create", name="long", expires="in 2 years")
    if not http.meter.quick:
        for number in range(999):
            http.call("token_create", name=f"agent-{number}")
        http.takes("the 1000th", "token_create", name="last")
        http.refuses("the 1001st", "1000", "token_create", name="more")


def run(meter: Meter) -> None:
    for part in (full_records, dependencies, moves, triage, requirements, tokens):
        with meter.server(FILE if part is moves else CALL) as http:
            part(http)
