"""The soak's `dayshift run`: scripted agents work TODOs that are checked and landed."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from harness import program_path, running, wait_until
from programs import Http, Store, expect

WORKSPACE = "crew"
WORKERS = 2
# It writes a log, calls its run, and changes one of fifty files, so that the checkout stays small.
AGENT = """
set -e
seq 500
{dayshift} todo update "$DAYSHIFT_TODO" --comment "Under way"
echo "$DAYSHIFT_TODO" > "$(( ${{DAYSHIFT_TODO#T-}} % 50 )).txt"
"""


class Crew:
    """Gives a run its work, through a server of the same store."""

    def __init__(self, pid: int, repository: Path, http: Http) -> None:
        self.pid = pid
        self.repository = repository
        self.http = http
        self.todos = 0

    def act(self) -> None:
        """Makes a TODO for each worker, and waits until all have landed."""
        for _ in range(WORKERS):
            self.http.call("todo_create", title="Change a file", workspace=WORKSPACE)
            self.todos += 1
        wait_until("the run to finish its TODOs", self.is_finished)

    def is_finished(self) -> bool:
        counts = self.http.call("workspace_get", workspace=WORKSPACE)["todos"]
        return bool(counts["done"] == self.todos)

    def check_landed(self) -> None:
        command = ["git", "rev-list", "--count", "main..dayshift/landed"]
        landed = int(subprocess.check_output(command, cwd=self.repository))
        expect(landed == self.todos, f"{landed} commits for {self.todos} TODOs")


@contextmanager
def crew(folder: Path, store: Store, port: int) -> Iterator[Crew]:
    """A run that stays for more work, in a new repository."""
    repository = folder / "repository"
    repository.mkdir()
    (store.home / ".gitconfig").write_text("[user]\nname = Soak\nemail = soak@example.com\n")
    env = store.settings(DAYSHIFT_WORKSPACE=WORKSPACE)
    start = "git init -q -b main && git commit -q --allow-empty -m Start"
    subprocess.run(["sh", "-c", start], cwd=repository, env=env, check=True)
    agent = AGENT.format(dayshift=shlex.quote(program_path()))
    flags = ["--watch", "--workers", str(WORKERS), "--check", "ls"]
    command = [program_path(), "run", *flags, "--", "sh", "-c", agent]
    with (
        running(command, cwd=repository, env=env, stdout=subprocess.DEVNULL) as process,
        closing(Http(port)) as http,
    ):
        yield Crew(process.pid, repository, http)
