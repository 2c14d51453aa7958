"""The daemon with its store on."""

import os
import selectors
import signal
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from typing import Iterator

from harness import BUILD, Daemon, Row, daemon, in_turn, redis, seconds
from service import glider_beside_redis, torus_soup


@contextmanager
def folder() -> Iterator[str]:
    """A temporary folder in the build tree, since /tmp may not be on a real disk."""
    with tempfile.TemporaryDirectory(dir=BUILD) as path:
        yield path


@contextmanager
def stored_daemon() -> Iterator[Daemon]:
    with folder() as data, daemon("--data", data, "--device", "cpu") as client:
        yield client


@contextmanager
def stored_redis(sync: str) -> Iterator[int]:
    with folder() as data, redis("--dir", data, "--appendonly", "yes",
                                 "--appendfsync", sync) as port:
        yield port


def request(*words: object) -> bytes:
    return "".join([f"*{len(words)}\r\n", *(f"${len(str(w))}\r\n{w}\r\n" for w in words)]).encode()


def pipelined(port: int, requests: list[bytes], clients: int, depth: int, mark: bytes) -> float:
    """Sends pipelined requests for two seconds, and returns how many were answered a second.

    Each reply must contain `mark` exactly once. An error reply raises an exception.
    """
    batches = [b"".join(requests[i:i + depth]) for i in range(0, len(requests), depth)]
    with ExitStack() as stack, selectors.DefaultSelector() as selector:
        awaited = {stack.enter_context(socket.create_connection(("127.0.0.1", port))): depth
                   for _ in range(clients)}
        for client in awaited:
            selector.register(client, selectors.EVENT_READ, client)
            client.sendall(batches[0])
        done = 0
        start = time.perf_counter()
        while awaited:
            for key, _ in selector.select():
                client = key.data
                replies = client.recv(1 << 16)
                if not replies or b"-" in replies:
                    raise RuntimeError(f"a request failed: {replies[-200:]!r}")
                awaited[client] -= replies.count(mark)
                if awaited[client] > 0:
                    continue
                done += 1
                if time.perf_counter() < start + 2:
                    awaited[client] = depth
                    client.sendall(batches[done % len(batches)])
                else:
                    selector.unregister(client)
                    del awaited[client]
    return done * depth / (time.perf_counter() - start)


def wire() -> Iterator[Row]:
    cells = [(i * 7919 % 1000, i * 104729 // 1000 % 1000) for i in range(2**17)]
    sows = [request("sow", x, y) for x, y in cells]
    sets = [request("set", x * 1000 + y, 1) for x, y in cells]
    with stored_daemon() as client, stored_redis("always") as port:
        for depth, target in (16, 1), (256, 2):
            ours, theirs = in_turn(lambda: pipelined(client.port, sows, 50, depth, b"*"),
                                   lambda: pipelined(port, sets, 50, depth, b"+"),
                                   3, statistics.median)
            yield Row(f"Synced `sow`, 50 clients, depth {depth}", f"{ours:,.0f}/s",
                      f"Redis `SET` {theirs:,.0f}/s", f"{ours / theirs:.2f}×", f"{target}×",
                      ours >= target * theirs)
        rate = pipelined(client.port, sows, 1000, 1, b"*")
        yield Row("Synced `sow`, 1,000 clients at once", f"{rate:,.0f}/s", "", "no error",
                  "no error", True)

    with stored_daemon() as client, stored_redis("everysec") as port:
        yield glider_beside_redis("`tick` on a glider, stored", client, port)


def long_run() -> Iterator[Row]:
    side, generations = 16384, 8192

    def timed(client: Daemon) -> float:
        torus_soup(client, side)
        return seconds(lambda: client.ask(f"tick {generations}"))

    with stored_daemon() as stored, daemon() as bare:
        ours, theirs = in_turn(lambda: timed(stored), lambda: timed(bare), 2, min)
    yield Row(f"`tick {generations}`, {side}² torus soup, stored", f"{ours:.1f} s",
              f"not stored {theirs:.1f} s", f"{ours / theirs - 1:+.0%}", "under +10%",
              ours < 1.1 * theirs)

    waits = []
    with folder() as data:
        for lifetime in 3.1, 5.3, 4.2, 0:
            start = time.perf_counter()
            with daemon("--data", data, "--device", "cpu") as client:
                if client.ask("status")["running"] == "1":
                    waits.append(time.perf_counter() - start)
                else:
                    torus_soup(client, side)
                    client.ask("run")
                time.sleep(lifetime)
                os.kill(client.pid, signal.SIGKILL)
    yield Row(f"A running {side}² soup is back after `kill -9`, worst of 3", f"{max(waits):.1f} s",
              "", "", "at most 5 s", max(waits) <= 5)
