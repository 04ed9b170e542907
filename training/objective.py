"""The losses of one training step, each taken wherever a passage has labels for it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.analysis.quotations import find_quotations
from cocktail.arrays import number
from cocktail.english.heads import key_of
from cocktail.english.labels import ENTITY_TYPES, RELATIONS, SCHEMES, STATUSES, TAGS
from cocktail.networks.features import Overlap, Spans, candidates, pair_features, stem
from cocktail.networks.pieces import MASK, Pieces
from training.examples import Choice, Example, Gold
from training.network import NEVER, Network, geometry

NO_LABEL = -100
FAST_BFLOAT = torch.cpu._is_avx512_bf16_supported()  # emulated, it is slower than float32
WEIGHTS = {"start": 3.0, "tag": 0.7, "type": 0.15, "gender": 0.05, "extent": 0.3, "status": 1.0}
WEIGHTS |= {"arc": 1.0, "relation": 1.0, "antecedent": 0.5, "choice": 0.25}
Losses = defaultdict[str, list[Tensor]]


def step_loss(
    network: Network, pieces: Pieces, batch: list[Example], random: Random
) -> dict[str, Tensor]:
    """The weighted mean of each loss over a batch."""
    inputs, windows, told = [], [], []
    for example in batch:
        starts = np.array(example.sentence_starts)
        cuts = list(pieces.windows(example.words, starts, random.randint(140, 240)))
        # Half the time the network is told every sentence start, as tokenised input tells it.
        told.append(random.random() < 0.5)
        known = starts if told[-1] else np.array(example.paragraph_starts) & (random.random() < 0.7)
        for cut in cuts:
            known[cut.start] = True
            inputs.append(pieces.encode(example.words[cut], known[cut]))
        windows.append(cuts)
    sizes = [len(window["pieces"]) for window in inputs]
    offsets = np.cumsum([0, *sizes])

    def joined(name: str, shift: bool = False) -> Tensor:
        parts = [x[name] + shift * offset for x, offset in zip(inputs, offsets, strict=False)]
        return torch.from_numpy(np.concatenate(parts))

    ids = joined("pieces")
    ids = ids.masked_fill((torch.rand(len(ids)) < 0.03) & (ids > 2100), MASK)
    # A filler window rounds the length up, because each new length compiles new kernels.
    sizes.append(64 - len(ids) % 64)
    ids, shapes = (functional.pad(values, (0, sizes[-1])) for values in (ids, joined("shapes")))
    places = torch.cat([torch.arange(size) for size in sizes])
    with torch.autocast("cpu", torch.bfloat16, enabled=FAST_BFLOAT):
        states = network.encoder(ids, shapes, places, sizes)
    words = network.words(states, joined("first_piece", True), joined("last_piece", True))
    losses: Losses = defaultdict(list)
    parts = words.split([len(example.words) for example in batch])
    for example, part, cuts, starts_told in zip(batch, parts, windows, told, strict=True):
        Passage(network, example, part, cuts, losses).learn(random, starts_told)
    merged = {name: torch.cat(values) for name, values in losses.items()}
    return {
        name: WEIGHTS[name] * values.sum() / max(len(values), 8) for name, values in merged.items()
    }


@dataclass
class Passage:
    network: Network
    example: Example
    words: Tensor
    windows: list[slice]
    losses: Losses

    def learn(self, random: Random, starts_told: bool) -> None:
        example = self.example
        self.sentence = torch.tensor(example.sentence_starts).cumsum(0) - 1
        self.geometry = [geometry(self.sentence[window]) for window in self.windows]
        self.scores = self.network.word_scores(self.words)
        self.status = self.scores["status"].view(-1, len(SCHEMES), len(STATUSES))
        self.mention_odds = 1 - self.status.detach().softmax(2)[:, :, 0]
        self.tags = [TAGS[tag] for tag in self.scores["tag"].argmax(1).tolist()]
        self._syntax()
        if example.tags:
            self._add("tag", self.scores["tag"], [TAGS.index(tag) for tag in example.tags])
            if not starts_told:
                self._add("start", self.scores["start"], list(map(int, example.sentence_starts)))
        if not example.mentions and not example.choice:
            return
        self.vectors = self.network.vector(self.words)
        for scheme, golds in example.mentions.items():
            self._scheme(SCHEMES.index(scheme), golds, random)
        if example.choice:
            self._choice(example.choice)

    def _add(self, name: str, scores: Tensor, labels: list[int] | Tensor) -> None:
        labels = torch.as_tensor(labels)
        loss = functional.cross_entropy(scores, labels, reduction="none")
        self.losses[name].append(loss[labels != NO_LABEL])

    def _syntax(self) -> None:
        example, network = self.example, self.network
        self.heads: list[int] = []
        self.relations: list[str] = []
        for window, (distances, apart) in zip(self.windows, self.geometry, strict=True):
            with torch.set_grad_enabled(bool(example.heads)):
                syntax = network.syntax(self.words[window])
                arcs = network.arc_scores(syntax, distances, apart)
                heads = arcs.argmax(1)
                self.heads += (heads + window.start).tolist()
                if example.heads:
                    heads = torch.tensor(example.heads[window]) - window.start
                    outside = (heads < 0) | (heads >= len(heads))
                    self._add("arc", arcs, heads.masked_fill(outside, NO_LABEL))
                relations = network.relation_scores(syntax, heads.clamp(0, len(heads) - 1))
                self.relations += [RELATIONS[label] for label in relations.argmax(1).tolist()]
                if example.heads:
                    labels = [RELATIONS.index(label) for label in example.relations[window]]
                    self._add("relation", relations, labels)

    def _key(self, first: int, last: int) -> int:
        """Corpora without syntax find their keys with the network's own parse."""
        example = self.example
        return key_of(first, last, example.heads or self.heads, example.relations or self.relations)

    def _scheme(self, scheme: int, golds: list[Gold], random: Random) -> None:
        longest_first = sorted(golds, key=lambda gold: gold.first - gold.last)
        by_key = dict(sorted({self._key(g.first, g.last): g for g in longest_first}.items()))
        sizes, seen = Counter(gold.chain for gold in by_key.values()), set()
        status, types = [0] * len(self.words), [NO_LABEL] * len(self.words)
        for key, gold in by_key.items():
            name = (
                "singleton"
                if sizes[gold.chain] == 1
                else "later"
                if gold.chain in seen
                else "first"
            )
            status[key] = STATUSES.index(name)
            seen.add(gold.chain)
            if gold.type:
                types[key] = ENTITY_TYPES.index(gold.type)
        self._add("status", self.status[:, scheme], status)
        self._add("type", self.scores["type"], types)
        self._genders(by_key)
        extents = self._extents(scheme, by_key)
        chains = {key: gold.chain for key, gold in by_key.items()}
        given = random.random() < (0.4 if scheme == 0 else 0.2)
        if given:
            self._antecedents(
                2 * scheme + 1, [(k, g.first, g.last) for k, g in by_key.items()], chains
            )
        if not given or scheme == 0:
            self._antecedents(2 * scheme, [extents[k] for k in self._keys(scheme, chains)], chains)

    def _keys(self, scheme: int, needed: dict[int, int]) -> list[int]:
        odds = self.mention_odds[:, scheme]
        best = odds.topk(int(len(odds) * 0.33))
        return sorted({*best.indices[best.values > (0.25 if scheme else 0.04)].tolist(), *needed})

    def _genders(self, by_key: dict[int, Gold]) -> None:
        """A name takes the gender of the pronouns in its chain."""
        pronouns = defaultdict(set)
        for key, gold in by_key.items():
            pronouns[gold.chain] |= {stem(self.example.words[key])} & {"he", "she"}
        labels = [NO_LABEL] * len(self.words)
        for key, gold in by_key.items():
            if self.tags[key] == "NNP" and len(pronouns[gold.chain]) == 1:
                labels[key] = int("she" in pronouns[gold.chain])
        if not self.example.swapped:
            self._add("gender", self.scores["gender"], labels)

    def _extents(self, scheme: int, by_key: dict[int, Gold]) -> list[tuple[int, int, int]]:
        """Learn the extents of the gold mentions, and predict one for every word."""
        predicted = []
        for window, (distances, apart) in zip(self.windows, self.geometry, strict=True):
            both = self.network.extent_scores(
                self.words[window], torch.tensor([scheme]), distances, apart
            )
            keys = range(window.start, window.stop)
            for side, scores in enumerate(both):
                labels = [NO_LABEL] * len(keys)
                for row, key in enumerate(keys):
                    edge = by_key[key][side] if key in by_key else -1
                    if edge in keys and not apart[row, edge - window.start]:
                        labels[row] = edge - window.start
                self._add("extent", scores, labels)
            edges = [(scores.argmax(1) + window.start).tolist() for scores in both]
            predicted += zip(keys, *edges, strict=True)
        return predicted

    def _pair_scores(self, mode: int, extents: list[tuple[int, int, int]]) -> tuple[Tensor, Tensor]:
        """A square of scores, by anaphor and antecedent, and the scores for having none."""
        example = self.example
        starts, paragraphs = np.array(example.sentence_starts), np.array(example.paragraph_starts)
        spans = Spans.describe(
            extents,
            example.words,
            self.tags,
            heads=np.array(self.heads),
            sentence=self.sentence.numpy(),
            speaker=number(example.speakers),
            quotation=find_quotations(example.words, starts, paragraphs),
        )
        rows = candidates(spans.cores())
        i, j = np.nonzero(rows >= 0)[0], rows[rows >= 0].astype(np.int64)
        features = torch.from_numpy(pair_features(spans, i, j, Overlap.of(spans, i, j)))
        pairs = torch.from_numpy(i), torch.from_numpy(j)
        vectors = self.vectors[torch.from_numpy(spans.key).long()]
        scores, alone = self.network.antecedents(vectors, torch.tensor([mode]), *pairs, features)
        return torch.full((len(extents),) * 2, NEVER).index_put(pairs, scores), alone

    def _antecedents(
        self, mode: int, extents: list[tuple[int, int, int]], chains: dict[int, int]
    ) -> None:
        if len(extents) < 2:
            return
        scores, alone = self._pair_scores(mode, extents)
        chain = torch.tensor([chains.get(key, -1 - key) for key, _, _ in extents])
        right = (chain[None] == chain[:, None]) & (scores > NEVER)
        options = torch.cat([scores, alone[:, None]], 1).log_softmax(1)
        right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
        self.losses["antecedent"].append(-options.masked_fill(~right, NEVER).logsumexp(1))

    def _choice(self, choice: Choice) -> None:
        """Only two names are labelled, so other pronouns and nouns stay out of the contest."""
        words = self.example.words
        names = {self._phrase_key(first, last): right for first, last, right in choice.names}
        keys = self._keys(0, dict.fromkeys([choice.pronoun, *names], 0))
        with torch.no_grad():
            extents = self._extents(0, {})
        scores, alone = self._pair_scores(0, [extents[key] for key in keys])
        row = keys.index(choice.pronoun)
        options = torch.maximum(scores[row], scores[:, row])
        verdict = {words[w]: right for a, b, right in choice.names for w in range(a, b + 1)}
        right, wrong = [], []
        for column, key in enumerate(keys):
            if key in names or (words[key] in verdict and self.tags[key] == "NNP"):
                (right if names.get(key, verdict.get(words[key])) else wrong).append(column)
            elif self.tags[key] == "NNP" and any(names.values()):
                wrong.append(column)
        good, bad = options[right], torch.cat([options[wrong], alone[row, None]])
        if not right:
            others = [column for column in range(len(keys)) if column not in wrong]
            good, bad = torch.cat([options[others], alone[row, None]]), options[wrong]
        if len(bad) and good.max() > NEVER:
            self.losses["choice"].append(
                functional.softplus(bad.logsumexp(0) - good.logsumexp(0))[None]
            )
        if not self.example.swapped:
            gender = int(stem(words[choice.pronoun]) == "she")
            for key in (key for key, right in names.items() if right and self.tags[key] == "NNP"):
                self._add("gender", self.scores["gender"][key, None], [gender])

    def _phrase_key(self, first: int, last: int) -> int:
        """GAP marks the bare name, where a mention takes in the noun that it stands beside."""
        key = self._key(first, last)
        return self.heads[key] if self.relations[key] in ("appos", "flat") else key
