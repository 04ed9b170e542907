"""The scores of a resolver on a corpus, with where they come from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from cocktail.arrays import Floats
from cocktail.document import Document
from cocktail.evaluation.calibration import calibration
from cocktail.output.chains import Link, as_markables
from cocktail.output.listing import in_context, quote
from cocktail.output.mistakes import Key, Mistake
from cocktail.output.result import Result
from cocktail.resolution.reasons import DESCRIPTIONS
from cocktail.scoring.matching import Match, compare
from cocktail.scoring.metrics import summarise


def as_raw_text(document: Document) -> Document:
    return replace(document, tokens=(), sentences=(), paragraphs=(), turns=())


@dataclass
class Evaluation:
    match: Match = "exact"
    singletons: bool = True
    tallies: list[Floats] = field(default_factory=list)
    links: list[tuple[str, Link, bool]] = field(default_factory=list)  # kind, link, right
    mistakes: list[dict[str, Any]] = field(default_factory=list)

    def add(self, document: Document, result: Result) -> None:
        response = replace(document, chains=as_markables(result.chains))
        self.tallies.append(compare(document, response, self.match, self.singletons))
        key = Key([mention.span for mention in chain] for chain in document.chains)
        self.links += [
            (mention.kind, mention.link, key.joins(mention.span, mention.link.antecedent))
            for chain in result.chains
            for mention in chain.mentions
            if mention.link
        ]
        self.mistakes += [_describe(document, mistake) for mistake in key.mistakes(result.chains)]

    def summary(self) -> dict[str, Any]:
        links = [link for _, link, _ in self.links]
        return {
            **summarise(self.tallies),
            "by_kind": _precision((kind, right) for kind, _, right in self.links),
            "by_heuristic": _precision(self._firings()),
            "confidence": calibration([(link.confidence, right) for _, link, right in self.links]),
            "readable_share": _readable([link.evidence[0].name for link in links]),
            "readable_proposer_share": _readable([link.heuristics[0] for link in links]),
        }

    def _firings(self) -> Iterator[tuple[str, bool]]:
        return ((name, right) for _, link, right in self.links for name in link.heuristics)


def _readable(names: list[str]) -> float:
    """The share that are rules of the model, and do not use the network's antecedent score."""
    readable = (not name.startswith("context") and name not in DESCRIPTIONS for name in names)
    return sum(readable) / max(len(names), 1)


def _precision(verdicts: Iterable[tuple[str, bool]]) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for name, right in verdicts:
        groups[name].append(right)
    return {
        name: {"fired": len(group), "right": sum(group), "precision": sum(group) / len(group)}
        for name, group in sorted(groups.items(), key=lambda item: -len(item[1]))
    }


def _describe(document: Document, mistake: Mistake) -> dict[str, Any]:
    mention = mistake.mention
    link = None if mistake.missed or not mention else mention.link
    return {
        "document": document.id,
        "error": "missed" if mistake.missed else "wrong",
        "anaphor": mistake.anaphor,
        "antecedent": mistake.antecedent,
        "context": in_context(document.text, mistake.anaphor),
        "antecedent_text": quote(document.text, mistake.antecedent),
        "heuristics": link.heuristics if link else (),
    }
