"""The parts of a proper name."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cocktail.english import lexicon, tags
from cocktail.english.pronouns import HE, SHE

OPENS_A_STYLE = {"his": HE, "her": SHE, "your": 0}  # with the gender that it gives
_LONGEST = 8  # words on either side of the head
_AROUND_A_NICKNAME = {'"': '"', "'": "'", "(": ")"}
_SUFFIXES = lexicon.NAME_SUFFIXES | lexicon.COMPANY_SUFFIXES | lexicon.HONOURS


class Parsed(Protocol):
    """A parsed text, by word."""

    @property
    def forms(self) -> Sequence[str]: ...
    @property
    def lower(self) -> Sequence[str]: ...
    @property
    def tags(self) -> Sequence[str]: ...
    @property
    def heads(self) -> Sequence[int]: ...
    @property
    def relations(self) -> Sequence[str]: ...


class Name(NamedTuple):
    """The parts are in lower case, with no full stops."""

    first: int
    last: int
    words: tuple[str, ...]  # the given names and family name, or a thing's words; never empty
    short: tuple[int, ...]  # the places of the words to call it by: no office, nickname or honours
    title: str = ""
    nickname: str = ""
    suffix: str = ""  # "jr", "viii", "ltd"
    number: str = ""  # the 11 of Soyuz 11

    @property
    def given(self) -> tuple[str, ...]:
        return self.words[:-1]

    @property
    def family(self) -> str:
        return self.words[-1]

    @property
    def company(self) -> bool:
        return self.suffix in lexicon.COMPANY_SUFFIXES

    @property
    def gender(self) -> int:
        if self.title in lexicon.MASCULINE_TITLES:
            return HE
        return SHE if self.title in lexicon.FEMININE_TITLES else OPENS_A_STYLE.get(self.title, 0)

    @property
    def titular(self) -> bool:
        """It gives a rank and no name: "the Colonel", "her ladyship" and the like."""
        return self.family in lexicon.TITLES or self.title in OPENS_A_STYLE


def read_name(words: Parsed, head: int, low: int, high: int) -> Name:
    """The name around a head, within the words `low` to `high`."""
    first = _first(words, head, max(low, head - _LONGEST))
    last, nickname = _last(words, head, min(high, head + _LONGEST))
    first += first < last and words.lower[first] in lexicon.ENDEARMENTS
    part = {n: _bare(words, n) for n in range(first, last + 1) if n not in nickname}
    own = [n for n in part if part[n] not in (",", ".")] or [head]
    end, suffix, number = last, "", ""
    while own[1:] and (word := part[own[-1]]) in _SUFFIXES and not suffix:
        suffix = "" if word in lexicon.HONOURS else word
        set_off = words.lower[own.pop() - 1] == ","
        end = own[-1] if set_off or not suffix else end
    if own[1:] and is_number(words, own[-1]):
        number = part[own.pop()]
        own = own[:-1] if own[1:] and part[own[-1]] == "-" else own
    start = _after_the_title([part[n] for n in own], suffix in lexicon.COMPANY_SUFFIXES)
    title = part[own[start - 1]] if start else ""
    title = lexicon.TITLE_SPELLINGS.get(title, title)
    spelled = [part.get(n, words.lower[n]) for n in own[start:]]
    joined = tuple(" ".join(spelled).replace(" - ", "-").split() or spelled)
    # "Senator Maddox" needs his office, and "Derek Maddox" does not.
    begin = own[start] if len(joined) > 1 and title not in lexicon.HONORIFICS else first
    short = tuple(n for n in part if begin <= n <= end) or (head,)
    called = " ".join(words.lower[n] for n in nickname[1:-1])
    return Name(first, last, joined, short, title, called, suffix, number)


def is_number(words: Parsed, word: int) -> bool:
    """A number that counts nothing after it, as in "Soyuz 11" but not "in Paris 30 people died"."""
    counts = words.relations[word] in ("nummod", "compound") and words.heads[word] > word
    return words.forms[word][0].isdigit() and len(words.forms[word]) < 8 and not counts


def is_suffix(words: Parsed, word: int) -> bool:
    return _bare(words, word) in _SUFFIXES and words.forms[word][0].isupper()


def _bare(words: Parsed, word: int) -> str:
    return words.lower[word].replace(".", "") or words.lower[word]


def _after_the_title(parts: list[str], company: bool) -> int:
    """Where the name itself starts. In "Striker Nadia Ferris", the title is on no list."""
    given = lexicon.given_names()
    for place in reversed(range(0 if company else len(parts) - 1)):
        word = parts[place]
        role = place + 2 < len(parts) and parts[place + 1] in given and word not in given
        if word in lexicon.TITLES or (role and lexicon.look_up(word, False)[1] == "person"):
            return place + 1
    return 0


def _proper(words: Parsed, word: int, head: int) -> bool:
    proper = words.tags[word] in tags.PROPER_NOUN or words.relations[word] == "flat"
    return proper and not (words.forms[word].islower() and words.forms[head].istitle())


def _first(words: Parsed, head: int, limit: int) -> int:
    first = head
    for word in range(head - 1, limit - 1, -1):
        relation = words.relations[word]
        # The office of "Minister of Transport Alma Reyes" is no part of her name.
        if relation == "nmod" or (
            relation == "nmod:desc" and _bare(words, word) not in lexicon.TITLES
        ):
            break
        if _proper(words, word, head):
            first = word
        elif not _joins(words, word):
            break
    return first


def _last(words: Parsed, head: int, limit: int) -> tuple[int, range]:
    """The last word, and the words of a nickname with its marks."""
    last, nickname, word = head, range(0), head + 1
    while word <= limit:
        closing = _AROUND_A_NICKNAME.get(words.lower[word])
        if closing and word + 3 <= limit and words.lower[word + 2] == closing:
            if not (_proper(words, word + 3, head) and words.forms[word + 1].istitle()):
                break
            nickname, word = range(word, word + 3), word + 3
        if is_number(words, word):
            return word if words.lower[word - 1] in (words.lower[last], "-") else last, nickname
        if (_proper(words, word, head) and words.forms[word][0].isalnum()) or is_suffix(
            words, word
        ):
            last = word
        elif not _joins(words, word):
            break
        word += 1
    return last, nickname


def _joins(words: Parsed, word: int) -> bool:
    if words.lower[word] == "," and word + 1 < len(words.lower):
        return (
            is_suffix(words, word + 1) and _bare(words, word + 1) not in lexicon.NOT_AFTER_A_COMMA
        )
    return words.lower[word] in lexicon.NAME_JOINERS or words.lower[word] == "."


def read_style(words: Parsed, head: int) -> Name | None:
    """As "her ladyship" and "His Royal Highness", which start with a pronoun of their own."""
    word = words.lower[head]
    if word not in lexicon.STYLES or not (
        word in lexicon.TITLE_OF_STYLE or words.forms[head].istitle()
    ):
        return None
    first = head - 1 - (head > 1 and words.lower[head - 1] in lexicon.IN_STYLES)
    if first < 0 or words.lower[first] not in OPENS_A_STYLE:
        return None
    return Name(first, head, (word,), tuple(range(first, head + 1)), title=words.lower[first])
