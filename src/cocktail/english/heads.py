"""The word that stands for a span: its head or, for a coordination, its conjunction."""

from collections.abc import Sequence


def anchor_of(first: int, last: int, heads: Sequence[int], relations: Sequence[str]) -> int:
    words = range(first, last + 1)
    tops = [word for word in words if not first <= heads[word] <= last or heads[word] == word]
    head = min(tops or words, key=lambda word: relations[word] in _FUNCTION_WORDS)
    for word in range(head + 1, last):
        if relations[word] == "cc":
            conjunct = heads[word]
            if conjunct <= last and relations[conjunct] == "conj" and heads[conjunct] == head:
                return word
    return head


_FUNCTION_WORDS = frozenset(
    {"punct", "det", "case", "cc", "mark", "amod", "compound", "nmod:poss", "nmod:desc", "advmod"}
)
