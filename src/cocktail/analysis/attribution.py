"""The turns of quoted talk, each with the words that name its speaker and its listener."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from cocktail.analysis.speech_tags import Tag, Tagger
from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.english import speech, tags

_UNBROKEN = 500  # words a paragraph, on average, in text whose line breaks are lost
_ASIDE = 6  # sentences of narration after which such a text's talk may still go on


@dataclass
class Turn:
    """The quotations of one speaker in one paragraph, or in several that none of them closes."""

    stretches: list[slice] = field(default_factory=list)
    speaker: int = -1  # a word: from a speech tag, unless it is guessed
    addressee: int = -1
    voice: int = -1
    guessed: bool = False
    tagged: int = -1  # which of the stretches has the tag
    within: int = -1  # the quotation that it is quoted in


def conversations(words: Words, quotation: Ints) -> list[list[Turn]]:
    """Runs of turns in neighbouring paragraphs. Talk that a speaker quotes is a run of its own."""
    if quotation.max(initial=-1) < 0:
        return []
    tagger = Tagger(words, quotation)
    talks: list[list[Turn]] = []
    latest: dict[int, list[Turn]] = defaultdict(list)  # by the quotation that holds them
    for stretch, within in _stretches(quotation):
        new = _turn(words, tagger, stretch, within)
        if not _is_speech(words, stretch, new.tagged >= 0):
            continue
        talk = latest[within]
        breaks = _breaks(words, talk[-1].stretches[-1], stretch.start) if talk else 2
        if talk and _goes_on(words, talk[-1], new, breaks):
            previous = talk[-1]
            if previous.tagged < 0 and new.tagged >= 0:
                previous.speaker, previous.addressee = new.speaker, new.addressee
                previous.tagged, previous.guessed = len(previous.stretches), False
            previous.stretches.append(stretch)
        elif breaks <= 1:
            talk.append(new)
        else:
            latest[within] = [new]
            talks.append(latest[within])
    return talks


def _stretches(quotation: Ints) -> list[tuple[slice, int]]:
    """The words of each quotation, and the quotation that holds it or -1."""
    starts, last_from_end = np.unique(quotation[::-1], return_index=True)
    found: list[tuple[slice, int]] = []
    outer = slice(-1, 0)
    for start, end in zip(starts.tolist(), (len(quotation) - last_from_end).tolist(), strict=True):
        if start >= outer.stop:
            outer = slice(start, end)
        if start >= 0:
            found.append((slice(start, end), outer.start if outer.start < start else -1))
    return found


def _turn(words: Words, tagger: Tagger, stretch: slice, within: int) -> Turn:
    start = stretch.start
    after, before = tagger.after(stretch.stop), tagger.before(start)
    # In `Ada said, "Go," and Ben answered, "No"`, the verb after "Go" is the next speaker's.
    same_line = before.speaker >= 0 and not words.starts_paragraph[start]
    tag: Tag = before if same_line or after.speaker < 0 else after
    if tag.speaker >= 0:
        return Turn([stretch], tag.speaker, tag.addressee, tagged=0, within=within)
    if start and not words.starts_paragraph[start] and tagger.quotation[start - 1] == within:
        # Whoever acts just before a quotation usually speaks it.
        actor = tagger.subject(words.heads[start - 1])
        if actor >= 0 and words.reading.person_chance[actor] > 0.5:
            return Turn([stretch], actor, guessed=True, within=within)
    return Turn([stretch], within=within)


def _is_speech(words: Words, stretch: slice, tagged: bool) -> bool:
    """Not a title or a phrase in scare quotes."""
    own, last = words.tags[stretch], stretch.stop - 1
    if len(own) < 3:
        return False
    stands_alone = words.starts_paragraph[stretch.start] and (
        stretch.stop == len(words) or words.starts_paragraph[stretch.stop]
    )
    pauses = own[-2] in tags.PAUSE or words.lower[last - 1] in speech.DASHES
    reported = tagged and words.forms[last - 1].islower()  # she said that it was "a disgrace"
    return bool(
        reported or pauses or stands_alone or not (tags.PRONOUN | tags.FINITE_VERB).isdisjoint(own)
    )


def _goes_on(words: Words, previous: Turn, new: Turn, breaks: int) -> bool:
    if breaks == 1:  # a speech of several paragraphs opens each, and closes only the last
        last, start = previous.stretches[-1].stop, new.stretches[0].start
        unclosed = words.forms[last - 1] not in speech.CLOSING_MARKS
        return unclosed and last == start and new.tagged < 0
    return not breaks and (min(new.tagged, previous.tagged) < 0 or new.speaker == previous.speaker)


def _breaks(words: Words, before: slice, start: int) -> int:
    """The paragraph breaks between two quotations: seen or, in text that has lost them, guessed."""
    seen = int(words.paragraph[start] - words.paragraph[before.start])
    if seen or start <= before.stop:
        return max(seen, 1)
    if len(words) < _UNBROKEN * words.paragraph[-1]:
        return 0
    sentences = words.sentence[start] - words.sentence[before.stop]
    return 0 if sentences == 0 else 1 if sentences <= _ASIDE else 2
