"""What one client's heavy work costs the others, and whether `--memory` holds."""

import gzip
import os
import signal
import socket
import time
from contextlib import ExitStack
from typing import Callable, Iterator

from harness import Daemon, Row, daemon, seconds

MEBIBYTE = 1 << 20
Connect = Callable[[str], None]


def two_huge_ticks(client: Daemon, connect: Connect) -> None:
    for name in "ab":
        client.ask(f"create {name} engine=hashlife")
        client.ask("soup 0 0 20000 20000 seed=1")
    for name in "ab":
        connect(f"tick 1e6 universe={name}")


def many_runs(client: Daemon, _: Connect) -> None:
    for name in range(8):
        client.ask(f"create {name} rule=B34/S34:T4096,4096")
        client.ask("soup 0 0 4096 4096 seed=1")
        client.ask("run")


def many_analyses(client: Daemon, connect: Connect) -> None:
    client.ask("create a rule=B34/S34:T1024,1024")
    client.ask("soup 0 0 1024 1024 seed=1")
    for _ in range(16):
        connect("identify limit=1e9 universe=a")


def stalled_subscribers(client: Daemon, connect: Connect) -> None:
    client.ask("create a rule=B34/S34:T64,64")
    client.ask("soup 0 0 64 64 seed=1")
    for _ in range(1000):
        connect("subscribe ticks:a")
    client.ask("run step=1")


LOADS = {
    "`tick 1e6` on two 20000² soups under HashLife": two_huge_ticks,
    "Eight running 4096² soups": many_runs,
    "Sixteen endless `identify`": many_analyses,
    "1,000 subscribers that never read, during a run": stalled_subscribers,
}


def slowest_percent(client: Daemon, request: str) -> float:
    """The 99th percentile, in ms, of a request that is sent every few ms for two seconds."""
    times = []
    end = time.perf_counter() + 2
    while time.perf_counter() < end:
        times.append(seconds(lambda: client.ask(request)))
        time.sleep(0.002)
    return 1000 * sorted(times)[len(times) * 99 // 100]


def seconds_to_stop(client: Daemon) -> float:
    def stop() -> None:
        os.kill(client.pid, signal.SIGTERM)
        os.waitid(os.P_PID, client.pid, os.WEXITED | os.WNOWAIT)
    return seconds(stop)


def latency() -> Iterator[Row]:
    for name, load in LOADS.items():
        with daemon() as client, ExitStack() as sockets:
            def connect(request: str) -> None:
                other = sockets.enter_context(socket.create_connection(("127.0.0.1", client.port)))
                other.sendall(request.encode() + b"\n")

            client.ask("load glider")
            load(client, connect)
            tick, ping = (slowest_percent(client, each) for each in ("tick universe=main", "ping"))
            stop = seconds_to_stop(client)
        yield Row(f"{name}: 99th percentile of a glider's `tick` and of `ping`; then SIGTERM",
                  f"{tick:.1f} ms, {ping:.1f} ms, {stop:.1f} s", "", "", "10 ms, 2 ms, 5 s",
                  tick < 10 and ping < 2 and stop < 5)


def memory() -> Iterator[Row]:
    comments = gzip.compress(b"#C a comment\n" * 80_000) * 700

    def load_comments(client: Daemon) -> None:
        with socket.create_connection(("127.0.0.1", client.port)) as other:
            other.sendall(b"*2\r\n$4\r\nload\r\n$%d\r\n%s\r\n" % (len(comments), comments))
            if not other.recv(100).startswith(b"-ERR limit"):
                raise RuntimeError("the comments were not refused")

    with daemon("--ephemeral", "--device", "cpu", "--memory", "256M") as client:
        times = [seconds(lambda: load_comments(client))]
        client.ask("soup 0 0 22000 22000 seed=1")
        for form in ("life106", "rle", "mc", "cells"):
            times.append(seconds(lambda: client.send(f"export format={form}")))
        peak = client.peak_bytes()
    yield Row("At `--memory 256M`, 700 MB of gzipped comments and each `export` of a 22000² soup: "
              "peak memory, and the slowest refusal",
              f"{peak / MEBIBYTE:.0f} MiB, {max(times):.2f} s", "", "", "351 MiB, 1 s",
              peak < 256 * MEBIBYTE + 100e6 and max(times) < 1)


def rows() -> Iterator[Row]:
    yield from latency()
    yield from memory()
