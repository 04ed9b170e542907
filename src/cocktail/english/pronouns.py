"""The pronouns, and agreement as the set of third-person pronouns that fit a mention."""

from typing import NamedTuple

HE, SHE, IT, THEY, SINGULAR_THEY = 1, 2, 4, 8, 16
SOMEONE = HE | SHE | SINGULAR_THEY
ANYTHING = SOMEONE | IT | THEY
FITTING = {"he": HE, "she": SHE, "it": IT, "they": THEY | SINGULAR_THEY}

GENDERS = {"masculine": HE, "feminine": SHE}

PLURAL_DEMONSTRATIVES = frozenset({"these", "those"})
DEMONSTRATIVES = PLURAL_DEMONSTRATIVES | {"this", "that"}
DEFINITE_DETERMINERS = DEMONSTRATIVES | {"the"}
RELATIVES = frozenset({"who", "whom", "whose", "which", "that"})


class Pronoun(NamedTuple):
    family: str
    person: int
    fits: int
    kind: str


_FAMILIES = (
    (1, SOMEONE, "i me", "my mine", "myself"),
    (1, THEY, "we us 's", "our ours", "ourselves"),
    (2, SOMEONE | THEY, "you thou thee ye ya u", "your yours thy thine ur", "yourself yourselves"),
    (3, HE, "he him", "his", "himself"),
    (3, SHE, "she her", "hers", "herself"),
    (3, IT, "it", "its", "itself"),
    (3, FITTING["they"], "they them 'em em", "their theirs", "themselves themself"),
)
PRONOUNS = {
    form: Pronoun(forms[0].split()[0], person, fits, kind)
    for person, fits, *forms in _FAMILIES
    for kind, listed in zip(("personal", "possessive", "reflexive"), forms, strict=True)
    for form in listed.split()
}
# These are pronouns only where they are tagged so: "let's", "a gold mine", "the US", "Henry I".
AMBIGUOUS = frozenset({"'s", "mine", "us", "u", "ur", "em", "ya", "ye", "i"})
SURE_PRONOUNS = frozenset(PRONOUNS) - AMBIGUOUS
PLURAL_FAMILIES = frozenset({"we", "they"})
FORMS_OF_IT = frozenset(form for form, pronoun in PRONOUNS.items() if pronoun.family == "it")
FOR_THINGS = frozenset({"it", "its", "they", "them", "their"})
FOR_THE_SPEAKER = frozenset({"i", "me"})
OBJECT_FORMS = frozenset({"him", "her", "them"})
