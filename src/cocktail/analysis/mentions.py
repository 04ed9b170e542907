"""Mentions and their attributes, as one array an attribute."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.attributes import Describer
from cocktail.analysis.detection import Extent
from cocktail.analysis.words import Words
from cocktail.arrays import Flags, Ints
from cocktail.english.kinds import KINDS
from cocktail.english.names import Name


@dataclass(frozen=True)
class Mentions:
    """In the order of their anchors. `start` and `end` count characters; other places, words."""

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


def describe(words: Words, extents: Sequence[Extent], assumed: Assumptions) -> Mentions:
    anchor, first, last, start, end = np.array(extents, np.int32).reshape(-1, 5).T.copy()
    reading = words.reading
    coordination = words.attached_as("cc")[anchor] & (first < anchor)
    head = np.where(coordination, reading.head[reading.head[anchor]].clip(first, last), anchor)
    describer = Describer(words, assumed)
    each = list(map(describer.describe, extents, head.tolist(), coordination.tolist()))
    return Mentions(
        anchor=anchor,
        first=first,
        last=last,
        start=start,
        end=end,
        head=head,
        coordination=coordination,
        lemmas=[a.lemma for a in each],
        related=[a.related for a in each],
        names=[a.name for a in each],
        kind=np.array([KINDS.index(a.kind) for a in each], np.int8),
        person=np.array([a.person for a in each], np.int8),
        plural=np.array([a.plural for a in each], bool),
        type=np.array([a.type for a in each], np.int8),
        fits=np.array([a.fits for a in each], np.int8),
        likely=np.array([a.fits & ~a.unlikely for a in each], np.int8),
        gender=np.array([a.gender for a in each], np.int8),
    )
