"""A block of anaphors, each beside its candidate antecedents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Flags, Floats, Ints, number
from cocktail.networks.features import NEAR, WIDTH, Overlap, pair_features

# One word for each anaphor, with a bit for each candidate; the nearest is the lowest.
Masks: TypeAlias = NDArray[np.uint64]
Value = TypeVar("Value", bound=np.generic)


def pack(flags: Flags) -> Masks:
    return np.packbits(flags, axis=1, bitorder="little").view("<u8")[:, 0]


def unpack(masks: Masks) -> Flags:
    return np.unpackbits(masks[:, None].view(np.uint8), axis=1, bitorder="little").view(bool)


@dataclass(eq=False)
class Vocabulary:
    """The words that pair predicates compare, as numbers, by mention."""

    lemma: Ints
    related: Ints  # rows of WordNet's related nouns, padded with -1
    descriptions: Ints  # rows of the nouns said of it: its appositive, predicate and title
    verb: Ints
    name: Ints
    opening: Ints
    abbreviated: Flags
    governor: Ints  # the word that its head depends on
    first_conjunct: Ints  # the word that its governor is conjoined to, or -1
    bearer: Ints  # the "her" of "her name was Ada", or -1

    @classmethod
    def of(cls, analysis: Analysis) -> "Vocabulary":
        mentions, words = analysis.mentions, analysis.words
        ids = {lemma: n for n, lemma in enumerate(dict.fromkeys(mentions.lemmas))}
        related = np.full((3, len(mentions)), -1, np.int32)
        for index, nouns in enumerate(mentions.related):
            if nouns and (used := [ids[noun] for noun in nouns if noun in ids][:3]):
                related[: len(used), index] = used
        predicate = np.full(len(words) + 1, -1, np.int32)
        predicate[analysis.grammar.predicated_of] = mentions.head
        beside = words.child(words.attached_as("appos"))[mentions.head]
        said = (
            np.maximum(beside, analysis.grammar.apposed_to),
            predicate[mentions.head],
            words.child(words.attached_as("nmod:desc compound"))[mentions.head],
        )
        word_ids = np.array([*(ids.get(word, -1) for word in words.lower), -1], np.int32)
        governor = words.reading.head[mentions.head]
        owner = words.child(words.attached_as("nmod:poss"))
        bearer = np.append(np.where(words.among(frozenset({"name"})), owner, -1), -1)
        return cls(
            np.array([ids[lemma] for lemma in mentions.lemmas], np.int32),
            related,
            word_ids[np.array(said)],
            number(words.lower[word][:5] for word in governor.tolist()),
            number(name and name.words for name in mentions.names),
            number(words.lower[word] for word in mentions.first.tolist()),
            np.array([words.forms[word].isupper() for word in mentions.head.tolist()], bool),
            governor,
            np.where(words.attached_as("conj")[governor], words.reading.head[governor], -1),
            bearer[analysis.grammar.predicated_of],
        )


@dataclass(eq=False)
class Pairs:
    analysis: Analysis
    vocabulary: Vocabulary
    rows: slice
    candidates: Ints

    def anaphor(self, values: NDArray[Value]) -> NDArray[Value]:
        return values[self.rows, None]

    def antecedent(self, values: NDArray[Value]) -> NDArray[Value]:
        return values.take(self._places)

    def same(self, values: NDArray[Any]) -> Flags:
        return self.matches(values, values)

    def matches(self, ours: NDArray[Any], theirs: NDArray[Any]) -> Flags:
        """Whether the anaphor's value is the antecedent's. A negative value matches nothing."""
        wanted = self.anaphor(ours)
        equal: Flags = np.where(wanted < 0, -2, wanted) == self.antecedent(theirs)
        return equal

    def release(self) -> None:
        """Forget the large arrays that only predicates need, once all have been evaluated."""
        for name in ("_places", "_listed", "_overlap", "shared", "present"):
            vars(self).pop(name, None)

    @cached_property
    def _places(self) -> Ints:
        return self.candidates.clip(0).astype(np.intp)

    @cached_property
    def present(self) -> Flags:
        return self.candidates >= 0

    @cached_property
    def sentences_apart(self) -> Ints:
        sentence = self.analysis.spans.sentence
        return self.anaphor(sentence) - self.antecedent(sentence)

    @cached_property
    def _listed(self) -> tuple[Ints, Ints]:
        return np.nonzero(self.present)[0] + self.rows.start, self._places[self.present]

    @cached_property
    def _overlap(self) -> Overlap:
        return Overlap.of(self.analysis.spans, *self._listed)

    @cached_property
    def shared(self) -> Ints:
        """How many content words the two share, and how many of those are head or name."""
        counts = np.zeros((2, *self.candidates.shape), np.int8)
        counts[0, self.present] = self._overlap.anaphor.sum(0, dtype=np.int8)
        counts[1, self.present] = self._overlap.shared_core
        return counts

    def scores(self) -> Floats:
        """The network's log odds of each candidate as the antecedent and, last, of none."""
        analysis, (i, j) = self.analysis, self._listed
        recent = max(self.rows.start - NEAR, 0)
        used = np.append(np.unique(j[j < recent]), np.arange(recent, self.rows.stop))
        local = np.zeros(self.rows.stop, np.int64)
        local[used] = np.arange(len(used))
        scores = np.full((len(self.candidates), WIDTH + 1), -1e4, np.float32)
        if len(i):
            vectors = analysis.words.reading.vectors[analysis.mentions.anchor[used]]
            features = pair_features(analysis.spans, i, j, self._overlap)
            scores[:, :-1][self.present], alone = analysis.words.network.score_pairs(
                vectors, analysis.scheme, analysis.given, local[i], local[j], features
            )
            scores[:, -1] = alone[-len(scores) :]
        return scores
