"""Writes a small store in each database, for the test that every later release opens them whole.

Run `./dev data store` at each release. A schema whose stores are there already is left alone.
"""

import json
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from harness import ROOT, environment, postgres_url, program_path

STORES = ROOT / "crates/dayshift/tests/all/promises/stores"
TRACE = (
    'Traceback (most recent call last):\n  File "views.py", line 8, in checkout\n'
    '  File "basket.py", line 4, in total\n  File "money.py", line 2, in currency\n'
    "IndexError: list index out of range"
)


class Store:
    def __init__(self, home: str, url: str = "") -> None:
        self.env = environment(home, DAYSHIFT_DATABASE_URL=url, TZ="UTC")

    def text(self, *words: str, workspace: str = "shop") -> str:
        command = [program_path(), "--workspace", workspace, *words]
        return subprocess.check_output(command, env=self.env, text=True)

    def __call__(self, line: str, *more: str, workspace: str = "shop") -> Any:
        return json.loads(self.text("--json", *line.split(), *more, workspace=workspace))


def fill(run: Store) -> None:
    """Something of every kind. Each date is far off, so that the store does not age."""
    run("workspace update --timezone Europe/Berlin --holiday-calendar DE-BY")
    run("requirement save FR-1 --title", "Sign in", "--acceptance-criteria", "It works")
    run("requirement save TEST-1 --links FR-1 --title", "Sign in twice")
    run.text("requirement", "generate", "functional")
    run("todo create --labels auth,Büro --due 2090-03-01 --requirements FR-1", "Fix the login ✓")
    run("todo create --depends-on T-1 --checklist Draft --idempotency-key one", "Test the login")
    run("todo create --parent T-1 --related T-2 --body", "It's **bold**\n\\N;", "Ask 東京")
    run("todo create --due 2090-01-02T09:00 --repeat", "0 9 * * 1", "Water the plants")
    run("todo update T-1 --priority high --comment", "Users are locked out")
    run("todo complete T-4 --lease", run("todo claim T-4 --agent gardener")["lease"])
    run("todo claim T-3 --agent asker --lease-seconds 604800")
    run("todo delete", run("todo create Mistake")["id"])
    run("todo move", run("todo create Post")["id"], "blog")
    run("todo create Tidy", workspace="/")
    run("todo create Ship", workspace="repo://git.example/acme/site")
    run("triage configure --automatic false --critical", "2 business hours")
    for title, body in [("Checkout crashes", TRACE), ("Blank checkout", ""), ("Wrong year", "")]:
        run("triage report --reporter tester --body", body, title)
    run("triage merge G-1,G-2")
    run("triage run G-1")
    run("triage dismiss G-3 --reason Known")
    run("member set reader@example.com --role viewer")
    run("token create nightly")


def dump(url: str) -> str:
    """Plain statements that load into whichever schema is current."""
    flags = ["--inserts", "--no-owner", "--no-privileges"]
    text = subprocess.check_output(["pg_dump", *flags, url], text=True)
    noise = r"^(--|SET |\\(un)?restrict |SELECT pg_catalog.set_config).*\n"
    text = re.sub(noise, "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text.replace("public.", "")).strip() + "\n"


def main() -> None:
    url = postgres_url("postgres")
    with tempfile.TemporaryDirectory() as home:
        written = Path(home, "written")
        written.mkdir()
        stores = {"sqlite": Store(home), "postgres": Store(home, url)}
        for name, store in stores.items():
            fill(store)
            export = store.text("export")
            (written / f"{name}.jsonl").write_text(export)
        with closing(sqlite3.connect(Path(home, "dayshift.db"))) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        shutil.copyfile(Path(home, "dayshift.db"), written / "sqlite.db")
        (written / "postgres.sql").write_text(dump(url))
        folder = STORES / f"schema-{json.loads(export.splitlines()[0])['schema']}"
        if not folder.exists():
            shutil.copytree(written, folder)


if __name__ == "__main__":
    main()
