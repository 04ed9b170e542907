"""Applying substitutions to a text. Every other character stays as it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from cocktail.errors import CocktailError

Unit: TypeAlias = Literal["sentence", "paragraph"]
Change: TypeAlias = tuple[int, int, str]


class Substitution(NamedTuple):
    """A chain's name for one mention, then any verbs that must change with it."""

    chain: int
    pronoun: bool
    sentence: int
    paragraph: int
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class Edit:
    """One change to a text.

    Attributes:
        start, end, old: the words that go, and where the original has them.
        new_start, new_end, new: the words that come, and where the new text has them.
        chain: the id of the chain whose name called for the change.
    """

    start: int
    end: int
    old: str
    new_start: int
    new_end: int
    new: str
    chain: int


@dataclass(frozen=True)
class Rewritten:
    """A rewritten `text`, and its `edits` in order."""

    text: str
    edits: tuple[Edit, ...]


def rewrite(
    text: str, substitutions: Iterable[Substitution], nominals: bool, first_in: Unit | None
) -> Rewritten:
    if first_in not in (None, "sentence", "paragraph"):
        raise CocktailError(f"first_in: {first_in!r} is neither 'sentence' nor 'paragraph'")
    changes, named, covered = [], set(), 0
    for each in sorted(substitutions, key=lambda s: (s.changes[0][0], -s.changes[0][1])):
        start, end, _ = each.changes[0]
        place = each.chain, getattr(each, first_in) if first_in else start
        if (each.pronoun or nominals) and start >= covered and place not in named:
            named.add(place)
            covered = end
            changes += [(*change, each.chain) for change in each.changes]
    parts, edits, position, shift = [], [], 0, 0
    for start, end, new, chain in sorted(changes):
        if start >= position:
            parts += [text[position:start], new]
            at = start + shift
            edits.append(Edit(start, end, text[start:end], at, at + len(new), new, chain))
            position, shift = end, shift + len(new) - (end - start)
    return Rewritten("".join([*parts, text[position:]]), tuple(edits))
