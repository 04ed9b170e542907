"""Who is about at each turn of quoted talk: in its tag, its narration, and its own words."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.attribution import Turn
from cocktail.analysis.words import SUBJECTS
from cocktail.arrays import Flags, Ints
from cocktail.english import lexicon, speech, tags
from cocktail.english.kinds import PRO_FORM_KINDS
from cocktail.english.labels import PERSON
from cocktail.english.pronouns import HE, SHE
from cocktail.resolution.decisions import Resolution

_ABOVE = 300  # words before a turn in which to look for who is there
_TAG = 12  # words
_NEAR = 12  # turns
_PAUSE = 400  # words of narration after which a scene has ended


class Scenes:
    """Turns are numbered in reading order, the quoted ones after the rest. People are mentions."""

    def __init__(self, analysis: Analysis, found: Resolution) -> None:
        self.analysis, self._decisions = analysis, found.decisions
        self.words, self.m = words, m = analysis.words, analysis.mentions
        talks = sorted(analysis.speech.talks, key=lambda talk: talk[0].within)
        self.turns = [turn for talk in talks for turn in talk]
        self._talk = [number for number, talk in enumerate(talks) for _ in talk]
        self.chain = np.full(len(m), len(found.chains))
        for number, members in enumerate(found.chains):
            self.chain[members] = number
        self._within = analysis.speech.quotation[m.anchor]
        self._pronoun = m.of_kind(*PRO_FORM_KINDS)
        narrator = (m.person == 1) & ~m.plural & (self._within < 0)
        title = words.among(lexicon.TITLES)[m.last]
        self._name = in_cast = (analysis.cast.member >= 0) & ~title
        self._named = self._count(in_cast | narrator) > 0
        uses = Counter(zip(self.chain[in_cast], analysis.cast.member[in_cast], strict=True))
        self._character = defaultdict(
            lambda: -1, reversed([pair for pair, _ in uses.most_common()])
        )
        self._known = self._count(~self._pronoun | narrator) > 0
        he, she = (self._count(m.gender == gender) for gender in (HE, SHE))
        self._gender = np.where(he > she, HE, np.where(she > he, SHE, 0))
        self._at = np.full(len(words) + 1, -1)  # by word, the mention that it heads
        for chosen in (m.coordination, ~m.coordination):
            self._at[m.head[chosen]] = np.flatnonzero(chosen)
        self.tags = [int(self._at[t.speaker]) if t.tagged >= 0 else -1 for t in self.turns]
        self._someone = ((m.type == PERSON) | (m.gender > 0)) & ~m.plural
        self._someone |= np.isin(self.chain, self.chain[[tag for tag in self.tags if tag >= 0]])
        self._acts = words.attached_as(SUBJECTS)[m.head] & self._someone
        self._main = words.attached_as("root conj parataxis")[words.reading.head[m.head]]
        self.called = [list(self._called(turn)) for turn in range(len(self.turns))]
        self._spoken_of = [self._names_in(turn) for turn in self.turns]
        gaps = [abs(self._start(n) - self._end(n - 1)) for n in range(len(self.turns))]
        self._scene = np.cumsum(np.array(gaps) > _PAUSE)

    def _count(self, marked: Flags) -> Ints:
        return np.bincount(self.chain[marked], minlength=self.chain.max(initial=0) + 1)

    def _start(self, turn: int) -> int:
        return int(self.turns[turn].stretches[0].start)

    def _end(self, turn: int) -> int:
        return int(self.turns[turn].stretches[-1].stop)

    def _between(self, start: int, end: int) -> range:
        return range(*self.m.anchor.searchsorted([start, end]))

    def beside(self, turn: int, step: int) -> int:
        """The turn just before or after, with no paragraph of narration between; else -1."""
        other = turn + step
        inside = turn >= 0 and 0 <= other < len(self.turns)
        return other if inside and self._talk[other] == self._talk[turn] else -1

    def follows_at_once(self, turn: int, other: int) -> bool:
        """No more than a speech tag stands between two turns."""
        return self._start(max(turn, other)) - self._end(min(turn, other)) <= _TAG

    def same_scene(self, turn: int, other: int) -> bool:
        level = self.turns[turn].within == self.turns[other].within
        return level and bool(self._scene[turn] == self._scene[other])

    def speaks_near(self, mention: int, turn: int) -> bool:
        near = self.tags[max(turn - _NEAR, 0) : turn + _NEAR]
        return any(tag >= 0 and self.chain[tag] == self.chain[mention] for tag in near)

    def anaphoric(self, mention: int) -> bool:
        return bool(self._pronoun[mention] and self.m.person[mention] == 3)

    def relative(self, mention: int) -> bool:
        """As "his wife" and "the other" are, which stand for different people in other scenes."""
        words, m = self.words, self.m
        owned = words.tags[m.first[mention]] in tags.POSSESSIVE_PRONOUN
        return not self.named(mention) and (owned or words.lower[m.head[mention]] in speech.OTHERS)

    def named(self, mention: int) -> bool:
        return bool(self._named[self.chain[mention]])

    def vague(self, mention: int) -> bool:
        """Its chain has only pronouns, and is not the narrator's."""
        return not self._known[self.chain[mention]]

    def sureness(self, mention: int) -> float:
        decision = self._decisions.get(mention)
        return decision.probability if decision else 1.0

    def fits(self, turn: int, speaker: int) -> bool:
        chain, tag = self.chain[speaker], self.tags[turn]
        if self.vague(speaker) or self._character[chain] in self._spoken_of[turn]:
            return False
        told = self._addressee(self.turns[turn])
        if told >= 0 and self.chain[told] == chain and speaker != tag:
            return False
        return tag < 0 or bool(self.m.gender[tag] | self._gender[chain] != HE | SHE)

    def _names_in(self, turn: Turn) -> set[int]:
        """The characters that it names, unless as in "I am Ada"."""
        said = (n for part in turn.stretches for n in self._between(part.start, part.stop))
        predicate = self.analysis.grammar.predicated_of
        named = [n for n in said if self._name[n] and predicate[n] < 0]
        own = {part.start for part in turn.stretches}
        return {int(self.analysis.cast.member[n]) for n in named if self._within[n] in own}

    def _addressee(self, turn: Turn) -> int:
        told = int(self._at[turn.addressee])
        return -1 if told < 0 or self.words.lower[turn.addressee] in speech.SELVES else told

    def _called(self, turn: int) -> Iterator[int]:
        """Whom the tag says that it is spoken to, and the names that it calls."""
        if (addressee := self._addressee(self.turns[turn])) >= 0:
            yield addressee
        for part in self.turns[turn].stretches:
            for one in self._between(part.start, part.stop):
                own = self._within[one] == part.start and self._name[one]
                if own and self.analysis.speech.called[one]:
                    yield one

    def _actors(self, start: int, end: int, turn: int) -> list[int]:
        within = self.turns[turn].within
        own = (n for n in self._between(start, end) if self._within[n] == within)
        return [n for n in own if self._acts[n] and not self.vague(n)]

    def _paragraph(self, word: int) -> tuple[int, int]:
        paragraph = self.words.paragraph
        first, end = paragraph.searchsorted([paragraph[word], paragraph[word] + 1])
        return max(int(first), word - _ABOVE), min(int(end), word + _ABOVE)

    def actor_before(self, turn: int) -> int:
        """The last subject of a main clause before it, in its paragraph."""
        start = self._start(turn)
        actors = self._actors(self._paragraph(start)[0], start, turn)
        return next((n for n in reversed(actors) if self._main[n]), -1)

    def actor_after(self, turn: int) -> int:
        """The first subject of a main clause after its first words, in their paragraph."""
        end = int(self.turns[turn].stretches[0].stop)
        actors = self._actors(end, self._paragraph(end - 1)[1], turn)
        return next((n for n in actors if self._main[n]), -1)

    def actors_above(self, turn: int) -> list[int]:
        """The subjects of the narration since the turn before, the last first."""
        start = self._start(turn)
        since = self._end(turn - 1) if turn and self._end(turn - 1) <= start else 0
        actors = self._actors(max(since, start - _ABOVE), start, turn)
        return sorted(actors, key=lambda n: (not self._main[n], -n))
