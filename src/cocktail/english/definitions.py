"""Where a text gives something a second name: X (the "Landlord"), or X, known as Y."""

from collections.abc import Iterator
from typing import NamedTuple

from cocktail.english import lexicon, tags
from cocktail.english.names import Parsed
from cocktail.english.pronouns import PRONOUNS

_LONGEST_ASIDE, _LONGEST_TERM, _DEEPEST = 24, 6, 8  # words, and steps up the parse
_WITHIN_A_PHRASE = frozenset(
    {"flat", "compound", "appos", "amod", "nummod", "dep", "case", "punct"}
)


class Definition(NamedTuple):
    host: int  # the head of the phrase that gets the name
    term: range  # the name's words where it is given, without article or quotation marks
    end: int  # the last word of the aside that gives it


def find_definitions(words: Parsed) -> Iterator[Definition]:
    lower = words.lower
    for opening in (n for n, word in enumerate(lower) if word in ("(", ",") and n):
        aside = range(opening + 1, min(opening + _LONGEST_ASIDE, len(lower)))
        start = next((n for n in aside if lower[n] not in lexicon.NAMING_WORDS), opening + 1)
        announced = not lexicon.NAMING_CUES.isdisjoint(lower[opening + 1 : start])
        if lower[opening] == "(":
            end = next((n for n in aside if lower[n] == ")"), None)
            terms = list(_terms(words, start, end, announced, True)) if end else []
        else:
            terms = list(_terms(words, start, aside.stop, True, False)) if announced else []
            end = terms[-1][-1] if terms else None
        if end and terms and (host := _host(words, opening - 1, terms[0])) >= 0:
            yield from (Definition(host, term, end) for term in terms)


def _terms(words: Parsed, word: int, end: int, announced: bool, bracketed: bool) -> Iterator[range]:
    """The names of `"we", "us" or the "Company"`. In brackets, nothing else may stand."""
    lower, forms, terms = words.lower, words.forms, []
    while word < end:
        if lower[word] == '"' and '"' in lower[word + 2 : min(word + 3 + _LONGEST_TERM, end)]:
            closing = lower.index('"', word + 2)
            stop = closing - (lower[closing - 1] in ",.")
            if forms[word + 1][0].isupper() or lower[word + 1] in PRONOUNS:
                terms.append(range(word + 1, max(stop, word + 2)))
            word = closing + 1
        elif not terms and forms[word][0].isupper() and (announced or _is_acronym(forms[word])):
            stop = next((n for n in range(word, end) if not forms[n][0].isupper()), end)
            terms.append(range(word, stop))
            word = stop
        elif terms and bracketed and lower[word] in (",", "or", "and", "the"):
            word += 1
        else:
            break
    if word >= end or announced:
        yield from terms


def _is_acronym(form: str) -> bool:
    return 1 < len(form) < 9 and form.removesuffix("s").isupper() and form.isalpha()


def _host(words: Parsed, word: int, term: range) -> int:
    """The head of the phrase that ends at a word, or -1."""
    word -= word > 0 and words.lower[word] in (",", '"', ")")
    spelled = words.forms[term[0]] if _is_acronym(words.forms[term[0]]) and len(term) == 1 else ""
    marked = words.lower[term.start - 1] != "("
    first = word if marked or not spelled else _spelled_from(words, word, spelled)
    if first < 0:
        return -1
    for _ in range(_DEEPEST):
        head, relation = words.heads[word], words.relations[word]
        nominal = words.tags[head] in tags.NOUN and head != word and head < term.start
        inside = relation in _WITHIN_A_PHRASE or (first <= head and relation in ("nmod", "conj"))
        # "Jon Ames of Leeds" and "the flat at Mill Lane" are defined whole; "a unit of Acme" not.
        located = (
            relation == "nmod"
            and marked
            and not spelled
            and (words.tags[head] in tags.PROPER_NOUN or "at" in words.lower[head + 1 : head + 3])
            and "between" not in words.lower[head:word]
        )
        if not (nominal and (inside or located)):
            break
        word = head
    return word if words.tags[word] in tags.NOUN else -1


def _spelled_from(words: Parsed, last: int, acronym: str) -> int:
    """The first of the words whose initials make an acronym, or -1: "(UK)" may only say where."""
    places = range(last, max(last - 2 * len(acronym) - 1, -1), -1)
    # The "of" of "Office of Fair Trading" gives no letter, and that of "Bank of America" may.
    for giving in ([n for n in places if words.tags[n] in tags.CONTENT], places):
        letters = list(acronym.removesuffix("s").lower())
        for word in giving:
            if words.lower[word][0] == letters[-1]:
                letters.pop()
            if not letters:
                return word
    return -1
