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
        self.waiting: list[tuple[float, float, _Proposal]] = []

    def attribute(self) -> dict[int, tuple[int, float, str]]:
        """By turn: the speaker, the confidence and the rule's test."""
        scenes, turns = self.scenes, range(len(self.scenes.turns))
        for turn, tag in enumerate(scenes.tags):
            plain = tag >= 0 and not scenes.anaphoric(tag) and not scenes.relative(tag)
            if plain and "speech-tag" in self.lines:
                self.chosen[turn] = tag, self.lines["speech-tag"], "speech-tag"
        for turn in turns:
            self._offer(self._following(turn) if turn in self.chosen else ())
            self._offer(self._suggested(turn))
        self._settle()
        for turn in turns:
            if turn not in self.chosen:
                self._offer(self._at_hand(turn))
                self._settle()
            if turn not in self.chosen and (tag := scenes.tags[turn]) >= 0:
                self._offer([self._tagged(turn, tag)])
                self._settle(vetted=False)
        return self.chosen

    def _settle(self, vetted: bool = True) -> None:
        while self.waiting:
            _, confidence, (turn, speaker, test, _) = heapq.heappop(self.waiting)
            if turn not in self.chosen and (not vetted or self._may_speak(turn, speaker)):
                self.chosen[turn] = speaker, confidence, test
                self._offer(self._following(turn))
                vetted = True

    def _offer(self, proposals: Iterable[_Proposal]) -> None:
        for each in proposals:
            if each.test in self.lines and each.speaker >= 0 and each.turn not in self.chosen:
                confidence = self.lines[each.test] * each.given
                # Someone with a name is the more useful answer, if likelier than not.
                rank = confidence if self.scenes.named(each.speaker) else confidence / 2
                heapq.heappush(self.waiting, (-rank, confidence, each))

    def _may_speak(self, turn: int, speaker: int) -> bool:
        """Nobody answers themselves, calls their own name, or goes against the tag's "she"."""
        scenes, chain = self.scenes, self.scenes.chain[speaker]
        for step in (-1, 1):
            other = self.chosen.get(scenes.beside(turn, step))
            again = other and scenes.chain[other[0]] == chain
            # One who has a tag may speak twice, with narration between.
            if again and (
                speaker != scenes.tags[turn] or scenes.follows_at_once(turn, turn + step)
            ):
                return False
        return scenes.fits(turn, speaker)

    def _tagged(self, turn: int, tag: int) -> _Proposal:
        scenes = self.scenes
        if not scenes.named(tag):
            return _Proposal(turn, tag, "nameless-tag")
        return _Proposal(turn, tag, "pronoun-tag", scenes.sureness(tag))

    def _suggested(self, turn: int) -> Iterator[_Proposal]:
        scenes = self.scenes
        if (tag := scenes.tags[turn]) >= 0:
            yield self._tagged(turn, tag)
        else:
            yield _Proposal(turn, scenes.actor_before(turn), "actor-before")
            yield _Proposal(turn, scenes.actor_after(turn), "actor-after")
        for step, test in ((1, "called-answers"), (-1, "called-back")):
            if (other := scenes.beside(turn, step)) >= 0:
                for one in scenes.called[turn]:
                    present = scenes.speaks_near(one, turn)
                    yield _Proposal(other, one, test if present else "called-newcomer")

    def _following(self, turn: int) -> Iterator[_Proposal]:
        scenes, (speaker, confidence, _) = self.scenes, self.chosen[turn]
        for step, test in ((1, "turn-taking"), (-1, "turn-taking-back")):
            if (other := scenes.beside(scenes.beside(turn, step), step)) >= 0:
                yield _Proposal(other, speaker, test, confidence)

    def _at_hand(self, turn: int) -> Iterator[_Proposal]:
        scenes = self.scenes
        around = sorted(range(turn - _RECENT, turn + _RECENT), key=lambda n: abs(n - turn + 1.9))
        near = (n for n in around if n in self.chosen and scenes.same_scene(turn, n))
        for test, people in (
            ("last-actor", scenes.actors_above(turn)),
            ("other-party", [self.chosen[n][0] for n in near]),
        ):
            able = [one for one in people if self._may_speak(turn, one)]
            yield _Proposal(turn, max(able, key=scenes.named, default=-1), test)
