"""The losses of the heads that tie a quotation to its speaker, and a group to its members."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.arrays import Floats, Ints
from cocktail.networks.features import stem
from training.examples import Example
from training.network import Network, TieScorer

SPEAKER_REACH = 200  # words on either side of a quotation
MEMBER_REACH = 30  # mentions before a plural pronoun


class Ties(NamedTuple):
    """A stretch of words, and the mentions that it could be tied to."""

    first: int
    last: int
    anchors: Ints
    units: Ints  # numbers each word's quotation or sentence, to count how many lie between
    quotation: Ints

    def words(self) -> dict[str, Ints]:
        """For each input that is a vector, the word of each row."""
        edges = {"firsts": self.first, "lasts": self.last}
        rows = {name: np.full(len(self.anchors), edge) for name, edge in edges.items()}
        return rows | {"targets": self.anchors.astype(np.int64)}

    def facts(self) -> dict[str, Ints]:
        nearest = self.anchors.clip(self.first, self.last)
        columns = {
            "distance": self.anchors - nearest,
            "between": self.units[self.anchors] - self.units[nearest],
            "quoted": self.quotation[self.anchors] >= 0,
        }
        return {name: column.astype(np.int64) for name, column in columns.items()}

    def inputs(self, vectors: Floats) -> dict[str, Floats | Ints]:
        chosen = {name: vectors[words].astype(np.float32) for name, words in self.words().items()}
        return {**chosen, **self.facts()}


def within_reach(anchors: Ints, first: int, last: int) -> Ints:
    """The places in `anchors`, which are in order, of those near a quotation and outside it."""
    edges = anchors.searchsorted([first - SPEAKER_REACH, first, last + 1, last + 1 + SPEAKER_REACH])
    return np.concatenate([np.arange(*edges[:2]), np.arange(*edges[2:])])


def opened(quotation: Ints) -> Ints:
    """For each word, how many quotations have opened."""
    return np.cumsum(quotation == np.arange(len(quotation)))


def tie_scores(scorer: TieScorer, vectors: Tensor, ties: Ties) -> Tensor:
    chosen = {name: vectors[torch.from_numpy(words)] for name, words in ties.words().items()}
    scores: Tensor = scorer(**chosen, **{n: torch.from_numpy(x) for n, x in ties.facts().items()})
    return scores


def speaker_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    for first, last, speaker, _ in example.quotations:
        near = within_reach(anchors, first, last)
        if (right := torch.from_numpy(chain[near] == speaker)).any():
            ties = Ties(first, last, anchors[near], opened(quotation), quotation)
            scores = tie_scores(network.speakers, vectors, ties)
            yield -scores.log_softmax(0)[right].logsumexp(0)[None]


def member_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    sentences = np.cumsum(example.sentence_starts)
    for place, (anchor, own) in enumerate(chains.items()):
        if place and (own in example.groups or stem(example.words[anchor]) in ("they", "we")):
            near = slice(max(place - MEMBER_REACH, 0), place)
            ties = Ties(anchor, anchor, anchors[near], sentences, quotation)
            scores = tie_scores(network.members, vectors, ties)
            members = torch.from_numpy(np.isin(chain[near], example.groups.get(own, []))).float()
            yield functional.binary_cross_entropy_with_logits(scores, members, reduction="none")
