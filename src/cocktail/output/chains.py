"""Chains as users see them. Offsets count code points, and ends are exclusive."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from cocktail.document import Chains, Document, Markable, Span
from cocktail.resolution.reasons import Evidence


@dataclass(frozen=True, slots=True)
class Link:
    """Why a mention is in its chain.

    Attributes:
        antecedent: the chain's nearest earlier member.
        heuristics: the rules that proposed the chain, the strongest first.
        confidence: the chance that the link is right.
        runners_up: up to three links to other chains that were proposed, the best first. They
            come without their evidence.
        matched: the mention that the strongest rule matched.
        evidence: what counted for and against the link, the strongest first.
        base: the log odds before any evidence. With the weights it adds up to the confidence's.
        via: the later mention that joins this one to the chain, if the link is a "bridge".
        lost_to: of a runner-up that scores higher than the link, the rule or step that it lost to.
    """

    antecedent: Span
    heuristics: tuple[str, ...]
    confidence: float
    runners_up: tuple["Link", ...] = ()
    matched: Span | None = None
    evidence: tuple[Evidence, ...] = ()
    base: float = 0.0
    via: Span | None = None
    lost_to: str | None = None
    _matches: tuple[Span, ...] = field(default=(), repr=False)  # one for each of `heuristics`

    def to_dict(self) -> dict[str, Any]:
        link = self._outline()
        link["base"] = self.base
        link["evidence"] = [{"name": each.name, "weight": each.weight} for each in self.evidence]
        if self.runners_up:
            link["runners_up"] = [other._outline() for other in self.runners_up]
        return link

    def _outline(self) -> dict[str, Any]:
        link = {
            "antecedent": list(self.antecedent),
            "matched": list(self.matched or self.antecedent),
            "heuristics": list(self.heuristics),
            "confidence": self.confidence,
        }
        if self.via:
            link["via"] = list(self.via)
        if self.lost_to:
            link["lost_to"] = self.lost_to
        return link


@dataclass(frozen=True, slots=True)
class Mention:
    """Words that stand for something.

    Attributes:
        start, end, text: where it is, and its words.
        kind: "personal", "possessive", "reflexive", "demonstrative", "relative", "definite",
            "bare", "indefinite" or "name".
        link: why it is in its chain; None where it opens the chain.
        head: the span of its head word.
        person, plural, animate: its grammatical person and number, and whether it is alive.
        gender: "masculine" or "feminine", where its words or its chain's say so.
        tokens: its span in tokens, where tokens were given.
    """

    start: int
    end: int
    text: str
    kind: str = ""
    link: Link | None = None
    head: Span | None = None
    person: int = 3
    plural: bool = False
    gender: str | None = None
    animate: bool = False
    tokens: Span | None = None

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
    """The mentions of one thing.

    Attributes:
        id: its number, from 1, in reading order.
        name: its most informative wording.
        type: "person", "organization", "place" and so on.
        mentions: in reading order.
        members: of a group, such as "they" for Ada and Tom, the spans of its antecedents.
    """

    id: int
    name: str
    type: str
    mentions: tuple[Mention, ...]
    members: tuple[Span, ...] = ()
    _extra: bool = field(default=False, repr=False)  # no corpus of its scheme would mark it

    def to_dict(self) -> dict[str, Any]:
        mentions = [mention.to_dict() for mention in self.mentions]
        chain = {"id": self.id, "name": self.name, "type": self.type, "mentions": mentions}
        return chain | ({"members": [list(span) for span in self.members]} if self.members else {})


def as_markables(chains: Iterable[Chain], groups: bool = False) -> Chains:
    """With `groups`, for a format that can hold them, a group of one mention is kept too."""
    return tuple(
        tuple(
            Markable(m.start, m.end, head=m.head, type=chain.type, members=chain.members * (not n))
            for n, m in enumerate(chain.mentions)
        )
        for chain in chains
        if not chain._extra or (groups and chain.members)
    )


def annotated_chains(document: Document) -> list[Chain]:
    """A corpus's own chains, each named for its first mention."""
    chains = []
    for number, chain in enumerate(document.chains, 1):
        mentions = tuple(Mention(m.start, m.end, document.text[m.start : m.end]) for m in chain)
        name = " ".join(mentions[0].text.split())
        chains.append(Chain(number, name, chain[0].type, mentions, chain[0].members))
    return chains
