"""Which stretches of words are mentions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.edges import last_words
from cocktail.analysis.words import Words
from cocktail.arrays import Flags
from cocktail.document import Span
from cocktail.english import lexicon, tags
from cocktail.english.heads import anchor_of
from cocktail.english.labels import PERSON
from cocktail.english.names import is_number, is_suffix, read_name, read_style
from cocktail.english.pointing import stands_for_a_clause
from cocktail.english.pronouns import FOR_THINGS, FORMS_OF_IT, RELATIVES, SURE_PRONOUNS

_SOON = 12  # words


class Extent(NamedTuple):
    anchor: int
    first: int
    last: int
    start: int
    end: int


def given_extents(words: Words, spans: Iterable[Span]) -> list[Extent]:
    extents = []
    for span in set(spans):
        first, last = words.extent(span)
        # An anchor lies near the start, and spans that are pages long must not cost pages.
        anchor = anchor_of(first, min(last, first + 60), words.heads, words.relations)
        extents.append(Extent(anchor, first, last, *span))
    return sorted(extents)


def predicted_extents(words: Words, assumed: Assumptions, names: Sequence[Span]) -> list[Extent]:
    """The mentions that the model's assumptions find, and one for each of `names`."""
    pronoun = _pronouns(words, assumed)
    anchors = np.flatnonzero(_anchors(words, assumed, pronoun) & ~_empty_it(words, assumed))
    first = np.where(pronoun[anchors], anchors, words.reading.first[anchors])
    last = np.where(pronoun[anchors], anchors, last_words(words, anchors, assumed))
    if "with-possessive-ending" in assumed:
        last += np.append(words.tagged(tags.POSSESSIVE_ENDING), False)[last + 1] & ~pronoun[anchors]
    found = dict(
        zip(anchors.tolist(), zip(first.tolist(), last.tolist(), strict=True), strict=True)
    )
    if "name-ending" in assumed:
        found = _with_name_endings(words, found)
    if "with-office" in assumed:
        found = _with_offices(words, found)
    if "style" in assumed:
        found = _with_styles(words, found)
    if "one-apposition" in assumed:
        found = _without_appositives(words, found)
    for low, high in map(words.extent, names):
        inside = [anchor for anchor in range(low, high + 1) if anchor in found]
        if not any(found[anchor][0] <= low and high <= found[anchor][1] for anchor in inside):
            anchor = anchor_of(low, high, words.heads, words.relations)
            found[anchor] = _phrase(words, anchor, low, high)
    likeliest_last = sorted(found, key=words.reading.mention_chance.tolist().__getitem__)
    starts, ends = words.start.tolist(), words.end.tolist()
    by_span = {found[anchor]: anchor for anchor in likeliest_last}
    return sorted(Extent(anchor, a, b, starts[a], ends[b]) for (a, b), anchor in by_span.items())


def _phrase(words: Words, anchor: int, low: int, high: int) -> Span:
    """Some words, with the article or the rest of the name that goes with them."""
    if words.tags[anchor] in tags.PROPER_NOUN:
        name = read_name(words, anchor, 0, len(words) - 1)
        low, high = min(low, name.first), max(high, name.last)
    return low - (low > 0 and words.lower[low - 1] == "the"), high


def _with_name_endings(words: Words, found: dict[int, Span]) -> dict[int, Span]:
    """The "11" of "Soyuz 11" and the "Inc." of "Brightway, Inc." belong to the name."""
    whole: dict[int, Span] = {}
    taken = -1
    for anchor, (first, last) in found.items():
        ending = is_suffix(words, anchor) or is_number(words, anchor)
        if ending and anchor <= taken:
            continue
        if words.tags[anchor] in tags.PROPER_NOUN:
            name = read_name(words, anchor, first, len(words) - 1)
            if is_suffix(words, name.last) or name.number:
                last = max(last, name.last)
                taken = (
                    name.last if words.heads[anchor] not in range(anchor + 1, last + 1) else taken
                )
        whole[anchor] = first, last
    return whole


def _with_offices(words: Words, found: dict[int, Span]) -> dict[int, Span]:
    """ "Club doctor Helen Marsh" is one mention, from its first word."""
    whole, heads, relations = dict(found), words.heads, words.relations
    ending_at = {last: anchor for anchor, (_, last) in reversed(found.items())}
    for anchor, (first, last) in found.items():
        if words.tags[anchor] in tags.PROPER_NOUN and words.reading.type[anchor] == PERSON:
            while (
                first
                and relations[first - 1] == "compound"
                and relations[heads[first - 1]] == "nmod:desc"
                and heads[first - 1] < anchor
            ):
                first -= 1
            # The parse may give the office and the name as two subjects of one verb.
            office = ending_at.get(first - 1, anchor)
            twins = (heads[office], relations[office]) == (heads[anchor], relations[anchor])
            if office < anchor and twins and relations[anchor].startswith("nsubj"):
                first = whole.pop(office, found[office])[0]
            whole[anchor] = first, last
    return whole


def _with_styles(words: Words, found: dict[int, Span]) -> dict[int, Span]:
    """The "His" of "His Majesty" is part of the style, and no mention."""
    whole = dict(found)
    for head in np.flatnonzero(words.among(lexicon.STYLES)).tolist():
        if style := read_style(words, head):
            whole.pop(style.first, None)
            if head in found or words.relations[head] not in ("compound", "nmod:desc", "flat"):
                first, last = found.get(head, (head, head))
                whole[head] = min(first, style.first), last
    return whole


def _without_appositives(words: Words, found: dict[int, Span]) -> dict[int, Span]:
    """In "the painter Hugh Reed", the name is no second mention."""
    return {
        anchor: (first, last)
        for anchor, (first, last) in found.items()
        if not (
            words.relations[anchor] == "appos"
            and words.tags[anchor] in tags.PROPER_NOUN
            and words.heads[anchor] < anchor <= found.get(words.heads[anchor], (0, 0))[1]
            and words.tags[words.heads[anchor]] in tags.COMMON_NOUN
        )
    }


def _pronouns(words: Words, assumed: Assumptions) -> Flags:
    """The words that are mentions by themselves, whatever the network says."""
    listed = SURE_PRONOUNS if "any-pronoun" in assumed else frozenset()
    listed |= SURE_PRONOUNS - FORMS_OF_IT if "pronoun-but-it" in assumed else frozenset()
    pronoun = words.among(listed) & words.tagged(tags.PRONOUN)
    if "relative-pronoun" in assumed:
        in_clause, head = words.attached_as("acl:relcl"), words.reading.head
        near_clause = in_clause[head] | in_clause[head[head]]
        pronoun |= words.among(RELATIVES) & words.tagged(tags.RELATIVE_PRONOUN) & near_clause
    return pronoun


def _anchors(words: Words, assumed: Assumptions, pronoun: Flags) -> Flags:
    reading, places = words.reading, np.arange(len(words))
    chance, head = reading.mention_chance, reading.head
    chosen = pronoun | assumed.above("likely-mention", chance)
    chosen |= words.attached_as("cc") & assumed.above("coordination", chance)
    argument = words.attached_as("nsubj nsubj:pass obj iobj root nmod:poss") & words.tagged(
        tags.NOUN
    )
    chosen |= argument & assumed.above("argument", chance)
    if "taken-up" in assumed:
        ahead = np.append(np.flatnonzero(words.among(FOR_THINGS)), len(words) + _SOON)
        chosen |= argument & (ahead[np.searchsorted(ahead, places)] - places < _SOON)
    name = words.tagged(tags.PROPER_NOUN) & ~words.attached_as("flat compound appos")
    if "any-name" in assumed:
        chosen |= name & (words.child(words.attached_as("flat")) >= 0)
    if "name-in-clause" in assumed:
        chosen |= name & words.attached_as("nsubj nsubj:pass obj iobj obl obl:agent nmod conj")
    if "whole-name" in assumed:
        within_name = words.attached_as("flat") & chosen[head] & (reading.last[head] >= places)
        chosen &= ~within_name | (chance > chance[head])
    return chosen


def _empty_it(words: Words, assumed: Assumptions) -> Flags:
    """The "it" of "it is raining", "it grew late" and "it seems that"."""
    chance, head = words.reading.mention_chance, words.reading.head
    subject = words.attached_as("nsubj expl")
    ambient = words.among(lexicon.AMBIENT)
    ambient |= words.child(ambient & words.attached_as("xcomp")) >= 0
    empty = subject & words.among(lexicon.WEATHER)[head] & ("weather-it" in assumed)
    empty |= subject & ambient[head] & assumed.below("ambient-it", chance)
    empty |= words.attached_as("expl") & assumed.below("expletive-it", chance)
    it = words.among(frozenset({"it"}))
    for word in np.flatnonzero(it & ("clause-it" in assumed)).tolist():
        empty[word] |= stands_for_a_clause(words, word)
    return it & empty
