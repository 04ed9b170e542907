"""Users' corrections. They are made last and in order, so each changes only what it names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from cocktail.analysis.analyser import Analysis
from cocktail.document import Span
from cocktail.errors import CocktailError
from cocktail.hints import NOBODY, Hints, Pin, fold
from cocktail.resolution.decisions import Decision, Resolution, Tie
from cocktail.resolution.reasons import HINT
from cocktail.resolution.speakers import Spoken


@dataclass(eq=False)
class _Entity:
    members: set[int] = field(default_factory=set)
    name: str | None = None
    touched: bool = False


class Pinned:
    """What an analysis and a resolution become under the pins.

    Attributes:
        kept: the first mention of each chain that a pin has touched, to be reported even if alone.
        names: the names that pins give, by a chain's first mention.
    """

    def __init__(self, analysis: Analysis, found: Resolution, hints: Hints) -> None:
        self.analysis, self.found, self._hints = analysis, found, hints
        self.kept: set[int] = set()
        self.names: dict[int, str] = {}
        self._speakers: dict[Span, _Entity | None] = {}
        if not hints.pins:
            return
        m = analysis.mentions
        self._spans = list(zip(m.start.tolist(), m.end.tolist(), strict=True))
        self._at = {span: index for index, span in enumerate(self._spans)}
        self._entities = [_Entity(set(chain)) for chain in found.chains]
        self._of = {index: entity for entity in self._entities for index in entity.members}
        self._hinted = analysis.hinted.copy()
        self._ties: dict[int, tuple[int, float]] = {}  # for each pinned mention
        for pin in hints.pins:
            self._apply(pin)
        self._finish()

    def spoken(self, found: Sequence[Spoken]) -> list[Spoken]:
        """The quotations, with the speakers that pins give them."""
        pinned = {
            span: Spoken(span, min(entity.members), 1.0, HINT)
            if entity and entity.members
            else Spoken(span)
            for span, entity in self._speakers.items()
        }
        return sorted(({each.span: each for each in found} | pinned).values())

    def _apply(self, pin: Pin) -> None:
        if pin.scope == "quotation":
            speaker = self._speakers[pin.span] = self._target(pin)
            if speaker and not speaker.members:
                raise CocktailError(f"hints: no mention of {pin.entity!r}, who is pinned to speak")
            return
        mention = self._mention(pin.span)
        own = self._entity(mention)
        if pin.scope == "name":
            own.name = str(pin.entity)
            return
        target = self._new() if pin.entity == pin.span else self._target(pin)
        if target is own:
            self._ties[mention] = self._tie(pin)
            return
        moved = set(own.members) if pin.scope == "chain" else {mention}
        own.members -= moved
        self._hinted[list(moved)] = -1  # or its hinted name would go with it
        self._ties[min(moved, key=self._place)] = self._tie(pin)
        for index in moved:
            del self._of[index]
        if target:
            target.members |= moved
            self._of |= dict.fromkeys(moved, target)
        if pin.scope == "chain":
            self._speakers |= {span: target for span, e in self._speakers.items() if e is own}

    def _tie(self, pin: Pin) -> tuple[int, float]:
        return -1 if isinstance(pin.entity, str) else self._mention(pin.entity), pin.confidence

    def _place(self, mention: int) -> tuple[int, int]:
        start, end = self._spans[mention]
        return start, -end

    def _mention(self, span: Span) -> int:
        """The one with that span, or else the least that has its head there and covers it."""
        if span in self._at:
            return self._at[span]
        m, (first, last) = self.analysis.mentions, self.analysis.words.extent(span)
        headed = range(*m.anchor.searchsorted([first, last + 1]))
        covering = [n for n in headed if m.first[n] <= first and last <= m.last[n]]
        if not covering:
            raise CocktailError(f"hints: the pinned span {span[0]}-{span[1]} is no mention")
        return min(covering, key=lambda n: int(m.last[n] - m.first[n]))

    def _new(self, name: str | None = None) -> _Entity:
        self._entities.append(_Entity(name=name, touched=True))
        return self._entities[-1]

    def _entity(self, mention: int) -> _Entity:
        if mention not in self._of:  # an earlier pin has put it in no chain
            self._of[mention] = self._new()
            self._of[mention].members.add(mention)
        self._of[mention].touched = True
        return self._of[mention]

    def _target(self, pin: Pin) -> _Entity | None:
        if not isinstance(pin.entity, str):
            return self._entity(self._mention(pin.entity))
        return None if pin.entity == NOBODY else self._named(pin.entity)

    def _named(self, name: str) -> _Entity:
        """By a pin's name, a hinted name or a mention's words; failing those, a new entity."""
        key, text = fold(name), self.analysis.words.text
        for entity in self._entities:
            if entity.name and fold(entity.name) == key:
                return entity
        owner = self._hints.owners().get(key)
        hinted = [n for n in self._of if self._hinted[n] == owner]
        spelled = (n for n in self._of if fold(text[slice(*self._spans[n])]) == key)
        for entity, _ in Counter(self._of[n] for n in hinted or spelled).most_common(1):
            entity.touched = True
            return entity
        return self._new(name)

    def _finish(self) -> None:
        chains, decisions = [], dict(self.found.decisions)
        for entity in (entity for entity in self._entities if entity.members):
            chain = sorted(entity.members, key=self._place)
            chains.append(chain)
            if entity.touched:
                self.kept.add(chain[0])
                decisions.pop(chain[0], None)
                decisions |= {n: self._decision(n, before) for before, n in pairwise(chain)}
            if entity.name:
                self.names[chain[0]] = entity.name
        chains.sort(key=lambda chain: self._place(chain[0]))
        decisions = {n: decision for n, decision in decisions.items() if n in self._of}
        self.found = replace(self.found, chains=chains, decisions=decisions)
        self.analysis = replace(self.analysis, hinted=self._hinted)

    def _decision(self, mention: int, before: int) -> Decision:
        """A link to a mention that has left goes on to what that one matched."""

        def holds(other: int) -> bool:
            earlier = self._place(other) < self._place(mention)
            return earlier and self._of.get(other) is self._of[mention]

        old = self.found.decisions.get(mention)
        if old is None or mention in self._ties:
            matched, chance = self._ties.get(mention, (before, 1.0))
            matched = matched if matched >= 0 and holds(matched) else before
            return Decision(matched, chance, Tie(mention, matched, chance, None), False)
        step: Decision | None = old
        while step and not holds(step.matched):
            step = self.found.decisions.get(step.matched)
        return old._replace(matched=step.matched if step else before)
