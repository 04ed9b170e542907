"""Applying substitutions to a text. Every other character stays as it is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cocktail.document import Change
from cocktail.output.chains import Chain
from cocktail.output.rewriting import SPEAKERS, Rewriting


class Substitution(NamedTuple):
    """A chain's name for one mention, then any verbs that must change with it."""

    chain: int | None
    mention: int
    pronoun: str  # its family, such as "he" for "him"; "" for a nominal
    proper: bool  # whether the name is
    quoted: bool
    sentence: int
    paragraph: int
    changes: tuple[Change, ...]
    gloss: Change  # in place of those: the words as they are, then the name in brackets
    speakers: bool | None  # whether it is for a text whose speakers are named; None for both
    confidence: float = 0.0


@dataclass(frozen=True, slots=True)
class Edit:
    """One change to a text.

    Attributes:
        start, end, old: the words that go, and where the original has them.
        new_start, new_end, new: the words that come, and where the new text has them.
        chain: the id of the chain whose name called for the change; None for a speaker's
            name, where the pronoun is in no chain.
        confidence: the chance that the new words name the right thing.
    """

    start: int
    end: int
    old: str
    new_start: int
    new_end: int
    new: str
    chain: int | None
    confidence: float = 1.0


@dataclass(frozen=True)
class Rewritten:
    """A rewritten `text`, and its `edits` in order."""

    text: str
    edits: tuple[Edit, ...]

    @property
    def _changes(self) -> list[Change]:
        return [(edit.start, edit.end, edit.new) for edit in self.edits]


def rewrite(
    text: str, chains: Sequence[Chain], substitutions: Iterable[Substitution], options: Rewriting
) -> Rewritten:
    changes, named, covered = [], set(), 0
    wanted = _wanted(chains, substitutions, options)
    for each in sorted(wanted, key=lambda s: (s.changes[0][0], -s.changes[0][1])):
        start, end, _ = each.changes[0]
        unit = getattr(each, options.first_in) if options.first_in else start
        place = each.chain or -each.mention, unit
        if start >= covered and place not in named:
            named.add(place)
            covered = end
            made = [each.gloss] if options.keep_pronouns else each.changes
            changes += [(*change, each.chain, each.confidence) for change in made]
    parts, edits, position, shift = [], [], 0, 0
    for start, end, new, chain, confidence in sorted(changes, key=lambda change: change[:2]):
        if start >= position:
            parts += [text[position:start], new]
            at = start + shift
            edits.append(
                Edit(start, end, text[start:end], at, at + len(new), new, chain, confidence)
            )
            position, shift = end, shift + len(new) - (end - start)
    return Rewritten("".join([*parts, text[position:]]), tuple(edits))


def _wanted(
    chains: Sequence[Chain], substitutions: Iterable[Substitution], options: Rewriting
) -> Iterator[Substitution]:
    families = options.families
    voiced = not set(families).isdisjoint(SPEAKERS)
    types = {None: "person"} | {chain.id: chain.type for chain in chains}
    for each in substitutions:
        if (
            (each.pronoun in families if each.pronoun else options.nominals)
            and each.confidence >= options.edit_confidence
            and (not options.types or types[each.chain] in options.types)
            and each.speakers in (None, voiced)
            and (each.proper or not options.named_only)
            and not (each.quoted and options.keep_quotations)
        ):
            yield each
