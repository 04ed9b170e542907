"""What the words in and around a proper name say of its type, read from the bare text."""

import re
import tomllib
from collections.abc import Sequence
from itertools import takewhile

from cocktail.english import lexicon

_LISTS = tomllib.loads((lexicon.FOLDER / "name-types.toml").read_text(encoding="utf-8"))
JOINERS, GENERIC, MONTHS, SHIP_PREFIXES, _LEADING, _PHRASE_ENDS = (
    frozenset(_LISTS[name].split())
    for name in ("joiners", "generic", "months", "ship_prefixes", "leading", "phrase_ends")
)
NOUNS = lexicon.CATEGORIES | {
    noun: kind for kind, nouns in _LISTS["nouns"].items() for noun in nouns.split()
}
PERSONAL_PRONOUNS = frozenset("he him his himself she her hers herself".split())
NEUTER_PRONOUNS = frozenset("it its itself".split())
DOUBTFUL_TITLES = frozenset({"st", "saint", "general"})  # "St Louis", "General Motors"
ROYAL_TITLES = frozenset({"king", "queen", "pope"})
NATION_ENDINGS = ("ans", "ese", "ish", "is")
ARTICLE = re.compile(r"[Tt]he\s+")
ARTICLE_BEFORE = re.compile(r"\b[Tt]he $")
INDEFINITE = re.compile(r"[Aa]n?\s+")
POSSESSIVE = re.compile(r"['’]s?$")

# The patterns below match what follows a name or, if they end in "$", what goes before it.
_A = r"(?:an?|the) "
APPOSITIVE = re.compile(rf"[\"”]?(?: \([^()]*\))?, {_A}(.*)")
PREDICATE = re.compile(rf"[\"”]?(?: \([^()]*\))?,? (?:is|was|are|were) {_A}(.*)")
NOUN_BEFORE = re.compile(r"\b([a-z]+)(?: (of|called|named|titled))?(?:,? [\"“]| )$")
# What comes before a piece of a longer name: "the Square |Enix", "the Cup of |Nations".
LEADS_IN = re.compile(r"(?:[a-z,] |[\"“])[A-Z][a-z]+ $")
JOINS_IN = re.compile(r"\b[A-Z][a-z]+ (?:of|for) (?:the )?$")
RUNS_ON = re.compile(r" (?!I\b)[A-Z]")
LIST = re.compile(r", | and | or ")
MODIFIES = re.compile(r"[ -](?!(?:and|is|was|in|of)\b)\w")  # "the Lind| report"
DIRECTION = re.compile(r"\b(?:[Ff]rom|to) $")
LOCATIVE = re.compile(r"\b(?:[Ii]n|near|across|throughout) $")
LIFE = re.compile(r" \((?:born |died |[^()]{0,40}\d{4}[^()\d]{0,30}[-–][^()]{0,40}\d{4}\))")
WHO = re.compile(r",? who ")
WHICH = re.compile(r",? which ")
YEAR = re.compile(r" \(\d{4}\)")
_PHRASE = re.compile(r"[^,.;:()\"“]*")


def noun_type(noun: str) -> str | None:
    """The type of what a singular noun names: "firm", an organization; "singer", a person."""
    return NOUNS.get(noun) or {"person": "person"}.get(lexicon.look_up(noun, False)[1])


def phrase_type(phrase: str) -> str | None:
    """By its head: "Japanese rock band formed in Osaka" is a band."""
    opening = _PHRASE.match(phrase)
    words = list(takewhile(lambda w: w not in _PHRASE_ENDS, opening[0].split() if opening else ()))
    while words and words[-1].endswith(("ed", "ing", "ly")) and words[-1] not in NOUNS:
        words.pop()
    return noun_type(words[-1]) if words and words[-1].islower() else None


def name_type(words: Sequence[str]) -> str | None:
    """By a name's own noun: "Leeds University", "Battle of Hastings", "Lake Erie"."""
    head = [*takewhile(lambda word: word not in ("of", "for", "on"), words)] or words
    return NOUNS.get(head[-1]) or (NOUNS[words[0]] if words[0] in _LEADING else None)
