"""Compares `engine=auto` with the better of the two engines that it chooses from."""

import math
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator, Sequence

from harness import LIFED, PATTERNS, Row, best_seconds, fields
from whole_runs import DENSE, REGULAR, SPARSE, Workload


def time_within(command: Sequence[object], patience: float) -> float:
    """The command's best time in seconds, or infinity if it fails or outlasts `patience`."""
    try:
        return best_seconds(lambda: subprocess.run([str(word) for word in command], check=True,
                                                   capture_output=True, timeout=patience), 0.3)
    except subprocess.SubprocessError:
        return math.inf


def time_of(file: Path, generations: int, engine: str, patience: float) -> float:
    return time_within([LIFED, "run", file, "-g", generations, "--engine", engine,
                        "--device", "cpu"], patience)


def sample_of_life() -> list[str]:
    names = sorted(file.name for file in (PATTERNS / "Life").rglob("*.rle"))
    return random.Random(1).sample(names, 20)


def auto() -> Iterator[Row]:
    picked = [Workload(name, 2**14, 0) for name in sample_of_life()]
    ratios = {}
    for workload in DENSE + SPARSE + REGULAR + picked:
        with tempfile.TemporaryDirectory() as folder:
            file = workload.file(Path(folder))
            ours = time_of(file, workload.generations, "auto", 600)
            forced = min(time_of(file, workload.generations, engine, ours + 0.1)
                         for engine in ("tiles", "hashlife"))
        ratios[workload.name()] = ours / min(forced, ours + 0.1)
    mean = statistics.geometric_mean(ratios.values())
    yield Row(f"`auto` against the better engine, {len(ratios)} workloads", "", "", f"{mean:.2f}×",
              "at most 1.3×", mean <= 1.3)
    worst = max(ratios, key=lambda name: ratios[name])
    yield Row(f"The worst of them: {worst}", "", "", f"{ratios[worst]:.2f}×", "at most 2.5×",
              ratios[worst] <= 2.5)


def peak_and_status(*arguments: object) -> tuple[int, dict[str, str]]:
    command = [str(word) for word in (LIFED, "run", *arguments)]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as process:
        status = process.stdout.read() if process.stdout else ""
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024, fields(status)


def tight_memory() -> Iterator[Row]:
    run = [next(PATTERNS.rglob("metacatacryst.mc")), "-g", 2**30]
    free, expected = peak_and_status(*run)
    start = time.perf_counter()
    peak, status = peak_and_status(*run, "--memory", free // 4)
    same = all(status.get(key) == expected[key] for key in ("generation", "population", "box"))
    yield Row("`metacatacryst.mc` with `--memory` at a quarter of its peak",
              f"{time.perf_counter() - start:.1f} s, {peak >> 20} MiB", f"free {free >> 20} MiB",
              "same result" if same else "differs", "same result", same)
