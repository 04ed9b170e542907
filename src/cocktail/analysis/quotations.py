"""Finding the stretches of a text that stand in quotation marks."""

from collections.abc import Sequence

import numpy as np

from cocktail.arrays import Flags, Ints

_DOUBLE = {"“": True, "``": True, "„": True, "«": True, "”": False, "''": False, "»": False}
_SINGLE = frozenset("‘`’'")
_MARKS = frozenset({*_DOUBLE, *_SINGLE, '"'})
_PAUSES = frozenset({",", ".", "?", "!", ";", ":", "-", "--", "—", "...", "…"})
LONGEST_QUOTATION = 800  # words; a mark that is never closed must not swallow a book


def find_quotations(words: Sequence[str], sentence_starts: Flags, paragraph_starts: Flags) -> Ints:
    """For each word, the index of the mark that opens its quotation, or -1.

    A quotation within a quotation has its own index. Marks belong to what they enclose.
    """
    quotation = np.full(len(words), -1, np.int32)
    paragraph_ends = np.append(np.flatnonzero(paragraph_starts), len(words))
    opened: dict[bool, int] = {}  # by whether the mark is single
    spans: list[tuple[int, int]] = []

    def reach(start: int) -> int:
        end = paragraph_ends[np.searchsorted(paragraph_ends, start, "right")]
        return min(int(end), start + LONGEST_QUOTATION)

    def abandon(single: bool, before: int) -> None:
        # Speech that runs on over paragraphs opens each and closes only the last.
        start = opened.pop(single)
        if not single:
            spans.append((start, min(before, reach(start))))

    for index in (index for index, word in enumerate(words) if word in _MARKS):
        single = words[index] in _SINGLE
        if single in opened and index >= reach(opened[single]):
            abandon(single, index)
        opens = _opens(words, index, sentence_starts, single in opened)
        if opens:
            if single in opened:
                abandon(single, index)
            opened[single] = index
        elif opens is not None and single in opened:
            spans.append((opened.pop(single), index + 1))
    for single in list(opened):
        abandon(single, len(words))
    for start, end in sorted(spans):
        quotation[start:end] = start
    return quotation


def _opens(words: Sequence[str], index: int, sentence_starts: Flags, inside: bool) -> bool | None:
    """Whether a mark opens or closes; None for an apostrophe."""
    mark = words[index]
    ends_sentence = index + 1 == len(words) or bool(sentence_starts[index + 1])
    if mark in _DOUBLE:
        return _DOUBLE[mark]
    if mark == '"':
        return not ends_sentence and (bool(sentence_starts[index]) or not inside)
    if mark in "‘`":
        return True
    after_pause = index > 0 and words[index - 1] in _PAUSES
    if mark == "'" and not inside and not ends_sentence:
        return True if sentence_starts[index] or after_pause else None
    return False if after_pause or not words[index - 1].endswith("s") else None
