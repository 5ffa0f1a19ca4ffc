"""A page that is wrong fails, for the reason that it is wrong."""

import tempfile
import unittest
from pathlib import Path

import examples
import links
import page
import terminal
import usage


def block(language: str, text: str, marker: str = "") -> str:
    return (f"<!-- {marker} -->\n" if marker else "") + f"```{language}\n{text}\n```\n"


CLAIM = (
    "$ dayshift todo create A\n$ dayshift todo claim\n…\nWhen it is done: … --lease L-1234abcd\n"
)
SKIPPED = "not run: it takes long"
WRONG = [
    (block("sh", "dayshift time\ndayshift time Atlantis/Mu"), "a.md:1: .* ended with 1"),
    (block("sh", "dayshift time --zone UTC"), "ended with 2"),
    (block("sh", "dayshift todo get T-9 | cat"), "ended with 1"),
    (block("sh", "for id in T-9; do\n  dayshift todo get $id\n  true\ndone"), "ended with 1"),
    (block("sh", "if true; then true; else dayshift time --zone; fi"), "no flag --zone"),
    (block("sh", "cargo build"), "ended with 127"),
    (block("sh", "dayshift echo 'a"), "cannot read this"),
    (block("sh", "dayshift serve --port 1"), "printed only"),
    (block("sh", "curl -s localhost:7420/healthz"), "ended with 7"),
    (block("console", "$ dayshift time UTC\n2027-03-03T10:00:01.000Z"), "but it printed"),
    (block("console", "$ dayshift todo create A\nT-1  A"), "but it printed"),
    (block("console", "$ dayshift time UTC\nerror: …"), "ended with 0"),
    (block("console", CLAIM + "$ dayshift todo release T-1 --lease L-9999abcd"), "ended with 1"),
    (block("console", "$ dayshift echo a\nb", "keeps running"), "printed only"),
    ("<!-- hidden\n$ dayshift echo a\nb\n-->\n", "but it printed"),
    (block("json", '{"a": 1,}', SKIPPED), "is not json"),
    (block("toml", "a = b"), "is not toml"),
    (block("json", '{"mcpServers": {"a": {"command": "dayshift", "args": ["-x"]}}}'), "with 2"),
    (block("toml", '[mcp_servers.a]\ncommand = "dayshift"\nargs = ["-V"]'), "listed no tools"),
    (block("text", "Anything"), "nothing runs this block"),
    ("    dayshift time\n", "nothing runs this block"),
    (block("sh", "cargo build", "not run:"), "needs its reason"),
    (f"<!-- {SKIPPED} -->\n\nA sentence.\n", "above no block"),
    (block("sh", "cd a # it's here\nA=b sudo dayshift todo grab", SKIPPED), "no command grab"),
    (block("sh", "a | bin/dayshift --server a import --dry", SKIPPED), "no flag --dry$"),
    (block("console", "$ director \\\n  --theme dark", SKIPPED), "no flag --theme"),
    (block("sh", "./dev instal", SKIPPED), "no task instal"),
    (block("markdown", "Run `dayshift todos`.", "file: AGENTS.md"), "no command todos"),
]


class Checker(unittest.TestCase):
    def test_a_wrong_example_fails(self) -> None:
        for text, reason in WRONG:
            with self.subTest(text), self.assertRaisesRegex(page.Fault, reason):
                examples.run(page.read(Path("a.md"), text))

    def test_a_wrong_command_in_a_sentence_fails(self) -> None:
        usage.check_span("dayshift todo list --ready")
        self.assertRaises(page.Fault, usage.check_span, "dayshift todo list --redy")

    def test_another_host_is_refused_before_anything_runs(self) -> None:
        terminal.check_stays_on_loopback("curl http://localhost:1/a")
        for command in (
            "A=postgres://me:localhost@db.invalid/a b",
            "curl https://localhost.invalid",
        ):
            self.assertRaises(page.Fault, terminal.check_stays_on_loopback, command)

    def test_broken_links_and_lost_pages_are_named(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        (folder / "a.md").write_text("[1](b.md#the-b-flag-1) [2](b.md#c) ![3](d.png) [4](#e)")
        (folder / "b.md").write_text("# The `b` flag?\n## The b flag")
        (folder / "lost.md").write_text("[1](a.md)")
        expected = [
            "a.md: there is no heading for b.md#c",
            "a.md: there is no d.png",
            "a.md: there is no heading for #e",
            "no link leads to lost.md",
        ]
        self.assertEqual(links.faults(folder / "a.md", list(folder.iterdir())), expected)
