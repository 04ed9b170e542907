"""Mentions and their attributes, as one array an attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cocktail.analysis.detection import Extent
from cocktail.analysis.names import Name, read_name
from cocktail.analysis.words import Words
from cocktail.arrays import Flags, Ints
from cocktail.english import lexicon
from cocktail.english.labels import ENTITY_TYPES
from cocktail.english.pronouns import (
    AMBIGUOUS,
    DEMONSTRATIVES,
    HE,
    IT,
    PRONOUNS,
    RELATIVES,
    SHE,
    SINGULAR_THEY,
    SOMEONE,
    THEY,
)

# fmt: off
KINDS = (
    "personal", "possessive", "reflexive", "demonstrative", "relative", "definite", "bare",
    "indefinite", "name",
)
# fmt: on
PERSON, ORGANIZATION, ANIMAL = map(ENTITY_TYPES.index, ("person", "organization", "animal"))
_DEFINITE = DEMONSTRATIVES | {"the"}
_GENDERS = dict.fromkeys(lexicon.MASCULINE, HE) | dict.fromkeys(lexicon.FEMININE, SHE)
_GUESSES = {"masculine": HE, "feminine": SHE}


@dataclass(frozen=True)
class Mentions:
    """In the order of their anchors. Words are given by their places."""

    anchor: Ints
    first: Ints
    last: Ints
    start: Ints
    end: Ints
    head: Ints
    coordination: Flags
    lemmas: list[str]
    related: list[tuple[str, ...]]
    names: list[Name | None]
    kind: Ints
    person: Ints
    plural: Flags
    type: Ints
    fits: Ints  # the pronouns that can stand for it
    likely: Ints  # the same, less what a given name or a word for a person makes unlikely
    gender: Ints  # HE or SHE where the words leave no doubt, else 0

    def __len__(self) -> int:
        return len(self.anchor)

    def of_kind(self, *kinds: str) -> Flags:
        return np.array([kind in kinds for kind in KINDS])[self.kind]


def describe(words: Words, extents: Sequence[Extent]) -> Mentions:
    anchor, first, last, start, end = np.array(extents, np.int32).reshape(-1, 5).T.copy()
    reading = words.reading
    coordination = words.attached_as("cc")[anchor] & (first < anchor)
    head = np.where(coordination, reading.head[reading.head[anchor]].clip(first, last), anchor)
    describer = _Describer(words)
    facts = map(describer.describe, extents, head.tolist(), coordination.tolist())
    lemmas, related, names, *numbers = list(zip(*facts, strict=True)) or [()] * 10
    kind, person, plural, entity, fits, likely, gender = np.array(numbers, np.int8)
    return Mentions(
        anchor, first, last, start, end, head, coordination, list(lemmas), list(related), list(names),
        kind, person, plural > 0, entity, fits, likely, gender,
    )  # fmt: skip


_Facts = tuple[str, tuple[str, ...], Name | None, int, int, bool, int, int, int, int]


class _Describer:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.types: list[int] = words.reading.type.tolist()
        self.person_chance: list[float] = words.reading.person_chance.tolist()
        self.determiner: list[int] = words.child(words.attached_as("det nmod:poss nummod")).tolist()

    def describe(self, extent: Extent, head: int, coordination: bool) -> _Facts:
        word, tag = self.words.lower[head], self.words.tags[head]
        entity = self.types[head]
        if coordination:
            kind = "definite" if tag.startswith(("NNP", "PRP")) else self._article(head)
            fits = THEY if entity == PERSON else THEY | IT
            return f"{word} and", (), None, KINDS.index(kind), 3, True, entity, fits, fits, 0
        pronoun = PRONOUNS.get(word)
        if pronoun and (tag.startswith("PRP") or (word not in AMBIGUOUS and tag != "NNP")):
            family, person, fits, kind = pronoun
            kind = "possessive" if tag == "PRP$" else kind
            gender = fits if fits in (HE, SHE) else 0
            entity = PERSON if (gender or person < 3) and entity != ANIMAL else entity
            plural = family in ("we", "they")
            return family, (), None, KINDS.index(kind), person, plural, entity, fits, fits, gender
        if word in RELATIVES and tag[0] == "W":
            fits = SOMEONE | IT | THEY
            return word, (), None, KINDS.index("relative"), 3, False, entity, fits, fits, 0
        if word in DEMONSTRATIVES and extent.first == extent.last:
            fits = THEY if word[-1] == "e" else IT
            return (
                word,
                (),
                None,
                KINDS.index("demonstrative"),
                3,
                fits == THEY,
                entity,
                fits,
                fits,
                0,
            )
        return self._nominal(extent, head)

    def _article(self, head: int) -> str:
        determiner = self.determiner[head]
        if determiner < 0:
            return "indefinite" if self.words.lower[head] in lexicon.INDEFINITE_PEOPLE else "bare"
        possessed = self.words.relations[determiner] == "nmod:poss"
        return (
            "definite" if possessed or self.words.lower[determiner] in _DEFINITE else "indefinite"
        )

    def _nominal(self, extent: Extent, head: int) -> _Facts:
        word, tag = self.words.lower[head], self.words.tags[head]
        name = read_name(self.words, head, extent.first, extent.last) if tag[:3] == "NNP" else None
        plural = tag in ("NNS", "NNPS") or (tag == "CD" and word != "one" and word.isalpha())
        lemma, animacy, related = lexicon.look_up(word, plural or tag[:2] == "VB")
        entity, odds = self.types[head], self.person_chance[head]
        gender = name.gender if name else _GENDERS.get(lemma, 0)
        if name and name.company:
            entity, odds = ORGANIZATION, 0
        elif (name and name.title and odds > 0.2) or word in lexicon.INDEFINITE_PEOPLE:
            entity, odds, plural = PERSON, 1, plural and not name
        elif lemma in lexicon.PEOPLE:
            entity, odds = PERSON, 1
        elif animacy == "animal" and not name and odds < 0.9:
            entity = ANIMAL
        elif animacy == "person" and not name:
            odds = max(odds, 0.5)
        elif name:
            gender = 0
        fits = self._fits(entity, odds, plural, lemma)
        if gender and fits & SOMEONE:
            fits &= gender | IT
        else:
            gender = 0
        likely = fits
        if name and not gender and fits & SOMEONE:
            likely &= self._guess(name, head) | ~(HE | SHE)
        elif animacy == "person" and entity == PERSON and not name and fits & SOMEONE:
            likely &= ~IT
        if word in lexicon.INDEFINITE_PEOPLE:
            fits = likely = SOMEONE | THEY
        kind = "name" if name else self._article(head)
        return lemma, related, name, KINDS.index(kind), 3, plural, entity, fits, likely, gender

    def _fits(self, entity: int, person_chance: float, plural: bool, lemma: str) -> int:
        if entity == ORGANIZATION or lemma in lexicon.COLLECTIVES:
            return IT | THEY | (SOMEONE if person_chance > 0.2 and entity == ORGANIZATION else 0)
        if lemma in lexicon.UNCHANGING_PLURALS:
            return THEY | IT | (HE | SHE if entity == ANIMAL else 0)
        if plural:
            return THEY
        if entity == ANIMAL:
            return HE | SHE | IT
        return IT if person_chance < 0.08 else SOMEONE if person_chance > 0.85 else SOMEONE | IT

    def _guess(self, name: Name, head: int) -> int:
        listed = _GUESSES.get(lexicon.given_names().get(name.words[0], ""), 0)
        feminine = self.words.reading.feminine_chance[head]
        heard = SHE if feminine > 0.97 else HE if feminine < 0.01 else 0
        if len(name.words) == 1 and heard and heard != listed:
            return HE | SHE  # it may be a surname
        return listed or HE | SHE | SINGULAR_THEY
