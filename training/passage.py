"""One passage as the network has read it, ready to be compared with labels or with a teacher."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cocktail.analysis.quotations import find_quotations
from cocktail.arrays import Floats, Ints, number
from cocktail.english.labels import SCHEMES
from cocktail.networks.features import Overlap, Spans, candidates, pair_features
from training.examples import Example
from training.network import NEVER, STATUSES, Network, geometry

Losses = defaultdict[str, list[Tensor]]
Extents = list[tuple[int, int, int]]  # each mention's anchor, first word and last word


class Pairs(NamedTuple):
    anchors: Ints
    i: Ints
    j: Ints
    features: Floats

    def options(self, scores: Tensor, alone: Tensor) -> Tensor:
        """A row for each anaphor, with a column for each mention and a last one for none."""
        places = torch.from_numpy(self.i), torch.from_numpy(self.j)
        square = torch.full((len(self.anchors),) * 2, NEVER).index_put(places, scores)
        return torch.cat([square, alone[:, None]], 1)


@dataclass
class Passage:
    network: Network
    example: Example
    words: Tensor
    windows: list[slice]
    losses: Losses

    def __post_init__(self) -> None:
        example = self.example
        starts, paragraphs = np.array(example.sentence_starts), np.array(example.paragraph_starts)
        self.sentence = torch.from_numpy(starts).cumsum(0) - 1
        self.quotation = find_quotations(example.words, starts, paragraphs)
        self.geometry = [geometry(self.sentence[window]) for window in self.windows]
        self.scores = self.network.word_scores(self.words)
        self.status = self.scores["status"].view(-1, len(SCHEMES), len(STATUSES))
        self._extent_scores: dict[int, list[tuple[Tensor, Tensor]]] = {}

    @cached_property
    def vectors(self) -> Tensor:
        vectors: Tensor = self.network.vector(self.words)
        return vectors

    def extent_scores(self, scheme: int) -> list[tuple[Tensor, Tensor]]:
        """For each window, the scores of its words' first and last words."""
        if scheme not in self._extent_scores:
            self._extent_scores[scheme] = [
                self.network.extent_scores(self.words[window], torch.tensor([scheme]), *geometry)
                for window, geometry in zip(self.windows, self.geometry, strict=True)
            ]
        return self._extent_scores[scheme]

    @staticmethod
    def likely(chances: Tensor, scheme: int) -> list[int]:
        """The words that may anchor a mention. OntoNotes marks no lone one, so its line is low."""
        best = chances.topk(int(len(chances) * 0.33))
        return sorted(best.indices[best.values > (0.25 if scheme else 0.04)].tolist())

    def pairs(self, extents: Extents) -> Pairs:
        example = self.example
        spans = Spans.describe(
            extents,
            example.words,
            example.tags,
            heads=np.array(example.heads),
            sentence=self.sentence.numpy(),
            speaker=number(example.speakers),
            quotation=self.quotation,
        )
        rows = candidates(spans.cores())
        i, j = np.nonzero(rows >= 0)[0], rows[rows >= 0].astype(np.int64)
        return Pairs(spans.anchor, i, j, pair_features(spans, i, j, Overlap.of(spans, i, j)))

    def options(self, mode: int, pairs: Pairs) -> Tensor:
        anchors, *rest = map(torch.from_numpy, pairs)
        scorer = self.network.antecedents
        return pairs.options(*scorer(self.vectors[anchors.long()], torch.tensor([mode]), *rest)[:2])
