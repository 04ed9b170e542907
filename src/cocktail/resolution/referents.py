"""What is known of a chain as a whole: what it agrees with, and what it can never join."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Flags
from cocktail.english.kinds import KINDS, NOUN_KINDS, PRO_FORM_KINDS, PRONOUN_KINDS
from cocktail.english.pronouns import HE, IT, SHE, SINGULAR_THEY, THEY
from cocktail.heuristics.predicates import CHAIN_STATES
from cocktail.heuristics.rule import Conflict
from cocktail.heuristics.traits import he_or_she, takes_they
from cocktail.resolution.reasons import HINT

STATE = {name: 1 << number for number, name in enumerate(CHAIN_STATES)}
_STATE_OF_KIND = dict.fromkeys(PRO_FORM_KINDS, STATE["chain.pronominal"])
_STATE_OF_KIND |= dict.fromkeys(NOUN_KINDS, STATE["chain.nominal"]) | {"name": STATE["chain.named"]}
_SEVERAL, _LONG = STATE["chain.several"], STATE["chain.long"]
_GROUP = IT | THEY
_OFTEN = 3  # uses of a name in narration
_MOST_CHARACTERS = 24  # that a chain remembers, so that a run of namesakes stays linear
_MOST_VOICES = 500  # further speakers share bits, so that memory stays linear
# Each voice has a bit for each of these, so that a clash of bits says which rule was broken.
_OF_VOICES: tuple[Conflict, ...] = (
    "speakers",
    "speaker-as-other",
    "narrator-named",
    "narrator-quoted",
)


@dataclass(slots=True, eq=False)
class Referent:
    members: list[int]
    last: int
    fits: int
    state: int
    gender: int  # beyond doubt, or 0
    pronouns: int  # the third-person pronouns that it holds
    allowed: int  # those that a hint allows it
    voices: int  # the bits of each speaker that it is
    barred_voices: int
    characters: tuple[int, ...]

    def absorb(self, other: "Referent") -> None:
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


class Separator:
    """The model's `apart` rules, and the hints, made ready for one text."""

    def __init__(self, analysis: Analysis, rules: Mapping[str, str]) -> None:
        """`rules` gives the name of the rule for each test that is on."""
        m, self._cast, self._rules = analysis.mentions, analysis.cast, rules
        of_kind = np.array([_STATE_OF_KIND[kind] for kind in KINDS])
        states = of_kind[m.kind] | takes_they(analysis) * STATE["chain.takes_they"]
        states |= he_or_she(analysis) * STATE["chain.gendered"]
        pronouns = (m.fits & ~SINGULAR_THEY) * ((m.person == 3) & m.of_kind(*PRONOUN_KINDS))
        arrays = m.fits, states, m.gender * ("genders" in rules), pronouns, analysis.allowed
        characters = [(member,) if member >= 0 else () for member in self._cast.member.tolist()]
        self._columns = [*(a.tolist() for a in arrays), *_voices(analysis, rules), characters]
        tests = {"names": self._cast.names_clash, "main-characters": self._cast.both_major}
        self._of_characters = [(HINT, self._cast.both_hinted)]
        self._of_characters += [
            (rules[name], test) for name, test in tests.items() if name in rules
        ]

    def each_alone(self) -> "Referents":
        rows = enumerate(zip(*self._columns, strict=True))
        return Referents([Referent([n], n, *row) for n, row in rows], self)

    def conflict(self, one: Referent, other: Referent) -> str | None:
        """The name of a rule that keeps two chains apart, if any does."""
        if one.gender | other.gender == HE | SHE:
            return self._rules["genders"]
        if clash := one.voices & other.barred_voices or other.voices & one.barred_voices:
            return self._rules[_OF_VOICES[(clash.bit_length() - 1) % len(_OF_VOICES)]]
        if one.pronouns & ~other.allowed or other.pronouns & ~one.allowed:
            return HINT
        if not (one.characters and other.characters):
            return None
        for a in one.characters:
            for b in other.characters:
                for name, test in self._of_characters if a != b else ():
                    if test(a, b):
                        return name
        if "names" in self._rules and (self._unlikely(one, other) or self._unlikely(other, one)):
            return self._rules["names"]
        return None

    def _unlikely(self, one: Referent, other: Referent) -> bool:
        """A named "he" is not someone else whose given name is a woman's."""
        if other.gender or not one.gender:
            return False
        others = (self._cast.characters[n] for n in other.characters if n not in one.characters)
        return any(each.likely_gender | one.gender == HE | SHE for each in others)


@dataclass(frozen=True)
class Referents:
    """Each mention's referent, as links join them."""

    of: list[Referent]
    separator: Separator

    def conflict(self, one: int, other: int) -> str | None:
        return self.separator.conflict(self.of[one], self.of[other])

    def compatible(self, one: int, other: int) -> bool:
        return not self.separator.conflict(self.of[one], self.of[other])

    def join(self, one: int, other: int) -> None:
        kept, gone = self.of[one], self.of[other]
        if kept is gone:
            return
        if len(kept.members) < len(gone.members):
            kept, gone = gone, kept
        for member in gone.members:
            self.of[member] = kept
        kept.absorb(gone)


def _voices(analysis: Analysis, rules: Mapping[str, str]) -> tuple[list[int], list[int]]:
    """For each mention, as bits: the lasting voice whose "I" it is, and those that it cannot be."""
    m, speech, width = analysis.mentions, analysis.speech, len(_OF_VOICES)
    shifts = (np.minimum(speech.voice, 1 + speech.voice % _MOST_VOICES) * width).tolist()
    own, barred = [0] * len(m), [0] * len(m)
    # Named speakers are distinct, but the narrator, who is voice 0, may be any of them.
    named = sum(1 << shift for shift in set(shifts) if shift) * ("speakers" in rules)
    for index in np.flatnonzero((m.person == 1) & ~m.plural & speech.lasting).tolist():
        own[index] = ((1 << width) - 1) << shifts[index]
        barred[index] = named & ~own[index] if shifts[index] else 0
    for test, others in _not_the_speaker(analysis).items():
        for index in np.flatnonzero(others & speech.lasting & (test in rules)).tolist():
            barred[index] |= 1 << shifts[index] + _OF_VOICES.index(test)
    return own, barred


def _not_the_speaker(analysis: Analysis) -> dict[Conflict, Flags]:
    m, speech, member = analysis.mentions, analysis.speech, analysis.cast.member
    narrated = (member >= 0) & (speech.voice == 0) & speech.lasting & (analysis.hinted < 0)
    times = np.bincount(member[narrated], minlength=len(analysis.cast.characters) + 1)
    quoted = (speech.party > 0) & (speech.party != speech.voice) & ~speech.guessed
    return {
        "speaker-as-other": (m.person == 2) | he_or_she(analysis),
        "narrator-named": narrated & (times[member] >= _OFTEN),
        "narrator-quoted": quoted & (m.person == 3),
    }
