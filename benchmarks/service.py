"""The service under load on loopback, against the library on the same short texts."""

import http.client
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import psutil
import typer

from cocktail import Resolver

ROUNDS = 10  # the two take turns, so that a change in the machine's speed falls on both
SPARING = 4  # the library's rate is taken on every fourth text


def short_texts(news: Path, count: int) -> list[str]:
    articles = (json.loads(line)["text"] for line in news.read_bytes().splitlines())
    sentences = (s for text in articles for s in re.split(r"(?<=\.)\s+", text))
    return list(islice(cycle(s for s in sentences if 5 <= len(s.split()) <= 25), count))


def client(port: int, texts: list[str]) -> int:
    """How many of its requests failed."""
    failed = 0
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        for text in texts:
            connection.request("POST", "/resolve", json.dumps({"text": text}).encode())
            response = connection.getresponse()
            failed += json.loads(response.read()).get("text") != text or response.status != 200
    return failed


def usage(server: psutil.Process) -> tuple[float, float]:
    """The megabytes and processor seconds of the server with its workers."""
    family = server, *server.children()
    return sum(p.memory_info().rss for p in family) / 2**20, sum(
        sum(p.cpu_times()[:2]) for p in family
    )


def main(news: Path, requests: int = 5000, clients: int = 16) -> None:
    texts, resolver = short_texts(news, requests), Resolver.load()
    resolver.resolve("Ready.")
    command = [sys.executable, "-m", "cocktail", "serve", "--port", "0"]
    alone = library = library_work = served = failed = 0
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            port = int(server.stderr.readline().rpartition(b":")[2])
            usages = [usage(psutil.Process(server.pid))]
            for turn in range(ROUNDS):
                batch, began, worked = texts[turn::ROUNDS], time.monotonic(), time.process_time()
                for text in batch[::SPARING]:
                    json.dumps(resolver.resolve(text).to_dict())
                    alone += 1
                between = time.monotonic()
                library_work += time.process_time() - worked
                with ThreadPoolExecutor(clients) as threads:
                    shares = (batch[n::clients] for n in range(clients))
                    failed += sum(threads.map(client, [port] * clients, shares))
                library, served = library + between - began, served + time.monotonic() - between
                usages.append(usage(psutil.Process(server.pid)))
        finally:
            server.terminate()
    words = sum(len(text.split()) for text in texts) / requests
    by_clock = (requests / served) / (alone / library)
    by_work = (requests / (usages[-1][1] - usages[0][1])) / (alone / library_work)
    print(f"{requests} requests of {words:.0f} words from {clients} clients: {failed} failed")
    print(f"a second: library {alone / library:.1f}, service {requests / served:.1f}")
    print(f"of the library's throughput: {by_clock:.0%}, and by processor time {by_work:.0%}")
    print("megabytes after each tenth:", *(f"{size:.0f}" for size, _ in usages[1:]))


if __name__ == "__main__":
    typer.run(main)
