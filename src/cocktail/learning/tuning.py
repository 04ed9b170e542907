"""Fitting the mention detector, and the pair scorer's last layer, to a corpus."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from cocktail.analysis.detection import given_extents
from cocktail.analysis.tuned import Doubts
from cocktail.analysis.words import Words
from cocktail.arrays import Flags, Floats
from cocktail.document import Document
from cocktail.learning.cases import Case
from cocktail.learning.choices import Choices, fit
from cocktail.networks.tuning import Correction, Judgement

Evidence: TypeAlias = dict[Judgement, Choices]
_FIRMNESS: dict[Judgement, tuple[float, float]] = {
    "chained": (900, 2),
    "later": (900, 2),
    "first": (1, 1),
    "last": (1, 1),
    "predicted": (100, 1),
    "given": (100, 1),
}
_LIKELIEST, _OTHERS = 6, 3  # of an anaphor's candidates, by the network's score and at random


def corrections(shown: Sequence[Evidence]) -> dict[Judgement, Correction]:
    parts = {name: [each[name] for each in shown if name in each] for name in _FIRMNESS}
    return {name: fit(own, _FIRMNESS[name]) for name, own in parts.items() if own}


def of_mentions(document: Document, words: Words, partial: bool, share: float) -> Evidence:
    """What a document shows, of which `share` of the words are looked at."""
    doubts = Doubts(words)
    if not len(anchors := doubts.anchors):
        return {}
    firsts = {chain[0].span for chain in document.chains}
    chained = {m.span for chain in document.chains if chain[1:] for m in chain}
    status, edges = np.zeros(len(words), int), np.full((2, len(words)), -1)
    for extent in given_extents(words, document.mention_spans):
        span = extent.start, extent.end
        status[extent.anchor] = max(
            status[extent.anchor], (span in chained) * (2 - (span in firsts))
        )
        edges[:, extent.anchor] = extent.first, extent.last
    status, (taken, lot) = status[anchors], np.random.default_rng(0).random((2, len(anchors)))
    taken = taken < share
    if partial:  # what is unmarked is drawn as the network has it, and so teaches nothing new
        later, opening = words.reading.later_chance[anchors], words.reading.opening_chance[anchors]
        drawn = (lot < later).astype(int) + (lot < later + opening)
        status = np.where(status > 0, status, drawn)
    return {
        "chained": _yes_or_no(doubts, "chained", taken, status > 0),
        "later": _yes_or_no(doubts, "later", taken & (status > 0), status > 1),
        "first": _edges(doubts, "first", edges[0]),
        "last": _edges(doubts, "last", edges[1]),
    }


def _yes_or_no(doubts: Doubts, name: str, asked: Flags, yes: Flags) -> Choices:
    """Each "no" is a row with nothing in it."""
    rows = np.flatnonzero(asked)
    own = doubts.values(rows)
    values = np.stack([own, np.zeros_like(own)], 1).reshape(-1, own.shape[1])
    return Choices(
        np.repeat(rows, 2),
        np.column_stack([doubts.odds[name][rows], np.zeros(len(rows))]).ravel(),
        np.column_stack([yes[rows], ~yes[rows]]).ravel(),
        sparse.csr_array(values),
        [signs for row in rows.tolist() for signs in (doubts.signs[row], ())],
    )


def _edges(doubts: Doubts, side: Literal["first", "last"], true: Floats) -> Choices:
    edges = doubts.edges(side)
    right = edges.edge == true[edges.anchor]
    rows = np.flatnonzero(np.isin(edges.anchor, edges.anchor[right]))
    nothing = sparse.csr_array(np.zeros((len(rows), 0), np.float32))
    signs = [edges.signs[row] for row in rows.tolist()]
    return Choices(edges.anchor[rows], edges.odds[rows], right[rows], nothing, signs)


def of_pairs(case: Case, share: float) -> Iterator[Evidence]:
    """Each anaphor chooses among a few of its candidates and, in the last column, none."""
    random = np.random.default_rng(0)
    for block in case.blocks:
        pairs = block.pairs
        scores, of_pair, of_anaphor = pairs.network_view()
        present = pairs.present & case.known[pairs.candidates]
        right = present & (pairs.antecedent(case.truth) == pairs.anaphor(case.truth))
        rank = np.where(present, -scores[:, :-1], np.inf).argsort(1).argsort(1)
        by_lot = random.random(rank.shape) < _OTHERS / rank.shape[1]
        asked = case.known[pairs.rows] & (random.random(len(rank)) < share)
        # Where some mentions are unmarked, any of them may be the antecedent.
        asked &= right.any(1) | (not case.partial)
        shown = present & (right | by_lot | (rank < _LIKELIEST))
        options = np.column_stack([shown, np.full(len(rank), not case.partial)]) & asked[:, None]
        rows, columns = np.nonzero(options)
        none, width = columns == rank.shape[1], of_pair.shape[1]
        values = np.zeros((len(rows), width + of_anaphor.shape[1]), np.float32)
        values[~none, :width] = of_pair[options[:, :-1][pairs.present]]
        values[none, width:] = of_anaphor[rows[none]]
        verdicts = np.column_stack([right, ~right.any(1)])[options]
        choices = Choices(
            rows, scores[options], verdicts, sparse.csr_array(values), [()] * len(rows)
        )
        pairs.release()
        yield {"given" if case.analysis.given else "predicted": choices} if len(rows) else {}
