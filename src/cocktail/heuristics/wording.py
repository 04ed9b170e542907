"""Conditions that name words, such as `anaphor.head in former, latter`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Flags
from cocktail.english import inflection, tags
from cocktail.english.spelling import plain

PLACES = {
    "head": "the head of the {side} is",
    "verb": "the verb that governs the {side} is",
    "word": "a word of the {side} is",
}
_FORM = re.compile(rf"(anaphor|antecedent)\.({'|'.join(PLACES)}) in (.+)")


class Wording(NamedTuple):
    side: str
    place: str
    words: tuple[str, ...]  # one that begins with @ stands for a list of the model's

    @classmethod
    def of(cls, predicate: str) -> Self | None:
        found = _FORM.fullmatch(predicate)
        listed = found[3].replace(",", " ").split() if found else []
        return cls(found[1], found[2], tuple(listed)) if found and listed else None

    def __str__(self) -> str:
        return f"{self.side}.{self.place} in {', '.join(self.words)}"

    @property
    def in_words(self) -> str:
        listed = (f"in the list {w[1:]}" if w.startswith("@") else f'"{w}"' for w in self.words)
        return f"{PLACES[self.place].format(side=self.side)} {' or '.join(listed)}"

    def spelled_out(self, lists: Mapping[str, Sequence[str]]) -> Self:
        def expand(word: str) -> Sequence[str]:
            if word.startswith("@") and word[1:] not in lists:
                raise ValueError(f"no list {word[1:]!r} under [lists]")
            return lists[word[1:]] if word.startswith("@") else [word]

        return self._replace(words=tuple(each for word in self.words for each in expand(word)))

    def holds(self, analysis: Analysis) -> Flags:
        """For each mention. A word stands for its regular forms too."""
        listed = (plain(word).lower() for word in self.words)
        forms = frozenset(
            form for w in listed for form in inflection.forms(w, self.place == "verb")
        )
        m, named = analysis.mentions, analysis.words.among(forms)
        if self.place == "word":
            so_far = np.append(0, named.cumsum())
            inside: Flags = so_far[m.last + 1] > so_far[m.first]
            return inside
        return np.append(named, False)[m.head if self.place == "head" else _verbs(analysis)]


def _verbs(analysis: Analysis) -> list[int]:
    governor = analysis.words.reading.head[analysis.mentions.head]
    return list(np.where(analysis.words.tagged(tags.VERB)[governor], governor, -1).tolist())


def wordings(analysis: Analysis) -> Iterator[tuple[int, str, str]]:
    """What could be asked: each mention, with a place and the word that is there."""
    lower, heads = analysis.words.lower, analysis.mentions.head.tolist()
    for mention, (head, verb) in enumerate(zip(heads, _verbs(analysis), strict=True)):
        for place, word in (("head", head), ("verb", verb)):
            if word >= 0 and lower[word].isalpha():
                yield mention, place, lower[word]
