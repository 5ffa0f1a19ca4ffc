"""The README and docs/ against the real programs."""

import re
import unittest

import examples
import links
import page
import usage
from harness import ROOT

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
# It is generated, and a Rust test runs its examples.
REFERENCE = ROOT / "docs/reference.md"
WRITTEN = [path for path in PAGES if path != REFERENCE]


class Manual(unittest.TestCase):
    def test_every_example_does_what_its_page_shows(self) -> None:
        for path in WRITTEN:
            with self.subTest(path.name):
                examples.run(page.read(path))

    def test_every_command_in_a_sentence_exists(self) -> None:
        for path in WRITTEN:
            for span in page.read(path).spans:
                with self.subTest(path.name, span=span):
                    usage.check_span(span)

    def test_every_work_tool_that_is_named_exists(self) -> None:
        known = set(re.findall(r"\w+", REFERENCE.read_text()))
        for path in WRITTEN:
            named = re.findall(r"`((?:todo|triage|requirement|events)_\w+)`", path.read_text())
            self.assertEqual(set(named) - known, set(), path.name)

    def test_every_variable_that_is_named_is_in_the_source(self) -> None:
        variable = re.compile(r"DAYSHIFT_[A-Z_]*[A-Z]\b")
        sources = ("crates/*/src/**/*.rs", "scripts/dev/**/*.sh", "scripts/*/*.py", "tests/*/*.js")
        code = (file.read_text() for pattern in sources for file in ROOT.glob(pattern))
        known = {name for text in code for name in variable.findall(text)}
        for path in WRITTEN:
            self.assertEqual(set(variable.findall(path.read_text())) - known, set(), path.name)

    def test_every_link_leads_somewhere_and_every_page_is_linked(self) -> None:
        self.assertEqual(links.faults(README, PAGES), [])
