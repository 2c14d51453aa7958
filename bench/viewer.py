"""Measures a viewer's frames through TCP. The WebSocket carries the same bytes."""

import time
from typing import Iterator

from harness import Daemon, Row, best_seconds, daemon, in_turn
from service import torus_soup

FRAMES_A_SECOND = 60


def frame(client: Daemon, shift: int) -> int:
    """Fetches a 1920x1080 view of the middle, and returns its generation."""
    reply = client.ask(f"view {-960 << shift} {-540 << shift} 1920 1080 shift={shift}")
    return int(reply["generation"])


def watch(client: Daemon, shift: int, interval: float | None) -> tuple[float, float]:
    """Runs a soup that never settles for two seconds, and returns frames and generations a second.

    It fetches a frame every `interval` seconds, or no frames if `interval` is None.
    """
    torus_soup(client, 4096, "B34/S34")
    first = int(client.ask("run")["generation"])
    start = time.perf_counter()
    frames = 0
    while (elapsed := time.perf_counter() - start) < 2:
        time.sleep(2 if interval is None else max(0, frames * interval - elapsed))
        if interval is not None:
            frame(client, shift)
            frames += 1
    return frames / elapsed, (int(client.ask("pause")["generation"]) - first) / elapsed


def frames() -> Iterator[Row]:
    with daemon() as client:
        for shift, name in (0, "a cell a pixel"), (2, "fitted"):
            rate = watch(client, shift, 0)[0]
            yield Row(f"1920×1080 view of a running 4096² soup, {name}", f"{rate:.0f} frames/s",
                      "", "", str(FRAMES_A_SECOND), rate >= FRAMES_A_SECOND)
            watched, alone = in_turn(lambda: watch(client, shift, 1 / FRAMES_A_SECOND)[1],
                                     lambda: watch(client, shift, None)[1], 3, max)
            yield Row("Its run, watched at 60 frames/s", f"{watched:,.0f} generations/s",
                      f"alone {alone:,.0f}", f"{watched / alone:.0%}", "85%",
                      watched >= 0.85 * alone)
        torus_soup(client, 65536)
        wait = best_seconds(lambda: frame(client, 6))
    yield Row("Fitted view of a 65536² soup", f"{wait * 1000:.0f} ms", "", "", "under 100 ms",
              wait < 0.1)
