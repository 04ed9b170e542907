"""The losses against a teacher's scores, which need no labels."""

from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from cocktail.english.labels import SCHEMES
from cocktail.networks.features import stem
from training.examples import Lesson
from training.network import NEVER, STATUSES, USES_OF_IT
from training.passage import Extents, Passage
from training.teacher import Teacher
from training.ties import Ties, opened, tie_scores, within_reach

WARMTH = 1.5  # softens both sides' scores, so that the order of the losers is learned too
PRONOUN_WEIGHT = 2.0  # of the third person, which is what gets rewritten


def _divergence(scores: Tensor, chances: Tensor) -> Tensor:
    return (torch.xlogy(chances, chances) - chances * scores.log_softmax(-1)).sum(-1)


def _softened(scores: Tensor, taught: Tensor) -> Tensor:
    return _divergence(scores / WARMTH, (taught / WARMTH).softmax(-1)) * WARMTH


@dataclass
class Pupil:
    passage: Passage
    lesson: Lesson
    teacher: Teacher

    def learn(self, random: Random) -> None:
        passage = self.passage
        self.status = self._chances(STATUSES)
        self.mention = 1 - self.status[:, :, 0]
        self._add("status", _divergence(passage.status, self.status).mean(1))
        self._words()
        # Pairs cost the most, so a passage is learned in two of the schemes.
        told = passage.example.narrative
        for name in ("ontonotes", "litbank" if told or random.random() < 0.25 else "muc"):
            scheme = SCHEMES.index(name)
            self._extents(scheme)
            self._antecedents(scheme, given=name == "ontonotes" and random.random() < 0.25)
        if told:
            self._speakers()

    def _add(self, name: str, losses: Tensor) -> None:
        self.passage.losses[f"taught {name}"].append(losses)

    def _chances(self, labels: tuple[str, ...]) -> Tensor:
        """By word, scheme and label. The first label has what the others leave."""
        rest = torch.from_numpy(np.stack([self.lesson.chances[x].T for x in labels[1:]], 2))
        return torch.cat([(1 - rest.sum(2, keepdim=True)).clamp(min=0), rest], 2)

    def _words(self) -> None:
        passage, example = self.passage, self.passage.example
        anchors = self.mention.amax(1) > 0.3
        types = torch.from_numpy(self.lesson.choices["type"][0])
        losses = functional.cross_entropy(passage.scores["type"], types, reduction="none")
        self._add("type", losses[anchors])
        it = torch.tensor([word.lower() == "it" for word in example.words])
        self._add("it", _divergence(passage.scores["it"], self._chances(USES_OF_IT)[:, 0])[it])
        if example.swapped:
            return
        names = anchors & (types == 0) & torch.tensor([tag == "NNP" for tag in example.tags])
        genders = self._chances(("masculine", "feminine"))[:, 0]
        self._add("gender", _divergence(passage.scores["gender"], genders)[names])
        wanted = torch.from_numpy(self.lesson.vectors)[anchors]
        missed = passage.network.echo(passage.words[anchors]) - wanted / self.lesson.vectors.std()
        self._add("vector", missed.square().mean(1))

    def _extents(self, scheme: int) -> None:
        passage = self.passage
        trust = self.mention[:, scheme] * torch.from_numpy(self.lesson.chances["extent"][scheme])
        for window, both in zip(passage.windows, passage.extent_scores(scheme), strict=True):
            for side, scores in zip(("first", "last"), both, strict=True):
                edges = torch.from_numpy(self.lesson.choices[side][scheme, window]) - window.start
                chosen = scores.log_softmax(1).gather(1, edges.clamp(0, len(edges) - 1)[:, None])
                kept = (edges >= 0) & (edges < len(edges)) & (chosen[:, 0] > NEVER / 2)
                self._add("extent", (-chosen[:, 0] * trust[window])[kept & (trust[window] > 0.05)])

    def _mentions(self, scheme: int, anchors: list[int]) -> Extents:
        first, last = (self.lesson.choices[side][scheme].tolist() for side in ("first", "last"))
        return [(anchor, first[anchor], last[anchor]) for anchor in anchors]

    def _antecedents(self, scheme: int, given: bool) -> None:
        passage, chances = self.passage, self.mention[:, scheme]
        anchors = (
            (chances > 0.4).nonzero()[:, 0].tolist() if given else passage.likely(chances, scheme)
        )
        if len(anchors) < 2:
            return
        mode, pairs = 2 * scheme + given, passage.pairs(self._mentions(scheme, anchors))
        inputs = {"vectors": self.lesson.vectors[anchors], "mode": np.array([mode])}
        scores, alone, _ = self.teacher.score(
            "antecedents", **inputs, i=pairs.i, j=pairs.j, features=pairs.features
        )
        taught = pairs.options(torch.from_numpy(scores), torch.from_numpy(alone))
        third = [stem(passage.example.words[a]) in ("he", "she", "it", "they") for a in anchors]
        weights = torch.where(torch.tensor(third), PRONOUN_WEIGHT, 1.0)
        self._add("antecedent", _softened(passage.options(mode, pairs), taught) * weights)

    def _speakers(self) -> None:
        passage, scheme = self.passage, SCHEMES.index("litbank")
        people = self.lesson.chances["person"][scheme] > 0.3
        anchors = np.flatnonzero((self.mention[:, scheme].numpy() > 0.5) & people)
        quotation = passage.quotation
        for first in np.unique(quotation[quotation >= 0]).tolist():
            last = int(np.flatnonzero(quotation == first)[-1])
            if (near := anchors[within_reach(anchors, first, last)]).size:
                ties = Ties(first, last, near, opened(quotation), quotation)
                (taught,) = self.teacher.score("speakers", **ties.inputs(self.lesson.vectors))
                scores = tie_scores(passage.network.speakers, passage.vectors, ties)
                self._add("speaker", _softened(scores, torch.from_numpy(taught))[None])
