"""Words as an encoder reads them: pieces, letter case, and windows.

Both kinds of pieces are spelled out here because `tokenizers` has no `encode` that works both
before and after its release 1.0, and users' other packages decide which of the two they have.
"""

import json
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from cocktail.arrays import Flags, Ints
from cocktail.english.spelling import plain, spaced

MOST_PIECES_A_WORD = 6
CONTINUATION, LOWER, TITLE, UPPER = range(4)
SHAPES = 8  # the four above, each with and without a known sentence start

_UNSEEN = ("Mn", "Cc", "Cf", "Cs")  # accents and control characters
_PART = re.compile(r"[^\W_\u3400-\u9fff]+|\S")
_RUN = re.compile(r"'(?:s|t|re|ve|m|ll|d)$| ?[^\W\d_]+| ?\d+| ?(?:[^\w\s]|_)+")


class Pieces(ABC):
    """Turns a window of words into the encoder's inputs."""

    unknown: int
    mask: int

    def __init__(self) -> None:
        self.of = lru_cache(maxsize=100_000)(self._split)

    @abstractmethod
    def _split(self, word: str) -> tuple[int, ...]: ...

    @abstractmethod
    def encode(self, words: Sequence[str], starts: Flags, paragraphs: Flags) -> dict[str, Ints]:
        """`starts` and `paragraphs` mark the words that are known to open one."""

    def windows(
        self, words: Sequence[str], cuts: Flags, size: int, longest: int
    ) -> Iterator[slice]:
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
            if offsets[end] - offsets[start] > longest:
                end = int(np.searchsorted(offsets, offsets[start] + size))
            yield slice(start, end)
            start = end


class WordPieces(Pieces):
    """BERT's, uncased. Letter case and sentence starts go in beside them, as shapes."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        pieces = (folder / "pieces.txt").read_text(encoding="utf-8").split("\n")
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self.unknown, self.mask = self._ids["[UNK]"], self._ids["[MASK]"]

    def _split(self, word: str) -> tuple[int, ...]:
        letters = unicodedata.normalize("NFD", plain(word[:60]).lower())
        bare = "".join(c for c in letters if unicodedata.category(c) not in _UNSEEN)
        ids = [piece for part in _PART.findall(bare) for piece in self._longest_first(part)]
        return tuple(ids[:MOST_PIECES_A_WORD]) or (self.unknown,)

    def _longest_first(self, rest: str) -> list[int]:
        ids: list[int] = []
        while rest:
            prefix = "##" if ids else ""
            size = next((n for n in range(len(rest), 0, -1) if prefix + rest[:n] in self._ids), 0)
            if not size:
                return [self.unknown]
            ids.append(self._ids[prefix + rest[:size]])
            rest = rest[size:]
        return ids

    def encode(self, words: Sequence[str], starts: Flags, paragraphs: Flags) -> dict[str, Ints]:
        pieces = [self.of(word) for word in words]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
        last = sizes.cumsum()
        first = last - sizes + 1
        opening, closing = self._ids["[CLS]"], self._ids["[SEP]"]
        ids = np.array([opening, *chain.from_iterable(pieces), closing], np.int64)
        shapes = np.full(len(ids), CONTINUATION, np.int64)
        shapes[first] = np.fromiter(map(_shape, words), np.int64, len(words)) + 4 * starts
        return {"pieces": ids, "shapes": shapes, "first_piece": first, "last_piece": last}


def _shape(word: str) -> int:
    if not word[:1].isupper():
        return LOWER
    return UPPER if len(word) > 1 and word.isupper() else TITLE


class BytePairs(Pieces):
    """RoBERTa's. They keep letter case, and spell out spaces and line breaks."""

    MOST = 512  # positions that the encoder has

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
        merges = (folder / "merges.txt").read_text(encoding="utf-8").splitlines()[1:]
        self._ranks = {tuple(line.split()): rank for rank, line in enumerate(merges)}
        self.unknown, self.mask = self._ids["<unk>"], self._ids["<mask>"]
        # The vocabulary writes each unprintable byte as a letter from U+0100 on.
        hidden = (byte for byte in range(256) if byte == 32 or not chr(byte).isprintable())
        self._letters = {byte: 256 + number for number, byte in enumerate(hidden)}
        self._typed = lru_cache(maxsize=100_000)(self._merge)

    def _split(self, word: str) -> tuple[int, ...]:
        return self._typed(" " + plain(word[:60]))

    def _merge(self, typed: str) -> tuple[int, ...]:
        ids: list[int] = []
        for run in _RUN.findall(typed):
            parts = list(run.encode(errors="replace").decode("latin-1").translate(self._letters))
            while known := [
                (self._ranks[p], n) for n, p in enumerate(pairwise(parts)) if p in self._ranks
            ]:
                _, at = min(known)
                parts[at : at + 2] = [parts[at] + parts[at + 1]]
            ids += (self._ids[part] for part in parts)
        return tuple(ids[:MOST_PIECES_A_WORD]) or (self.unknown,)

    def encode(self, words: Sequence[str], starts: Flags, paragraphs: Flags) -> dict[str, Ints]:
        ids, first, last = [self._ids["<s>"]], [], []
        spare = self.MOST - 2 - sum(len(self.of(word)) for word in words)
        for index, space in enumerate(spaced(words, starts.tolist())):
            usual = self.of(words[index])
            line_break = [self._ids["\n".translate(self._letters)]] * bool(
                index and paragraphs[index]
            )
            own = usual if space else self._typed(plain(words[index][:60]))
            # Windows are measured in the usual pieces, so what is added must find room.
            if (added := len(line_break) + len(own) - len(usual)) > spare:
                line_break, own, added = [], usual, 0
            spare -= added
            first.append(len(ids) + len(line_break))
            ids += [*line_break, *own]
            last.append(len(ids) - 1)
        columns = {"pieces": [*ids, self._ids["</s>"]], "first_piece": first, "last_piece": last}
        return {name: np.array(values, np.int64) for name, values in columns.items()}


KINDS_OF_PIECES: dict[str, Callable[[Path], Pieces]] = {
    "word-pieces": WordPieces,
    "byte-pairs": BytePairs,
}
