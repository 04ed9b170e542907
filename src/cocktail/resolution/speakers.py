"""Who speaks each quotation, now that the chains say who is who.

Each rule is an `assume` rule of the model, whose value is how often it was right when measured.
The surest proposal is taken first, and turn-taking carries it on to the turns around it.
"""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cocktail.analysis.analyser import Analysis
from cocktail.document import Span
from cocktail.resolution.decisions import Resolution
from cocktail.resolution.scenes import Scenes

_RECENT = 10  # turns


class Spoken(NamedTuple):
    span: Span
    speaker: int = -1  # a mention
    confidence: float = 0.0
    test: str = ""  # of the rule that found the speaker


class _Proposal(NamedTuple):
    turn: int
    speaker: int
    test: str
    given: float = 1.0  # the chance of what it rests on


def find_speakers(analysis: Analysis, found: Resolution) -> list[Spoken]:
    """Every quotation, in reading order."""
    if not analysis.speech.talks:
        return []
    scenes, words = Scenes(analysis, found), analysis.words
    chosen = _Attributor(scenes).attribute()
    return sorted(
        Spoken((int(words.start[part.start]), int(words.end[part.stop - 1])), *chosen.get(n, ()))
        for n, turn in enumerate(scenes.turns)
        for part in turn.stretches
    )


class _Attributor:
    def __init__(self, scenes: Scenes) -> None:
        self.scenes, self.lines = scenes, scenes.analysis.assumed.lines
        self.chosen: dict[int, tuple[int, float, str]] = {}
        self.waiting: list[tuple[float, _Proposal]] = []

    def attribute(self) -> dict[int, tuple[int, float, str]]:
        """By turn: the speaker, the confidence and the rule's test."""
        turns = range(len(self.scenes.turns))
        for turn in turns:
            self._settle(self._stated(turn), vetted=False)
        self.waiting = []
        self._settle(
            [
                *(each for turn in turns for each in self._suggested(turn)),
                *(each for turn in list(self.chosen) for each in self._following(turn)),
            ]
        )
        for turn in turns:
            if turn not in self.chosen:
                self._settle(self._at_hand(turn))
        return self.chosen

    def _settle(self, proposals: Iterable[_Proposal], vetted: bool = True) -> None:
        self._offer(proposals)
        while self.waiting:
            doubt, (turn, speaker, test, _) = heapq.heappop(self.waiting)
            if turn not in self.chosen and (not vetted or self._may_speak(turn, speaker)):
                self.chosen[turn] = speaker, -doubt, test
                self._offer(self._following(turn) if vetted else ())

    def _offer(self, proposals: Iterable[_Proposal]) -> None:
        for each in proposals:
            if each.test in self.lines and each.speaker >= 0 and each.turn not in self.chosen:
                heapq.heappush(self.waiting, (-self.lines[each.test] * each.given, each))

    def _may_speak(self, turn: int, speaker: int) -> bool:
        """Nobody answers themselves, calls their own name, or goes against the tag's "she"."""
        scenes, chain = self.scenes, self.scenes.chain[speaker]
        for step in (-1, 1):
            other = self.chosen.get(scenes.beside(turn, step))
            if other and scenes.chain[other[0]] == chain:
                return False
        return scenes.fits(turn, speaker)

    def _stated(self, turn: int) -> Iterator[_Proposal]:
        scenes = self.scenes
        tag = scenes.tags[turn]
        if tag >= 0 and not scenes.vague(tag):
            if scenes.anaphoric(tag):
                yield _Proposal(turn, tag, "pronoun-tag", scenes.sureness(tag))
            else:
                yield _Proposal(turn, tag, "speech-tag")

    def _suggested(self, turn: int) -> Iterator[_Proposal]:
        scenes = self.scenes
        yield _Proposal(turn, scenes.actor_before(turn), "actor-before")
        yield _Proposal(turn, scenes.actor_after(turn), "actor-after")
        for step, test in ((1, "called-answers"), (-1, "called-back")):
            if (other := scenes.beside(turn, step)) >= 0:
                yield from (_Proposal(other, one, test) for one in scenes.called[turn])

    def _following(self, turn: int) -> Iterator[_Proposal]:
        scenes, (speaker, confidence, _) = self.scenes, self.chosen[turn]
        for step in (1, -1):
            if (other := scenes.beside(scenes.beside(turn, step), step)) >= 0:
                test = "turn-taking" if step > 0 else "turn-taking-back"
                yield _Proposal(other, speaker, test, confidence)

    def _at_hand(self, turn: int) -> Iterator[_Proposal]:
        scenes = self.scenes
        actors = (one for one in scenes.actors_above(turn) if self._may_speak(turn, one))
        yield _Proposal(turn, next(actors, -1), "last-actor")
        around = [*range(turn - 1, turn - _RECENT, -1), *range(turn + 1, turn + _RECENT)]
        near = [n for n in around if n in self.chosen and scenes.same_scene(turn, n)]
        speakers = (self.chosen[n][0] for n in near)
        yield _Proposal(
            turn, next((s for s in speakers if self._may_speak(turn, s)), -1), "other-party"
        )
        yield _Proposal(turn, scenes.tags[turn], "pronoun-tag", 0.1)
