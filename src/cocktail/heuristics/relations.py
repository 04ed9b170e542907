"""Predicates of an anaphor and a candidate antecedent. Each docstring is what users are shown."""

from collections.abc import Callable
from functools import wraps
from typing import TypeAlias

import numpy as np

from cocktail.arrays import Flags, Ints, flags
from cocktail.english import lexicon
from cocktail.english.labels import ENTITY_TYPES
from cocktail.english.pronouns import SINGULAR_THEY, THEY
from cocktail.heuristics.pairs import Pairs
from cocktail.heuristics.traits import TRAITS, pronoun
from cocktail.networks.features import NEAR, WIDTH

Relation: TypeAlias = Callable[[Pairs], Flags]
PAIR_TESTS: dict[str, Relation] = {}
_FAR = np.iinfo(np.int32).max


def relation(test: Relation) -> Relation:
    """Relations build on one another, so each is worked out once a block."""

    @wraps(test)
    def remembered(p: Pairs) -> Flags:
        if test.__name__ not in p.known:
            p.known[test.__name__] = test(p)
        return p.known[test.__name__]

    PAIR_TESTS[test.__name__] = remembered
    return remembered


def _is_head(p: Pairs, words: Ints) -> Flags:
    return p.matches(words, p.analysis.mentions.head)


def _among_nearest(p: Pairs, count: int) -> Flags:
    return p.present & (np.arange(WIDTH) < count)


@relation
def same_sentence(p: Pairs) -> Flags:
    """they are in the same sentence"""
    return flags(p.sentences_apart == 0)


@relation
def previous_sentence(p: Pairs) -> Flags:
    """the antecedent is in the sentence before"""
    return flags(p.sentences_apart == 1)


@relation
def nearby(p: Pairs) -> Flags:
    """they are at most three sentences apart"""
    return p.sentences_apart <= 3


@relation
def same_paragraph(p: Pairs) -> Flags:
    """they are in the same paragraph"""
    return p.same(p.analysis.words.paragraph[p.analysis.mentions.anchor])


@relation
def adjacent(p: Pairs) -> Flags:
    """no other mention lies between them"""
    return _among_nearest(p, 1)


@relation
def close(p: Pairs) -> Flags:
    """at most five mentions lie between them"""
    return _among_nearest(p, 6)


@relation
def distant(p: Pairs) -> Flags:
    """48 mentions or more lie between them"""
    return ~_among_nearest(p, NEAR)


@relation
def inside(p: Pairs) -> Flags:
    """one is part of the other"""
    m = p.analysis.mentions
    return (p.anaphor(m.anchor) <= p.antecedent(m.last)) | (
        p.antecedent(m.anchor) >= p.anaphor(m.first)
    )


@relation
def agrees(p: Pairs) -> Flags:
    """they agree in person, number, gender and animacy"""
    m = p.analysis.mentions
    fitting = p.anaphor(m.likely) & p.antecedent(m.likely) & ~SINGULAR_THEY > 0
    return p.same(m.person) & fitting & ~plural_rival(p)


@relation
def may_agree(p: Pairs) -> Flags:
    """they agree, if a name says nothing of gender and "they" can be singular"""
    m = p.analysis.mentions
    return p.same(m.person) & (p.anaphor(m.fits) & p.antecedent(m.fits) > 0)


@relation
def first_to_agree(p: Pairs) -> Flags:
    """the antecedent is the nearest mention that agrees"""
    agreeing = agrees(p) & p.present
    return flags(agreeing & (agreeing.cumsum(1, dtype=np.int8) == 1))


@relation
def no_rival(p: Pairs) -> Flags:
    """no other name or noun agrees in this sentence or the two before"""
    rivals = agrees(p) & p.present & (p.sentences_apart <= 2)
    rivals &= p.antecedent(~pronoun(p.analysis) & TRAITS["maybe_refers"].test(p.analysis))
    alone: Flags = rivals.sum(1, keepdims=True) <= rivals
    return alone


@relation
def plural_rival(p: Pairs) -> Flags:
    """the anaphor is "they" and the antecedent singular, though a plural noun is as near"""
    m = p.analysis.mentions
    plural = p.present & p.antecedent(m.plural & ~pronoun(p.analysis))
    nearest = np.where(plural, p.sentences_apart, _FAR).min(1, keepdims=True)
    is_they = p.anaphor(m.fits == THEY | SINGULAR_THEY)
    return flags(is_they & p.antecedent(~m.plural) & (nearest <= p.sentences_apart))


@relation
def same_number(p: Pairs) -> Flags:
    """both are singular or both are plural"""
    return p.same(p.analysis.mentions.plural)


@relation
def same_type(p: Pairs) -> Flags:
    """they have the same entity type"""
    return p.same(p.analysis.mentions.type)


@relation
def same_head(p: Pairs) -> Flags:
    """they have the same head word, or are forms of one pronoun"""
    return p.same(p.vocabulary.lemma)


@relation
def same_words(p: Pairs) -> Flags:
    """they have the same words, apart from articles"""
    return p.same(p.analysis.spans.text)


@relation
def same_name(p: Pairs) -> Flags:
    """they are the same name, apart from titles and suffixes"""
    return p.same(p.vocabulary.name)


@relation
def name_begins(p: Pairs) -> Flags:
    """the anaphor's name is the antecedent's, or is its first word"""
    return same_name(p) | p.matches(p.vocabulary.name, p.vocabulary.first_of_name)


@relation
def same_character(p: Pairs) -> Flags:
    """they are forms of one person's name, or uses of one frequent name"""
    return p.same(p.analysis.cast.member)


@relation
def shared_word(p: Pairs) -> Flags:
    """they share a content word"""
    return flags(np.greater(p.shared[0], 0))


@relation
def shared_modifier(p: Pairs) -> Flags:
    """they share a content word besides their heads"""
    return flags(np.greater(p.shared[0], p.shared[1]))


@relation
def adds_nothing(p: Pairs) -> Flags:
    """every content word of the anaphor is in the antecedent"""
    return flags(np.equal(p.shared[0], p.anaphor(p.analysis.spans.size)))


@relation
def drops_nothing(p: Pairs) -> Flags:
    """every content word of the antecedent is in the anaphor"""
    return flags(np.equal(p.shared[0], p.antecedent(p.analysis.spans.size)))


@relation
def name_within(p: Pairs) -> Flags:
    """one's head or name is part of the other's"""
    size = p.analysis.spans.core_size
    return flags(np.equal(p.shared[1], np.minimum(p.anaphor(size), p.antecedent(size))))


@relation
def acronym(p: Pairs) -> Flags:
    """one is the other's initials"""
    short = p.vocabulary.abbreviated
    return flags(p.same(p.analysis.spans.initials) & (p.anaphor(short) != p.antecedent(short)))


@relation
def broader_term(p: Pairs) -> Flags:
    """the anaphor's head is a synonym, broader term or derived noun of the antecedent's"""
    return flags(np.any([p.matches(p.vocabulary.lemma, row) for row in p.vocabulary.related], 0))


@relation
def narrower_term(p: Pairs) -> Flags:
    """the antecedent's head is a synonym, broader term or derived noun of the anaphor's"""
    return flags(np.any([p.matches(row, p.vocabulary.lemma) for row in p.vocabulary.related], 0))


@relation
def described_so(p: Pairs) -> Flags:
    """the anaphor's head is the antecedent's title, appositive or predicate"""
    return flags(
        np.any([p.matches(p.vocabulary.lemma, row) for row in p.vocabulary.descriptions], 0)
    )


@relation
def category(p: Pairs) -> Flags:
    """the anaphor is a word for the antecedent's type, as "company" is"""
    lemmas = p.analysis.mentions.lemmas[p.rows]
    kinds = [lexicon.CATEGORIES.get(lemma) for lemma in lemmas]
    wanted = np.array([ENTITY_TYPES.index(kind) if kind else -1 for kind in kinds])
    return flags(np.equal(wanted[:, None], p.antecedent(p.analysis.mentions.type)))


@relation
def same_role(p: Pairs) -> Flags:
    """they have the same grammatical role"""
    return p.same(p.analysis.grammar.role)


@relation
def same_verb(p: Pairs) -> Flags:
    """they depend on the same word, or on repetitions of it"""
    return p.same(p.vocabulary.verb)


@relation
def same_governor(p: Pairs) -> Flags:
    """they depend on the very same word"""
    return p.same(p.analysis.spans.governor)


@relation
def conjoined_governor(p: Pairs) -> Flags:
    """the word that the anaphor depends on is conjoined to the antecedent's"""
    return p.matches(p.vocabulary.first_conjunct, p.vocabulary.governor)


@relation
def same_opening(p: Pairs) -> Flags:
    """they begin with the same word"""
    return p.same(p.vocabulary.opening)


@relation
def clause_subject(p: Pairs) -> Flags:
    """the antecedent is the subject of the anaphor's clause"""
    return _is_head(p, p.analysis.grammar.clause_subject)


@relation
def outer_subject(p: Pairs) -> Flags:
    """the antecedent is the subject of the clause above"""
    return _is_head(p, p.analysis.grammar.outer_subject)


@relation
def coargument(p: Pairs) -> Flags:
    """the antecedent is the subject of the verb whose object is the anaphor"""
    return _is_head(p, p.analysis.grammar.coargument)


@relation
def apposition(p: Pairs) -> Flags:
    """the anaphor is in apposition to the antecedent"""
    return _is_head(p, p.analysis.grammar.apposed_to)


@relation
def predication(p: Pairs) -> Flags:
    """the anaphor is predicated of the antecedent"""
    return _is_head(p, p.analysis.grammar.predicated_of)


@relation
def introduction(p: Pairs) -> Flags:
    """the anaphor is said to be the antecedent's name"""
    return _is_head(p, p.vocabulary.bearer)


@relation
def relative_clause(p: Pairs) -> Flags:
    """the anaphor's relative clause modifies the antecedent"""
    return _is_head(p, p.analysis.grammar.relative_to)


@relation
def anticipated(p: Pairs) -> Flags:
    """the antecedent is in a phrase that stands before the anaphor, the main subject"""
    return p.matches(p.analysis.mentions.head, p.analysis.grammar.main_subject)


@relation
def same_voice(p: Pairs) -> Flags:
    """the same speaker utters both"""
    return p.same(p.analysis.speech.voice)


@relation
def unanswered(p: Pairs) -> Flags:
    """in a chat, only the user has written since the antecedent"""
    return p.same(p.analysis.answered)


@relation
def own_speaker(p: Pairs) -> Flags:
    """the antecedent stands for the speaker who utters the anaphor"""
    return p.matches(p.analysis.speech.voice, p.analysis.speech.party)


@relation
def own_words(p: Pairs) -> Flags:
    """the anaphor stands for the speaker who utters the antecedent"""
    return p.matches(p.analysis.speech.party, p.analysis.speech.voice)


@relation
def same_party(p: Pairs) -> Flags:
    """they stand for the same speaker or listener"""
    return p.same(p.analysis.speech.party)


@relation
def same_definition(p: Pairs) -> Flags:
    """they are a defined term and what it was defined as, or two uses of the term"""
    return p.same(p.analysis.defined)


@relation
def contains_term(p: Pairs) -> Flags:
    """one is a defined term, and the other a longer name that contains it and is not its meaning"""
    analysis, vocabulary = p.analysis, p.vocabulary
    defined, size = analysis.defined, analysis.spans.size
    term = (defined >= 0) & (defined != analysis.mentions.head) & (analysis.mentions.person == 3)
    name = (vocabulary.capitalised | (vocabulary.name >= 0)) & (defined < 0)
    longer = p.anaphor(term) & p.antecedent(name) & adds_nothing(p)
    longer &= ~p.matches(vocabulary.defined_as, vocabulary.name)
    shorter = p.anaphor(name) & p.antecedent(term) & drops_nothing(p)
    shorter &= ~p.matches(vocabulary.name, vocabulary.defined_as)
    return flags((longer | shorter) & ~p.same(size))


@relation
def picked_out(p: Pairs) -> Flags:
    """the anaphor is "the former" or "the latter", and the antecedent that one of a pair"""
    return _is_head(p, p.analysis.picked) & p.antecedent(~p.analysis.mentions.coordination)


@relation
def contrasting(p: Pairs) -> Flags:
    """their modifiers exclude each other, as "upper" and "lower" do"""
    differ = np.zeros(p.candidates.shape, bool)
    for own in p.vocabulary.contrasts:
        ours, theirs = p.anaphor(own), p.antecedent(own)
        differ |= (ours >= 0) & (theirs >= 0) & (ours != theirs)
    return differ


@relation
def first_conjunct(p: Pairs) -> Flags:
    """the antecedent stands just before "and", and the anaphor opens a noun phrase just after it"""
    return p.matches(p.vocabulary.before_conjunction, p.analysis.mentions.last)
