"""Documents analysed once, for the many passes that learning makes over them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cocktail.analysis.analyser import Analysis, analyse
from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.words import Words, read_words
from cocktail.arrays import Flags, Floats, Ints
from cocktail.document import Document, Span
from cocktail.errors import CocktailWarning
from cocktail.heuristics.blocks import BLOCK, Block, Blocks
from cocktail.heuristics.model import Model
from cocktail.hints import Hints
from cocktail.learning.autotag import chain_numbers
from cocktail.networks.network import Network
from cocktail.resolution.decisions import Method, Resolution, resolve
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
    unmarked: Flags  # such as relative pronouns in a document that marks few: they teach nothing
    key: list[list[Span]]
    partial: bool = False  # whether only some chains are marked; if so, the rest is `unmarked`

    @classmethod
    def of(cls, analysis: Analysis, document: Document, partial: bool = False) -> "Case":
        mentions = analysis.mentions
        spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
        with warnings.catch_warnings(action="ignore", category=CocktailWarning):
            key = [list(dict.fromkeys(m.span for m in chain)) for chain in distinct(document)]
            truth = chain_numbers(document, spans)
        relative = mentions.of_kind("relative") & (analysis.scheme == "muc")
        missing = relative & (truth >= len(key))
        unmarked = missing & (missing.sum() > relative.sum() / 2)
        host = dict(zip(mentions.head.tolist(), truth.tolist(), strict=True))
        for index in np.flatnonzero(unmarked):
            truth[index] = host.get(analysis.grammar.relative_to[index], truth[index])
        unmarked = truth >= len(key) if partial else unmarked
        chains = [chain for chain in key if chain[1:]]
        return cls(analysis, list(Blocks(analysis)), spans, truth, unmarked, chains, partial)

    @cached_property
    def known(self) -> Flags:
        """The mentions of which it is known what they corefer with."""
        return ~(self.unmarked & self.partial)

    def rescored(self, assumed: Assumptions) -> "Case":
        """The same mentions, under another tuning of the pair scorer."""
        analysis = replace(self.analysis, assumed=assumed)
        return replace(self, analysis=analysis, blocks=list(Blocks(analysis)))

    def proposer(self, model: Model, rules_only: bool) -> Proposer:
        """For this case and its like: the same network, and mentions given or not."""
        return Proposer(model, self.analysis.words.network.name, self.analysis.given, rules_only)

    def candidate(self, anaphor: int, column: int) -> int:
        return int(self.blocks[anaphor // BLOCK].pairs.candidates[anaphor % BLOCK, column])

    def resolve(self, proposer: Proposer, method: Method = "partition") -> Resolution:
        return resolve(self.analysis, self.blocks, proposer, method)

    def tally(self, proposer: Proposer, method: Method = "partition") -> Floats:
        """Scored without singletons."""
        chains = self.resolve(proposer, method).chains
        found = ([self.spans[m] for m in chain if not self.unmarked[m]] for chain in chains)
        return tally(self.key, [chain for chain in found if chain[1:]])


def words_of(document: Document, network: Network, scheme: str, given: bool) -> Words:
    return read_words(
        document.without_chains(), network, scheme, document.mention_spans if given else ()
    )


def prepare(
    document: Document,
    network: Network,
    assumed: Assumptions,
    given: bool,
    words: Words | None = None,
    partial: bool = False,
) -> Case:
    words = words or words_of(document, network, assumed.scheme, given)
    spans = document.mention_spans if given else None
    analysis = analyse(document.without_chains(), words, assumed, spans, Hints())
    return Case.of(analysis, document, partial)


def score(
    cases: Sequence[Case], proposer: Proposer, method: Method = "partition"
) -> dict[str, Any]:
    return summarise(case.tally(proposer, method) for case in cases)
