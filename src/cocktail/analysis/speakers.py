"""Who speaks and who is spoken to: from the input, from transcripts and from quotations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from cocktail.analysis.attribution import Turn, conversations
from cocktail.analysis.mentions import Mentions
from cocktail.analysis.quotations import find_quotations
from cocktail.analysis.words import Words
from cocktail.arrays import Flags, Ints, flags, number
from cocktail.english import lexicon, speech, tags
from cocktail.english.pronouns import FOR_THE_SPEAKER, SHE, SOMEONE
from cocktail.networks.features import NEAR

_OFTEN = 3  # calls by one name
_MOSTLY = 0.2  # of its calls, since the listener of most is not known yet


@dataclass(frozen=True)
class Speech:
    speaker: Ints  # by word: the speaker that the input or a transcript names, or -1
    quotation: Ints  # by word
    voice: Ints  # by mention: the party whose words it is among
    party: Ints  # by mention: the party to the talk that it stands for, or -1
    guessed: Flags  # by mention: the party rests on turn-taking, not on an attribution
    lasting: Flags  # by mention: its voice is the narrator's or a named speaker's
    called: Flags  # by mention: it is a name by which a quotation calls its listener
    talks: list[list[Turn]]

    def awaiting(self, mentions: Mentions) -> Flags:
        """Each "I" or "you" whose party is about to be named, as in: "I agree," said Ada."""
        named = np.flatnonzero((self.party >= 0) & ~self.guessed & (mentions.person == 3))
        first = np.full(self.party.max(initial=0) + 2, -1)
        first[self.party[named[::-1]]] = named[::-1]
        ahead = first[self.party] - np.arange(len(mentions))
        return flags((mentions.person < 3) & ~self.guessed & (ahead > 0) & (ahead < NEAR))


def find_speech(
    words: Words, mentions: Mentions, given: Sequence[tuple[int, str | None]]
) -> Speech:
    labelled = given or [(start, words.text[start:end].casefold()) for start, end in words.labels]
    parties = number(name for _, name in labelled)
    turn = np.searchsorted([start for start, _ in labelled], words.start, "right") - 1
    speaker = np.append(parties, -1)[turn]
    first_fresh = len(labelled) + 2
    fresh = count(first_fresh)
    # Party 0 is the narrator, and party 1 the reader.
    voice = np.where(speaker < 0, 0, speaker + 2)
    hearer = np.array([*_hearers([party + 2 for party in parties.tolist()], 1), 1])[turn]
    named = np.full(len(words), -1)
    guessed = np.zeros(len(words), bool)
    quotation = find_quotations(
        _with_turned_quotes(words), words.reading.starts_sentence, words.starts_paragraph
    )
    talks = conversations(words, quotation)
    says_i = np.append(words.among(FOR_THE_SPEAKER), False)
    # In a story, the input names the speakers of the quotations, and the rest is narration.
    if given and 2 * (quotation[speaker >= 0] >= 0).sum() > (speaker >= 0).sum():
        _take_voices([each for talk in talks for each in talk], voice, says_i)
        voice[quotation < 0], hearer[quotation < 0] = 0, 1
    for talk in talks:
        for index, each in enumerate(talk):
            if each.voice >= 0:
                continue
            answers = each.speaker < 0 and index > 1
            if says_i[each.speaker] and not each.guessed:
                each.voice = int(voice[each.speaker])
            else:
                each.voice = talk[index - 2].voice if answers else next(fresh)
            each.guessed |= answers
        for each, listener in zip(
            talk, _hearers([t.voice for t in talk], next(fresh)), strict=True
        ):
            if each.addressee >= 0:
                listener = int(voice[each.addressee]) if says_i[each.addressee] else next(fresh)
            for stretch in each.stretches:
                voice[stretch], hearer[stretch], guessed[stretch] = (
                    each.voice,
                    listener,
                    each.guessed,
                )
            for word, someone in ((each.speaker, each.voice), (each.addressee, listener)):
                if word >= 0:
                    named[word], guessed[word] = someone, each.guessed
    anchor = mentions.anchor
    called = np.array([_is_call(words, mentions, quotation, n) for n in range(len(mentions))], bool)
    vocative = called | words.attached_as("vocative")[anchor]
    party = np.where(vocative, hearer[anchor], named[mentions.head])
    party = np.where(mentions.person == 2, hearer[anchor], party)
    party = np.where((mentions.person == 1) & ~mentions.plural, voice[anchor], party)
    unsure = guessed[anchor] | vocative
    own = _narrators_names(mentions, called, hearer[anchor] == 0, quotation[anchor] >= 0)
    party[own], unsure[own] = 0, False
    _name_speakers(mentions, labelled, parties, party, unsure)
    lasting = (voice < first_fresh) & ~guessed
    return Speech(speaker, quotation, voice[anchor], party, unsure, lasting[anchor], called, talks)


def _is_call(words: Words, mentions: Mentions, quotation: Ints, index: int) -> bool:
    """A quoted name that is set off as a call is, and as one in a list or an apposition is not."""
    name, before = mentions.names[index], int(mentions.first[index]) - 1
    if not name or quotation[name.last] < 0 or mentions.plural[index]:
        return False
    after = min(int(mentions.last[index]) + 1, len(words) - 1)
    if words.lower[before + 1] in speech.NOT_IN_A_CALL or not mentions.fits[index] & SOMEONE:
        return False
    if words.relations[mentions.head[index]] == "vocative":
        return True
    while before > 0 and words.lower[before] in speech.BEFORE_A_CALL:
        before -= 1
    if quotation[before] == before or words.lower[before] in speech.STOPS:
        return words.lower[after] == ","
    set_off = words.tags[before] in tags.PAUSE and words.tags[after] in tags.PAUSE
    return set_off and words.tags[before - 1] not in tags.PROPER_NOUN


def _narrators_names(mentions: Mentions, called: Flags, to_narrator: Flags, quoted: Flags) -> Flags:
    """The names that others often call the narrator by, and that the narration hardly uses."""
    key = number(
        (name.gender == SHE, name.words) if name and name.words[-1] not in lexicon.TITLES else None
        for name in mentions.names
    )

    def count(marked: Flags) -> Ints:
        return np.bincount(key[marked & (key >= 0)], minlength=len(key) + 1)

    calls = count(called & to_narrator)
    own = (
        (calls >= _OFTEN) & (_MOSTLY * count(called) <= calls) & (_OFTEN * count(~quoted) <= calls)
    )
    # A name that is heard far less often than another is a slip about who listens.
    own &= 2 * calls >= calls[own].max(initial=0)
    return flags(own[key] & called)


def _take_voices(turns: list[Turn], voice: Ints, says_i: Flags) -> None:
    """From the speakers that the input names. One whose words come with "I said" narrates."""
    given = [int(voice[turn.stretches[0].stop - 2]) for turn in turns]
    narrating = {
        v for v, t in zip(given, turns, strict=True) if says_i[t.speaker] and not t.guessed
    }
    for own, turn in zip(given, turns, strict=True):
        if own:
            turn.voice = 0 if own in narrating else own


def _with_turned_quotes(words: Words) -> list[str]:
    """A straight quotation mark opens if it leans on the word after it, and closes if not."""
    forms, text = list(words.forms), words.text
    for word in (n for n, form in enumerate(forms) if form == '"'):
        at = int(words.start[word])
        before, after = text[max(at - 1, 0) : at].strip(), text[at + 1 : at + 2].strip()
        if bool(before) != bool(after):
            forms[word] = "“" if after else "”"
    return forms


def _hearers(voices: list[int], otherwise: int) -> list[int]:
    """One speaks to the last other speaker or, at the start, to the next."""
    other = next((voice for voice in voices if voice != voices[0]), otherwise)
    hearers = []
    for index, voice in enumerate(voices):
        other = voices[index - 1] if index and voices[index - 1] != voice else other
        hearers.append(other)
    return hearers


def _name_speakers(
    mentions: Mentions,
    labelled: Sequence[tuple[int, str | None]],
    parties: Ints,
    party: Ints,
    unsure: Flags,
) -> None:
    """A transcript's labels stand for their speakers; so, less surely, does the name elsewhere."""
    by_name: dict[tuple[str, ...], int] = {}
    by_place = {}
    for (start, label), speaker in zip(labelled, parties.tolist(), strict=True):
        parts = tuple(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label or "").lower().split())
        by_name |= dict.fromkeys((parts, parts[:1], parts[-1:]), speaker + 2)
        by_place[start] = speaker + 2
    for index, name in enumerate(mentions.names if labelled else ()):
        if name and by_name.get(name.words, party[index]) != party[index]:
            party[index], unsure[index] = by_name[name.words], True
        start = int(mentions.start[index])
        if start in by_place and mentions.person[index] == 3 and party[index] == by_place[start]:
            unsure[index] = False
