"""The losses of one training step."""

from collections import defaultdict
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.networks.pieces import Pieces
from training.encoder import FAST_BFLOAT
from training.examples import Example
from training.labels import Labelled
from training.lessons import Pupil
from training.network import Network
from training.passage import Losses, Passage
from training.teacher import Teacher

_COMMON_PIECES = 2100  # the first in either vocabulary, which are never masked


def step_loss(
    network: Network, pieces: Pieces, batch: list[Example], random: Random, teacher: Teacher | None
) -> dict[str, Tensor]:
    """The weighted mean of each loss over a batch."""
    recipe = network.recipe
    inputs, windows, told = [], [], []
    for example in batch:
        starts = np.array(example.sentence_starts)
        paragraphs = np.array(example.paragraph_starts) & (random.random() < 0.7)
        size = random.randint(*recipe.training_windows)
        cuts = list(pieces.windows(example.words, starts, size, recipe.longest_window))
        # Half the time a parser is told every sentence start, as tokenised input tells it.
        told.append(bool(recipe.parser) or random.random() < 0.5)
        known = starts if told[-1] else paragraphs
        for cut in cuts:
            known[cut.start] = True
            inputs.append(pieces.encode(example.words[cut], known[cut], paragraphs[cut]))
        windows.append(cuts)
    sizes = [len(window["pieces"]) for window in inputs]
    offsets = np.cumsum([0, *sizes])
    # A filler window rounds the length up, because each new length compiles new bfloat16 kernels.
    sizes.append(64 - offsets[-1] % 64 if FAST_BFLOAT else 1)

    def joined(name: str, shift: bool = False) -> Tensor:
        parts = [x[name] + shift * offset for x, offset in zip(inputs, offsets, strict=False)]
        return functional.pad(torch.from_numpy(np.concatenate(parts)), (0, sizes[-1] * (not shift)))

    ids = joined("pieces")
    if network.training and not recipe.adapted:
        ids = ids.masked_fill((torch.rand(len(ids)) < 0.03) & (ids > _COMMON_PIECES), pieces.mask)
    places = torch.cat([torch.arange(size) for size in sizes])
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT):
        shapes = joined("shapes") if "shapes" in inputs[0] else None
        states = network.encoder(ids, shapes, places, sizes).float()
    words = network.words(states, joined("first_piece", True), joined("last_piece", True))
    losses: Losses = defaultdict(list)
    parts = torch.split(words, [len(example.words) for example in batch])
    for example, part, cuts, starts_told in zip(batch, parts, windows, told, strict=True):
        passage = Passage(network, example, part, cuts, losses)
        # Else tags drift on the kinds of text that no treebank has: "Tom" became a plural noun.
        Labelled(passage).learn(random, starts_told, keep_syntax=bool(teacher))
        if teacher and example.lesson:
            Pupil(passage, example.lesson, teacher).learn(random)
    merged = {name: torch.cat(values) for name in recipe.weights if (values := losses[name])}
    return {
        name: recipe.weights[name] * values.sum() / max(len(values), 8)
        for name, values in merged.items()
    }
