"""Raw text, as passages for bootstrapping, labelled by a second view: the network's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cocktail.analysis.analyser import analyse
from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.detection import predicted_extents
from cocktail.analysis.words import read_words
from cocktail.document import Document
from cocktail.heuristics.context import with_shares
from cocktail.hints import Hints
from cocktail.learning.cases import Case
from cocktail.networks.network import Network

_PASSAGE = 10_000  # characters
_SURE = 0.6  # the share of the network's probability that one verdict must have
_ALONE = 0.1  # the odds of a mention in no chain, where those in chains are given
_PARAGRAPH_END = re.compile(r"\n\s*?\n")


def passages(documents: Sequence[Document], most_words: int) -> tuple[list[Document], int, int]:
    """At most so many words, taken evenly from all; with the words taken and the words in all."""
    parts = [part for document in documents for part in _split(document.without_chains())]
    sizes = [len(part.text.split()) for part in parts]
    total = sum(sizes)
    wanted = len(parts) * min(most_words, total) // max(total, 1)
    chosen = np.linspace(0, len(parts) - 1, max(wanted, min(len(parts), 1))).astype(int).tolist()
    return [parts[n] for n in chosen], sum(sizes[n] for n in chosen), total


def _split(document: Document) -> Iterator[Document]:
    text = document.text
    if len(text) < 2 * _PASSAGE:
        yield document
        return
    cuts = [0]
    while len(text) - cuts[-1] >= 2 * _PASSAGE:
        goal = cuts[-1] + _PASSAGE
        gap = _PARAGRAPH_END.search(text, goal, goal + _PASSAGE // 2)
        cuts.append(gap.end() if gap else max(text.rfind(" ", goal - 100, goal), goal - 100))
    for start, end in pairwise([*cuts, len(text)]):
        yield Document(document.id, text[start:end])


def unlabelled_case(passage: Document, network: Network, assumed: Assumptions, given: bool) -> Case:
    """Where mentions are given, the ones that are probably in a chain stand in for them."""
    words, spans = read_words(passage, network, assumed.scheme), None
    assumed = replace(assumed, lines={"none-alone": _ALONE, **assumed.lines})
    if given:
        chained = words.reading.opening_chance + words.reading.later_chance > 0.5
        spans = [
            (e.start, e.end) for e in predicted_extents(words, assumed, ()) if chained[e.anchor]
        ]
    return _labelled(Case.of(analyse(passage, words, assumed, spans, Hints()), passage))


def _labelled(case: Case) -> Case:
    """By the network's scores, with no rule's help. Where it is unsure, nothing is learned."""
    truth, unsure = np.arange(len(case.spans), dtype=np.int32), np.zeros(len(case.spans), bool)
    for block, shares in with_shares(case.analysis, case.blocks, ()):
        rows = range(block.pairs.rows.start, block.pairs.rows.stop)
        for anaphor, candidates, own in zip(rows, block.pairs.candidates, shares, strict=True):
            chains, which = np.unique(truth[candidates], return_inverse=True)
            by_chain, none = np.bincount(which, own), 1 - own.sum()
            truth[anaphor] = chains[by_chain.argmax()] if by_chain.max() > none else anaphor
            unsure[anaphor] = max(by_chain.max(), none) < _SURE
    key = defaultdict(list)
    for chain, span in zip(truth.tolist(), case.spans, strict=True):
        key[chain].append(span)
    return replace(case, truth=truth, unmarked=unsure, key=[c for c in key.values() if c[1:]])
