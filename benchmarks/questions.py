"""How many of CANARD's follow-up questions are rewritten as a person rewrote them.

A question counts if the person replaced a third-person pronoun. Our rewriting is right if most of
the words that it adds are among those that the person added.
"""

import json
import re
from pathlib import Path

import typer

from benchmarks.rewriting import THIRD
from cocktail import Resolver

_SLIGHT = {"the", "a", "an", "s", "of", "and"}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - _SLIGHT


def main(data: Path, network: str = "small") -> None:
    resolver = Resolver.load(network=network)
    asked = changed = right = 0
    for line in (data / "canard" / "dev.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        own, theirs = _words(row["question"]), _words(row["rewrite"])
        if any(map(THIRD.fullmatch, own - theirs)):
            title, _section, *turns = row["history"]
            chat = [{"role": "user", "content": f"Tell me about {title}."}]
            for number, turn in enumerate([*turns, row["question"]]):
                chat.append({"role": "assistant" if number % 2 else "user", "content": turn})
            added = _words(resolver.rewrite_last_turn(chat)) - own
            asked, changed = asked + 1, changed + bool(added)
            right += 2 * len(added & theirs) > len(added)
    print(
        f"{asked} questions: right {100 * right / changed:.1f}, covered {100 * right / asked:.1f}"
    )


if __name__ == "__main__":
    typer.run(main)
