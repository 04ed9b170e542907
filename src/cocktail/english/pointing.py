"""Words whose syntax says what they point to, or that they point to nothing."""

from cocktail.english import lexicon, tags
from cocktail.english.names import Parsed

_REACH = 50  # words
_ARGUMENTS = frozenset({"nsubj", "nsubj:pass", "obj", "iobj", "obl", "nmod"})


def former_and_latter(words: Parsed) -> dict[int, int]:
    """For each "the former" or "the latter" that stands alone, the head of what it picks."""
    picked = {}
    for word in (n for n, lower in enumerate(words.lower) if lower in ("former", "latter") and n):
        if words.lower[word - 1] == "the" and words.relations[word] not in ("amod", "compound"):
            nouns = [
                n
                for n in range(max(word - _REACH, 0), word - 1)
                if words.tags[n] in tags.NOUN and words.lower[n] not in ("former", "latter")
            ]
            joined = [n for n in nouns if words.relations[n] == "conj" and words.heads[n] in nouns]
            pair = [n for n in nouns if words.relations[n] in _ARGUMENTS][-2:]
            if joined or len(pair) == 2:
                former, latter = (words.heads[joined[-1]], joined[-1]) if joined else pair
                picked[word] = former if words.lower[word] == "former" else latter
    return picked


def is_he_or_she(words: Parsed, word: int) -> bool:
    """One half of "he or she", "his/her" and the like."""
    lower = words.lower
    phrases = (lower[start : start + 3] for start in (word, max(word - 2, 0)))
    return any(p[1:2] in (["or"], ["/"]) and set(p[::2]) in lexicon.EITHER_GENDER for p in phrases)


def stands_for_a_clause(words: Parsed, it: int) -> bool:
    """The "it" of "it is not known whether…" and of "it was the guard who…"."""
    predicate, lower = words.heads[it], words.lower
    after = range(predicate + 1, min(predicate + 8, len(lower)))
    if not words.relations[it].startswith("nsubj") or predicate < it or not after:
        return False
    if lower[predicate] in lexicon.TAKING_A_CLAUSE:
        return lower[after[0]] in lexicon.COMPLEMENTISERS
    copula = not lexicon.FORMS_OF_BE.isdisjoint(lower[it + 1 : predicate])
    rest = next((n for n in after if words.relations[n] != "flat"), after[0])
    # "It" is never a person, so with "who" the sentence can only be a cleft.
    named = words.tags[predicate] in tags.PROPER_NOUN
    return copula and (lower[rest] == "who" or (named and lower[rest] == "that"))
