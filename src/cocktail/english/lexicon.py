"""What is known about words. The lists themselves are data files."""

import gzip
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "data" / "words"
MOST_RELATED = 8

_ENDINGS = [pair.split("/") for pair in "ies/y s/ es/ ied/y ed/e ed/ ing/e ing/".split()]
_LISTS = tomllib.loads((FOLDER / "lists.toml").read_text(encoding="utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


def _paired(name: str) -> dict[str, str]:
    return dict(pair.split("/") for pair in _listed(name))


MASCULINE, FEMININE = _listed("masculine"), _listed("feminine")
MASCULINE_TITLES, FEMININE_TITLES = _listed("masculine_titles"), _listed("feminine_titles")
TITLES = MASCULINE_TITLES | FEMININE_TITLES | _listed("other_titles")
GIVEN_NAME_TITLES = _listed("given_name_titles")
NAME_SUFFIXES, COMPANY_SUFFIXES = _listed("name_suffixes"), _listed("company_suffixes")
COMMUNICATION_VERBS, ADDRESSING_VERBS = _listed("communication_verbs"), _listed("addressing_verbs")
WEATHER, QUANTIFIERS = _listed("weather"), _listed("quantifiers")
INDEFINITE_PEOPLE, COLLECTIVES = _listed("indefinite_people"), _listed("collectives")
PEOPLE, NONBINARY = _listed("people"), _listed("nonbinary")
AMBIENT, ENDEARMENTS = _listed("ambient"), _listed("endearments")
NAME_JOINERS, YOUTHFUL_TITLES = _listed("name_joiners"), _listed("youthful_titles")
TITLE_SPELLINGS, TITLE_OF_STYLE = _paired("title_spellings"), _paired("titled_styles")
STYLES = _listed("other_styles") | frozenset(TITLE_OF_STYLE)
IN_STYLES = _listed("in_styles")
SURNAME_TITLES = TITLES - MASCULINE_TITLES - FEMININE_TITLES - GIVEN_NAME_TITLES
PROPER_ADJECTIVES = _listed("proper_adjectives")
HONOURS, NOT_AFTER_A_COMMA = _listed("honours"), _listed("not_after_a_comma")
HONORIFICS, FAMILY_TITLES, RANKS = _listed("honorifics"), _listed("family_titles"), _listed("ranks")
NAMING_WORDS, NAMING_CUES = _listed("naming_words"), _listed("naming_cues")
EITHER_GENDER = [set(pair.split("/")) for pair in _listed("either_gender")]
TAKING_A_CLAUSE, COMPLEMENTISERS = _listed("taking_a_clause"), _listed("complementisers")
FORMS_OF_BE, BUSINESSES = _listed("forms_of_be"), _listed("businesses")
FOUNDING = _listed("founding")
CONTRASTS: list[list[str]] = [row.split() for row in _LISTS["contrasts"]]
NAMING_VERBS, ROLE_ENDINGS = _listed("naming_verbs"), tuple(sorted(_listed("role_endings")))
INTERROGATIVES = _listed("interrogatives")
EXCLUSIVE_TITLES = [set(pair.split("/")) for pair in _listed("exclusive_titles")]
ANYONES_TITLES = _listed("anyones_titles")
INDEFINITE_ARTICLES = _listed("indefinite_articles")
ADDRESSING_PREPOSITIONS = _listed("addressing_prepositions")
LOCATING_PREPOSITIONS = _listed("locating_prepositions")
UNCHANGING_PLURALS = _listed("unchanging_plurals")
CATEGORIES = {word: kind for kind, words in _LISTS["categories"].items() for word in words.split()}
_SINGULARS: dict[str, str] = dict(pair.split("/") for pair in _listed("irregular_plurals"))


@cache
def given_names() -> dict[str, str]:
    """The gender of each name that nearly always has one."""
    lines = (FOLDER / "given-names.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines if not line.startswith("#"))


@cache
def full_forms() -> dict[str, set[str]]:
    """The given names that each nickname can stand for."""
    forms = defaultdict(set)
    for full, *nicknames in (family.split("/") for family in _listed("nicknames")):
        for nickname in nicknames:
            forms[nickname].add(full)
    return dict(forms)


@cache
def _wordnet() -> dict[str, str]:
    fields = gzip.decompress((FOLDER / "wordnet.txt.gz").read_bytes()).decode().splitlines()
    return dict(line.split("\t") for line in fields)


@lru_cache(maxsize=50_000)
def look_up(word: str, inflected: bool) -> tuple[str, str, tuple[str, ...]]:
    """A word's base form, whether it names a person or an animal, and the nouns related to it."""
    known = _wordnet()
    forms = [word]
    if inflected:
        bases = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        forms = [_SINGULARS.get(word, ""), *bases, word]
    base = next((form for form in forms if form in known), word)
    animacy, *related = known.get(base, "-").split()
    return base, animacy, tuple(related)
