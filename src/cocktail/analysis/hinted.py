"""Finding hinted names in a text, and letting the hints overrule the analysis."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from cocktail.analysis.cast import Cast, Character
from cocktail.analysis.mentions import Mentions
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.document import Span
from cocktail.english import lexicon, tags
from cocktail.english.labels import ANIMAL, ENTITY_TYPES, ORGANIZATION, PERSON
from cocktail.english.pronouns import ANYTHING, FITTING, HE, IT, SHE, SINGULAR_THEY, SOMEONE, THEY
from cocktail.hints import Entity, Hints, fold

_FITS_TYPE = {PERSON: SOMEONE, ORGANIZATION: IT | THEY, ANIMAL: HE | SHE | IT}
_MAY_BE_A_NAME = tags.NOUN | tags.PRONOUN


def find_hinted(words: Words, hints: Hints) -> dict[Span, int]:
    """Each place where a hinted name stands, with its entity. The longest name wins."""
    owners = hints.owners()
    beginnings = {name[:size] for name in owners for size in range(1, len(name) + 1)}
    folded = [fold(word) for word in words.forms] if owners else []
    found, free_from = {}, 0
    for first, word in enumerate(folded):
        so_far, last, match = word, first, -1
        while first >= free_from and so_far in beginnings and last < first + 30:
            match = last if so_far in owners and folded[last] else match
            last += 1
            so_far += folded[last] if last < len(folded) else "\0"
        # "Will" the name is no reason to take "will" the verb.
        if match >= 0 and (
            match > first or words.tags[first] in _MAY_BE_A_NAME or words.forms[first][0].isupper()
        ):
            span = int(words.start[first]), int(words.end[match])
            found[span] = owners["".join(folded[first : match + 1])]
            free_from = match + 1
    return found


def hinted_entities(
    words: Words, mentions: Mentions, cast: Cast, places: dict[Span, int]
) -> tuple[Ints, Cast]:
    """For each mention, its hinted entity or -1; and the cast, less the names that were claimed.

    Other forms of a hinted name follow it.
    """
    entity = np.full(len(mentions), -1, np.int32)
    for span, owner in places.items():
        first, last = words.extent(span)
        for index in range(*mentions.anchor.searchsorted([first, last + 1])):
            covers = mentions.first[index] <= first and last <= mentions.last[index]
            if covers and not _part_of_another_name(mentions, index, first, last):
                entity[index] = owner
    claims = defaultdict(set)
    for member, owner in zip(cast.member[entity >= 0], entity[entity >= 0], strict=True):
        claims[member].add(owner)
    cast_member = cast.member.copy()
    for member, owners in claims.items():
        if member >= 0:
            rest = (cast.member == member) & (entity < 0)
            cast_member[rest] = -1
            entity[rest] = owners.pop() if len(owners) == 1 else -1
    return entity, replace(cast, member=cast_member)


def _part_of_another_name(mentions: Mentions, index: int, first: int, last: int) -> bool:
    """A hint on "Bennet" says nothing of "Jane Bennet", nor one on "Anna" of "Anna and Maria"."""
    if mentions.coordination[index]:
        return not first < mentions.anchor[index] < last
    name = mentions.names[index]
    if not name or (first <= name.first and name.last <= last):
        return False
    return (name.title in lexicon.FEMININE_TITLES and len(name.words) == 1) or (
        last - first + 1 < len(name.words) and last == name.last
    )


def with_hinted(cast: Cast, entity: Ints) -> Cast:
    """The cast, with a character for each hinted entity that the text has."""
    _, places, counts = np.unique(entity[entity >= 0], return_inverse=True, return_counts=True)
    member = cast.member.copy()
    member[entity >= 0] = len(cast.characters) + places
    added = (Character(count=count, hinted=True) for count in counts.tolist())
    return Cast(member, (*cast.characters, *added))


def overrule(mentions: Mentions, entity: Ints, hints: Hints) -> tuple[Mentions, Ints]:
    """The mentions of hinted entities take the hinted attributes.

    Also gives the pronouns that each mention is still allowed.
    """
    allowed = np.full(len(mentions), ANYTHING, np.int8)
    fits, likely, gender, types = (
        values.copy() for values in (mentions.fits, mentions.likely, mentions.gender, mentions.type)
    )
    for owner in np.unique(entity[entity >= 0]).tolist():
        hint = hints.entities[owner] if owner < len(hints.entities) else Entity(name="?")
        own = entity == owner
        if hint.type:
            types[own] = kind = ENTITY_TYPES.index(hint.type)
            fits[own] = likely[own] = np.where(mentions.plural[own], THEY, 0) | _FITS_TYPE.get(
                kind, IT
            )
        if hint.pronouns:
            fits[own] = likely[own] = FITTING[hint.pronouns]
            gender[own] = fits[own] if hint.pronouns in ("he", "she") else 0
            if hint.pronouns in ("he", "she") and not hint.type:
                types[own] = PERSON
        if hint.type or hint.pronouns:
            gender[own] &= fits[own]
            allowed[own] = fits[own] | np.where(fits[own] & SINGULAR_THEY, THEY, 0)
    return replace(mentions, fits=fits, likely=likely, gender=gender, type=types), allowed


def stated_they(words: Words, mentions: Mentions) -> Mentions:
    """A person whom the text calls nonbinary, or gives "they/them", takes singular "they"."""
    lower = words.lower
    cues = [
        word
        for word in np.flatnonzero(words.among(lexicon.NONBINARY | {"/"})).tolist()
        if lower[word] != "/" or lower[word - 1 : word + 2 : 2] == ["they", "them"]
    ]
    if not cues:
        return mentions
    fits, likely = mentions.fits.copy(), mentions.likely.copy()
    named = np.flatnonzero(mentions.of_kind("name") & (mentions.fits & SOMEONE > 0))
    anchors = mentions.anchor[named]
    for cue in cues:
        after = int(anchors.searchsorted(cue))
        for index in named[max(after - 1, 0) : after + 1]:
            if words.sentence[mentions.anchor[index]] == words.sentence[cue]:
                fits[index] = likely[index] = THEY | SINGULAR_THEY
                break
    return replace(mentions, fits=fits, likely=likely)
