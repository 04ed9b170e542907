"""The chance that an edit's words name the right thing: a weighted sum of named signs."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cocktail.analysis.analyser import Analysis
from cocktail.english.kinds import KINDS, PRO_FORM_KINDS
from cocktail.heuristics.model import EditWeights, Sort
from cocktail.output.naming import ChainName
from cocktail.output.paths import surest_paths
from cocktail.resolution.decisions import Resolution

# With no weights: the confidence of the weakest link, or the chance that a "you" refers.
UNFITTED: Mapping[str, float] = {"weakest-link": 1.0, "refers": 1.0}
_FAR = 24  # mentions
_SURE = 0.999  # no estimate is taken for more than this


class Grounds(NamedTuple):
    """Why a mention is thought to be what a name names."""

    sort: Sort
    bearers: Collection[int]  # the mentions that have the name
    signs: Mapping[str, float]
    known: float | None = None  # the chance, where a hint or a rule has settled it
    least: float = 0.0  # where a rule knows more than the signs do

    def confidence(self, fitted: EditWeights) -> float:
        if self.known is not None:
            return self.known
        weights = fitted.get(self.sort, UNFITTED).items()
        odds = sum(weight * self.signs.get(sign, 0.0) for sign, weight in weights)
        return max(min(1 / (1 + math.exp(-max(odds, -30))), _SURE), self.least)


class Claims:
    """The claim that each mention of one chain has to the chain's name."""

    def __init__(
        self, analysis: Analysis, found: Resolution, chain: Sequence[int], name: ChainName
    ) -> None:
        self._analysis, self._found, self._name = analysis, found, name
        m = analysis.mentions
        self._nominals = {i for i in chain if KINDS[m.kind[i]] not in PRO_FORM_KINDS}
        self._families = Counter(m.lemmas[i] for i in chain if i not in self._nominals)
        self._bearers = self._find_bearers(chain) or self._nominals or {chain[0]}
        self._paths = surest_paths(chain, found.decisions, self._bearers)
        self._members = set(chain)

    def _find_bearers(self, chain: Sequence[int]) -> set[int]:
        """The mentions that have the name's words, or end as a proper name does: "Lind"."""
        analysis, name = self._analysis, self._name
        m, lower = analysis.mentions, analysis.words.lower
        if not name.words:
            return {i for i in chain if analysis.hinted[i] >= 0}
        wanted, found = self._content(name.words), set()
        for i in self._nominals:
            own = self._content(range(m.first[i], m.last[i] + 1))
            if wanted <= own or (name.proper and own <= wanted and lower[name.words[-1]] in own):
                found.add(i)
        return found

    def _content(self, chosen: Iterable[int]) -> set[str]:
        lower, relations = self._analysis.words.lower, self._analysis.words.relations
        return {lower[w] for w in chosen if relations[w] not in ("det", "case", "punct")}

    def grounds(self, mention: int) -> Grounds:
        path, name = self._paths[mention], self._name
        m, words = self._analysis.mentions, self._analysis.words
        sort: Sort = "pronoun" if m.person[mention] == 3 else "speaker"
        sort = "nominal" if mention in self._nominals else sort
        if name.confidence is not None:  # a group, whose first pronoun gathers its members
            return Grounds(sort, (), {}, name.confidence * path.chance)
        if path.chance == 1 and (path.links or not name.words):
            return Grounds(sort, (), {}, 1.0)
        here, there, family = m.anchor[mention], m.anchor[path.end], m.lemmas[mention]
        signs = {
            "bias": 1.0,
            "weakest-link": _odds(path.weakest),
            "name-uses": math.log(len(self._bearers)),
            "name-length": math.log(max(len(name.words), 1)),
            "other-paragraph": words.paragraph[here] != words.paragraph[there],
            "anaphoric": _odds(words.reading.later_chance[here]),
            "like-pronouns": self._families[family] / max(self._families.total(), 1),
            "rivals": math.log1p(self._rivals(mention)),
            "it": family == "it",
            "they": family == "they",
        }
        least = self._analysis.assumed.lines["chat-topic"] if self._keeps_topic(mention) else 0.0
        return Grounds(sort, self._bearers, {s: float(x) for s, x in signs.items()}, least=least)

    def _keeps_topic(self, mention: int) -> bool:
        """Whether a rule has bound the pronoun of a chat's user to what they raised and named."""
        topic, decision = self._analysis.topic, self._found.decisions.get(mention)
        if not (topic[mention] and decision and decision.tie.proposal):
            return False
        return decision.tie.proposal.bound and bool(topic[list(self._bearers)].any())

    def _rivals(self, mention: int) -> int:
        """The other things of the last three sentences that the mention could stand for."""
        m, sentence = self._analysis.mentions, self._analysis.spans.sentence
        near = np.arange(max(mention - _FAR, 0), mention)
        fitting = (m.likely[near] & m.fits[mention] > 0) & (m.person[near] == m.person[mention])
        near = near[fitting & (sentence[mention] - sentence[near] < 3)]
        return len({m.lemmas[i] for i in near.tolist() if i not in self._members})


def spoken_grounds(analysis: Analysis, mention: int, own: Collection[int]) -> Grounds:
    """Of an "I" or "you" whose party the input names. `own` is each "I" that this party says."""
    m, reading = analysis.mentions, analysis.words.reading
    if m.person[mention] == 1:
        return Grounds("party", (), {}, 1.0)
    # The "you" of "you never know" is nobody, and the network can often tell.
    refers = _odds(reading.mention_chance[m.anchor[mention]])
    return Grounds("party", own, {"bias": 1.0, "refers": refers})


def _odds(chance: float) -> float:
    chance = min(max(chance, 1 - _SURE), _SURE)
    return math.log(chance / (1 - chance))
