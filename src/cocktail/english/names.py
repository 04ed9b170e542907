"""The parts of a proper name."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cocktail.english import lexicon, tags
from cocktail.english.pronouns import HE, SHE

_LONGEST = 8  # words on either side of the head


class Parsed(Protocol):
    """A parsed text, by word."""

    @property
    def forms(self) -> Sequence[str]: ...
    @property
    def lower(self) -> Sequence[str]: ...
    @property
    def tags(self) -> Sequence[str]: ...
    @property
    def relations(self) -> Sequence[str]: ...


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


def read_name(words: Parsed, head: int, low: int, high: int) -> Name:
    """The run of proper nouns around a head, within the words `low` to `high`."""
    first = _reach(words, head, max(low, head - _LONGEST), -1)
    last = _reach(words, head, min(high, head + _LONGEST), 1)
    first += first < last and words.lower[first] in lexicon.ENDEARMENTS
    parts = [word.replace(".", "") or word for word in words.lower[first : last + 1]]
    titled = max((n + 1 for n, part in enumerate(parts[:-1]) if part in lexicon.TITLES), default=0)
    title = parts[titled - 1] if titled else ""
    parts = parts[titled:]
    company = len(parts) > 1 and parts[-1] in lexicon.COMPANY_SUFFIXES
    suffix = parts.pop() if company or (parts[1:] and parts[-1] in lexicon.NAME_SUFFIXES) else ""
    joined = " ".join(parts).replace(" - ", "-").split() or parts
    return Name(
        first, last, lexicon.TITLE_SPELLINGS.get(title, title), tuple(joined), suffix, company
    )


def _reach(words: Parsed, head: int, limit: int, step: int) -> int:
    edge = head
    for word in range(head + step, limit + step, step):
        proper = words.tags[word] in tags.PROPER_NOUN or words.relations[word] == "flat"
        if proper and not (words.forms[word].islower() and words.forms[head].istitle()):
            edge = word
        elif words.lower[word] not in lexicon.NAME_JOINERS and words.lower[word] != ".":
            break
    return edge
