"""The form in which names are compared, and how far each can be trusted to name one thing."""

import re
import unicodedata

from cocktail.english import lexicon, name_types

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*[+#]*")
_INITIALS = re.compile(r"\b(?:\w\.){2,}|\b\w(?:\.\w\b)+")
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(name: str) -> list[str]:
    """Without case, accents, punctuation or the article: "the U.S." is ["us"]."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", name)).casefold().replace("’", "'")
    plain = _INITIALS.sub(lambda match: match[0].replace(".", ""), plain.replace("&", " and "))
    words: list[str] = _WORD.findall(plain)
    return words[1:] if words[1:] and words[0] == "the" else words


def trimmed(phrase: str) -> str:
    """From the first capital: "the entire House of Commons'" gives "House of Commons"."""
    words = name_types.POSSESSIVE.sub("", phrase).split()
    if words[1:] and name_types.ARTICLE.match(f"{words[0]} "):
        del words[0]
    first = next((n for n, word in enumerate(words) if word != word.lower()), len(words))
    while first and (words[first - 1][0].isdigit() or words[first - 1] in ("al", "de", "van")):
        first -= 1  # "the 1960 Olympics"
    return " ".join(words[first:]) if phrase != phrase.lower() else ""


def key_of(name: str, kind: str) -> str:
    """A full name loses its titles and a company its "Ltd". "Mr Ash" is not "Mrs Ash"."""
    words = words_of(name)
    if kind == "person" and words[:1] != ["mrs"]:  # "Mrs John Ash" is not John
        titles = (n for n, word in enumerate(words[:-2], 1) if word in lexicon.TITLES)
        words = words[max(titles, default=0) :]
    if kind == "organization" and words[1:] and words[-1] in lexicon.COMPANY_SUFFIXES:
        words = words if is_generic(words[:-1]) else words[:-1]
    return "-".join(words)


def is_generic(words: list[str]) -> bool:
    """As "the Senate" is, and "the Ministry of Health": every country has its own."""
    return all(
        w in name_types.NOUNS or w in name_types.GENERIC or w in name_types.JOINERS for w in words
    )


def is_distinctive(key: str, kind: str) -> bool:
    """Whether two documents that use this name for this type may be taken to mean one thing."""
    words = key.split("-")
    if kind == "person":
        own = [word for word in words if word not in lexicon.TITLES | lexicon.NAME_SUFFIXES]
        return len(own) > 1 or (len(words) > 1 and words[0] in name_types.ROYAL_TITLES)
    return not is_generic(words)


def is_slight(key: str, kind: str) -> bool:
    """As "Red", "the Times" and "CI" are: many things go by them."""
    return kind != "place" and (is_common_word(key) or (len(key) <= 3 and kind != "organization"))


def is_office(name: str) -> bool:
    """As "Prime Minister" and "Project Manager" are, and "Stephen King" and "Mr Baker" are not."""
    words = words_of(name)
    first, *rest = words[: words.index("of")] if "of" in words[1:] else words
    if not rest:
        return first in lexicon.TITLES
    named = first in lexicon.given_names() or first in lexicon.TITLES or not is_common_word(first)
    return not named and (rest[-1] in lexicon.TITLES or name_types.noun_type(rest[-1]) == "person")


def is_common_word(word: str) -> bool:
    return bool(lexicon.look_up(word, True)[2])


def acronym_of(name: str) -> str | None:
    letters = name.replace(".", "")
    return letters.lower() if letters.isalpha() and letters.isupper() and letters[1:] else None


def stands_for(short: str, name: str) -> bool:
    """With or without the small words: "DOJ", "FBI"."""
    words = words_of(name)
    return acronym_of(short) in (
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in name_types.JOINERS),
    )
