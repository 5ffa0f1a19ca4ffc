"""The gate must fail when it should, and count only the product."""

import tempfile
import tomllib
import unittest
from pathlib import Path
from typing import Any

from gate import HERE, failures, gaps
from measure import KINDS, Coverage, find_tests, merge, product_only

SOURCE = """\
#[cfg(test)]
mod fixture;
impl Clock {
    #[cfg(test)]
    fn stop(
        &self,
    ) {
        halt();
    }
    fn now() {}
}
#[cfg(test)]
mod tests {
    const SAMPLE: &str = "{
}
";
}
"""


def covered(reached: int, total: int) -> Coverage:
    coverage = Coverage()
    for kind in KINDS:
        for line in range(1, total + 1):
            coverage.add(kind, (line, 1, False), line <= reached)
    return coverage


def copy(if_true: int, if_false: int) -> dict[str, Any]:
    """One compiled copy of a function that holds an `if`."""
    return {
        "filenames": ["/a.rs"],
        "count": if_true + if_false,
        "regions": [[1, 1, 1, 9, if_true + if_false, 0, 0, 0], [2, 9, 2, 12, if_true, 0, 0, 0]],
        "branches": [[2, 4, 2, 8, if_true, if_false, 0, 0, 4]],
    }


class Gate(unittest.TestCase):
    def test_the_policy_asks_for_ninety_percent_of_all_four_kinds(self) -> None:
        policy = tomllib.loads((HERE / "policy.toml").read_text())
        self.assertGreaterEqual(policy["minimum"], 90)
        self.assertTrue(policy["critical"])
        self.assertCountEqual(KINDS, ["lines", "regions", "functions", "branches"])

    def test_the_minimum_is_exact(self) -> None:
        for reached, total, count in [(900, 1000, 0), (899, 1000, 4), (0, 0, 4)]:
            self.assertEqual(len(failures({"a": covered(reached, total)}, 90, [])), count)

    def test_a_critical_file_must_exist_and_be_whole(self) -> None:
        files = {"whole": covered(9, 9), "nearly": covered(99, 100)}
        self.assertEqual(failures(files, 90, ["whole"]), [])
        self.assertIn("lines: 100", failures(files, 90, ["nearly"])[0])
        self.assertIn("is missing", failures(files, 90, ["gone"])[0])

    def test_a_critical_file_may_miss_a_region_and_nothing_else(self) -> None:
        for kind, count in [("regions", 0), ("lines", 1), ("functions", 1), ("branches", 1)]:
            coverage = covered(99, 99)
            coverage.add(kind, (100, 1, False), 0)
            self.assertEqual(len(failures({"a": coverage}, 90, ["a"])), count, kind)

    def test_copies_of_a_function_add_up(self) -> None:
        for copies, expected in [
            ([copy(1, 0), copy(0, 1), copy(0, 0)], "a"),
            ([copy(0, 1), copy(0, 0)], "a\n  regions: 2:9\n  never true: 2:4"),
        ]:
            (coverage,) = merge(copies, "SF:/a.rs\nDA:1,1\nDA:2,1\n").values()
            self.assertEqual(gaps("a", coverage), expected)

    def test_test_code_is_found(self) -> None:
        lines, modules = find_tests(SOURCE)
        self.assertEqual((set(range(1, 18)) - lines, modules), ({3, 10, 11}, ["fixture"]))

    def test_only_the_product_counts(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            names = ["src/lib.rs", "src/fixture.rs", "src/fixture/more.rs", "tests/all.rs"]
            files = {Path(folder, "crates/a", name): covered(17, 17) for name in names}
            files[Path(folder, "crates/unpublished/src/main.rs")] = covered(17, 17)
            for path in files:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(SOURCE if path.stem == "lib" else "")
            kept = product_only(files, Path(folder), [Path(folder, "crates/a")])
        self.assertEqual(list(kept), ["crates/a/src/lib.rs"])
        self.assertEqual(len(kept["crates/a/src/lib.rs"].positions["lines"]), 3)
