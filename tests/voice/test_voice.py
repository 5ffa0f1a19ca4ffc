"""dayshift-voice from outside: real sound, the real Whisper model, the dialogue and a store.

The microphone and the speaker are ALSA's file plugin, so the program's device code runs too.
"""

import array
import fcntl
import json
import os
import pty
import shutil
import subprocess
import tempfile
import unittest
import wave
from pathlib import Path
from typing import Any

from harness import download_settings, environment, program_path, serving

DAYSHIFT = program_path()
VOICE = program_path("dayshift-voice")
CLIPS = Path(__file__).resolve().parent / "clips"
DUE = CLIPS / "due.wav"
ADD = CLIPS / "add.wav"
YES = CLIPS / "yes.wav"
NO = CLIPS / "no.wav"
TALK = CLIPS / "talk.wav"
# Both are opened as 32-bit floats, in two channels at 48 kHz.
DEVICES = """
pcm.!default {{
  type asym
  capture.pcm {{ type file, slave.pcm.type null, file /dev/null, infile "{home}/microphone.raw" }}
  playback.pcm {{ type file, slave.pcm.type null, file "{home}/speaker.raw" }}
}}
"""


def count_above(level: float, kind: str, raw: bytes) -> int:
    return sum(abs(sample) > level for sample in array.array(kind, raw))


class Voice(unittest.TestCase):
    model: Path

    @classmethod
    def setUpClass(cls) -> None:
        home = cls.enterClassContext(tempfile.TemporaryDirectory())
        install = [VOICE, "model", "install"]
        subprocess.run(install, env=environment(home) | download_settings(), check=True)
        cls.model = Path(home, "voice/whisper.bin")

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.installed = self.home / "voice/whisper.bin"
        self.installed.parent.mkdir()
        self.installed.symlink_to(self.model)
        (self.home / "alsa.conf").write_text(DEVICES.format(home=self.home))
        self.env = environment(self.home) | {
            "DAYSHIFT_WORKSPACE": "shop",
            "ALSA_CONFIG_PATH": str(self.home / "alsa.conf"),
        }

    def call(self, *command: object, typed: str = "") -> subprocess.CompletedProcess[str]:
        words = list(map(str, command))
        return subprocess.run(
            words,
            env=self.env,
            cwd=self.home,
            input=typed,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )

    def ok(self, *command: object, typed: str = "") -> str:
        done = self.call(*command, typed=typed)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refused(self, cause: str, *arguments: object, typed: str = "") -> None:
        done = self.call(VOICE, *arguments, typed=typed)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn(cause, done.stderr)

    def events(self, *arguments: object) -> list[Any]:
        output = self.ok(VOICE, "--mute", "--json", *arguments)
        return [json.loads(line) for line in output.splitlines()]

    def titles(self) -> list[str]:
        todos = json.loads(self.ok(DAYSHIFT, "todo", "list", "--json"))["items"]
        return [todo["title"].lower() for todo in todos]

    def start(self, *command: object, stdin: int | None = None) -> subprocess.Popen[str]:
        """A program whose two outputs are read as one. It is stopped after the test."""
        process = subprocess.Popen(
            list(map(str, command)),
            env=self.env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def line_with(self, words: str, process: subprocess.Popen[str]) -> str:
        assert process.stdout
        for line in process.stdout:
            if words in line:
                return str(line)
        self.fail(f"It ended without saying {words!r}")

    def test_a_spoken_change_is_read_back_aloud_and_done_on_a_yes(self) -> None:
        self.ok("sox", ADD, "-r44100", "-c2", "-b24", "add.wav", "pad", 0, 2)
        self.ok("sox", YES, "-r48000", "-efloat", "-b32", "yes.wav")
        printed = self.ok(VOICE, "--input", "add.wav", "yes.wav", "--output", "reply.wav")
        self.assertIn("> Add a task to renew the certificate", printed)
        self.assertEqual(self.titles(), ["renew the certificate"])
        with wave.open(str(self.home / "reply.wav")) as reply:
            self.assertGreater(count_above(1000, "h", reply.readframes(reply.getnframes())), 10_000)

    def test_silence_noise_and_no_are_not_a_yes(self) -> None:
        noises = {
            "silence": "trim 0 1",
            "hiss": "synth 0.4 whitenoise vol 0.3 highpass 3000 pad 0.5 0.5",
            "buzz": "synth 0.6 saw 120-160 vol 0.3 lowpass 1500 fade 0.05 0.6 0.2 pad 0.5 0.5",
        }
        for name, effects in noises.items():
            self.ok("sox", "-R", "-n", "-r16000", "-b16", f"{name}.wav", *effects.split())
        events = self.events("--input", ADD, *(f"{name}.wav" for name in noises), NO)
        self.assertEqual([event["event"] for event in events[1:-1]], ["nothing"] * 3)
        self.assertEqual(events[-1]["turn"]["intent"], "no")
        self.assertEqual(self.titles(), [])

    def test_one_recording_may_hold_talk_and_a_command_after_the_wake_phrase(self) -> None:
        self.ok(DAYSHIFT, "todo", "create", "Water the plants", "--due", "today")
        self.ok("sox", TALK, "talk.wav", "pad", 0, 2)
        self.ok("sox", "talk.wav", DUE, "both.wav")
        talk, command = self.events("--wake", "--input", "both.wav")
        self.assertEqual(talk["event"], "ignored")
        self.assertIn("water the plants", command["turn"]["reply"].lower())

    def test_a_speech_that_goes_on_is_refused_whole(self) -> None:
        self.ok("sox", ADD, "long.wav", "repeat", 13)
        self.assertEqual(
            [event["event"] for event in self.events("--input", "long.wav")], ["too_long"]
        )
        self.assertIn("under 25 seconds", self.call(VOICE, "--mute", "--input", "long.wav").stderr)

    def test_enter_opens_the_microphone_and_the_reply_goes_to_the_speaker(self) -> None:
        self.ok(DAYSHIFT, "todo", "create", "Water the plants", "--due", "today")
        self.ok("sox", DUE, "-r48000", "-c2", "-efloat", "-b32", "microphone.raw", "pad", 0.5, 3)
        self.assertIn("water the plants", self.ok(VOICE, typed="\n").lower())
        with (self.home / "speaker.raw").open("rb") as played:
            self.assertGreater(count_above(0.03, "f", played.read(2_000_000)), 10_000)

    def test_it_waits_while_another_speaks_and_a_key_interrupts(self) -> None:
        keys, terminal = pty.openpty()
        self.addCleanup(os.close, keys)
        self.addCleanup(os.close, terminal)
        with (self.home / "voice/focus.lock").open("w") as other:
            fcntl.flock(other, fcntl.LOCK_EX)
            process = self.start(VOICE, stdin=terminal)
            os.write(keys, b"add a task to buy milk\n")
            self.line_with("uy milk", process)
            os.write(keys, b"yes\n")
            self.line_with("", process)
            self.assertEqual(self.titles(), ["buy milk"])
            self.assertFalse((self.home / "speaker.raw").exists())
            (self.home / "alsa.conf").write_text("")
        # With a person there, a missing speaker is told of, and is not the end.
        self.line_with("Cannot use the speaker", process)
        os.write(keys, b"\x04")
        self.assertEqual(process.wait(60), 0)

    def test_piper_gets_the_text_on_its_input_and_the_voice_as_a_path(self) -> None:
        (self.home / "-v.onnx").touch()
        self.env["PATH"] = str(self.home)
        self.refused("espeak-ng is not installed")
        self.refused("piper is not installed", "--voice=-v.onnx")
        self.refused("There is no file", "--voice", "missing.onnx")
        script = f'#!/bin/sh\nread -r text; echo "$1 $2 $3 $text" >asked; /bin/cp "{YES}" "$4"\n'
        (self.home / "piper").write_text(script)
        (self.home / "piper").chmod(0o755)
        reply = self.ok(VOICE, "--voice=-v.onnx", "--output", "reply.wav", typed="hello\n")
        self.assertEqual((self.home / "asked").read_text(), f"-m {self.home}/-v.onnx -f {reply}")
        (self.home / "piper").write_text("#!/bin/sh\necho bad voice >&2; exit 1\n")
        self.refused("bad voice", "--voice=-v.onnx", typed="hello\n")

    def test_bad_files_are_refused_before_anything_is_done(self) -> None:
        (self.home / "song.mp3").write_bytes(b"ID3" + bytes(100))
        with (self.home / "huge.wav").open("wb") as huge:
            huge.truncate(129 << 20)
        shutil.copy(YES, self.home / "mine.wav")
        for cause, *arguments in [
            ("is not a WAV file", "song.mp3"),
            ("larger than 128 MB", "huge.wav"),
            ("Cannot read", "missing.wav"),
            ("Cannot read", "."),
            ("would overwrite", "mine.wav", "--output", "./mine.wav"),
            ("Cannot write", "--output", "missing/reply.wav"),
            ("wake phrase is", "--wake", "hi"),
        ]:
            self.refused(cause, "--input", ADD, YES, *arguments)
        self.assertEqual(self.titles(), [])
        self.assertEqual((self.home / "mine.wav").read_bytes(), YES.read_bytes())
        self.refused("is not a WAV file", "--mute", "--input", "/dev/stdin", typed="words")

    def test_a_missing_microphone_is_named(self) -> None:
        (self.home / "alsa.conf").write_text("")
        self.refused("Cannot use the microphone", "--mute", "--wake")

    def test_without_a_model_one_can_type_and_is_told_how_to_get_one(self) -> None:
        self.assertIn("Whisper is installed", self.ok(VOICE, "model", "status"))
        self.assertEqual(self.ok(VOICE, "model", "remove"), "Removed the model.\n")
        self.assertEqual(self.ok(VOICE, "model", "remove"), "No model is installed.\n")
        self.ok(VOICE, "--mute", typed="add a task to buy milk\r\nyes\r\n")
        self.assertEqual(self.titles(), ["buy milk"])
        self.refused("dayshift-voice model install", "--input", YES)
        self.refused("dayshift-voice model install", typed="\n")
        with self.model.open("rb") as whole:
            self.installed.write_bytes(whole.read(5_000_000))
        self.refused("it is damaged", "model")
        self.env["HF_HUB_OFFLINE"] = "1"
        self.refused("HF_HUB_OFFLINE is set", "model", "install")

    def test_it_talks_to_a_server_in_the_speakers_zone(self) -> None:
        self.env["DAYSHIFT_TOKEN"] = "a-long-enough-token-for-this-test"
        server = self.enterContext(serving(self.env))
        here = self.env
        self.env = here | {"DAYSHIFT_HOME": str(self.home / "laptop"), "TZ": "Asia/Kathmandu"}
        flags = ["--mute", "--server", server.url]
        self.ok(VOICE, *flags, typed="add a task to buy milk tomorrow at noon\nyes\n")
        self.env = here
        [todo] = json.loads(self.ok(DAYSHIFT, "todo", "list", "--json"))["items"]
        self.assertRegex(todo["due"], r"T12:00:00\+05:45|T06:15:00")
