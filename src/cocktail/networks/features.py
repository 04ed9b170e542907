"""Candidate pairs of mentions, and the plain facts about them that the network is shown.

Pairs come from a bounded window and from an index by word, never from all pairs.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cocktail.arrays import Flags, Floats, Ints, number, rank_in_run
from cocktail.english.pronouns import PRONOUNS
from cocktail.english.spelling import plain
from cocktail.english.tags import CONTENT, DETERMINER, POSSESSIVE_ENDING, PROPER_NOUN

NEAR = 48  # mentions
WIDTH = 64  # candidates in all, so that a row of flags fits one machine word
SAME_WORD = 6  # earlier mentions for each word that the index looks up
CORE, TERMS = 4, 8
_UNCOUNTED = DETERMINER | POSSESSIVE_ENDING  # when two mentions' words are compared


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Lower case, with a pronoun's forms made one and a plural -s dropped."""
    lower = plain(word).lower()
    if word != "US" and lower in PRONOUNS:
        return PRONOUNS[lower].family
    return lower.removesuffix("s").replace(".", "") or lower


@dataclass(frozen=True)
class Spans:
    """Mentions in the order of their anchors, as arrays. Equal words have equal numbers."""

    anchor: Ints
    first: Ints
    last: Ints
    governor: Ints
    sentence: Ints
    speaker: Ints
    quotation: Ints
    head: Ints
    text: Ints
    initials: Ints
    terms: Ints  # TERMS rows of content words, padded with -1; the head or the name comes first
    core_size: Ints  # how many of those make up the head or the name

    @classmethod
    def describe(
        cls,
        extents: Sequence[tuple[int, int, int]],
        words: Sequence[str],
        tags: Sequence[str],
        *,
        heads: Ints,
        sentence: Ints,
        speaker: Ints,
        quotation: Ints,
    ) -> "Spans":
        """`extents` holds (anchor, first, last); the other arguments are by word."""
        anchor, first, last = np.array(extents, np.int32).reshape(-1, 3).T.copy()
        terms: list[str | None] = []
        cores, texts, initials = [], [], []
        for middle, start, end in extents:
            nearby = range(max(start, middle - 8), min(end, middle + 12) + 1)
            core = _core(middle, nearby, tags)
            rest = (word for word in nearby if word not in core and tags[word] in CONTENT)
            stems = list(dict.fromkeys(stem(words[word]) for word in (*core, *rest)))[:TERMS]
            terms += stems + [None] * (TERMS - len(stems))
            cores.append(min(len(core), len(stems)))
            kept = (word for word in nearby if word == middle or tags[word] not in _UNCOUNTED)
            texts.append(" ".join(words[word] for word in kept).lower())
            initials.append(_initials([words[word] for word in nearby], words[middle]))
        numbered = number(terms).reshape(-1, TERMS).T.copy()
        return cls(
            anchor=anchor,
            first=first,
            last=last,
            governor=heads[anchor],
            sentence=sentence[anchor],
            speaker=speaker[anchor],
            quotation=quotation[anchor],
            head=numbered[0],
            text=number(texts),
            initials=number(initials),
            terms=numbered,
            core_size=np.array(cores, np.int32),
        )

    @cached_property
    def size(self) -> Ints:
        sizes: Ints = np.count_nonzero(self.terms >= 0, axis=0)
        return sizes

    def cores(self) -> Iterator[list[int]]:
        for terms, size in zip(self.terms.T.tolist(), self.core_size.tolist(), strict=True):
            yield terms[:size]


def _core(anchor: int, span: range, tags: Sequence[str]) -> list[int]:
    core = [anchor]
    if tags[anchor] in PROPER_NOUN:
        for step in (1, -1):
            word = anchor + step
            while word in span and tags[word] in PROPER_NOUN and len(core) < CORE:
                core.append(word)
                word += step
    return core


def _initials(words: list[str], head: str) -> str | None:
    if head.isupper() and len(head) > 1 and len(words) < 3:
        return head.replace(".", "")
    letters = "".join(word[0] for word in words if word.istitle() and word != "The")
    return letters if len(letters) > 1 else None


def candidates(index_words: Iterable[Iterable[Hashable]]) -> Ints:
    """A row for each mention: its candidate antecedents from near to far, padded with -1.

    Where the index finds too many, a mention's first words have the first claim.
    """
    earlier: dict[Hashable, list[int]] = {}
    distant: dict[int, list[int]] = {}
    count = 0
    for mention, words in enumerate(index_words):
        count, edge = mention + 1, mention - NEAR
        far: list[int] = []
        for word in words:
            others = earlier.setdefault(word, [])
            if others and others[0] < edge:
                far += [other for other in others[: -SAME_WORD - 1 : -1] if other < edge]
            others.append(mention)
        if far:
            distant[mention] = sorted(list(dict.fromkeys(far))[: WIDTH - NEAR], reverse=True)
    rows = np.full((count, WIDTH), -1, np.int32)
    rows[:, :NEAR] = np.arange(count, dtype=np.int32)[:, None] - np.arange(
        1, NEAR + 1, dtype=np.int32
    )
    for mention, far in distant.items():
        rows[mention, NEAR : NEAR + len(far)] = far
    return rows.clip(-1, out=rows)


@dataclass(frozen=True)
class Overlap:
    """Which of the anaphor's terms the antecedent has, and the reverse: TERMS rows each."""

    anaphor: Flags
    antecedent: Flags
    shared_core: Ints

    @classmethod
    def of(cls, spans: Spans, i: Ints, j: Ints) -> "Overlap":
        ours, theirs = spans.terms.take(i, 1), spans.terms.take(j, 1)
        theirs[theirs < 0] = -2
        equal = ours[:, None] == theirs[None]
        place = np.arange(CORE)[:, None]
        in_core = (equal[:CORE, :CORE] & (place < spans.core_size[j])).any(1)
        shared = (in_core & (place < spans.core_size[i])).sum(0)
        return cls(equal.any(1), equal.any(0), shared)


_RANKS = np.searchsorted([2, 3, 4, 5, 7, 10, 15, 24, 36, NEAR + 1], np.arange(NEAR + 2), "right")
_WORDS = np.searchsorted([2, 3, 5, 9, 16, 32, 64, 128, 300], np.arange(301), "right")
_SENTENCES = np.searchsorted([1, 2, 3, 5, 9], np.arange(10), "right")
FEATURES = 64


def pair_features(spans: Spans, i: Ints, j: Ints, overlap: Overlap) -> Floats:
    """FEATURES rows, with a column for each pair of anaphor i and antecedent j."""
    size = spans.size
    same_head = spans.head[i] == spans.head[j]
    core_rank = rank_in_run(overlap.shared_core > 0, i)
    spoken = (spans.speaker[i] >= 0) & (spans.speaker[j] >= 0)
    same_speaker = spans.speaker[i] == spans.speaker[j]
    ours, theirs = spans.quotation[i], spans.quotation[j]
    covered = overlap.anaphor.sum(0) / size[i]
    covers = overlap.antecedent.sum(0) / size[j]
    facts = (
        same_head,
        same_head & (rank_in_run(same_head, i) == 0),
        spans.text[i] == spans.text[j],
        overlap.shared_core > 0,
        (overlap.shared_core > 0) & (core_rank == 0),
        overlap.shared_core > 1,
        overlap.shared_core == spans.core_size[i],
        overlap.shared_core == spans.core_size[j],
        overlap.anaphor[0],
        overlap.antecedent[0],
        covered,
        covered > 0,
        covered == 1,
        (covered == 1) & (size[i] > 1),
        covers,
        covers == 1,
        same_head & (covered < 1) & (covers < 1),
        (spans.initials[i] == spans.initials[j]) & (spans.initials[i] >= 0) & ~same_head,
        spans.anchor[i] <= spans.last[j],
        spans.anchor[j] >= spans.first[i],
        spans.first[i] - spans.last[j] == 2,
        spans.governor[i] == spans.governor[j],
        spans.governor[i] == spans.anchor[j],
        spans.governor[j] == spans.anchor[i],
        spoken & same_speaker,
        spoken & ~same_speaker,
        spoken & same_speaker & same_head,
        spoken & ~same_speaker & same_head,
        (ours >= 0) & (ours == theirs),
        (ours >= 0) & (theirs >= 0) & (ours != theirs),
        (ours >= 0) & (theirs < 0),
        (ours < 0) & (theirs >= 0),
        (ours != theirs) & same_head,
        np.minimum(size[i], 5) / 5,
        np.minimum(size[j], 5) / 5,
        spans.sentence[j] == 0,
        j == 0,
    )
    features = np.zeros((FEATURES, len(i)), np.float32)
    for row, fact in enumerate(facts):
        features[row] = fact
    row, pairs = len(facts), np.arange(len(i))
    for bands, distance in (
        (_RANKS, i - j),
        (_WORDS, spans.anchor[i] - spans.anchor[j]),
        (_SENTENCES, spans.sentence[i] - spans.sentence[j]),
    ):
        features[row + bands.take(distance, mode="clip"), pairs] = 1
        row += bands[-1] + 1
    return features
