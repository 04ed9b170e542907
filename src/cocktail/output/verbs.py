"""The verbs that change when a name takes the place of their subject."""

from collections import defaultdict

import numpy as np

from cocktail.analysis.words import Words
from cocktail.document import Change
from cocktail.english import inflection, tags

_REACH = 4  # words, in which only adverbs stand between a subject and its verb
_PRESENT = tags.BASE_VERB | tags.PLURAL_VERB | (tags.COMMON_NOUN - tags.PLURAL_NOUN)


class Verbs:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.plural_verbs: dict[int, list[int]] = defaultdict(list)
        helper = words.attached_as("aux aux:pass cop")
        finite = words.tagged(tags.PLURAL_VERB) | words.among(frozenset({"were"}))
        # In "they teach and study", the second verb is easily taken for an infinitive.
        second = (
            words.tagged(tags.BASE_VERB) & words.attached_as("conj") & (words.child(helper) < 0)
        )
        is_verb = words.tagged(tags.VERB)
        for verb in np.flatnonzero(finite | second).tolist():
            first = words.heads[verb] if second[verb] else verb
            for _ in range(3):  # the parse may conjoin it to the first verb's object
                first = first if is_verb[first] or not second[verb] else words.heads[first]
            if finite[first]:
                predicate = words.heads[first] if helper[first] else first
                self.plural_verbs[int(words.subject[predicate])].append(verb)

    def changes(self, pronoun: int, to_singular: bool) -> list[Change]:
        words, after = self.words, pronoun + 1
        new: dict[int, str] = {}
        if after < len(words) and (full := self._in_full(after)):
            new[after] = full
        if to_singular:
            for verb in {*new, *self.plural_verbs.get(pronoun, ()), *self._by_place(pronoun)}:
                new[verb] = inflection.singular(new.get(verb, words.lower[verb]))
        changes = []
        for verb, form in new.items():
            old = words.forms[verb]
            form = form.upper() if old.isupper() else form.title() if old[0].isupper() else form
            space = " " if verb == after and words.start[verb] == words.end[pronoun] else ""
            if form != old:
                changes.append((int(words.start[verb]), int(words.end[verb]), space + form))
        return changes

    def _by_place(self, pronoun: int) -> list[int]:
        """Its verbs, whatever the parse says: in "they mend nets", "mend" may pass for a noun."""
        words = self.words
        following = range(pronoun + 1, min(pronoun + _REACH, len(words)))
        verb = next((word for word in following if words.tags[word] not in tags.ADVERB), None)
        if verb is None:
            return []
        before = pronoun - 1 - (words.lower[pronoun - 1] == "n't")
        subject = words.lower[pronoun] in inflection.SUBJECT_FORMS
        subject |= words.relations[pronoun].startswith("nsubj")
        helper = words.lower[before] in inflection.AUXILIARIES or words.relations[before] == "aux"
        finite = words.tags[verb] in tags.FINITE_VERB | tags.MODAL
        if subject and before >= 0 and not finite and (helper or words.tags[before] in tags.MODAL):
            return [before] * (words.lower[before] in inflection.AUXILIARIES)  # "Do they mend?"
        if words.lower[verb] in inflection.PLURAL_BE:
            return [verb] * subject
        if not subject or words.tags[verb] not in _PRESENT:
            return []
        joined = range(verb + 1, min(verb + 4 * _REACH, len(words)))
        return [verb] + [
            word
            for word in joined
            if words.lower[word - 1] in ("and", "or", "but")
            and words.sentence[word] == words.sentence[verb]
            and words.tags[word] in tags.BASE_VERB | tags.PLURAL_VERB
            and verb <= words.heads[word] < word
            and words.relations[words.heads[word]] not in ("xcomp", "advcl", "ccomp", "acl")
        ]

    def _in_full(self, clitic: int) -> str | None:
        words = self.words
        following = range(clitic + 1, min(clitic + 5, len(words)))
        verb = next((word for word in following if words.tags[word] not in tags.ADVERB), clitic)
        return inflection.in_full(
            words.lower[clitic],
            words.lower[verb],
            past=words.tags[verb] in tags.PAST_FORM,
            passive=words.relations[clitic] in ("aux:pass", "cop"),
        )
