"""Speech tags: the "said Ada" after a quotation, or the "Ada said:" before it."""

from typing import NamedTuple

from cocktail.analysis.words import Words
from cocktail.arrays import Ints
from cocktail.english import lexicon, speech, tags

_AFTER, _BEFORE = 14, 60  # words between a quotation and its verb
_LONGEST_SUBJECT = 8
_IN_A_SUBJECT = tags.NOUN | tags.DETERMINER | tags.NUMBER | tags.HYPHEN | tags.CONTENT
_POSSESSIVE = tags.POSSESSIVE_ENDING | tags.POSSESSIVE_PRONOUN


class Tag(NamedTuple):
    """Each is a word, or -1."""

    speaker: int = -1
    addressee: int = -1
    verb: int = -1


class Tagger:
    """Tags are read off the order of the words where they can be, since a parser that learned
    from the news and the web takes the Ada of "said Ada" for an object."""

    def __init__(self, words: Words, quotation: Ints) -> None:
        self.words, self.quotation = words, quotation
        nominal = words.tagged(tags.NOMINAL)
        self.object = words.child(words.attached_as("obj iobj") & nominal)
        preposition = words.among(lexicon.ADDRESSING_PREPOSITIONS) & words.attached_as("case")
        someone = nominal & (words.reading.person_chance > 0.5)
        self._person = someone & (words.reading.mention_chance > 0.5)
        self.oblique = words.child((words.child(preposition) >= 0) & someone)

    def after(self, end: int) -> Tag:
        """The tag that follows the quotation which ends there."""
        words = self.words
        run = self._narration(end, 1, _AFTER)
        while run and words.lower[run[0]] in speech.LEADING_ON:
            run = run[1:]
        if not run:
            return Tag()
        # After "?" or "!", only a small letter or a verb of saying shows that the sentence goes on.
        runs_on = words.lower[end - 2] == "," or words.forms[run[0]].islower()
        if words.lower[end - 2] == "." and not runs_on:
            return Tag()
        for word in run:
            if self._says(word) or (runs_on and words.tags[word] in tags.FINITE_VERB):
                before = [w for w in range(run[0], word) if words.tags[w] not in tags.ADVERB]
                if not before:
                    return self._inverted(word)
                if self._says(word) or not any(map(self._says, range(word, run.stop)[:4])):
                    return self._tag(word, self._subject_before(word, before[0]))
        return Tag()

    def before(self, start: int) -> Tag:
        """The tag that leads in to the quotation which starts there, even from the line above."""
        words = self.words
        leads_on = start > 0 and words.lower[start - 1] in speech.LEADING_ON
        opens = words.reading.starts_sentence[start] or words.lower[start - 1] in speech.STOPS
        if not leads_on and opens:
            return Tag()
        run = self._narration(start - 1, -1, _BEFORE)
        verb = next(filter(self._says, run), -1)
        if verb < 0:
            return Tag()
        speaker, someone = self.subject(verb), words.reading.person_chance
        # A parse of a long sentence may lose the subject, or give "who" the wrong noun.
        doubtful = speaker < 0 or (someone[speaker] < 0.5 and words.relations[verb] != "root")
        if doubtful:
            people = (w for w in run if w < verb and self._person[w] and self._may_act(w))
            speaker = next(people, speaker)
        return self._tag(verb, speaker)

    def _may_act(self, word: int) -> bool:
        words = self.words
        return words.relations[word].startswith("nsubj") or words.tags[word] in tags.PROPER_NOUN

    def subject(self, verb: int) -> int:
        """The word for whoever does it, outside any quotation that the verb is outside of."""
        words, own = self.words, self.quotation[verb]
        for _ in range(4):
            if self._follows_quotation(verb) and words.tags[verb] in tags.FINITE_VERB:
                return self._inverted(verb).speaker
            subject = int(words.subject[verb])
            if subject >= 0 and self.quotation[subject] == own:
                return subject
            if self.quotation[words.heads[verb]] != own:
                break
            verb = words.heads[verb]
        return -1

    def _narration(self, start: int, step: int, reach: int) -> range:
        """The words from there on, or back, to the edge of a sentence, paragraph or quotation."""
        words = self.words
        end = start
        while 0 <= end < len(words) and abs(end - start) < reach:
            inside = self.quotation[end] == self.quotation[start] and not self._is_mark(end)
            if not inside or words.lower[end] in speech.STOPS:
                break
            end += step
            if 0 <= end < len(words) and words.starts_paragraph[end + (step < 0)]:
                break
        opens_paragraph = step > 0 and start < len(words) and words.starts_paragraph[start]
        return range(start, start if opens_paragraph else end, step)

    def _is_mark(self, word: int) -> bool:
        closes = self.quotation[word] >= 0 and self._follows_quotation(word + 1)
        return bool(self.quotation[word] == word or closes)

    def _follows_quotation(self, word: int) -> bool:
        return word == len(self.words) or bool(self.quotation[word - 1] > self.quotation[word])

    def _says(self, word: int) -> bool:
        words = self.words
        listed = words.lower[word] in speech.TAGGING_VERBS
        listed |= tuple(words.lower[word : word + 2]) in speech.TAGGING_PHRASES
        return listed and (words.tags[word] in tags.VERB or self._follows_quotation(word))

    def _subject_before(self, verb: int, first: int) -> int:
        speaker = self._head_from(first)
        return speaker if 0 <= speaker < verb else self.subject(verb)

    def _inverted(self, verb: int) -> Tag:
        """As in "said Ada", "went on the old man" and "was Ada's reply"."""
        words, first = self.words, verb + 1
        while first < len(words) and first < verb + 3 and self._particle(first):
            first += 1
        speaker = self._head_from(first)
        if speaker >= 0 and words.lower[speaker] in speech.TAGGING_NOUNS:
            owners = [w for w in range(first, speaker) if words.tags[w] in _POSSESSIVE]
            own = bool(owners) and words.tags[owners[0]] in tags.POSSESSIVE_PRONOUN
            speaker = owners[0] if own else self._head(range(first, owners[0] if owners else first))
        return self._tag(verb, speaker)

    def _particle(self, word: int) -> bool:
        return self.words.tags[word] in tags.ADVERB or self.words.lower[word] in speech.PARTICLES

    def _head_from(self, first: int) -> int:
        """The head of the plain noun phrase that starts there."""
        words = self.words
        if first < len(words) and words.tags[first] in tags.PERSONAL_PRONOUN:
            return first
        start = end = first
        while end < min(len(words), first + _LONGEST_SUBJECT) and not self._is_mark(end):
            tag, capital = words.tags[end], words.forms[end][0].isupper()
            named = end > start and words.tags[end - 1] in tags.NOUN
            fitting = tags.NOUN | tags.HYPHEN if named else _IN_A_SUBJECT
            if tag in (tags.POSSESSIVE_ENDING if named else _POSSESSIVE):
                start = end + 1
            elif tag not in fitting and not (capital and end > first):
                break
            end += 1
        return self._head(range(start, end))

    def _head(self, phrase: range) -> int:
        words = self.words
        nouns = [w for w in phrase if words.tags[w] in tags.NOUN or words.forms[w][0].isupper()]
        chances = words.reading.mention_chance
        return max(nouns or phrase[-1:], key=chances.__getitem__, default=-1)

    def _tag(self, verb: int, speaker: int) -> Tag:
        words, other = self.words, int(self.object[verb])
        told = other > speaker and speaker < verb and words.lower[verb] in lexicon.ADDRESSING_VERBS
        addressee = other if told else int(self.oblique[verb])
        if addressee < 0 and speaker > verb:
            addressee = int(self.oblique[speaker])
        return Tag(speaker, addressee, verb) if speaker >= 0 else Tag()
