"""The service under load on loopback, against the library on the same short texts."""

import http.client
import json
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


def short_texts(news: Path, count: int) -> list[str]:
    articles = (json.loads(line)["text"] for line in news.read_bytes().splitlines())
    paragraphs = [p for text in articles for p in text.split("\n\n") if 10 <= len(p.split()) <= 60]
    return list(islice(cycle(paragraphs), count))


def client(port: int, texts: list[str]) -> int:
    """How many of its requests failed."""
    failed = 0
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        for text in texts:
            connection.request("POST", "/resolve", json.dumps({"text": text}).encode())
            response = connection.getresponse()
            failed += json.loads(response.read()).get("text") != text or response.status != 200
    return failed


def megabytes(process: psutil.Process) -> float:
    return sum(p.memory_info().rss for p in (process, *process.children())) / 2**20


def main(news: Path, requests: int = 5000, clients: int = 16) -> None:
    texts, resolver = short_texts(news, requests), Resolver.load()
    resolver.resolve("Ready.")
    command = [sys.executable, "-m", "cocktail", "serve", "--port", "0"]
    library = served = failed = 0
    memory = []
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            port = int(server.stderr.readline().rpartition(b":")[2])
            for turn in range(ROUNDS):
                batch, began = texts[turn::ROUNDS], time.monotonic()
                for text in batch:
                    json.dumps(resolver.resolve(text).to_dict())
                between = time.monotonic()
                with ThreadPoolExecutor(clients) as threads:
                    shares = (batch[n::clients] for n in range(clients))
                    failed += sum(threads.map(client, [port] * clients, shares))
                library, served = library + between - began, served + time.monotonic() - between
                memory.append(megabytes(psutil.Process(server.pid)))
        finally:
            server.terminate()
    words = sum(len(text.split()) for text in texts) / requests
    print(f"{requests} requests of {words:.0f} words from {clients} clients: {failed} failed")
    print(f"a second: library {requests / library:.1f}, service {requests / served:.1f}")
    print(f"the service has {library / served:.0%} of the library's throughput")
    print("megabytes after each tenth:", *(f"{size:.0f}" for size in memory))


if __name__ == "__main__":
    typer.run(main)
