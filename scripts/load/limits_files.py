"""The limits on files: imports, restores, requirements, calendars and a triage command's output."""

import gzip
import json
import os
from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import Path

import costly
from meter import FILE, IMPORT, Meter
from programs import expect

MIB = 1 << 20


def write(meter: Meter, name: str, pieces: Iterable[str]) -> Path:
    file = meter.store.home / name
    with file.open("w") as out:
        out.writelines(pieces)
    return file


def sparse(meter: Meter, name: str, size: int) -> Path:
    file = write(meter, name, [])
    os.truncate(file, size)
    return file


def linked_rows(count: int, body: str) -> Iterable[str]:
    rows = (f"{n},Task {n},{n - 1},{body}\n" for n in range(1, count + 1))
    return chain(["id,title,depends on,body\n"], rows)


def beads_issues(count: int, body: str) -> Iterable[str]:
    for number in range(count):
        issue = {"id": f"x-{number}", "title": f"Task {number}", "issue_type": "bug"}
        link = {"depends_on_id": f"x-{number + 1}", "type": "blocks"}
        yield json.dumps(issue | {"description": body, "dependencies": [link]}) + "\n"


def refused_imports(meter: Meter) -> None:
    def refuse(name: str, words: str, pieces: Iterable[str]) -> None:
        meter.command(f"import: {name}", "import", write(meter, "in", pieces), refused=words)

    for size in (256 * MIB + 1, 1 << 36):
        file = sparse(meter, "in", size)
        meter.command(f"import: {size} bytes", "import", file, refused="256 MB")
    meter.command("import: an endless file", "import", "/dev/zero", refused="256 MB")
    rows = repeat(b"title\n" * 100_000)
    meter.command("import: endless input", "import", "-", stdin=rows, refused="256 MB")
    refuse("250001 rows", "250", ["title\n", "a\n" * 250_001])
    refuse("5001 columns", "5000", ["title", *(f",c{n}" for n in range(5000)), "\na\n"])
    refuse("deep JSON", "limit", ['[{"title":"a","b":', "[" * MIB, "]" * MIB, "}]"])
    refuse("deep YAML", "32", ["tasks:\n  - title: a\n    b: ", "[" * 200, "]" * 200])
    laughs = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 20))
    refuse("YAML that copies itself", "YAML", ["tasks:\n  - title: a\na0: &a0 [ha]\n", *laughs])
    tasks = ",".join(['{"title":"a"}'] * 20_000)
    refuse("a long tag for each task", "500", ['{"', "a" * MIB, '":{"tasks":[', tasks, "]}}"])
    refuse("a long section for each item", "500", ["a" * 1000, ":\n", "- title: a\n" * 20_000])
    # Nothing that a user gives is unpacked, so a small file cannot become a huge one.
    bomb = meter.store.home / "in.csv.gz"
    bomb.write_bytes(gzip.compress(b"title\n" * MIB) * 1000)
    meter.command("import: 6 GB in a gzip file", "import", bomb, refused="INVALID_ARGUMENT")
    if meter.quick:
        return
    refuse("250 MB of tiny rows", "416 MB", chain(["title\n"], repeat("a\n" * 500_000, 250)))
    refuse("250 MB of columns", "5000 columns", chain(["title"], repeat(",a" * 500_000, 250)))
    items = repeat('{"title":"a"},' * 70_000, 250)
    refuse("250 MB of tiny JSON items", "416 MB", chain(["["], items, ['{"title":"a"}]']))
    items = repeat("  - title: a\n" * 75_000, 250)
    refuse("250 MB of tiny YAML items", "416 MB", chain(["tasks:\n"], items))
    refuse("250 MB of tiny lines", "416 MB", repeat("- [ ] a\n" * 125_000, 250))
    refuse("a cell of 250 MB", "8 MB", chain(["title,body\na,"], repeat("a" * 1_000_000, 250)))
    refuse("250000 rows of 1000 letters", "416 MB", linked_rows(250_000, "a" * 1000))


def refused_restores(meter: Meter) -> None:
    head = b'{"dayshift_export":1,"schema":6}\n{"table":"workspaces","name":"'
    endless = chain([head], repeat(b"x" * MIB))
    meter.command("restore: an endless row", "import", "-", stdin=endless, refused="16 MB")
    file = write(meter, "in", [head.decode(), "x" * 16 * MIB, '"}\n'])
    meter.command("restore: a row just past 16 MB", "import", file, refused="16 MB")


def full_imports(meter: Meter) -> None:
    def take(name: str, count: int, pieces: Iterable[str], *flags: str) -> None:
        file = write(meter, "in", pieces)
        name = f"import{''.join(f' {flag}' for flag in flags)}: {name}"
        place = f"import-{len(meter.costs)}"
        answer = meter.command(name, "import", file, "--workspace", place, *flags, caps=IMPORT)
        expect(answer is None or answer["imported"] == count, answer)

    take("5000 columns", 1, ["task", *(f",c{n}" for n in range(4999)), "\na", ",b" * 4999])
    if meter.quick:
        return
    body = costly.text("distinct words", 1600)
    take("150000 rows in 240 MB", 150_000, linked_rows(150_000, body), "--dry-run")
    take("150000 issues in 240 MB", 150_000, beads_issues(150_000, body[:1450]), "--dry-run")
    take("a chain of 250000, each with 500 letters", 250_000, linked_rows(250_000, body[:500]))
    rows = (f"{n},Task {n},{n - 1},{n // 50}\n" for n in range(1, 250_001))
    take("a chain of 250000 in a tree", 250_000, chain(["id,title,depends on,parent\n"], rows))
    tasks = (f"- [ ] Task {n}\n" for n in range(250_000))
    take("250000 tasks in Markdown", 250_000, tasks, "--dry-run")
    rows = (f"{n},{body * 5000}\n" for n in range(31))
    take("31 cells of 8 MB", 31, chain(["title,body\n"], rows), "--dry-run")
    meter.command("backup: 250000 TODOs", "backup", caps=FILE)


def tiny_values(meter: Meter) -> None:
    """Within the limits on bytes and items, yet with far more values than any tracker writes."""
    shapes = (
        ("JSON numbers", '[{"title":"a","labels":[', "0,", "0]}]", 2_400_000),
        ("JSON objects", '[{"title":"a","labels":[', '{"a":0},', "0]}]", 480_000),
        ("YAML scalars", "tasks:\n  - title: a\n    labels: [", "0,", "0]\n", 700_000),
        ("labels in a cell", 'title,labels\na,"', "0,", '"\n', 2_400_000),
        ("marks in Markdown", "# TODO\n- [ ] a\n\n", "*a", "\n", 3_300_000),
    )
    for name, head, value, tail, most in shapes[1:2] if meter.quick else shapes:
        far = 250_000_000 // len(value)
        for count in (most * 2,) if meter.quick else (most, most * 2, far):
            file = write(meter, "in", [head, *[value * 1000] * (count // 1000), tail])
            refused, caps = (None, IMPORT) if count == most else ("LIMIT_EXCEEDED", FILE)
            dry = ("import", "--dry-run", file)
            meter.command(f"import --dry-run: {count} {name}", *dry, refused=refused, caps=caps)


def requirements(meter: Meter) -> None:
    read = ("requirement", "import")
    for file in (sparse(meter, "a.md", 32_000_001), sparse(meter, "b.md", 1 << 36), "/dev/zero"):
        meter.command(f"requirement import: {Path(file).name}", *read, file, refused="32")
    if not meter.quick:
        for kind in ("short lines", "nested lists", "open brackets"):
            head = "# Functional requirements\n\n## FR-1: Long\n\n"
            file = write(meter, "a.md", [head, *[costly.text(kind, 999_000)] * 32])
            limit = "4000000" if kind == "short lines" else "50000"
            meter.command(f"requirement import: 32 MB of {kind}", *read, file, refused=limit)


def calendars(meter: Meter) -> None:
    def count(name: str, file: object, refused: str | None = None) -> None:
        arguments = ("get-business-days", "2027-01-01", "2027-12-31", "--holiday-calendar", "own")
        settings = {"DAYSHIFT_CALENDARS": f"own={file}"}
        meter.command(f"own calendar: {name}", *arguments, refused=refused, settings=settings)

    def calendar(events: int, line: str) -> Path:
        event = f"BEGIN:VEVENT\nDTSTART;VALUE=DATE:20270101\n{line}\nEND:VEVENT\n"
        return write(meter, "own.ics", ["BEGIN:VCALENDAR\n", event * events, "END:VCALENDAR\n"])

    count("full of days", calendar(1000 if meter.quick else 78_000, "SUMMARY:Closed"))
    count("2000 daily rules", calendar(2000, "RRULE:FREQ=DAILY"), refused="100000")
    count("2001 rules", calendar(2001, "RRULE:FREQ=DAILY;COUNT=1"), refused="2000")
    if not meter.quick:
        rare = "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;BYDAY=MO"
        count("2000 rare rules", calendar(2000, rare))
    count("5 MiB and a byte", sparse(meter, "own.ics", 5 * MIB + 1), refused="5 MiB")
    count("an endless file", "/dev/zero", refused="5 MiB")


def triage_command(meter: Meter) -> None:
    meter.command("triage report", "triage", "report", "A bug")
    settings = {"DAYSHIFT_TRIAGE_COMMAND": json.dumps(["yes"])}
    ran = meter.command("triage run: endless output", "triage", "run", settings=settings)
    expect(ran is None or "262144" in str(ran), ran)


def run(meter: Meter) -> None:
    refused_restores(meter)
    refused_imports(meter)
    left = meter.command("workspace list", "workspace", "list")
    expect(left["items"] == [], left)
    for part in (tiny_values, requirements, calendars, triage_command, full_imports):
        part(meter)
