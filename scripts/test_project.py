"""The project's lock files and fuzz seeds agree with the files that they describe."""

import json
import unittest

from lock import CONSTRAINTS, ROOT, groups, normalize, parse_pins


class Project(unittest.TestCase):
    def test_every_python_package_is_pinned(self) -> None:
        named = {normalize(name) for group in groups().values() for name in group}
        self.assertEqual(named - parse_pins(CONSTRAINTS.read_text()).keys(), set())

    def test_no_lock_file_names_a_registry(self) -> None:
        self.assertNotIn("://", CONSTRAINTS.read_text())
        packages = json.loads((ROOT / "package-lock.json").read_text())["packages"]
        self.assertEqual([name for name in packages if "resolved" in packages[name]], [])

    def test_each_fuzz_seed_names_source_that_exists(self) -> None:
        for seed in (ROOT / "fuzz/seeds").iterdir():
            paths = seed.read_text().splitlines()[0].removeprefix("Words from:").split()
            with self.subTest(seed.name):
                self.assertEqual([path for path in paths if not (ROOT / path).exists()], [])
