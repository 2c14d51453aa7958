"""The daemon, measured through TCP."""

import csv
import statistics
import subprocess
import sys
import time
from typing import Iterator

from harness import BUILD, CORES, LIFED, Daemon, Row, daemon, in_turn, output_of, redis, seconds


def torus_soup(client: Daemon, side: int, rule: str = "B3/S23") -> None:
    client.ask(f"rule {rule}:T{side},{side}")
    client.ask(f"soup 0 0 {side} {side} seed=1")


def kernel() -> Iterator[Row]:
    side, generations = 16384, 1024
    rates, ceilings = [], []
    with daemon() as client:
        for _ in range(3):
            ceilings.append(float(output_of(BUILD / "lifed_ceiling", CORES)))
            torus_soup(client, side)
            rates.append(side**2 * generations / seconds(lambda: client.ask(f"tick {generations}")))
    share = max(rates) / max(ceilings)
    yield Row(f"`tick {generations}`, {side}² torus soup", f"{max(rates) / 1e9:.0f}e9 cells/s",
              f"ceiling {max(ceilings) / 1e9:.0f}e9", f"{share:.0%}", "60%", share >= 0.6)


def start_up() -> Iterator[Row]:
    with daemon() as client:
        ping = statistics.median(
            seconds(lambda: output_of(LIFED, "cli", "--port", client.port, "ping"))
            for _ in range(51))
    yield Row("`lifed cli ping`, from start to exit", f"{ping * 1000:.1f} ms", "", "", "under 3 ms",
              ping < 0.003)


def gpu() -> Iterator[Row]:
    side, generations = 65536, 4096
    if subprocess.run([LIFED, "run", "block", "--device", "cuda"], capture_output=True).returncode:
        print("There is no usable GPU, so its row is left out.", file=sys.stderr)
        return
    with daemon("--ephemeral", "--device", "cuda") as client:
        torus_soup(client, side)
        client.ask("tick 32")
        rate = side**2 * generations / seconds(lambda: client.ask(f"tick {generations}"))
    yield Row(f"`tick {generations}`, {side}² torus soup, already on the GPU",
              f"{rate / 1e12:.1f}e12 cells/s", "", "", "42e12 on an H100", rate >= 42e12)


def cell_actors() -> Iterator[Row]:
    with daemon() as client:
        def populations() -> Iterator[int]:
            yield int(client.ask("soup 0 0 256 256 seed=1")["population"])
            for _ in range(49):
                yield int(client.ask("tick")["population"])

        client.ask("rule B3/S23:T256,256")
        ticks = sum(populations())
        client.ask("engine cells")
        rates = []
        for _ in range(3):
            client.ask("soup 0 0 256 256 seed=1")
            rates.append(ticks / seconds(lambda: client.ask("tick 50")))
    yield Row("`engine=cells`, 256² torus soup, `tick 50`", f"{max(rates):,.0f} cell ticks/s",
              "", "", "250,000", max(rates) >= 250_000)


def redis_benchmark(port: int, *arguments: object) -> dict[str, str]:
    return next(csv.DictReader(
        output_of("redis-benchmark", "-p", port, "--csv", *arguments).splitlines()))


def microseconds(port: int, *command: str) -> float:
    return 1e6 / float(redis_benchmark(port, "-c", 1, "-n", 20_000, *command)["rps"])


def glider_beside_redis(name: str, client: Daemon, redis_port: int) -> Row:
    client.ask("load glider")
    ours, theirs = in_turn(lambda: microseconds(client.port, "tick"),
                           lambda: microseconds(redis_port, "set", "k", "v"), 5, statistics.median)
    return Row(name, f"{ours:.0f} µs", f"Redis `SET` {theirs:.0f} µs", f"{ours / theirs:.2f}×",
               "at most 2×", ours <= 2 * theirs)


def round_trip() -> Iterator[Row]:
    with daemon() as client, redis() as redis_port:
        yield glider_beside_redis("`tick` on a glider, round trip", client, redis_port)


def footprint() -> Iterator[Row]:
    side = 65536
    with daemon() as client:
        torus_soup(client, side)
        client.ask("tick 128")
        bits = client.peak_bytes() * 8 / side**2
    yield Row(f"Peak memory, {side}² torus soup", f"{bits:.2f} bits a cell", "", "", "at most 3",
              bits <= 3)

    with daemon() as client:
        client.ask("sow " + " ".join(f"{i % 400 * 10**6 + dx} {i // 400 * 10**6}"
                                     for i in range(100_000) for dx in range(3)))
        client.ask("tick 101")
        mebibytes = client.peak_bytes() / 2**20
        yield Row("Peak memory, 100,000 blinkers far apart", f"{mebibytes:.0f} MiB", "", "",
                  "at most 1024", mebibytes <= 1024)

        before = client.cpu_seconds()
        idle = seconds(lambda: time.sleep(3))
        share = (client.cpu_seconds() - before) / idle
    yield Row("Idle daemon", f"{share:.2%} of a core", "", "", "under 1%", share < 0.01)
