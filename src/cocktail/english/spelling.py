"""How words are typed: their typographic variants, and the spaces between them."""

from collections.abc import Iterator, Sequence

_PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "…": "..."})
_TREEBANK = {"``": '"', "''": '"', "--": "—"}
_LEANS_LEFT = frozenset(". , ; : ! ? % ) ] } ” ’ '' ... … 's 're 've 'll 'd 'm n't".split())
_LEANS_RIGHT = frozenset("( [ { “ ‘ `` $ £ #".split())
_LEANS_BOTH_WAYS = frozenset({"-", "/"})


def plain(word: str) -> str:
    """One spelling for the typographic variants of a word."""
    return _TREEBANK.get(word) or (word if word.isascii() else word.translate(_PLAIN))


def spaced(words: Sequence[str], starts: Sequence[bool]) -> Iterator[bool]:
    """Whether a typist puts a space before each word, so tokenised text reads as raw text does."""
    leaning = quoting = False
    for index, word in enumerate(words):
        left = word in _LEANS_LEFT or plain(word).lower() in _LEANS_LEFT or word == "'"
        right = word in _LEANS_RIGHT
        if word == '"':
            ends = index + 1 == len(words) or starts[index + 1]
            right = quoting = not ends and (starts[index] or not quoting)
            left = not right
        both = word in _LEANS_BOTH_WAYS
        yield bool(starts[index]) or not (leaning or left or both)
        leaning = right or both
