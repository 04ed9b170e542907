"""What is known of a chain as a whole: what it agrees with, and what it can never join."""

from dataclasses import dataclass

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.cast import MAJOR, Cast
from cocktail.analysis.mentions import KINDS
from cocktail.analysis.pronouns import HE, IT, SHE, SINGULAR_THEY, THEY
from cocktail.arrays import Ints
from cocktail.heuristics.predicates import CHAIN_STATES
from cocktail.heuristics.traits import takes_they

STATE = {name.removeprefix("chain."): 1 << number for number, name in enumerate(CHAIN_STATES)}
_KIND_STATES = [STATE["pronominal"]] * 5 + [STATE["nominal"]] * 3 + [STATE["named"]]
_SEVERAL, _LONG = STATE["several"], STATE["long"]
_GROUP = IT | THEY


@dataclass(slots=True, eq=False)
class Entity:
    members: list[int]
    last: int
    fits: int
    state: int
    gender: int  # beyond doubt, or 0
    speaker: int  # chains with different ones stay apart; -1 for none
    characters: tuple[int, ...]
    pronouns: int  # the third-person pronouns that it holds
    allowed: int  # those that a hint allows it

    def conflicts(self, other: "Entity", cast: Cast) -> bool:
        if self.gender | other.gender == HE | SHE:
            return True
        if self.speaker != other.speaker and self.speaker >= 0 and other.speaker >= 0:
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
        self.speaker = max(self.speaker, other.speaker)
        self.pronouns |= other.pronouns
        self.allowed &= other.allowed
        if other.characters and other.characters != self.characters:
            self.characters = tuple(dict.fromkeys(self.characters + other.characters))


def _speakers(analysis: Analysis) -> Ints:
    """Whose "I" each mention is. A narrator is not someone whom the narration keeps naming."""
    m, spans, member = analysis.mentions, analysis.spans, analysis.cast.member
    is_i = (m.person == 1) & ~m.plural & (spans.quotation < 0)
    if (spans.speaker >= 0).any():
        return np.where(is_i, spans.speaker, -1)
    narrated = (member >= 0) & (spans.quotation < 0) & (analysis.hinted < 0)
    times = np.bincount(member[narrated], minlength=len(analysis.cast.characters) + 1)
    return np.select([is_i, times[member] >= MAJOR], [0, 1], -1)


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
            _speakers(analysis),
            analysis.cast.member,
            (m.fits & ~SINGULAR_THEY) * third,
            analysis.allowed,
        )
        self.of = [
            Entity(
                [n], n, fits, _KIND_STATES[kind] | they, gender, speaker,
                (member,) if member >= 0 else (), held, allowed,
            )
            for n, (fits, kind, they, gender, speaker, member, held, allowed)
            in enumerate(zip(*(column.tolist() for column in columns), strict=True))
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
