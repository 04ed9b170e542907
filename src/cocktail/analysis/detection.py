"""Which stretches of words are mentions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cocktail.analysis.edges import last_words
from cocktail.analysis.words import Words
from cocktail.arrays import Flags
from cocktail.document import Span
from cocktail.english import lexicon
from cocktail.english.heads import anchor_of
from cocktail.english.pronouns import AMBIGUOUS, PRONOUNS, RELATIVES

# Low, since a first mention looks like any other phrase until something refers back to it.
_LEAST_ODDS = {"ontonotes": 0.04, "muc": 0.25, "litbank": 0.15}
_SURE_PRONOUNS = frozenset(PRONOUNS) - AMBIGUOUS
_NOT_IT = _SURE_PRONOUNS - {"it", "its", "itself"}
_FOR_THINGS = frozenset({"it", "its", "they", "them", "their"})
_SOON = 12  # words; a pronoun so near may stand for a noun that looks like nothing much
_IT, _NIGHTFALL = frozenset({"it"}), frozenset({"dark", "darker", "late"})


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


def predicted_extents(words: Words, scheme: str, names: Sequence[Span]) -> list[Extent]:
    """The network's mentions, the pronouns, and a mention for each of `names`."""
    reading = words.reading
    odds = reading.mention_chance
    pronoun = words.among(_NOT_IT if scheme == "litbank" else _SURE_PRONOUNS)
    pronoun &= words.tagged("PRP PRP$")
    chosen = (odds > _LEAST_ODDS[scheme]) | pronoun
    if scheme == "ontonotes":
        argument = words.attached_as("nsubj nsubj:pass obj iobj root nmod:poss")
        ahead = np.append(np.flatnonzero(words.among(_FOR_THINGS)), len(words) + _SOON)
        places = np.arange(len(words))
        taken_up = ahead[np.searchsorted(ahead, places)] - places < _SOON
        chosen |= argument & words.tagged("NN NNS NNP NNPS") & ((odds > 0.01) | taken_up)
    if scheme == "muc":
        pronoun |= (relative := _relative(words))
        chosen |= relative | (words.attached_as("cc") & (odds > _LEAST_ODDS["ontonotes"]))
    # The "Quill" of "Ada Quill" is no mention of its own.
    head = reading.head
    within_name = (
        words.attached_as("flat") & chosen[head] & (reading.last[head] >= np.arange(len(words)))
    )
    chosen &= ~within_name | (odds > odds[head])
    anchors = np.flatnonzero(chosen & ~_pleonastic(words))
    first = np.where(pronoun[anchors], anchors, reading.first[anchors])
    last = np.where(pronoun[anchors], anchors, last_words(words, anchors, scheme == "ontonotes"))
    if scheme != "litbank":  # the other schemes take a possessor's "'s" in
        last += np.append(words.tagged("POS"), False)[last + 1] & ~pronoun[anchors]
    found = dict(
        zip(anchors.tolist(), zip(first.tolist(), last.tolist(), strict=True), strict=True)
    )
    for low, high in map(words.extent, names):
        inside = [anchor for anchor in range(low, high + 1) if anchor in found]
        if not any(found[anchor][0] <= low and high <= found[anchor][1] for anchor in inside):
            found[anchor_of(low, high, words.heads, words.relations)] = low, high
    likeliest_last = sorted(found, key=odds.tolist().__getitem__)
    starts, ends = words.start.tolist(), words.end.tolist()
    by_span = {found[anchor]: anchor for anchor in likeliest_last}
    return sorted(Extent(anchor, a, b, starts[a], ends[b]) for (a, b), anchor in by_span.items())


def _relative(words: Words) -> Flags:
    in_clause, head = words.attached_as("acl:relcl"), words.reading.head
    near_clause = in_clause[head] | in_clause[head[head]]
    return words.among(RELATIVES) & words.tagged("WP WP$ WDT") & near_clause


def _pleonastic(words: Words) -> Flags:
    """The "it" of "it is raining", "it grew late" and "it seems that"."""
    falls = words.child(words.among(_NIGHTFALL) & words.attached_as("xcomp")) >= 0
    weather = (
        words.attached_as("nsubj expl") & (words.among(lexicon.WEATHER) | falls)[words.reading.head]
    )
    expletive = words.attached_as("expl") & (words.reading.mention_chance < 0.7)
    return words.among(_IT) & (weather | expletive)
