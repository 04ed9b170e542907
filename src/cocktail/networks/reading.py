"""What a network says of each word of a text."""

from dataclasses import dataclass

from cocktail.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Reading:
    """By word. Labels are indices into the lists of `english.labels`, whatever the network."""

    starts_sentence: Flags
    tag: Ints
    head: Ints  # a root is its own head
    relation: Ints
    first: Ints  # of the mention that this word would anchor
    last: Ints
    type: Ints
    extent_chance: Floats  # that `first` and `last` are right
    person_chance: Floats
    feminine_chance: Floats
    mention_chance: Floats
    opening_chance: Floats  # of anchoring the first mention of a longer chain
    later_chance: Floats
    vectors: Floats
