"""Which passages each step learns from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from training.examples import Example
from training.recipes import Stage


def schedule(corpora: dict[str, list[Example]], stage: Stage, seed: int) -> Iterator[list[Example]]:
    """The batch of every step, so that a resumed run goes on exactly as an unbroken one."""
    chooser, randoms = Random(seed), {name: Random(f"{seed} {name}") for name in stage.shares}
    queues: dict[str, list[Example]] = defaultdict(list)
    for _ in range(stage.steps):
        (name,) = chooser.choices(list(stage.shares), list(stage.shares.values()))
        queue, random = queues[name], randoms[name]
        batch: list[Example] = []
        while sum(len(example.words) for example in batch) < stage.fewest_words:
            queue += [] if queue else random.sample(corpora[name], len(corpora[name]))
            batch += _parts(queue.pop(), random)
        yield batch


def _parts(example: Example, random: Random) -> list[Example]:
    """Now and then a document is cut into short texts, since users bring those too."""
    if not example.mentions or random.random() > 0.2:
        return [example]
    starts = [index for index, start in enumerate(example.sentence_starts) if start][1:]
    cuts = [0, *sorted(random.sample(starts, len(starts) // 7)), len(example.words)]
    return [replace(example.cut(start, end), teachable=False) for start, end in pairwise(cuts)]
