"""The network's view of mentions, as a model's tuning corrects it for one domain."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit

from cocktail.analysis.words import Words
from cocktail.arrays import Floats, Ints, number, softmax_in_runs
from cocktail.english import tags
from cocktail.networks.features import stem
from cocktail.networks.tuning import Correction, Tuning

_POSSIBLE = 0.01  # the network's chance of a mention, over which any word is looked at again
_AT_ONCE = 4096  # anchors, so that a book takes little memory
_DEEPEST = 12  # a predicted parse may hold a cycle


class Edges(NamedTuple):
    """A row for each word at which a mention might start, or end."""

    anchor: Ints
    edge: Ints
    odds: Floats  # as the network has them
    signs: list[list[str]]


class Doubts:
    """The judgements that a tuning may correct, and the signs that it may go by."""

    def __init__(self, words: Words) -> None:
        self._words = words
        reading = words.reading
        self.anchors: Ints = np.flatnonzero(
            words.tagged(tags.NOUN) | (reading.mention_chance > _POSSIBLE)
        )
        opening, later = reading.opening_chance[self.anchors], reading.later_chance[self.anchors]
        self.odds = {
            "chained": _odds(opening + later),
            "later": _odds(later / (opening + later + 1e-9)),
        }

    def values(self, rows: Ints) -> Floats:
        """For some anchors: the vectors of each, of its first word and of the word after it."""
        reading, anchors = self._words.reading, self.anchors[rows]
        places = anchors, reading.first[anchors], reading.last[anchors] + 1
        vectors = (reading.vectors.take(words, 0, mode="clip") for words in places)
        odds = (each[rows] for each in (*self.odds.values(), self._usual))
        return np.column_stack([*vectors, *odds]).astype(np.float32)

    def corrected(self, name: str, correction: Correction) -> Floats:
        parts = np.array_split(np.arange(len(self.anchors)), len(self.anchors) // _AT_ONCE + 1)
        of_values = np.concatenate([correction.of_values(self.values(rows)) for rows in parts])
        chances: Floats = expit(self.odds[name] + of_values + correction.of_signs(self.signs))
        return chances

    @cached_property
    def _usual(self) -> Floats:
        """What the network makes of the same word, all through the text."""
        word = number(self._words.lower[n] for n in self.anchors.tolist())
        means: Floats = np.bincount(word, self.odds["chained"]) / (np.bincount(word) + 1)
        return means[word]

    @cached_property
    def signs(self) -> list[list[str]]:
        """For each anchor. Whether its words come again tells most, and is past any window."""
        words, (first, last) = self._words, self._own.values()
        stems = [stem(form) for form in words.forms]
        anchors = self.anchors.tolist()
        phrases = {
            "word": [stems[n] for n in anchors],
            "form": [words.lower[n] for n in anchors],
            "phrase": [" ".join(words.lower[max(first[n], n - 6) : n + 1]) for n in anchors],
            "whole": [self._phrase(first[n], last[n]) for n in anchors],
        }
        rows = [
            [
                *("any", f"word {stems[n]}", f"tag {words.tags[n]}", f"as {words.relations[n]}"),
                *(f"opens {words.tags[first[n]]}", f"before {self._tag(n + 1)}"),
                *(f"after {words.lower[n - 1]}", f"shape {_shape(words.forms[n])}"),
                f"of {stems[words.heads[n]]}",
                f"{words.tags[n]} as {words.relations[n]} of {words.tags[words.heads[n]]}",
            ]
            for n in anchors
        ]
        for name, each in phrases.items():
            places = defaultdict(list)
            for row, phrase in enumerate(each):
                places[phrase].append(row)
            for row, phrase in enumerate(each):
                before = bisect_left(places[phrase], row)
                after = len(places[phrase]) - before - 1
                again = f"{name} {min(before.bit_length(), 3)} {min(after.bit_length(), 3)} times"
                bare = first[anchors[row]] == anchors[row]
                rows[row] += again, f"{again}, {'bare' if bare else 'modified'} {rows[row][3]}"
        return rows

    def edges(self, side: Literal["first", "last"]) -> Edges:
        """The network's own choice, the anchor itself, and the far end of each dependent."""
        words, step = self._words, -1 if side == "first" else 1
        chosen = self._own[side]
        sure = _odds(words.reading.extent_chance).tolist()
        rows = []
        for anchor in self.anchors.tolist():
            dependents = [n for n in self._dependents[anchor] if (n - anchor) * step > 0][::step]
            reach = [anchor, *(self._reach[side][n] for n in dependents)]
            left_out = [*(words.relations[n] for n in dependents), "nothing"]
            options = {chosen[anchor]: "unparsed"} | dict(zip(reach, left_out, strict=True))
            for edge, rest in options.items():
                signs = list(self._edge_signs(anchor, edge, step, rest, chosen[anchor]))
                odds = max(sure[anchor], 0) + 1 if edge == chosen[anchor] else 0
                rows.append((anchor, edge, odds, signs))
        anchors, edges, odds, listed = zip(*rows, strict=True)
        return Edges(np.array(anchors), np.array(edges), np.array(odds, np.float32), list(listed))

    def _edge_signs(self, anchor: int, edge: int, step: int, rest: str, own: int) -> Iterator[str]:
        words, beyond = self._words, edge + step
        place = "own" if edge == own else "longer" if (edge - own) * step > 0 else "shorter"
        outside = words.lower[beyond] if 0 <= beyond < len(words) else ""
        yield from (place, f"{place}, leaves {rest}", f"{place}, leaves {rest} {self._tag(beyond)}")
        yield from (f"inside {words.tags[edge]}", f"outside {outside}", f"edge {words.lower[edge]}")
        low, high = sorted((edge, self._own["last" if step < 0 else "first"][anchor]))
        others = self._phrases[self._phrase(low, high)] - (edge == own)
        yield f"{place}, found {min(others.bit_length(), 3)} times more"
        yield f"between {words.tags[edge]} {self._tag(beyond)}"
        yield f"{abs(edge - anchor).bit_length()} long"
        yield f"{'bare' if edge == anchor else 'long'} {stem(words.forms[anchor])}"

    @cached_property
    def _own(self) -> dict[str, list[int]]:
        return {side: getattr(self._words.reading, side).tolist() for side in ("first", "last")}

    @cached_property
    def _phrases(self) -> Counter[str]:
        first, last = self._own.values()
        return Counter(self._phrase(first[n], last[n]) for n in self.anchors.tolist())

    def _phrase(self, first: int, last: int) -> str:
        first += first < last and self._words.tags[first] in tags.DETERMINER
        return " ".join(self._words.lower[first : min(last, first + _DEEPEST) + 1])

    def _tag(self, word: int) -> str:
        return self._words.tags[word] if 0 <= word < len(self._words) else ""

    @cached_property
    def _dependents(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for word, head in enumerate(self._words.heads):
            found[head] += [word] * (self._words.relations[word] != "punct")
        return found

    @cached_property
    def _reach(self) -> dict[str, list[int]]:
        """The first and the last word of what depends on each word."""
        head = self._words.reading.head
        low, high = np.arange(len(head)), np.arange(len(head))
        marks = self._words.attached_as("punct") & ~self._words.among(frozenset("()[]"))
        for _ in range(_DEEPEST):
            np.minimum.at(low, head[~marks], low[~marks])
            np.maximum.at(high, head[~marks], high[~marks])
        return {"first": low.tolist(), "last": high.tolist()}


def tuned(words: Words, tuning: Tuning) -> Words:
    doubts, corrections, reading = Doubts(words), tuning.corrections, words.reading
    anchors = doubts.anchors
    if not len(anchors) or not {"chained", "later", "first", "last"} <= corrections.keys():
        return words
    chained = doubts.corrected("chained", corrections["chained"])
    later = doubts.corrected("later", corrections["later"])
    before = (reading.opening_chance + reading.later_chance)[anchors]
    lone = ((reading.mention_chance[anchors] - before) / (1 - before + 1e-6)).clip(0, 1)
    new: dict[str, Any] = {"opening_chance": chained * (1 - later), "later_chance": chained * later}
    new |= {"mention_chance": chained + (1 - chained) * lone, "extent_chance": 1.0}
    for side in ("first", "last"):
        edges = doubts.edges(side)
        chances = softmax_in_runs(
            edges.odds + corrections[side].of_signs(edges.signs), edges.anchor
        )
        best = np.lexsort((-chances, edges.anchor))[edges.anchor.searchsorted(anchors)]
        new |= {side: edges.edge[best], "extent_chance": new["extent_chance"] * chances[best]}
    arrays = {name: getattr(reading, name).copy() for name in new}
    for name, values in new.items():
        arrays[name][anchors] = values
    return replace(words, reading=replace(reading, **arrays))


def _odds(chances: Floats) -> Floats:
    odds: Floats = logit(chances.clip(1e-3, 1 - 1e-3))
    return odds


def _shape(form: str) -> str:
    return "".join(sorted({"A" if c.isupper() else "0" if c.isdigit() else "a" for c in form[1:]}))
