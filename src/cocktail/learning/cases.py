"""Documents analysed once, for the many passes that learning makes over them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cocktail.analysis.analyser import Analysis, analyse
from cocktail.analysis.words import Words, read_words
from cocktail.arrays import Floats, Ints
from cocktail.document import Document, Span
from cocktail.errors import CocktailWarning
from cocktail.heuristics.predicates import Block, blocks
from cocktail.hints import Hints
from cocktail.learning.autotag import chain_numbers
from cocktail.resolution.chains import Method, resolve
from cocktail.resolution.proposals import Proposer
from cocktail.scoring.matching import distinct
from cocktail.scoring.metrics import summarise, tally


@dataclass(frozen=True, eq=False)
class Case:
    """The resolver is handed `analysis` and `blocks` alone; the truth stays here."""

    analysis: Analysis
    blocks: list[Block]
    spans: list[Span]
    truth: Ints  # equal for mentions that corefer
    key: list[list[Span]]

    def tally(self, proposer: Proposer, method: Method = "partition") -> Floats:
        """Scored without singletons."""
        chains = resolve(self.analysis, self.blocks, proposer, method).chains
        return tally(self.key, [[self.spans[m] for m in chain] for chain in chains if chain[1:]])


def words_of(document: Document, scheme: str, given: bool) -> Words:
    return read_words(document.without_chains(), scheme, _spans(document) if given else ())


def _spans(document: Document) -> list[Span]:
    return [mention.span for mention in document.markables if mention.start < mention.end]


def prepare(document: Document, scheme: str, given: bool, words: Words | None = None) -> Case:
    words = words or words_of(document, scheme, given)
    bare = document.without_chains()
    analysis = analyse(bare, words, scheme, _spans(document) if given else None, Hints())
    mentions = analysis.mentions
    spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
    with warnings.catch_warnings(action="ignore", category=CocktailWarning):
        key = [list(dict.fromkeys(m.span for m in chain)) for chain in distinct(document)]
        truth = chain_numbers(document, spans)
    return Case(analysis, list(blocks(analysis)), spans, truth, [c for c in key if c[1:]])


def self_labelled(case: Case, proposer: Proposer) -> Case:
    """The closed chains that the model finds stand in for the truth."""
    truth = case.truth.copy()
    for number, chain in enumerate(resolve(case.analysis, case.blocks, proposer).chains):
        truth[chain] = number
    return replace(case, truth=truth)


def score(cases: Sequence[Case], proposer: Proposer, method: Method = "partition") -> dict[str, Any]:
    return summarise(case.tally(proposer, method) for case in cases)
