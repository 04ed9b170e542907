"""Where each mention stands in its sentence."""

from dataclasses import dataclass

import numpy as np

from cocktail.analysis.words import SUBJECTS, Words
from cocktail.arrays import Flags, Ints

_DEEPEST = 5  # a predicted parse may hold a cycle


@dataclass(frozen=True)
class Grammar:
    """By mention. Each value is the head word of another phrase, or -1."""

    clause_subject: Ints  # of the nearest clause above that has a subject other than this
    outer_subject: Ints  # of the clause above that one
    coargument: Ints  # the subject of the verb whose object this is
    apposed_to: Ints
    predicated_of: Ints
    relative_to: Ints
    main_subject: Ints  # if this is in a clause or phrase that stands before its main subject
    role: Ints  # not a word: an index into ROLES
    in_main_clause: Flags


ROLES = {
    "subject": SUBJECTS,
    "object": "obj iobj",
    "oblique": "obl obl:agent obl:unmarked nmod",
    "possessor": "nmod:poss",
    "modifier": "compound amod nmod:desc",
}


def find_grammar(words: Words, heads: Ints) -> Grammar:
    up, subject = words.reading.head, words.subject
    governor = up[heads]
    clause, clause_subject = _subject_above(words, heads, heads)
    _, outer_subject = _subject_above(words, clause, clause_subject)
    is_object = (words.attached_as("obj iobj") & ~words.ambiguous_her)[heads]
    preposition = words.child(words.attached_as("case"))[heads]
    copular = (words.child(words.attached_as("cop"))[heads] >= 0) & (preposition < 0)
    as_role = (preposition >= 0) & words.among(frozenset({"as"}))[preposition]
    complement = words.attached_as("xcomp")[heads] | as_role
    verb_object = words.child(words.attached_as("obj"))[governor]
    holder = np.where(verb_object >= 0, verb_object, subject[governor])
    relative = words.attached_as("acl:relcl")
    relative_clause = np.where(relative[governor], governor, up[governor])
    root = heads
    for _ in range(_DEEPEST):
        root = up[root]
    roles = [words.attached_as(relations)[heads] for relations in ROLES.values()]
    return Grammar(
        clause_subject,
        outer_subject,
        np.where(is_object, subject[governor], -1),
        np.where(words.attached_as("appos")[heads], governor, -1),
        np.where(copular, subject[heads], np.where(complement, holder, -1)),
        np.where(relative[relative_clause], up[relative_clause], -1),
        np.where((heads < subject[root]) & (governor != subject[root]), subject[root], -1),
        np.select(roles, list(range(len(roles))), len(roles)).astype(np.int8),
        up[governor] == governor,
    )


def _subject_above(words: Words, start: Ints, other_than: Ints) -> tuple[Ints, Ints]:
    """The nearest predicate at or above each word with another subject, and that subject."""
    place, found = start, np.full(len(start), -1, np.int32)
    for _ in range(_DEEPEST):
        here = words.subject[place]
        found = np.where((found < 0) & (here != other_than), here, found)
        place = np.where(found < 0, words.reading.head[place], place)
    return place, found
