"""From numbered mentions and vectors to the chains that users see."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.document import Document, Span
from cocktail.english import tags
from cocktail.english.kinds import KINDS, PRO_FORM_KINDS
from cocktail.english.labels import ANIMAL, ENTITY_TYPES, PERSON
from cocktail.english.pronouns import GENDERS
from cocktail.output.chains import Chain, Link, Mention
from cocktail.resolution.decisions import Resolution
from cocktail.resolution.evidence import log_odds
from cocktail.resolution.proposals import Proposal
from cocktail.resolution.reasons import BRIDGE, HINT, Evidence

RUNNERS_UP = 3
_GENDERS = {pronouns: name for name, pronouns in GENDERS.items()}


class Assembler:
    def __init__(self, document: Document, analysis: Analysis, found: Resolution) -> None:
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

    def reported(self, singletons: bool) -> list[list[int]]:
        """The chains worth reporting, in reading order."""
        analysis = self.analysis
        reading, anchor = analysis.words.reading, analysis.mentions.anchor
        chance = reading.mention_chance[anchor] * reading.extent_chance[anchor]
        sure = chance > analysis.assumed.lines.get("lone-mention", 0)
        named = (
            analysis.mentions.of_kind("name")
            | analysis.words.tagged(tags.PROPER_NOUN)[analysis.mentions.last]
        )
        sure |= named & analysis.assumed.above("lone-name", reading.extent_chance[anchor])
        sure |= analysis.given | (analysis.hinted >= 0)
        groups = self.found.groups
        return [
            c for c in self.found.chains if c[1:] or c[0] in groups or (singletons and sure[c[0]])
        ]

    def chain(self, number: int, name: str, members: list[int], hinted_type: str | None) -> Chain:
        kind = hinted_type or ENTITY_TYPES[self._type(members)]
        gender = _GENDERS.get(max(self.gender[i] for i in members))
        animate = kind in ("person", "animal")
        own = set(members)
        mentions = (
            Mention(
                *self.spans[i],
                text=self.text[slice(*self.spans[i])],
                kind=KINDS[self.kind[i]],
                link=self._link(i, members[place - 1], own) if place else None,
                head=self.heads[i],
                person=self.person[i],
                plural=self.plural[i],
                gender=gender,
                animate=animate,
                tokens=self.tokens[i],
            )
            for place, i in enumerate(members)
        )
        gathered = tuple(self.spans[each.mention] for each in self.found.groups.get(members[0], ()))
        lone_group = bool(gathered) and len(members) == 1
        return Chain(number, name, kind, tuple(mentions), members=gathered, _extra=lone_group)

    def _link(self, mention: int, nearest: int, chain: set[int]) -> Link:
        decision, spans = self.found.decisions[mention], self.spans
        tie, confidence = decision.tie, decision.probability
        others = [
            p
            for p in self.found.done.proposals[mention]
            if chain.isdisjoint((p.nearest, p.matched))
        ]
        others.sort(key=lambda other: -other.probability)
        runners_up = tuple(
            self._proposed(
                mention,
                other,
                antecedent=spans[other.nearest],
                matched=spans[other.matched],
                lost_to=self.found.lost_to(mention, other)
                if other.probability > confidence
                else None,
            )
            for other in others[:RUNNERS_UP]
        )
        common: dict[str, Any] = {
            "antecedent": spans[nearest],
            "matched": spans[decision.matched],
            "runners_up": runners_up,
        }
        if tie.proposal and not decision.bridged:
            scales = self.found.proposer.scales[self.kind[tie.anaphor]]
            common |= {"evidence": tuple(scales.evidence(tie.proposal.vector)), "base": scales.base}
            return self._proposed(tie.anaphor, tie.proposal, **common)
        reason = BRIDGE if decision.bridged and confidence < 1 else HINT
        return Link(
            heuristics=(reason,),
            confidence=round(confidence, 3),
            evidence=(Evidence(reason, round(log_odds(confidence), 3)),),
            via=spans[tie.anaphor] if reason == BRIDGE else None,
            **common,
        )

    def _proposed(self, anaphor: int, proposal: Proposal, **rest: Any) -> Link:
        proposer = self.found.proposer
        scales = proposer.scales[self.kind[anaphor]]
        rules = scales.strongest_first(proposal.vector, proposal.matches)
        return Link(
            heuristics=tuple(proposer.heuristics[rule].name for rule in rules),
            confidence=round(proposal.probability, 3),
            _matches=tuple(self.spans[proposal.matches[rule]] for rule in rules),
            **rest,
        )

    def _type(self, members: list[int]) -> int:
        """By a vote in which names and nouns outweigh pronouns."""
        votes: Counter[int] = Counter()
        for i in members:
            votes[self.type[i]] += 1 if KINDS[self.kind[i]] in PRO_FORM_KINDS else 20
        ((best, _),) = votes.most_common(1)
        spoken_of_so = sum(self.gender[i] > 0 for i in members) * 2 >= len(members)
        return (
            PERSON
            if spoken_of_so and best != ANIMAL and self.kind[members[0]] == KINDS.index("name")
            else best
        )


def _pairs(firsts: list[int], seconds: list[int]) -> list[Span]:
    return list(zip(firsts, seconds, strict=True))
