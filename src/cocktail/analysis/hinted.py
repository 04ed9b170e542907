"""Finding hinted names in a text, and letting the hints overrule the analysis."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cocktail.analysis.cast import Cast, Character
from cocktail.analysis.mentions import Mentions
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.document import Span
from cocktail.english import lexicon, tags
from cocktail.english.labels import ANIMAL, ENTITY_TYPES, ORGANIZATION, PERSON
from cocktail.english.pronouns import (
    ANYTHING,
    DEFINITE_DETERMINERS,
    FITTING,
    HE,
    IT,
    SHE,
    SINGULAR_THEY,
    SOMEONE,
    THEY,
)
from cocktail.hints import Entity, Hints, fold

_FITS_TYPE = {PERSON: SOMEONE, ORGANIZATION: IT | THEY, ANIMAL: HE | SHE | IT}
_MAY_BE_A_NAME = tags.NOUN | tags.PRONOUN
_NEVER_A_NAME = tags.MODAL | tags.PRONOUN | tags.WH_WORD


def find_hinted(words: Words, hints: Hints) -> dict[Span, int]:
    """Each place where a hinted name stands, with its entity. The longest name wins.

    The spans of pins are there too, with no entity, so that each is a mention.
    """
    owners, spellings = hints.owners(), defaultdict(list)
    for name in hints.names():
        spellings[fold(name)].append(name)
    beginnings = {name[:size] for name in owners for size in range(1, len(name) + 1)}
    folded = [fold(word) for word in words.forms] if owners else []
    found, free_from = {span: -1 for pin in hints.pins for span in pin.mentions}, 0
    for first, word in enumerate(folded):
        so_far, last, match = word, first, -1
        while first >= free_from and so_far in beginnings and last < first + 30:
            fits = any(_is_the_name(words, first, last, n) for n in spellings.get(so_far, ()))
            match = last if fits and folded[last] else match
            last += 1
            so_far += folded[last] if last < len(folded) else "\0"
        if match >= 0:
            span = int(words.start[first]), int(words.end[match])
            found[span] = owners["".join(folded[first : match + 1])]
            free_from = match + 1
    return found


def _is_the_name(words: Words, first: int, last: int, name: str) -> bool:
    """A name of one word is not the common word that is spelled like it: "us", "will", "apple"."""
    form, tag, own = words.forms[last], words.tags[last], name.split()[-1]
    if last - first > (words.lower[first] in DEFINITE_DETERMINERS) or tag in tags.PROPER_NOUN:
        return True
    if own.isupper() or form.isupper():
        return form.isupper()
    if form.islower():
        return own.islower() and (tag in _MAY_BE_A_NAME or last > first)
    return not (words.reading.starts_sentence[last] and tag in _NEVER_A_NAME)


def hinted_entities(
    words: Words, mentions: Mentions, cast: Cast, places: dict[Span, int]
) -> tuple[Ints, Cast]:
    """For each mention, its hinted entity or -1; and the cast.

    An unhinted form of a name stays with the character that it has without hints.
    """
    entity = np.full(len(mentions), -1, np.int32)
    longer: dict[int, Counter[int]] = defaultdict(Counter)  # by entity and character
    for span, owner in places.items():
        first, last = words.extent(span)
        for index in range(*mentions.anchor.searchsorted([first, last + 1])) if owner >= 0 else ():
            covers = mentions.first[index] <= first and last <= mentions.last[index]
            if covers and not _part_of_another_name(mentions, index, first, last):
                name, member = mentions.names[index], int(cast.member[index])
                if name and member >= 0 and (name.first < first or last < name.last):
                    longer[owner][member] += 1
                else:
                    entity[index] = owner
    for member, owners in _claims(cast, entity, longer).items():
        rest = np.flatnonzero((cast.member == member) & (entity < 0)).tolist()
        said = {
            o: _words_of(mentions, np.flatnonzero((cast.member == member) & (entity == o)))
            for o in owners
        }
        for index in rest:
            own = _words_of(mentions, [index])
            entity[index] = max(owners, key=lambda owner: len(own & said[owner]))
    return entity, cast


def _claims(cast: Cast, entity: Ints, longer: dict[int, Counter[int]]) -> dict[int, list[int]]:
    """The entities that each character's other forms may follow, the likeliest first."""
    both = (entity >= 0) & (cast.member >= 0)
    uses = Counter(zip(entity[both].tolist(), cast.member[both].tolist(), strict=True))
    # "Wentworth", which the text never has alone, is its commonest Wentworth.
    for owner in longer.keys() - {owner for owner, _ in uses}:
        uses[owner, longer[owner].most_common(1)[0][0]] = 1
    shared = Counter(member for _, member in uses)
    main: dict[int, Character] = {}
    claims = defaultdict(list)
    # An entity's own character is the one that is most wholly its own.
    for owner, member in sorted(uses, key=lambda p: -uses[p] / cast.characters[p[1]].count):
        character = cast.characters[member]
        if not main.setdefault(owner, character).clashes(character) or shared[member] > 1:
            claims[member].append(owner)
    return claims


def _words_of(mentions: Mentions, which: Iterable[int]) -> set[str]:
    names = (mentions.names[index] for index in which)
    return {word for name in names if name for word in (name.title, *name.words) if word}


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
    """The cast, with a character for each hinted entity that the text has.

    It keeps the names of its commonest bearer, and so stays apart from all whom they rule out.
    """
    member = cast.member.copy()
    added: list[Character] = []
    for owner in np.unique(entity[entity >= 0]).tolist():
        own = entity == owner
        known = cast.member[own & (cast.member >= 0)]
        character = cast.characters[np.bincount(known).argmax()] if len(known) else Character()
        member[own] = len(cast.characters) + len(added)
        added.append(replace(character, count=int(own.sum()), hinted=True))
    return replace(cast, member=member, characters=(*cast.characters, *added))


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
