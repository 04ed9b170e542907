"""The losses of the heads that tie a quotation to its speaker, and a group to its members."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.arrays import Flags, Ints, flags
from cocktail.networks.features import stem
from training.examples import Example
from training.network import Network

SPEAKER_REACH = 200  # words on either side of a quotation
MEMBER_REACH = 30  # mentions before a plural pronoun


def tie_inputs(
    vectors: Tensor, edges: tuple[int, int], anchors: Ints, units: Ints, quotation: Ints
) -> dict[str, Tensor]:
    """`units` numbers each word's quotation or sentence, to count how many lie between."""
    nearest = anchors.clip(*edges)
    columns = {
        "distance": anchors - nearest,
        "between": units[anchors] - units[nearest],
        "quoted": quotation[anchors] >= 0,
    }
    return {
        "firsts": vectors[edges[0]].expand(len(anchors), -1).contiguous(),
        "lasts": vectors[edges[1]].expand(len(anchors), -1).contiguous(),
        "targets": vectors[torch.from_numpy(anchors)],
    } | {name: torch.from_numpy(column).long() for name, column in columns.items()}


def within_reach(anchors: Ints, edges: tuple[int, int]) -> Flags:
    distance = abs(anchors - anchors.clip(*edges))
    return flags((distance > 0) & (distance <= SPEAKER_REACH))


def turns(quotation: Ints) -> Ints:
    """For each word, how many quotations have opened."""
    return np.cumsum(quotation == np.arange(len(quotation)))


def speaker_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    for first, last, speaker, _ in example.quotations:
        near = within_reach(anchors, (first, last))
        if (right := torch.from_numpy(chain[near] == speaker)).any():
            inputs = tie_inputs(vectors, (first, last), anchors[near], turns(quotation), quotation)
            scores = network.speakers(**inputs)
            yield -scores.log_softmax(0)[right].logsumexp(0)[None]


def member_losses(
    network: Network, vectors: Tensor, example: Example, chains: dict[int, int], quotation: Ints
) -> Iterator[Tensor]:
    anchors, chain = np.array(list(chains), int), np.array(list(chains.values()), int)
    sentences = np.cumsum(example.sentence_starts)
    for place, (anchor, own) in enumerate(chains.items()):
        if place and (own in example.groups or stem(example.words[anchor]) in ("they", "we")):
            near = slice(max(place - MEMBER_REACH, 0), place)
            inputs = tie_inputs(vectors, (anchor, anchor), anchors[near], sentences, quotation)
            scores = network.members(**inputs)
            members = torch.from_numpy(np.isin(chain[near], example.groups.get(own, []))).float()
            yield functional.binary_cross_entropy_with_logits(scores, members, reduction="none")
