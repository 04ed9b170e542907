"""The forms that verbs and names take when a name stands in for a pronoun."""

import re

from cocktail.english.pronouns import HE, IT, PRONOUNS, SHE, THEY

IN_FULL = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
PLURAL_BE = frozenset({"am", "are", "were"})
AUXILIARIES = PLURAL_BE | {"do", "have"}
SUBJECT_FORMS = frozenset({"i", "we", "they"})
# A name cannot stand for these: "get 'em", "let's", "thank you".
CLIPPED = frozenset({"'em", "em", "'s"})
FORMULAS = frozenset({("thank", "you"), ("you", "know"), ("you", "see"), ("i", "mean")})
REFLEXIVES = {HE: "himself", SHE: "herself", IT: "itself", THEY: "themselves"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_UNCHANGING = frozenset({"will", "would", "had", "ai", "is", "was", "has", "does", "did"})
_PERFECT = frozenset({"been", "got", "had"})


def singular(verb: str) -> str:
    """The form for one subject: "study" gives "studies"."""
    if verb in _UNCHANGING or not verb.isalpha():
        return verb
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(s|x|z|ch|sh|[^o]o)$", verb) else "s")


def forms(word: str, verb: bool) -> set[str]:
    """A word with its regular endings. Some are no words, and so match nothing."""
    if word in PRONOUNS:
        return {word}
    stems = {word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word), word} if verb else ()
    return {word, singular(word), *(stem + end for stem in stems for end in ("ed", "ing"))}


def in_full(clitic: str, following: str, past: bool, passive: bool) -> str | None:
    """What "'s" or "'d" stands for, by the word that follows and whether that is a past form."""
    if clitic == "'d":
        return "had" if past or following in {*_PERFECT, "better"} else "would"
    if clitic == "'s":
        return "has" if (past and not passive) or following in _PERFECT else "is"
    return IN_FULL.get(clitic)


def possessive(phrase: str, plural: bool, apostrophe: str) -> str:
    """ "The sailors' boat", but "Ada and Miles's boat"."""
    bare = plural and phrase.endswith("s") and " and " not in phrase
    return phrase + apostrophe + "s" * (not bare)
