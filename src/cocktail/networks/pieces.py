"""Words as the network reads them: word pieces, letter case, and windows."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from cocktail.arrays import Flags, Ints

WINDOW = 192
LONGEST_WINDOW = 320
MOST_PIECES_A_WORD = 6
UNKNOWN, OPENING, CLOSING, MASK = 100, 101, 102, 103
CONTINUATION, LOWER, TITLE, UPPER = range(4)
SHAPES = 8  # the four above, each with and without a known sentence start

_PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "…": "..."})
_UNSEEN = ("Mn", "Cc", "Cf", "Cs")  # accents and control characters
_PART = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_TREEBANK = {"``": '"', "''": '"', "--": "—"}


def plain(word: str) -> str:
    """One spelling for the typographic variants of a word."""
    return _TREEBANK.get(word) or (word if word.isascii() else word.translate(_PLAIN))


class Pieces:
    """Turns a window of words into the encoder's inputs.

    WordPiece is spelled out here because `tokenizers` has no `encode` that works both before and
    after its release 1.0, and users' other packages decide which of the two they have.
    """

    def __init__(self, vocabulary: Path) -> None:
        pieces = vocabulary.read_text(encoding="utf-8").split("\n")
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self.of = lru_cache(maxsize=100_000)(self._split)

    def _split(self, word: str) -> tuple[int, ...]:
        letters = unicodedata.normalize("NFD", plain(word[:60]).lower())
        bare = "".join(c for c in letters if unicodedata.category(c) not in _UNSEEN)
        ids = [piece for part in _PART.findall(bare) for piece in self._longest_first(part)]
        return tuple(ids[:MOST_PIECES_A_WORD]) or (UNKNOWN,)

    def _longest_first(self, rest: str) -> list[int]:
        ids: list[int] = []
        while rest:
            prefix = "##" if ids else ""
            size = next((n for n in range(len(rest), 0, -1) if prefix + rest[:n] in self._ids), 0)
            if not size:
                return [UNKNOWN]
            ids.append(self._ids[prefix + rest[:size]])
            rest = rest[size:]
        return ids

    def encode(self, words: Sequence[str], known_starts: Flags) -> dict[str, Ints]:
        pieces = [self.of(word) for word in words]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
        last = sizes.cumsum()
        first = last - sizes + 1
        ids = np.array([OPENING, *chain.from_iterable(pieces), CLOSING], np.int64)
        shapes = np.full(len(ids), CONTINUATION, np.int64)
        shapes[first] = np.fromiter(map(_shape, words), np.int64, len(words)) + 4 * known_starts
        return {"pieces": ids, "shapes": shapes, "first_piece": first, "last_piece": last}

    def windows(self, words: Sequence[str], cuts: Flags, size: int = WINDOW) -> Iterator[slice]:
        """Cover the words with windows of about `size` pieces that begin where `cuts` allows."""
        offsets = np.cumsum([0, *(len(self.of(word)) for word in words)])
        allowed = np.append(np.flatnonzero(cuts), len(words))
        allowed_offsets = offsets[allowed]
        start = 0
        while start < len(words):
            # Share out the last two windows evenly, so that neither is left without context.
            left = offsets[-1] - offsets[start]
            goal = left if left < size * 1.25 else min(size, left * 0.6)
            nearest = np.searchsorted(allowed_offsets, offsets[start] + goal, "right") - 1
            following = np.searchsorted(allowed, start, "right")
            end = int(allowed[max(nearest, following)])
            if offsets[end] - offsets[start] > LONGEST_WINDOW:
                end = int(np.searchsorted(offsets, offsets[start] + size))
            yield slice(start, end)
            start = end


def _shape(word: str) -> int:
    if not word[:1].isupper():
        return LOWER
    return UPPER if len(word) > 1 and word.isupper() else TITLE
