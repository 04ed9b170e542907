"""The losses against a corpus's own labels, each taken wherever a passage has them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from cocktail.english.heads import anchor_of
from cocktail.english.labels import ENTITY_TYPES, RELATIONS, SCHEMES, TAGS
from cocktail.networks.features import stem
from training import ties
from training.examples import Choice, Gold
from training.network import NEVER, STATUSES, USES_OF_IT
from training.passage import Extents, Passage

NO_LABEL = -100


@dataclass
class Labelled:
    passage: Passage

    def learn(self, random: Random, starts_told: bool, keep_syntax: bool) -> None:
        """With `keep_syntax`, a parser's own syntax counts as labels where there are none."""
        passage = self.passage
        self.example = example = passage.example
        self.network, self.words, self.scores = passage.network, passage.words, passage.scores
        self.losses = passage.losses
        if example.gold_syntax or keep_syntax:
            self._syntax()
        if example.gold_syntax and not starts_told:
            self._add("start", self.scores["start"], list(map(int, example.sentence_starts)))
        for scheme, golds in example.mentions.items():
            self._scheme(scheme, golds, random)
        if example.choice:
            personal = stem(example.words[example.choice.pronoun]) in ("he", "she")
            scheme = random.choice(["ontonotes", "ontonotes", "muc", *["litbank"] * personal])
            self._choice(example.choice, SCHEMES.index(scheme))

    def _add(self, name: str, scores: Tensor, labels: list[int] | Tensor) -> None:
        labels = torch.as_tensor(labels)
        loss = functional.cross_entropy(scores, labels, reduction="none")
        self.losses[name].append(loss[labels != NO_LABEL])

    def _syntax(self) -> None:
        example, network = self.example, self.network
        self._add("tag", self.scores["tag"], [TAGS.index(tag) for tag in example.tags])
        for window, (distances, apart) in zip(
            self.passage.windows, self.passage.geometry, strict=True
        ):
            syntax = network.syntax(self.words[window])
            heads = torch.tensor(example.heads[window]) - window.start
            outside = (heads < 0) | (heads >= len(heads))
            arcs = network.arc_scores(syntax, distances, apart)
            self._add("arc", arcs, heads.masked_fill(outside, NO_LABEL))
            relations = network.relation_scores(syntax, heads.clamp(0, len(heads) - 1))
            self._add("relation", relations, list(map(RELATIONS.index, example.relations[window])))

    def _anchor(self, first: int, last: int) -> int:
        return anchor_of(first, last, self.example.heads, self.example.relations)

    def _scheme(self, name: str, golds: list[Gold], random: Random) -> None:
        scheme = SCHEMES.index(name)
        longest_first = sorted(golds, key=lambda gold: gold.first - gold.last)
        by_anchor = dict(sorted({self._anchor(g.first, g.last): g for g in longest_first}.items()))
        sizes, seen = Counter(gold.chain for gold in by_anchor.values()), set()
        status, types = [0] * len(self.words), [NO_LABEL] * len(self.words)
        for anchor, gold in by_anchor.items():
            place = "later" if gold.chain in seen else "opening"
            status[anchor] = STATUSES.index("lone" if sizes[gold.chain] == 1 else place)
            seen.add(gold.chain)
            if gold.type:
                types[anchor] = ENTITY_TYPES.index(gold.type)
        self._add("status", self.passage.status[:, scheme], status)
        self._add("type", self.scores["type"], types)
        self._genders(by_anchor)
        extents = self._extents(scheme, by_anchor)
        chains = {anchor: gold.chain for anchor, gold in by_anchor.items()}
        given = random.random() < (0.6 if name == "ontonotes" else 0.2)
        if given:
            marked = [(anchor, gold.first, gold.last) for anchor, gold in by_anchor.items()]
            self._antecedents(2 * scheme + 1, marked, chains)
        if not given or name == "ontonotes":
            found = [extents[anchor] for anchor in self._anchors(scheme, chains)]
            self._antecedents(2 * scheme, found, chains)
        tied = self.network, self.passage.vectors, self.example, chains, self.passage.quotation
        if name == "muc":
            self._uses_of_it(by_anchor)
            self.losses["member"] += ties.member_losses(*tied)
        if name == "litbank":
            self.losses["speaker"] += ties.speaker_losses(*tied)

    def _uses_of_it(self, by_anchor: dict[int, Gold]) -> None:
        """An "it" that GUM leaves unmarked is nothing; one in a verb's chain is an event."""
        example = self.example
        clauses = {
            gold.chain for anchor, gold in by_anchor.items() if example.tags[anchor][0] == "V"
        }
        labels = [NO_LABEL] * len(example.words)
        for word in (n for n, form in enumerate(example.words) if form.lower() == "it"):
            gold = by_anchor.get(word)
            use = "nothing" if not gold else "event" if gold.chain in clauses else "thing"
            labels[word] = USES_OF_IT.index(use)
        self._add("it", self.scores["it"], labels)

    def _anchors(self, scheme: int, needed: dict[int, int]) -> list[int]:
        chances = 1 - self.passage.status[:, scheme].detach().softmax(1)[:, 0]
        return sorted({*self.passage.likely(chances, scheme), *needed})

    def _genders(self, by_anchor: dict[int, Gold]) -> None:
        """A name takes the gender of the pronouns in its chain."""
        pronouns: dict[int, set[str]] = defaultdict(set)
        for anchor, gold in by_anchor.items():
            pronouns[gold.chain] |= {stem(self.example.words[anchor])} & {"he", "she"}
        labels = [NO_LABEL] * len(self.words)
        for anchor, gold in by_anchor.items():
            if self.example.tags[anchor] == "NNP" and len(pronouns[gold.chain]) == 1:
                labels[anchor] = int("she" in pronouns[gold.chain])
        if not self.example.swapped:
            self._add("gender", self.scores["gender"], labels)

    def _extents(self, scheme: int, by_anchor: dict[int, Gold]) -> Extents:
        """Learn the extents of the gold mentions, and predict one for every word."""
        passage = self.passage
        predicted: Extents = []
        windows = passage.windows, passage.geometry, passage.extent_scores(scheme)
        for window, (_, apart), both in zip(*windows, strict=True):
            anchors = range(window.start, window.stop)
            for side, scores in enumerate(both):
                labels = [NO_LABEL] * len(anchors)
                for row, anchor in enumerate(anchors):
                    edge = (
                        (by_anchor[anchor].first, by_anchor[anchor].last)[side]
                        if anchor in by_anchor
                        else -1
                    )
                    if edge in anchors and not apart[row, edge - window.start]:
                        labels[row] = edge - window.start
                self._add("extent", scores, labels)
            edges = [(scores.argmax(1) + window.start).tolist() for scores in both]
            predicted += zip(anchors, *edges, strict=True)
        return predicted

    def _antecedents(self, mode: int, extents: Extents, chains: dict[int, int]) -> None:
        if len(extents) < 2:
            return
        scores = self.passage.options(mode, self.passage.pairs(extents))
        chain = torch.tensor([chains.get(anchor, -1 - anchor) for anchor, _, _ in extents])
        right = (chain[None] == chain[:, None]) & (scores[:, :-1] > NEVER)
        options = scores.log_softmax(1)
        right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
        self.losses["antecedent"].append(-options.masked_fill(~right, NEVER).logsumexp(1))

    def _choice(self, choice: Choice, scheme: int) -> None:
        """Only two names are labelled, so other pronouns and nouns stay out of the contest."""
        words = self.example.words
        names = {self._phrase_anchor(first, last): right for first, last, right in choice.names}
        anchors = self._anchors(scheme, dict.fromkeys([choice.pronoun, *names], 0))
        extents = self._extents(scheme, {})
        pairs = self.passage.pairs([extents[anchor] for anchor in anchors])
        both = self.passage.options(2 * scheme, pairs)
        scores, alone = both[:, :-1], both[:, -1]
        row = anchors.index(choice.pronoun)
        options = torch.maximum(scores[row], scores[:, row])
        verdict = {words[w]: right for a, b, right in choice.names for w in range(a, b + 1)}
        right: list[int] = []
        wrong: list[int] = []
        for column, anchor in enumerate(anchors):
            if anchor in names or (words[anchor] in verdict and self.example.tags[anchor] == "NNP"):
                (right if names.get(anchor, verdict.get(words[anchor])) else wrong).append(column)
            elif self.example.tags[anchor] == "NNP" and any(names.values()):
                wrong.append(column)
        others = [column for column in range(len(anchors)) if column not in wrong]
        if not right:
            self._prefer(torch.cat([options[others], alone[row, None]]), options[wrong])
        elif (name := min(right)) > row:  # "In her youth, Ada": the name takes the pronoun up
            self._prefer(torch.cat([scores[row, others], alone[row, None]]), scores[row, wrong])
            self._prefer(
                scores[name, row, None], torch.cat([scores[name, wrong], alone[name, None]])
            )
        else:
            self._prefer(options[right], torch.cat([options[wrong], alone[row, None]]))
        if not self.example.swapped and stem(words[choice.pronoun]) in ("he", "she"):
            gender = int(stem(words[choice.pronoun]) == "she")
            for anchor in (
                anchor
                for anchor, right in names.items()
                if right and self.example.tags[anchor] == "NNP"
            ):
                self._add("gender", self.scores["gender"][anchor, None], [gender])

    def _prefer(self, good: Tensor, bad: Tensor) -> None:
        if len(bad) and good.max() > NEVER:
            loss = functional.softplus(bad.logsumexp(0) - good.logsumexp(0))
            self.losses["choice"].append(loss[None])

    def _phrase_anchor(self, first: int, last: int) -> int:
        """GAP marks the bare name, where a mention takes in the noun that it stands beside."""
        anchor = self._anchor(first, last)
        return (
            self.example.heads[anchor]
            if self.example.relations[anchor] in ("appos", "flat")
            else anchor
        )
