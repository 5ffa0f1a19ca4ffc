"""Runs Schemathesis against a server of $DAYSHIFT_BIN that holds the demo's work.

It is seeded and quick. Arguments go to `schemathesis run`: for a long search, add
`--max-examples 300 --seed 2`.
"""

import os
import re
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Thread

HERE = Path(__file__).resolve().parent
DAYSHIFT = Path(os.environ["DAYSHIFT_BIN"]).resolve()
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
    env = {
        "HOME": home,
        "DAYSHIFT_HOME": home,
        "DAYSHIFT_LOG": "off",
        "DAYSHIFT_TOKEN": token,
        "DAYSHIFT_WORKSPACE": "dayshift-demo",
        "RATE_LIMIT": "off",
        "LLVM_PROFILE_FILE": os.environ.get("LLVM_PROFILE_FILE", f"{home}/%m.profraw"),
    }
    subprocess.run([DAYSHIFT, "demo", "--no-agents"], env=env, check=True, capture_output=True)
    serve: list[str | Path] = [DAYSHIFT, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, env=env, cwd=home, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        said = server.stderr.readline()
        # What else it says, such as a panic, is shown as it comes.
        relay = Thread(target=sys.stderr.writelines, args=[server.stderr])
        relay.start()
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", said)
            assert address, said
            command = [sys.executable, "-B", "-m", "schemathesis.cli", "run", *QUICK, *sys.argv[1:]]
            command += [f"--header=Authorization: Bearer {token}", f"{address[0]}/openapi.json"]
            hooks = {"SCHEMATHESIS_HOOKS": str(HERE / "hooks.py"), "NO_PROXY": "127.0.0.1"}
            status = subprocess.run(command, cwd=home, env=os.environ | hooks, check=False)
        finally:
            server.terminate()
            relay.join()
    return status.returncode or server.returncode


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(check(folder))
