"""From numbered mentions and vectors to the chains that users see."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.mentions import ANIMAL, KINDS, PERSON
from cocktail.document import Document, Span
from cocktail.english.labels import ENTITY_TYPES
from cocktail.english.pronouns import HE, SHE
from cocktail.heuristics.rule import Heuristic
from cocktail.output.chains import Chain, Link, Mention
from cocktail.resolution.decisions import Resolution
from cocktail.resolution.evidence import bits
from cocktail.resolution.proposals import Proposal

RUNNERS_UP = 3
HINT = "hint"
_GENDERS = {HE: "masculine", SHE: "feminine"}


class Assembler:
    def __init__(
        self,
        document: Document,
        analysis: Analysis,
        found: Resolution,
        heuristics: Sequence[Heuristic],
    ) -> None:
        self.analysis, self.found, self.text = analysis, found, document.text
        m, words = analysis.mentions, analysis.words
        self.spans = _pairs(m.start.tolist(), m.end.tolist())
        heads = (edge[m.head].clip(m.start, m.end).tolist() for edge in (words.start, words.end))
        self.heads = _pairs(*heads)
        self.tokens: Sequence[Span | None] = [None] * len(m)
        if document.tokens:
            starts, ends = np.array(document.tokens).T
            edges = ends.searchsorted(m.start, "right"), starts.searchsorted(m.end)
            self.tokens = _pairs(*(edge.tolist() for edge in edges))
        columns = (m.kind, m.person, m.plural, m.gender, m.type)
        self.kind, self.person, self.plural, self.gender, self.type = (c.tolist() for c in columns)

        @cache
        def names(vector: int) -> tuple[str, ...]:
            fired = (heuristics[number] for number in bits(vector) if heuristics[number].proposes)
            return tuple(h.name for h in sorted(fired, key=lambda h: h.uses_context)) or (HINT,)

        self.names = names

    def reported(self, singletons: bool) -> list[list[int]]:
        """The chains worth reporting, in reading order."""
        reading, anchor = self.analysis.words.reading, self.analysis.mentions.anchor
        sure = (
            reading.mention_chance[anchor] * reading.extent_chance[anchor] > 0.5
        ) | self.analysis.given
        sure |= self.analysis.hinted >= 0
        kept = (c for c in self.found.chains if len(c) > 1 or (singletons and sure[c[0]]))
        return sorted((sorted(c, key=self._place) for c in kept), key=lambda c: self._place(c[0]))

    def _place(self, index: int) -> Span:
        return self.spans[index][0], -self.spans[index][1]

    def chain(self, number: int, name: str, members: list[int], hinted_type: str | None) -> Chain:
        kind = hinted_type or ENTITY_TYPES[self._type(members)]
        gender = _GENDERS.get(max(self.gender[i] for i in members))
        animate = kind in ("person", "animal")
        rank = {index: place for place, index in enumerate(members)}
        mentions = []
        for place, i in enumerate(members):
            link = None
            if place:
                # Links run in the order of heads, which a nested mention can turn round.
                tie = self.found.links.get(i) or self.found.links[members[0]]
                before = tie.antecedent if rank[tie.antecedent] < place else members[place - 1]
                others = [p for p in self.found.proposals[i] if p.antecedent not in rank]
                runners_up = tuple(self._link(p, p.antecedent) for p in others[:RUNNERS_UP])
                link = self._link(tie, before, runners_up)
            start, end = self.spans[i]
            mentions.append(
                Mention(
                    start, end, self.text[start:end], KINDS[self.kind[i]], link, self.heads[i],
                    self.person[i], self.plural[i], gender, animate, self.tokens[i],
                )
            )  # fmt: skip
        return Chain(number, name, kind, tuple(mentions))

    def _link(self, tie: Proposal, antecedent: int, runners_up: tuple[Link, ...] = ()) -> Link:
        return Link(
            self.spans[antecedent], self.names(tie.vector), round(tie.probability, 3), runners_up
        )

    def _type(self, members: list[int]) -> int:
        """By a vote in which names and nouns outweigh pronouns."""
        votes: Counter[int] = Counter()
        for i in members:
            votes[self.type[i]] += 20 if KINDS[self.kind[i]] in KINDS[5:] else 1
        ((best, _),) = votes.most_common(1)
        spoken_of_so = sum(self.gender[i] > 0 for i in members) * 2 >= len(members)
        return (
            PERSON
            if spoken_of_so and best != ANIMAL and self.kind[members[0]] == KINDS.index("name")
            else best
        )


def _pairs(firsts: list[int], seconds: list[int]) -> list[Span]:
    return list(zip(firsts, seconds, strict=True))
