"""Where a mention ends: the network's pointer, put right by the parse and by brackets."""

import numpy as np

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.words import Words
from cocktail.arrays import Ints

_DEEPEST = 12  # a predicted parse may hold a cycle
_OF_A_NOUN = "nmod nmod:unmarked appos acl acl:relcl flat compound case nummod amod advmod det dep"
_CLOSING = {")": "(", "]": "[", '"': '"'}


def last_words(words: Words, anchors: Ints, assumed: Assumptions) -> Ints:
    reading, places = words.reading, np.arange(len(words), dtype=np.int32)
    head, last = reading.head, reading.last[anchors]
    reach = np.where(words.attached_as("punct"), 0, places)
    for _ in range(_DEEPEST):
        np.maximum.at(reach, head, reach.copy())
    modifier = words.attached_as(_OF_A_NOUN)
    phrase_end = places.copy()
    np.maximum.at(phrase_end, head[modifier], reach[modifier])
    # A modifier is in the mention whole or not at all.
    top = last
    for _ in range(_DEEPEST):
        top = np.where((head[top] == anchors) | (top == anchors), top, head[top])
    cut_short = (
        (head[top] == anchors) & (top > anchors) & words.attached_as("nmod acl acl:relcl")[top]
    )
    last = np.where(cut_short & ("whole-modifier" in assumed), np.maximum(reach[top], last), last)
    unsure = (
        assumed.below("parsed-end", reading.extent_chance[anchors])
        & ~words.attached_as("cc")[anchors]
    )
    last = np.where(unsure, np.minimum(last, phrase_end[anchors]), last)
    if "with-appositive" in assumed:
        apposed = words.child(words.attached_as("appos"))[anchors]
        last = np.where(unsure & (apposed > last), reach[apposed], last)
    return _closed(words, anchors, _closed(words, anchors, last))  # twice, for ("Acme")


def _closed(words: Words, anchors: Ints, last: Ints) -> Ints:
    """A mention takes in the mark that closes one of its own brackets or quotations."""
    lower, first = words.lower, words.reading.first[anchors]
    for index in np.flatnonzero(np.append(words.among(frozenset(_CLOSING)), False)[last + 1]):
        inside, mark = lower[first[index] : last[index] + 1], lower[last[index] + 1]
        last[index] += sum(word in (mark, _CLOSING[mark]) for word in inside) % 2
    return last
