"""A block of anaphors, each beside its candidate antecedents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from cocktail.analysis.analyser import Analysis
from cocktail.arrays import Flags, Floats, Ints, number
from cocktail.english import lexicon, tags
from cocktail.heuristics.traits import capitalised
from cocktail.networks.features import NEAR, WIDTH, Overlap, pair_features

# One word for each anaphor, with a bit for each candidate; the nearest is the lowest.
Masks: TypeAlias = NDArray[np.uint64]
Value = TypeVar("Value", bound=np.generic)
_CONTRASTING = frozenset().union(*lexicon.CONTRASTS)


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
    first_of_name: Ints  # the name of one word that its own begins with
    defined_as: Ints  # for a use of a defined term, the name of what it was defined as
    opening: Ints
    abbreviated: Flags
    capitalised: Flags
    governor: Ints  # the word that its head depends on
    first_conjunct: Ints  # the word that its governor is conjoined to, or -1
    before_conjunction: Ints  # the "Ada" of "Ada and her dog", or -1
    contrasts: list[Ints]  # for each row of contrasting words that the text uses, its own or -1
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
        opens_conjunct = (
            words.attached_as("cc")[mentions.anchor - 1] & words.attached_as("conj")[governor]
        )
        opens_conjunct &= words.tagged(tags.NOUN)[words.reading.head[governor]]
        names = [name and (name.words, name.number) for name in mentions.names]
        owner = words.child(words.attached_as("nmod:poss"))
        bearer = np.append(np.where(words.among(frozenset({"name"})), owner, -1), -1)
        openings = [name and (name.words[:1], "") for name in mentions.names]
        whole, opening = number([*names, *openings]).reshape(2, -1)
        name_at = np.full(len(words) + 1, -1, np.int32)
        name_at[mentions.head] = whole
        return cls(
            lemma=np.array([ids[lemma] for lemma in mentions.lemmas], np.int32),
            related=related,
            descriptions=word_ids[np.array(said)],
            verb=number(words.lower[word][:5] for word in governor.tolist()),
            name=whole,
            first_of_name=opening,
            defined_as=name_at[analysis.defined],
            opening=number(words.lower[word] for word in mentions.first.tolist()),
            abbreviated=np.array([words.forms[w].isupper() for w in mentions.head.tolist()], bool),
            capitalised=capitalised(analysis),
            governor=governor,
            first_conjunct=np.where(
                words.attached_as("conj")[governor], words.reading.head[governor], -1
            ),
            before_conjunction=np.where(opens_conjunct, mentions.anchor - 2, -1),
            contrasts=list(_contrasts(analysis)),
            bearer=bearer[analysis.grammar.predicated_of],
        )


def _contrasts(analysis: Analysis) -> Iterator[Ints]:
    words, heads = analysis.words, analysis.mentions.head
    modifiers = np.flatnonzero(words.attached_as("amod compound") & words.among(_CONTRASTING))
    for row in lexicon.CONTRASTS:
        used = {n: row.index(words.lower[n]) for n in modifiers.tolist() if words.lower[n] in row}
        if len(set(used.values())) > 1:
            by_noun = np.full(len(words), -1, np.int8)
            by_noun[words.reading.head[list(used)]] = list(used.values())
            yield by_noun[heads]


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
        for name in ("_places", "_listed", "_overlap", "shared", "present", "known"):
            vars(self).pop(name, None)

    @cached_property
    def known(self) -> dict[str, Flags]:
        return {}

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
        """The log odds of each candidate as the antecedent and, last, of none."""
        analysis = self.analysis
        tuning = analysis.assumed.tuning(analysis.words.network)
        correction = tuning and tuning.corrections.get("given" if analysis.given else "predicted")
        if not correction:
            return self._scored()[0]
        scores, of_pair, of_anaphor = self.network_view()
        scores[:, :-1][self.present] += correction.of_values(of_pair)
        scores[:, -1] += correction.of_values(of_anaphor, of_pair.shape[1])
        return scores

    def network_view(self) -> tuple[Floats, Floats, Floats]:
        """The untuned scores, with what a tuning may weigh of each pair and of each anaphor."""
        scores, hidden, features = self._scored()
        reading, anchors = self.analysis.words.reading, self.analysis.mentions.anchor
        later, opening = reading.later_chance[anchors], reading.opening_chance[anchors]
        j, own = self._listed[1], anchors[self.rows]
        chained = np.log(later[j] + opening[j] + 1e-3)
        of_pair = np.column_stack([hidden, features.T, scores[:, :-1][self.present], chained])
        known = logit(later[self.rows].clip(1e-3, 1 - 1e-3))
        return scores, of_pair, np.column_stack([reading.vectors[own], known, np.ones_like(known)])

    def _scored(self) -> tuple[Floats, Floats, Floats]:
        analysis, (i, j) = self.analysis, self._listed
        recent = max(self.rows.start - NEAR, 0)
        used = np.append(np.unique(j[j < recent]), np.arange(recent, self.rows.stop))
        local = np.zeros(self.rows.stop, np.int64)
        local[used] = np.arange(len(used))
        scores = np.full((len(self.candidates), WIDTH + 1), -1e4, np.float32)
        vectors = analysis.words.reading.vectors[analysis.mentions.anchor[used]]
        features = pair_features(analysis.spans, i, j, self._overlap)
        scores[:, :-1][self.present], alone, hidden = analysis.words.network.score_pairs(
            vectors, analysis.scheme, analysis.given, local[i], local[j], features
        )
        scores[:, -1] = alone[-len(scores) :]
        return scores, hidden, features
