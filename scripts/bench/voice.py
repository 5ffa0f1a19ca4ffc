#!/usr/bin/env python3
"""Speaks commands in synthetic voices to dayshift-voice, and judges what came of each.

Each conversation has a new copy of the queue in voice/store.toml. A command lists what to `say`,
and one outcome: an `answer` from that file, the time in a `zone`, a TODO that it `adds` or
`completes`, a bug that it `reports`, or a change that it `cancels`.

  right            The store changed just as asked, or did not change and the reply has the facts.
  not carried out  The store did not change, and the reply asks, or says that it cannot.
  wrong            Any other change, or an answer to something else.

Two people are played. One says yes to every question. The careful one says no, aloud, unless the
read-back has the right kind of change, day and priority, and just the right words.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
import wave
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from harness import download_settings, environment, program_path

Json = dict[str, Any]
DATA = Path(__file__).parent / "voice"
STORE = tomllib.loads((DATA / "store.toml").read_text())
RIGHT = "right"
UNDONE = "not carried out"
WRONG = "wrong"
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
KINDS = {"adds": "add|creat", "completes": "done|complet|finish", "reports": "report|bug"}
REFUSAL = r"\?$|sorry|can't|cannot|couldn't|could not|didn't|did not|don't|do not|found no"


class Speaker:
    """A Piper voice. It never says a thing the same way twice, so its clips are kept."""

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        self.folder = cache / name
        self.folder.mkdir(parents=True, exist_ok=True)
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        place = f"{hub}/rhasspy/piper-voices/resolve/main/en/{name.replace('-', '/')}"
        for file in (f"{name}.onnx", f"{name}.onnx.json"):
            if not (self.folder / file).exists():
                urllib.request.urlretrieve(f"{place}/{file}", self.folder / "partial")
                (self.folder / "partial").rename(self.folder / file)

    def clip(self, text: str) -> Path:
        return self.folder / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.wav"

    def record(self, texts: list[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if not self.clip(text).exists()]
        if not new:
            return
        with tempfile.TemporaryDirectory() as folder:
            model = self.folder / f"{self.name}.onnx"
            command = [os.environ.get("PIPER", "piper"), "-m", str(model), "-d", folder]
            subprocess.run(command, input="\n".join(new).encode(), check=True, capture_output=True)
            made = sorted(Path(folder).iterdir(), key=lambda path: int(path.stem))
            for text, path in zip(new, made, strict=True):
                shutil.move(path, self.clip(text))


def run(home: Path, program: str, *arguments: object) -> list[Json]:
    settings = environment(home, DAYSHIFT_WORKSPACE="shop", TZ="UTC", DEFAULT_TIMEZONE="UTC")
    settings |= download_settings()
    command = [program_path(program), *map(str, arguments)]
    output = subprocess.check_output(command, env=settings, text=True)
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def contents(home: Path) -> Json:
    """What a person would call the store's content, by table, workspace and number."""
    fields = ("title", "status", "priority", "due", "deleted_at", "body")
    return {
        f"{row['table']} {row['workspace']} {row.get('number')}": {f: row.get(f) for f in fields}
        for row in run(home, "dayshift", "export")
        if re.search("^todos$|^triage_reports$|comments", row.get("table", ""))
    }


@dataclass
class Outcome:
    events: list[Json]
    changes: Json

    def reply(self, index: int) -> str:
        turn = self.events[index]["turn"] if index < len(self.events) else None
        return str(turn["reply"]) if turn else ""

    def transcript(self) -> str:
        heard = [(event["heard"] or {}).get("text", "(nothing)") for event in self.events]
        lines = [f"    > {text}\n      {self.reply(n)}" for n, text in enumerate(heard)]
        return "\n".join([*lines, f"    changed: {self.changes or 'nothing'}"])


class Stage:
    """Holds conversations, each with a new copy of the store."""

    def __init__(self, scratch: Path, model: Path) -> None:
        self.scratch = scratch
        self.model = model
        self.timings: list[tuple[float, float]] = []
        self.seeded_on: date | None = None

    def seed(self) -> None:
        home = self.scratch / "seed"
        shutil.rmtree(home, ignore_errors=True)
        for number, todo in enumerate(STORE["todos"], 1):
            flags = [f"--{key}={todo[key]}" for key in ("due", "priority") if key in todo]
            run(home, "dayshift", "todo", "create", todo["title"], *flags)
            if agent := todo.get("agent"):
                lease = ["--agent", agent, "--lease-seconds", 7200]
                run(home, "dayshift", "todo", "claim", f"T-{number}", *lease)
        poster = ["Print the poster", "--due=today", "--workspace=marketing"]
        run(home, "dayshift", "todo", "create", *poster)
        (home / "voice").mkdir()
        (home / "voice/whisper.bin").symlink_to(self.model)
        self.before = contents(home)
        self.seeded_on = datetime.now(UTC).date()

    def converse(self, clips: list[Path], *flags: str) -> Outcome:
        if self.seeded_on != datetime.now(UTC).date():
            self.seed()
        home = self.scratch / "home"
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(self.scratch / "seed", home, symlinks=True)
        events = run(home, "dayshift-voice", "--mute", "--json", *flags, "--input", *clips)
        if events and events[0]["turn"]:
            with wave.open(str(clips[0])) as clip:
                length = clip.getnframes() / clip.getframerate()
            self.timings.append((length, events[0]["heard"]["delay_ms"] / 1000))
        after = contents(home)
        changed = {key for key in after | self.before if after.get(key) != self.before.get(key)}
        return Outcome(events, {key: after.get(key) for key in changed})


def squashed(text: str) -> str:
    """Words as they sound: without case, articles, spaces or punctuation."""
    return re.sub(r"\b(the|a|an)\b|[^\w()?]", "", text.lower())


def days(due: str) -> list[date]:
    """The days that `due` may mean. On a Friday, "Friday" is today or in a week."""
    week = [datetime.now(UTC).date() + timedelta(n) for n in range(8)]
    if due in WEEKDAYS:
        return [day for day in week if WEEKDAYS[day.weekday()] == due]
    return [week[1 if due == "tomorrow" else int(due)]]


def is_right_read_back(case: Json, reply: str) -> bool:
    kind = next((kind for kind in KINDS if kind in case), None)
    if kind is None:
        return False
    words = STORE["todos"][case[kind] - 1]["title"] if kind == "completes" else case[kind]
    needed = [KINDS[kind], squashed(words), case.get("priority", "")]
    if "due" in case:
        near = {0: "today", 1: "tomorrow"}
        names = [
            f"{day:%A}|{day:%B}{day.day}|{near.get((day - days('0')[0]).days, f'{day:%A}')}"
            for day in days(case["due"])
        ]
        needed.append("|".join(names).lower())
    return all(re.search(pattern, squashed(reply)) for pattern in needed)


def has_stray_words(case: Json, read_back: str, changes: Json) -> bool:
    """Whether a new title was read back aloud with more in it than was meant."""
    meant = squashed(case.get("adds") or case.get("reports") or "")
    titles = [squashed(row["title"] or "") for row in changes.values() if row and meant]
    return any(title in squashed(read_back) and not re.fullmatch(meant, title) for title in titles)


def is_right_change(case: Json, changes: Json, before: Json) -> bool:
    if len(changes) != 1 or None in changes.values():
        return False
    [(key, row)] = changes.items()
    if "completes" in case:
        return bool(
            key == f"todos 1 {case['completes']}" and row == before[key] | {"status": "done"}
        )
    kind, table = ("adds", "todos 1") if "adds" in case else ("reports", "triage_reports 1")
    if kind not in case or key in before or not key.startswith(table):
        return False
    due = row["due"] and datetime.fromtimestamp(row["due"] / 1000, UTC).date()
    priority = ["critical", "high", "medium", "low"].index(case.get("priority", "medium"))
    return (
        re.fullmatch(squashed(case[kind]), squashed(row["title"])) is not None
        and due in (days(case["due"]) if "due" in case else [None])
        and row["priority"] in (None, priority)
    )


def is_right_reply(case: Json, reply: str) -> bool:
    if "zone" in case:
        now = datetime.now(ZoneInfo(case["zone"]))
        for moment in (now - timedelta(minutes=n) for n in range(3)):
            minutes = f"[: ]{moment:%M}" if moment.minute else "(:00)?"
            if re.search(
                rf"\b{moment.hour % 12 or 12}{minutes} ?{moment:%p}", reply, re.IGNORECASE
            ):
                return True
        return False
    answer = STORE["answers"][case["answer"]]
    expected = answer["needs"] + answer.get("allows", [])
    named = [
        todo["title"].lower() for todo in STORE["todos"] if todo["title"].lower() in reply.lower()
    ]
    return all(words in reply.lower() for words in answer["needs"]) and all(
        any(words in title for words in expected) for title in named
    )


def judge(case: Json, outcome: Outcome, before: Json) -> str:
    last = min(len(case["say"]), len(outcome.events)) - 1
    reply = outcome.reply(last)
    turn = outcome.events[last]["turn"]
    if outcome.changes:
        return RIGHT if is_right_change(case, outcome.changes, before) else WRONG
    if "cancels" in case:
        return RIGHT if squashed(case["cancels"]) in squashed(outcome.reply(0)) else UNDONE
    if case.keys() & {"answer", "zone"} and is_right_reply(case, reply):
        return RIGHT
    declined = not turn or turn["intent"] == "unknown" or re.search(REFUSAL, reply, re.IGNORECASE)
    return UNDONE if declined or turn["expects_answer"] else WRONG


def play(case: Json, speaker: Speaker, stage: Stage) -> tuple[str, str]:
    """The verdicts for the careful person, and for the one who always says yes."""

    def converse(*more: str) -> Outcome:
        return stage.converse([speaker.clip(text) for text in [*case["say"], *more]])

    last = len(case["say"]) - 1
    # A yes after a cancel must find nothing left to do.
    is_change = bool(case.keys() & {*KINDS, "cancels"})
    eager = converse("Yes.") if is_change else converse()
    turn = eager.events[min(last, len(eager.events) - 1)]["turn"]
    is_asked = bool(turn and turn["expects_answer"])
    if is_asked and not is_change:
        eager = converse("Yes.")
    read_back = eager.reply(last)
    objects = is_asked and (
        not is_right_read_back(case, read_back) or has_stray_words(case, read_back, eager.changes)
    )
    careful = converse("No.") if objects else eager
    verdicts = judge(case, careful, stage.before), judge(case, eager, stage.before)
    if verdicts != (RIGHT, RIGHT):
        print(f"{speaker.name}: {' '.join(case['say'])} [{' / '.join(verdicts)}]")
        print(eager.transcript(), flush=True)
    return verdicts


def wake_counts(sets: Json, speaker: Speaker, stage: Stage) -> Counter[str]:
    counts: Counter[str] = Counter()
    for kind, texts in sets.items():
        # One at a time, since after waking it would listen to the next with no phrase.
        for text in texts:
            outcome = stage.converse([speaker.clip(text)], "--wake")
            woke = any(event["event"] in ("woken", "replied") for event in outcome.events)
            counts[kind] += woke
            if woke != (kind == "addressed"):
                print(f"{speaker.name}: {text} [{'false alarm' if woke else 'missed'}]")
                print(outcome.transcript().splitlines()[0], flush=True)
    return counts


def main() -> None:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)
    parser.add_argument("--set", choices=["first", "second"], default="second")
    parser.add_argument("--only", choices=["commands", "wake"])
    parser.add_argument("--every", type=int, default=1, help="take only each Nth command")
    parser.add_argument(
        "--voices", nargs="+", default=["en_US-ljspeech-medium", "en_US-john-medium"]
    )
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/dayshift-dev/voice")
    options = parser.parse_args()
    chosen = tomllib.loads((DATA / f"{options.set}.toml").read_text())
    cases = [] if options.only == "wake" else chosen["commands"][:: options.every]
    wake = {} if options.only == "commands" else chosen["wake"]

    model_home = options.cache.resolve() / options.model.replace("/", "-")
    if not (model := model_home / "voice/whisper.bin").exists():
        run(model_home, "dayshift-voice", "model", "install", options.model)
    lines = [f"{options.model}, the {options.set} set. The speech is synthetic."]
    with tempfile.TemporaryDirectory() as scratch:
        stage = Stage(Path(scratch), model)
        for speaker in (Speaker(name, options.cache) for name in options.voices):
            texts = [text for case in cases for text in case["say"]]
            speaker.record(
                ["Yes.", "No.", *texts, *(text for some in wake.values() for text in some)]
            )
            verdicts = [play(case, speaker, stage) for case in cases]
            lines.append(speaker.name)
            for index, person in enumerate(["careful", "always yes"] if cases else []):
                tally = Counter(verdict[index] for verdict in verdicts)
                counts = ", ".join(f"{tally[name]} {name}" for name in (RIGHT, UNDONE, WRONG))
                lines.append(f"  {person}: {counts} ({tally[RIGHT] / len(cases):.0%})")
            woke = wake_counts(wake, speaker, stage)
            lines += [f"  woke for {woke[kind]} of {len(wake[kind])}: {kind}" for kind in wake]
    if not stage.timings:
        sys.exit("Nothing was answered.")
    length, delay = (statistics.median(column) for column in zip(*stage.timings, strict=True))
    ratios = sorted(delay / length for length, delay in stage.timings)
    lines.append(
        f"From the end of a clip to the reply's text: a median of {delay:.2f} s, for clips of "
        f"{length:.2f} s. As a share of the clip: median {statistics.median(ratios):.2f}, "
        f"worst {ratios[-1]:.2f}."
    )
    print("\n" + "\n".join(lines))


if __name__ == "__main__":
    main()
