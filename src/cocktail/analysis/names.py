"""The parts of a proper name."""

from typing import NamedTuple

from cocktail.analysis.words import Words
from cocktail.english import lexicon
from cocktail.english.pronouns import HE, SHE

_LONGEST = 8  # words on either side of the head
_JOINERS = frozenset("- & de del della da di du van von der den la le al el bin ibn".split())
_EPITHETS = frozenset({"dear", "dearest", "poor"})
_SAME_TITLE = {
    "mister": "mr",
    "doctor": "dr",
    "professor": "prof",
    "saint": "st",
    "madam": "madame",
}


class Name(NamedTuple):
    first: int
    last: int
    title: str
    words: tuple[str, ...]  # in lower case, without title or suffix; never empty
    suffix: str
    company: bool

    @property
    def gender(self) -> int:
        if self.title in lexicon.MASCULINE_TITLES:
            return HE
        return SHE if self.title in lexicon.FEMININE_TITLES else 0


def read_name(words: Words, head: int, low: int, high: int) -> Name:
    """The run of proper nouns around a head, within the words `low` to `high`."""
    first = _reach(words, head, max(low, head - _LONGEST), -1)
    last = _reach(words, head, min(high, head + _LONGEST), 1)
    first += first < last and words.lower[first] in _EPITHETS
    parts = [word.replace(".", "") or word for word in words.lower[first : last + 1]]
    titled = max((n + 1 for n, part in enumerate(parts[:-1]) if part in lexicon.TITLES), default=0)
    title = parts[titled - 1] if titled else ""
    parts = parts[titled:]
    company = len(parts) > 1 and parts[-1] in lexicon.COMPANY_SUFFIXES
    suffix = parts.pop() if company or (parts[1:] and parts[-1] in lexicon.NAME_SUFFIXES) else ""
    joined = " ".join(parts).replace(" - ", "-").split() or parts
    return Name(first, last, _SAME_TITLE.get(title, title), tuple(joined), suffix, company)


def _reach(words: Words, head: int, limit: int, step: int) -> int:
    edge = head
    for word in range(head + step, limit + step, step):
        proper = words.tags[word].startswith("NNP") or words.relations[word] == "flat"
        if proper and not (words.forms[word].islower() and words.forms[head].istitle()):
            edge = word
        elif words.lower[word] not in _JOINERS and words.lower[word] != ".":
            break
    return edge
