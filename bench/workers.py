"""Compares two one-thread workers with one two-thread daemon."""

import re
from typing import Iterator

from harness import LIFED, Daemon, Row, daemon, in_turn, output_of, running, seconds
from service import torus_soup
from storage import folder

SIDE = 32768
GENERATIONS = 512
ROUND = 32


def timed(client: Daemon) -> float:
    torus_soup(client, SIDE)
    return seconds(lambda: client.ask(f"tick {GENERATIONS}"))


def bytes_exchanged(client: Daemon) -> int:
    info = output_of(LIFED, "cli", "--port", client.port, "info")
    return int(re.findall(r"worker_bytes:(\d+)", info)[0])


def spread() -> Iterator[Row]:
    # Checkpoints are put off, since their traffic would count among the bytes exchanged.
    common = "--device", "cpu", "--checkpoint", 1000
    with folder() as one, folder() as other, \
            daemon("--data", one, "--threads", 2, *common) as alone, \
            daemon("--data", other, "--cluster", "127.0.0.1:0", *common) as lead:
        address = re.findall(r"workers can join at (\S+)", lead.log)[0]
        worker = "joined as", LIFED, "worker", "--join", address, "--threads", 1
        with running(*worker), running(*worker):
            ours, theirs = in_turn(lambda: timed(lead), lambda: timed(alone), 3, min)
            before = bytes_exchanged(lead)
            lead.ask(f"tick {ROUND}")
            sent = bytes_exchanged(lead) - before
            lead.ask("wipe")
    yield Row(f"`tick {GENERATIONS}`, {SIDE}² torus soup, two workers", f"{ours:.2f} s",
              f"one daemon {theirs:.2f} s", f"{theirs / ours:.0%}", "80%", theirs >= 0.8 * ours)
    yield Row("Bytes to and from them in a round", f"{sent:,}", "", "", "", True)
