"""What is known of a chain as a whole: what it agrees with, and what it can never join."""

from dataclasses import dataclass

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.cast import Cast
from cocktail.analysis.mentions import KINDS
from cocktail.english.pronouns import HE, IT, SHE, SINGULAR_THEY, THEY
from cocktail.heuristics.predicates import CHAIN_STATES
from cocktail.heuristics.traits import he_or_she, takes_they

STATE = {name.removeprefix("chain."): 1 << number for number, name in enumerate(CHAIN_STATES)}
_KIND_STATES = [STATE["pronominal"]] * 5 + [STATE["nominal"]] * 3 + [STATE["named"]]
_SEVERAL, _LONG = STATE["several"], STATE["long"]
_GROUP = IT | THEY
_OFTEN = 3  # uses of a name in narration
_MOST_CHARACTERS = 24  # that a chain remembers, so that a run of namesakes stays linear
_MOST_VOICES = 2000  # further speakers share bits, so that memory stays linear


@dataclass(slots=True, eq=False)
class Entity:
    members: list[int]
    last: int
    fits: int
    state: int
    gender: int  # beyond doubt, or 0
    voices: int  # a bit for each speaker that it is
    barred_voices: int
    characters: tuple[int, ...]
    pronouns: int  # the third-person pronouns that it holds
    allowed: int  # those that a hint allows it

    def conflicts(self, other: "Entity", cast: Cast) -> bool:
        if self.gender | other.gender == HE | SHE:
            return True
        if self.voices & other.barred_voices or other.voices & self.barred_voices:
            return True
        if self.pronouns & ~other.allowed or other.pronouns & ~self.allowed:
            return True
        if not self.characters or not other.characters:
            return False
        return any(cast.apart(a, b) for a in self.characters for b in other.characters)

    def absorb(self, other: "Entity") -> None:
        shared, either = self.fits & other.fits, self.fits | other.fits
        # An organisation stays open to both "it" and "they".
        group = _GROUP in (self.fits, other.fits) and shared & _GROUP
        self.fits = _GROUP if group else shared or either
        self.members += other.members
        self.last = max(self.last, other.last)
        self.state |= other.state | _SEVERAL | (_LONG if len(self.members) >= 5 else 0)
        self.gender |= other.gender
        self.voices |= other.voices
        self.barred_voices |= other.barred_voices
        self.pronouns |= other.pronouns
        self.allowed &= other.allowed
        if other.characters and other.characters != self.characters:
            merged = tuple(dict.fromkeys(self.characters + other.characters))
            self.characters = merged[:_MOST_CHARACTERS]


def _voices(analysis: Analysis) -> tuple[list[int], list[int]]:
    """For each mention, as bits: the lasting voice whose "I" it is, and those that it cannot be."""
    m, speech, member = analysis.mentions, analysis.speech, analysis.cast.member
    is_i = (m.person == 1) & ~m.plural & speech.lasting
    # Nobody calls themselves "you" or "he", nor does a narrator keep naming themselves.
    narrated = (member >= 0) & (speech.voice == 0) & speech.lasting & (analysis.hinted < 0)
    times = np.bincount(member[narrated], minlength=len(analysis.cast.characters) + 1)
    other = speech.lasting & ((m.person == 2) | he_or_she(analysis))
    other |= narrated & (times[member] >= _OFTEN)
    quoted_by_another = (speech.party > 0) & (speech.party != speech.voice) & ~speech.guessed
    other |= speech.lasting & quoted_by_another & (m.person == 3)
    own, barred = [0] * len(m), [0] * len(m)
    for index in np.flatnonzero(is_i | other).tolist():
        voice = int(speech.voice[index])
        bit = 1 << min(voice, 1 + voice % _MOST_VOICES)
        if other[index]:
            barred[index] = bit
        else:
            # Named speakers are distinct, but the narrator may be any of them.
            own[index], barred[index] = bit, ~(bit | 1) * (bit > 1)
    return own, barred


class Entities:
    """Each mention's entity. At first every mention has its own."""

    def __init__(self, analysis: Analysis) -> None:
        m, self._cast = analysis.mentions, analysis.cast
        third = (m.person == 3) & m.of_kind(*KINDS[:3])
        columns = (
            m.fits,
            m.kind,
            takes_they(analysis) * STATE["takes_they"],
            m.gender,
            analysis.cast.member,
            (m.fits & ~SINGULAR_THEY) * third,
            analysis.allowed,
        )
        self.of = [
            Entity(
                [n], n, fits, _KIND_STATES[kind] | they, gender, own, barred,
                (member,) if member >= 0 else (), held, allowed,
            )
            for n, (fits, kind, they, gender, member, held, allowed, own, barred)
            in enumerate(zip(*(c.tolist() for c in columns), *_voices(analysis), strict=True))
        ]  # fmt: skip

    def compatible(self, one: int, other: int) -> bool:
        return not self.of[one].conflicts(self.of[other], self._cast)

    def join(self, one: int, other: int) -> None:
        kept, gone = self.of[one], self.of[other]
        if kept is gone:
            return
        if len(kept.members) < len(gone.members):
            kept, gone = gone, kept
        for member in gone.members:
            self.of[member] = kept
        kept.absorb(gone)
