"""Runs Schemathesis against a server of $DAYSHIFT_BIN that holds the demo's work.

It is seeded and quick. For a long search, give `schemathesis run` more arguments:

    ./dev api-search --max-examples 300 --seed 2
"""

import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import environment, program_path, serving

HERE = Path(__file__).resolve().parent
QUICK = [
    "--checks=all",
    "--seed=1",
    "--max-examples=5",
    "--generation-database=none",
    "--continue-on-failure",
    "--no-shrink",
    # They judge how fast examples come, which depends on the machine's load.
    "--suppress-health-check=all",
    "--request-timeout=60",
]


def check(home: str) -> int:
    token = secrets.token_hex(32)
    env = environment(home, DAYSHIFT_TOKEN=token, DAYSHIFT_WORKSPACE="dayshift-demo")
    env |= {"DAYSHIFT_LOG": "off", "RATE_LIMIT": "off"}
    demo = [program_path(), "demo", "--no-agents"]
    subprocess.run(demo, env=env, check=True, capture_output=True)
    with serving(env) as server:
        command = [sys.executable, "-B", "-m", "schemathesis.cli", "run", *QUICK, *sys.argv[1:]]
        command += [f"--header=Authorization: Bearer {token}", f"{server.url}/openapi.json"]
        hooks = {"SCHEMATHESIS_HOOKS": str(HERE / "hooks.py"), "NO_PROXY": "127.0.0.1"}
        finished = subprocess.run(command, cwd=home, env=os.environ | hooks, check=False)
        # Any panic is in here.
        sys.stderr.write(server.log.read_text())
    return finished.returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(check(folder))
