"""What one mention is: its kind, number and type, and the pronouns that can stand for it."""

from typing import NamedTuple

import numpy as np

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.detection import Extent
from cocktail.analysis.words import Words
from cocktail.english import lexicon, pronouns, tags
from cocktail.english.labels import ANIMAL, ORGANIZATION, PERSON
from cocktail.english.names import Name, read_name, read_style
from cocktail.english.pointing import is_he_or_she
from cocktail.english.pronouns import HE, IT, SHE, SOMEONE, THEY

_GENDERED_NOUNS = dict.fromkeys(lexicon.MASCULINE, HE) | dict.fromkeys(lexicon.FEMININE, SHE)


class Attributes(NamedTuple):
    lemma: str
    kind: str
    type: int
    fits: int  # the pronouns that can stand for it
    plural: bool = False
    person: int = 3
    gender: int = 0  # HE or SHE where the words leave no doubt
    unlikely: int = 0  # the pronouns that a given name or a word for a person speaks against
    related: tuple[str, ...] = ()
    name: Name | None = None


class Describer:
    def __init__(self, words: Words, assumed: Assumptions) -> None:
        self.words, self.assumed = words, assumed
        self.types: list[int] = words.reading.type.tolist()
        self.person_chance: list[float] = words.reading.person_chance.tolist()
        self.determiner: list[int] = words.child(words.attached_as("det nmod:poss nummod")).tolist()
        proper = words.tagged(tags.PROPER_NOUN)
        apposed = words.child(proper & words.attached_as("appos"))
        naming = words.child(words.among(lexicon.NAMING_VERBS) & words.attached_as("acl"))
        # After "the", the parse may have mistaken a sentence: "The board named Carl Voss".
        naming[words.child(words.among(frozenset({"the"}))) >= 0] = -1
        called = np.where(
            naming < 0, -1, words.child(proper & words.attached_as("xcomp obj"))[naming]
        )
        self.beside: list[int] = np.where(apposed < 0, called, apposed).tolist()

    def describe(self, extent: Extent, head: int, coordination: bool) -> Attributes:
        word, tag, entity = self.words.lower[head], self.words.tags[head], self.types[head]
        if coordination:
            known = tag in tags.PROPER_NOUN | tags.PRONOUN
            kind = "definite" if known else self._definiteness(head)
            fits = THEY if entity == PERSON else THEY | IT
            return Attributes(f"{word} and", kind, entity, fits, plural=True)
        plainly = word in pronouns.SURE_PRONOUNS and tag not in tags.SINGULAR_PROPER_NOUN
        if plainly or (word in pronouns.PRONOUNS and tag in tags.PRONOUN):
            own = _pronoun(pronouns.PRONOUNS[word], tag, entity)
            either = (
                own.gender and "either-gender" in self.assumed and is_he_or_she(self.words, head)
            )
            return own._replace(gender=0, fits=HE | SHE) if either else own
        if word in pronouns.RELATIVES and tag in tags.WH_WORD:
            return Attributes(word, "relative", entity, SOMEONE | IT | THEY)
        if word in pronouns.DEMONSTRATIVES and extent.first == extent.last:
            plural = word in pronouns.PLURAL_DEMONSTRATIVES
            return Attributes(word, "demonstrative", entity, THEY if plural else IT, plural)
        own, beside = self._nominal(extent, head), self.beside[head]
        if head < beside <= extent.last and "name-beside" in self.assumed:
            return self._named_beside(own, self._nominal(extent._replace(first=head + 1), beside))
        return own

    def _named_beside(self, own: Attributes, other: Attributes) -> Attributes:
        """ "Her cousin, Edith Maybury" has that name, and what the name says of her."""
        described = (
            not own.name
            or own.name.family in lexicon.TITLES
            or lexicon.look_up(own.lemma, False)[1] == "person"
        )
        personal = other.type == PERSON
        if own.plural or not other.name or not described or (own.name and not personal):
            return own
        if personal and (own.fits & SOMEONE) and not own.gender:
            own = own._replace(
                type=PERSON, fits=other.fits, gender=other.gender, unlikely=other.unlikely
            )
        return own._replace(name=other.name)

    def _definiteness(self, head: int) -> str:
        words, determiner = self.words, self.determiner[head]
        if determiner < 0:
            return "indefinite" if words.lower[head] in lexicon.INDEFINITE_PEOPLE else "bare"
        possessed = words.relations[determiner] == "nmod:poss"
        definite = possessed or words.lower[determiner] in pronouns.DEFINITE_DETERMINERS
        return "definite" if definite else "indefinite"

    def _nominal(self, extent: Extent, head: int) -> Attributes:
        word, tag, assumed = self.words.lower[head], self.words.tags[head], self.assumed
        if "style" in assumed and (style := read_style(self.words, head)):
            fits = style.gender or SOMEONE
            return Attributes(word, "definite", PERSON, fits, gender=style.gender, name=style)
        proper = tag in tags.PROPER_NOUN
        name = read_name(self.words, head, extent.first, extent.last) if proper else None
        plural = tag in tags.PLURAL_NOUN or (
            tag in tags.NUMBER and word != "one" and word.isalpha()
        )
        lemma, animacy, related = lexicon.look_up(word, plural or tag in tags.VERB)
        entity, chance = self.types[head], self.person_chance[head]
        gender = name.gender if name else _GENDERED_NOUNS.get(lemma, 0)
        anyone = word in lexicon.INDEFINITE_PEOPLE
        word_for_person = animacy == "person" and not name and "word-for-person" in assumed
        if name and name.company and "company" in assumed:
            entity, chance = ORGANIZATION, 0
        elif (name and not name.title and self._is_founded(head) and "founded" in assumed) or (
            self._is_asked_what(extent, head) and "asked-what" in assumed
        ):
            entity, chance = ORGANIZATION if entity == PERSON else entity, 0
        elif anyone or (name and name.title and assumed.above("titled-person", chance)):
            # "Mr. Jones" is one man, and "the Miss Musgroves" are several.
            several = word.endswith("s") and self.words.lower[self.determiner[head]] == "the"
            family = bool(name and name.title in lexicon.HONORIFICS and several)
            entity, chance, plural = PERSON, 1, family or (plural and not name)
        elif lemma in lexicon.PEOPLE and "listed-person" in assumed:
            entity, chance = PERSON, 1
        elif animacy == "animal" and not name and assumed.below("listed-animal", chance):
            entity = ANIMAL
        elif word_for_person:
            chance = max(chance, assumed.lines["word-for-person"])
        elif name:
            gender = 0
        fits = self._fits(entity, chance, plural, lemma)
        party = animacy == "person" and "party" in assumed and self._is_a_term(extent, head, name)
        fits |= IT * (party and not gender and not plural)
        fits |= THEY * (lemma in lexicon.BUSINESSES and "business" in assumed)
        gender *= bool(fits & SOMEONE)
        fits &= gender | IT if gender else fits
        unlikely = 0
        if anyone:
            fits = SOMEONE | THEY
        elif name and not gender:
            unlikely = self._unlikely_gender(name, head)
        elif word_for_person and entity == PERSON and fits & SOMEONE and not party:
            unlikely = IT
        kind = "name" if name else self._definiteness(head)
        return Attributes(
            lemma,
            kind,
            entity,
            fits,
            plural,
            gender=gender,
            unlikely=unlikely,
            related=related,
            name=name,
        )

    def _is_founded(self, head: int) -> bool:
        words = self.words
        verb = words.lower[words.heads[head]]
        return words.relations[head] == "nsubj:pass" and verb in lexicon.FOUNDING

    def _is_asked_what(self, extent: Extent, head: int) -> bool:
        """The whole question is "What is Kafka?", which is not asked of a person."""
        words = self.words
        asked = words.lower[words.heads[head]] == "what" and words.heads[head] + 2 == extent.first
        return asked and words.lower[extent.last + 1 : extent.last + 2] == ["?"]

    def _is_a_term(self, extent: Extent, head: int, name: Name | None) -> bool:
        """A word for a role, written as a contract writes its parties: "Buyer", "the Tenant"."""
        words = self.words
        lone = head - extent.first == (words.lower[extent.first] == "the")
        listed = words.lower[head] in lexicon.TITLES or words.lower[head] in lexicon.given_names()
        role = words.lower[head].endswith(lexicon.ROLE_ENDINGS) and not (name and name.words[1:])
        return words.forms[head].istitle() and lone and role and not listed

    def _fits(self, entity: int, person_chance: float, plural: bool, lemma: str) -> int:
        if entity == ORGANIZATION:
            return IT | THEY | SOMEONE * self.assumed.above("namesake-firm", person_chance)
        if lemma in lexicon.COLLECTIVES:
            return IT | THEY
        if lemma in lexicon.UNCHANGING_PLURALS:
            return THEY | IT | (HE | SHE if entity == ANIMAL else 0)
        if plural:
            return THEY
        if entity == ANIMAL:
            return HE | SHE | IT
        if self.assumed.below("thing", person_chance):
            return IT
        return SOMEONE if self.assumed.above("person", person_chance) else SOMEONE | IT

    def _unlikely_gender(self, name: Name, head: int) -> int:
        listed = pronouns.GENDERS.get(lexicon.given_names().get(name.words[0], ""), 0)
        feminine = float(self.words.reading.feminine_chance[head])
        heard = SHE * self.assumed.above("heard-feminine", feminine)
        heard |= HE * self.assumed.below("heard-masculine", feminine)
        may_be_a_surname = len(name.words) == 1 and heard and heard != listed
        trusted = listed and not may_be_a_surname and "given-name" in self.assumed
        return (HE | SHE) & ~listed if trusted else 0


def _pronoun(pronoun: pronouns.Pronoun, tag: str, entity: int) -> Attributes:
    gender = pronoun.fits if pronoun.fits in (HE, SHE) else 0
    return Attributes(
        pronoun.family,
        "possessive" if tag in tags.POSSESSIVE_PRONOUN else pronoun.kind,
        PERSON if (gender or pronoun.person < 3) and entity != ANIMAL else entity,
        pronoun.fits,
        plural=pronoun.family in pronouns.PLURAL_FAMILIES,
        person=pronoun.person,
        gender=gender,
    )
