"""Adapting a model to a corpus: its conventions, a tuning of the network, and fresh counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self, TypeVar, cast

from cocktail.analysis.assumptions import Assumptions
from cocktail.analysis.detection import predicted_extents
from cocktail.english.labels import SCHEMES
from cocktail.heuristics.model import Model, setting_of
from cocktail.heuristics.rule import Scheme
from cocktail.learning import tuning
from cocktail.learning.bootstrapping import Bootstrapping
from cocktail.learning.cases import Case, score
from cocktail.learning.corpus import Text
from cocktail.learning.counting import count
from cocktail.learning.edits import fit_edits
from cocktail.networks.tuning import Tuning

_ENOUGH = 100  # mentions; fewer say too little about a corpus's conventions, or to tune on
_PROBE = 10_000  # words on which the schemes are tried
_MARGIN = 0.02  # of mention F1, by which another scheme must beat the model's own
_LOWEST, _WORTHWHILE = 0.2, 0.005  # a threshold, and the CoNLL F1 that lowering it must gain
_MOST_WORDS = 200_000  # to tune on; past this, a sample bounds the memory
Item = TypeVar("Item")


class Track(Protocol):
    """Shows the progress of a loop."""

    def __call__(self, items: Sequence[Item], description: str) -> Iterable[Item]: ...


def with_conventions(
    model: Model, texts: Sequence[Text], scheme: Scheme | None, singletons: bool | None
) -> Model:
    """What is not stated is taken from the corpus, if that is wholly annotated."""
    chains = [chain for text in texts if not text.partial for chain in text.document.chains]
    enough = sum(map(len, chains)) >= _ENOUGH
    marks_singletons = sum(len(chain) == 1 for chain in chains) > 0.1 * len(chains)
    if scheme is None and enough:
        each = (model.in_scheme(cast(Scheme, name)).assumptions for name in SCHEMES)
        fit = {a.scheme: _mention_f1(texts, a, marks_singletons) for a in each}
        fit[model.scheme] += _MARGIN
        scheme = cast(Scheme, max(fit, key=fit.__getitem__))
    if singletons is None:
        singletons = marks_singletons if enough else model.singletons
    return model.in_scheme(scheme or model.scheme).model_copy(update={"singletons": singletons})


def _mention_f1(texts: Sequence[Text], assumed: Assumptions, singletons: bool) -> float:
    shared = total = read = 0
    for text in texts[:: max(len(texts) // 10, 1)]:
        words, spans = text.words(assumed.scheme), text.document.mention_spans
        reading = words.reading
        chance = (
            reading.mention_chance if singletons else reading.opening_chance + reading.later_chance
        )
        found = {
            (e.start, e.end)
            for e in predicted_extents(words, assumed, ())
            if chance[e.anchor] > 0.5
        }
        shared += len(found.intersection(spans))
        total += len(found) + len(spans)
        if (read := read + len(words)) > _PROBE:
            break
    return 2 * shared / max(total, 1)


@dataclass(frozen=True)
class Lesson:
    """How a model is to learn, from whichever texts it is then given."""

    start: Model
    track: Track
    given: bool = False  # with `rules_only`, the setting that matters most
    rules_only: bool = False  # the counts that involve the network's score stay as they are
    tune: bool = True
    bootstrapping: Bootstrapping | None = None
    every_setting: bool = True

    def for_checking(self) -> Self:
        quiet = self.bootstrapping and replace(self.bootstrapping, report=lambda _: None)
        return replace(self, every_setting=False, bootstrapping=quiet)

    def learn(self, texts: Sequence[Text]) -> Model:
        # Marked mentions are no sample of those that a user would give.
        whole = self.every_setting and not texts[0].partial
        start, cases = self._tuned(texts, (False, True) if whole else (self.given,))
        model = start
        if self.bootstrapping:
            model = self.bootstrapping.grow(start, cases[self.given], self.rules_only)
        bare = (False, True) if self.every_setting and not self.rules_only else (self.rules_only,)
        for given, rules_only in self.track([(g, r) for g in cases for r in bare], "Counting"):
            loop = self.bootstrapping
            counted = loop.topped_up(cases[given], rules_only) if loop else cases[given]
            model = count(model, counted, rules_only, start)
            if model.tuning and not texts[0].partial:
                model = _with_best_threshold(model, cases[given], rules_only)
            if self.every_setting and not texts[0].partial:
                model = fit_edits(model, cases[given], rules_only, start)
        return model

    def _tuned(
        self, texts: Sequence[Text], settings: Sequence[bool]
    ) -> tuple[Model, dict[bool, list[Case]]]:
        """A network is nearly perfect on what it learned from, and counts must not believe that.

        So each half of the cases is made with a tuning that was fitted to the other half.
        """
        start, network = self.start, texts[0].network
        for text in self.track(texts, "Reading"):
            text.words(start.scheme)
        marked = sum(len(text.document.markables) for text in texts)
        if not self.tune or marked < _ENOUGH or len(texts) < 2:
            return start, {g: [text.case(start.assumptions, g) for text in texts] for g in settings}
        share = _MOST_WORDS / sum(text.size for text in texts)
        halves = texts[::2], texts[1::2]
        earlier = start.assumptions.tuning(network)
        fitted = [dict(earlier.corrections if earlier else {}) for _ in ("one", "other", "both")]

        def fit(shown: Callable[[int], list[tuning.Evidence]]) -> None:
            first, second = shown(0), shown(1)
            for own, evidence in zip(fitted, (second, first, first + second), strict=True):
                own |= tuning.corrections(evidence)

        def model(number: int) -> Model:
            found = Tuning(fingerprint=network.fingerprint, corrections=fitted[number])
            return start.with_tuning(network.name, found)

        def cases(half: int, given: bool) -> list[Case]:
            assumed = model(half).assumptions
            return [text.case(assumed, given) for text in halves[half]]

        fit(
            lambda half: [
                tuning.of_mentions(text.document, text.words(start.scheme), text.partial, share)
                for text in halves[half]
            ]
        )
        found = {
            given: (cases(0, given), cases(1, given)) for given in self.track(settings, "Tuning")
        }
        if not self.rules_only:
            fit(
                lambda half: [
                    evidence
                    for both in found.values()
                    for case in both[half]
                    for evidence in tuning.of_pairs(case, share / 2)
                ]
            )
        return model(2), {
            given: [c.rescored(model(n).assumptions) for n in (0, 1) for c in both[n]]
            for given, both in found.items()
        }


def _with_best_threshold(model: Model, cases: Sequence[Case], rules_only: bool) -> Model:
    """Where few links are sure, more of the doubtful ones are worth making."""
    setting = setting_of(cases[0].analysis.given, rules_only)
    own = model.thresholds.get(setting, 0.5)
    tried = [
        model.model_copy(update={"thresholds": model.thresholds | {setting: round(line, 2)}})
        for line in (own, max(own * 0.7, _LOWEST))
    ]
    some = cases[:: len(cases) // 20 + 1]
    before, after = (score(some, cases[0].proposer(each, rules_only))["conll"] for each in tried)
    return tried[1] if after > before + _WORTHWHILE else model
