"""The soak's rule catches leaks and passes what a sound process does."""

import random
import unittest
from collections.abc import Callable

from growth import trend

# Each is a process's MiB, from how far the run has gone.
SOUND: dict[str, Callable[[float], float]] = {
    "flat": lambda _: 30,
    "caches that fill early": lambda gone: 10 + 80 * min(gone, 0.25),
    "saw teeth": lambda gone: 30 + 20 * (gone * 40 % 1),
    "a burst at the very end": lambda gone: 300 if gone > 0.95 else 30,
    "shrinking": lambda gone: 60 - 30 * gone,
}
LEAKING: dict[str, Callable[[float], float]] = {
    "steadily": lambda gone: 30 + 8 * gone,
    "in steps": lambda gone: 30 + 2 * int(gone * 5),
    "under saw teeth": lambda gone: 30 + 20 * (gone * 40 % 1) + 12 * gone,
    "only late": lambda gone: 30 + 30 * max(gone - 0.7, 0),
    "after an early burst": lambda gone: 300 if 0.3 < gone < 0.33 else 30 + 12 * gone,
}


class Growth(unittest.TestCase):
    def test_leaks_are_told_from_noise(self) -> None:
        for name, shape in (SOUND | LEAKING).items():
            for seed in range(20):
                noise = random.Random(seed)
                samples = [shape(at / 600) + noise.uniform(-2, 2) for at in range(600)]
                self.assertEqual(trend(samples).grew(3), name in LEAKING, (name, seed))

    def test_too_few_samples_are_not_called_flat(self) -> None:
        self.assertRaises(ValueError, trend, [1, 2, 3])
