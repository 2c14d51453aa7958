"""The commonest commands, on small and large boards, with storage on.

`./dev bench width` gives the summary. Run as a program, this prints every time.
"""

import tempfile
from contextlib import contextmanager
from typing import Callable, Iterator

from harness import BUILD, LIFED, Daemon, Row, best_seconds, daemon, output_of, seconds

GLIDER = "load glider"
SOUP = "soup 0 0 4096 4096 seed=1"
TEN_SOUPS = "soup 0 0 12952 12952 seed=1"

# Commands whose work is the same on any board.
SMALL_JOBS = ["status", "alive 3 3", "cells 0 0 100 100", "show 0 0 100 100", "view 0 0 1920 1080",
              "regions 0 0 1920 1080", "history", "list", "tree", "info", "sow 5 7", "reap 5 7",
              "toggle 5 7", "wipe 0 0 9 9", "paste glider 9 9"]
# Commands whose work is in proportion to the board.
LARGE_JOBS = ["tick", "hash", "export", "export format=mc", "view 0 0 1024 1024 shift=4",
              "rule B3/S23", "fork copy", "identify limit=4", "census"]


@contextmanager
def storing() -> Iterator[Daemon]:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        with daemon("--data", folder, "--device", "cpu") as client:
            yield client


def times_on(client: Daemon, engine: str, board: str,
             send: Callable[[str], object]) -> dict[str, float]:
    times = {}
    for request in (f"create board engine={engine}", board, "tick"):
        client.ask(request)
    for request in LARGE_JOBS + SMALL_JOBS:
        if request.startswith("fork"):
            times[request] = seconds(lambda: send(request))
            client.ask("drop copy")
            client.ask("use board")
        else:
            send(request)  # Untimed, since the first call may change how the cells are held.
            times[request] = best_seconds(lambda: send(request), 0.3)
    client.ask("drop board")
    return times


def census_jobs(client: Daemon) -> Row:
    def run() -> None:
        for seed in range(10_000):
            for request in ("wipe", f"soup 0 0 16 16 seed={seed}", "settle", "census"):
                client.send(request)

    client.ask("use main")
    return Row("10,000 jobs of a 16² `soup`, `settle` and `census`, stored",
               f"{seconds(run):.1f} s", "", "", "", True)


def summary() -> Iterator[Row]:
    with storing() as client:
        for engine in ("tiles", "hashlife"):
            small, large = (times_on(client, engine, board, client.send)
                            for board in (SOUP, TEN_SOUPS))
            for kind, jobs, most in (("small job", SMALL_JOBS, 3), ("whole board", LARGE_JOBS, 20)):
                worst = max(jobs, key=lambda job: large[job] / small[job])
                growth = large[worst] / small[worst]
                yield Row(f"Ten times a 4096² soup on `{engine}`, the {kind} that slows most: "
                          f"`{worst}`", f"{large[worst] * 1e3:.1f} ms",
                          f"4096² {small[worst] * 1e3:.1f} ms", f"{growth:.1f}×",
                          f"at most {most}×", growth <= most)
        yield census_jobs(client)


def main() -> None:
    print("Milliseconds:", *LARGE_JOBS, *SMALL_JOBS, sep=" | ")
    with storing() as client:
        def through_cli(request: str) -> None:
            output_of(LIFED, "cli", "--port", client.port, "--universe", "board", *request.split(),
                      check=False)

        for engine in ("auto", "tiles", "hashlife", "cells"):
            for board in [GLIDER] if engine == "cells" else [GLIDER, SOUP, TEN_SOUPS]:
                for way, send in (("TCP", client.send), ("cli", through_cli)):
                    times = times_on(client, engine, board, send).values()
                    print(f"{engine}, {board}, {way}", *(f"{time * 1e3:.2f}" for time in times),
                          sep=" | ", flush=True)


if __name__ == "__main__":
    main()
