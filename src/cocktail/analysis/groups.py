"""A "they" that gathers people who were named apart: "Ada met Tom. They had lunch." """

import numpy as np

from cocktail.analysis.mentions import Mentions
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.english.kinds import PRONOUN_KINDS
from cocktail.english.labels import ANIMAL, ORGANIZATION, PERSON
from cocktail.english.pronouns import FITTING, THEY

_REACH = 24  # mentions
_ARGUMENTS = "nsubj nsubj:pass obj iobj obl obl:agent conj"


def find_groups(words: Words, mentions: Mentions, quotation: Ints) -> dict[int, list[int]]:
    """For each "they" with no plural to take up, the people of its sentence and the one before."""
    m, sentence = mentions, words.sentence[mentions.anchor]
    pronoun = m.of_kind(*PRONOUN_KINDS)
    they = pronoun & (m.fits == FITTING["they"])
    animate = np.isin(m.type, (PERSON, ORGANIZATION, ANIMAL))
    rival = (
        (m.person == 3) & (m.fits & THEY > 0) & (animate | words.attached_as("nsubj obj")[m.head])
    )
    person = (
        (m.type == PERSON) & (m.person == 3) & ~m.plural & words.attached_as(_ARGUMENTS)[m.head]
    )
    groups, voice = {}, quotation[m.anchor]
    for index in np.flatnonzero(they & (m.type == PERSON)).tolist():
        before = np.arange(max(index - _REACH, 0), index)
        apart = sentence[index] - sentence[before]
        people = before[person[before] & (apart <= 1)].tolist()
        # They do something together, and one voice tells it all.
        together = (
            len(set(sentence[people].tolist())) == 1 and (voice[people] == voice[index]).all()
        )
        if (
            together
            and not rival[before[apart <= 2]].any()
            and len({m.lemmas[n] for n in people}) > 1
        ):
            groups[index] = people
    return groups
