"""Predicates of one mention. A rule asks them of `anaphor.` or of `antecedent.`.

Each docstring completes "it ...", and is what users are shown.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.analysis.cast import MAJOR
from cocktail.analysis.grammar import ROLES
from cocktail.arrays import Flags, Ints, flags
from cocktail.english import lexicon, tags
from cocktail.english.kinds import KINDS, NOUN_KINDS, PRO_FORM_KINDS, PRONOUN_KINDS
from cocktail.english.labels import ENTITY_TYPES
from cocktail.english.pronouns import DEMONSTRATIVES, HE, IT, SHE, SINGULAR_THEY, THEY
from cocktail.networks.features import NEAR

Test: TypeAlias = Callable[[Analysis], Flags]


class Trait(NamedTuple):
    test: Test
    description: str


TRAITS: dict[str, Trait] = {}


def trait(test: Test) -> Test:
    TRAITS[test.__name__] = Trait(test, test.__doc__ or "")
    return test


def _family(names: dict[str, str], test: Callable[[Analysis, int], Flags]) -> None:
    def member(number: int) -> Test:
        return lambda a: test(a, number)

    TRAITS.update({name: Trait(member(n), text) for n, (name, text) in enumerate(names.items())})


_family({kind: f"is of the kind {kind}" for kind in KINDS}, lambda a, n: a.mentions.kind == n)
_family({role: f"has the role of {role}" for role in ROLES}, lambda a, n: a.grammar.role == n)
_family(
    {f"{kind}_type": f"is of the type {kind}" for kind in ENTITY_TYPES},
    lambda a, n: a.mentions.type == n,
)
_family(
    {f"{which}_person": f"is in the {which} person" for which in ("first", "second", "third")},
    lambda a, n: a.mentions.person == n + 1,
)


def _lemma_among(a: Analysis, listed: frozenset[str]) -> Flags:
    return np.fromiter(map(listed.__contains__, a.mentions.lemmas), bool, len(a.mentions))


def _has_child(a: Analysis, which: Flags) -> Flags:
    child = a.words.child(which)[a.mentions.head]
    return (a.mentions.first <= child) & (child <= a.mentions.last)


@trait
def pronoun(a: Analysis) -> Flags:
    """is a pronoun"""
    return a.mentions.of_kind(*PRO_FORM_KINDS)


@trait
def noun(a: Analysis) -> Flags:
    """is a common noun phrase"""
    return a.mentions.of_kind(*NOUN_KINDS) & ~verb(a)


@trait
def verb(a: Analysis) -> Flags:
    """is a verb or a clause"""
    return a.words.tagged(tags.VERB)[a.mentions.head]


@trait
def he_or_she(a: Analysis) -> Flags:
    """is a form of "he" or "she\""""
    return pronoun(a) & (a.mentions.gender > 0)


@trait
def it(a: Analysis) -> Flags:
    """is a form of "it\""""
    return flags(a.mentions.of_kind(*PRONOUN_KINDS) & (a.mentions.fits == IT))


@trait
def they(a: Analysis) -> Flags:
    """is a form of "they\""""
    return flags(a.mentions.of_kind(*PRONOUN_KINDS) & (a.mentions.fits == THEY | SINGULAR_THEY))


@trait
def takes_they(a: Analysis) -> Flags:
    """is a name that the text or a hint gives singular "they\""""
    return flags(~pronoun(a) & (a.mentions.fits == THEY | SINGULAR_THEY))


@trait
def plural(a: Analysis) -> Flags:
    """is plural"""
    return a.mentions.plural


@trait
def coordination(a: Analysis) -> Flags:
    """joins phrases with "and" or "or\""""
    return a.mentions.coordination


@trait
def conjunct(a: Analysis) -> Flags:
    """is one part of a coordination"""
    conjoined = a.words.attached_as("conj")
    either = conjoined | (a.words.child(conjoined) >= 0)
    return either[a.mentions.head] & ~a.mentions.coordination


@trait
def gendered(a: Analysis) -> Flags:
    """has a known or likely gender"""
    gender = a.mentions.likely & (HE | SHE)
    return flags((gender == HE) | (gender == SHE))


@trait
def titled(a: Analysis) -> Flags:
    """is a name with a title"""
    return np.array([bool(name and name.title) for name in a.mentions.names], bool)


@trait
def main_character(a: Analysis) -> Flags:
    """is the name of a person who is named a dozen times or more"""
    main = [person.count >= MAJOR and not person.is_a_thing for person in a.cast.characters]
    return np.array([*main, False])[a.cast.member]


@trait
def collective(a: Analysis) -> Flags:
    """names a group, as "team" does"""
    return _lemma_among(a, lexicon.COLLECTIVES)


@trait
def appositive(a: Analysis) -> Flags:
    """is an appositive"""
    return a.grammar.apposed_to >= 0


@trait
def predicate(a: Analysis) -> Flags:
    """is a predicate nominal"""
    return a.grammar.predicated_of >= 0


@trait
def in_main_clause(a: Analysis) -> Flags:
    """belongs to the main clause"""
    return a.grammar.in_main_clause


@trait
def fronted(a: Analysis) -> Flags:
    """is in a phrase that comes before the main subject"""
    return a.grammar.main_subject >= 0


@trait
def looks_ahead(a: Analysis) -> Flags:
    """is a "he" or "she" before a named main subject that agrees, with no one else before it"""
    m, ahead = a.mentions, np.zeros(len(a.mentions), bool)
    gender = m.likely & (HE | SHE) * (m.person == 3)
    for one in np.flatnonzero(he_or_she(a) & fronted(a)).tolist():
        since = a.spans.sentence.searchsorted(a.spans.sentence[one])
        following = m.head[one : one + NEAR] == a.grammar.main_subject[one]
        subject = one + int(following.argmax())
        named = m.names[subject] and m.first[subject] > m.last[one] and not m.plural[subject]
        if named and a.spans.quotation[one] == a.spans.quotation[subject]:
            rivals = gender[max(since, one - NEAR) : one] & gender[one]
            ahead[one] = gender[subject] & gender[one] and not rivals.any()
    return ahead


@trait
def nested(a: Analysis) -> Flags:
    """modifies a noun"""
    return a.words.attached_as("nmod nmod:poss compound amod nmod:desc")[a.mentions.head]


@trait
def modified(a: Analysis) -> Flags:
    """has content words besides its head"""
    return a.spans.size > a.spans.core_size


@trait
def long(a: Analysis) -> Flags:
    """is over eight words long"""
    return a.mentions.last - a.mentions.first >= 8


@trait
def one_word(a: Analysis) -> Flags:
    """is one word"""
    return flags(a.mentions.last == a.mentions.first)


@trait
def possessed(a: Analysis) -> Flags:
    """has a possessor"""
    return _has_child(a, a.words.attached_as("nmod:poss"))


@trait
def pointing(a: Analysis) -> Flags:
    """begins with "this", "that", "these" or "those\""""
    return a.words.among(DEMONSTRATIVES)[a.mentions.first]


@trait
def quantified(a: Analysis) -> Flags:
    """begins with a quantifier such as "each\""""
    return a.words.among(lexicon.QUANTIFIERS | lexicon.INDEFINITE_PEOPLE)[a.mentions.first]


@trait
def quoted(a: Analysis) -> Flags:
    """is in a quotation"""
    return a.spans.quotation >= 0


@trait
def speaks(a: Analysis) -> Flags:
    """is the subject of a communication verb"""
    said = a.words.among(lexicon.COMMUNICATION_VERBS)[a.words.reading.head[a.mentions.head]]
    return flags(said & (a.grammar.role == list(ROLES).index("subject")))


@trait
def guessed_party(a: Analysis) -> Flags:
    """is in talk whose speaker is only guessed"""
    return a.speech.guessed


@trait
def speaker_follows(a: Analysis) -> Flags:
    """is an "I" or "you" whose party is about to be named"""
    return a.speech.awaiting(a.mentions)


@trait
def has_name(a: Analysis) -> Flags:
    """is a name, or has one beside it"""
    return np.array([name is not None for name in a.mentions.names], bool)


@trait
def full_name(a: Analysis) -> Flags:
    """has a name of two words or more"""
    return np.array([bool(name and name.given) for name in a.mentions.names], bool)


@trait
def company(a: Analysis) -> Flags:
    """has a name that ends in "Ltd." or the like"""
    return np.array([bool(name and name.company) for name in a.mentions.names], bool)


@trait
def capitalised(a: Analysis) -> Flags:
    """has a head word that begins with a capital"""
    return np.array([a.words.forms[head].istitle() for head in a.mentions.head.tolist()], bool)


@trait
def gathers(a: Analysis) -> Flags:
    """is a "they" with no plural to take up, just after two people or more"""
    return np.isin(np.arange(len(a.mentions)), list(a.groups))


@trait
def either_gender(a: Analysis) -> Flags:
    """is one half of "he or she\""""
    return flags(pronoun(a) & (a.mentions.fits == HE | SHE))


@trait
def asked_about(a: Analysis) -> Flags:
    """opens a question with "which", "how many" or the like"""
    words, first = a.words, a.mentions.first
    asked = np.isin(words.sentence[first], words.sentence[words.among(frozenset({"?"}))])
    return asked & (words.among(lexicon.INTERROGATIVES) & words.reading.starts_sentence)[first]


@trait
def from_user(a: Analysis) -> Flags:
    """is in what the user of a chat wrote"""
    return a.asked


@trait
def topic(a: Analysis) -> Flags:
    """is what the user of a chat raised, or a pronoun of theirs that goes on with it"""
    return a.topic


@trait
def by_age(a: Analysis) -> Flags:
    """describes someone by their age alone, as "the 34-year-old" does"""
    m = a.mentions
    return (
        a.words.among(frozenset({"old"}))[m.last]
        & a.words.among(frozenset({"-", "year"}))[m.last - 1]
    )


@trait
def repeated(a: Analysis) -> Flags:
    """has a head word that the text uses three times or more"""
    return np.bincount(a.spans.head, minlength=1)[a.spans.head] >= 3


def _is_first_of_its_head(heads: Ints) -> Flags:
    firsts = np.zeros(len(heads), bool)
    firsts[np.unique(heads, return_index=True)[1]] = True
    return firsts


@trait
def head_used_before(a: Analysis) -> Flags:
    """has the head word of an earlier mention"""
    return ~_is_first_of_its_head(a.spans.head)


@trait
def head_used_later(a: Analysis) -> Flags:
    """has the head word of a later mention"""
    return ~_is_first_of_its_head(a.spans.head[::-1])[::-1]


@trait
def pronoun_follows(a: Analysis) -> Flags:
    """could be what a pronoun among the next four mentions stands for"""
    fits = np.pad(a.mentions.fits * (pronoun(a) & (a.mentions.person == 3)), (0, 4))
    following = np.bitwise_or.reduce([fits[n : n + len(a.mentions)] for n in range(1, 5)])
    return flags(following & a.mentions.likely & ~SINGULAR_THEY)


@trait
def isolated(a: Analysis) -> Flags:
    """has a head word that no other mention has, and no pronoun follows it"""
    return ~(head_used_before(a) | head_used_later(a) | pronoun_follows(a))


@trait
def opens_text(a: Analysis) -> Flags:
    """is in the first two sentences"""
    return a.spans.sentence < 2


@trait
def opens_sentence(a: Analysis) -> Flags:
    """begins its sentence"""
    return a.words.reading.starts_sentence[a.mentions.first]


def _band(name: str, chance: str, low: float, description: str) -> None:
    TRAITS[name] = Trait(
        lambda a: getattr(a.words.reading, chance)[a.mentions.anchor] > low, description
    )


_band("maybe_known", "later_chance", 0.12, "could be a later mention, by its wording")
_band("often_known", "later_chance", 0.3, "may well be a later mention, by its wording")
_band("known", "later_chance", 0.6, "is probably a later mention, by its wording")
_band("surely_known", "later_chance", 0.88, "is surely a later mention, by its wording")
_band("introduces", "opening_chance", 0.4, "probably opens a chain, by its wording")
_band("maybe_refers", "mention_chance", 0.15, "could be in a chain, by its wording")
_band("refers", "mention_chance", 0.45, "may well be in a chain, by its wording")
_band("surely_refers", "mention_chance", 0.8, "is very probably in a chain, by its wording")
_band("likely_extent", "extent_chance", 0.65, "probably starts and ends where the parser says")
_band("sure_extent", "extent_chance", 0.93, "surely starts and ends where the parser says")
