"""The losses of the heads that tie a quotation to its speaker, and a group to its members."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.arrays import Ints
from cocktail.networks.features import stem
from training.examples import Example
from training.network import Network, TieScorer

SPEAKER_REACH = 200  # words on either side of a quotation
MEMBER_REACH = 30  # mentions before a plural pronoun


def tie_scores(
    scorer: TieScorer,
    vectors: Tensor,
    edges: tuple[int, int],
    anchors: Ints,
    units: Ints,
    quotation: Ints,
) -> Tensor:
    """`units` numbers each word's quotation or sentence, to count how many lie between."""
    first, last = edges
    nearest = anchors.clip(first, last)
    columns = anchors - nearest, units[anchors] - units[nearest], quotation[anchors] >= 0
    ends = (vectors[edge].expand(len(anchors), -1) for edge in edges)
    scores: Tensor = scorer(
        *ends, vectors[torch.from_numpy(anchors)], *(torch.from_numpy(c).long() for c in columns)
    )
    return scores


def speaker_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    turns = np.cumsum(quotation == np.arange(len(quotation)))
    for first, last, speaker, _ in example.quotations:
        distance = abs(anchors - anchors.clip(first, last))
        near = (distance > 0) & (distance <= SPEAKER_REACH)
        if (right := torch.from_numpy(chain[near] == speaker)).any():
            scores = tie_scores(
                network.speakers, vectors, (first, last), anchors[near], turns, quotation
            )
            yield -scores.log_softmax(0)[right].logsumexp(0)[None]


def member_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    sentences = np.cumsum(example.sentence_starts)
    for place, (anchor, own) in enumerate(chains.items()):
        if place and (own in example.groups or stem(example.words[anchor]) in ("they", "we")):
            near = slice(max(place - MEMBER_REACH, 0), place)
            scores = tie_scores(
                network.members, vectors, (anchor, anchor), anchors[near], sentences, quotation
            )
            members = torch.from_numpy(np.isin(chain[near], example.groups.get(own, []))).float()
            yield functional.binary_cross_entropy_with_logits(scores, members, reduction="none")
