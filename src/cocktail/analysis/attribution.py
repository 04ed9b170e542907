"""The turns of quoted talk, each with the words that name its speaker and its listener."""

from dataclasses import dataclass, field

import numpy as np

from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.english import lexicon, tags

_REACH = 14  # words between a quotation and the verb that introduces it
_UNBROKEN = 500  # words a paragraph, on average, in text whose line breaks are lost
_ASIDE = 6  # sentences of narration after which such a text's talk may still go on


@dataclass
class Turn:
    """The quotations of one speaker in one paragraph."""

    stretches: list[slice] = field(default_factory=list)
    speaker: int = -1  # a word
    addressee: int = -1
    voice: int = -1
    guessed: bool = False


def conversations(words: Words, quotation: Ints) -> list[list[Turn]]:
    """Runs of turns in neighbouring paragraphs."""
    openings, last_from_end = np.unique(quotation[::-1], return_index=True)
    talks: list[list[Turn]] = []
    attributor = _Attributor(words, quotation) if quotation.max(initial=-1) >= 0 else None
    for start, end in zip(openings.tolist(), (len(words) - last_from_end).tolist(), strict=True):
        if start < 0 or not attributor or not attributor.is_speech(start, end):
            continue
        new = attributor.turn(start, end)
        previous = talks[-1][-1] if talks else None
        breaks = _breaks(words, previous.stretches[-1], start) if previous else 2
        unstated = previous and (new.speaker in (-1, previous.speaker) or new.guessed)
        if previous and not breaks and (unstated or previous.speaker < 0):
            previous.stretches += new.stretches
            if previous.speaker < 0 and not new.guessed:
                previous.speaker, previous.addressee = new.speaker, new.addressee
        elif breaks <= 1:
            talks[-1].append(new)
        else:
            talks.append([new])
    return talks


def _breaks(words: Words, before: slice, start: int) -> int:
    """The paragraph breaks between two quotations: seen or, in text that has lost them, guessed."""
    seen = int(words.paragraph[start] - words.paragraph[before.start])
    if seen or start <= before.stop:
        return max(seen, 1)
    if len(words) < _UNBROKEN * words.paragraph[-1]:
        return 0
    sentences = words.sentence[start] - words.sentence[before.stop]
    return 0 if sentences == 0 else 1 if sentences <= _ASIDE else 2


class _Attributor:
    def __init__(self, words: Words, quotation: Ints) -> None:
        self.words, self.quotation = words, quotation
        self.nominal = words.tagged(tags.NOMINAL)
        self.object = words.child(words.attached_as("obj iobj") & self.nominal)
        spoken_to = (
            words.child(words.among(lexicon.ADDRESSING_PREPOSITIONS) & words.attached_as("case"))
            >= 0
        )
        self.oblique = words.child(spoken_to & self.nominal & (words.reading.person_chance > 0.5))

    def is_speech(self, start: int, end: int) -> bool:
        """Not a title or a phrase in scare quotes."""
        own = self.words.tags[start:end]
        return end - start > 2 and (
            own[-2] in tags.PAUSE or not (tags.PRONOUN | tags.FINITE_VERB).isdisjoint(own)
        )

    def turn(self, start: int, end: int) -> Turn:
        words = self.words
        turn = Turn([slice(start, end)])
        verb = self._verb(start, end)
        if verb >= 0:
            subject, other = int(words.subject[verb]), int(self.object[verb])
            stated = subject >= 0 and self.quotation[subject] == self.quotation[verb]
            turn.speaker = subject if stated else other
            addresses = stated and other >= 0 and words.lower[verb] in lexicon.ADDRESSING_VERBS
            turn.addressee = other if addresses else int(self.oblique[verb])
        elif start and not words.starts_paragraph[start] and self.quotation[start - 1] < 0:
            # Whoever acts just before a quotation usually speaks it.
            actor = int(words.subject[words.heads[start - 1]])
            if actor >= 0 and words.reading.person_chance[actor] > 0.5:
                turn.speaker, turn.guessed = actor, True
        return turn

    def _verb(self, start: int, end: int) -> int:
        """The verb of saying just after a quotation, or else just before it."""
        words, sentence = self.words, self.words.sentence
        runs_on = words.lower[end - 2] != "."
        for places, open_to_it in (
            (range(end, min(end + _REACH, len(words))), runs_on),
            (
                range(start - 1, max(start - _REACH, -1), -1),
                not words.reading.starts_sentence[start] or words.lower[start - 1] in ":,",
            ),
        ):
            for word in places if open_to_it else ():
                same_run = (
                    sentence[word] == sentence[places[0]]
                    and words.paragraph[word] == words.paragraph[start]
                )
                if not same_run or self.quotation[word] != self.quotation[places[0]]:
                    break
                tag_follows = (
                    word >= end
                    and words.lower[end - 2] == ","
                    and words.tags[word] in tags.PAST_VERB
                )
                says = (
                    words.lower[word] in lexicon.COMMUNICATION_VERBS
                    and words.tags[word] in tags.VERB
                )
                if says or (tag_follows and words.subject[word] >= end):
                    return word
        return -1
