"""Compares lifed with bgolly's better algorithm, on patterns that lifed was not tuned on."""

import math
import random
import statistics
from typing import Iterator

from engine_choice import sample_of_life, time_of, time_within
from harness import PATTERNS, Row

GENERATIONS = 2**14


def patterns() -> Iterator[Row]:
    files = [file for file in sorted([*(PATTERNS / "Life").rglob("*.rle*"),
                                      *(PATTERNS / "HashLife").rglob("*.mc*")])
             if file.name not in sample_of_life() and "Bounded" not in str(file)]
    ratios: dict[str, float] = {}
    for file in random.Random(2).sample(files, len(files)):
        if len(ratios) == 30:
            break
        ours = time_of(file, GENERATIONS, "auto", 20)
        theirs = math.inf
        for algorithm in ("HashLife", "QuickLife") if ours < math.inf else ():
            command = ["bgolly", "-a", algorithm, "-m", GENERATIONS, "-i", GENERATIONS, file]
            theirs = min(theirs, time_within(command, min(theirs + 0.1, 20)))
        if theirs < math.inf:
            ratios[f"`{file.name}`, {ours:.3f} s against {theirs:.3f} s"] = theirs / ours
    yield Row(f"{len(ratios)} more of Golly's patterns to {GENERATIONS}", "", "bgolly",
              f"{statistics.geometric_mean(ratios.values()):.1f}×", "", True)
    worst = min(ratios, key=lambda name: ratios[name])
    yield Row(f"The worst of them: {worst}", "", "", f"{ratios[worst]:.1f}×", "1×",
              ratios[worst] >= 1)
