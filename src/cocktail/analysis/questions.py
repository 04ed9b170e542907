"""What the user of a chat asks about: "Tell me about Kafka. Is it free?" """

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from cocktail.analysis.words import SUBJECTS, Words
from cocktail.arrays import Flags, flags
from cocktail.english import tags
from cocktail.english.pronouns import DEMONSTRATIVES, PRONOUNS

_ASKERS = ("user", "human")
_MOSTLY = 0.7  # of the sentences of a text with no speakers, for it to be a run of questions
_THIRD = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.person == 3)
_OF_THE_OLD_TOPIC = DEMONSTRATIVES | {"other", "any", "else", "some", "what", "which"}


def asked(words: Words, turns: Sequence[tuple[int, str | None]]) -> Flags:
    """For each word, whether it is the user's."""
    labelled = turns or [(start, words.text[start:end]) for start, end in words.labels]
    if labelled:
        turn = np.searchsorted([start for start, _ in labelled], words.start, "right") - 1
        return flags(np.array([*(str(n).lower() in _ASKERS for _, n in labelled), False])[turn])
    sentences, questions = words.reading.starts_sentence.sum(), words.lower.count("?")
    return np.full(len(words), questions > 1 and questions >= _MOSTLY * sentences)


def topics(words: Words, users: Flags) -> list[int]:
    """The head of what each of the user's sentences raises, if it raises anything new."""
    reading = words.reading
    about = words.child(words.among(frozenset({"about"})) & words.attached_as("case")) >= 0
    subject = words.attached_as(SUBJECTS)
    name = words.tagged(tags.PROPER_NOUN) & ~words.attached_as("flat compound appos")
    noun = words.tagged(tags.NOUN) & ~words.among(_OF_THE_OLD_TOPIC)[reading.first]
    # "What is a mortgage?", but not "What was the outcome?"
    defined = subject & words.among(frozenset({"what"}))[reading.head]
    defined &= ~words.among(frozenset({"the"}))[reading.first]
    orders = (about & noun, name & subject, defined & noun, name), (name & subject,)
    found = []
    for _, grouped in groupby(np.flatnonzero(users).tolist(), words.sentence.__getitem__):
        sentence = np.array(list(grouped))
        goes_on = not _THIRD.isdisjoint(words.lower[word] for word in sentence)
        ranked = orders[goes_on]
        found += [word for marked in ranked for word in sentence[marked[sentence]].tolist()][:1]
    return found
