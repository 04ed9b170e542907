"""Chains as users see them. Offsets count code points, and ends are exclusive."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cocktail.document import Chains, Document, Markable, Span


@dataclass(frozen=True, slots=True)
class Link:
    antecedent: Span
    heuristics: tuple[str, ...]
    confidence: float
    runners_up: tuple["Link", ...] = ()  # the best of the other chains that were proposed

    def to_dict(self) -> dict[str, Any]:
        link = {
            "antecedent": list(self.antecedent),
            "heuristics": list(self.heuristics),
            "confidence": self.confidence,
        }
        if self.runners_up:
            link["runners_up"] = [other.to_dict() for other in self.runners_up]
        return link


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    text: str
    kind: str = ""
    link: Link | None = None  # None where the mention opens its chain
    head: Span | None = None
    person: int = 3
    plural: bool = False
    gender: str | None = None  # "masculine" or "feminine", where its words or its chain's say so
    animate: bool = False
    tokens: Span | None = None  # where tokens were given

    @property
    def span(self) -> Span:
        return self.start, self.end

    def to_dict(self) -> dict[str, Any]:
        link = self.link and self.link.to_dict()
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "kind": self.kind,
            "link": link,
        }


@dataclass(frozen=True, slots=True)
class Chain:
    id: int
    name: str
    type: str
    mentions: tuple[Mention, ...]

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self.mentions]
        return {"id": self.id, "name": self.name, "type": self.type, "mentions": mentions}


def as_markables(chains: Iterable[Chain]) -> Chains:
    return tuple(
        tuple(Markable(m.start, m.end, head=m.head, type=chain.type) for m in chain.mentions)
        for chain in chains
    )


def annotated_chains(document: Document) -> list[Chain]:
    """A corpus's own chains, each named for its first mention."""
    chains = []
    for number, chain in enumerate(document.chains, 1):
        mentions = tuple(Mention(m.start, m.end, document.text[m.start : m.end]) for m in chain)
        chains.append(Chain(number, " ".join(mentions[0].text.split()), chain[0].type, mentions))
    return chains
